// What a detection can hold besides its box. Positions are in the frame's pixels, with (0, 0) at its corner.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "common/geometry/rect_f.hpp"

namespace hipcv {

// These limits are for one detection.
inline constexpr std::size_t kMaxKeypoints = 1024;
inline constexpr std::size_t kMaxAttributes = 64;
inline constexpr std::size_t kMaxEmbeddingLength = 16384;
inline constexpr std::int64_t kMaxMaskSamples = 1 << 21;  ///< This is enough for 1920x1080

/// No position in a detail is further than this from the frame's corner, so sums of positions fit an int.
inline constexpr double kFarthestDetail = 1 << 28;

struct Keypoint {
  Point place;
  std::optional<double> confidence{};
};

/// A named answer about an object, such as its colour.
struct Attribute {
  std::string name;
  std::string value;
  std::optional<double> confidence{};
};

/// A small grey picture that is stretched over `place`. A sample of 255 is the object, and 0 is not.
/// Nothing outside `place` is the object.
struct Mask {
  Size size;
  std::vector<std::uint8_t> coverage;  ///< Row by row, with no padding
  RectF place;
};

struct Details {
  std::vector<Keypoint> keypoints{};
  std::vector<Attribute> attributes{};
  std::vector<float> embedding{};
  std::optional<Mask> mask{};

  bool empty() const { return keypoints.empty() && attributes.empty() && embedding.empty() && !mask; }

  /// Returns about how much memory the details take.
  std::size_t bytes() const;
};

/// Whether a position is a number within kFarthestDetail. A box must also not have a negative size.
bool is_sound(Point place);
bool is_sound(const RectF& box);

/// Whether a mask of this size and place has an area, and is within the limits.
bool is_sound_mask(Size size, const RectF& place);

/// Stands for a keypoint that has no place, so that the others keep their numbers.
inline constexpr Keypoint kLostKeypoint{{-1, -1}, 0.0};

/// Adds an attribute, in place of any of its name. A list that is full takes no new name.
void set_attribute(std::vector<Attribute>& attributes, Attribute attribute);

}  // namespace hipcv

// What a detection can hold besides its box. Positions are in the frame's pixels, with (0, 0) at its corner.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "common/geometry/rect_f.hpp"

namespace hipcv {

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
};

}  // namespace hipcv

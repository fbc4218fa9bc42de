// One line of a region file. docs/analytics.md defines the format, which every later release must be able to
// read.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "common/geometry/rect_f.hpp"
#include "common/result.hpp"

namespace hipcv::regions {

inline constexpr std::size_t kMaxLineBytes = std::size_t{4} << 20;
inline constexpr std::size_t kMaxBoxes = 100000;  ///< Of one frame

struct Entry {
  RectF box;
  std::optional<std::string> label{};
  std::optional<double> confidence{};
  int id = 0;
  int parent = 0;
  std::optional<std::int64_t> track{};
};

/// It has a frame, a pts, or both.
struct Line {
  std::optional<std::int64_t> frame{};
  std::optional<std::int64_t> pts{};
  Point size{};  ///< Of the picture that the boxes are on. Zero for the stream's own.
  std::vector<Entry> boxes{};

  /// One of its boxes, on a frame of this size.
  RectF scaled(const RectF& box, Size to) const {
    const auto scale = [](double place, double from, int pixels) {
      constexpr double kFar = 1e12;
      return std::clamp(from > 0 ? place * pixels / from : place, -kFar, kFar);
    };
    return RectF::between({scale(box.x, size.x, to.width), scale(box.y, size.y, to.height)},
                          {scale(box.right(), size.x, to.width), scale(box.bottom(), size.y, to.height)});
  }
};

// In a build with no JSON library, these three are errors.
Status check_support();
Result<Line> parse_line(std::string_view text);

/// With its line ends. It takes several lines if one would be too long.
Result<std::string> format_line(const Line& line);

}  // namespace hipcv::regions

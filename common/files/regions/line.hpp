// One line of a region file. docs/analytics.md defines the format, which all later releases must read.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "common/geometry/rect_f.hpp"
#include "common/result.hpp"

namespace hipcv::regions {

inline constexpr std::size_t kMaxLineBytes = std::size_t{4} << 20;
inline constexpr std::size_t kMaxBoxes = 100000;  ///< The limit for one frame

struct Entry {
  RectF box;
  std::optional<std::string> label{};
  std::optional<double> confidence{};
  int id = 0;
  int parent = 0;
  std::optional<std::int64_t> track{};
};

/// A parsed line. At least one of `frame` and `pts` is set.
struct Line {
  std::optional<std::int64_t> frame{};
  std::optional<std::int64_t> pts{};
  Point size{};  ///< The picture size that the boxes refer to. Zero means the stream's own size.
  std::vector<Entry> boxes{};

  /// Scales one of this line's boxes to a frame of size `to`.
  RectF scaled(const RectF& box, Size to) const {
    const auto scale = [](double place, double from, int pixels) {
      constexpr double kFar = 1e12;
      return std::clamp(from > 0 ? place * pixels / from : place, -kFar, kFar);
    };
    return RectF::between({scale(box.x, size.x, to.width), scale(box.y, size.y, to.height)},
                          {scale(box.right(), size.x, to.width), scale(box.bottom(), size.y, to.height)});
  }
};

// In a build with no JSON library, the three functions below always fail.
Status check_support();
Result<Line> parse_line(std::string_view text);

/// Returns the line's text, with its newline. Too many boxes for kMaxLineBytes are split over several lines.
Result<std::string> format_line(const Line& line);

}  // namespace hipcv::regions

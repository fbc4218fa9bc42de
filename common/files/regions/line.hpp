// One line of a region file. docs/region-files.md defines the format, which later releases must read.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "common/detections/details.hpp"
#include "common/result.hpp"

namespace hipcv::regions {

inline constexpr std::size_t kMaxLineBytes = std::size_t{4} << 20;
inline constexpr std::size_t kMaxBoxes = 100000;                       ///< The limit for one frame
inline constexpr std::size_t kMaxDetailBytes = std::size_t{64} << 20;  ///< The limit for one frame

struct Entry {
  RectF box;
  std::optional<std::string> label{};
  std::optional<double> confidence{};
  int id = 0;
  int parent = 0;
  std::optional<std::int64_t> track{};
  std::optional<RectF> possible{};           ///< A prediction's larger box
  std::shared_ptr<const Details> details{};  ///< This is null if there are none
};

/// A parsed line. At least one of `frame` and `pts` is set.
struct Line {
  std::optional<std::int64_t> frame{};
  std::optional<std::int64_t> pts{};
  Point size{};  ///< The picture size that the boxes refer to. Zero means the stream's own size.
  std::vector<Entry> boxes{};
  bool is_skipped = false;  ///< The detector did not look at the frame

  std::string warning{};       ///< Why some field is ignored, if one is
  std::size_t warned_box = 0;  ///< The first box that has such a field, counted from 1

  /// Takes the memory for a box's details from `room`. If there is too little, it drops them and warns.
  void charge_details(std::size_t box, std::size_t& room) {
    std::shared_ptr<const Details>& details = boxes[box].details;
    const std::size_t bytes = details ? details->bytes() : 0;
    if (bytes <= room) {
      room -= bytes;
      return;
    }
    details.reset();
    warn(box, fail("a frame's details take more than the limit of ", kMaxDetailBytes >> 20,
                   " MiB, so the rest are ignored")
                  .message);
  }

  /// Keeps the first warning.
  void warn(std::size_t box, std::string text) {
    if (!warning.empty()) return;
    warning = std::move(text);
    warned_box = box + 1;
  }

  /// Scales one of this line's boxes to a frame of size `to`.
  RectF scaled(const RectF& box, Size to) const {
    const auto scale = [](double place, double from, int pixels) {
      constexpr double kFar = 1e12;
      return std::clamp(from > 0 ? place * pixels / from : place, -kFar, kFar);
    };
    return RectF::between({scale(box.x, size.x, to.width), scale(box.y, size.y, to.height)},
                          {scale(box.right(), size.x, to.width), scale(box.bottom(), size.y, to.height)});
  }

  /// Scales one of this line's boxes, with all its details.
  void scale(Entry& entry, Size to) const {
    entry.box = scaled(entry.box, to);
    if (entry.possible) entry.possible = scaled(*entry.possible, to);
    if (!entry.details || size.x == 0 || (size.x == to.width && size.y == to.height)) return;
    Details details = *entry.details;
    for (Keypoint& keypoint : details.keypoints) {
      const RectF point = scaled({keypoint.place.x, keypoint.place.y}, to);
      keypoint.place = {point.x, point.y};
    }
    if (details.mask) details.mask->place = scaled(details.mask->place, to);
    entry.details = std::make_shared<const Details>(std::move(details));
  }
};

// In a build with no JSON library, the three functions below always fail.
Status check_support();
Result<Line> parse_line(std::string_view text);

/// Returns the line's text, with its newline. Too many boxes for kMaxLineBytes are split over several lines.
Result<std::string> format_line(const Line& line);

}  // namespace hipcv::regions

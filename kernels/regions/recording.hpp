// A region file: JSON Lines, each with the boxes of one frame. docs/analytics.md defines the format, which
// every later release must be able to read.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "common/geometry.hpp"
#include "common/result.hpp"

namespace hipcv::regions {

inline constexpr std::size_t kMaxLineBytes = std::size_t{4} << 20;
inline constexpr std::size_t kMaxBoxes = 100000;  ///< Of one frame

struct Entry {
  double x = 0;
  double y = 0;
  double width = 0;
  double height = 0;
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

  /// The smallest whole-pixel box that holds one of them, on a frame of this size.
  Rect scaled(const Entry& box, Size to) const;
};

// line.cpp has these three. In a build with no JSON library they are errors.
Status check_support();
Result<Line> parse_line(std::string_view text);

/// With its line ends. It takes several lines if one would be too long.
Result<std::string> format_line(const Line& line);

class Recording {
 public:
  /// The whole file, so that a bad line is found before the first frame.
  static Result<Recording> read(const std::string& path);

  /// Those for this frame number, and those with only a pts that is within half a frame of this one.
  std::vector<const Line*> lines_for(std::int64_t frame, std::optional<std::int64_t> pts,
                                     std::int64_t duration) const;

  /// Whether the file had no lines at all.
  bool is_blank() const { return is_blank_; }

  /// The frame number that a line gives for just this pts.
  std::optional<std::int64_t> frame_at(std::int64_t pts) const;

 private:
  std::multimap<std::int64_t, Line> by_frame_;
  std::multimap<std::int64_t, Line> by_pts_;
  std::map<std::int64_t, std::int64_t> frames_;  ///< By pts
  bool is_blank_ = true;
};

}  // namespace hipcv::regions

// A region file, with an index that finds its lines by frame number or by time.
#pragma once

#include <array>
#include <functional>
#include <span>

#include "common/files/regions/line_file.hpp"

namespace hipcv::regions {

/// Which lines are meant, and what they are sorted by.
enum class Order : std::uint8_t {
  by_frame,  ///< Lines with a frame number, sorted by it
  by_time,   ///< Lines with both a frame number and a pts, sorted by pts
  by_pts,    ///< Lines with only a pts, sorted by it
};

class Recording {
 public:
  struct Span {
    Mark first;
    Mark last;
    std::int64_t lines = 0;
  };

  /// Opens and indexes a file. A small one is fully validated; a large one's lines only when they are read.
  static Result<Recording> read(const std::string& path);

  /// Returns the span of an order's lines. Order::by_time has none if times do not rise with frame numbers.
  const Span& span(Order order) const { return index(order).span; }

  /// Whether times go back as frame numbers rise, as in a file that was recorded over several clips.
  bool has_several_passes() const { return has_several_passes_; }

  /// Whether two frames have one pts, as those of a badly stamped stream do.
  bool has_repeated_times() const { return has_repeated_times_; }

  /// Returns the marks whose frame number or pts is from `low` to `high`, and the nearest on each side.
  Result<std::vector<Mark>> marks_around(Order order, std::int64_t low, std::int64_t high);

  /// Returns the lines whose frame number or pts is from `low` to `high`.
  Result<std::vector<Line>> lines(Order order, std::int64_t low, std::int64_t high);

 private:
  struct Index {
    Span span;
    std::vector<Mark> marks;
  };

  explicit Recording(LineFile file) : file_(std::move(file)) {}

  const Index& index(Order order) const { return indexes_[static_cast<int>(order)]; }
  Index& index(Order order) { return indexes_[static_cast<int>(order)]; }

  Result<bool> index_if_in_order();
  Status index_every_line();
  Status check_every_line();

  /// Gives `use` the line of each mark, and refuses a frame that has too many boxes.
  Status read_lines(Order order, std::span<const Mark> marks, const std::function<void(Line)>& use);

  LineFile file_;
  std::array<Index, 3> indexes_;
  bool is_sampled_ = false;  ///< The indexes are sparse: one line every few kilobytes, to scan on from
  bool has_several_passes_ = false;
  bool has_repeated_times_ = false;
};

}  // namespace hipcv::regions

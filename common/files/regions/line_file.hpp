// The text of a region file, from which any line can be read.
#pragma once

#include <istream>
#include <memory>

#include "common/files/regions/line.hpp"

namespace hipcv::regions {

/// A line's position in the stream (frame number and pts) and in the file (offset).
struct Mark {
  static constexpr std::int64_t kAbsent = -1;

  std::int64_t frame = kAbsent;
  std::int64_t pts = kAbsent;
  std::int64_t offset = 0;  ///< In bytes

  bool operator==(const Mark&) const = default;
};

class LineFile {
 public:
  /// A file of up to this size is read into memory. A larger one stays on disk.
  static constexpr std::int64_t kSmallBytes = std::int64_t{8} << 20;

  static Result<LineFile> open(const std::string& path);

  bool is_small() const { return size_ <= kSmallBytes; }

  /// Moves to `offset`, which must be the start of a line.
  void seek(std::int64_t offset);

  /// Reads the next non-blank line, and parses only enough for its Mark. Returns nothing at the end of file.
  Result<std::optional<Mark>> next();

  /// Reads and fully parses a line that next() has returned.
  Result<Line> line_at(const Mark& mark);

  /// Returns an error that has the number of the line at `offset`, followed by `message`.
  Error error_at(std::int64_t offset, const std::string& message);

 private:
  std::unique_ptr<std::istream> stream_;
  std::int64_t size_ = 0;
  std::int64_t offset_ = 0;
  std::vector<char> buffer_;
  std::string_view text_;  ///< The last line read, in `buffer_`
};

}  // namespace hipcv::regions

// The text of a region file, from which any line can be read.
#pragma once

#include <istream>
#include <memory>

#include "common/files/regions/line.hpp"

namespace hipcv::regions {

/// Where a line is in the file, and in the stream.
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

  /// `offset` is the start of a line.
  void seek(std::int64_t offset);

  /// Reads the next line that is not blank, but only as far as is needed to place it. Nothing at the end.
  Result<std::optional<Mark>> next();

  /// The whole of a line that next() has given.
  Result<Line> line_at(const Mark& mark);

  /// The error, with the number of the line at this offset.
  Error error_at(std::int64_t offset, const std::string& message);

 private:
  std::unique_ptr<std::istream> stream_;
  std::int64_t size_ = 0;
  std::int64_t offset_ = 0;
  std::vector<char> buffer_;
  std::string_view text_;  ///< The last line read, in `buffer_`
};

}  // namespace hipcv::regions

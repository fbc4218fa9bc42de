// The top-level entries of a YAML or JSON calibration file, as text and numbers. Nothing here knows of
// lenses.
#pragma once

#include <string>
#include <vector>

#include "common/result.hpp"

namespace hipcv::remap {

struct Entry {
  std::string key;    ///< As folded() gives it
  std::string label;  ///< The key as it was written and its line, for messages
  std::string text;   ///< The value, if it is a single one; shortened and fit to print
  /// The value's finite numbers, row by row, or why it is not a small matrix. It may be one number, a list,
  /// nested lists, `{rows, cols, data}` or `{width, height}`.
  Result<std::vector<double>> numbers;
};

/// In lower case and with no underscores, hyphens or spaces, so that spellings of a name compare equal.
std::string folded(const std::string& name);

/// The entries whose folded key `wanted` accepts, in the file's order. A key may occur only once.
Result<std::vector<Entry>> read_entries(const std::string& path, bool (*wanted)(const std::string& key));

}  // namespace hipcv::remap

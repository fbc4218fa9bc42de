// The entries of a YAML, JSON or XML calibration file, as text and numbers. Nothing here knows of lenses.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "common/result.hpp"

namespace YAML {
class Node;
}

namespace hipcv::remap {

/// No list that describes a lens has more items than this.
inline constexpr std::size_t kLongestList = 32;

class Entry;
using Entries = std::vector<Entry>;

/// A key and its value.
class Entry {
 public:
  Entry(const std::string& written, int line, const YAML::Node& value);

  /// Returns the value's finite numbers, row by row, or why it is not a small matrix. It may be one number, a
  /// list, nested lists, `{rows, cols, data}`, `{width, height}` or `{w, h}`.
  Result<std::vector<double>> numbers() const;

  /// Returns the entries inside the value, if it has keys, and few enough to describe one camera.
  Entries members() const;

  std::string name;   ///< The key as written, shortened and made printable
  std::string key;    ///< The name as folded() gives it
  std::string label;  ///< The name and its line, for messages
  std::string text;   ///< The value if it is a scalar, shortened and made printable

 private:
  int line_;
  std::shared_ptr<const YAML::Node> value_;
};

/// Returns `name` in lower case with no underscores, hyphens or spaces, so that its spellings compare equal.
std::string folded(const std::string& name);

/// Returns the top level's entries, in the file's order.
Result<Entries> read_entries(const std::string& path);

}  // namespace hipcv::remap

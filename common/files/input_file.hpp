// Opens a file that a user named.
#pragma once

#include <cstdint>
#include <fstream>
#include <string>

#include "common/result.hpp"

namespace hipcv {

struct InputFile {
  std::ifstream stream;
  std::uintmax_t size = 0;  ///< In bytes
};

enum class IfEmpty : std::uint8_t { refuse, accept };

/// Opens a regular file. Anything else is refused, since a pipe or a device could block or never end.
Result<InputFile> open_input(const std::string& path, IfEmpty if_empty = IfEmpty::refuse);

/// Does the same, but also refuses a file of more than this many bytes, which are whole MiB.
Result<InputFile> open_limited_input(const std::string& path, std::uintmax_t most_bytes);

}  // namespace hipcv

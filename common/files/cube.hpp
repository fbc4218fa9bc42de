// Reads .cube files: Adobe's, and DaVinci Resolve's, which may have curves before the lattice.
#pragma once

#include <memory>
#include <string>

#include "common/image/lut.hpp"
#include "common/result.hpp"

namespace hipcv::lut {

inline constexpr std::size_t kMaxFileBytes = std::size_t{64} << 20;

/// An error names the file, and the line if one is at fault. While anybody holds a file's tables and the file
/// has not changed, it is not read again: another setting can change on every frame, and streams share them.
Result<std::shared_ptr<const Lut>> read_cube(const std::string& path);

}  // namespace hipcv::lut

// Reads .cube files: Adobe's, and DaVinci Resolve's, which may have a 1D table before the 3D one.
#pragma once

#include <memory>
#include <string>

#include "common/image/lut.hpp"
#include "common/result.hpp"

namespace hipcv::lut {

inline constexpr std::size_t kMaxFileBytes = std::size_t{64} << 20;

/// Reads a .cube file. An error names the file, and the line if one is at fault. The tables are cached while
/// anybody holds them and the file is unchanged, since streams share them and a change to another property
/// can cause a new plan on every frame.
Result<std::shared_ptr<const Lut>> read_cube(const std::string& path);

}  // namespace hipcv::lut

// Reads a coordinate map that numpy.save wrote.
#pragma once

#include <string>
#include <vector>

#include "common/geometry/geometry.hpp"
#include "common/result.hpp"

namespace hipcv::remap {

struct FloatMap {
  Size size;
  /// An (x, y) pair for each position, row by row. Any value may be NaN or infinite.
  std::vector<float> xy;
};

/// Reads an H x W x 2 array of float32: format versions 1 to 3, either byte order, C or Fortran order. H and
/// W are at most 16384, so the data is at most 2 GiB. As in numpy.load, bytes after the array are ignored.
Result<FloatMap> read_npy(const std::string& path);

/// Returns the map's size, and reads only the file's header.
Result<Size> read_npy_size(const std::string& path);

}  // namespace hipcv::remap

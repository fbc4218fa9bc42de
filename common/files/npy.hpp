// Reads a map that numpy.save wrote.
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

/// Takes an H x W x 2 array of float32: format versions 1 to 3, either byte order, C or Fortran order.
/// A side is at most 16384, and so the data at most 2 GiB. Like numpy.load, it ignores what follows the
/// array.
Result<FloatMap> read_npy(const std::string& path);

/// From the header alone.
Result<Size> read_npy_size(const std::string& path);

}  // namespace hipcv::remap

// What the numbers in a map mean. These are CV-CUDA's definitions.
//
// On each axis, W is the source's size, w the output's and Wm the map's; x is the output position, v the
// map's value, and o is 0 with align_corners and 0.5 without.
//
//   type                 the map is read at    source position
//   absolute             x Wm / w              v
//   absolute_normalized  x Wm / w              (v + 1) (W - 1) / 2 if aligned, else (v + 1) W / 2 - 0.5
//   relative_normalized  (x + o) (Wm - 1) / w  (x + o) W / w - o + v (W - 1)
#pragma once

#include <cstdint>

#include "common/files/npy.hpp"
#include "kernels/geometry/warp/position_map.hpp"

namespace hipcv::remap {

enum class MapType : std::uint8_t { absolute, absolute_normalized, relative_normalized };

/// Returns a mapping that reads `map` bilinearly, with its edges replicated. A NaN in the map affects only
/// the positions that give it some weight. `map` must outlive the result.
warp::Mapping mapping_of(const FloatMap& map, MapType type, bool align_corners, Size in, Size out);

}  // namespace hipcv::remap

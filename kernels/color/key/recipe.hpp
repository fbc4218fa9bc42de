// The constants of keying. Both back ends take the same steps with them, in floats.
#pragma once

#include "common/exec/chain.hpp"

namespace hipcv::key {

/// The three colours are in the order of their planes or, in a packed pixel, of their bytes.
struct Matte {
  std::array<float, 4> along;  ///< A factor for each colour, and an offset
  std::array<float, 4> across;
  std::array<float, 3> black;
  std::array<float, 3> key;  ///< Counted from black
  float clear;
  float per_share;
  float spill;
  float most_restored;
  float highest;
};

/// The two chroma samples, along one axis, that a pixel lies between.
struct Neighbours {
  int near;
  int far;
  float far_weight;  ///< A multiple of a quarter, so that interpolation is exact
};

struct Recipe {
  Matte matte;
  Size size;
  Subsampling chroma;
  Siting siting;
  bool interlaced;
  bool reads_alpha;  ///< Otherwise the input is opaque, and has padding or no alpha plane.
  int first_color;   ///< In a packed pixel, 1 if alpha comes first

  static constexpr float far_weight(bool is_odd, bool is_cosited) {
    return !is_cosited ? 0.25F : is_odd ? 0.5F : 0.0F;
  }

  /// A row of interlaced 4:2:0 takes the chroma of its own field, with no interpolation.
  constexpr Neighbours chroma_rows(int y) const {
    if (chroma.shift_y == 0) return {y, y, 0};
    const int last = (size.height - 1) / 2;
    const int own = y / 4 * 2 + y % 2;
    if (interlaced) return {own <= last ? own : std::max(own - 2, 0), std::min(own, last), 0};
    return {y / 2, clamped(y / 2 + (y % 2 != 0 ? 1 : -1), 0, last), far_weight(y % 2 != 0, siting.cosited_y)};
  }
};

/// `out` is planewise, and has alpha. The input has the same colour samples.
inline simd::Dispatch<OwnedStage(const Recipe& recipe, const Layout& out)> host_stage;
HIPCV_DEVICE_FACTORY Planned device_kernel(const Recipe& recipe, const Layout& out, gpu::Stream& stream);

}  // namespace hipcv::key

// Views with a negative stride reverse the rows, which reduces the eight flips to copy, mirror and transpose.
#pragma once

#include <cstdint>

#include "common/exec/chain.hpp"
#include "kernels/geometry/flip/flip.hpp"

namespace hipcv::flip {

enum class Move : std::uint8_t {
  copy,
  mirror,
  transpose,
  /// to(x, y) is the mean of from(y / 2, 2x) and from(y / 2, 2x + 1), or the first if there is no second.
  /// It is only for 8-bit samples.
  transpose_422_chroma,
};

struct PlaneJob {
  Move move;
  View from;
  View to;
};

struct Recipe {
  Params params;
  Layout out;

  Move move(int plane) const {
    if (!params.transposes) return params.reverses_columns ? Move::mirror : Move::copy;
    const Subsampling chroma = out.info().plane_subsampling(plane);
    return chroma.shift_x != chroma.shift_y ? Move::transpose_422_chroma : Move::transpose;
  }

  bool writes_upside_down() const { return params.transposes && params.reverses_rows; }

  PlaneJob job(int plane, const Frame& in_frame, const Frame& out_frame) const {
    const bool reads_upside_down = params.transposes ? params.reverses_columns : params.reverses_rows;
    return {move(plane), reads_upside_down ? in_frame[plane].upside_down() : in_frame[plane],
            writes_upside_down() ? out_frame[plane].upside_down() : out_frame[plane]};
  }
};

inline simd::Dispatch<OwnedStage(const Recipe& recipe)> host_stage;
HIPCV_DEVICE_FACTORY Planned device_kernel(const Recipe& recipe, gpu::Stream& stream);

}  // namespace hipcv::flip

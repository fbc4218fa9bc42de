// Loads a GPU block's tile of a plane, with its halo, into shared memory.
#pragma once

#include "common/gpu/column.hpp"
#include "common/gpu/lanes.hpp"

namespace hipcv::gpu {

/// A block writes `Width` bytes of `Height` rows.
template <int Width, int Height>
struct Tiling {
  static constexpr int kHeight = Height;

  BorderedPlane in;
  int margin;  ///< The halo's width on each side, in bytes
  int reach;   ///< The halo's height above and below, in rows

  static Tiling round(const BorderedPlane& in, Size reach) {
    return {in, round_up(reach.width * in.view.pixel_bytes(), 16), reach.height};
  }

  constexpr int stride() const { return Width + 2 * margin; }

  /// Returns the tile's size in shared memory, with padding for the word that read_shifted() may over-read.
  constexpr int bytes() const { return stride() * (Height + 2 * reach) + 16; }

  Launch launch(Size threads, int other_shared_bytes = 0) const {
    return {{in.view.row_bytes(), in.view.height}, {Width, Height}, threads, 1, bytes() + other_shared_bytes};
  }

  static HIPCV_DEVICE int left() { return block_x() * Width; }
  static HIPCV_DEVICE int top() { return block_y() * Height; }

  /// Loads the tile, and returns the address of its first byte inside the halo. The whole block must call it.
  HIPCV_DEVICE const std::uint8_t* load(void* shared, Size threads) const {
    auto* tile = static_cast<std::uint8_t*>(shared);
    load_tile(in, {left() - margin, top() - reach, stride(), Height + 2 * reach}, tile,
              thread_y() * threads.width + thread_x(), threads.width * threads.height);
    __syncthreads();
    return tile + reach * stride() + margin;
  }
};

}  // namespace hipcv::gpu

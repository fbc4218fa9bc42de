// Paints a list of shapes in order with one GPU launch. A block owns a tile of a plane and finds the shapes
// that touch it. A thread owns a few pixels of one column, so no two threads ever write the same pixel.
#pragma once

#include "common/gpu/hip.hpp"

namespace hipcv::draw::shape_tiles {

inline constexpr int kSide = 32;
inline constexpr int kThreadRows = 8;
inline constexpr int kRowsEach = kSide / kThreadRows;
inline constexpr int kThreads = kSide * kThreadRows;
inline constexpr int kMaskWords = kThreads / 32;

/// Returns a launch with a z layer for each plane. It is empty until cover() extends it over an area.
inline gpu::Launch launch_for(int planes) {
  return {{}, {kSide, kSide}, {kSide, kThreadRows}, planes, kMaskWords * 4};
}

inline void cover(const Rect& area, gpu::Launch& launch) {
  launch.items = {std::max(launch.items.width, area.width), std::max(launch.items.height, area.height)};
}

/// Returns this block's tile of `area`, which may be empty. `rows` is the launch's tile height.
HIPCV_DEVICE Rect tile_of(const Rect& area, int rows = kSide) {
  return intersect({area.x + gpu::block_x() * kSide, area.y + gpu::block_y() * rows, kSide, rows}, area);
}

/// Calls `visit(i)`, in order, for each i below `count` that `touches(i)`. The whole block must call it.
template <class Touches, class Visit>
HIPCV_DEVICE void for_each_touching(int count, const Touches& touches, const Visit& visit) {
  HIP_DYNAMIC_SHARED(uint4, shared)
  auto* touching = reinterpret_cast<unsigned*>(shared);
  const int thread = gpu::thread_y() * kSide + gpu::thread_x();
  for (int first = 0; first < count; first += kThreads) {
    if (thread < kMaskWords) touching[thread] = 0;
    __syncthreads();
    if (first + thread < count && touches(first + thread)) {
      atomicOr(&touching[thread / 32], 1U << (thread % 32));
    }
    __syncthreads();
    for (int word = 0; word < kMaskWords; ++word) {
      for (unsigned bits = touching[word]; bits != 0; bits &= bits - 1) {
        visit(first + word * 32 + __ffs(static_cast<int>(bits)) - 1);
      }
    }
    __syncthreads();
  }
}

}  // namespace hipcv::draw::shape_tiles

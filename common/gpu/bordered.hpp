// Reads a plane and what lies round it. A row is taken as bytes, so nothing here cares what the channels are.
#pragma once

#include "common/border.hpp"
#include "common/gpu/chunk.hpp"

namespace hipcv::gpu {

/// Bytes from `start` of row `y`, either of which may lie outside the plane. Its pixels have `Size` bytes.
template <int Bytes, int Size>
HIPCV_DEVICE Chunk<Bytes> read_bordered(const BorderedPlane& plane, int start, int y) {
  const int row = border_index(y, plane.view.height, plane.border);
  const std::uint8_t* bytes = plane.view.row(std::max(row, 0));
  if (row != kUseBorderColor && start >= 0 && start + Bytes <= plane.view.width * Size) {
    return Chunk<Bytes>::load(bytes + start, 0, Bytes);
  }
  Chunk<Bytes> chunk;
  HIPCV_KEEP_LOOP
  for (int i = 0; i < Bytes;
       ++i) {  // Shifted in from the top, since indexing would take the chunk out of registers
    const int at = start + i + Size * kMaxFrameSide;
    const int column = border_index(at / Size - kMaxFrameSide, plane.view.width, plane.border);
    const std::uint32_t byte =
        (row | column) < 0 ? plane.color >> 8 * (at % Size) : bytes[column * Size + at % Size];
    HIPCV_UNROLL
    for (int w = 0; w < chunk.kWords; ++w) {
      chunk.words[w] = pick_bytes(chunk.words[w], w + 1 < chunk.kWords ? chunk.words[w + 1] : byte, 0x4321);
    }
  }
  return chunk;
}

}  // namespace hipcv::gpu

// Reads the same few bytes of many rows of a plane, inside it or out.
#pragma once

#include "common/border.hpp"
#include "common/gpu/chunk.hpp"

namespace hipcv::gpu {

/// The border rule is worked out once for the columns, so a thread at the edge holds up its block little.
template <int Bytes>
class Column {
 public:
  HIPCV_DEVICE Column(const BorderedPlane& plane, int start)
      : plane_(plane), start_(start), is_inside_(start >= 0 && start + Bytes <= plane.view.row_bytes()) {
    if (is_inside_ && plane.border != Border::constant) return;
    const int size = plane.view.pixel_bytes();
    int x = (start + size * kMaxFrameSide) / size - kMaxFrameSide;
    int byte = start - x * size;
    HIPCV_KEEP_LOOP
    for (int i = 0; i < Bytes; ++i) {
      const int source = border_index(x, plane.view.width, plane.border);
      shift_in<0x5432>(offsets_, std::max(source, 0) * size + byte);
      shift_in<0x4321>(color_, plane.color >> 8 * byte);
      is_color_ |= (source == kUseBorderColor ? 1 : 0) << i;
      x += ++byte == size ? 1 : 0;
      byte = byte == size ? 0 : byte;
    }
  }

  HIPCV_DEVICE Chunk<Bytes> operator()(int y) const {
    const int row = border_index(y, plane_.view.height, plane_.border);
    if (row == kUseBorderColor) return color_;
    const std::uint8_t* bytes = plane_.view.row(row);
    if (is_inside_) return Chunk<Bytes>::load(bytes + start_, 0, Bytes);
    return Chunk<Bytes>::of([&](int i) -> int {
      const int sample = bytes[offsets_.template get<std::uint16_t>(i)];
      return (is_color_ >> i & 1) != 0 ? color_.get(i) : sample;
    });
  }

  /// `Count` rows from `top`. In the usual case nothing stands between the loads, so they overlap.
  template <std::size_t Count>
  HIPCV_DEVICE std::array<Chunk<Bytes>, Count> rows(int top) const {
    constexpr int kCount = Count;
    constexpr int kUnit = Chunk<Bytes>::kUnit;
    const View& view = plane_.view;
    std::array<Chunk<Bytes>, Count> all;
    if (is_inside_ && top >= 0 && top + kCount <= view.height && is_aligned<kUnit>(view.data + start_) &&
        view.row_stride % kUnit == 0) {
      HIPCV_UNROLL
      for (int y = 0; y < kCount; ++y) all[y] = Chunk<Bytes>::load_aligned(view.row(top + y) + start_);
      return all;
    }
    HIPCV_KEEP_LOOP
    for (int y = 0; y < kCount; ++y) {
      HIPCV_UNROLL
      for (int i = 1; i < kCount; ++i) all[i - 1] = all[i];
      all.back() = (*this)(top + y);
    }
    return all;
  }

 private:
  /// From the top, since indexing would take the chunk out of registers.
  template <int Selectors, int Size>
  static HIPCV_DEVICE void shift_in(Chunk<Size>& chunk, std::uint32_t value) {
    HIPCV_UNROLL
    for (int w = 0; w < chunk.kWords; ++w) {
      chunk.words[w] =
          __byte_perm(chunk.words[w], w + 1 < chunk.kWords ? chunk.words[w + 1] : value, Selectors);
    }
  }

  const BorderedPlane& plane_;
  int start_;
  bool is_inside_;
  int is_color_ = 0;  ///< A bit for each byte
  Chunk<2 * Bytes> offsets_;
  Chunk<Bytes> color_;
};

/// The block's `threads` fill a tile in shared memory, aligned to 16 bytes, from `area` of the plane. Its `x`
/// and `width` are in bytes. The width, which is also the tile's stride, is a multiple of 16, and at most 16
/// for each thread. The caller must then synchronise.
HIPCV_DEVICE void load_tile(const BorderedPlane& plane, const Rect& area, std::uint8_t* tile, int thread,
                            int threads) {
  const int across = area.width / 16;
  const int down = threads / across;
  const int x = thread % across * 16;
  if (thread >= across * down) return;
  const Column<16> column(plane, area.x + x);
  for (int y = thread / across; y < area.height; y += down) {
    column(area.y + y).store_aligned(tile + y * area.width + x);
  }
}

}  // namespace hipcv::gpu

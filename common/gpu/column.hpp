// Reads the same byte range of many rows of a plane. The range may lie in the border, outside the plane.
#pragma once

#include "common/gpu/chunk.hpp"
#include "common/image/border.hpp"

namespace hipcv::gpu {

/// The constructor resolves the horizontal border once, so a thread at the edge barely delays its block. A
/// thread that only replicates the edge pixel loads whole chunks, and does not diverge from its neighbours.
template <int Bytes>
class Column {
 public:
  HIPCV_DEVICE Column(const BorderedPlane& plane, int start)
      : plane_(plane),
        start_(clamped(start, 0, plane.view.row_bytes() - Bytes)),
        is_whole_(start >= 0 && start == start_) {
    if (is_whole_ && plane.border != Border::constant) return;
    const int size = plane.view.pixel_bytes();
    const int x = (start + size * kMaxFrameSide) / size - kMaxFrameSide;
    const bool is_outside = start + Bytes <= 0 || start >= plane.view.row_bytes();
    if (plane.border == Border::replicate && start_ >= 0 && is_outside) {
      repeat_edge(start < 0 ? Edge::left : Edge::right, start - x * size);
    } else {
      map_bytes(x, start - x * size);
    }
  }

  HIPCV_DEVICE Chunk<Bytes> operator()(int y) const {
    const int row = border_index(y, plane_.view.height, plane_.border);
    if (row == kUseBorderColor) return color_;
    const std::uint8_t* bytes = plane_.view.row(row);
    if (is_whole_) return repeated(Chunk<Bytes>::load(bytes + start_, 0, Bytes));
    // Gather a word at a time. Unrolling would keep the addresses live, at some forty registers a thread.
    Chunk<2 * Bytes> offsets = offsets_;
    Chunk<Bytes> chunk = color_;
    HIPCV_KEEP_LOOP
    for (int first = 0; first < Bytes; first += 4) {
      const auto word = Chunk<4>::of([&](int i) -> int {
        const int sample = bytes[offsets.template get<std::uint16_t>(i)];
        return (is_color_ >> (first + i) & 1) != 0 ? chunk.get(i) : sample;
      });
      shift_in<0x7654>(chunk, word.words[0]);
      shift_in<0x7654>(offsets, 0);
      shift_in<0x7654>(offsets, 0);
    }
    return chunk;
  }

  /// Loads `Count` rows from row `top`. The fast path has no branch between loads, so their latency overlaps.
  template <std::size_t Count>
  HIPCV_DEVICE std::array<Chunk<Bytes>, Count> rows(int top) const {
    constexpr int kCount = Count;
    constexpr int kUnit = Chunk<Bytes>::kUnit;
    const View& view = plane_.view;
    std::array<Chunk<Bytes>, Count> all;
    const bool clamps = plane_.border == Border::replicate || (top >= 0 && top + kCount <= view.height);
    if (is_whole_ && clamps && is_aligned<kUnit>(view.data + start_) && view.row_stride % kUnit == 0) {
      HIPCV_UNROLL
      for (int y = 0; y < kCount; ++y) {
        all[y] = Chunk<Bytes>::load_aligned(view.row(clamped(top + y, 0, view.height - 1)) + start_);
      }
      if (edge_ == Edge::none) return all;
      HIPCV_UNROLL
      for (Chunk<Bytes>& row : all) row = repeated(row);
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
  enum class Edge : std::uint8_t { none, left, right };

  // In repeat_edge() and map_bytes(), `byte` is the offset of the chunk's first byte within its pixel.

  HIPCV_DEVICE void repeat_edge(Edge edge, int byte) {
    const int size = plane_.view.pixel_bytes();
    const std::uint32_t cycle = size == 1 ? 0 : size == 2 ? 0x10101010 : size == 3 ? 0x10210210 : 0x32103210;
    is_whole_ = true;
    edge_ = edge;
    repeats_ = (cycle >> 4 * byte) + (edge == Edge::left ? 0 : 0x111111 * (4 - size));
  }

  HIPCV_DEVICE void map_bytes(int x, int byte) {
    const int size = plane_.view.pixel_bytes();
    HIPCV_KEEP_LOOP
    for (int i = 0; i < Bytes; ++i) {
      const int source = border_index(x, plane_.view.width, plane_.border);
      shift_in<0x5432>(offsets_, std::max(source, 0) * size + byte);
      shift_in<0x4321>(color_, plane_.color >> 8 * byte);
      is_color_ |= (source == kUseBorderColor ? 1 : 0) << i;
      x += ++byte == size ? 1 : 0;
      byte = byte == size ? 0 : byte;
    }
  }

  HIPCV_DEVICE Chunk<Bytes> repeated(Chunk<Bytes> chunk) const {
    if (edge_ == Edge::none) return chunk;
    const std::uint32_t word = edge_ == Edge::left ? chunk.words.front() : chunk.words.back();
    const bool is_three = plane_.view.channels == 3;
    HIPCV_UNROLL
    for (int w = 0; w < chunk.kWords; ++w) {
      chunk.words[w] = pick_bytes(word, 0, repeats_ >> (is_three ? w % 3 * 4 : 0) & 0x7777);
    }
    return chunk;
  }

  /// Shifts the chunk down and inserts `value` at the top, since a variable index would spill it to memory.
  template <int Selectors, int Size>
  static HIPCV_DEVICE void shift_in(Chunk<Size>& chunk, std::uint32_t value) {
    HIPCV_UNROLL
    for (int w = 0; w < chunk.kWords; ++w) {
      chunk.words[w] =
          pick_bytes(chunk.words[w], w + 1 < chunk.kWords ? chunk.words[w + 1] : value, Selectors);
    }
  }

  const BorderedPlane& plane_;
  int start_;
  bool is_whole_;  ///< One load at `start_` fetches every byte that is needed
  Edge edge_ = Edge::none;
  std::uint32_t repeats_ = 0;  ///< The pick_bytes() selectors that replicate the edge pixel
  int is_color_ = 0;           ///< Bit i is set if byte i is the border colour
  Chunk<2 * Bytes> offsets_;
  Chunk<Bytes> color_;
};

/// Copies `area` of the plane to a 16-byte aligned tile in shared memory, using the block's `threads`. The
/// area's `x` and `width` are in bytes. The width, which is also the tile's stride, is a multiple of 16 and
/// at most 16 * `threads`. The caller must then synchronise.
HIPCV_DEVICE void load_tile(const BorderedPlane& plane, const Rect& area, std::uint8_t* tile, int thread,
                            int threads) {
  const int across = area.width / 16;
  const int down = threads / across;
  const int x = thread % across * 16;
  if (thread >= across * down) return;
  const Column<16> column(plane, area.x + x);
  constexpr int kBatch = 3;
  for (int y = thread / across * kBatch; y < area.height; y += down * kBatch) {
    const std::array rows = column.rows<kBatch>(area.y + y);
    HIPCV_UNROLL
    for (int i = 0; i < kBatch; ++i) {
      if (y + i < area.height) rows[i].store_aligned(tile + (y + i) * area.width + x);
    }
  }
}

/// Stores `rows` at byte `left` of row `top` and below, clipped to the plane.
template <int Bytes, std::size_t Count>
HIPCV_DEVICE void store_rows(std::array<Chunk<Bytes>, Count> rows, const View& plane, int left, int top) {
  constexpr int kCount = Count;
  constexpr int kUnit = Chunk<Bytes>::kUnit;
  std::uint8_t* to = plane.row(top) + left;
  const int count = plane.row_bytes() - left;
  if (count >= Bytes && top + kCount <= plane.height && is_aligned<kUnit>(to) &&
      plane.row_stride % kUnit == 0) {
    HIPCV_UNROLL
    for (int y = 0; y < kCount; ++y) rows[y].store_aligned(to + y * plane.row_stride);
    return;
  }
  HIPCV_KEEP_LOOP
  for (int y = 0; y < kCount && top + y < plane.height; ++y) {
    rows[0].store(to + y * plane.row_stride, count);
    HIPCV_UNROLL
    for (int i = 1; i < kCount; ++i) rows[i - 1] = rows[i];
  }
}

}  // namespace hipcv::gpu

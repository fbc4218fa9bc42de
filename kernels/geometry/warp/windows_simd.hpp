// The window sampler for any map. It finds each block's windows from a tile of positions.
#pragma once

#include "kernels/geometry/warp/window_taps_simd.hpp"

HIPCV_SIMD_BEGIN(warp)

template <int Channels>
class WindowSampler {
 public:
  WindowSampler(const Plane& plane, Border border, bool fetches_next_tile)
      : from_(plane.from),
        to_(plane.to),
        color_(plane.color),
        border_(border),
        fetches_next_tile_(fetches_next_tile) {}

  /// Fills a tile and returns true, unless its taps are too scattered.
  bool sample(const TilePositions& tile, const Rect& place) const {
    const int rows = rows_for(tile);
    if (rows > std::min(kMostWindowRows, from_.height) || from_.row_bytes() < kWindowBytes ||
        std::abs(from_.row_stride) > std::numeric_limits<std::int16_t>::max()) {
      return false;
    }
    return rows == 3 ? sample_with<3>(tile, place, rows) : sample_with<0>(tile, place, rows);
  }

 private:
  static constexpr int kBlockPixels = 8 / Channels;
  static constexpr int kPixels = kBlocks * kBlockPixels;  ///< In a vector

  using Coordinates = std::array<int, kTileWidth>;

  /// One coordinate of a vector of samples, in two halves. Each block holds that of four pixels, which with
  /// two channels are the same in both halves.
  using Halves = std::array<I32, 2>;

  /// Where a vector's taps lie.
  struct Windows {
    std::array<int, kLanes<int>> offsets;  ///< Element 4b is the byte offset of block b's first window.
    I16 selectors;                         ///< The bytes of a window that are each sample's pair of taps
    I16 rows;                              ///< Which window holds each sample's upper pair
    bool hold_all_taps;
  };

  /// Each step runs over a strip of rows before the next begins. In one loop the steps would form a chain of
  /// dependencies too long for the processor to overlap.
  static constexpr int kStripRows = 4;
  static constexpr int kRowVectors = kTileWidth / kPixels;

  template <class T>
  using Strip = std::array<T, kStripRows * kRowVectors>;

  /// Calls `body(index, y, x)` for each vector of a strip.
  template <class Body>
  static HWY_INLINE void for_each_in_strip(const Body& body) {
    for (int y = 0; y < kStripRows; ++y) {
      for (int v = 0; v < kRowVectors; ++v) body(y * kRowVectors + v, y, v * kPixels);
    }
  }

  /// Estimates how many rows a block's taps span, from the slope across the tile.
  static int rows_for(const TilePositions& tile) {
    std::int64_t rise = 0;
    for (const TilePositions::Row* row : {&tile.rows.front(), &tile.rows.back()}) {
      rise = std::max(rise, std::abs(std::int64_t{row->y.back()} - row->y.front()));
    }
    constexpr int kMargin = kOne / 16;
    return 3 + static_cast<int>((rise * (kBlockPixels - 1) / (kTileWidth - 1) + kMargin) >> kFractionBits);
  }

  static HWY_INLINE Halves load_halves(const Coordinates& all, int x) {
    return array_of<2>([&](auto half) HIPCV_INLINE {
      if constexpr (Channels == 2) return load(kI32, &all[x]);
      return hn::BitCast(kI32,
                         load_blocks([&](int block) HIPCV_INLINE { return &all[x + 8 * block + 4 * half]; }));
    });
  }

  /// Returns each sample's first tap. kInvalidPosition, like any far position, gives one outside the plane.
  static HWY_INLINE I16 first_taps(const Halves& positions) {
    return narrow_blocks(hn::ShiftRight<kFractionBits>(positions[0]),
                         hn::ShiftRight<kFractionBits>(positions[1]));
  }

  static HWY_INLINE I16 fractions(const Halves& positions) {
    return narrow_blocks(positions[0] & hn::Set(kI32, kOne - 1), positions[1] & hn::Set(kI32, kOne - 1));
  }

  /// Returns where each block's window starts: at the lower of its end taps, but from 0 to `last`.
  static HWY_INLINE I16 window_starts(I16 taps, I16 last) {
    const I16 first = hn::BitCast(kI16, hn::TableLookupBytes(taps, hn::Set(kI16, 0x0100)));
    const I16 final = hn::BitCast(kI16, hn::TableLookupBytes(taps, hn::Set(kI16, 0x0f0e)));
    return hn::Clamp(hn::Min(first, final), hn::Zero(kI16), last);
  }

  /// Finds the windows of the vectors in kStripRows rows, from `positions` on.
  HWY_INLINE void find_windows(const TilePositions::Row* positions, int row_count,
                               Strip<Windows>& found) const {
    const auto all = [](int value) HIPCV_INLINE { return hn::Set(kI16, static_cast<std::int16_t>(value)); };
    const I16 last_column = all(from_.width - kWindowBytes / Channels);
    const I16 last_row = all(from_.height - row_count);
    const I16 strides = broadcast_pair(Channels, static_cast<int>(from_.row_stride));
    const auto excess = [&](I16 steps, int most) HIPCV_INLINE {
      return hn::SaturatedSub(hn::BitCast(kU16, steps), hn::BitCast(kU16, all(most)));
    };
    for_each_in_strip([&](int v, int y, int x) HIPCV_INLINE {
      const I16 columns = first_taps(load_halves(positions[y].x, x));
      const I16 rows = first_taps(load_halves(positions[y].y, x));
      const I16 left = window_starts(columns, last_column);
      const I16 top = window_starts(rows, last_row);
      Windows& windows = found[v];
      store(add_pair_products(hn::Zero(kI32), hn::InterleaveLower(kI16, left, top), strides),
            windows.offsets.data());
      windows.selectors = (columns - left) * all(0x0101 * Channels) + first_pair_selectors<Channels>();
      windows.rows = rows - top;
      const U16 misses =
          excess(columns - left, kWindowBytes / Channels - 2) | excess(rows - top, row_count - 2);
      windows.hold_all_taps = hn::AllTrue(kU16, misses == hn::Zero(kU16));
    });
  }

  template <int Rows>
  static HWY_INLINE TapPairs taps_in(const View& from, const Windows& windows, int row_count,
                                     std::ptrdiff_t ahead) {
    auto starts = array_of<kBlocks>([&](auto block) HIPCV_INLINE -> const std::uint8_t* {
      return from.data + windows.offsets[4 * block];
    });
    prefetch<1>(starts[0], ahead);
    return shuffle_taps<Rows>(starts, from.row_stride, windows.selectors, windows.rows, row_count);
  }

  /// Fetches the taps of a vector of samples one by one, through the border rule. Returns false if no tap
  /// needs that rule, since the tile is then one for the general sampler.
  HWY_NOINLINE bool fetch_at_border(const TilePositions::Row& positions, int x, TapPairs& taps) const {
    if (border_ == Border::constant && all_outside(positions, x)) {
      constexpr auto kChannelOf = [](int i) { return i % 16 / (2 * kBlockPixels); };
      const U8 colors = hn::TableLookupBytes(repeat_word(color_), table<std::uint8_t, kChannelOf>());
      taps = {colors, colors};
      return true;
    }
    using Pixel = PixelKind<std::uint8_t, Channels>;
    alignas(kVectorBytes) std::array<std::array<std::uint8_t, kVectorBytes>, 2> bytes;
    bool meets_border = false;
    for (int part = 0; part < kPixels; part += kLanes<int>) {
      Gathered<Pixel, 2> runs;
      gather_through_border(from_, color_, border_, positions, x + part, runs);
      for (int i = part; i < part + kLanes<int>; ++i) {
        const int column = positions.x[x + i] >> kFractionBits;
        const int row = positions.y[x + i] >> kFractionBits;
        meets_border =
            meets_border || column < 0 || row < 0 || column >= from_.width - 1 || row >= from_.height - 1;
        unrolled<4 * Channels>([&](auto k) HIPCV_INLINE {
          constexpr int kChannel = k / 4;
          const int lane = i / kBlockPixels * 8 + kChannel * kBlockPixels + i % kBlockPixels;
          bytes[k % 2][2 * lane + k / 2 % 2] = runs.run(k % 2, x + i)[k / 2 % 2 * Channels + kChannel];
        });
      }
    }
    taps = {load(kU8, bytes[0].data()), load(kU8, bytes[1].data())};
    return meets_border;
  }

  /// `Rows` is `row_count`, or 0 to read that at run time.
  template <int Rows>
  bool sample_with(const TilePositions& tile, const Rect& place, int row_count) const {
    const View from = from_;
    const View to = to_;
    const std::ptrdiff_t ahead = offset_of_next_tile<2>(tile, from);
    Strip<Windows> windows;
    Strip<TapPairs> taps;
    for (int top = 0; top < place.height; top += kStripRows) {
      const TilePositions::Row* positions = &tile.rows[top];
      find_windows(positions, row_count, windows);
      bool is_scattered = false;
      for_each_in_strip([&](int v, int y, int x) HIPCV_INLINE {
        if (HWY_LIKELY(windows[v].hold_all_taps)) {
          taps[v] = taps_in<Rows>(from, windows[v], row_count, ahead);
        } else {
          is_scattered = is_scattered || !fetch_at_border(positions[y], x, taps[v]);
        }
      });
      if (is_scattered) return false;
      for (int y = 0; y < std::min(kStripRows, place.height - top); ++y) {
        if (fetches_next_tile_) prefetch<sizeof(TilePositions::Row)>(&positions[y], sizeof tile);
        write_row(&taps[y * kRowVectors], positions[y], to.row(place.y + top + y) + place.x * Channels,
                  place.width * Channels);
      }
    }
    return true;
  }

  HWY_INLINE bool all_outside(const TilePositions::Row& positions, int x) const {
    const auto is_beyond = [&](const Coordinates& coordinates, int count) HIPCV_INLINE {
      const I16 taps = first_taps(load_halves(coordinates, x));
      return hn::Or(taps<hn::Set(kI16, -1), taps> hn::Set(kI16, static_cast<std::int16_t>(count - 1)));
    };
    return hn::AllTrue(kI16,
                       hn::Or(is_beyond(positions.x, from_.width), is_beyond(positions.y, from_.height)));
  }

  static HWY_INLINE void write_row(const TapPairs* taps, const TilePositions::Row& positions,
                                   std::uint8_t* to, int samples) {
    prefetch<kTileWidth * Channels>(to, kTileWidth * Channels + kLineBytes - 1);
    for_each_vector<kVectorBytes>(samples, [&](int at, auto extent) HIPCV_INLINE {
      auto values = array_of<2>([&](auto i) HIPCV_INLINE {
        const int v = at / kLanes<std::int16_t> + int{i};
        return interpolate(taps[v], fractions(load_halves(positions.x, v * kPixels)),
                           fractions(load_halves(positions.y, v * kPixels)));
      });
      store(samples_in_order<Channels>(values[0], values[1]), to + at, extent);
    });
  }

  View from_;
  View to_;
  std::uint32_t color_;
  Border border_;
  bool fetches_next_tile_;
};

HIPCV_SIMD_END

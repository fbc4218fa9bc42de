// A fast path for linear sampling of 8-bit planes with one or two channels, which are those of NV12 and I420.
//
// Eight neighbouring samples take their taps from a small patch of the input, unless the map shrinks much. So
// each block of a vector loads a window of 16 bytes from each of a few rows, and shuffles its taps out of
// them. No address is worked out for a single pixel.
#pragma once

#include "kernels/geometry/warp/blend_simd.hpp"

HIPCV_SIMD_BEGIN(warp)

template <int Channels>
class WindowSampler {
 public:
  WindowSampler(const Plane& plane, Border border)
      : from_(plane.from), color_(plane.color), border_(border) {}

  /// Fills a tile and returns true, unless its taps are too scattered.
  bool sample(const TilePositions& tile, const Rect& place, const View& to) const {
    const int rows = rows_for(tile);
    if (rows > std::min(kMostRows, from_.height) || from_.row_bytes() < kWindowBytes ||
        std::abs(from_.row_stride) > std::numeric_limits<std::int16_t>::max()) {
      return false;
    }
    return rows == 3 ? sample_with<3>(tile, place, to, rows) : sample_with<0>(tile, place, to, rows);
  }

 private:
  static constexpr int kWindowBytes = 16;
  static constexpr int kBlockPixels = 8 / Channels;
  static constexpr int kPixels = kBlocks * kBlockPixels;  ///< In a vector
  static constexpr int kMostRows = 10;

  using Coordinates = std::array<int, kTileWidth>;

  /// One coordinate of a vector of samples, in two halves. Each block holds that of four pixels, which with
  /// two channels are the same in both halves.
  using Halves = std::array<I32, 2>;

  /// Each 16-bit lane holds a sample's left tap and then its right one.
  struct Taps {
    U8 upper;
    U8 lower;
  };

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

  /// Returns where each block's window starts: at the lower of its end taps, but from 0 to `last`.
  static HWY_INLINE I16 window_starts(I16 taps, I16 last) {
    const I16 first = hn::BitCast(kI16, hn::TableLookupBytes(taps, hn::Set(kI16, 0x0100)));
    const I16 final = hn::BitCast(kI16, hn::TableLookupBytes(taps, hn::Set(kI16, 0x0f0e)));
    return hn::Clamp(hn::Min(first, final), hn::Zero(kI16), last);
  }

  /// `columns` and `rows` are counted from the windows' start, whose byte offset is in each block of
  /// `offsets`.
  template <int Rows>
  static HWY_INLINE Taps shuffle_taps(const View& from, I32 offsets, I16 columns, I16 rows, int row_count,
                                      std::ptrdiff_t ahead) {
    alignas(kVectorBytes) std::array<int, kLanes<int>> starts;
    store(offsets, starts.data());
    auto windows = array_of<kBlocks>([&](auto block) HIPCV_INLINE { return from.data + starts[4 * block]; });
    prefetch<1>(windows[0], ahead);
    constexpr auto kFirstPair = [](int i) { return 0x0101 * (i % 8 / kBlockPixels) + 0x0100 * Channels; };
    const U8 selectors =
        hn::BitCast(kU8, columns * hn::Set(kI16, 0x0101 * Channels) + table<std::int16_t, kFirstPair>());
    const auto pairs_in = [&](int row) HIPCV_INLINE {
      const U8 bytes =
          load_blocks([&](int block) HIPCV_INLINE { return windows[block] + row * from.row_stride; });
      return hn::BitCast(kI16, hn::TableLookupBytes(bytes, selectors));
    };
    I16 upper = pairs_in(0);
    I16 last = pairs_in(1);
    I16 lower = last;
    repeat<std::max(Rows - 2, 0)>(row_count - 2, [&](int step) HIPCV_INLINE {
      const auto is_further = rows > hn::Set(kI16, static_cast<std::int16_t>(step));
      upper = hn::IfThenElse(is_further, last, upper);
      last = pairs_in(step + 2);
      lower = hn::IfThenElse(is_further, last, lower);
    });
    return {hn::BitCast(kU8, upper), hn::BitCast(kU8, lower)};
  }

  /// Fetches the taps of a vector of samples one by one, through the border rule. Returns nothing if no tap
  /// needs that rule, since the tile is then one for the general sampler.
  HWY_NOINLINE std::optional<Taps> taps_at_border(const TilePositions::Row& positions, int x) const {
    using Pixel = PixelKind<std::uint8_t, Channels>;
    alignas(kVectorBytes) std::array<std::array<std::uint8_t, kVectorBytes>, 2> taps;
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
          taps[k % 2][2 * lane + k / 2 % 2] = runs.run(k % 2, x + i)[k / 2 % 2 * Channels + kChannel];
        });
      }
    }
    if (!meets_border) return std::nullopt;
    return Taps{load(kU8, taps[0].data()), load(kU8, taps[1].data())};
  }

  /// The weights of recipe.hpp, rearranged: a sample is its first tap, plus x and y times the differences
  /// across and down, plus their product times the difference of differences.
  static HWY_INLINE I16 interpolate(const Taps& taps, const Halves& x, const Halves& y) {
    const auto left = [](U8 pairs) HIPCV_INLINE { return hn::BitCast(kI16, pairs) & hn::Set(kI16, 0xff); };
    const auto right = [](U8 pairs) HIPCV_INLINE {
      return hn::BitCast(kI16, hn::ShiftRight<8>(hn::BitCast(kU16, pairs)));
    };
    const I16 first = left(taps.upper);
    const I16 across = right(taps.upper) - first;
    const I16 down = left(taps.lower) - first;
    const I16 twist = right(taps.lower) - left(taps.lower) - across;
    auto sums = array_of<2>([&](auto half) HIPCV_INLINE {
      const auto paired = [](I16 a, I16 b) HIPCV_INLINE {
        return decltype(half)::value == 0 ? hn::InterleaveLower(kI16, a, b) : hn::InterleaveUpper(kI16, a, b);
      };
      const I16 fx = hn::BitCast(kI16, x[half] & hn::Set(kI32, kOne - 1));
      const I16 fy = hn::BitCast(kI16, y[half] & hn::Set(kI32, kOne - 1));
      const I32 sum = add_pair_products(hn::Set(kI32, kOne / 2),
                                        fx | hn::BitCast(kI16, hn::ShiftLeft<16>(hn::BitCast(kI32, fy))),
                                        paired(across, down));
      return hn::ShiftRight<kFractionBits>(
          add_pair_products(sum, hn::MulFixedPoint15(fx + fx, fy), paired(twist, twist)));
    });
    return first + narrow_blocks(sums[0], sums[1]);
  }

  /// `Rows` is `row_count`, or 0 to read that at run time.
  template <int Rows>
  bool sample_with(const TilePositions& tile, const Rect& place, const View& to, int row_count) const {
    const View from = from_;
    const auto all = [](int value) HIPCV_INLINE { return hn::Set(kI16, static_cast<std::int16_t>(value)); };
    const I16 last_column = all(from.width - kWindowBytes / Channels);
    const I16 last_row = all(from.height - row_count);
    const I16 strides = broadcast_pair(Channels, static_cast<int>(from.row_stride));
    const std::ptrdiff_t ahead = offset_of_next_tile<2>(tile, from);
    for (int y = 0; y < place.height; ++y) {
      const TilePositions::Row& positions = tile.rows[y];
      alignas(kVectorBytes) std::array<std::int16_t, kTileWidth * Channels> values;
      for (int x = 0; x < kTileWidth; x += kPixels) {
        auto xs = load_halves(positions.x, x);
        auto ys = load_halves(positions.y, x);
        const I16 left = window_starts(first_taps(xs), last_column);
        const I16 top = window_starts(first_taps(ys), last_row);
        const I16 columns = first_taps(xs) - left;
        const I16 rows = first_taps(ys) - top;
        const auto excess = [&](I16 steps, int most) HIPCV_INLINE {
          return hn::SaturatedSub(hn::BitCast(kU16, steps), hn::BitCast(kU16, all(most)));
        };
        Taps taps;
        if (HWY_LIKELY(hn::AllTrue(kU16, (excess(columns, kWindowBytes / Channels - 2) |
                                          excess(rows, row_count - 2)) == hn::Zero(kU16)))) {
          const I32 offsets =
              add_pair_products(hn::Zero(kI32), hn::InterleaveLower(kI16, left, top), strides);
          taps = shuffle_taps<Rows>(from, offsets, columns, rows, row_count, ahead);
        } else if (border_ == Border::constant && all_outside(first_taps(xs), first_taps(ys))) {
          constexpr auto kChannelOf = [](int i) { return i % 16 / (2 * kBlockPixels); };
          taps.upper = taps.lower =
              hn::TableLookupBytes(repeat_word(color_), table<std::uint8_t, kChannelOf>());
        } else if (const std::optional<Taps> outer = taps_at_border(positions, x)) {
          taps = *outer;
        } else {
          return false;
        }
        store(interpolate(taps, xs, ys), &values[x * Channels]);
      }
      write_row(values.data(), to.pixel(place.x, place.y + y), place.width * Channels);
    }
    return true;
  }

  HWY_INLINE bool all_outside(I16 columns, I16 rows) const {
    const auto is_beyond = [](I16 taps, int count) HIPCV_INLINE {
      return hn::Or(taps<hn::Set(kI16, -1), taps> hn::Set(kI16, static_cast<std::int16_t>(count - 1)));
    };
    return hn::AllTrue(kI16, hn::Or(is_beyond(columns, from_.width), is_beyond(rows, from_.height)));
  }

  static HWY_INLINE void write_row(const std::int16_t* values, std::uint8_t* to, int samples) {
    prefetch<kTileWidth * Channels>(to, kTileWidth * Channels + kLineBytes - 1);
    for_each_vector<kVectorBytes>(samples, [&](int x, auto extent) HIPCV_INLINE {
      U8 bytes = narrow(load(kI16, values + x), load(kI16, values + x + kLanes<std::int16_t>));
      constexpr auto kInterleaved = [](int i) { return i % 16 / 8 * 8 + i % 2 * 4 + i % 8 / 2; };
      if constexpr (Channels == 2) bytes = hn::TableLookupBytes(bytes, table<std::uint8_t, kInterleaved>());
      store(bytes, to + x, extent);
    });
  }

  View from_;
  std::uint32_t color_;
  Border border_;
};

HIPCV_SIMD_END

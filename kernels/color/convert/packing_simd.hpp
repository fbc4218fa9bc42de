// Reads and writes one vector of pixels in any 8-bit packing.
#pragma once

#include "common/simd/samples.hpp"
#include "kernels/color/convert/recipe.hpp"

HIPCV_SIMD_BEGIN(convert)

/// The start of a row in the plane of each colour component.
using Row = std::array<std::uint8_t*, 3>;

/// Three colours and alpha.
using FullPixels = std::array<U8, 4>;

struct SubsampledPixels {
  U8 luma;
  U8 chroma;  ///< U, V, U, V...
};

template <std::size_t Channels = 1>
HWY_INLINE std::array<U8, Channels> read(const std::uint8_t* row, std::ptrdiff_t x) {
  prefetch<Channels * kVectorBytes>(row + Channels * x);
  return load_pixels<std::uint8_t, Channels>(row + Channels * x);
}

template <class... Channel>
HWY_INLINE void write(std::uint8_t* row, std::ptrdiff_t x, Channel... channels) {
  prefetch<(sizeof channels + ...)>(row + sizeof...(channels) * x);
  store_pixels(std::array{channels...}, row + sizeof...(channels) * x);
}

HWY_INLINE U8 swap_pairs(U8 bytes) {
  return hn::TableLookupBytes(bytes, table<std::uint8_t, [](int i) { return i % 16 ^ 1; }>());
}

HWY_INLINE FullPixels read_full(const Side& side, const Row& row, std::ptrdiff_t x) {
  const U8 opaque = hn::Set(kU8, 255);
  FullPixels v;
  if (side.packing == Packing::packed4) {
    v = read<4>(row[0], x);
    if (side.color_last) v = {v[1], v[2], v[3], v[0]};
  } else if (side.packing == Packing::packed3) {
    auto colors = read<3>(row[0], x);
    v = {colors[0], colors[1], colors[2], opaque};
  } else if (side.packing == Packing::semi_planar) {
    auto chroma = read<2>(row[1], x);
    return {read(row[0], x)[0], side.reversed ? chroma[1] : chroma[0], side.reversed ? chroma[0] : chroma[1],
            opaque};
  } else {  // For grey, all three pointers are to the same plane
    v = {read(row[0], x)[0], read(row[1], x)[0], read(row[2], x)[0], opaque};
  }
  if (side.reversed) v = {v[2], v[1], v[0], v[3]};
  return v;
}

HWY_INLINE void write_full(const Side& side, FullPixels v, const Row& row, std::ptrdiff_t x) {
  if (side.reversed) v = {v[2], v[1], v[0], v[3]};
  if (side.packing == Packing::packed4) {
    if (side.color_last) v = {v[3], v[0], v[1], v[2]};
    write(row[0], x, v[0], v[1], v[2], v[3]);
  } else if (side.packing == Packing::packed3) {
    write(row[0], x, v[0], v[1], v[2]);
  } else {
    write(row[0], x, v[0]);
    if (side.packing == Packing::gray) return;
    write(row[1], x, v[1]);
    write(row[2], x, v[2]);
  }
}

/// Reads the chroma of a planar or semi-planar format, but not of packed 4:2:2.
HWY_INLINE U8 read_chroma(const Side& side, const Row& row, std::ptrdiff_t x) {
  if (side.packing == Packing::semi_planar) {
    const U8 chroma = read(row[1], x)[0];
    return side.reversed ? swap_pairs(chroma) : chroma;
  }
  const auto widened = [&](int c) HIPCV_INLINE {
    prefetch(row[c] + x / 2);
    return hn::PromoteTo(kU16, load(hn::Half<decltype(kU8)>(), row[c] + x / 2));
  };
  return hn::BitCast(kU8, widened(1) | hn::ShiftLeft<8>(widened(2)));
}

HWY_INLINE SubsampledPixels read_subsampled(const Side& side, const Row& row, std::ptrdiff_t x) {
  if (side.packing == Packing::packed422) {
    auto v = read<2>(row[0], x);
    return side.color_last ? SubsampledPixels{v[1], v[0]} : SubsampledPixels{v[0], v[1]};
  }
  return {read(row[0], x)[0], read_chroma(side, row, x)};
}

/// Writes the chroma of a planar or semi-planar format, but not of packed 4:2:2.
HWY_INLINE void write_chroma(const Side& side, U8 chroma, const Row& row, std::ptrdiff_t x) {
  if (side.packing == Packing::semi_planar) {
    write(row[1], x, side.reversed ? swap_pairs(chroma) : chroma);
    return;
  }
  const U16 pairs = hn::BitCast(kU16, chroma);
  const U8 halves =
      narrow(hn::BitCast(kI16, pairs & hn::Set(kU16, 0xff)), hn::BitCast(kI16, hn::ShiftRight<8>(pairs)));
  const hn::Half<decltype(kU8)> half;
  write(row[1], x / 2, hn::LowerHalf(half, halves));
  write(row[2], x / 2, hn::UpperHalf(half, halves));
}

HWY_INLINE void write_subsampled(const Side& side, const SubsampledPixels& v, const Row& row,
                                 std::ptrdiff_t x) {
  if (side.packing == Packing::packed422) {
    write(row[0], x, side.color_last ? v.chroma : v.luma, side.color_last ? v.luma : v.chroma);
    return;
  }
  write(row[0], x, v.luma);
  write_chroma(side, v.chroma, row, x);
}

/// (bytes[2i] + bytes[2i + 1]) * factor, with the bytes taken as signed. The result must fit.
HWY_INLINE I16 add_signed_byte_pairs(U8 bytes, std::uint8_t factor) {
#ifdef HIPCV_X86
  return I16{HIPCV_X86(maddubs_epi16)(hn::Set(kU8, factor).raw, bytes.raw)};
#else
  const I16 pairs = hn::BitCast(kI16, bytes);
  return (hn::ShiftRight<8>(hn::ShiftLeft<8>(pairs)) + hn::ShiftRight<8>(pairs)) * hn::Set(kI16, factor);
#endif
}

/// Deinterleaves packed RGB for 16-bit lanes, which takes fewer shuffles than for byte lanes. The pixels stay
/// in the order that the shuffles leave them in, until to_row_order() restores it at the end.
template <int Size>
class PackedReader {
 public:
  HWY_INLINE explicit PackedReader(const Side& side) {
    const std::uint32_t offsets = (side.reversed ? 0x000102 : 0x020100) + (side.color_last ? 0x010101 : 0);
    by_channel_ =
        table<std::uint8_t, [](int i) { return i % 4 * Size; }>() +
        hn::TableLookupBytes(repeat_word(offsets), table<std::uint8_t, [](int i) { return i % 16 / 4; }>());
  }

  /// Reads half number `Half` of a vector of pixels, with 128 subtracted from each sample. Each block of
  /// result 0 has eight reds and then eight greens, and each block of result 1 starts with eight blues.
  template <int Half>
  HWY_INLINE std::array<U8, 2> read(const std::uint8_t* pixels) const {
    const I32 first = sorted<2 * Half>(pixels);
    const I32 second = sorted<2 * Half + 1>(pixels);
    const U8 signs = hn::Set(kU8, 0x80);
    return {hn::BitCast(kU8, hn::InterleaveLower(kI32, first, second)) ^ signs,
            hn::BitCast(kU8, hn::InterleaveUpper(kI32, first, second)) ^ signs};
  }

  static HWY_INLINE U8 to_row_order(U8 bytes) {
    if constexpr (kBlocks == 1) return bytes;
    constexpr auto kInOrder = [](int i) { return i % kBlocks * 4 + i / kBlocks; };
    return hn::BitCast(kU8, hn::TableLookupLanes(hn::BitCast(kI32, bytes),
                                                 hn::IndicesFromVec(kI32, table<std::int32_t, kInOrder>())));
  }

 private:
  /// Loads a quarter of the pixels. Each block gets four of them, as one 32-bit word for each channel.
  template <int Quarter>
  HWY_INLINE I32 sorted(const std::uint8_t* pixels) const {
    if constexpr (Size == 4) {
      return hn::BitCast(kI32, hn::TableLookupBytes(load(kU8, pixels + Quarter * kVectorBytes), by_channel_));
    } else {
      // The last quarter's loads start 4 bytes early, so that they do not read past the pixels.
      constexpr int kEarly = Quarter == 3 ? 4 : 0;
      const U8 blocks =
          load_blocks([&](int b) HIPCV_INLINE { return pixels + 12 * (Quarter * kBlocks + b) - kEarly; });
      return hn::BitCast(kI32, hn::TableLookupBytes(blocks, by_channel_ + hn::Set(kU8, kEarly)));
    }
  }

  U8 by_channel_;
};

HIPCV_SIMD_END

// Packs and unpacks rows of v210, one 16-byte group at a time.
//
// Every field of a group lies within two adjacent bytes. So one shuffle gives each field a 16-bit lane, and
// one multiplication shifts each lane by its own amount. Wider vectors gain nothing: a group's samples fill
// no whole vector, and so need a store each.
#pragma once

#include "common/simd/ops.hpp"
#include "kernels/color/repack/recipe.hpp"

HIPCV_SIMD_BEGIN(repack)

inline constexpr hn::Full128<std::uint16_t> kLanesOfBlock;
inline constexpr hn::Full64<std::uint16_t> kLanesOfHalfBlock;
using BlockOfLanes = hn::Vec<decltype(kLanesOfBlock)>;

/// The field, from 0 to 11, that each lane holds. A negative number marks an unused lane.
using Fields = std::array<int, 8>;
inline constexpr Fields kLumaFields{1, 3, 5, 7, 9, 11, -1, -1};
inline constexpr Fields kChromaFields{0, 4, 8, -1, 2, 6, 10, -1};

constexpr int first_byte_of(int field) { return field / 3 * 4 + field % 3; }
constexpr int first_bit_of(int field) { return field < 0 ? 0 : field % 3 * 2; }

template <const Fields& Lanes>
HWY_INLINE BlockOfLanes fields_of(hn::Vec<decltype(kBlock)> group) {
  constexpr auto kSource = [](int i) { return first_byte_of(std::max(Lanes[i % 16 / 2], 0)) + i % 2; };
  constexpr auto kToTop = [](int i) { return 1 << (6 - first_bit_of(Lanes[i % 8])); };
  const auto pairs = hn::TableLookupBytes(group, first_block(table<std::uint8_t, kSource>()));
  return hn::ShiftRight<6>(hn::BitCast(kLanesOfBlock, pairs) * first_block(table<std::uint16_t, kToTop>()));
}

template <const Fields& Lanes>
HWY_INLINE auto group_of(BlockOfLanes samples) {
  constexpr auto kToPlace = [](int i) { return 1 << first_bit_of(Lanes[i % 8]); };
  constexpr auto kSource = [](int byte) {
    for (int i = 0; i < 16; ++i) {
      if (Lanes[i / 2] >= 0 && first_byte_of(Lanes[i / 2]) + i % 2 == byte % 16) return i;
    }
    return 0x80;
  };
  const BlockOfLanes placed =
      hn::Min(samples, hn::Set(kLanesOfBlock, 1023)) * first_block(table<std::uint16_t, kToPlace>());
  return hn::TableLookupBytesOr0(hn::BitCast(kBlock, placed), first_block(table<std::uint8_t, kSource>()));
}

/// The starts of a row of luma and of its two rows of chroma.
using PlanarRow = std::array<std::uint8_t*, 3>;

/// This may touch one more pair of pixels in the planar row than the groups have.
template <bool Packs>
HWY_INLINE void move_groups(std::uint8_t* packed, PlanarRow row, int groups) {
  const auto move = [&](std::ptrdiff_t g) HIPCV_INLINE {
    if constexpr (Packs) {
      const BlockOfLanes chroma = hn::Combine(kLanesOfBlock, load(kLanesOfHalfBlock, row[2] + 6 * g),
                                              load(kLanesOfHalfBlock, row[1] + 6 * g));
      store(group_of<kLumaFields>(load(kLanesOfBlock, row[0] + 12 * g)) | group_of<kChromaFields>(chroma),
            packed + 16 * g);
    } else {
      const auto group = load(kBlock, packed + 16 * g);
      const BlockOfLanes chroma = fields_of<kChromaFields>(group);
      store(fields_of<kLumaFields>(group), row[0] + 12 * g);
      store(hn::LowerHalf(kLanesOfHalfBlock, chroma), row[1] + 6 * g);
      store(hn::UpperHalf(kLanesOfHalfBlock, chroma), row[2] + 6 * g);
    }
  };
  int g = 0;
  for (; g + 4 <= groups; g += 4) {
    prefetch<1>(packed + 16 * g);
    unrolled<4>([&](auto i) HIPCV_INLINE { move(g + int{i}); });
  }
  for (; g < groups; ++g) move(g);
}

template <bool Packs>
void move_v210_row(const Job& job, int y) {
  const int inner = std::max(job.parts[0].width - 2, 0) / kV210Pixels;
  move_groups<Packs>(job.packed.row(y), {job.parts[0].row(y), job.parts[1].row(y), job.parts[2].row(y)},
                     inner);

  // The last one or two groups go through padded rows.
  std::array<std::array<std::uint16_t, 2 * kV210Pixels + 2>, 3> tails{};
  const auto for_each_tail = [&](const auto& visit) {
    for (int c = 0; c < 3; ++c) {
      const int first = inner * (c == 0 ? kV210Pixels : kV210Pixels / 2);
      visit(tails[c], job.parts[c].pixel(first, y), job.parts[c].width - first);
    }
  };
  if constexpr (Packs) {
    for_each_tail([](auto& tail, const std::uint8_t* row, std::size_t count) {
      std::memcpy(tail.data(), row, 2 * count);
      std::fill(tail.begin() + count, tail.end(), tail[count - 1]);
    });
  }
  const auto start = [&](int c) { return reinterpret_cast<std::uint8_t*>(tails[c].data()); };
  move_groups<Packs>(job.packed.pixel(inner, y), {start(0), start(1), start(2)}, job.packed.width - inner);
  if constexpr (!Packs) {
    for_each_tail(
        [](auto& tail, std::uint8_t* row, std::size_t count) { std::memcpy(row, tail.data(), 2 * count); });
  }
}

HIPCV_SIMD_END

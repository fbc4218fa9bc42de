#include "common/simd/samples.hpp"
#include "kernels/color/repack/v210_simd.hpp"

HIPCV_SIMD_BEGIN(repack)

/// Converts between a packed sample and its value.
template <bool Packs, class V>
HWY_INLINE V shifted(V samples, int low_padding) {
  if constexpr (sizeof(hn::TFromV<V>) == 1) {
    return samples;
  } else {
    return Packs ? hn::ShiftLeftSame(samples, low_padding) : hn::ShiftRightSame(samples, low_padding);
  }
}

template <class T, int Channels, bool Packs>
void move_channels(const Job& job, int y) {
  const auto parts = array_of<Channels>([&](auto c) HIPCV_INLINE { return job.parts[c].row(y); });
  std::uint8_t* row = job.packed.row(y);
  const int padding = job.low_padding;
  for_each_vector<kLanes<T>>(job.packed.width, [&](int x, auto extent) HIPCV_INLINE {
    const std::size_t at = x * sizeof(T);
    prefetch<Channels * kVectorBytes>(row + Channels * at);
    if constexpr (Packs) {
      auto pixels = array_of<Channels>([&](auto c) HIPCV_INLINE {
        return shifted<true>(load(hn::ScalableTag<T>(), parts[c] + at, extent), padding);
      });
      store_pixels(pixels, row + Channels * at, extent);
    } else {
      auto pixels = load_pixels<T, Channels>(row + Channels * at, extent);
      unrolled<Channels>(
          [&](auto c) HIPCV_INLINE { store(shifted<false>(pixels[c], padding), parts[c] + at, extent); });
    }
  });
}

/// Moves pairs of 4:2:2 pixels, whose first luma sample is at offset `Luma`.
template <class T, int Luma, bool Packs>
HWY_INLINE void move_pairs(std::uint8_t* row, PlanarRow parts, int pairs, int padding) {
  const hn::ScalableTag<T> d;
  for_each_vector<kLanes<T>>(pairs, [&](int x, auto extent) HIPCV_INLINE {
    const std::size_t at = x * sizeof(T);
    prefetch<4 * kVectorBytes>(row + 4 * at);
    if constexpr (Packs) {
      auto luma = load_pixels<T, 2>(parts[0] + 2 * at, extent);
      auto pixels = array_of<4>([&](auto c) HIPCV_INLINE {
        return shifted<true>(c % 2 == Luma ? luma[c / 2] : load(d, parts[1 + c / 2] + at, extent), padding);
      });
      store_pixels(pixels, row + 4 * at, extent);
    } else {
      auto pixels = load_pixels<T, 4>(row + 4 * at, extent);
      const auto value = [&](int c) HIPCV_INLINE { return shifted<false>(pixels[c], padding); };
      store_pixels(std::array{value(Luma), value(Luma + 2)}, parts[0] + 2 * at, extent);
      store(value(1 - Luma), parts[1] + at, extent);
      store(value(3 - Luma), parts[2] + at, extent);
    }
  });
}

template <class T, int Luma, bool Packs>
void move_422_row(const Job& job, int y) {
  const auto& [luma, first, second, unused] = job.parts;
  const int pairs = luma.width / 2;
  std::array<T, 2> last{};  // The last pixel of an odd row makes a pair with itself.
  for (int part = 0; part <= luma.width % 2; ++part) {
    const int x = part * pairs;
    for (T& sample : last) std::memcpy(&sample, luma.pixel(luma.width - 1, y), Packs ? sizeof sample : 0);
    std::uint8_t* pixels = part == 0 ? luma.row(y) : reinterpret_cast<std::uint8_t*>(last.data());
    move_pairs<T, Luma, Packs>(job.packed.pixel(x, y), {pixels, first.pixel(x, y), second.pixel(x, y)},
                               part == 0 ? pairs : 1, job.low_padding);
  }
  if (!Packs && luma.width % 2 != 0) std::memcpy(luma.pixel(luma.width - 1, y), last.data(), sizeof(T));
}

template <bool Packs>
void move_words(const Job& job, int y) {
  const hn::Rebind<std::uint16_t, decltype(kI32)> samples;
  const auto parts = array_of<4>([&](auto c) HIPCV_INLINE { return job.parts[c].row(y); });
  std::uint8_t* row = job.packed.row(y);
  const I32 most = hn::Set(kI32, 1023);
  for_each_vector<kLanes<std::int32_t>>(job.packed.width, [&](int x, auto extent) HIPCV_INLINE {
    prefetch(row + 4 * x);
    if constexpr (Packs) {
      const auto value = [&](int c) HIPCV_INLINE {
        return hn::Min(hn::PromoteTo(kI32, load(samples, parts[c] + 2 * x, extent)), most);
      };
      const I32 alpha = hn::ShiftRight<kPerAlphaStepBits>((value(kAlpha) + hn::Set(kI32, kAlphaStep / 2)) *
                                                          hn::Set(kI32, kPerAlphaStep));
      store(value(0) | hn::ShiftLeft<10>(value(1)) | hn::ShiftLeft<20>(value(2)) | hn::ShiftLeft<30>(alpha),
            row + 4 * x, extent);
    } else {
      const I32 words = load(kI32, row + 4 * x, extent);
      unrolled<4>([&](auto c) HIPCV_INLINE {
        const I32 field = hn::ShiftRight<10 * c()>(words);
        const I32 value = c == kAlpha ? (field & hn::Set(kI32, 3)) * hn::Set(kI32, kAlphaStep) : field & most;
        store(hn::DemoteTo(samples, value), parts[c] + 2 * x, extent);
      });
    }
  });
}

OwnedStage host_stage(const Recipe& recipe) {
  std::array<void (*)(const Job&, int), kMaxPlanes> moves{};
  for (int p = 0; p < std::ssize(recipe.planes); ++p) {
    moves[p] = recipe.choose_for(p, []<class T>(auto group, T /*sample*/, auto packs) {
      constexpr Group kGroup = decltype(group)::value;
      constexpr bool kPacks = decltype(packs)::value;
      if constexpr (kGroup == Group::v210) {
        return &move_v210_row<kPacks>;
      } else if constexpr (kGroup == Group::word) {
        return &move_words<kPacks>;
      } else if constexpr (is_pair_of_pixels(kGroup)) {
        return &move_422_row < T, kGroup == Group::yuyv ? 0 : 1, kPacks > ;
      } else {
        return &move_channels<T, channels_of(kGroup), kPacks>;
      }
    });
  }
  return rowwise_stage({.layout = recipe.packs ? recipe.layout : unpacked(recipe.layout)},
                       [=](const Band& band) {
                         for (int p = 0; p < std::ssize(recipe.planes); ++p) {
                           const Job job = recipe.job(p, band.in, band.out);
                           for (int y = band.rows.begin; y < band.rows.end; ++y) moves[p](job, y);
                         }
                       });
}

HIPCV_SIMD_END
HIPCV_SIMD_EXPORT(repack, host_stage)

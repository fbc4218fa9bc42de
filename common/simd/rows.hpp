// Copies, mirrors or fills runs of pixels of `Size` bytes. No byte outside a run is touched. `next_row` is
// the likely offset in bytes from this call's input to the next call's, and is used for prefetching.
#pragma once

#include "common/simd/ops.hpp"

HIPCV_SIMD_BEGIN(simd)

/// Three-byte pixels straddle blocks, so they take the widest shuffle that can move any byte anywhere.
template <int Size>
inline constexpr int kMirrorBytes = Size != 3 || HWY_TARGET == HWY_AVX3_DL ? kVectorBytes : 16;

/// Reverses the whole pixels that end a run of kMirrorBytes, and writes them at the start of another.
template <int Size>
HWY_INLINE void mirror_run(const std::uint8_t* from, std::uint8_t* to) {
  constexpr int kReach = HWY_TARGET == HWY_AVX3_DL ? kVectorBytes : 16;
  constexpr auto kSource = [](int i) {
    return (2 * kReach - (i % kReach / Size + 1) * Size + i % kReach % Size) % kReach;
  };
  const U8 order = table<std::uint8_t, kSource>();
#if HWY_TARGET == HWY_AVX3_DL
  store(U8{_mm512_permutexvar_epi8(order.raw, load(kU8, from).raw)}, to);
#else
  if constexpr (Size == 3) {
    store(hn::TableLookupBytes(load(kBlock, from), first_block(order)), to);
  } else {
    store(hn::ReverseBlocks(kU8, hn::TableLookupBytes(load(kU8, from), order)), to);
  }
#endif
}

template <int Size>
void mirror_pixels(const std::uint8_t* from, std::uint8_t* to, int pixels, std::ptrdiff_t next_row) {
  constexpr int kRun = kMirrorBytes<Size>;
  constexpr int kStep = kRun / Size * Size;
  const int bytes = pixels * Size;
  int done = 0;
  const auto next_run = [&](auto /*index*/) HIPCV_INLINE {
    mirror_run<Size>(from + bytes - done - kRun, to + done);
    done += kStep;
  };
  while (done + kLineBytes <= bytes) {
    prefetch(from + done, next_row);
    prefetch(to + done);
    unrolled<kLineBytes / kRun>(next_run);
  }
  for (; done + kRun <= bytes; done += kStep) mirror_run<Size>(from + bytes - done - kRun, to + done);
  if (const int rest = bytes - done; rest != 0) {
    std::array<std::uint8_t, 2 * kRun> tail{};
    std::memcpy(&tail[kRun - rest], from, rest);
    mirror_run<Size>(tail.data(), &tail[kRun]);
    std::memcpy(to + done, &tail[kRun], rest);
  }
}

inline void copy_bytes(const std::uint8_t* from, std::uint8_t* to, int bytes, std::ptrdiff_t next_row) {
  if (bytes < kLineBytes) return static_cast<void>(std::memcpy(to, from, bytes));
  const auto copy_line = [&](int at) HIPCV_INLINE {
    unrolled<kLineBytes / kVectorBytes>([&](auto v) HIPCV_INLINE {
      store(load(kU8, from + at + v * kVectorBytes), to + at + v * kVectorBytes);
    });
  };
  copy_line(0);  // The first and last lines overlap the others, whose stores are then aligned
  const int skew = static_cast<int>(reinterpret_cast<std::uintptr_t>(to) % kLineBytes);
  for (int at = kLineBytes - skew; at + kLineBytes < bytes; at += kLineBytes) {
    prefetch(from + at, next_row);
    prefetch(to + at);
    copy_line(at);
  }
  copy_line(bytes - kLineBytes);
}

/// Returns a vector that repeats the low `Size` bytes of `pixel`. The pattern restarts every `Period` bytes.
template <int Size, int Period = kVectorBytes>
HWY_INLINE U8 repeat_pixel(std::uint32_t pixel) {
  constexpr auto kSource = [](int i) { return i % Period % Size; };
  return hn::TableLookupBytes(hn::BitCast(kU8, hn::Set(kI32, static_cast<std::int32_t>(pixel))),
                              table<std::uint8_t, kSource>());
}

template <int Size>
void fill_pixels(std::uint32_t pixel, std::uint8_t* to, int pixels) {
  const U8 pattern = repeat_pixel<Size>(pixel);
  const int bytes = pixels * Size;
  int done = 0;
  for (; done + kVectorBytes <= bytes; done += kVectorBytes / Size * Size) {
    prefetch(to + done);
    store(pattern, to + done);
  }
  store(pattern, to + done, Part{bytes - done});
}

HIPCV_SIMD_END

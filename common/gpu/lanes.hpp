// Arithmetic on the samples of a Chunk: as pairs of 16-bit lanes, and as floats.
#pragma once

#include <bit>

#include "common/gpu/chunk.hpp"

namespace hipcv::gpu {

/// Returns the minimum, or with `Greater` the maximum, of each 16-bit half.
template <bool Greater>
HIPCV_DEVICE std::uint32_t extreme_halves(std::uint32_t a, std::uint32_t b) {
#ifdef __NVCC__
  return Greater ? __vmaxu2(a, b) : __vminu2(a, b);
#else
  using Halves [[gnu::vector_size(4)]] = std::uint16_t;
  const auto first = __builtin_bit_cast(Halves, a);
  const auto second = __builtin_bit_cast(Halves, b);
  if constexpr (Greater) return __builtin_bit_cast(std::uint32_t, first > second ? first : second);
  return __builtin_bit_cast(std::uint32_t, first < second ? first : second);
#endif
}

template <bool Greater, int Bytes>
HIPCV_DEVICE Chunk<Bytes> extremes(Chunk<Bytes> a, const Chunk<Bytes>& b) {
  HIPCV_UNROLL
  for (int w = 0; w < a.kWords; ++w) a.words[w] = extreme_halves<Greater>(a.words[w], b.words[w]);
  return a;
}

/// Widens each sample to a 16-bit lane.
template <class Sample, int Bytes>
HIPCV_DEVICE Chunk<2 * Bytes / sizeof(Sample)> widen(const Chunk<Bytes>& samples) {
  if constexpr (sizeof(Sample) == 2) {
    return samples;
  } else {
    Chunk<2 * Bytes> lanes;
    HIPCV_UNROLL
    for (int w = 0; w < lanes.kWords; ++w) {
      lanes.words[w] = pick_bytes(samples.words[w / 2], 0, w % 2 == 0 ? 0x4140 : 0x4342);
    }
    return lanes;
  }
}

/// Undoes widen(). `Half` selects the low (0) or the high (1) byte of each lane.
template <class Sample, int Half = 0, int Bytes>
HIPCV_DEVICE Chunk<Bytes * sizeof(Sample) / 2> narrow(const Chunk<Bytes>& lanes) {
  if constexpr (sizeof(Sample) == 2) {
    return lanes;
  } else {
    return Chunk<Bytes / 2>::shuffle(lanes, [](int i) { return 2 * i + Half; });
  }
}

/// The chunk whose sample i is the low bits of `sample(i)`.
template <class Sample, int Bytes, class Value>
HIPCV_DEVICE Chunk<Bytes> chunk_of(const Value& sample) {
  if constexpr (sizeof(Sample) == 1) {
    return Chunk<Bytes>::of(sample);
  } else {
    Chunk<Bytes> chunk;
    HIPCV_UNROLL
    for (int w = 0; w < chunk.kWords; ++w) {
      chunk.words[w] = pick_bytes(sample(2 * w), sample(2 * w + 1), 0x5410);
    }
    return chunk;
  }
}

/// The value of sample i. PlaneSpec explains `low_padding`.
template <class Sample, int Bytes>
HIPCV_DEVICE int value_of(const Chunk<Bytes>& chunk, int i, int low_padding) {
  return sizeof(Sample) == 1 ? chunk.get(i) : chunk.template get<Sample>(i) >> low_padding;
}

/// Converts a value from 0 to 2^23 with bit operations, several times faster than a conversion instruction.
HIPCV_DEVICE float to_float(int value) { return std::bit_cast<float>(value | 0x4b000000) - 0x1p23F; }

/// Returns sample i as a float, less the whole number `offset`, in two instructions.
template <class Sample, int Bytes>
HIPCV_DEVICE float float_of(const Chunk<Bytes>& chunk, int i, float offset = 0) {
  const unsigned selectors = sizeof(Sample) == 1 ? 0x7440 + i % 4 : i % 2 == 0 ? 0x7410 : 0x7432;
  return std::bit_cast<float>(pick_bytes(chunk.words[i * sizeof(Sample) / 4], 0x4b000000, selectors)) -
         (0x1p23F + offset);
}

/// Rounds to the nearest integer from 0 to `highest`, ties to even. Only the low 16 bits of the result count.
HIPCV_DEVICE int round_to_sample(float value, int highest) {
  constexpr float kNoFraction = 0x1.8p23F;
  constexpr int kZero = std::bit_cast<int>(kNoFraction);
  return clamped(std::bit_cast<int>(value + kNoFraction), kZero, kZero + highest);
}

/// Returns `result`, except that the bits set in the mask `kept` come from `original`, in every word.
template <int Bytes>
HIPCV_DEVICE Chunk<Bytes> select_bits(std::uint32_t kept, const Chunk<Bytes>& original, Chunk<Bytes> result) {
  HIPCV_UNROLL
  for (int w = 0; w < result.kWords; ++w) {
    result.words[w] = (original.words[w] & kept) | (result.words[w] & ~kept);
  }
  return result;
}

/// Reads the bytes at `aligned + shift` in shared memory, and possibly the word after them. `aligned` is a
/// multiple of Chunk<Bytes>::kUnit. With constant shifts, the compiler merges the reads of several calls.
template <int Bytes>
HIPCV_DEVICE Chunk<Bytes> read_shifted(const std::uint8_t* aligned, int shift) {
  const auto* words =
      static_cast<const std::uint32_t*>(__builtin_assume_aligned(aligned, Chunk<Bytes>::kUnit)) +
      (shift >> 2);
  Chunk<Bytes> chunk;
  HIPCV_UNROLL
  for (int w = 0; w < chunk.kWords; ++w) {
    chunk.words[w] = pick_bytes(words[w], words[w + 1], 0x3210 + 0x1111 * (shift & 3));
  }
  return chunk;
}

}  // namespace hipcv::gpu

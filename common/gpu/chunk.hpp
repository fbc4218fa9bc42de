// A thread's run of bytes, held in registers and moved with the widest accesses that its address allows.
#pragma once

#include <array>
#include <cstdint>
#include <type_traits>

#include "common/gpu/hip.hpp"

namespace hipcv::gpu {

template <int Bytes>
HIPCV_DEVICE bool is_aligned(const void* address) {
  return reinterpret_cast<std::uintptr_t>(address) % Bytes == 0;
}

/// An array of bytes in registers. Index it only with constants (in unrolled loops), or it spills to memory.
template <int Bytes>
struct Chunk {
  static_assert(Bytes % 4 == 0);
  static constexpr int kWords = Bytes / 4;
  /// The size of the widest memory access that divides the chunk evenly.
  static constexpr int kUnit = Bytes % 16 == 0 ? 16 : Bytes % 8 == 0 ? 8 : 4;

  std::array<std::uint32_t, kWords> words{};

  /// Returns sample i. `Sample` is std::uint8_t or std::uint16_t.
  template <class Sample = std::uint8_t>
  HIPCV_DEVICE int get(int i) const {
    if constexpr (sizeof(Sample) == 1) {
      return static_cast<int>(pick_bytes(words[i / 4], 0, 0x4440 + i % 4));
    } else {
      return static_cast<int>(pick_bytes(words[i / 2], 0, i % 2 == 0 ? 0x4410 : 0x4432));
    }
  }

  /// Sets sample i to the low bits of `value`.
  template <class Sample = std::uint8_t>
  HIPCV_DEVICE void set(int i, int value) {
    if constexpr (sizeof(Sample) == 1) {
      words[i / 4] = pick_bytes(words[i / 4], value, 0x3210 + ((4 - i % 4) << (i % 4 * 4)));
    } else {
      words[i / 2] = pick_bytes(words[i / 2], value, i % 2 == 0 ? 0x3254 : 0x5410);
    }
  }

  /// The chunk whose byte i is the low bits of `byte(i)`.
  template <class Byte>
  static HIPCV_DEVICE Chunk of(const Byte& byte) {
    Chunk chunk;
    HIPCV_UNROLL
    for (int w = 0; w < kWords; ++w) {
      const auto pair = [&](int i) { return pick_bytes(byte(i), byte(i + 1), 0x0040); };
      chunk.words[w] = pick_bytes(pair(4 * w), pair(4 * w + 2), 0x5410);
    }
    return chunk;
  }

  /// The chunk whose byte i is byte `index(i)` of `from`. Indices are constants once loops are unrolled.
  template <int FromBytes, class Index>
  static HIPCV_DEVICE Chunk shuffle(const Chunk<FromBytes>& from, const Index& index) {
    Chunk chunk;
    HIPCV_UNROLL
    for (int w = 0; w < kWords; ++w) {
      const auto pair = [&](int i) {
        return pick_bytes(from.words[index(i) / 4], from.words[index(i + 1) / 4],
                          index(i) % 4 + (4 + index(i + 1) % 4) * 16);
      };
      // One permute will do if the bytes lie in at most two words.
      const int first = index(4 * w) / 4;
      int second = first;
      int selectors = 0;
      bool fits = true;
      HIPCV_UNROLL
      for (int i = 0; i < 4; ++i) {
        const int word = index(4 * w + i) / 4;
        if (second == first) second = word;
        fits = fits && (word == first || word == second);
        selectors |= (index(4 * w + i) % 4 + (word == first ? 0 : 4)) << 4 * i;
      }
      chunk.words[w] = selectors == 0x3210 ? from.words[first]
                       : fits              ? pick_bytes(from.words[first], from.words[second], selectors)
                                           : pick_bytes(pair(4 * w), pair(4 * w + 2), 0x5410);
    }
    return chunk;
  }

  /// Reads from any address, but only bytes `begin` to `end` of the chunk. The rest are zero.
  static HIPCV_DEVICE Chunk load(const std::uint8_t* from, int begin, int end) {
    Chunk chunk;
    if (begin > 0 || end < Bytes) {
      HIPCV_UNROLL
      for (int i = 0; i < Bytes; ++i) {
        if (i >= begin && i < end) chunk.set(i, from[i]);
      }
    } else if (is_aligned<kUnit>(from)) {
      chunk = load_aligned(from);
    } else {
      chunk.load_shifted(from);
    }
    return chunk;
  }

  static HIPCV_DEVICE Chunk load_aligned(const std::uint8_t* from) {
    Chunk chunk;
    HIPCV_UNROLL
    for (int u = 0; u < Bytes / kUnit; ++u) {
      const Unit unit = reinterpret_cast<const Unit*>(from)[u];
      HIPCV_UNROLL
      for (int w = 0; w < kUnit / 4; ++w) chunk.words[u * (kUnit / 4) + w] = unit.words[w];
    }
    return chunk;
  }

  /// Writes to any address, but only the first `count` bytes.
  HIPCV_DEVICE void store(std::uint8_t* to, int count) const {
    if (count >= Bytes && is_aligned<kUnit>(to)) {
      store_aligned(to);
    } else if (count >= Bytes && is_aligned<4>(to)) {
      HIPCV_UNROLL
      for (int w = 0; w < kWords; ++w) reinterpret_cast<std::uint32_t*>(to)[w] = words[w];
    } else {
      HIPCV_UNROLL
      for (int i = 0; i < Bytes; ++i) {
        if (i < count) to[i] = static_cast<std::uint8_t>(get(i));
      }
    }
  }

  HIPCV_DEVICE void store_aligned(std::uint8_t* to) const {
    HIPCV_UNROLL
    for (int u = 0; u < Bytes / kUnit; ++u) {
      Unit unit;
      HIPCV_UNROLL
      for (int w = 0; w < kUnit / 4; ++w) unit.words[w] = words[u * (kUnit / 4) + w];
      reinterpret_cast<Unit*>(to)[u] = unit;
    }
  }

 private:
  struct alignas(kUnit) Unit {
    std::array<std::uint32_t, kUnit / 4> words;
  };

  /// Reads the aligned words inside the chunk, and the odd bytes at its two ends.
  HIPCV_DEVICE void load_shifted(const std::uint8_t* from) {
    const int skew = static_cast<int>(reinterpret_cast<std::uintptr_t>(from) % 4);
    const auto* aligned = reinterpret_cast<const std::uint32_t*>(from - skew);
    std::uint32_t previous = 0;
    std::uint32_t last = 0;
    HIPCV_UNROLL
    for (int i = 0; i < 4; ++i) {
      if (i >= skew) previous |= std::uint32_t{from[i - skew]} << (8 * i);
      if (i < skew) last |= std::uint32_t{from[Bytes - skew + i]} << (8 * i);
    }
    HIPCV_UNROLL
    for (int w = 0; w < kWords; ++w) {
      const std::uint32_t next = w + 1 < kWords ? aligned[w + 1] : last;
      words[w] = pick_bytes(previous, next, 0x3210 + 0x1111 * skew);
      previous = next;
    }
  }
};

template <std::size_t Channels, int Bytes>
HIPCV_DEVICE auto deinterleave(const Chunk<Bytes>& pixels) {
  constexpr int kChannels = Channels;
  std::array<Chunk<Bytes / kChannels>, Channels> channels;
  HIPCV_UNROLL
  for (int c = 0; c < kChannels; ++c) {
    channels[c] = Chunk<Bytes / kChannels>::shuffle(pixels, [c](int i) { return i * kChannels + c; });
  }
  return channels;
}

template <std::size_t Channels, int Bytes>
HIPCV_DEVICE auto interleave(const std::array<Chunk<Bytes>, Channels>& channels) {
  constexpr int kChannels = Channels;
  Chunk<Bytes * kChannels> joined;
  HIPCV_UNROLL
  for (int w = 0; w < joined.kWords; ++w) joined.words[w] = channels[w / (Bytes / 4)].words[w % (Bytes / 4)];
  return decltype(joined)::shuffle(joined, [](int i) { return i % kChannels * Bytes + i / kChannels; });
}

/// Returns `sum` plus the dot product of bytes `2 * Pair` and `2 * Pair + 1` with the halves of `weights`.
/// The bytes and halves are signed if `Word` is.
template <int Pair, class Word>
HIPCV_DEVICE Word add_pair_products(Word sum, Word bytes, Word weights) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 610
  return Pair == 0 ? __dp2a_lo(weights, bytes, sum) : __dp2a_hi(weights, bytes, sum);
#else
  const auto field = [](Word word, int first_bit, int bits) {
    return static_cast<Word>(static_cast<std::uint32_t>(word) << (32 - first_bit - bits)) >> (32 - bits);
  };
  return sum + field(bytes, 16 * Pair, 8) * field(weights, 0, 16) +
         field(bytes, 16 * Pair + 8, 8) * field(weights, 16, 16);
#endif
}

/// Looks each of a pixel's bytes up in its channel's table of 256 entries. The first byte is the lowest.
template <int Channels>
HIPCV_DEVICE std::uint32_t look_up_pixel(std::uint32_t pixel, const std::uint8_t* tables) {
  std::uint32_t found = 0;
  HIPCV_UNROLL
  for (int c = 0; c < Channels; ++c) {
    found |= std::uint32_t{tables[256 * c + (pixel >> 8 * c & 255)]} << 8 * c;
  }
  return found;
}

/// Returns the bytewise mean of two chunks, with ties rounded up.
template <int Bytes>
HIPCV_DEVICE Chunk<Bytes> average(Chunk<Bytes> a, const Chunk<Bytes>& b) {
  HIPCV_UNROLL
  for (int w = 0; w < a.kWords; ++w) {
    a.words[w] = (a.words[w] | b.words[w]) - (((a.words[w] ^ b.words[w]) >> 1) & 0x7f7f7f7fU);
  }
  return a;
}

/// Stores the adjacent chunks of a row of `Threads` threads at `to`, but only the first `count` bytes. Wide
/// chunks pass through `exchange`, Threads * Bytes of shared memory, so that neighbouring threads write
/// neighbouring 16 bytes and the stores coalesce. The whole block must call this function.
template <int Threads, int Bytes>
HIPCV_DEVICE void store_side_by_side(const Chunk<Bytes>& chunk, std::uint8_t* to, int count,
                                     std::uint8_t* exchange) {
  if constexpr (Bytes <= 16) {
    if (thread_x() * Bytes < count) chunk.store(to + thread_x() * Bytes, count - thread_x() * Bytes);
  } else {
    __syncthreads();
    chunk.store_aligned(exchange + thread_x() * Bytes);
    __syncthreads();
    HIPCV_UNROLL
    for (int round = 0; round < Bytes / 16; ++round) {
      const int at = (round * Threads + thread_x()) * 16;
      if (at < count) Chunk<16>::load_aligned(exchange + at).store(to + at, count - at);
    }
  }
}

}  // namespace hipcv::gpu

// The device code of one pass. A block makes a tile of the output in two steps. First its threads filter the
// input vertically, eight pixels at a time, into one plane of values for each slot. Then each thread filters
// those planes horizontally for one output column, applies the colour matrix and stores the result.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "common/gpu/chunk.hpp"
#include "kernels/geometry/resample/recipe.hpp"

namespace hipcv::resample::tile {

inline constexpr int kRows = 4;
inline constexpr int kThreadsPerRow = 32;
inline constexpr int kThreads = kRows * kThreadsPerRow;  ///< Also the widest tile
inline constexpr int kChunkPixels = 8;

template <class Value>
using Sum = std::conditional_t<std::is_same_v<Value, float>, float, int>;

template <class Value>
struct DeviceTaps {
  const Span* spans;
  const Value* weights;
  int most;
};

template <class Value>
struct Input {
  const std::uint8_t* data;
  std::ptrdiff_t row_stride;
  int row_step;
  int row_bytes;
  int channels;
  DeviceTaps<Value> rows;
  const Span* tile_columns;  ///< The input pixels of each column of tiles, aligned to kChunkPixels
  int pitch;                 ///< Values in a row of a slot's plane
  std::array<int, kMaxComponents> planes;  ///< Where each channel's plane starts, or Source::kUnused
  bool is_coarse;
};

template <class Value>
struct Slot {
  DeviceTaps<Value> columns;
  const Span* tile_columns;
  int pitch;
  int plane;
};

struct Output {
  std::uint8_t* data;  ///< Null if the pass has no such output
  std::ptrdiff_t row_stride;
  int step_bytes;
  int border;
  Normalizer normalizer;
};

enum class Encoding : std::uint8_t { bytes, words, u8, s8, f16, f32 };

template <class Value>
struct Arguments {
  Size grid;
  Rect picture;
  int tile_width;
  int inputs;
  std::array<Input<Value>, 3> input;
  WordCoding words;
  std::array<Slot<Value>, kMaxComponents> slot;
  bool first_slot_apart;  ///< Slot 0 has taps of its own: it is luma, and the rest are subsampled chroma
  bool filters_alpha;
  bool dithers;
  int mixes;  ///< How many rows of `mix` to apply
  std::array<MixRow, 3> mix;
  std::array<Output, kMaxComponents> output;
  Encoding encoding;
  int output_shift;
  int max_value;
  int low_padding;
  bool completes_pair;  ///< The last sample is written twice, for an odd row of packed 4:2:2
  /// Global memory for tiles too large for shared memory. It has `tile_values` values for each block.
  Value* spilled_tiles;
  int tile_values;
};

/// A weighted sum of samples, as recipe.hpp defines it. The result is shifted right by `Bits`.
template <class Value, int Bits>
struct Accumulator {
  int sum = 1 << (Bits - 1);

  HIPCV_DEVICE void add(int /*tap*/, int sample, int weight) { sum += sample * weight; }
  HIPCV_DEVICE int result() const { return sum >> Bits; }
};

template <int Bits>
struct Accumulator<float, Bits> {
  float first = 0;
  float sum = 0;
  float lost = 0;

  template <class Sample>
  HIPCV_DEVICE void add(int tap, Sample sample, float weight) {
    if (tap == 0) first = static_cast<float>(sample);
    if (weight == 0) return;
    const float term = (static_cast<float>(sample) - first) * weight + lost;
    const float next = sum + term;
    lost = term - (next - sum);
    sum = next;
  }
  HIPCV_DEVICE float result() const { return (first + sum) * (1 << (kWeightBits - Bits)); }
};

template <class Sample, int Channels, class Value>
HIPCV_DEVICE Value blended_value(const Input<Value>& input, Sum<Value> sum) {
  if constexpr (sizeof(Sample) == 1 && sizeof(Value) == 2 && Channels <= 2) {
    if (input.is_coarse) sum = rounded_to_byte(sum);
  }
  return static_cast<Value>(sum);
}

template <class Value, class Sample, int Channels>
HIPCV_DEVICE void blend_rows(const Input<Value>& input, const WordCoding& words, int y, Value* tile_row) {
  constexpr int kSamples = kChunkPixels * Channels;
  constexpr int kBytes = kSamples * sizeof(Sample);
  using Chunk = gpu::Chunk<kBytes>;
  struct alignas(16) Values {
    std::array<Value, kChunkPixels> pixels;
  };

  const auto level = [&](int sample) { return sizeof(Sample) == 1 ? sample : words(sample); };
  const Span rows = input.rows.spans[y];
  const Span columns = input.tile_columns[gpu::block_x()];
  const Value* weights = input.rows.weights + y * input.rows.most;
  const std::ptrdiff_t stride = input.row_stride * input.row_step;
  for (int x = gpu::thread_x() * kChunkPixels; x < columns.count; x += kThreadsPerRow * kChunkPixels) {
    const int start = (columns.first + x) * (kBytes / kChunkPixels);
    const std::uint8_t* from = input.data + rows.first * input.row_stride + start;
    std::array<Accumulator<Value, kWeightBits - (sizeof(Sample) == 1 ? kByteToFine : 0)>, kSamples> sums;
    const auto add = [&](int t, const Chunk& chunk) {
      const Sum<Value> weight = weights[t];
      HIPCV_UNROLL
      for (int i = 0; i < kSamples; ++i) {
        const int sample = chunk.template get<Sample>(i);
        sums[i].add(t, level(sample), weight);
      }
    };

    int t = 0;
    if (start + kBytes <= input.row_bytes && gpu::is_aligned<Chunk::kUnit>(from) &&
        stride % Chunk::kUnit == 0) {
      for (; t + 1 < rows.count; t += 2) {  // Two loads in flight
        const Chunk upper = Chunk::load_aligned(from + t * stride);
        const Chunk lower = Chunk::load_aligned(from + (t + 1) * stride);
        add(t, upper);
        add(t + 1, lower);
      }
    }
    for (; t < rows.count; ++t) add(t, Chunk::load(from + t * stride, 0, input.row_bytes - start));

    HIPCV_UNROLL
    for (int c = 0; c < Channels; ++c) {
      if (input.planes[c] == Source::kUnused) continue;
      Values values;
      HIPCV_UNROLL
      for (int i = 0; i < kChunkPixels; ++i) {
        values.pixels[i] = blended_value<Sample, Channels>(input, sums[i * Channels + c].result());
      }
      *reinterpret_cast<Values*>(tile_row + input.planes[c] + x) = values;
    }
  }
}

template <class Value>
using Column = std::array<std::array<Sum<Value>, kMaxComponents>, kRows>;

/// Filters slots [Begin, End), which share their taps, horizontally for picture column `x`.
template <int Begin, int End, class Value>
HIPCV_DEVICE void filter_slots(const Arguments<Value>& arguments, const Value* tile, int x,
                               Column<Value>& column) {
  const Slot<Value>& slot = arguments.slot[Begin];
  const Span span = slot.columns.spans[x];
  const Value* weights = slot.columns.weights + x * slot.columns.most;
  const Value* from = tile + (span.first - slot.tile_columns[gpu::block_x()].first);
  std::array<std::array<Accumulator<Value, kWeightBits>, kMaxComponents>, kRows> sums;
  HIPCV_KEEP_LOOP
  for (int t = 0; t < span.count; ++t) {
    const Sum<Value> weight = weights[t];
    HIPCV_UNROLL
    for (int r = 0; r < kRows; ++r) {
      HIPCV_UNROLL
      for (int s = Begin; s < End; ++s) {
        sums[r][s].add(t, from[arguments.slot[s].plane + r * slot.pitch + t], weight);
      }
    }
  }
  HIPCV_UNROLL
  for (int r = 0; r < kRows; ++r) {
    HIPCV_UNROLL
    for (int s = Begin; s < End; ++s) column[r][s] = sums[r][s].result();
  }
}

/// Turns a row's slots into its output components.
template <class Value>
HIPCV_DEVICE void mix(const Arguments<Value>& arguments, std::array<Sum<Value>, kMaxComponents>& values) {
  const auto slots = values;
  HIPCV_UNROLL
  for (int c = 0; c < 3; ++c) {
    if (c < arguments.mixes) values[c] = arguments.mix[c](slots[0], slots[1], slots[2]);
  }
}

template <class Value>
HIPCV_DEVICE void dither(const Arguments<Value>& arguments, int x, int top, Column<Value>& column) {
  HIPCV_UNROLL
  for (int r = 0; r < kRows; ++r) {
    const auto offset = static_cast<Sum<Value>>(dither_offset(x, top + r, arguments.output_shift));
    HIPCV_UNROLL
    for (int c = 0; c < 3; ++c) column[r][c] += offset;
  }
}

HIPCV_DEVICE int whole(int value) { return value; }
HIPCV_DEVICE int whole(float value) { return round_to_even(value); }

template <Encoding How, class Value>
HIPCV_DEVICE auto encode(const Arguments<Value>& arguments, const Output& output, Sum<Value> value) {
  if constexpr (How == Encoding::bytes) {
    return static_cast<std::uint8_t>(clamped(round_shift(whole(value), kByteToFine), 0, 255));
  } else if constexpr (How == Encoding::words) {
    const int sample = clamped(round_shift(whole(value), arguments.output_shift), 0, arguments.max_value);
    return static_cast<std::uint16_t>(sample << arguments.low_padding);
  } else {
    const float number = output.normalizer(static_cast<float>(value));
    if constexpr (How == Encoding::f32) {
      return number;
    } else if constexpr (How == Encoding::f16) {
      return to_half(number);
    } else {
      constexpr float kLowest = How == Encoding::s8 ? -128 : 0;
      return static_cast<std::uint8_t>(round_to_even(clamped(number, kLowest, kLowest + 255)));
    }
  }
}

template <Encoding How, class Value>
HIPCV_DEVICE void store(const Arguments<Value>& arguments, int x, int top, const Column<Value>& column) {
  const bool twice = How == Encoding::bytes && arguments.completes_pair && x == arguments.grid.width - 1;
  HIPCV_UNROLL
  for (int c = 0; c < kMaxComponents; ++c) {
    const Output& output = arguments.output[c];
    if (output.data == nullptr) continue;
    std::uint8_t* to = output.data + top * output.row_stride + x * output.step_bytes;
    HIPCV_UNROLL
    for (int r = 0; r < kRows; ++r) {
      if (top + r >= arguments.grid.height) continue;
      const auto sample = encode<How>(arguments, output, column[r][c]);
      using Stored = std::remove_const_t<decltype(sample)>;
      *reinterpret_cast<Stored*>(to + r * output.row_stride) = sample;
      if (twice && c == 0) {
        *reinterpret_cast<Stored*>(to + r * output.row_stride + output.step_bytes) = sample;
      }
    }
  }
}

template <class Value, class Sample>
HIPCV_DEVICE void fill_tile(const Arguments<Value>& arguments, Value* tile) {
  const int y = gpu::block_y() * kRows + gpu::thread_y() - arguments.picture.y;
  if (y < 0 || y >= arguments.picture.height) return;
  HIPCV_KEEP_LOOP
  for (int i = 0; i < arguments.inputs; ++i) {
    const Input<Value>& input = arguments.input[i];
    Value* tile_row = tile + gpu::thread_y() * input.pitch;
    if (input.channels == 1) blend_rows<Value, Sample, 1>(input, arguments.words, y, tile_row);
    if (input.channels == 2) blend_rows<Value, Sample, 2>(input, arguments.words, y, tile_row);
    if constexpr (sizeof(Sample) == 1) {
      if (input.channels == 3) blend_rows<Value, Sample, 3>(input, arguments.words, y, tile_row);
      if (input.channels == 4) blend_rows<Value, Sample, 4>(input, arguments.words, y, tile_row);
    }
  }
}

/// Sets the pixels of `column` that lie outside `shown` to the border colour. The column starts at row `top`.
template <class Value>
HIPCV_DEVICE void paint_border(const Arguments<Value>& arguments, const Rect& shown, int top,
                               Column<Value>& column) {
  HIPCV_UNROLL
  for (int r = 0; r < kRows; ++r) {
    // Inlined by hand: in so long a kernel AMD's compiler would call Rect::contains() via scratch memory.
    if (shown.width == 1 && top + r >= shown.y && top + r < shown.y + shown.height) continue;
    HIPCV_UNROLL
    for (int c = 0; c < kMaxComponents; ++c) {
      column[r][c] = static_cast<Sum<Value>>(arguments.output[c].border);
    }
  }
}

template <class Value, int Slots>
HIPCV_DEVICE void finish_tile(const Arguments<Value>& arguments, const Value* tile) {
  const int thread = gpu::thread_y() * kThreadsPerRow + gpu::thread_x();
  const int x = gpu::block_x() * arguments.tile_width + thread;
  const int top = gpu::block_y() * kRows;
  if (thread >= arguments.tile_width || x >= arguments.grid.width) return;

  const Rect& picture = arguments.picture;
  const Rect shown = intersect(picture, {x, top, 1, kRows});
  Column<Value> column{};
  if (!shown.empty()) {
    // Rows of the tile that lie in the border were never filled. Their results are replaced below.
    if (Slots > 1 && arguments.first_slot_apart) {
      filter_slots<0, 1>(arguments, tile, x - picture.x, column);
      filter_slots<1, Slots>(arguments, tile, x - picture.x, column);
    } else {
      filter_slots<0, Slots>(arguments, tile, x - picture.x, column);
    }
    HIPCV_UNROLL
    for (int r = 0; r < kRows; ++r) {
      if (arguments.mixes != 0) mix(arguments, column[r]);
      if (!arguments.filters_alpha) column[r][kAlpha] = kOpaque;
    }
    if (arguments.dithers) dither(arguments, x, top, column);
  }
  if (shown.width * shown.height != kRows) paint_border(arguments, shown, top, column);

  switch (arguments.encoding) {
    case Encoding::bytes: return store<Encoding::bytes>(arguments, x, top, column);
    case Encoding::words: return store<Encoding::words>(arguments, x, top, column);
    case Encoding::u8: return store<Encoding::u8>(arguments, x, top, column);
    case Encoding::s8: return store<Encoding::s8>(arguments, x, top, column);
    case Encoding::f16: return store<Encoding::f16>(arguments, x, top, column);
    case Encoding::f32: return store<Encoding::f32>(arguments, x, top, column);
  }
}

/// `Slots` may exceed the pass's slot count. The extra slots then repeat its last one.
template <class Value, class Sample, int Slots, bool MaySpill>
__global__ void __launch_bounds__(kThreads) resample(const Arguments<Value> arguments) {
  HIP_DYNAMIC_SHARED(uint4, shared)
  auto* tile = reinterpret_cast<Value*>(shared);
  if (MaySpill && arguments.spilled_tiles != nullptr) {
    const std::ptrdiff_t block = std::ptrdiff_t{gpu::block_y()} * gridDim.x + gpu::block_x();
    tile = arguments.spilled_tiles + block * arguments.tile_values;
  }
  fill_tile<Value, Sample>(arguments, tile);
  __syncthreads();
  finish_tile<Value, Slots>(arguments, tile);
}

}  // namespace hipcv::resample::tile

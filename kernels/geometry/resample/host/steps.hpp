// The steps that compute one row on the host, as function pointers for one SIMD target. Value is std::int16_t
// or float. Rows of values are scratch: a step may read and write up to kRowSlack values past their ends.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

#include "kernels/geometry/resample/host/column_table.hpp"
#include "kernels/geometry/resample/host/pair_table.hpp"
#include "kernels/geometry/resample/recipe.hpp"

namespace hipcv::resample {

inline constexpr int kRowSlack = 128;

/// The input rows that make one output row.
template <class Value>
struct RowTaps {
  const std::uint8_t* first;
  std::ptrdiff_t stride;
  int count;
  const Value* weights;
  WordCoding words;
  std::ptrdiff_t advance;  ///< The byte offset from `first` to the next output row's `first`, for prefetching
};

/// One row of an output plane.
template <class Value>
struct PlaneRow {
  std::array<const Value*, kMaxComponents> channels;  ///< In memory order; Y, U, V for packed 4:2:2
  std::array<Normalizer, 3> normalizers;
  const FormatInfo* format;
  int pixels;
  std::uint8_t* to;
  std::ptrdiff_t stride;
};

template <class Value>
struct Steps {
  using Table = std::conditional_t<std::is_same_v<Value, float>, GatherTable, ColumnTable>;
  using Pack = void (*)(const PlaneRow<Value>& row);

  WindowShape window;

  /// Filters down the columns, leaving samples interleaved as they are.
  void (*blend_rows)(const RowTaps<Value>& taps, int samples, Value* to);

  /// Deinterleaves into one row for each of 2 to 4 channels.
  void (*split)(const Value* from, int pixels, std::span<Value* const> to);

  /// Filters along 1 to 4 rows at once, which reads the table once.
  void (*filter_rows)(const Table& table, std::span<Value* const> from, Value* const* to);

  /// Applies each row of a colour matrix to three rows of values.
  void (*mix)(std::span<const MixRow> matrix, Value* const* from, int pixels, Value* const* to);

  /// Adds a pattern that repeats every 8 values. `pattern` holds kRowSlack of them.
  void (*dither)(const Value* pattern, int pixels, Value* row);

  /// Rounds, interleaves and stores. It is the only step that writes to the frame.
  std::array<Pack, kMaxPlanes> pack;
};

template <class Value>
inline simd::Dispatch<Steps<Value>(const Recipe& recipe)> steps_for;

struct PairChannel {
  std::uint8_t offset;  ///< The channel's byte offset in a pixel
  std::int16_t* to;
};

struct ByteRow {
  std::uint8_t* to;
  int bytes;
  std::uint32_t padding;  ///< Bits that are set in each 32-bit word
};

/// The fast paths of pair_table.hpp, each of which replaces several of the Steps.
struct PairSteps {
  simd::ByteWindows windows;

  /// Does the work of blend_rows, split and filter_rows.
  void (*to_values)(const PairTable& table, const RowPair& rows, std::span<const PairChannel> channels);

  /// Does the work of to_values and pack. The table must be built with PairRow::interleaves.
  void (*to_bytes)(const PairTable& table, const RowPair& rows, const ByteRow& row);
};

inline simd::Dispatch<PairSteps()> pair_steps;

/// Makes the stage for a plane-to-plane recipe. Returns null if its rows are shorter than a shuffle window.
OwnedStage host_plane_to_plane(const Recipe& recipe, simd::Target target);

}  // namespace hipcv::resample

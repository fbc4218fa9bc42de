// Three steps: count the samples of each tile, turn each histogram into a table, and look the samples up.
// With several tiles, a sample is looked up in the four nearest tiles' tables, which are blended as floats.
#pragma once

#include "kernels/analysis/count/count.hpp"
#include "kernels/analysis/histogram/histogram.hpp"
#include "kernels/color/curves/curves.hpp"

namespace hipcv::histogram {

enum class Rule : std::uint8_t { equalize, clahe, otsu };

struct Recipe {
  Rule rule{};
  int tiles = 1;
  double clip_limit = 0;
  float smoothing = 0;
  combine::Recipe choice{};
  int channels = 1;
  int kept_channel = PlaneSpec::kNoChannel;
  int black = 0;
  int white = 0;
  curves::Shape shape{};

  /// The next three arrays each have `shape.entries` items for each channel of each tile, row by row.
  std::uint32_t* counts = nullptr;  ///< Zero between frames
  std::uint8_t* tables = nullptr;
  float* earlier = nullptr;  ///< The previous frame's curves, if smoothing; negative before any frame

  int* level = nullptr;  ///< If not null, Otsu's threshold is written here and no table is made

  constexpr int histograms() const { return tiles * tiles * channels; }

  constexpr count::Recipe counting() const {
    return {tiles, shape.entries, shape.low_padding, black, white, counts};
  }
};

/// The span between the centres of two tiles, along one axis. Cell -1 is before the first centre.
struct Cell {
  int index;
  int tile_size;

  static constexpr Cell at(int position, int tile_size) {
    return {(position + tile_size / 2) / tile_size - 1, tile_size};
  }

  constexpr int end() const { return (index + 1) * tile_size + (tile_size + 1) / 2; }
  constexpr int tile(int side, int tiles) const { return clamped(index + side, 0, tiles - 1); }

  /// Returns the first tile's centre. The second tile's weight is `(position - origin()) / tile_size`.
  constexpr float origin() const { return 0.5F * static_cast<float>((2 * index + 1) * tile_size); }
};

/// The stage blends the look-ups of several tiles.
inline simd::Dispatch<OwnedStage(const Recipe& recipe, const PlaneSpec& plane)> host_stage;

/// The kernel makes the tables from the counts. With several tiles, it also blends their look-ups.
HIPCV_DEVICE_FACTORY Planned device_kernel(const Recipe& recipe, const PlaneSpec& plane, gpu::Stream& stream);

}  // namespace hipcv::histogram

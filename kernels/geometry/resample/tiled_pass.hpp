// Cuts a pass into tiles, and describes it to the device code in tile.hpp.
#pragma once

#include <algorithm>
#include <vector>

#include "common/gpu/table.hpp"
#include "kernels/geometry/resample/tile.hpp"

namespace hipcv::resample {

/// Tiles are narrowed to fit this much shared memory, so that several blocks can be resident at once.
inline constexpr std::size_t kTargetTileBytes = std::size_t{16} * 1024;

/// How one pass is cut into tiles.
struct Tiling {
  int width = 0;
  std::vector<std::vector<Span>> columns;  ///< The input columns read, indexed by group and tile column
  std::vector<int> pitches;                ///< The values in a tile row, for each group
  int values = 0;

  Tiling(const Pass& pass, int tile_width) : width(tile_width) {
    for (const Group& group : pass.groups) {
      std::vector<Span>& spans = columns.emplace_back();
      int& pitch = pitches.emplace_back();
      for (int x = -pass.picture.x; x < pass.grid.width - pass.picture.x; x += width) {
        const Span reach = group.columns.reach(std::max(x, 0), std::min(x + width, pass.picture.width));
        const int skipped = reach.first % tile::kChunkPixels;
        spans.push_back({reach.first - skipped, reach.count + skipped});
        pitch = std::max(pitch, round_up(spans.back().count, tile::kChunkPixels));
      }
      values += group.slots * tile::kRows * pitch;
    }
  }
};

inline Tiling choose_tiling(const Pass& pass, std::size_t value_bytes) {
  for (int width = tile::kThreads; width >= 1; width /= 2) {
    Tiling tiling(pass, width);
    const std::size_t limit = width > tile::kThreadsPerRow / 4 ? kTargetTileBytes : gpu::kMaxSharedBytes;
    if (tiling.values * value_bytes <= limit) return tiling;
  }
  return {pass, tile::kThreads};  // An output pixel reads thousands of columns, so use global memory.
}

inline tile::Encoding encoding_of(const Recipe& recipe) {
  switch (recipe.out.sample_type()) {
    case SampleType::u8: return recipe.normalizes ? tile::Encoding::u8 : tile::Encoding::bytes;
    case SampleType::u16: return tile::Encoding::words;
    case SampleType::s8: return tile::Encoding::s8;
    case SampleType::f16: return tile::Encoding::f16;
    default: return tile::Encoding::f32;
  }
}

template <class Value>
class TiledPass {
 public:
  TiledPass(const Recipe& recipe, const Pass& pass)
      : pass_(pass), tiling_(choose_tiling(pass, sizeof(Value))) {
    arguments_.tile_values = tiling_.values;
    arguments_.tile_width = tiling_.width;
    describe_output(recipe, pass);
  }

  /// Returns the launch shape, which may ask for more shared memory than a block can have.
  gpu::Launch shape() const {
    return {pass_.grid,
            {tiling_.width, tile::kRows},
            {tile::kThreadsPerRow, tile::kRows},
            1,
            tiling_.values * int{sizeof(Value)}};
  }

  /// Adds the pass's tables to `tables`, which must be filled before arguments_for() is called.
  void add_tables(gpu::TableSet& tables) {
    std::array<tile::DeviceTaps<Value>, 2> rows{};
    int next_plane = 0;
    for (std::size_t g = 0; g < pass_.groups.size(); ++g) {
      const Group& group = pass_.groups[g];
      rows[g] = add_taps(group.rows, tables);
      const tile::DeviceTaps<Value> columns = add_taps(group.columns, tables);
      const Span* tile_columns = tables.add(tiling_.columns[g]);
      for (int s = group.first_slot; s < group.first_slot + group.slots; ++s) {
        arguments_.slot[s] = {columns, tile_columns, tiling_.pitches[g], next_plane};
        next_plane += tile::kRows * tiling_.pitches[g];
      }
    }
    std::fill(arguments_.slot.begin() + pass_.slots, arguments_.slot.end(), arguments_.slot[pass_.slots - 1]);
    arguments_.first_slot_apart = pass_.groups.size() > 1;

    arguments_.inputs = 0;
    for (const Source& source : pass_.sources) {
      const Group& group = pass_.groups[source.group];
      tile::Input<Value>& input = arguments_.input[arguments_.inputs++];
      input.row_step = group.rows.step;
      input.channels = source.channels;
      input.rows = rows[source.group];
      input.tile_columns = arguments_.slot[group.first_slot].tile_columns;
      input.pitch = tiling_.pitches[source.group];
      for (int c = 0; c < kMaxComponents; ++c) {
        input.planes[c] =
            source.slots[c] == Source::kUnused ? Source::kUnused : arguments_.slot[source.slots[c]].plane;
      }
    }
  }

  tile::Arguments<Value> arguments_for(const Frame& in, const Frame& out) const {
    tile::Arguments<Value> arguments = arguments_;
    for (int i = 0; i < arguments.inputs; ++i) {
      const View& plane = in[pass_.sources[i].plane];
      arguments.input[i].data = plane.data;
      arguments.input[i].row_stride = plane.row_stride;
      arguments.input[i].row_bytes = plane.row_bytes();
    }
    for (int c = 0; c < kMaxComponents; ++c) {
      if (outputs_[c].step == 0) continue;
      const View& plane = out[outputs_[c].plane];
      arguments.output[c].data = plane.data + outputs_[c].offset * size_of(plane.type);
      arguments.output[c].row_stride = plane.row_stride;
    }
    return arguments;
  }

 private:
  static tile::DeviceTaps<Value> add_taps(const Taps& taps, gpu::TableSet& tables) {
    if constexpr (std::is_same_v<Value, float>) {
      return {tables.add(taps.spans), tables.add(taps.float_weights), taps.most};
    } else {
      return {tables.add(taps.spans), tables.add(taps.weights), taps.most};
    }
  }

  void describe_output(const Recipe& recipe, const Pass& pass) {
    const FormatInfo& format = recipe.out.info();
    arguments_.grid = pass.grid;
    arguments_.picture = pass.picture;
    arguments_.words = recipe.input_words;
    for (tile::Input<Value>& input : arguments_.input) input.is_coarse = recipe.is_coarse;
    arguments_.filters_alpha = pass.filters_alpha();
    arguments_.dithers = recipe.dithers && pass.first != kAlpha;
    arguments_.mixes = static_cast<int>(pass.mix.size());
    std::copy(pass.mix.begin(), pass.mix.end(), arguments_.mix.begin());
    arguments_.encoding = encoding_of(recipe);
    arguments_.output_shift = recipe.output_shift;
    arguments_.max_value = format.max_value();
    arguments_.low_padding = format.low_padding;
    arguments_.completes_pair = format.is_packed_422() && pass.first == 0 && pass.grid.width % 2 != 0;
    for (int i = 0; i < pass.colors + (format.has_fourth_channel() && pass.first == 0 ? 1 : 0); ++i) {
      const int component = pass.first + i;
      outputs_[i] = format.components[component];
      arguments_.output[i].step_bytes = outputs_[i].step * size_of(recipe.out.sample_type());
      arguments_.output[i].border = recipe.border[component];
      if (component != kAlpha) arguments_.output[i].normalizer = recipe.normalizers[component];
    }
  }

  Pass pass_;
  Tiling tiling_;
  std::array<Component, kMaxComponents> outputs_{};
  tile::Arguments<Value> arguments_{};
};

}  // namespace hipcv::resample

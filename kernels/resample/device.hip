// Plans the tiles of each pass, and launches the kernel in tile.hpp.
#include <algorithm>
#include <memory>
#include <vector>

#include "common/gpu/table.hpp"
#include "kernels/resample/bilinear.hpp"
#include "kernels/resample/tile.hpp"

namespace hipcv::resample {
namespace {

/// A tile is narrowed until it needs no more than this, which leaves room for several blocks at once.
constexpr std::size_t kComfortableTileBytes = std::size_t{16} * 1024;

/// How one pass is cut into tiles.
struct Tiling {
  int width = 0;
  std::vector<std::vector<Span>> columns;  ///< For each group, then each column of tiles
  std::vector<int> pitches;                ///< For each group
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

Tiling choose_tiling(const Pass& pass, std::size_t value_bytes) {
  for (int width = tile::kThreads; width >= 1; width /= 2) {
    Tiling tiling(pass, width);
    const std::size_t limit = width > tile::kThreadsPerRow / 4 ? kComfortableTileBytes : gpu::kMaxSharedBytes;
    if (tiling.values * value_bytes <= limit) return tiling;
  }
  return {pass, tile::kThreads};  // One output pixel reads thousands of columns: the tiles spill
}

tile::Encoding encoding_of(const Recipe& recipe) {
  switch (recipe.out.sample_type()) {
    case SampleType::u8: return recipe.normalizes ? tile::Encoding::u8 : tile::Encoding::bytes;
    case SampleType::u16: return tile::Encoding::words;
    case SampleType::s8: return tile::Encoding::s8;
    case SampleType::f16: return tile::Encoding::f16;
    default: return tile::Encoding::f32;
  }
}

template <class Value>
class TapTables {
 public:
  Status assign(gpu::Stream& stream, const Taps& taps) {
    most_ = taps.most;
    HIPCV_TRY(spans_.assign(stream, taps.spans));
    if constexpr (std::is_same_v<Value, float>) {
      return weights_.assign(stream, taps.float_weights);
    } else {
      return weights_.assign(stream, taps.weights);
    }
  }

  tile::DeviceTaps<Value> taps() const { return {spans_.data(), weights_.data(), most_}; }

 private:
  gpu::Table<Span> spans_;
  gpu::Table<Value> weights_;
  int most_ = 0;
};

template <class Value>
class PassLauncher {
 public:
  Status prepare(const Recipe& recipe, const Pass& pass, gpu::Stream& stream) {
    const Tiling tiling = choose_tiling(pass, sizeof(Value));
    shape_ = {pass.grid, {tiling.width, tile::kRows}, {tile::kThreadsPerRow, tile::kRows}};
    const std::size_t tile_bytes = tiling.values * sizeof(Value);
    if (tile_bytes > gpu::kMaxSharedBytes) {
      auto memory = stream.device().allocate(tile_bytes * divide_up(pass.grid.width, tiling.width) *
                                             divide_up(pass.grid.height, tile::kRows));
      HIPCV_TRY(memory);
      spilled_tiles_ = std::move(*memory);
    } else {
      shape_.shared_bytes = static_cast<int>(tile_bytes);
    }
    arguments_.spilled_tiles = reinterpret_cast<Value*>(spilled_tiles_.get());
    arguments_.tile_values = tiling.values;
    arguments_.tile_width = tiling.width;
    kernel_ = recipe.in.sample_type() == SampleType::u8 ? choose_kernel<std::uint8_t>(pass.slots)
                                                        : choose_kernel<std::uint16_t>(pass.slots);
    describe_output(recipe, pass);
    return describe_input(pass, tiling, stream);
  }

  Status launch(const Frame& in, const Frame& out, gpu::Stream& stream) {
    for (int i = 0; i < arguments_.inputs; ++i) {
      const View& plane = in[input_planes_[i]];
      arguments_.input[i].data = plane.data;
      arguments_.input[i].row_stride = plane.row_stride;
      arguments_.input[i].row_bytes = plane.row_bytes();
    }
    for (int c = 0; c < kMaxComponents; ++c) {
      if (outputs_[c].step == 0) continue;
      const View& plane = out[outputs_[c].plane];
      arguments_.output[c].data = plane.data + outputs_[c].offset * size_of(plane.type);
      arguments_.output[c].row_stride = plane.row_stride;
    }
    return gpu::launch(stream, kernel_, shape_, arguments_);
  }

 private:
  using Function = void (*)(tile::Arguments<Value>);

  struct GroupTables {
    TapTables<Value> rows;
    TapTables<Value> columns;
    gpu::Table<Span> tile_columns;
  };

  template <class Sample>
  Function choose_kernel(int slots) const {
    if constexpr (std::is_same_v<Value, std::int16_t>) {
      if (!spilled_tiles_ && slots == 1) return tile::resample<Value, Sample, 1, false>;
      if (!spilled_tiles_ && slots == 2) return tile::resample<Value, Sample, 2, false>;
      if (!spilled_tiles_ && slots == 3) return tile::resample<Value, Sample, 3, false>;
    }
    return tile::resample<Value, Sample, kMaxComponents, true>;
  }

  Status describe_input(const Pass& pass, const Tiling& tiling, gpu::Stream& stream) {
    int next_plane = 0;
    for (std::size_t g = 0; g < pass.groups.size(); ++g) {
      const Group& group = pass.groups[g];
      GroupTables& tables = tables_[g];
      HIPCV_TRY(tables.rows.assign(stream, group.rows));
      HIPCV_TRY(tables.columns.assign(stream, group.columns));
      HIPCV_TRY(tables.tile_columns.assign(stream, tiling.columns[g]));
      for (int s = group.first_slot; s < group.first_slot + group.slots; ++s) {
        arguments_.slot[s] = {tables.columns.taps(), tables.tile_columns.data(), tiling.pitches[g],
                              next_plane};
        next_plane += tile::kRows * tiling.pitches[g];
      }
    }
    std::fill(arguments_.slot.begin() + pass.slots, arguments_.slot.end(), arguments_.slot[pass.slots - 1]);
    arguments_.first_slot_apart = pass.groups.size() > 1;

    for (const Source& source : pass.sources) {
      input_planes_[arguments_.inputs] = source.plane;
      tile::Input<Value>& input = arguments_.input[arguments_.inputs++];
      input.row_step = pass.groups[source.group].rows.step;
      input.channels = source.channels;
      input.rows = tables_[source.group].rows.taps();
      input.tile_columns = tables_[source.group].tile_columns.data();
      input.pitch = tiling.pitches[source.group];
      for (int c = 0; c < kMaxComponents; ++c) {
        input.planes[c] =
            source.slots[c] == Source::kUnused ? Source::kUnused : arguments_.slot[source.slots[c]].plane;
      }
    }
    return {};
  }

  void describe_output(const Recipe& recipe, const Pass& pass) {
    const FormatInfo& format = recipe.out.info();
    arguments_.grid = pass.grid;
    arguments_.picture = pass.picture;
    arguments_.words = recipe.input_words;
    arguments_.filters_alpha = pass.filters_alpha();
    arguments_.mixes = static_cast<int>(pass.mix.size());
    std::copy(pass.mix.begin(), pass.mix.end(), arguments_.mix.begin());
    arguments_.encoding = encoding_of(recipe);
    arguments_.output_shift = recipe.output_shift;
    arguments_.max_value = format.max_value();
    arguments_.low_padding = format.low_padding;
    arguments_.completes_pair = format.is_packed_422() && pass.first == 0 && pass.grid.width % 2 != 0;
    for (int i = 0; i < pass.colors + (format.has(kAlpha) ? 1 : 0); ++i) {
      const int component = pass.first + i;
      outputs_[i] = format.components[component];
      arguments_.output[i].step_bytes = outputs_[i].step * size_of(recipe.out.sample_type());
      arguments_.output[i].border = recipe.border[component];
      if (component != kAlpha) arguments_.output[i].normalizer = recipe.normalizers[component];
    }
  }

  std::array<GroupTables, 2> tables_;
  gpu::Memory spilled_tiles_;
  std::array<int, kMaxPlanes> input_planes_{};
  std::array<Component, kMaxComponents> outputs_{};
  tile::Arguments<Value> arguments_{};
  gpu::Launch shape_;
  Function kernel_ = nullptr;
};

template <class Value>
class Resampler final : public Kernel {
 public:
  explicit Resampler(gpu::Stream& stream) : stream_(stream) {}

  static Planned make(const Recipe& recipe, gpu::Stream& stream) {
    auto kernel = std::make_unique<Resampler>(stream);
    for (const Pass& pass : recipe.passes) {
      HIPCV_TRY(kernel->passes_.emplace_back().prepare(recipe, pass, stream));
    }
    return kernel;
  }

  Status run(const Frame& in, const Frame& out) override {
    for (PassLauncher<Value>& pass : passes_) HIPCV_TRY(pass.launch(in, out, stream_));
    return {};
  }

 private:
  gpu::Stream& stream_;
  std::vector<PassLauncher<Value>> passes_;
};

}  // namespace

Planned device_kernel(const Recipe& recipe, gpu::Stream& stream) {
  if (is_bilinear(recipe)) return bilinear_kernel(recipe, stream);
  return recipe.uses_floats ? Resampler<float>::make(recipe, stream)
                            : Resampler<std::int16_t>::make(recipe, stream);
}

}  // namespace hipcv::resample

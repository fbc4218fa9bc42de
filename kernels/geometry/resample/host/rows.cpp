// Runs the steps of steps.hpp for each output row, in scratch rows that stay in cache. The vertical filter
// comes first, so each output row depends only on the input.
#include <algorithm>
#include <memory>
#include <optional>
#include <vector>

#include "common/exec/aligned_buffer.hpp"
#include "kernels/geometry/resample/host/coarse.hpp"
#include "kernels/geometry/resample/host/steps.hpp"

namespace hipcv::resample {
namespace {

/// How many interleaved pixels are filtered at a time, before they are split.
constexpr int kChunkPixels = 256;

/// This many rows of one channel can be filtered at once, which shares the cost of reading the table.
constexpr int kMostRows = 4;

/// Scratch rows, as offsets from the start of a thread's scratch.
using RowOffsets = std::array<int, kMaxComponents>;

template <class Value>
class Resampler final : public ResamplingStage {
 public:
  Resampler(const Recipe& recipe, simd::Target target)
      : ResamplingStage(recipe, target),
        steps_(steps_for<Value>[target](recipe)),
        pair_steps_(pair_steps[target]()) {
    const int width = recipe.out.width;
    chunk_ = reserve(kChunkPixels * kMaxComponents);
    for (int c = 0; c < kMaxComponents; ++c) {
      output_[c] = reserve(width);
      unmixed_[c] = reserve(width);
      blended_[c] = reserve(recipe.in.width);
      border_rows_[c].assign(width + kRowSlack, static_cast<Value>(recipe.border[c]));
    }
    unwanted_ = reserve(kChunkPixels);

    const Rect& picture = recipe.passes[0].picture;
    opaque_row_ = border_rows_[kAlpha];
    std::fill_n(opaque_row_.begin() + picture.x, picture.width, static_cast<Value>(kOpaque));

    for (int i = 0; recipe.dithers && i < 8 * kRowSlack; ++i) {
      dither_rows_.push_back(static_cast<Value>(dither_offset(i, i / kRowSlack, recipe.output_shift)));
    }
    for (const Pass& pass : recipe.passes) routes_.push_back(make_route(pass));
    const Pass& first = recipe.passes[0];
    if (first.slots == 1 && first.groups[0].columns.most > 2 && !recipe.uses_floats) {
      rows_at_once_ = kMostRows;
    }
    set_scratch_bytes(sizeof(Value) * scratch_values_ * rows_at_once_);
  }

 private:
  using Table = typename Steps<Value>::Table;
  using Pointers = std::array<Value*, kMaxComponents>;

  struct Columns {
    Span input;  ///< The range of input columns that the taps read
    bool is_copy;
    Table table;
    std::optional<PairTable> pairs;  ///< If set, it replaces `table`.
  };

  /// The scratch rows of a pass's slots. If a step is skipped, the previous step writes to its output rows.
  struct Route {
    std::vector<Columns> groups;
    RowOffsets blended{};
    RowOffsets filtered{};
    RowOffsets output{};
  };

  int reserve(int values) {
    const int offset = scratch_values_;
    scratch_values_ += round_up(values + kRowSlack, static_cast<int>(kCacheLine));
    return offset;
  }

  /// Returns a PairTable if the group can use one. One table serves all its sources, which have one shape.
  std::optional<PairTable> pairs_for(const Pass& pass, const Group& group) const {
    const Source& source = *std::ranges::find(pass.sources, &group - pass.groups.data(), &Source::group);
    const int bytes = recipe().in_shape[source.plane].row_bytes();
    if (recipe().uses_floats || recipe().in.info().depth != 8 || bytes < pair_steps_.windows.bytes ||
        !group.rows.is_pair() || !group.columns.is_pair() || group.columns.is_copy()) {
      return std::nullopt;
    }
    return make_pair_table(group.columns, {source.channels, bytes}, pair_steps_.windows);
  }

  Route make_route(const Pass& pass) const {
    Route route;
    for (int i = 0; pass.first + i < kMaxComponents; ++i) {
      route.output[i] = output_[pass.first + i] + pass.picture.x;
    }
    for (int slot = 0; slot < kMaxComponents; ++slot) {
      // A mix reads three slots, and gives those that the pass lacks a zero factor.
      const int read = slot < pass.slots ? slot : 0;
      route.filtered[slot] = pass.mix.empty() || slot == kAlpha ? route.output[slot] : unmixed_[read];
    }
    for (const Group& group : pass.groups) {
      Columns columns{
          group.columns.reach(0, pass.picture.width), group.columns.is_copy(), {}, pairs_for(pass, group)};
      if constexpr (std::is_same_v<Table, GatherTable>) {
        columns.table = make_gather_table(group.columns, columns.input.first);
      } else if (!columns.pairs && !columns.is_copy) {
        columns.table = make_column_table(group.columns, columns.input.first, steps_.window);
      }
      for (int slot = group.first_slot; slot < group.first_slot + group.slots; ++slot) {
        route.blended[slot] = columns.is_copy ? route.filtered[slot] : blended_[slot];
      }
      route.groups.push_back(std::move(columns));
    }
    return route;
  }

  static Pointers rows_at(Value* scratch, const RowOffsets& offsets) {
    return {scratch + offsets[0], scratch + offsets[1], scratch + offsets[2], scratch + offsets[3]};
  }

  static const Value* weights_of(const Taps& taps) {
    if constexpr (std::is_same_v<Value, float>) {
      return taps.float_weights.data();
    } else {
      return taps.weights.data();
    }
  }

  void blend(const Source& source, const View& plane, const Taps& rows, int y, Span columns,
             const Pointers& slots, Value* scratch) const {
    const std::ptrdiff_t pixel_bytes = source.channels * size_of(plane.type);
    const Span next = rows.spans[std::min<std::size_t>(y + 1, rows.spans.size() - 1)];
    RowTaps<Value> taps{plane.row(rows.spans[y].first) + columns.first * pixel_bytes,
                        plane.row_stride * rows.step,
                        rows.spans[y].count,
                        weights_of(rows) + std::ptrdiff_t{y} * rows.most,
                        recipe().input_words,
                        (next.first - rows.spans[y].first) * plane.row_stride};
    if (source.channels == 1) {
      steps_.blend_rows(taps, columns.count, slots[source.slots[0]]);
      return;
    }
    for (int x = 0; x < columns.count; x += kChunkPixels) {
      const int pixels = std::min(kChunkPixels, columns.count - x);
      Pointers channels{};
      for (int c = 0; c < source.channels; ++c) {
        channels[c] = source.slots[c] == Source::kUnused ? scratch + unwanted_ : slots[source.slots[c]] + x;
      }
      steps_.blend_rows(taps, pixels * source.channels, scratch + chunk_);
      steps_.split(scratch + chunk_, pixels, std::span(channels).first(source.channels));
      taps.first += pixels == kChunkPixels ? kChunkPixels * pixel_bytes : 0;
    }
  }

  void take_pairs(const Source& source, const PairTable& table, const RowPair& rows,
                  const Pointers& slots) const {
    if constexpr (std::is_same_v<Value, std::int16_t>) {
      std::array<PairChannel, kMaxComponents> channels;
      std::size_t count = 0;
      for (int c = 0; c < source.channels; ++c) {
        if (source.slots[c] != Source::kUnused) {
          channels[count++] = {static_cast<std::uint8_t>(c), slots[source.slots[c]]};
        }
      }
      pair_steps_.to_values(table, rows, {channels.data(), count});
    }
  }

  /// Filters `count` rows of the pass's picture, from row `top`, each into its own set of scratch rows.
  void filter(const Pass& pass, const Route& route, const Frame& in, int top, int count, Value* sets) const {
    for (int i = 0; i < count; ++i) {
      Value* scratch = sets + i * scratch_values_;
      for (const Source& source : pass.sources) {
        const Columns& columns = route.groups[source.group];
        const Taps& rows = pass.groups[source.group].rows;
        if (columns.pairs) {
          take_pairs(source, *columns.pairs, RowPair(in[source.plane], rows, top + i),
                     rows_at(scratch, route.filtered));
        } else {
          blend(source, in[source.plane], rows, top + i, columns.input, rows_at(scratch, route.blended),
                scratch);
        }
      }
    }
    for (std::size_t g = 0; g < pass.groups.size(); ++g) {
      if (route.groups[g].is_copy || route.groups[g].pairs) continue;
      const Group& group = pass.groups[g];
      Pointers from{};
      Pointers to{};
      std::size_t waiting = 0;
      for (int i = 0; i < count; ++i) {
        for (int slot = group.first_slot; slot < group.first_slot + group.slots; ++slot, ++waiting) {
          from[waiting] = sets + i * scratch_values_ + route.blended[slot];
          to[waiting] = sets + i * scratch_values_ + route.filtered[slot];
        }
        if (i + 1 < count && waiting + group.slots <= from.size()) continue;
        steps_.filter_rows(route.groups[g].table, std::span(from).first(std::exchange(waiting, 0)),
                           to.data());
      }
    }
  }

  /// Turns the filtered row `y` of the pass's picture into its output rows.
  void finish_row(const Pass& pass, const Route& route, int y, Value* scratch) const {
    const Pointers filtered = rows_at(scratch, route.filtered);
    steps_.mix(pass.mix, filtered.data(), pass.picture.width, rows_at(scratch, route.output).data());

    for (int c = pass.first; c < pass.first + pass.colors + (pass.filters_alpha() ? 1 : 0); ++c) {
      Value* row = scratch + output_[c];
      if (recipe().dithers && c != kAlpha) {
        steps_.dither(&dither_rows_[(y + pass.picture.y) % 8 * kRowSlack], pass.picture.right(), row);
      }
      std::copy_n(border_rows_[c].data(), pass.picture.x, row);
      std::copy_n(border_rows_[c].data(), pass.grid.width - pass.picture.right(), row + pass.picture.right());
      row[pass.grid.width] = row[pass.grid.width - 1];  // Completes an odd row of packed 4:2:2
    }
  }

  void pack_plane(int index, const std::array<const Value*, kMaxComponents>& components, const View& plane,
                  int y) const {
    const FormatInfo& format = recipe().out.info();
    PlaneRow<Value> row{components, {}, &format, plane.width, plane.row(y), plane.row_stride};
    for (int c = 0; c < kMaxComponents && !format.is_packed_422(); ++c) {
      if (!format.has(c) || format.components[c].plane != index) continue;
      const int channel = format.components[c].offset;
      row.channels[channel] = components[c];
      if (recipe().normalizes) row.normalizers[channel] = recipe().normalizers[c];
    }
    steps_.pack[index](row);
  }

  /// Makes up to `rows_at_once_` rows of the output.
  void make_rows(const Band& band, Rows rows) const {
    auto* sets = reinterpret_cast<Value*>(band.scratch);
    std::array<std::array<const Value*, kMaxComponents>, kMostRows> components;
    components.fill(
        {border_rows_[0].data(), border_rows_[1].data(), border_rows_[2].data(), border_rows_[3].data()});
    for (std::size_t i = 0; i < routes_.size(); ++i) {
      const Pass& pass = recipe().passes[i];
      const int top = std::max(subsampled(rows.begin, pass.shift_y), pass.picture.y);
      const int bottom = std::min(subsampled(rows.end, pass.shift_y), pass.picture.y + pass.picture.height);
      if (top >= bottom) continue;
      filter(pass, routes_[i], band.in, top - pass.picture.y, bottom - top, sets);
      for (int y = top; y < bottom; ++y) {
        Value* scratch = sets + (y - top) * scratch_values_;
        finish_row(pass, routes_[i], y - pass.picture.y, scratch);
        auto& row = components[(y << pass.shift_y) - rows.begin];
        row[kAlpha] = pass.filters_alpha() ? scratch + output_[kAlpha] : opaque_row_.data();
        for (int c = pass.first; c < pass.first + pass.colors; ++c) row[c] = scratch + output_[c];
      }
    }
    const FormatInfo& format = recipe().out.info();
    const int planes = format.planes();
    for (int y = rows.begin; y < rows.end; ++y) {
      for (int p = 0; p < planes; ++p) {
        const int shift = p == 0 || p == kAlpha ? 0 : format.chroma.shift_y;
        if ((y & shift) == 0) pack_plane(p, components[y - rows.begin], band.out[p], y >> shift);
      }
    }
  }

  void fill(const Band& band) const noexcept override {
    for (int y = band.rows.begin; y < band.rows.end; y += rows_at_once_) {
      make_rows(band, {y, std::min(y + rows_at_once_, band.rows.end)});
    }
  }

  Steps<Value> steps_;
  PairSteps pair_steps_;
  std::vector<Route> routes_;

  int rows_at_once_ = 1;    ///< Each of them has its own set of scratch rows.
  int scratch_values_ = 0;  ///< In one set
  int chunk_ = 0;
  int unwanted_ = 0;
  RowOffsets blended_{};
  RowOffsets unmixed_{};
  RowOffsets output_{};

  std::array<AlignedBuffer<Value>, kMaxComponents> border_rows_;
  AlignedBuffer<Value> opaque_row_;
  AlignedBuffer<Value> dither_rows_;
};

}  // namespace

OwnedStage host_stage(const Recipe& recipe, simd::Target target) {
  if (auto direct = recipe.is_plane_to_plane() ? host_plane_to_plane(recipe, target) : nullptr) return direct;
  if (recipe.is_coarse) return coarse_stage(recipe, target);
  if (recipe.uses_floats) return std::make_unique<Resampler<float>>(recipe, target);
  return std::make_unique<Resampler<std::int16_t>>(recipe, target);
}

}  // namespace hipcv::resample

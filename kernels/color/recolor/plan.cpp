#include <algorithm>
#include <cmath>

#include "common/exec/driver.hpp"
#include "common/exec/storage.hpp"
#include "kernels/color/curves/curves.hpp"
#include "kernels/color/recolor/recipe.hpp"

namespace hipcv::recolor {
namespace {

ColorMatrix scaling(double factor) { return {{{{factor, 0, 0, 0}, {0, factor, 0, 0}, {0, 0, factor, 0}}}}; }

/// Which of a pixel's three channels a component is.
int channel_of(const FormatInfo& format, int component) {
  const auto place = [&](int c) {
    return std::pair{format.components[c].plane, format.components[c].offset};
  };
  int earlier = 0;
  for (int c = 0; c < format.colors(); ++c) earlier += place(c) < place(component) ? 1 : 0;
  return earlier;
}

bool is_diagonal(const ColorMatrix& matrix) {
  for (int r = 0; r < 3; ++r) {
    if (std::abs(matrix.rows[r][(r + 1) % 3]) + std::abs(matrix.rows[r][(r + 2) % 3]) > Affine::kNegligible) {
      return false;
    }
  }
  return true;
}

void use_integers_if_small(Recipe& recipe) {
  const auto is_small = [](const std::array<float, 4>& row) {
    return 255 * (std::abs(row[0]) + std::abs(row[1]) + std::abs(row[2])) + std::abs(row[3]) < 2000;
  };
  recipe.is_integer = std::ranges::all_of(recipe.first.rows, is_small);
  if (!recipe.is_integer) return;
  constexpr float kOne = 1 << kFactorBits;
  for (std::array<float, 4>& row : recipe.first.rows) {
    float at_gray = row[3];  // Rounding the factors must not move the middle of the range
    for (int c = 0; c < 3; ++c) {
      const float rounded = std::round(row[c] * kOne) / kOne;
      at_gray += 128 * (std::exchange(row[c], rounded) - rounded);
    }
    row[3] = (std::floor(at_gray * kOne) + 0.5F) / kOne;
  }
}

/// The recipe, and the memory of its tables.
struct Prepared {
  Recipe recipe;
  bool is_separable = false;  ///< Each output channel depends only on the same input channel
  SharedTables tables;
};

Status place(const Table& table, const Executor& executor, Grid& grid,
             std::shared_ptr<const std::uint8_t>& owner) {
  if (table.size == 0) return {};
  Result<gpu::Memory> memory = allocate_copy(std::as_bytes(std::span(table.nodes)), executor);
  HIPCV_TRY(memory);
  owner = std::move(*memory);
  grid = {reinterpret_cast<const Node*>(owner.get()), table.size};
  for (int c = 0; c < 3; ++c) {
    grid.low[c] = static_cast<float>(table.low[c]);
    grid.density[c] = static_cast<float>((table.size - 1) / (table.high[c] - table.low[c]));
  }
  return {};
}

/// Sets the limits that clamp each channel to the stream's range. An unchanged channel gets the full range.
void set_limits(Recipe& recipe, const Layout& layout) {
  const FormatInfo& format = layout.info();
  const auto level = static_cast<float>(1 << (format.depth - 8));
  for (int c = 0; c < 3; ++c) {
    const bool is_kept =
        recipe.path == Path::direct && recipe.first.rows[c] == Affine::of(kSameColors).rows[c];
    const bool is_limited = layout.range == Range::limited && !is_kept;
    recipe.low[c] = is_limited ? 16 * level : 0;
    recipe.high[c] = is_limited ? (format.family == Family::yuv && c > 0 ? 240.0F : 235.0F) * level
                                : static_cast<float>(format.max_value());
  }
}

Result<Prepared> prepare(const Change& change, const Layout& layout, const Executor& executor) {
  const FormatInfo& format = layout.info();
  ColorMatrix to_channels;
  ColorMatrix from_channels;
  for (int c = 0; c < format.colors(); ++c) {
    to_channels.rows[channel_of(format, c)][c] = from_channels.rows[c][channel_of(format, c)] = 1;
  }
  const Layout rgb{Format::rgb};
  const ColorMatrix first =
      change.matrix * scaling(1 / 255.0) * color_conversion(layout, rgb) * from_channels;
  const ColorMatrix last = to_channels * color_conversion(rgb, layout) * scaling(255);

  const bool is_direct = change.lut == nullptr && (!change.clips_rgb || format.family == Family::rgb);
  Prepared prepared{{is_direct               ? Path::direct
                     : change.lut != nullptr ? Path::tables
                                             : Path::through_rgb,
                     false,
                     Affine::of(is_direct ? last * first : first),
                     Affine::of(last),
                     {},
                     {},
                     static_cast<float>(change.strength)},
                    false,
                    {}};
  Recipe& recipe = prepared.recipe;
  set_limits(recipe, layout);
  prepared.is_separable = format.family == Family::gray ||
                          (is_direct ? is_diagonal(last * first)
                                     : format.family == Family::rgb && is_diagonal(change.matrix) &&
                                           change.lut->lattice.size == 0);
  if (is_direct && !prepared.is_separable && !format.is_subsampled() && format.depth == 8) {
    use_integers_if_small(recipe);
  }
  if (change.lut != nullptr) {
    const Executor reader = prepared.is_separable ? Executor() : executor;
    HIPCV_TRY(place(change.lut->curves, reader, recipe.curves, prepared.tables[0]));
    HIPCV_TRY(place(change.lut->lattice, reader, recipe.lattice, prepared.tables[1]));
  }
  return prepared;
}

class HostRecolor final : public RoiKernel {
 public:
  HostRecolor(Prepared prepared, const Layout& layout, const Executor& executor)
      : prepared_(std::move(prepared)), layout_(layout), driver_(executor) {}

  Status run(const Frame& in, const Frame& out, const Rect& area) const override {
    const int shift = layout_.info().chroma.shift_y;
    const Rect groups = samples_of(area, layout_, layout_.info().planes() - 1);
    driver_.run(*stage_for(area), in, out,
                {groups.y << shift, std::min(groups.bottom() << shift, layout_.height)});
    return {};
  }

  StageList stages(const Rect& area) const override {
    return area == layout_.bounds() ? StageList{{stage_for(area)}} : StageList();
  }

 private:
  OwnedStage stage_for(const Rect& area) const {
    return host_stage[driver_.executor().target](prepared_.recipe, prepared_.tables, layout_, area);
  }

  Prepared prepared_;
  Layout layout_;
  Driver driver_;
};

/// Returns the device kernel, which keeps the tables alive.
PlannedRoi plan_on_device(const Recipe& recipe, SharedTables tables, const Layout& layout,
                          gpu::Stream& stream) {
  const PlannedRoi filter = device_kernel(recipe, layout, stream);
  HIPCV_TRY(filter);
  return kernel_from<const Rect&>(
      [tables = std::move(tables), kernel = *filter](const Frame& in, const Frame& out, const Rect& area) {
        return kernel->run(in, out, area);
      });
}

}  // namespace

Planned copy_to_device(Recipe recipe, const Layout& layout, gpu::Stream& stream) {
  SharedTables tables;
  for (Grid* grid : {&recipe.curves, &recipe.lattice}) {
    if (grid->size == 0) continue;
    const bool is_lattice = grid == &recipe.lattice;
    const std::size_t nodes = is_lattice ? grid->size * grid->size * grid->size : grid->size;
    Result<gpu::Memory> memory =
        allocate_copy(std::as_bytes(std::span(grid->nodes, nodes)), {.stream = &stream});
    HIPCV_TRY(memory);
    grid->nodes = reinterpret_cast<const Node*>(memory->get());
    tables[is_lattice ? 1 : 0] = std::move(*memory);
  }
  return on_whole_frame(plan_on_device(recipe, std::move(tables), layout, stream));
}

PlannedRoi plan(const Change& change, const Layout& layout, const Executor& executor) {
  HIPCV_TRY(check_format(layout));
  if (layout.info().has_alpha_plane()) {
    const PlannedRoi colors = plan(change, without_alpha_plane(layout), executor);
    HIPCV_TRY(colors);
    return kernel_from<const Rect&>([kernel = *colors, copier = copy_kernel({Format::gray8}, executor)](
                                        const Frame& in, const Frame& out, const Rect& area) -> Status {
      HIPCV_TRY(kernel->run(in, out, area));
      return copier->run({part_of(in[kAlpha], area)}, {part_of(out[kAlpha], area)});
    });
  }
  Result<Prepared> prepared = prepare(change, layout, executor);
  HIPCV_TRY(prepared);
  const Recipe& recipe = prepared->recipe;
  if (prepared->is_separable) {
    const auto curve = [&](const PlaneSpec& /*plane*/, int component, int value) {
      const auto sample = static_cast<float>(value);
      const Triple result =
          with_path(recipe.path, [&](auto path) { return recipe.recolored<path>({sample, sample, sample}); });
      const int c = channel_of(layout.info(), component);
      return clamp_within(result[c], recipe.low[c], recipe.high[c]);
    };
    return curves::plan(curve, true, layout, executor);
  }
  if (executor.stream == nullptr) {
    return std::make_unique<HostRecolor>(std::move(*prepared), layout, executor);
  }
  return plan_on_device(recipe, std::move(prepared->tables), layout, *executor.stream);
}

}  // namespace hipcv::recolor

#include <functional>

#include "common/exec/storage.hpp"
#include "kernels/color/light/light.hpp"
#include "kernels/color/light/recipe.hpp"

namespace hipcv::light {
namespace {

/// Collects a recipe's tables in one block of memory.
class TableBuilder {
 public:
  explicit TableBuilder(int dropped_bits) : dropped_bits_(dropped_bits) {}

  void add_levels(const float*& table, const LightConversion& conversion) {
    starts_.emplace_back(&table, values_.size());
    for (int level = 0; level <= static_cast<int>(kLastLevel); ++level) {
      values_.push_back(static_cast<float>(conversion.decode(level / double{kLastLevel})));
    }
  }

  /// Each entry has the function's value at the middle of its range. The first has its value at `lowest`.
  void add(LightTable& table, const std::function<double(double)>& function, double lowest) {
    starts_.emplace_back(&table.values, values_.size());
    table.dropped_bits = dropped_bits_;
    values_.push_back(static_cast<float>(function(lowest)));
    const int step = 1 << dropped_bits_;
    for (int bits = LightTable::kLowestBits + step; bits < LightTable::kHighestBits; bits += step) {
      values_.push_back(static_cast<float>(function(std::bit_cast<float>(bits + step / 2))));
    }
  }

  /// Puts the tables in the executor's memory, and points the recipe to them.
  Result<TableMemory> place(const Executor& executor) const {
    Result<gpu::Memory> memory = allocate_copy(std::as_bytes(std::span(values_)), executor);
    HIPCV_TRY(memory);
    for (const auto& [table, start] : starts_) *table = reinterpret_cast<const float*>(memory->get()) + start;
    return TableMemory(std::move(*memory));
  }

 private:
  int dropped_bits_;
  std::vector<float> values_;
  std::vector<std::pair<const float**, std::size_t>> starts_;
};

}  // namespace

Planned plan(const Params& params, const Layout& in, const Layout& out, const Executor& executor) {
  const LightConversion conversion(in.light, out.light, params.tone_mapping);
  const FormatInfo& format = out.info();
  const ColorMatrix to_levels{{{{kLastLevel, 0, 0, 0}, {0, kLastLevel, 0, 0}, {0, 0, kLastLevel, 0}}}};
  Recipe recipe;
  recipe.to_levels = Affine::of(to_levels * to_rgb(in));
  recipe.to_samples = Affine::of(from_rgb(out));
  recipe.highest = static_cast<float>(format.max_value());
  recipe.per_alpha = params.is_premultiplied && format.has_alpha ? 1 / recipe.highest : 0;
  recipe.chroma = format.chroma;
  recipe.has_alpha = format.has_alpha;
  for (int c = 0; c < 3; ++c) {
    std::ranges::transform(conversion.gamut()[c], recipe.gamut[c].begin(),
                           [](double x) { return static_cast<float>(x); });
    recipe.in_planes[c] = in.info().components[c].plane;
    recipe.out_planes[c] = format.components[c].plane;
  }

  // An octave has 256 entries for 8 bits, and otherwise 1024.
  TableBuilder tables(params.final_depth <= 8 ? 15 : 13);
  const double darkest = std::bit_cast<float>(LightTable::kLowestBits);
  tables.add_levels(recipe.decoded, conversion);
  if (conversion.has_display_gain()) tables.add(recipe.display_gain, LightConversion::display_gain, darkest);
  if (conversion.has_tone_gain()) {
    constexpr double kPastAnEntry = 0.99;
    recipe.knee = static_cast<float>(kPastAnEntry * conversion.knee());
    tables.add(
        recipe.tone_gain, [&](double light) { return light < recipe.knee ? 1 : conversion.tone_gain(light); },
        0);
  }
  if (conversion.has_scene_gain()) tables.add(recipe.scene_gain, LightConversion::scene_gain, darkest);
  tables.add(recipe.encoded, [&](double light) { return conversion.encode(light); }, 0);
  const Result<TableMemory> memory = tables.place(executor);
  HIPCV_TRY(memory);
  return executor.stream != nullptr ? device_kernel(recipe, *memory, out, *executor.stream)
                                    : chain_of(host_stage[executor.target](recipe, *memory, out), executor);
}

}  // namespace hipcv::light

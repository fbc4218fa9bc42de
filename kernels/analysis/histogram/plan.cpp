#include <vector>

#include "common/exec/storage.hpp"
#include "kernels/analysis/histogram/recipe.hpp"

namespace hipcv::histogram {
namespace {

constexpr int kMaxBins = 1 << 24;

/// The step that writes the output, if the filter does not.
areas::PlannedPlane plan_last_step(const Recipe& recipe, const areas::PlaneSpec& plane,
                                   const Executor& executor) {
  if (recipe.tiles > 1) return nullptr;
  if (recipe.level == nullptr) return curves::plan_lookup(recipe.tables, recipe.shape, plane, executor);
  combine::Recipe choice = recipe.choice;
  choice.changing_bias = recipe.level;
  return areas::plane_filter([combiner = combine::plan(choice, plane, executor)](
                                 const View& in, const View& out) { return combiner->run(in, {}, out); });
}

areas::PlannedPlane plan_plane(Recipe recipe, const areas::PlaneSpec& plane, const Executor& executor) {
  recipe.channels = plane.shape.channels;
  recipe.kept_channel = plane.kept_channel;
  recipe.black = plane.black;
  recipe.white = plane.white;
  recipe.shape = curves::Shape::of(plane);
  const std::size_t bins = static_cast<std::size_t>(recipe.histograms()) * recipe.shape.entries;
  if (bins > kMaxBins) return fail("tiles is ", recipe.tiles, ", and with 16 bits its limit is 16");

  const std::size_t earlier_words = recipe.smoothing > 0 ? bins : 0;
  std::vector<float> words(bins + earlier_words + bins * size_of(plane.shape.type) / 4 +
                           curves::Shape::kSlack);
  std::ranges::fill(std::span(words).subspan(bins, earlier_words), -1.0F);
  Result<gpu::Memory> memory = allocate_copy(std::as_bytes(std::span(words)), executor);
  HIPCV_TRY(memory);
  recipe.counts = reinterpret_cast<std::uint32_t*>(memory->get());
  recipe.earlier = earlier_words != 0 ? reinterpret_cast<float*>(recipe.counts + bins) : nullptr;
  recipe.tables = reinterpret_cast<std::uint8_t*>(recipe.counts + bins + earlier_words);
  // The host compares a byte faster than it looks one up, but a comparison has one level for all channels.
  const bool compares =
      recipe.rule == Rule::otsu && executor.stream == nullptr && recipe.channels == 1 && !plane.is_deep();
  std::unique_ptr<int> level = compares ? std::make_unique<int>() : nullptr;
  recipe.level = level.get();

  areas::PlannedPlane counter = count::plan(recipe.counting(), plane.shape, executor);
  HIPCV_TRY(counter);
  areas::PlannedPlane filter = executor.stream != nullptr
                                   ? device_filter(recipe, plane, *executor.stream)
                                   : host_filter[executor.target](recipe, plane, executor);
  HIPCV_TRY(filter);
  areas::PlannedPlane last = plan_last_step(recipe, plane, executor);
  HIPCV_TRY(last);
  return areas::plane_filter([memory = std::move(*memory), level = std::move(level),
                              counter = std::move(*counter), filter = std::move(*filter),
                              last = std::move(*last)](const View& in, const View& out) -> Status {
    HIPCV_TRY(counter->run(in, out));
    HIPCV_TRY(filter->run(in, out));
    return last ? last->run(in, out) : Status();
  });
}

}  // namespace

areas::PlannedFilter plan(const Equalize& params, const Layout& layout, const Executor& executor) {
  const bool is_clahe = params.method == Equalize::Method::clahe;
  const Recipe recipe{is_clahe ? Rule::clahe : Rule::equalize, is_clahe ? params.tiles : 1, params.clip_limit,
                      static_cast<float>(params.smoothing)};
  return areas::plan_planewise(
      {areas::Scope::brightness, false}, layout, executor,
      [&](const areas::PlaneSpec& plane) { return plan_plane(recipe, plane, executor); });
}

areas::PlannedPlane plan_otsu(const combine::Recipe& choice, const areas::PlaneSpec& plane,
                              const Executor& executor) {
  return plan_plane({.rule = Rule::otsu, .choice = choice}, plane, executor);
}

}  // namespace hipcv::histogram

#include <vector>

#include "common/exec/driver.hpp"
#include "common/exec/storage.hpp"
#include "kernels/analysis/histogram/derive.hpp"

namespace hipcv::histogram {
namespace {

constexpr int kMaxBins = 1 << 24;

/// The host's team for a Derivation.
struct OneThread {
  int size = 1;
  int member = 0;

  static Sums sums(std::uint64_t value) { return {0, value}; }
  static std::uint64_t greatest(std::uint64_t value) { return value; }
};

/// Turns the counts of `plane` into lookup tables, or into Otsu's threshold.
void derive_on_host(const Recipe& recipe, const View& plane, const Driver& driver) {
  const Size tile = recipe.counting().tile_of(plane);
  const double bytes = recipe.tiles > 1 ? 1.2 * plane.row_bytes() * plane.height : 0;
  driver.for_each_band({{0, recipe.histograms()}, bytes}, [&](Rows histograms, std::uint8_t* /*scratch*/) {
    const OneThread team;
    for (int i = histograms.begin; i < histograms.end; ++i) {
      plane.type == SampleType::u16
          ? Derivation<std::uint16_t, OneThread>(recipe, i, tile.width * tile.height, team).run()
          : Derivation<std::uint8_t, OneThread>(recipe, i, tile.width * tile.height, team).run();
    }
  });
}

/// Returns a kernel that runs two others on the same input and output.
Planned in_turn(const Planned& first, const Planned& second) {
  HIPCV_TRY(first);
  HIPCV_TRY(second);
  return kernel_from([first = *first, second = *second](const Frame& in, const Frame& out) -> Status {
    HIPCV_TRY(first->run(in, out));
    return second->run(in, out);
  });
}

/// Plans the steps after counting: deriving the lookup tables, and applying them.
Planned plan_mapping(const Recipe& recipe, const curves::Tables& tables, const PlaneSpec& plane,
                     const Executor& executor) {
  // On the host a comparison is faster than a table lookup, but it has one threshold for all channels.
  if (recipe.rule == Rule::otsu && executor.stream == nullptr && recipe.channels == 1 && !plane.is_deep()) {
    return kernel_from([=, driver = Driver(executor)](const Frame& in, const Frame& out) {
      Recipe own = recipe;
      own.level = &own.choice.bias;
      derive_on_host(own, in[0], driver);
      driver.run(*combine::host_stage[executor.target](own.choice, plane), in, out);
      return Status();
    });
  }
  const Planned first =
      executor.stream != nullptr
          ? device_kernel(recipe, plane, *executor.stream)
          : plane_kernel([recipe, driver = Driver(executor)](const View& in, const View& /*out*/) {
              derive_on_host(recipe, in, driver);
              return Status();
            });
  if (recipe.tiles == 1) return in_turn(first, curves::plan_lookup(tables, recipe.shape, plane, executor));
  return executor.stream != nullptr
             ? first
             : in_turn(first, chain_of(host_stage[executor.target](recipe, plane), executor));
}

Planned plan_plane(Recipe recipe, const PlaneSpec& plane, const Executor& executor) {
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

  const curves::Tables tables(curves::Tables(std::move(*memory)), recipe.tables);
  const Planned steps = in_turn(count::plan(recipe.counting(), plane.shape, executor),
                                plan_mapping(recipe, tables, plane, executor));
  HIPCV_TRY(steps);
  // The kernel holds the tables, because they own all of the recipe's memory.
  return kernel_from(
      [tables, steps = *steps](const Frame& in, const Frame& out) { return steps->run(in, out); });
}

}  // namespace

PlannedRoi plan(const Equalize& params, const Layout& layout, const Executor& executor) {
  const bool is_clahe = params.method == Equalize::Method::clahe;
  const Recipe recipe{is_clahe ? Rule::clahe : Rule::equalize, is_clahe ? params.tiles : 1, params.clip_limit,
                      static_cast<float>(params.smoothing)};
  return plan_planewise({Scope::brightness, false}, layout, executor,
                        [&](const PlaneSpec& plane) { return plan_plane(recipe, plane, executor); });
}

Planned plan_otsu(const combine::Recipe& choice, const PlaneSpec& plane, const Executor& executor) {
  return plan_plane({.rule = Rule::otsu, .choice = choice}, plane, executor);
}

}  // namespace hipcv::histogram

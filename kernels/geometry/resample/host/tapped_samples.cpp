// A filter that shrinks with few taps skips most of its input. Its taps are renumbered here, so that a chain
// can give it only the samples that it reads.
#include <algorithm>

#include "kernels/geometry/resample/recipe.hpp"

namespace hipcv::resample {
namespace {

/// An axis is left whole if its taps read more than this share of it.
constexpr double kMostTapped = 0.75;

/// Returns the group that reads each plane, or nothing unless each plane is read exactly once.
std::vector<Group*> readers_of_planes(Recipe& recipe) {
  std::vector<Group*> readers(recipe.in.info().planes());
  for (Pass& pass : recipe.passes) {
    for (const Source& source : pass.sources) {
      if (std::exchange(readers[source.plane], &pass.groups[source.group]) != nullptr) return {};
    }
  }
  return std::ranges::count(readers, nullptr) == 0 ? readers : std::vector<Group*>();
}

/// Gives each output of an axis the same number of input samples in every plane, which keeps the planes in
/// proportion. Returns false, and changes nothing, if that would not be far fewer than there are.
bool renumber(const std::vector<Group*>& readers, Taps Group::* axis, SampleMap& map,
              SampleMap::Indices SampleMap::Plane::* indices) {
  int slots = 0;
  for (const Group* group : readers) slots = std::max(slots, (group->*axis).most);
  const std::size_t outputs = (readers[0]->*axis).spans.size();
  const std::size_t fewest = (readers[readers.size() / 2]->*axis).spans.size();  // Chroma's, if there is any
  const std::size_t padded = fewest < outputs ? 2 * fewest : outputs;
  const auto length = static_cast<double>((map.planes[0].*indices).size());
  if (static_cast<double>(padded) * slots > kMostTapped * length) return false;

  for (std::size_t p = 0; p < readers.size(); ++p) {
    const std::vector<Span>& spans = (readers[p]->*axis).spans;
    SampleMap::Indices& tapped = map.planes[p].*indices;
    tapped.clear();
    for (const Span& span : spans) {
      for (int slot = 0; slot < slots; ++slot) tapped.push_back(span.first + std::min(slot, span.count - 1));
    }
    if (spans.size() == outputs) tapped.resize(padded * slots, int{tapped.back()});
  }
  for (Group* group : readers) {
    for (int first = 0; Span & span : (group->*axis).spans) span.first = std::exchange(first, first + slots);
  }
  return true;
}

}  // namespace

std::optional<SampleMap> keep_only_tapped_samples(Recipe& recipe) {
  const std::vector<Group*> readers = readers_of_planes(recipe);
  if (readers.empty() || recipe.in.interlaced) return std::nullopt;
  SampleMap map = SampleMap::whole(recipe.in_shape);
  const bool skips_columns = renumber(readers, &Group::columns, map, &SampleMap::Plane::columns);
  const bool skips_rows = renumber(readers, &Group::rows, map, &SampleMap::Plane::rows);
  if (!skips_columns && !skips_rows) return std::nullopt;
  recipe.in_shape = map.shape(recipe.in_shape);
  return map;
}

std::optional<Narrowed> ResamplingStage::narrowed(const SampleMap& wanted) const {
  if (wanted != SampleMap::whole(recipe_.out.shape())) return std::nullopt;
  Recipe recipe = recipe_;
  std::optional<SampleMap> input = keep_only_tapped_samples(recipe);
  if (!input) return std::nullopt;
  return Narrowed{host_stage(recipe, target_), std::move(*input)};
}

}  // namespace hipcv::resample

#include <cmath>
#include <vector>

#include "kernels/filter/combine/combine.hpp"
#include "kernels/filter/morphology/recipe.hpp"

namespace hipcv::morphology {
namespace {

/// How far the shape's row `dy` reaches to each side.
int half_width(Shape shape, int reach, int dy) {
  if (shape == Shape::rect || dy == 0) return reach;
  return shape == Shape::cross ? 0 : static_cast<int>(std::lrint(std::sqrt(reach * reach - dy * dy)));
}

Recipe recipe_for(Shape shape, int reach, bool dilates) {
  const auto last_row_of = [&](int width) {
    int dy = 0;
    while (dy < reach && half_width(shape, reach, dy + 1) >= width) ++dy;
    return dy;
  };
  Recipe recipe{dilates, reach, last_row_of(reach)};
  int rows = recipe.first_reach;
  int grown = 0;  // How far the rows that came in last reach
  for (int left = reach; left > 0 || recipe.step_count == 0;) {
    const int next_width = rows < reach ? half_width(shape, reach, rows + 1) : 0;
    const int pairs = left - next_width > 2 * grown + 1 ? 2 : 1;
    const int spacing = std::min(2 * grown + 1, (left - next_width) / pairs);
    left -= pairs * spacing;
    grown = left == next_width ? 0 : grown + pairs * spacing;
    rows = last_row_of(left);
    recipe.steps[recipe.step_count++] = {spacing, pairs, rows};
  }
  return recipe;
}

/// Erosions and dilations, one after another.
class Passes {
 public:
  Status add(const Params& params, bool dilates, const areas::PlaneSpec& plane, const Executor& executor) {
    const int reach = params.size / 2;
    int left = reach * params.iterations;
    do {
      // Squares, one after another, make a larger square.
      const Recipe recipe = recipe_for(
          params.shape, std::min(params.shape == Shape::rect ? kMaxSize / 2 : reach, left), dilates);
      if (filters_.empty() || recipe.reach != last_.reach || recipe.dilates != last_.dilates) {
        areas::PlannedPlane filter = executor.stream != nullptr
                                         ? device_filter(recipe, plane, *executor.stream)
                                         : host_filter[executor.target](recipe, plane, executor);
        HIPCV_TRY(filter);
        filters_.emplace_back(std::move(*filter));
      } else {
        filters_.push_back(filters_.back());
      }
      last_ = recipe;
      left -= recipe.reach;
    } while (left > 0);
    if (filters_.size() == 1 || spare_) return {};
    Result<areas::SparePlane> spare = areas::SparePlane::make(plane.shape, executor);
    HIPCV_TRY(spare);
    spare_ = std::move(*spare);
    return {};
  }

  Status operator()(View in, const View& out) const {
    for (std::size_t i = 0; i < filters_.size(); ++i) {
      const View to = spare_ && (filters_.size() - i) % 2 == 0 ? spare_->like(out) : out;
      HIPCV_TRY(filters_[i]->run(in, to));
      in = to;
    }
    return {};
  }

 private:
  std::vector<std::shared_ptr<areas::PlaneFilter>> filters_;
  std::optional<areas::SparePlane> spare_;
  Recipe last_;
};

areas::PlannedPlane plan_plane(const Params& params, const areas::PlaneSpec& plane,
                               const Executor& executor) {
  using enum Operation;
  const Operation operation = params.operation;
  const bool dilates_first =
      operation == dilate || operation == close || operation == blackhat || operation == gradient;
  Passes passes;
  HIPCV_TRY(passes.add(params, dilates_first, plane, executor));
  if (operation != erode && operation != dilate && operation != gradient) {
    HIPCV_TRY(passes.add(params, !dilates_first, plane, executor));
  }
  if (operation < gradient) return areas::plane_filter(std::move(passes));

  const combine::Recipe subtract{combine::Operation::difference};
  if (operation != gradient) {
    return areas::plane_filter(
        [=, passes = std::move(passes), combiner = combine::plan(subtract, plane, executor)](
            const View& in, const View& out) -> Status {
          HIPCV_TRY(passes(in, out));
          return operation == tophat ? combiner->run(in, out, out) : combiner->run(out, in, out);
        });
  }
  Passes erosions;
  HIPCV_TRY(erosions.add(params, false, plane, executor));
  Result<areas::SparePlane> eroded = areas::SparePlane::make(plane.shape, executor);
  HIPCV_TRY(eroded);
  return areas::plane_filter(
      [dilations = std::move(passes), erosions = std::move(erosions), eroded = std::move(*eroded),
       combiner = combine::plan(subtract, plane, executor)](const View& in, const View& out) -> Status {
        HIPCV_TRY(dilations(in, out));
        HIPCV_TRY(erosions(in, eroded.like(out)));
        return combiner->run(out, eroded.like(out), out);
      });
}

}  // namespace

areas::PlannedFilter plan(const Params& params, const Layout& layout, const Executor& executor) {
  HIPCV_TRY(check(params));
  const areas::Scope scope =
      params.operation < Operation::gradient ? areas::Scope::brightness : areas::Scope::to_gray;
  return areas::plan_planewise({scope, true, params}, layout, executor, [&](const areas::PlaneSpec& plane) {
    return plan_plane(params, plane, executor);
  });
}

}  // namespace hipcv::morphology

#include "kernels/filter/combine/combine.hpp"

namespace hipcv::combine {

std::unique_ptr<Combiner> plan(const Recipe& recipe, const areas::PlaneSpec& plane,
                               const Executor& executor) {
  return executor.stream != nullptr ? device_combiner(recipe, plane, *executor.stream)
                                    : host_combiner[executor.target](recipe, plane, executor);
}

areas::PlannedPlane with_filtered(areas::PlannedPlane filter, const Recipe& recipe,
                                  const areas::PlaneSpec& plane, const Executor& executor) {
  HIPCV_TRY(filter);
  return areas::plane_filter([filter = std::move(*filter), combiner = plan(recipe, plane, executor)](
                                 const View& in, const View& out) -> Status {
    if (filter) HIPCV_TRY(filter->run(in, out));
    return combiner->run(in, filter ? out : in, out);
  });
}

}  // namespace hipcv::combine

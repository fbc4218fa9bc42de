#include "common/exec/driver.hpp"
#include "common/exec/roi.hpp"
#include "kernels/color/alpha/alpha.hpp"
#include "kernels/filter/deinterlace/recipe.hpp"

namespace hipcv::deinterlace {
namespace {

bool exists(const Frame& frame) { return frame[0].height != 0; }

Method possible_method(Method wanted, const Fields& fields) {
  const bool has_adjacent = exists(fields.before) || exists(fields.after);
  const bool shows_motion = exists(fields.earlier) || exists(fields.later);
  return has_adjacent && (shows_motion || wanted != Method::adaptive) ? wanted : Method::bob;
}

Recipe recipe_for(Method wanted, const Fields& fields, const Layout& out, int row_shift, int plane) {
  const auto either = [&](const Frame& first, const Frame& second) {
    return (exists(first) ? first : second)[plane];
  };
  return {.method = possible_method(wanted, fields),
          .earlier = either(fields.earlier, fields.later),
          .before = either(fields.before, fields.after),
          .after = either(fields.after, fields.before),
          .later = either(fields.later, fields.earlier),
          .height = out.plane(plane).height,
          .parity = fields.is_bottom ? 1 : 0,
          .row_shift = row_shift,
          .is_one_sided = !exists(fields.before) || !exists(fields.after),
          .low_padding = out.info().low_padding,
          .max_value = out.info().max_value()};
}

PlaneKernel host_kernel(const Executor& executor) {
  return kernel_from<const Recipe&>(
      [driver = Driver(executor)](const Frame& in, const Frame& out, const Recipe& recipe) {
        driver.run(*host_stage[driver.executor().target](recipe, out[0]), in, out);
        return Status();
      });
}

PlannedWith<const Fields&> plan_planes(const Params& params, const Layout& in, const Layout& out,
                                       const Executor& executor) {
  const int row_shift = in.height < out.height ? 1 : 0;
  const PlaneKernel kernel =
      executor.stream != nullptr ? device_kernel(*executor.stream) : host_kernel(executor);
  return kernel_from<const Fields&>([=](const Frame& from, const Frame& to, const Fields& fields) -> Status {
    for (int p = 0; p < out.info().planes(); ++p) {
      HIPCV_TRY(kernel->run({from[p]}, {to[p]}, recipe_for(params.method, fields, out, row_shift, p)));
    }
    return {};
  });
}

}  // namespace

PlannedWith<const Fields&> plan(const Params& params, const Layout& in, const Layout& out,
                                const Executor& executor) {
  HIPCV_TRY(check_format(out));
  auto plain = plan_planes(params, in, out, executor);
  if (!plain || !alpha::is_weighed(in, executor)) return plain;

  constexpr int kFarthestTap = 4;
  Layout woven = in;
  woven.interlaced = false;  // An output pixel can take its colour from either field.
  std::vector<alpha::Filler> fillers;
  while (fillers.size() < 5) fillers.emplace_back(woven, kFarthestTap, Border::replicate, executor);
  return kernel_from<const Fields&>([kernel = *plain, fillers = std::move(fillers), area = in.bounds()](
                                        Frame from, const Frame& to, Fields fields) -> Status {
    auto filler = fillers.begin();
    for (Frame* frame : {&from, &fields.earlier, &fields.before, &fields.after, &fields.later}) {
      const Result<Frame> filled = exists(*frame) ? filler++->filled(*frame, area) : *frame;
      HIPCV_TRY(filled);
      *frame = *filled;
    }
    return kernel->run(from, to, fields);
  });
}

}  // namespace hipcv::deinterlace

#include "gst/base/area_operator.hpp"

namespace hipcv::gst {

Status AreaOperator::check() const {
  HIPCV_TRY(check_areas());
  return check_filter();
}

Planned AreaOperator::plan(const Layout& in, const Layout& /*out*/, const Executor& executor) const {
  areas::PlannedFilter filter = plan_filter(in, executor);
  HIPCV_TRY(filter);
  auto selection = std::make_unique<areas::Selection>(std::move(*filter), in, executor);
  selection->select(std::array{limit()});
  return selection;
}

Effect AreaOperator::begin_frame(Kernel& kernel, const Passage& input) const {
  auto& selection = static_cast<areas::Selection&>(kernel);
  if (!roi_label.empty()) selection.select(areas_in(input));
  if (selection.is_empty()) return Effect::none;
  return is_pointwise() && selection.are_apart() ? Effect::in_place : Effect::new_frame;
}

}  // namespace hipcv::gst

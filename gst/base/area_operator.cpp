#include "gst/base/area_operator.hpp"

#include "gst/base/meta/stash_meta.hpp"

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

/// Blurring detections is another way to hide them.
void AreaOperator::end_frame(Kernel& kernel, const Passage& output) const {
  if (!roi_label.empty() && !is_pointwise() && !static_cast<areas::Selection&>(kernel).is_empty()) {
    note_redaction(output.buffer);
  }
}

}  // namespace hipcv::gst

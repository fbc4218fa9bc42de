// An operator that keeps the caps, and filters the areas that its settings choose.
#pragma once

#include "common/exec/roi.hpp"
#include "gst/base/area_settings.hpp"
#include "gst/base/filter.hpp"

namespace hipcv::gst {

class AreaOperator : public Operator, public AreaSettings {
 public:
  /// As Settings::check().
  virtual Status check_filter() const { return {}; }

  /// Whether the filter would change nothing.
  virtual bool is_idle() const { return false; }

  /// Whether the filter can write over its input.
  virtual bool is_pointwise() const { return false; }

  virtual areas::PlannedFilter plan_filter(const Layout& layout, const Executor& executor) const = 0;

  FormatList formats() const override { return areas::kFormats; }

 private:
  Status check() const final;
  bool is_identity(const Layout& /*in*/, const Layout& /*out*/) const final { return is_idle(); }
  bool may_pass_buffers_on() const final { return is_pointwise() || !roi.empty() || !roi_label.empty(); }
  Planned plan(const Layout& in, const Layout& out, const Executor& executor) const final;
  Effect begin_frame(Kernel& kernel, const Passage& input) const final;
  void end_frame(Kernel& kernel, const Passage& output) const final;
};

namespace detail {

// Outside the class, whose own check() and plan() would hide the kernel's.
template <class Params>
Status check_params(const Params& params) {
  return check(params);
}
template <class Params>
bool are_idle(const Params& params) {
  return is_idle(params);
}
template <class Params>
areas::PlannedFilter plan_params(const Params& params, const Layout& layout, const Executor& executor) {
  return plan(params, layout, executor);
}

}  // namespace detail

/// The operator for a kernel's parameters, whose namespace has check(), is_idle() and plan() for them.
template <class Params>
struct AreaFilter : AreaOperator, Params {
  Status check_filter() const override { return detail::check_params<Params>(*this); }
  bool is_idle() const override { return detail::are_idle<Params>(*this); }
  areas::PlannedFilter plan_filter(const Layout& layout, const Executor& executor) const override {
    return detail::plan_params<Params>(*this, layout, executor);
  }
};

template <class Params>
struct PointFilter : AreaFilter<Params> {
  bool is_pointwise() const override { return true; }
};

}  // namespace hipcv::gst

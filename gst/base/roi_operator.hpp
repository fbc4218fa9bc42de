// Operators that keep the caps, and work on the whole frame, on `roi`, or on the detections of `roi-label`.
#pragma once

#include "common/exec/roi.hpp"
#include "gst/base/filter.hpp"

namespace hipcv::gst {

/// The properties that choose the regions of interest (ROIs).
struct RoiSettings {
  enum class RoiFormat : std::uint8_t { xywh, ltrb };

  std::vector<double> roi;
  RoiFormat roi_format = RoiFormat::xywh;
  std::string roi_label;

  static Properties roi_properties();
  Status check_roi() const;

  /// Returns `roi`, or if that is not set, a rectangle that covers any frame.
  Rect limit() const;

  /// Returns the rectangles of this frame to work on.
  std::vector<Rect> rois_in(const FrameContext& frame) const;
};

class RoiOperator : public Operator, public RoiSettings {
 public:
  /// Checks the operator's own settings, as Settings::check() does.
  virtual Status check_params() const { return {}; }

  /// Returns whether the kernel would change nothing.
  virtual bool is_idle() const { return false; }

  /// Returns whether the kernel can write its output over its input.
  virtual bool can_work_in_place() const { return false; }

  /// Returns whether the kernel refuses formats of more than 8 bits.
  virtual bool needs_8_bits() const { return false; }

  virtual PlannedRoi plan_kernel(const Layout& layout, const Executor& executor) const = 0;

 private:
  Status check() const final;
  Output describe_output(const Layout& in, const Layout* out) const final;
  PlannedProcessor plan(const Layout& in, const Layout& out, const Executor& executor) const final;
};

/// Finds the functions in the namespace of `Params`, which an operator's members would hide.
template <class Params>
struct KernelFunctions {
  static Status call_check(const Params& params) { return check(params); }
  static bool call_is_idle(const Params& params) { return is_idle(params); }
  static PlannedRoi call_plan(const Params& params, const Layout& layout, const Executor& executor) {
    return plan(params, layout, executor);
  }
};

/// The operator for a kernel's parameters, whose namespace has check(), is_idle() and plan() for them.
template <class Params>
struct RoiOperatorFor : RoiOperator, Params {
  Status check_params() const override { return KernelFunctions<Params>::call_check(*this); }
  bool is_idle() const override { return KernelFunctions<Params>::call_is_idle(*this); }
  PlannedRoi plan_kernel(const Layout& layout, const Executor& executor) const override {
    return KernelFunctions<Params>::call_plan(*this, layout, executor);
  }
};

template <class Params>
struct InPlaceOperatorFor : RoiOperatorFor<Params> {
  bool can_work_in_place() const override { return true; }
};

}  // namespace hipcv::gst

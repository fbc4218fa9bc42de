// An operator that keeps the caps, and works on the whole frame, on `roi`, or on the detections of
// `roi-label`.
#pragma once

#include <string>
#include <vector>

#include "gst/base/filter.hpp"
#include "kernels/areas/areas.hpp"

namespace hipcv::gst {

class AreaOperator : public Operator {
 public:
  enum class RoiFormat : std::uint8_t { xywh, ltrb };

  std::vector<double> roi;
  RoiFormat roi_format = RoiFormat::xywh;
  std::string roi_label;

  /// An element adds these to its own.
  static Properties area_properties();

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
  Effect begin_frame(Kernel& kernel, GstBuffer* input, const Warn& warn) const final;

  Rect limit() const;
};

}  // namespace hipcv::gst

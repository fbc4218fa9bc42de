// Where an operator works: on the whole frame, on `roi`, or on the detections of `roi-label`.
#pragma once

#include <string>
#include <vector>

#include "gst/base/operator.hpp"

namespace hipcv::gst {

struct AreaSettings {
  enum class RoiFormat : std::uint8_t { xywh, ltrb };

  std::vector<double> roi;
  RoiFormat roi_format = RoiFormat::xywh;
  std::string roi_label;

  /// An element adds these to its own.
  static Properties area_properties();

  Status check_areas() const;

  /// `roi`, or else any frame.
  Rect limit() const;

  std::vector<Rect> areas_in(const Passage& frame) const;
};

}  // namespace hipcv::gst

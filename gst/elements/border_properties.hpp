// The properties of every element that looks past the edge of a frame.
#pragma once

#include "gst/base/object/property.hpp"
#include "kernels/geometry/warp/warp.hpp"

namespace hipcv::gst {

inline Properties border_properties() {
  const GType border =
      enum_type("GstHipCvBorderRule", {{"constant", "border-color: kk abcd kk"},
                                       {"replicate", "The edge: aa abcd dd"},
                                       {"reflect", "A mirror at the edge: ba abcd dc"},
                                       {"reflect101", "A mirror on the last pixel: cb abcd cb"},
                                       {"wrap", "The far side: cd abcd ab"}});
  return {choice("border", &BorderParams::border, border, "What lies outside the input"),
          stored_color("border-color", &BorderParams::border_color,
                       "The constant border's colour, as 0xAARRGGBB")};
}

/// Returns the properties for settings that include warp::Params.
inline Properties sampling_properties() {
  const GType interpolation =
      enum_type("GstHipCvInterpolation",
                {{"nearest", "The nearest pixel"}, {"linear", "Bilinear"}, {"cubic", "Bicubic"}});
  return Properties{choice("interpolation", &warp::Params::interpolation, interpolation, "The filter")} +
         border_properties();
}

}  // namespace hipcv::gst

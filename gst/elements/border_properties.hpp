// The properties of every element that looks past the edge of a frame.
#pragma once

#include "gst/base/object/property.hpp"
#include "kernels/geometry/warp/warp.hpp"

namespace hipcv::gst {

inline Properties border_properties() {
  const GType border =
      enum_type("GstHipCvBorderRule",
                {{"constant", "Fill with border-color (k): kk|abcd|kk"},
                 {"replicate", "Repeat the edge pixel: aa|abcd|dd"},
                 {"reflect", "Mirror the picture, edge pixel included: ba|abcd|dc"},
                 {"reflect101", "Mirror the picture without repeating the edge pixel: cb|abcd|cb"},
                 {"wrap", "Continue from the opposite edge: cd|abcd|ab"}});
  return {choice("border", &BorderParams::border, border,
                 "How to fill in pixels beyond the edge of the input, shown for a row of pixels abcd"),
          stored_color(
              "border-color", &BorderParams::border_color,
              "Colour for border=constant, as 0xAARRGGBB. Its alpha is written to the frame, not blended")};
}

/// Returns the properties for settings that include warp::Params.
inline Properties sampling_properties() {
  const GType interpolation =
      enum_type("GstHipCvInterpolation", {{"nearest", "Nearest neighbour"},
                                          {"linear", "Bilinear"},
                                          {"cubic", "Bicubic, with A=-0.75 as in OpenCV"}});
  return Properties{choice(
             "interpolation", &warp::Params::interpolation, interpolation,
             "Interpolation filter. None of them antialiases, so leave strong downscaling to hipcvresize")} +
         border_properties();
}

}  // namespace hipcv::gst

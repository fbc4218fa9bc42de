// The properties of every element whose settings include resize::Params.
#pragma once

#include "gst/base/object/property.hpp"
#include "gst/elements/color/convert_properties.hpp"
#include "kernels/geometry/resize/resize.hpp"

namespace hipcv::gst {

inline Properties resize_properties() {
  using resize::Params;
  const GType interpolation =
      enum_type("GstHipCvResizeInterpolation", {{"nearest", "The nearest pixel"},
                                                {"linear", "Bilinear"},
                                                {"cubic", "Bicubic"},
                                                {"area", "The mean of the area covered"},
                                                {"lanczos", "Lanczos"}});
  const GType fit = enum_type(
      "GstHipCvFit", {{"stretch", "Fill the output, changing the picture's shape"},
                      {"letterbox", "Keep its shape, and add borders"},
                      {"cover", "Keep its shape, and cut what is left over"},
                      {"center-crop", "Scale its shorter side to resize-to, and cut out the middle"}});
  const GType anchor =
      enum_type("GstHipCvAnchor", {{"center", "In the middle"}, {"top-left", "At the top left"}});
  return Properties{
             choice("interpolation", &Params::interpolation, interpolation, "The filter"),
             flag("antialias", &Params::antialias,
                  "Use Pillow's filters, which widen when shrinking, instead of OpenCV's"),
             chroma_interpolation_property(&Params::chroma_interpolation),
             choice("fit", &Params::fit, fit, "What to do when the output's shape is not the input's"),
             number("resize-to", &Params::resize_to, 0, kMaxFrameSide,
                    "With fit=center-crop: the shorter side before the cut (0: the least that fills the "
                    "output)"),
             choice("anchor", &Params::anchor, anchor, "Where a letterboxed or cut picture sits"),
             stored_color("border-color", &Params::border_color, "The letterbox's colour, as 0xAARRGGBB")} +
         light_properties(&Params::tone_mapping, &Params::dither);
}

/// Returns a warning about a setting that has no effect, or else nothing.
inline std::string resize_warning(const resize::Params& params) {
  if (params.resize_to == 0 || params.fit == resize::Fit::center_crop) return {};
  return "resize-to has no effect without fit=center-crop";
}

}  // namespace hipcv::gst

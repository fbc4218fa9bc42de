// The properties of every element whose settings include resize::Params.
#pragma once

#include "gst/base/object/property.hpp"
#include "gst/elements/color/convert_properties.hpp"
#include "kernels/geometry/resize/resize.hpp"

namespace hipcv::gst {

inline Properties resize_properties() {
  using resize::Params;
  const GType interpolation = enum_type(
      "GstHipCvResizeInterpolation", {{"nearest", "Nearest neighbour"},
                                      {"linear", "Bilinear"},
                                      {"cubic", "Bicubic"},
                                      {"area", "The mean of the input pixels that each output pixel covers"},
                                      {"lanczos", "Lanczos: the sharpest, and the slowest"}});
  const GType fit = enum_type(
      "GstHipCvFit",
      {{"stretch", "Stretch the picture to fill the output"},
       {"letterbox", "Show the whole picture, and add bars"},
       {"cover", "Fill the output, and crop what does not fit"},
       {"center-crop", "Scale the shorter side to resize-to and crop the middle, as torchvision does"}});
  const GType anchor =
      enum_type("GstHipCvAnchor", {{"center", "Centred"}, {"top-left", "In the top left corner"}});
  return Properties{choice("interpolation", &Params::interpolation, interpolation, "Scaling filter"),
                    flag("antialias", &Params::antialias,
                         "When downscaling, widen the filter so that every input pixel counts. This avoids "
                         "jagged edges and moire, and is slower. For a model, choose what it was trained "
                         "with: true matches Pillow's resize, and false OpenCV's"),
                    chroma_interpolation_property(&Params::chroma_interpolation),
                    choice("fit", &Params::fit, fit,
                           "What to do when the output's display aspect ratio differs from the input's"),
                    number("resize-to", &Params::resize_to, 0, kMaxFrameSide,
                           "With fit=center-crop: the length of the shorter side before cropping, in pixels "
                           "(0 = just enough to fill the output)"),
                    choice("anchor", &Params::anchor, anchor,
                           "Where the picture is placed when it is letterboxed or cropped"),
                    stored_color("border-color", &Params::border_color,
                                 "Colour of the letterbox bars, as 0xAARRGGBB. Its alpha is written to the "
                                 "frame, not blended")} +
         light_properties(&Params::tone_mapping, &Params::dither);
}

/// Returns a warning about a setting that has no effect, or else nothing.
inline std::string resize_warning(const resize::Params& params) {
  if (params.resize_to == 0 || params.fit == resize::Fit::center_crop) return {};
  return "resize-to has no effect without fit=center-crop";
}

}  // namespace hipcv::gst

// The properties of every element whose settings include BatchSettings.
#pragma once

#include "gst/base/detections/regions.hpp"
#include "gst/elements/geometry/resize_properties.hpp"
#include "gst/elements/tensor/crop_batches.hpp"

namespace hipcv::gst {

inline constexpr int kMaxSlots = 1024;

/// Returns the properties of tensor::Params alone.
inline Properties preprocessing_properties() {
  using tensor::Params;
  const GType axes =
      enum_type("GstHipCvTensorLayout", {{"nchw", "Channels first"}, {"nhwc", "Channels last"}});
  const GType type = enum_type("GstHipCvTensorType", {{"float32", "32-bit floats"},
                                                      {"float16", "16-bit floats"},
                                                      {"uint8", "Unsigned bytes"},
                                                      {"int8", "Signed bytes"}});
  const GType order =
      enum_type("GstHipCvTensorOrder",
                {{"rgb", "Red, green, blue"}, {"bgr", "Blue, green, red"}, {"gray", "One channel of luma"}});
  return Properties{
             number("width", &Params::width, 0, kMaxFrameSide,
                    "Width of the tensor (0 = the input's width; in hipcvinfer, chosen for the model)"),
             number("height", &Params::height, 0, kMaxFrameSide,
                    "Height of the tensor (0 = the input's height; in hipcvinfer, chosen for the model)"),
             choice("layout", &Params::layout, axes, "Order of the tensor's dimensions"),
             choice("type", &Params::type, type,
                    "Data type of the tensor. Integers are rounded, with ties to even, and saturate"),
             choice("order", &Params::order, order, "The tensor's channels, in order"),
             number("scale", &Params::scale, -G_MAXFLOAT, G_MAXFLOAT,
                    "Each pixel value v, from 0 to 255, becomes (v * scale - mean) / std + zero-point (0 = "
                    "1/255 for float types and 1 for integer types; int8 then also subtracts 128)"),
             numbers(
                 "mean", &Params::mean,
                 "Subtracted after scale: one number, or three in the tensor's channel order (unset = 0)"),
             numbers("std", &Params::deviation,
                     "Divisor, applied after mean: one number, or three in the tensor's channel order (unset "
                     "= 1)"),
             number("zero-point", &Params::zero_point, -G_MAXFLOAT, G_MAXFLOAT,
                    "Added after dividing by std, for quantised models")} +
         resize_properties();
}

inline Properties tensor_properties() {
  return preprocessing_properties() +
         Properties{text("roi-label", &BatchSettings::roi_label,
                         "Output a batch of crops, one for each detection that has one of these "
                         "comma-separated labels (* = every detection; unset = whole frames)"),
                    number("max-batch", &BatchSettings::max_batch, 1, kMaxSlots,
                           "With roi-label: the number of crops in each tensor. Further crops go in further "
                           "buffers, with the same timestamp"),
                    number("margin", &BatchSettings::margin, 0, kMaxMargin,
                           "With roi-label: enlarge each box on every side by this fraction of its size")};
}

}  // namespace hipcv::gst

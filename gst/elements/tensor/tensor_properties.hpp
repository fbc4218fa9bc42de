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
                {{"rgb", "Red, green, blue"}, {"bgr", "Blue, green, red"}, {"gray", "Luma alone"}});
  return Properties{
             number("width", &Params::width, 0, kMaxFrameSide, "The tensor's width (0: the input's)"),
             number("height", &Params::height, 0, kMaxFrameSide, "The tensor's height (0: the input's)"),
             choice("layout", &Params::layout, axes, "The order of the dimensions"),
             choice("type", &Params::type, type, "The type of each number"),
             choice("order", &Params::order, order, "The channels"),
             number("scale", &Params::scale, -G_MAXFLOAT, G_MAXFLOAT,
                    "A number is (v * scale - mean) / std + zero-point, for v from 0 to 255 "
                    "(0: 1/255 for floats and 1 for integers; int8 then also subtracts 128)"),
             numbers("mean", &Params::mean, "One number, or three in the tensor's channel order"),
             numbers("std", &Params::deviation, "One number, or three in the tensor's channel order"),
             number("zero-point", &Params::zero_point, -G_MAXFLOAT, G_MAXFLOAT,
                    "Added last, for quantised models")} +
         resize_properties();
}

inline Properties tensor_properties() {
  return preprocessing_properties() +
         Properties{
             text("roi-label", &BatchSettings::roi_label,
                  "Make batches of the detections with these labels, with commas between them (*: all of "
                  "them; unset: whole frames)"),
             number("max-batch", &BatchSettings::max_batch, 1, kMaxSlots,
                    "With roi-label: the slots in a batch. Further detections go in further batches"),
             number("margin", &BatchSettings::margin, 0, kMaxMargin,
                    "With roi-label: the share of a box to add on each side")};
}

}  // namespace hipcv::gst

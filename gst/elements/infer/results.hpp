// Writes what a model has found to a frame's metas.
#pragma once

#include "gst/base/object/element.hpp"
#include "kernels/inference/examine.hpp"

namespace hipcv::gst {

/// Registers HipCvOutputsMeta, which holds the outputs of `decoder=raw`.
void register_outputs_meta();

struct ExaminedFrame {
  Element& element;
  GstBuffer* buffer;  ///< It is writable
  Size size;
};

/// `parents` has the Region::index of each crop, and is empty if the model saw the whole frame.
void attach_results(const inference::Setup& setup, inference::Examination found, std::span<const int> parents,
                    const ExaminedFrame& frame);

}  // namespace hipcv::gst

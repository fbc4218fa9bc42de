#include "gst/base/annotator.hpp"

#include "gst/base/borrow.hpp"

namespace hipcv::gst {

Owned<GstCaps> Annotator::template_caps(const Annotation& /*defaults*/, GstPadDirection /*direction*/) {
  return Owned<GstCaps>(gst_caps_from_string("video/x-raw(ANY)"));
}

void Annotator::init_class(GstBaseTransformClass* klass) {
  // GstBaseTransform lets buffers in before any caps unless this is set, and settings are checked with the
  // caps.
  klass->set_caps = [](GstBaseTransform* /*base*/, GstCaps* /*in*/, GstCaps* /*out*/) -> gboolean {
    return TRUE;
  };
  klass->prepare_output_buffer = Callback<&Annotator::make_writable, GST_FLOW_ERROR>::call;
  klass->transform_ip = Callback<&Annotator::annotate, GST_FLOW_ERROR>::call;
}

Status Annotator::prepare(const SharedSettings& next, GstCaps* /*caps*/) {
  gst_base_transform_set_passthrough(base(), static_cast<const Annotation&>(*next).is_idle());
  return {};
}

GstFlowReturn Annotator::make_writable(GstBuffer* input, GstBuffer** output) {
  const bool as_it_is = gst_base_transform_is_passthrough(base()) || gst_buffer_is_writable(input);
  *output = as_it_is ? input : borrow_frame(input).release();
  return *output != nullptr ? GST_FLOW_OK : GST_FLOW_ERROR;
}

GstFlowReturn Annotator::annotate(GstBuffer* buffer) {
  static_cast<const Annotation&>(*settings()).annotate(buffer);
  return GST_FLOW_OK;
}

}  // namespace hipcv::gst

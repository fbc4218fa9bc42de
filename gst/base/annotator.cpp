#include "gst/base/annotator.hpp"

#include "gst/base/caps/caps.hpp"
#include "gst/base/memory/borrow.hpp"
#include "gst/base/meta/geometry_meta.hpp"

namespace hipcv::gst {

std::vector<PadDescription> Annotator::pads(const Settings& /*defaults*/) {
  const auto caps = [] {
    return Owned<GstCaps>(
        gst_caps_merge(any_video_caps().release(), gst_caps_from_string("other/tensors; other/tensor")));
  };
  return pads_with(caps(), caps());
}

void Annotator::init_class(GstBaseTransformClass* klass) {
  Transform::init_class(klass);
  klass->set_caps = Callback<&Annotator::set_caps>::call;
  klass->transform_ip_on_passthrough = TRUE;
  klass->prepare_output_buffer = Callback<&Annotator::make_writable, GST_FLOW_ERROR>::call;
  klass->transform_ip = Callback<&Annotator::annotate, GST_FLOW_ERROR>::call;
}

Status Annotator::prepare(const SharedSettings& next, GstCaps* /*caps*/) {
  const auto& annotation = next->as<Annotation>();
  HIPCV_TRY(annotation.open(*this));
  gst_base_transform_set_passthrough(base(), annotation.is_idle());
  return {};
}

bool Annotator::set_caps(GstCaps* in, GstCaps* /*out*/) {
  const GstStructure* fields = gst_caps_get_structure(in, 0);
  if (!gst_structure_has_name(fields, "video/x-raw")) {
    gst_video_info_init(&video_);
    gst_structure_get_fraction(fields, "framerate", &video_.fps_n, &video_.fps_d);
    return true;
  }
  return gst_video_info_from_caps(&video_, in) ||
         caps_succeeded(fail("the caps do not describe a video frame"), ErrorKind::stream);
}

GstFlowReturn Annotator::make_writable(GstBuffer* input, GstBuffer** output) {
  const bool as_it_is = gst_base_transform_is_passthrough(base()) || gst_buffer_is_writable(input);
  *output = as_it_is ? input : borrow_frame(input).release();
  return *output != nullptr ? GST_FLOW_OK : GST_FLOW_ERROR;
}

GstFlowReturn Annotator::annotate(GstBuffer* buffer) {
  const auto annotation = std::static_pointer_cast<const Annotation>(settings());
  const std::optional<Geometry> tensor = video_.width == 0 ? tensor_geometry_of(buffer) : std::nullopt;
  const AnnotatedFrame frame{*this, buffer, tensor ? tensor->size : Size{video_.width, video_.height}, video_,
                             base()->segment};
  annotation->notice(frame);
  return gst_base_transform_is_passthrough(base())
             ? GST_FLOW_OK
             : flow_of(annotation->annotate(frame), ErrorKind::resource);
}

}  // namespace hipcv::gst

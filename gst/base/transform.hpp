// An element with one input and one output.
#pragma once

#include <gst/base/gstbasetransform.h>

#include "gst/base/object/element.hpp"

namespace hipcv::gst {

class Transform : public Element {
 public:
  using ParentClass = GstBaseTransformClass;

  explicit Transform(Parts parts);

  static GType parent_type() { return GST_TYPE_BASE_TRANSFORM; }
  static Properties properties() { return {}; }

  /// A subclass's own calls this first.
  static void init_class(GstBaseTransformClass* klass);

 protected:
  static std::vector<PadDescription> pads_with(Owned<GstCaps> sink, Owned<GstCaps> source);

  /// GstBaseTransform's own functions.
  static const GstBaseTransformClass& parent_class();

  GstBaseTransform* base() const { return GST_BASE_TRANSFORM_CAST(element()); }

  /// Called with the buffer for which new settings are about to be tried.
  virtual void before_change(GstBuffer* /*buffer*/) {}

  virtual bool sink_event(Owned<GstEvent> event);
  virtual bool query(GstPadDirection direction, GstQuery* query);

 private:
  bool query_unless_stopped(GstPadDirection direction, GstQuery* asked);
  void before_buffer(GstBuffer* buffer);
  void screen_caps(GstPad* pad, GstCaps* caps) final;
};

}  // namespace hipcv::gst

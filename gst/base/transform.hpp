// The base class of elements with one input and one output.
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

  /// A subclass's init_class() must call this first.
  static void init_class(GstBaseTransformClass* klass);

 protected:
  static std::vector<PadDescription> pads_with(Owned<GstCaps> sink, Owned<GstCaps> source);

  /// Returns GstBaseTransform's class, for chaining up.
  static const GstBaseTransformClass& parent_class();

  GstBaseTransform* base() const { return GST_BASE_TRANSFORM_CAST(element()); }

  /// This is called just before new settings are tried, with the buffer that they would first apply to.
  virtual void before_change(GstBuffer* /*buffer*/) {}

  virtual bool sink_event(Owned<GstEvent> event);
  virtual bool query(GstPadDirection direction, GstQuery* query);

 private:
  bool query_unless_stopped(GstPadDirection direction, GstQuery* asked);
  void before_buffer(GstBuffer* buffer);
  void check_caps_event(GstPad* pad, GstCaps* caps) final;
};

}  // namespace hipcv::gst

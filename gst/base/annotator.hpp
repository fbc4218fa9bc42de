// Elements that read or change a frame's metas and touch no pixels. They take any format in any memory.
#pragma once

#include "gst/base/element.hpp"

namespace hipcv::gst {

class Annotator;

class Annotation : public Settings {
 public:
  using Host = Annotator;

  /// Then buffers go through untouched.
  virtual bool is_idle() const = 0;

  /// The buffer is writable, though its memory may not be.
  virtual void annotate(GstBuffer* buffer) const = 0;
};

class Annotator final : public Element {
 public:
  using Element::Element;

  static Properties properties() { return {}; }
  static Owned<GstCaps> template_caps(const Annotation& defaults, GstPadDirection direction);
  static void init_class(GstBaseTransformClass* klass);

 private:
  Status prepare(const SharedSettings& next, GstCaps* caps) override;
  GstFlowReturn make_writable(GstBuffer* input, GstBuffer** output);
  GstFlowReturn annotate(GstBuffer* buffer);
};

}  // namespace hipcv::gst

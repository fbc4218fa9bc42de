// The base class of elements that change only metas. They take tensors, and any video format in any memory.
#pragma once

#include <gst/video/video.h>

#include "common/geometry/geometry.hpp"
#include "gst/base/transform.hpp"

namespace hipcv::gst {

class Annotator;

/// What an annotation is told about the current frame.
struct AnnotatedFrame {
  Element& element;
  GstBuffer* buffer;          ///< The buffer is writable, though its memory may not be
  Size size;                  ///< The size of the picture or tensor, or zero for a batch of crops
  const GstVideoInfo& video;  ///< For a tensor, only the frame rate is set
  const GstSegment& segment;
};

class Annotation : public Settings {
 public:
  using BaseClass = Annotator;

  /// Returns whether these settings do nothing, so that buffers pass through untouched.
  virtual bool is_idle() const { return false; }

  /// Opens any files that these settings need, in the element's state. A failure must change nothing.
  virtual Status open(Element& /*element*/) const { return {}; }

  /// Sees every frame before annotate() does, even when idle. The buffer may not be writable.
  virtual void notice(const AnnotatedFrame& /*frame*/) const {}

  virtual Status annotate(const AnnotatedFrame& frame) const = 0;
};

class Annotator : public Transform {
 public:
  using Transform::Transform;

  static std::vector<PadDescription> pads(const Settings& defaults);
  static void init_class(GstBaseTransformClass* klass);

 protected:
  const GstVideoInfo& video() const { return video_; }

  /// Gives the buffer that annotate() will change, and that then goes downstream.
  virtual GstFlowReturn make_writable(GstBuffer* input, GstBuffer** output);

 private:
  Status prepare(const SharedSettings& next, GstCaps* caps) override;
  bool set_caps(GstCaps* in, GstCaps* out);
  GstFlowReturn annotate(GstBuffer* buffer);

  GstVideoInfo video_{};
};

}  // namespace hipcv::gst

// Elements that read or change a frame's metas and touch no pixels. They take any format in any memory,
// and tensors.
#pragma once

#include <gst/video/video.h>

#include "common/geometry/geometry.hpp"
#include "gst/base/transform.hpp"

namespace hipcv::gst {

class Annotator;

/// A frame on its way through an Annotator.
struct Subject {
  Element& element;
  GstBuffer* buffer;          ///< Writable, though its memory may not be
  Size size;                  ///< Of the picture or tensor. It is zero for a batch of crops.
  const GstVideoInfo& video;  ///< For a tensor, only the frame rate is set
  const GstSegment& segment;
};

class Annotation : public Settings {
 public:
  using Host = Annotator;

  /// Then buffers go through untouched.
  virtual bool is_idle() const { return false; }

  /// Opens whatever these settings need, in the element's state. On failure nothing may have changed.
  virtual Status open(Element& /*element*/) const { return {}; }

  /// For every frame, idle or not, before annotate(). The buffer may not be writable.
  virtual void notice(const Subject& /*frame*/) const {}

  virtual Status annotate(const Subject& frame) const = 0;
};

class Annotator : public Transform {
 public:
  using Transform::Transform;

  static std::vector<PadDescription> pads(const Settings& defaults);
  static void init_class(GstBaseTransformClass* klass);

 protected:
  const GstVideoInfo& video() const { return video_; }

  /// Gives the buffer that goes on.
  virtual GstFlowReturn make_writable(GstBuffer* input, GstBuffer** output);

 private:
  Status prepare(const SharedSettings& next, GstCaps* caps) override;
  bool set_caps(GstCaps* in, GstCaps* out);
  GstFlowReturn annotate(GstBuffer* buffer);

  GstVideoInfo video_{};
};

}  // namespace hipcv::gst

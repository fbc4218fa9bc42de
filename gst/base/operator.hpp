// What an element that touches pixels has to say for itself. Filter does everything else.
#pragma once

#include <gst/gst.h>

#include <cstdint>
#include <optional>

#include "common/exec/kernel.hpp"
#include "common/geometry/point_map.hpp"
#include "gst/base/caps/caps_rule.hpp"
#include "gst/base/exec/backends.hpp"

namespace hipcv::gst {

class Filter;
struct BatchSettings;

/// What a kernel needs for one frame. In each case it must also be able to fill a separate output.
enum class Effect : std::uint8_t {
  none,      ///< It would change nothing
  inspect,   ///< Nor would it, but it must see the frame
  in_place,  ///< It can take one frame as both input and output
  new_frame,
};

/// For a plan() that gives a particular kind of kernel.
template <class Particular>
Planned as_kernel(Result<std::unique_ptr<Particular>> planned) {
  HIPCV_TRY(planned);
  return std::move(*planned);
}

/// A frame on its way through an element.
struct Passage {
  Element& element;
  GstBuffer* buffer;
  const Port& port;
};

class Operator : public KernelSettings {
 public:
  using Host = Filter;

  /// The kernel's own list.
  virtual FormatList formats() const = 0;

  virtual CapsRule caps_rule() const { return {}; }

  /// For Sizing::set and suggested. If no frame can have that size, plan() says why.
  virtual Size output_size(Size in, double /*pixel_aspect*/) const { return in; }

  /// For Sizing::set: the input that would give this output. A side that is not positive may be any.
  virtual Size input_size(Size /*out*/) const { return {}; }

  /// Fails if the settings do not suit frames of this size. New settings are then refused. A running stream
  /// that changes to this size only gets a warning, so plan() must still do the best that it can.
  virtual Status check_fit(Size /*in*/) const { return {}; }

  /// The output, for an operator that makes tensors.
  virtual std::optional<Layout> tensor_layout(Size /*in*/) const { return std::nullopt; }

  /// For an operator that reads files: a copy of itself that holds what they give for this stream. All that
  /// follows is asked of that copy, and so is this after a change of caps. So a file is not needed again
  /// while the settings last.
  virtual Result<std::shared_ptr<const Operator>> loaded(const Layout& /*in*/, const Layout& /*out*/) const {
    return nullptr;
  }

  /// Whether the output would be the input. Buffers then pass through.
  virtual bool is_identity(const Layout& /*in*/, const Layout& /*out*/) const { return false; }

  /// Where a point of the input goes, if pixels move. Boxes, metas and pointer events follow it.
  virtual std::optional<Matrix3> geometry(const Layout& /*in*/, const Layout& /*out*/) const {
    return std::nullopt;
  }

  /// In place of geometry(), where no matrix can say it.
  virtual std::shared_ptr<const PixelMap> pixel_map() const { return nullptr; }

  /// Whether begin_frame() ever lets an input buffer go downstream.
  virtual bool may_pass_buffers_on() const { return false; }

  /// Whether a frame with detections must reach begin_frame() even if it is too late to be shown.
  virtual bool needs_every_detection() const { return false; }

  virtual Planned plan(const Layout& in, const Layout& out, const Executor& executor) const = 0;

  /// Gives a kernel from plan() whatever it needs from this frame's metas.
  virtual Effect begin_frame(Kernel& /*kernel*/, const Passage& /*input*/) const { return Effect::new_frame; }

  /// After the kernel has run, or been queued. The buffer is writable, though its memory may not be.
  virtual void end_frame(Kernel& /*kernel*/, const Passage& /*output*/) const {}

  /// For an operator that makes any number of batches of a frame, whose kernel is a resample::Batch.
  /// The two functions above are then not called.
  virtual const BatchSettings* batching() const { return nullptr; }

  /// Sees each event on its way downstream, and may replace it. It is called on the latest
  /// settings, and may keep what it learns by updating them.
  virtual void observe(Owned<GstEvent>& /*event*/, SettingsCell& /*settings*/) const {}
};

}  // namespace hipcv::gst

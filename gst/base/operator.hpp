// What an element that touches pixels has to say for itself. Filter does everything else.
#pragma once

#include <gst/gst.h>

#include <cstdint>
#include <functional>
#include <optional>

#include "common/kernel.hpp"
#include "common/motion.hpp"
#include "gst/base/caps_rule.hpp"
#include "gst/base/settings.hpp"

namespace hipcv::gst {

class Filter;

enum class Backend : std::uint8_t { automatic, host, hip };

/// What a kernel needs for one frame. In each case it must also be able to fill a separate output.
enum class Effect : std::uint8_t {
  none,      ///< It would change nothing
  in_place,  ///< It can take one frame as both input and output
  new_frame,
};

/// Posts a warning, unless the same one has been posted in this stream.
using Warn = std::function<void(const std::string& message)>;

class Operator : public Settings {
 public:
  using Host = Filter;

  Backend backend = Backend::automatic;
  int device_id = 0;
  int threads = 0;

  /// The kernel's own list.
  virtual FormatList formats() const = 0;

  virtual CapsRule caps_rule() const { return {}; }

  /// For Sizing::set and suggested. If no frame can have that size, plan() says why.
  virtual Size output_size(Size in, double /*pixel_aspect*/) const { return in; }

  /// For Sizing::set: the input that would give this output. A side that is not positive may be any.
  virtual Size input_size(Size /*out*/) const { return {}; }

  /// The output, for an operator that makes tensors.
  virtual std::optional<Layout> tensor_layout(Size /*in*/) const { return std::nullopt; }

  /// For an operator that reads files: a copy of itself that holds what they give for this stream. All that
  /// follows is asked of that copy, so a file is not needed again while the settings last.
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

  virtual Planned plan(const Layout& in, const Layout& out, const Executor& executor) const = 0;

  /// Gives a kernel from plan() whatever it needs from this frame's metas.
  virtual Effect begin_frame(Kernel& /*kernel*/, GstBuffer* /*input*/, const Warn& /*warn*/) const {
    return Effect::new_frame;
  }

  /// Sees each event on its way downstream, and returns it or its replacement. It is called on the latest
  /// settings, and may keep what it learns by updating them.
  virtual GstEvent* observe(GstEvent* event, SettingsCell& /*settings*/) const { return event; }
};

}  // namespace hipcv::gst

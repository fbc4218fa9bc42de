// Where hipcvmix puts each input's picture.
#pragma once

#include "gst/elements/layout/mix_input.hpp"

namespace hipcv::gst {

/// One input, as it is for one output frame.
struct MixPad {
  SinkPad* sink;
  MixInput* input;
  std::shared_ptr<const MixPadSettings> settings;
  Rect place{};  ///< This is empty if nothing of the input is drawn.
};

/// Returns the rectangle that a pad's properties give to a picture, and the one that it fills. They differ if
/// it keeps its shape. `pixel_aspect` is the output's.
std::pair<Rect, Rect> manual_place(const MixPadSettings& pad, const MixSettings& settings,
                                   const Layout& picture, double pixel_aspect);

/// Sets the place of each pad. They must be in the order of their numbers.
void place_pads(std::span<MixPad> pads, const MixSettings& settings, const Layout& out);

}  // namespace hipcv::gst

// Chooses the output caps of hipcvmix, wherever downstream leaves a choice.
#pragma once

#include "gst/elements/layout/placement.hpp"

namespace hipcv::gst {

/// The format and colorimetry are those of `current`, or if that is null, those with the most input pixels.
/// The rate is the fastest input's. A manual layout gets the size that holds every picture. A grid keeps its
/// size and never slows down, so that guests who come and go do not disturb an encoder.
Result<Owned<GstCaps>> choose_mix_caps(GstPad* source, std::span<const MixPad> pads,
                                       const MixSettings& settings, GstCaps* current);

}  // namespace hipcv::gst

// Reads the light of a stream from its caps, and chooses the colorimetry of an output.
#pragma once

#include <gst/video/video.h>

#include "common/image/light.hpp"

namespace hipcv::gst {

/// These caps fields describe HDR content. They are not true of it once its transfer has changed.
inline constexpr std::array kHdrFields{"mastering-display-info", "content-light-level"};

/// Primaries and transfers that Light does not list, and unknown ones, count as BT.709's.
Light light_of(const GstVideoColorimetry& colorimetry);

/// Returns the lower of the content's stated peak and its mastering display's. One that is missing, malformed
/// or implausible is ignored, and with neither the result is kUsualPeakNits.
double peak_nits_in(const GstCaps* caps);

/// Returns the colorimetry that keeps as much of the input's as the output's format allows. `defaults` is the
/// output with GStreamer's default colorimetry. With `prefers_sdr`, an output of 8 bits is BT.709 or sRGB in
/// place of HDR or a wide gamut.
GstVideoColorimetry wanted_colorimetry(const GstVideoInfo& in, const GstVideoInfo& defaults,
                                       bool prefers_sdr);

}  // namespace hipcv::gst

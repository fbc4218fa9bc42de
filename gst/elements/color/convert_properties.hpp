// The properties of every element that converts between formats.
#pragma once

#include "gst/base/object/property.hpp"

namespace hipcv::gst {

/// `member` is a convert::ChromaInterpolation.
inline Property chroma_interpolation_property(Member<int> member) {
  const GType chroma =
      enum_type("GstHipCvChromaInterpolation",
                {{"nearest", "Repeat samples when upsampling, and average them when downsampling"},
                 {"linear", "Interpolate linearly, following the chroma siting in the caps"}});
  return choice("chroma-interpolation", member, chroma,
                "How chroma is resampled when the subsampling changes, as from 4:2:0 to RGB");
}

/// The members are a ToneMapping and a convert::Dither.
inline Properties light_properties(Member<int> tone_mapping, Member<int> dither) {
  const GType tones = enum_type(
      "GstHipCvToneMapping",
      {{"auto", "Compress highlights with the BT.2390 curve, keeping their hue"},
       {"clip", "Clip whatever is too bright for the output; for SDR, that is above 203 nits"},
       {"none",
        "Relabel the transfer function and primaries without converting, for streams whose caps are wrong"}});
  const GType dithers = enum_type(
      "GstHipCvDither",
      {{"none", "Round to the nearest value"}, {"ordered", "Add a fixed 8x8 pattern, which hides banding"}});
  return {choice("tone-mapping", tone_mapping, tones,
                 "How HDR input is mapped to an output with less dynamic range"),
          choice("dither", dither, dithers, "Dithering to use when the bit depth is reduced")};
}

}  // namespace hipcv::gst

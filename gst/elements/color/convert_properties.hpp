// The properties of every element that converts between formats.
#pragma once

#include "gst/base/object/property.hpp"

namespace hipcv::gst {

/// `member` is a convert::ChromaInterpolation.
inline Property chroma_interpolation_property(Member<int> member) {
  const GType chroma =
      enum_type("GstHipCvChromaInterpolation", {{"nearest", "Repeat it going up, average it going down"},
                                                {"linear", "Interpolate it from where it is sited"}});
  return choice("chroma-interpolation", member, chroma, "How subsampled chroma changes size");
}

/// The members are a ToneMapping and a convert::Dither.
inline Properties light_properties(Member<int> tone_mapping, Member<int> dither) {
  const GType tones = enum_type("GstHipCvToneMapping",
                                {{"auto", "Compress the highlights with BT.2390's curve, and keep their hue"},
                                 {"clip", "Clip what the output cannot hold"},
                                 {"none", "Convert neither transfer nor primaries, and only relabel them"}});
  const GType dithers = enum_type("GstHipCvDither", {{"none", "Round to the nearest level"},
                                                     {"ordered", "Add a fixed pattern, which hides bands"}});
  return {choice("tone-mapping", tone_mapping, tones, "How HDR fits an output that is less bright"),
          choice("dither", dither, dithers, "How samples lose depth")};
}

}  // namespace hipcv::gst

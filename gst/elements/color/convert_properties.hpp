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

}  // namespace hipcv::gst

// What becomes of a buffer's metas when its pixels go into another buffer.
#pragma once

#include <optional>

#include "gst/base/caps.hpp"
#include "gst/base/geometry_meta.hpp"

namespace hipcv::gst {

/// What an element does to frames, as far as metas care.
struct FrameChange {
  const Port& in;
  const Port& out;
  std::optional<Motion> motion;  ///< Nothing if pixels stay where they are
};

/// As it is, if it is of a kind that can be copied.
void copy_meta(GstMeta* meta, GstBuffer* input, GstBuffer* output);

/// Copies each meta that stays true, moves those that can follow the pixels, and drops the rest.
void carry_metas(GstBuffer* input, GstBuffer* output, const FrameChange& change);

/// Whether metas of this kind are sure to get through, so that upstream may rely on downstream's support.
bool carries_meta(GType api, const FrameChange& change);

}  // namespace hipcv::gst

// HipCvGeometryMeta: the way from a frame or tensor back to the first frame of a chain.
#pragma once

#include <gst/gst.h>

#include "common/motion.hpp"

namespace hipcv::gst {

void register_geometry_meta();

bool is_geometry_meta(const GstMeta* meta);

/// Gives `output` the input's meta, extended by `motion`. With none, or a stale one, the input is the first
/// frame. A move that no matrix describes gives none.
void extend_geometry_meta(GstBuffer* input, GstBuffer* output, const Motion& motion);

}  // namespace hipcv::gst

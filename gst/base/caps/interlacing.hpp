// The caps of a deinterlacer, whose pads differ in interlace mode and frame rate.
#pragma once

#include "gst/base/object/handle.hpp"
#include "gst/base/operator.hpp"

namespace hipcv::gst {

/// Returns caps for streams in which each buffer holds one field.
Owned<GstCaps> alternate_caps();

/// Does as parse_video_caps(), but also reads alternate fields if the rule takes them. The layout is then
/// that of one field.
Result<CapsInfo> parse_caps_for(const CapsRule& rule, const GstCaps* caps);

/// Does transform_caps()'s work for a deinterlacer. Caps with no interlace-mode allow every mode.
Owned<GstCaps> transform_interlacing(const CapsRule& rule, GstPadDirection direction, const GstCaps* caps);

/// Adds to the answer to a caps query the structures of `filter` that have no interlace-mode, as far as the
/// answer takes them as progressive. Such caps mean progressive, but are not a subset of those that say so.
Owned<GstCaps> with_unstated_mode(Owned<GstCaps> answer, const GstCaps* filter);

}  // namespace hipcv::gst

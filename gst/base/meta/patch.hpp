// A small picture that a meta stretches over part of a frame, such as a mask or a subtitle.
#pragma once

#include "common/geometry/point_map.hpp"
#include "gst/base/object/handle.hpp"

namespace hipcv::gst {

struct Patch {
  Owned<GstBuffer> picture;  ///< One plane, with a video meta
  Rect place;
};

/// What becomes of a part that is moved out of the frame.
enum class Overhang : std::uint8_t { keep, cut };

/// After a shift or a scaling, the same picture has a new place. After any other move there is a new picture,
/// with about as many samples to a pixel of the old frame. Each is a copy of the nearest old one, or zero.
/// Nothing if none of it arrives, or it cannot be read.
std::optional<Patch> move_patch(GstBuffer* picture, const Rect& place, const PointMap& motion,
                                Overhang overhang);

}  // namespace hipcv::gst

// A small picture that a meta stretches over part of a frame, such as a mask or a subtitle.
#pragma once

#include "common/geometry/point_map.hpp"
#include "gst/base/object/handle.hpp"

namespace hipcv::gst {

struct Patch {
  Owned<GstBuffer> picture;  ///< This has one plane and a video meta
  Rect place;
};

/// What becomes of a part that is moved out of the frame.
enum class Overhang : std::uint8_t { keep, cut };

/// Moves a patch with the pixels. A shift or a scaling only gives the picture a new place. Any other motion
/// makes a new picture of similar resolution, in which each sample is the nearest old one, or zero. The
/// result is empty if the patch leaves the frame or cannot be read.
std::optional<Patch> move_patch(GstBuffer* picture, const Rect& place, const PointMap& motion,
                                Overhang overhang);

}  // namespace hipcv::gst

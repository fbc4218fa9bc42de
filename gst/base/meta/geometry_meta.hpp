// HipCvGeometryMeta: the way from a frame or tensor back to the first frame of a chain.
#pragma once

#include <gst/gst.h>

#include "common/geometry/point_map.hpp"

namespace hipcv::gst {

struct Geometry {
  Matrix3 to_source;
  Size size;
  Size source;
  guint64 stash = 0;   ///< The serial of the stashed frame that is the source, if one is
  Matrix3 to_input{};  ///< Back through the last element that moved pixels
  Size input{};
};

void register_geometry_meta();

void set_matrix(GstStructure* fields, const char* name, const Matrix3& matrix);

std::optional<Geometry> geometry_of(GstBuffer* buffer);

/// A tensor also has HipCvTensorGeometryMeta, with the same fields and no tags. It outlasts elements that
/// keep only untagged metas, as those that run models do, and none of those moves a tensor's pixels.
std::optional<Geometry> tensor_geometry_of(GstBuffer* buffer);

/// For a frame of this size. With no meta, or a stale one, it is the first frame.
Geometry geometry_of(GstBuffer* buffer, Size size);

/// Makes a stashed frame the first of its chain.
void restart_geometry_meta(GstBuffer* buffer, Size size, std::uint64_t stash);

bool is_geometry_meta(const GstMeta* meta);

/// Gives `output` the input's meta, extended by `motion`. A move that no matrix describes gives none.
void extend_geometry_meta(GstBuffer* input, GstBuffer* output, const PointMap& motion, bool is_tensor);

}  // namespace hipcv::gst

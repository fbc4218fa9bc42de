// HipCvGeometryMeta maps points of a frame or tensor back to its source, the frame before any pixel moved.
#pragma once

#include <gst/gst.h>

#include "common/geometry/point_map.hpp"

namespace hipcv::gst {

struct Geometry {
  Matrix3 to_source;
  Size size;
  Size source;
  guint64 stash = 0;   ///< The serial of the stash that holds the source, or 0
  Matrix3 to_input{};  ///< This maps back only through the last element that moved pixels
  Size input{};
};

void register_geometry_meta();

void set_matrix(GstStructure* fields, const char* name, const Matrix3& matrix);

std::optional<Geometry> geometry_of(GstBuffer* buffer);

/// A tensor also has HipCvTensorGeometryMeta, with the same fields and no tags. Inference elements keep only
/// untagged metas, and move no pixels, so this one survives them and stays true.
std::optional<Geometry> tensor_geometry_of(GstBuffer* buffer);

/// Returns the geometry of a frame of this size. With no meta, or a stale one, the frame is its own source.
Geometry geometry_of(GstBuffer* buffer, Size size);

/// Makes a stashed frame the source to which later metas map back.
void restart_geometry_meta(GstBuffer* buffer, Size size, std::uint64_t stash);

bool is_geometry_meta(const GstMeta* meta);

/// Gives `output` the input's meta, extended by `motion`. It gets no meta if no matrix describes the motion.
void extend_geometry_meta(GstBuffer* input, GstBuffer* output, const PointMap& motion, bool is_tensor);

/// Returns how a stock element (one from another plugin) moves pixels, from the arguments that it gives a
/// meta's transform function. Returns nothing if they leave the motion unclear.
std::optional<PointMap> stock_motion(GQuark type, gconstpointer data);

}  // namespace hipcv::gst

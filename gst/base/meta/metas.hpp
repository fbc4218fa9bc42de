// What becomes of a buffer's metas when its pixels go into another buffer.
#pragma once

#include <optional>

#include "common/image/border.hpp"
#include "gst/base/caps/caps.hpp"
#include "gst/base/meta/geometry_meta.hpp"

namespace hipcv::gst {

/// What an element does to frames, as far as metas care.
struct FrameChange {
  const Port& in;
  const Port& out;
  std::optional<PointMap> motion;    ///< Nothing if pixels stay where they are
  bool scatters = false;             ///< They go to several places, and nothing can follow them
  Border border = Border::constant;  ///< What the output shows beyond the input's edges
};

void remove_metas(GstBuffer* buffer, GType api);

/// Adds a GstCustomMeta in place of any of its kind, and returns its fields.
GstStructure* replace_custom_meta(GstBuffer* buffer, const char* name);

inline constexpr const char* kBatchMeta = "HipCvBatchMeta";
inline constexpr const char* kHistogramMeta = "HipCvHistogramMeta";

/// Those two have no tags, so every element copies them.
void register_report_metas();

/// As it is, if it is of a kind that can be copied.
void copy_meta(GstMeta* meta, GstBuffer* input, GstBuffer* output);

/// Asks a meta that is not ours to follow the pixels, in the ways that this GStreamer has.
void move_foreign_meta(GstMeta* meta, GstBuffer* input, GstBuffer* output, GstVideoInfo in, GstVideoInfo out,
                       const PointMap& motion);

/// Whether metas of this kind stay true whatever happens to the picture.
bool is_about_no_pixels(GType api);

/// Copies each meta that stays true, moves those that can follow the pixels, and drops the rest.
void carry_metas(GstBuffer* input, GstBuffer* output, const FrameChange& change);

/// Whether metas of this kind are sure to get through, so that upstream may rely on downstream's support.
bool carries_meta(GType api, const FrameChange& change);

}  // namespace hipcv::gst

// What becomes of a buffer's metas when its pixels go into another buffer.
#pragma once

#include <optional>

#include "common/image/border.hpp"
#include "gst/base/caps/caps.hpp"
#include "gst/base/meta/geometry_meta.hpp"

namespace hipcv::gst {

/// What an element does to a frame, as far as that affects its flags and metas.
struct FrameChange {
  const CapsInfo& in;
  const CapsInfo& out;
  std::optional<PointMap> motion;    ///< This is empty if pixels stay where they are
  bool scatters = false;             ///< Pixels go to several places, so nothing can follow them
  Border border = Border::constant;  ///< What the output shows beyond the input's edges
  bool swaps_fields = false;         ///< The top field becomes the bottom one
};

void remove_metas(GstBuffer* buffer, GType api);

/// Adds a GstCustomMeta in place of any of its kind, and returns its fields.
GstStructure* replace_custom_meta(GstBuffer* buffer, const char* name);

inline constexpr const char* kBatchMeta = "HipCvBatchMeta";
inline constexpr const char* kHistogramMeta = "HipCvHistogramMeta";
inline constexpr const char* kSkippedMeta = "HipCvSkippedMeta";

/// Registers the three metas above. They have no tags, so every element copies them.
void register_report_metas();

/// Copies a meta unchanged, if its kind can be copied.
void copy_meta(GstMeta* meta, GstBuffer* input, GstBuffer* output);

/// Asks another plugin's meta to follow the pixels, by the transforms that this version of GStreamer has.
void move_foreign_meta(GstMeta* meta, GstBuffer* input, GstBuffer* output, GstVideoInfo in, GstVideoInfo out,
                       const PointMap& motion);

/// Returns whether metas of this kind stay true whatever happens to the picture.
bool is_independent_of_pixels(GType api);

/// Marks a buffer as a progressive frame.
void clear_field_flags(GstBuffer* buffer);

/// Gives a new buffer the input's times and flags. It also copies each meta that stays true, moves those that
/// can follow the pixels, and drops the rest.
void carry_metadata(GstBuffer* input, GstBuffer* output, const FrameChange& change);

/// Returns whether metas of this kind always get through, so that upstream may rely on downstream's support.
bool carries_meta(GType api, const FrameChange& change);

/// Returns whether carry_metadata() would lose none of a buffer's metas, but those that describe its memory.
bool carries_every_meta(GstBuffer* input, const FrameChange& change);

}  // namespace hipcv::gst

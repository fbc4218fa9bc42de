#include "gst/base/meta/metas.hpp"

#include <string_view>

#include "common/geometry/tracing.hpp"
#include "gst/base/detections/regions.hpp"
#include "gst/base/memory/frames.hpp"
#include "gst/base/meta/patch.hpp"

namespace hipcv::gst {
namespace {

enum class MetaAction : std::uint8_t { drop, copy, move };

bool keeps_colors(const FrameChange& change) {
  return !change.out.is_tensor() && change.in.video.finfo == change.out.video.finfo &&
         gst_video_colorimetry_is_equal(&change.in.video.colorimetry, &change.out.video.colorimetry);
}

MetaAction action_for(GType api, const FrameChange& change) {
  if (api == GST_VIDEO_CROP_META_API_TYPE) return MetaAction::drop;  // The kernel has applied the crop
  // An overlay has a place in the frame, though older GStreamers do not tag it so.
  MetaAction action = api == GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE && change.motion ? MetaAction::move
                                                                                          : MetaAction::copy;
  for (const gchar* const* tags = gst_meta_api_type_get_tags(api); tags != nullptr && *tags != nullptr;
       ++tags) {
    const std::string_view tag = *tags;
    if (tag == GST_META_TAG_VIDEO_SIZE_STR || tag == GST_META_TAG_VIDEO_ORIENTATION_STR) {
      if (change.motion) action = MetaAction::move;
    } else if (tag == GST_META_TAG_VIDEO_COLORSPACE_STR ? !keeps_colors(change)
                                                        : tag != GST_META_TAG_VIDEO_STR) {
      return MetaAction::drop;
    }
  }
  return action == MetaAction::move && change.scatters ? MetaAction::drop : action;
}

/// We move detections ourselves, because GStreamer's transforms lose params, and lose boxes at the edge.
void move_detections(GstBuffer* input, GstBuffer* output, const PointMap& motion, Border border) {
  constexpr int kMaxCopiedRegions = 100000;
  Detections moved = detections_of(input, motion.from);
  const auto copies =
      moved.regions.empty()
          ? std::vector<PointMap>()
          : border_copies(motion, border, kMaxCopiedRegions / static_cast<int>(moved.regions.size()));
  if (!copies) {
    moved.add_warning(
        "a border that reflects or wraps has made copies of the picture that its detections cannot "
        "follow. Use border=constant or border=replicate there");
  }
  const std::size_t count = moved.regions.size();
  for (const PointMap& copy : copies ? std::span(*copies) : std::span<const PointMap>()) {
    for (std::size_t i = 0; i < count; ++i) {
      Region region = moved.regions[i];
      region.follow(copy);
      region.own_motion = &copy;
      if (!region.is_dropped) moved.regions.push_back(region);
    }
  }
  for (Region& region : std::span(moved.regions).first(count)) region.follow(motion);
  copy_regions(moved.regions, input, output, motion);
  if (has_record_of_detections(input)) record_detections(moved, output, motion.to);
}

/// Gives `output` the overlay, over the same part of the picture as before. Older GStreamers cannot do this.
void move_overlay(const GstVideoOverlayCompositionMeta& meta, GstBuffer* output, const PointMap& motion) {
  const auto release = [](GstVideoOverlayComposition* overlay) {
    gst_video_overlay_composition_unref(overlay);
  };
  const std::unique_ptr<GstVideoOverlayComposition, decltype(release)> overlay(
      gst_video_overlay_composition_new(nullptr));
  for (guint i = 0; i < gst_video_overlay_composition_n_rectangles(meta.overlay); ++i) {
    GstVideoOverlayRectangle* old = gst_video_overlay_composition_get_rectangle(meta.overlay, i);
    gint x = 0;
    gint y = 0;
    guint width = 0;
    guint height = 0;
    gst_video_overlay_rectangle_get_render_rectangle(old, &x, &y, &width, &height);
    const GstVideoOverlayFormatFlags flags = gst_video_overlay_rectangle_get_flags(old);
    GstBuffer* picture = gst_video_overlay_rectangle_get_pixels_unscaled_raw(old, flags);
    const std::optional<Patch> patch =
        move_patch(picture, bounded_box(x, y, width, height), motion, Overhang::keep);
    if (!patch) continue;

    const Rect& place = patch->place;
    GstVideoOverlayRectangle* moved = gst_video_overlay_rectangle_new_raw(
        patch->picture.get(), place.x, place.y, place.width, place.height, flags);
    gst_video_overlay_rectangle_set_global_alpha(moved, gst_video_overlay_rectangle_get_global_alpha(old));
    gst_video_overlay_composition_add_rectangle(overlay.get(), moved);
    gst_video_overlay_rectangle_unref(moved);
  }
  if (gst_video_overlay_composition_n_rectangles(overlay.get()) > 0) {
    gst_buffer_add_video_overlay_composition_meta(output, overlay.get());
  }
}

}  // namespace

void remove_metas(GstBuffer* buffer, GType api) {
  while (GstMeta* meta = gst_buffer_get_meta(buffer, api)) {
    if (!gst_buffer_remove_meta(buffer, meta)) return;
  }
}

GstStructure* replace_custom_meta(GstBuffer* buffer, const char* name) {
  remove_metas(buffer, gst_meta_get_info(name)->api);
  return gst_custom_meta_get_structure(gst_buffer_add_custom_meta(buffer, name));
}

void register_report_metas() {
  static std::array<const gchar*, 1> no_tags{};
  for (const char* name : {kBatchMeta, kHistogramMeta, kSkippedMeta}) {
    gst_meta_register_custom(name, no_tags.data(), nullptr, nullptr, nullptr);
  }
}

void copy_meta(GstMeta* meta, GstBuffer* input, GstBuffer* output) {
  if (meta->info->transform_func == nullptr) return;
  GstMetaTransformCopy whole{FALSE, 0, static_cast<gsize>(-1)};
  meta->info->transform_func(output, meta, input, _gst_meta_transform_copy, &whole);
}

void move_foreign_meta(GstMeta* meta, GstBuffer* input, GstBuffer* output, GstVideoInfo in, GstVideoInfo out,
                       const PointMap& motion) {
  if (motion.map) return;
#if GST_CHECK_VERSION(1, 28, 0)
  const GstVideoRectangle whole_in{0, 0, in.width, in.height};
  const GstVideoRectangle whole_out{0, 0, out.width, out.height};
  GstVideoMetaTransformMatrix matrix;
  gst_video_meta_transform_matrix_init(&matrix, &in, &whole_in, &out, &whole_out);
  for (int i = 0; i < 9; ++i) matrix.matrix[i / 3][i % 3] = static_cast<float>(motion.forward.m[i]);
  if (meta->info->transform_func(output, meta, input, gst_video_meta_transform_matrix_get_quark(), &matrix)) {
    return;
  }
#endif
  if (motion.forward != Matrix3::placing(motion.from, {0, 0, out.width, out.height})) return;
  GstVideoMetaTransform scale{&in, &out};
  meta->info->transform_func(output, meta, input, gst_video_meta_transform_scale_get_quark(), &scale);
}

bool is_independent_of_pixels(GType api) {
  const CapsInfo tensor{{.tensor_type = SampleType::u8}};
  return action_for(api, {tensor, tensor, PointMap{}}) == MetaAction::copy;
}

void clear_field_flags(GstBuffer* buffer) {
  GST_BUFFER_FLAG_UNSET(buffer, GST_VIDEO_BUFFER_FLAG_INTERLACED | GST_VIDEO_BUFFER_FLAG_TFF |
                                    GST_VIDEO_BUFFER_FLAG_RFF | GST_VIDEO_BUFFER_FLAG_ONEFIELD);
}

void carry_metadata(GstBuffer* input, GstBuffer* output, const FrameChange& change) {
  copy_timing(input, output);
  if (GST_VIDEO_INFO_IS_INTERLACED(&change.in.video) && !change.out.is_tensor() &&
      !GST_VIDEO_INFO_IS_INTERLACED(&change.out.video)) {
    clear_field_flags(output);
  }
  if (change.swaps_fields) {
    const bool was_top_first =
        GST_BUFFER_FLAG_IS_SET(input, GST_VIDEO_BUFFER_FLAG_TFF) ||
        GST_VIDEO_INFO_FIELD_ORDER(&change.in.video) == GST_VIDEO_FIELD_ORDER_TOP_FIELD_FIRST;
    GST_BUFFER_FLAG_UNSET(output, GST_VIDEO_BUFFER_FLAG_TFF);
    if (!was_top_first) GST_BUFFER_FLAG_SET(output, GST_VIDEO_BUFFER_FLAG_TFF);
  }
  gpointer state = nullptr;
  while (GstMeta* meta = gst_buffer_iterate_meta(input, &state)) {
    if (change.motion && (holds_regions(meta->info->api) || is_geometry_meta(meta))) continue;
    const MetaAction action = action_for(meta->info->api, change);
    if (action == MetaAction::drop || meta->info->transform_func == nullptr) continue;
    if (!change.motion || action == MetaAction::copy) {
      copy_meta(meta, input, output);
    } else if (change.out.is_tensor()) {
      continue;
    } else if (meta->info->api == GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE) {
      move_overlay(*reinterpret_cast<GstVideoOverlayCompositionMeta*>(meta), output, *change.motion);
    } else {
      move_foreign_meta(meta, input, output, change.in.video, change.out.video, *change.motion);
    }
  }
  if (!change.motion || change.scatters) return;
  move_detections(input, output, *change.motion, change.border);
  extend_geometry_meta(input, output, *change.motion, change.out.is_tensor());
}

bool carries_every_meta(GstBuffer* input, const FrameChange& change) {
  gpointer state = nullptr;
  while (const GstMeta* meta = gst_buffer_iterate_meta(input, &state)) {
    const GType api = meta->info->api;
    const bool describes_memory =
        api == GST_VIDEO_CROP_META_API_TYPE || api == GST_PARENT_BUFFER_META_API_TYPE ||
        gst_meta_api_type_has_tag(api, g_quark_from_static_string(GST_META_TAG_MEMORY_STR));
    if (!describes_memory && (meta->info->transform_func == nullptr || !carries_meta(api, change))) {
      return false;
    }
  }
  return true;
}

bool carries_meta(GType api, const FrameChange& change) {
  return (holds_regions(api) && !change.scatters) || action_for(api, change) == MetaAction::copy;
}

}  // namespace hipcv::gst

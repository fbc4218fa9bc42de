#include "gst/base/meta/overlay_meta.hpp"

#include "gst/base/meta/patch.hpp"

namespace hipcv::gst {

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

}  // namespace hipcv::gst

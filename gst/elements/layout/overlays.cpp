#include "gst/elements/layout/overlays.hpp"

#include "common/exec/storage.hpp"

namespace hipcv::gst {
namespace {

constexpr const char* kOverlayFeature = GST_CAPS_FEATURE_META_GST_VIDEO_OVERLAY_COMPOSITION;
constexpr std::size_t kMostOverlays = 1024;

bool has_overlay_feature(const GstCaps* caps, guint index) {
  const GstCapsFeatures* features = gst_caps_get_features(caps, index);
  return !gst_caps_features_is_any(features) && gst_caps_features_contains(features, kOverlayFeature);
}

bool names_overlays(const GstCaps* caps) {
  for (guint i = 0; caps != nullptr && i < gst_caps_get_size(caps); ++i) {
    if (has_overlay_feature(caps, i)) return true;
  }
  return false;
}

Owned<GstCaps> without_overlay_feature(const GstCaps* caps) {
  Owned<GstCaps> plain(gst_caps_copy(caps));
  for (guint i = 0; i < gst_caps_get_size(caps); ++i) {
    if (has_overlay_feature(caps, i)) {
      gst_caps_features_remove(gst_caps_get_features(plain.get(), i), kOverlayFeature);
    }
  }
  return plain;
}

/// Appends the caps with the feature added, in both ways of writing system memory.
void append_with_overlay_feature(GstCaps* caps) {
  const guint count = gst_caps_get_size(caps);
  for (guint i = 0; i < count; ++i) {
    GstCapsFeatures* features = gst_caps_features_copy(gst_caps_get_features(caps, i));
    gst_caps_features_add(features, kOverlayFeature);
    const bool is_system =
        gst_caps_features_contains(features, GST_CAPS_FEATURE_MEMORY_SYSTEM_MEMORY) != FALSE;
    gst_caps_append_structure_full(caps, gst_structure_copy(gst_caps_get_structure(caps, i)), features);
    if (!is_system) continue;
    gst_caps_append_structure_full(caps, gst_structure_copy(gst_caps_get_structure(caps, i)),
                                   gst_caps_features_from_string(kOverlayFeature));
  }
}

/// Adds the probe that takes the feature out of caps events. It must come before those of the base classes.
Element::Parts with_plain_caps_events(Element::Parts parts) {
  const auto receive = [](GstPad* /*pad*/, GstPadProbeInfo* info, gpointer /*data*/) {
    GstEvent* event = GST_PAD_PROBE_INFO_EVENT(info);
    if (GST_EVENT_TYPE(event) == GST_EVENT_CAPS && names_overlays(caps_of(event))) {
      info->data = gst_event_new_caps(without_overlay_feature(caps_of(event)).get());
      gst_event_unref(event);
    }
    return GST_PAD_PROBE_OK;
  };
  gst_pad_add_probe(GST_BASE_TRANSFORM_SINK_PAD(parts.element), GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, receive,
                    nullptr, nullptr);
  return parts;
}

}  // namespace

Result<Overlays::Picture> Overlays::copy_of(GstVideoOverlayRectangle* rectangle) const {
  GstBuffer* pixels = gst_video_overlay_rectangle_get_pixels_unscaled_raw(
      rectangle, gst_video_overlay_rectangle_get_flags(rectangle));
  const GstVideoMeta* meta = pixels != nullptr ? gst_buffer_get_video_meta(pixels) : nullptr;
  if (meta == nullptr) return fail("an overlay has no pixels");
  const Owned<GstCaps> caps(gst_caps_new_simple("video/x-raw", "format", G_TYPE_STRING,
                                                gst_video_format_to_string(meta->format), "width", G_TYPE_INT,
                                                meta->width, "height", G_TYPE_INT, meta->height, nullptr));
  const Result<CapsInfo> info = parse_video_caps(caps.get());
  HIPCV_TRY(info);
  HIPCV_TRY(check_frame_size(info->layout.size(), "an overlay"));
  HIPCV_TRY(locate_planes(pixels, *info));
  HostFrame mapped;
  HIPCV_TRY(mapped.map(pixels, *info, GST_MAP_READ));
  std::vector<std::uint8_t> dense(dense_bytes(info->layout));
  copy_frame(*mapped, dense_frame(info->layout, dense.data()));
  Result<gpu::Memory> memory = allocate_copy(std::as_bytes(std::span(dense)), executor_);
  HIPCV_TRY(memory);
  return Picture{std::move(*memory), info->layout, next_serial()};
}

Overlays::Rectangles Overlays::rectangles_of(GstBuffer* frame, Element& element) {
  Rectangles rectangles;
  gpointer state = nullptr;
  while (GstMeta* meta =
             gst_buffer_iterate_meta_filtered(frame, &state, GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE)) {
    GstVideoOverlayComposition* overlay = reinterpret_cast<GstVideoOverlayCompositionMeta*>(meta)->overlay;
    for (guint i = 0; i < gst_video_overlay_composition_n_rectangles(overlay); ++i) {
      rectangles.push_back(gst_video_overlay_composition_get_rectangle(overlay, i));
    }
  }
  if (rectangles.size() > kMostOverlays) {
    rectangles.resize(kMostOverlays);
    element.warn_once(
        fail("a frame has more than ", kMostOverlays, " overlays, and the rest are not drawn").message);
  }
  return rectangles;
}

Status Overlays::append_to(std::vector<mix::Input>& inputs, const Rectangles& rectangles) {
  std::erase_if(pictures_, [&](const auto& entry) {
    return std::ranges::find(rectangles, entry.first, gst_video_overlay_rectangle_get_seqnum) ==
           rectangles.end();
  });

  for (GstVideoOverlayRectangle* rectangle : rectangles) {
    const guint number = gst_video_overlay_rectangle_get_seqnum(rectangle);
    if (!pictures_.contains(number)) {
      Result<Picture> copy = copy_of(rectangle);
      HIPCV_TRY(copy);
      pictures_.emplace(number, std::move(*copy));
    }
    const Picture& picture = pictures_.at(number);
    Rect place;
    guint width = 0;
    guint height = 0;
    gst_video_overlay_rectangle_get_render_rectangle(rectangle, &place.x, &place.y, &width, &height);
    const GstVideoOverlayFormatFlags flags = gst_video_overlay_rectangle_get_flags(rectangle);
    inputs.push_back({.id = static_cast<int>(inputs.size()),
                      .layout = picture.layout,
                      .frame = dense_frame(picture.layout, picture.memory.get()),
                      .serial = picture.serial,
                      .will_repeat = true,
                      .premultiplied = (flags & GST_VIDEO_OVERLAY_FORMAT_FLAG_PREMULTIPLIED_ALPHA) != 0,
                      .place = bounded_box(place.x, place.y, width, height),
                      .alpha = gst_video_overlay_rectangle_get_global_alpha(rectangle)});
  }
  return {};
}

OverlayFilter::OverlayFilter(Parts parts) : Filter(with_plain_caps_events(std::move(parts))) {}

bool OverlayFilter::query(GstPadDirection direction, GstQuery* query) {
  if (direction != GST_PAD_SINK) return Filter::query(direction, query);
  if (GST_QUERY_TYPE(query) == GST_QUERY_CAPS) return answer_caps(query);
  if (GST_QUERY_TYPE(query) == GST_QUERY_ALLOCATION) return answer_allocation(query);
  GstCaps* caps = nullptr;
  if (GST_QUERY_TYPE(query) == GST_QUERY_ACCEPT_CAPS) gst_query_parse_accept_caps(query, &caps);
  if (!names_overlays(caps)) return Filter::query(direction, query);
  gst_query_set_accept_caps_result(
      query, gst_pad_query_accept_caps(base()->sinkpad, without_overlay_feature(caps).get()));
  return true;
}

/// The feature is offered only to an element that asks for it.
bool OverlayFilter::answer_caps(GstQuery* query) {
  GstCaps* filter = nullptr;
  gst_query_parse_caps(query, &filter);
  if (!names_overlays(filter)) return Filter::query(GST_PAD_SINK, query);
  const Owned<GstCaps> answer(
      gst_caps_make_writable(gst_pad_query_caps(base()->sinkpad, without_overlay_feature(filter).get())));
  append_with_overlay_feature(answer.get());
  gst_query_set_caps_result(query, intersect_caps(filter, answer.get()).get());
  return true;
}

bool OverlayFilter::answer_allocation(GstQuery* query) {
  if (!Filter::query(GST_PAD_SINK, query)) return false;
  // Downstream's own entry may ask for overlays at its window's size, but ours are drawn at the frame's.
  for (guint at = 0;
       gst_query_find_allocation_meta(query, GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE, &at);) {
    gst_query_remove_nth_allocation_meta(query, at);
  }
  gst_query_add_allocation_meta(query, GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE, nullptr);
  return true;
}

}  // namespace hipcv::gst

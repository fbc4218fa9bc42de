// Writes the GstAnalytics entries that repeat what a region meta says, for elements that read only those.
#include <gst/analytics/analytics.h>

#include <algorithm>
#include <atomic>
#include <cmath>

#include "gst/base/detections/analytics.hpp"

namespace hipcv::gst::analytics {
namespace {

/// A relation meta's memory, and the time that it takes to copy, go as the square of its entries.
constexpr gsize kMaxEntries = 1024;

/// GLib keeps each class's name until the process ends, and an attribute's value may be ever-changing.
constexpr int kMaxClassNames = 4096;

/// Returns the buffer's relation meta, which may be new, or null if it is full.
GstAnalyticsRelationMeta* relations_with_room(GstBuffer* buffer, GstMeta* known) {
  auto* relations = known != nullptr ? reinterpret_cast<GstAnalyticsRelationMeta*>(known)
                                     : gst_buffer_get_analytics_relation_meta(buffer);
  GstAnalyticsRelationMetaInitParams growth{64, 4096};
  if (relations == nullptr) return gst_buffer_add_analytics_relation_meta_full(buffer, &growth);
  return gst_analytics_relation_get_length(relations) < kMaxEntries ? relations : nullptr;
}

/// Returns the first entry of this type that the region's entry relates to, and that passes `test`.
template <class Test>
std::optional<GstAnalyticsMtd> find_relative(const Region& region, GstAnalyticsMtdType type,
                                             const Test& test) {
  gpointer state = nullptr;
  for (GstAnalyticsMtd entry; gst_analytics_relation_meta_get_direct_related(
           reinterpret_cast<GstAnalyticsRelationMeta*>(region.relations), region.entry,
           GST_ANALYTICS_REL_TYPE_ANY, type, &state, &entry);) {
    if (test(entry)) return entry;
  }
  return std::nullopt;
}

/// Relates the region to the entry that `add(relations, &entry)` makes. A relation meta cannot lose entries,
/// so to replace `old`, the new entry is made in a spare buffer and the two exchange their bytes.
template <class Add>
void set_relative(const Region& region, std::optional<GstAnalyticsMtd> old, const Add& add) {
  GstAnalyticsMtd entry{};
  if (old) {
    const Owned<GstBuffer> spare(gst_buffer_new());
    if (!add(gst_buffer_add_analytics_relation_meta(spare.get()), &entry)) return;
    const gsize size = gst_analytics_mtd_get_size(&entry);
    if (size == gst_analytics_mtd_get_size(&*old)) {
      auto* bytes = static_cast<std::byte*>(gst_analytics_relation_meta_get_mtd_data(entry.meta, entry.id));
      std::swap_ranges(bytes, bytes + size,
                       static_cast<std::byte*>(gst_analytics_relation_meta_get_mtd_data(old->meta, old->id)));
      return;
    }
  }
  GstAnalyticsRelationMeta* relations = relations_with_room(nullptr, region.relations);
  if (relations != nullptr && add(relations, &entry)) {
    gst_analytics_relation_meta_set_relation(relations, GST_ANALYTICS_REL_TYPE_RELATE_TO, region.entry,
                                             entry.id);
  }
}

/// Returns 0 for a new name once there are too many.
GQuark class_named(const std::string& name) {
  static std::atomic<int> count = 0;
  if (const GQuark known = g_quark_try_string(name.c_str()); known != 0 || count >= kMaxClassNames) {
    return known;
  }
  ++count;
  return g_quark_from_string(name.c_str());
}

}  // namespace

bool ensure_entry(Region& region, GstBuffer* buffer) {
  if (region.relations != nullptr) return true;
  GstAnalyticsRelationMeta* relations = relations_with_room(buffer, nullptr);
  // The two are paired by their boxes, so the entry takes the meta's own.
  const GstVideoRegionOfInterestMeta& meta = *region.meta;
  GstAnalyticsMtd entry{};
  if (relations == nullptr ||
      !gst_analytics_relation_meta_add_od_mtd(
          relations, region.type, static_cast<gint>(meta.x), static_cast<gint>(meta.y),
          static_cast<gint>(meta.w), static_cast<gint>(meta.h),
          static_cast<float>(region.stated_confidence().value_or(-1)), &entry)) {
    return false;
  }
  region.relations = reinterpret_cast<GstMeta*>(relations);
  region.entry = entry.id;
  region.keeps_id = true;
  return true;
}

void set_track(Region& region, GstBuffer* buffer, std::int64_t track) {
  if (!ensure_entry(region, buffer)) return;
  const auto old = find_relative(region, gst_analytics_tracking_mtd_get_mtd_type(),
                                 [](const auto& /*entry*/) { return true; });
  set_relative(region, old, [&](GstAnalyticsRelationMeta* relations, GstAnalyticsMtd* entry) {
    return gst_analytics_relation_meta_add_tracking_mtd(relations, track, GST_CLOCK_TIME_NONE, entry) &&
           gst_analytics_tracking_mtd_update_last_seen(entry, buffer->pts);
  });
}

void set_class(Region& region, GstBuffer* buffer, const Attribute& attribute, const Attribute* replaced) {
  const GQuark name = class_named(printable(attribute.value.c_str()));
  if (name == 0 || !ensure_entry(region, buffer)) return;
  const auto is_replaced = [&](GstAnalyticsMtd& entry) {
    return gst_analytics_cls_mtd_get_length(&entry) == 1 &&
           gst_analytics_cls_mtd_get_quark(&entry, 0) == g_quark_try_string(replaced->value.c_str());
  };
  const auto old = replaced != nullptr
                       ? find_relative(region, gst_analytics_cls_mtd_get_mtd_type(), is_replaced)
                       : std::nullopt;
  set_relative(region, old, [&](GstAnalyticsRelationMeta* relations, GstAnalyticsMtd* entry) {
    return gst_analytics_relation_meta_add_one_cls_mtd(
        relations, static_cast<float>(attribute.confidence.value_or(1)), name, entry);
  });
}

#if GST_CHECK_VERSION(1, 26, 0)
void set_mask(Region& region, GstBuffer* buffer, const Mask& mask) {
  if (!ensure_entry(region, buffer)) return;
  // A segmentation mask's samples are region numbers. Here 1 is the object, and 0 is the rest.
  const auto [width, height] = mask.size;
  const int stride = GST_ROUND_UP_4(width);
  std::vector<std::uint8_t> numbers(static_cast<std::size_t>(stride) * height);
  for (int y = 0; y < height; ++y) {
    const std::uint8_t* row = &mask.coverage[y * width];
    std::transform(row, row + width, &numbers[y * stride],
                   [](std::uint8_t coverage) { return coverage >> 7; });
  }
  const Owned<GstBuffer> picture(gst_buffer_new_memdup(numbers.data(), numbers.size()));
  gst_buffer_add_video_meta(picture.get(), GST_VIDEO_FRAME_FLAG_NONE, GST_VIDEO_FORMAT_GRAY8, width, height);

  const Rect place = mask.place.nearest_pixels();
  const auto old = find_relative(region, gst_analytics_segmentation_mtd_get_mtd_type(),
                                 [](const auto& /*entry*/) { return true; });
  set_relative(region, old, [&](GstAnalyticsRelationMeta* relations, GstAnalyticsMtd* entry) {
    std::array<guint, 2> ids{0, 1};
    return gst_analytics_relation_meta_add_segmentation_mtd(
        relations, gst_buffer_ref(picture.get()), GST_SEGMENTATION_TYPE_INSTANCE, ids.size(), ids.data(),
        place.x, place.y, place.width, place.height, entry);
  });
}
#else
void set_mask(Region& /*region*/, GstBuffer* /*buffer*/, const Mask& /*mask*/) {}
#endif

}  // namespace hipcv::gst::analytics

#include "gst/base/meta/regions.hpp"

#include "gst/base/meta/analytics.hpp"

namespace hipcv::gst {
namespace {

constexpr glong kLongestLabel = 256;

std::string printable(const char* label) {
  const Owned<gchar> valid(g_utf8_make_valid(label, static_cast<gssize>(strnlen(label, 4 * kLongestLabel))));
  return {valid.get(),
          g_utf8_offset_to_pointer(valid.get(), std::min(g_utf8_strlen(valid.get(), -1), kLongestLabel))};
}

template <class Number>
std::optional<Number> field_of(GstVideoRegionOfInterestMeta* meta, const char* param, const char* field,
                               GType type, Number (*get)(const GValue*)) {
  const GstStructure* fields =
      meta != nullptr ? gst_video_region_of_interest_meta_get_param(meta, param) : nullptr;
  const GValue* given = fields != nullptr ? gst_structure_get_value(fields, field) : nullptr;
  if (given == nullptr) return std::nullopt;
  if (G_VALUE_TYPE(given) == type) return get(given);
  GValue number = G_VALUE_INIT;
  return g_value_transform(given, g_value_init(&number, type)) ? std::optional(get(&number)) : std::nullopt;
}

}  // namespace

std::string Region::printable_label() const { return printable(label()); }

std::optional<double> Region::stated_confidence() const {
  return meta != nullptr ? field_of(meta, "detection", "confidence", G_TYPE_DOUBLE, g_value_get_double)
                         : analytics::confidence_of(*this);
}

std::optional<std::int64_t> Region::track() const {
  return meta != nullptr ? whole_field("object_id", "id") : analytics::track_of(*this);
}

std::optional<std::int64_t> Region::whole_field(const char* param, const char* field) const {
  return field_of(meta, param, field, G_TYPE_INT64, g_value_get_int64);
}

bool holds_regions(GType api) {
  return api == GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE || analytics::is_its(api);
}

Regions regions_of(GstBuffer* buffer, const std::string& roi_label) {
  Regions regions;
  const GType api = GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE;
  gpointer state = nullptr;
  while (GstMeta* any = gst_buffer_iterate_meta(buffer, &state)) {
    if (any->info->api != api) continue;
    auto* meta = reinterpret_cast<GstVideoRegionOfInterestMeta*>(any);
    regions.push_back(
        {bounded_box(static_cast<gint32>(meta->x), static_cast<gint32>(meta->y), meta->w, meta->h),
         meta->roi_type, meta->id, meta});
  }
  analytics::add_detections(buffer, regions);
  if (!roi_label.empty() && roi_label != "*") {
    std::erase_if(regions, [&](const Region& region) { return roi_label != region.label(); });
  }
  return regions;
}

void cut_to_limit(Regions& regions, Element& element, const char* fate, std::size_t limit) {
  if (regions.size() <= limit) return;
  regions.resize(limit);
  element.warn_once(fail("a frame has more than ", limit, " regions, and the rest ", fate).message);
}

void copy_regions(const Regions& regions, GstBuffer* from, GstBuffer* to, const Motion& motion) {
  for (const auto& [box, type, id, meta, relations, is_dropped] : regions) {
    if (meta == nullptr || is_dropped) continue;
    GstVideoRegionOfInterestMeta* copy =
        gst_buffer_add_video_region_of_interest_meta_id(to, type, box.x, box.y, box.width, box.height);
    copy->id = id;
    copy->parent_id = meta->parent_id;
    for (const GList* item = meta->params; item != nullptr; item = item->next) {
      gst_video_region_of_interest_meta_add_param(copy,
                                                  gst_structure_copy(static_cast<GstStructure*>(item->data)));
    }
  }
  analytics::copy(regions, from, to, motion);
}

void prune_regions(const Regions& regions, GstBuffer* buffer) {
  // In one walk: taking off a single meta walks the list from its start.
  std::span<const Region> rest = regions;
  const auto visit = [](GstBuffer* /*buffer*/, GstMeta** meta, gpointer data) -> gboolean {
    auto& next = *static_cast<std::span<const Region>*>(data);
    if (next.empty() || *meta != reinterpret_cast<GstMeta*>(next[0].meta)) return TRUE;
    if (next[0].is_dropped) *meta = nullptr;
    next = next.subspan(1);
    return TRUE;
  };
  gst_buffer_foreach_meta(buffer, visit, &rest);
  analytics::prune(rest, buffer);
}

GstVideoRegionOfInterestMeta* add_region(GstBuffer* buffer, const Rect& box, const std::string& label,
                                         int id) {
  const Rect kept = intersect(box, {0, 0, G_MAXINT, G_MAXINT});
  if (kept.empty() && !box.empty()) return nullptr;
  GstVideoRegionOfInterestMeta* region = gst_buffer_add_video_region_of_interest_meta(
      buffer, printable(label.c_str()).c_str(), kept.x, kept.y, kept.width, kept.height);
  region->id = id;
  return region;
}

void set_confidence(GstVideoRegionOfInterestMeta* region, double confidence) {
  gst_video_region_of_interest_meta_add_param(
      region, gst_structure_new("detection", "confidence", G_TYPE_DOUBLE, confidence, nullptr));
}

void set_track(GstVideoRegionOfInterestMeta* region, std::int64_t track) {
  gst_video_region_of_interest_meta_add_param(
      region, std::in_range<gint>(track)
                  ? gst_structure_new("object_id", "id", G_TYPE_INT, static_cast<gint>(track), nullptr)
                  : gst_structure_new("object_id", "id", G_TYPE_INT64, track, nullptr));
}

}  // namespace hipcv::gst

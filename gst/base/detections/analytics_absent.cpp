#include "gst/base/detections/analytics.hpp"

#include <cstring>

namespace hipcv::gst::analytics {

bool is_relation_meta(GType /*api*/) { return false; }

/// Results that cannot be read may well be detections.
bool has_detections(GstBuffer* buffer) {
  gpointer state = nullptr;
  while (const GstMeta* meta = gst_buffer_iterate_meta(buffer, &state)) {
    if (std::strcmp(g_type_name(meta->info->api), "GstAnalyticsRelationMetaAPI") == 0) return true;
  }
  return false;
}

std::string why_unreadable(GstBuffer* buffer) {
  return has_detections(buffer)
             ? "a frame has GstAnalytics results, which this build of the plugin cannot read. "
               "Build it against GStreamer 1.24 or later, with -Danalytics=enabled"
             : "";
}

Regions detections_of(GstBuffer* /*buffer*/) { return {}; }
std::optional<double> confidence_of(const Region& /*region*/) { return std::nullopt; }
std::optional<std::int64_t> track_of(const Region& /*region*/) { return std::nullopt; }

std::vector<guint> copy(std::span<const Region> /*regions*/, GstBuffer* /*from*/, GstBuffer* /*to*/,
                        const PointMap& /*motion*/) {
  return {};
}

std::vector<guint> prune(std::span<const Region> /*regions*/, GstBuffer* /*buffer*/) { return {}; }

bool ensure_entry(Region& /*region*/, GstBuffer* /*buffer*/) { return false; }
void set_track(Region& /*region*/, GstBuffer* /*buffer*/, std::int64_t /*track*/) {}
void set_mask(Region& /*region*/, GstBuffer* /*buffer*/, const Mask& /*mask*/) {}
void set_class(Region& /*region*/, GstBuffer* /*buffer*/, const Attribute& /*attribute*/,
               const Attribute* /*replaced*/) {}

}  // namespace hipcv::gst::analytics

#include "gst/base/detections/analytics_mask.hpp"

#include <cstring>

#include "gst/base/meta/patch.hpp"

namespace hipcv::gst::analytics {

#if GST_CHECK_VERSION(1, 26, 0)

bool is_mask(GstAnalyticsMtd entry) {
  return gst_analytics_mtd_get_mtd_type(&entry) == gst_analytics_segmentation_mtd_get_mtd_type();
}

std::optional<GstAnalyticsMtd> add_moved_mask(GstAnalyticsMtd mask, const PointMap& motion,
                                              GstAnalyticsRelationMeta* to) {
  gint x = 0;
  gint y = 0;
  guint width = 0;
  guint height = 0;
  const Owned<GstBuffer> picture(gst_analytics_segmentation_mtd_get_mask(&mask, &x, &y, &width, &height));
  std::optional<Patch> moved =
      move_patch(picture.get(), bounded_box(x, y, width, height), motion, Overhang::cut);
  if (!moved) return std::nullopt;

  std::vector<guint> ids(gst_analytics_segmentation_mtd_get_region_count(&mask));
  for (std::size_t i = 0; i < ids.size(); ++i) {
    ids[i] = gst_analytics_segmentation_mtd_get_region_id(&mask, i);
  }
  // GStreamer has no function that gives a mask's type. It is the first thing in the entry.
  GstSegmentationType type{};
  std::memcpy(&type, gst_analytics_relation_meta_get_mtd_data(mask.meta, mask.id), sizeof type);
  GstAnalyticsMtd added{};
  const Rect& place = moved->place;
  gst_analytics_relation_meta_add_segmentation_mtd(to, moved->picture.release(), type, ids.size(), ids.data(),
                                                   place.x, place.y, place.width, place.height, &added);
  return added;
}

#else

bool is_mask(GstAnalyticsMtd /*entry*/) { return false; }

std::optional<GstAnalyticsMtd> add_moved_mask(GstAnalyticsMtd /*mask*/, const PointMap& /*motion*/,
                                              GstAnalyticsRelationMeta* /*to*/) {
  return std::nullopt;
}

#endif

}  // namespace hipcv::gst::analytics

#include "gst/base/regions.hpp"

namespace hipcv::gst {

Rect Region::box() const {
  return bounded_box(static_cast<gint32>(meta_->x), static_cast<gint32>(meta_->y), meta_->w, meta_->h);
}

const char* Region::label() const { return meta_->roi_type != 0 ? g_quark_to_string(meta_->roi_type) : ""; }

double Region::confidence() const {
  const GstStructure* detection = param("detection");
  const GValue* given = detection != nullptr ? gst_structure_get_value(detection, "confidence") : nullptr;
  GValue number = G_VALUE_INIT;
  g_value_init(&number, G_TYPE_DOUBLE);
  return given != nullptr && g_value_transform(given, &number) ? g_value_get_double(&number) : 1;
}

const GstStructure* Region::param(const char* name) const {
  return gst_video_region_of_interest_meta_get_param(meta_, name);
}

void Region::copy_to(GstBuffer* buffer, const Rect& box) const {
  GstVideoRegionOfInterestMeta* copy = gst_buffer_add_video_region_of_interest_meta_id(
      buffer, meta_->roi_type, box.x, box.y, box.width, box.height);
  copy->id = meta_->id;
  copy->parent_id = meta_->parent_id;
  for (const GList* item = meta_->params; item != nullptr; item = item->next) {
    gst_video_region_of_interest_meta_add_param(copy,
                                                gst_structure_copy(static_cast<GstStructure*>(item->data)));
  }
}

bool selects(const std::string& roi_label, const Region& region) {
  return roi_label.empty() || roi_label == "*" || roi_label == region.label();
}

void add_region(GstBuffer* buffer, const Rect& box, const std::string& label, int id) {
  const Rect kept = intersect(box, {0, 0, G_MAXINT, G_MAXINT});
  if (kept.empty() && !box.empty()) return;
  gst_buffer_add_video_region_of_interest_meta(buffer, label.c_str(), kept.x, kept.y, kept.width, kept.height)
      ->id = id;
}

}  // namespace hipcv::gst

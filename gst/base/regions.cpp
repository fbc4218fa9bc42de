#include "gst/base/regions.hpp"

namespace hipcv::gst {

Rect Region::box() const {
  return bounded_box(static_cast<gint32>(meta_->x), static_cast<gint32>(meta_->y), meta_->w, meta_->h);
}

const char* Region::label() const { return meta_->roi_type != 0 ? g_quark_to_string(meta_->roi_type) : ""; }

double Region::confidence() const {
  double confidence = 1;
  if (const GstStructure* detection = param("detection"))
    gst_structure_get_double(detection, "confidence", &confidence);
  return confidence;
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

#include "gst/base/detections/details.hpp"

#include "gst/base/detections/analytics.hpp"
#include "gst/base/detections/detail_params.hpp"
#include "gst/base/meta/metas.hpp"

namespace hipcv::gst {
namespace {

/// Gives the region an empty param, in place of any of this name.
GstStructure* fresh_param(const Region& region, const char* name) {
  GstStructure* param = gst_structure_new_empty(name);
  params::replace(region.meta, Owned<GstStructure>(param));
  return param;
}

}  // namespace

void ensure_region_meta(Region& region, GstBuffer* buffer) {
  if (region.meta != nullptr) return;
  const Rect& box = region.box;
  region.meta = gst_buffer_add_video_region_of_interest_meta_id(buffer, region.type, box.x, box.y, box.width,
                                                                box.height);
  region.id = region.meta->id;
  region.keeps_id = true;
  if (const std::optional<double> confidence = region.stated_confidence()) {
    set_confidence(region.meta, *confidence);
  }
}

std::vector<Keypoint> keypoints_of(const Region& region) {
  return params::read_keypoints(params::find(region.meta, params::kKeypoints));
}

std::vector<Attribute> attributes_of(const Region& region) {
  return params::read_attributes(params::find(region.meta, params::kAttributes));
}

std::vector<float> embedding_of(const Region& region) {
  return params::read_embedding(params::find(region.meta, params::kEmbedding));
}

std::optional<Mask> mask_of(const Region& region) {
  return params::read_mask(params::find(region.meta, params::kMask));
}

std::optional<Region> add_detection(GstBuffer* buffer, const RectF& box, const std::string& label,
                                    std::optional<double> confidence) {
  std::optional<Region> region = add_region(buffer, box, label, 0);
  if (!region) return std::nullopt;
  if (confidence) set_confidence(region->meta, *confidence);
  analytics::ensure_entry(*region, buffer);
  return region;
}

void add_details(Region& region, GstBuffer* buffer, const Details& details) {
  const auto& [keypoints, attributes, embedding, mask] = details;
  if (details.empty()) return;
  ensure_region_meta(region, buffer);
  if (!keypoints.empty()) params::write_keypoints(fresh_param(region, params::kKeypoints), keypoints);
  if (!attributes.empty()) {
    std::vector<Attribute> all = attributes_of(region);
    for (const Attribute& attribute : attributes) {
      const auto old = std::ranges::find(all, attribute.name, &Attribute::name);
      if (old == all.end() && all.size() == kMaxAttributes) continue;
      analytics::set_class(region, buffer, attribute, old != all.end() ? &*old : nullptr);
      set_attribute(all, attribute);
    }
    params::write_attributes(fresh_param(region, params::kAttributes), all);
  }
  if (!embedding.empty() && embedding.size() <= kMaxEmbeddingLength) {
    params::write_embedding(fresh_param(region, params::kEmbedding), embedding);
  }
  if (mask && is_sound_mask(mask->size, mask->place) &&
      std::ssize(mask->coverage) == mask->size.width * mask->size.height) {
    params::write_mask(fresh_param(region, params::kMask), *mask);
    analytics::set_mask(region, buffer, *mask);
  }
}

void assign_track(Region& region, GstBuffer* buffer, std::int64_t track) {
  ensure_region_meta(region, buffer);
  set_track(region.meta, track);
  analytics::set_track(region, buffer, track);
}

void mark_predicted(Region& region, GstBuffer* buffer, const RectF& possible) {
  ensure_region_meta(region, buffer);
  params::write_box(fresh_param(region, params::kPredicted), is_sound(possible) ? possible : region.exact);
}

std::optional<RectF> possible_box_of(const Region& region) {
  const GstStructure* param = params::find(region.meta, params::kPredicted);
  const std::optional<RectF> possible = param != nullptr ? params::read_box(param) : std::nullopt;
  if (!possible) return std::nullopt;
  // An application may have moved the detection's own box since.
  const RectF& box = region.exact;
  const bool holds_box = possible->x <= box.x && possible->y <= box.y && possible->right() >= box.right() &&
                         possible->bottom() >= box.bottom();
  return holds_box ? *possible : enclose(*possible, box);
}

void mark_skipped(GstBuffer* buffer) {
  if (!was_skipped(buffer)) gst_buffer_add_custom_meta(buffer, kSkippedMeta);
}

bool was_skipped(GstBuffer* buffer) { return gst_buffer_get_custom_meta(buffer, kSkippedMeta) != nullptr; }

}  // namespace hipcv::gst

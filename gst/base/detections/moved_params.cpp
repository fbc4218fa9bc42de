#include "gst/base/detections/moved_params.hpp"

#include <cmath>
#include <string_view>

#include "common/detections/moving.hpp"
#include "common/geometry/tracing.hpp"
#include "gst/base/detections/detail_params.hpp"

namespace hipcv::gst::params {
namespace {

/// This field of a mask param identifies the samples from which a motion has made the present ones.
constexpr const char* kOrigin = "origin";

guint64 origin_of(const GstStructure* param, const Mask& mask) {
  guint64 origin = 0;
  if (gst_structure_get_uint64(param, kOrigin, &origin)) return origin;
  return std::hash<std::string_view>()(
      {reinterpret_cast<const char*>(mask.coverage.data()), mask.coverage.size()});
}

void move_keypoints(GstStructure* param, const PointMap& motion) {
  std::vector<Keypoint> keypoints = read_keypoints(param);
  for (Keypoint& keypoint : keypoints) keypoint = moved(keypoint, motion);
  if (!keypoints.empty()) write_keypoints(param, keypoints);
}

void move_mask(GstStructure* param, const PointMap& motion) {
  const std::optional<Mask> outline = read_mask_outline(param);
  if (!outline) return;
  if (const std::optional<RectF> place = moved_place(outline->place, outline->size, motion)) {
    return write_box(param, *place);
  }
  const std::optional<Mask> mask = read_mask(param);
  if (!mask) return;
  gst_structure_set(param, kOrigin, G_TYPE_UINT64, origin_of(param, *mask), nullptr);
  // A mask that has left the frame still says that nothing in the frame is the object.
  write_mask(param, moved(*mask, motion).value_or(Mask{{1, 1}, {0}, {0, 0, 1, 1}}));
}

void move_prediction(GstStructure* param, const Region& region, const PointMap& motion) {
  const std::optional<RectF> possible = read_box(param);
  if (!possible) return;
  const bool is_affine = !motion.map && motion.forward.is_affine();
  const std::optional<RectF> image =
      is_affine ? transformed(*possible, motion.forward) : follow_exactly(motion, *possible);
  write_box(param, image && is_sound(*image) ? *image : region.exact);
}

/// A malformed param is copied as it is.
Owned<GstStructure> moved_copy(const GstStructure* param, const Region& region, const PointMap& motion) {
  Owned<GstStructure> copy(gst_structure_copy(param));
  const std::string_view name = gst_structure_get_name(param);
  if (name == kKeypoints) move_keypoints(copy.get(), motion);
  if (name == kMask) move_mask(copy.get(), motion);
  if (name == kPredicted) move_prediction(copy.get(), region, motion);
  return copy;
}

bool are_same_keypoints(const GstStructure* a, const GstStructure* b) {
  return std::ranges::equal(read_keypoints(a), read_keypoints(b), [](const Keypoint& p, const Keypoint& q) {
    return std::hypot(p.place.x - q.place.x, p.place.y - q.place.y) < kOnBoundary &&
           p.confidence == q.confidence;
  });
}

bool are_same_mask(const GstStructure* a, const GstStructure* b) {
  const std::optional<Mask> first = read_mask(a);
  const std::optional<Mask> second = read_mask(b);
  return first && second && origin_of(a, *first) == origin_of(b, *second);
}

void merge_attributes(const GstStructure* earlier, GstStructure* later) {
  std::vector<Attribute> all = read_attributes(earlier);
  if (all.empty()) return;
  for (Attribute& attribute : read_attributes(later)) set_attribute(all, std::move(attribute));
  write_attributes(later, all);
}

}  // namespace

void copy_moved(const Region& region, GstVideoRegionOfInterestMeta* to, const PointMap& motion) {
  for (const GList* item = region.meta->params; item != nullptr; item = item->next) {
    gst_video_region_of_interest_meta_add_param(
        to, moved_copy(static_cast<const GstStructure*>(item->data), region, motion).release());
  }
  restate_subpixel_box(to, region.exact, motion.to);
}

void copy_known(const Region& region, GstVideoRegionOfInterestMeta* to, const PointMap& motion) {
  for (const char* name :
       {"detection", "object_id", kKeypoints, kAttributes, kEmbedding, kMask, kPredicted}) {
    if (const GstStructure* param = find(region.meta, name)) replace(to, moved_copy(param, region, motion));
  }
  restate_subpixel_box(to, region.exact, motion.to);
}

List take_all(GstVideoRegionOfInterestMeta* meta) {
  List taken;
  if (meta == nullptr) return taken;
  taken.reserve(g_list_length(meta->params));
  for (const GList* item = meta->params; item != nullptr; item = item->next) {
    taken.emplace_back(static_cast<GstStructure*>(item->data));
  }
  g_list_free(std::exchange(meta->params, nullptr));
  return taken;
}

void merge_earlier(List earlier, GstVideoRegionOfInterestMeta* meta) {
  List lost;
  lost.reserve(earlier.size());
  for (Owned<GstStructure>& param : earlier) {
    const std::string_view name = gst_structure_get_name(param.get());
    GstStructure* later = find(meta, gst_structure_get_name(param.get()));
    if (later == nullptr) {
      lost.push_back(std::move(param));
    } else if (name == kAttributes) {
      merge_attributes(param.get(), later);
    } else if ((name == kKeypoints && are_same_keypoints(param.get(), later)) ||
               (name == kMask && are_same_mask(param.get(), later))) {
      replace(meta, std::move(param));
    }
  }
  // These are added last, since several may have one name.
  for (Owned<GstStructure>& param : lost) gst_video_region_of_interest_meta_add_param(meta, param.release());
}

}  // namespace hipcv::gst::params

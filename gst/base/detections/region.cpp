#include "gst/base/detections/region.hpp"

#include <cmath>
#include <cstring>
#include <utility>

#include "common/geometry/tracing.hpp"
#include "gst/base/detections/analytics.hpp"
#include "gst/base/detections/details.hpp"

namespace hipcv::gst {
namespace {

constexpr glong kLongestLabel = 256;
constexpr std::array kEdgeFields{"x_min", "y_min", "x_max", "y_max"};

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

/// For a prediction whose own box has left the frame, this returns the nearest strip of its larger box, a
/// pixel wide, if any of that box is still in view.
std::optional<RectF> remnant_of(const Region& region, const PointMap& motion) {
  const std::optional<RectF> possible = possible_box_of(region);
  const std::optional<RectF> room = possible ? follow_exactly(motion, *possible) : std::nullopt;
  if (!room || room->empty()) return std::nullopt;
  const bool is_affine = !motion.map && motion.forward.is_affine();
  const RectF box = is_affine ? transformed(region.exact, motion.forward) : RectF{room->x, room->y, 0, 0};
  const Point low{std::max(room->x, std::min(box.x, room->right() - 1)),
                  std::max(room->y, std::min(box.y, room->bottom() - 1))};
  return RectF::between(low, {std::min(room->right(), std::max(box.right(), low.x + 1)),
                              std::min(room->bottom(), std::max(box.bottom(), low.y + 1))});
}

}  // namespace

std::string printable(const char* text) {
  const Owned<gchar> valid(g_utf8_make_valid(text, static_cast<gssize>(strnlen(text, 4 * kLongestLabel))));
  return {valid.get(),
          g_utf8_offset_to_pointer(valid.get(), std::min(g_utf8_strlen(valid.get(), -1), kLongestLabel))};
}

std::string Region::printable_label() const { return printable(label()); }

std::optional<double> Region::stated_confidence() const {
  const std::optional<double> stated =
      field_of(meta, "detection", "confidence", G_TYPE_DOUBLE, g_value_get_double);
  return stated || relations == nullptr ? stated : analytics::confidence_of(*this);
}

std::optional<std::int64_t> Region::track() const {
  const std::optional<std::int64_t> stated = whole_field("object_id", "id");
  return stated || relations == nullptr ? stated : analytics::track_of(*this);
}

std::optional<std::int64_t> Region::whole_field(const char* param, const char* field) const {
  return field_of(meta, param, field, G_TYPE_INT64, g_value_get_int64);
}

void Region::follow(const PointMap& motion) {
  std::optional<RectF> image = follow_exactly(motion, exact);
  if (!image) image = remnant_of(*this, motion);
  is_dropped = is_dropped || !image;
  if (!image) return;
  const bool has_spread = reach != box || RectF::of(box) != exact;
  const bool is_affine = !motion.map && motion.forward.is_affine();
  uncut = is_affine ? transformed(uncut, motion.forward) : guess_uncut(*image, motion.to);
  exact = *image;
  box = exact.pixels();
  reach = has_spread ? motion.follow(reach).value_or(box) : box;
}

RectF guess_uncut(const RectF& box, Size frame) {
  const auto is_at = [](double edge, int place) { return std::abs(edge - place) < kOnBoundary; };
  const bool left = is_at(box.x, 0);
  const bool top = is_at(box.y, 0);
  const bool right = is_at(box.right(), frame.width);
  const bool bottom = is_at(box.bottom(), frame.height);
  if (!left && !top && !right && !bottom) return box;

  // The box is mirrored in each edge that it meets, and then grown until its ellipse takes in the corners on
  // those edges. The factors are what a box in a corner needs, and one that spans the frame.
  const double growth = (left && right) || (top && bottom) ? 1.42 : 1.21;
  const auto span = [&](double start, double length, bool meets_start, bool meets_end) {
    const bool is_mirrored = meets_start != meets_end;
    const double middle = start + (!is_mirrored ? length / 2 : meets_end ? length : 0);
    const double half = growth * (is_mirrored ? length : length / 2);
    return std::pair(middle - half, 2 * half);
  };
  const auto [x, width] = span(box.x, box.width, left, right);
  const auto [y, height] = span(box.y, box.height, top, bottom);
  return {x, y, width, height};
}

std::optional<RectF> stated_subpixel_box(GstVideoRegionOfInterestMeta* meta, Size frame) {
  std::array<double, kEdgeFields.size()> edges{};
  for (std::size_t i = 0; i < edges.size(); ++i) {
    const auto share = field_of(meta, "detection", kEdgeFields[i], G_TYPE_DOUBLE, g_value_get_double);
    if (!share || !std::isfinite(*share)) return std::nullopt;
    edges[i] = *share * (i % 2 == 0 ? frame.width : frame.height);
  }
  return RectF::between({edges[0], edges[1]}, {edges[2], edges[3]});
}

void restate_subpixel_box(GstVideoRegionOfInterestMeta* meta, const RectF& box, Size frame) {
  if (!stated_subpixel_box(meta, frame) || frame == Size{}) return;
  const std::array shares{box.x / frame.width, box.y / frame.height, box.right() / frame.width,
                          box.bottom() / frame.height};
  GstStructure* fields = gst_video_region_of_interest_meta_get_param(meta, "detection");
  for (std::size_t i = 0; i < shares.size(); ++i) {
    gst_structure_set(fields, kEdgeFields[i], G_TYPE_DOUBLE, shares[i], nullptr);
  }
}

std::optional<Region> add_region(GstBuffer* buffer, const RectF& box, const std::string& label, int id) {
  const Rect pixels = box.pixels();
  const Rect kept = intersect(pixels, {0, 0, G_MAXINT, G_MAXINT});
  if (kept.empty() && !pixels.empty()) return std::nullopt;
  const RectF uncut = intersect(box, RectF::of(pixels));  // This limits the size of a huge box
  GstVideoRegionOfInterestMeta* meta = gst_buffer_add_video_region_of_interest_meta(
      buffer, printable(label.c_str()).c_str(), kept.x, kept.y, kept.width, kept.height);
  meta->id = id;
  Region region{kept, intersect(uncut, RectF::of(kept)), uncut, meta->roi_type, id, meta};
  region.reach = kept;
  return region;
}

void set_confidence(GstVideoRegionOfInterestMeta* region, double confidence) {
  gst_video_region_of_interest_meta_add_param(
      region, gst_structure_new("detection", "confidence", G_TYPE_DOUBLE, confidence, nullptr));
}

void set_track(GstVideoRegionOfInterestMeta* region, std::int64_t track) {
  GstStructure* fields = gst_video_region_of_interest_meta_get_param(region, "object_id");
  if (fields == nullptr) {
    fields = gst_structure_new_empty("object_id");
    gst_video_region_of_interest_meta_add_param(region, fields);
  }
  if (std::in_range<gint>(track)) {
    gst_structure_set(fields, "id", G_TYPE_INT, static_cast<gint>(track), nullptr);
  } else {
    gst_structure_set(fields, "id", G_TYPE_INT64, track, nullptr);
  }
}

}  // namespace hipcv::gst

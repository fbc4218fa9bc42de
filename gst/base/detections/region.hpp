// One detection, whether it is in a GstVideoRegionOfInterestMeta, in a GstAnalytics entry, or in both.
#pragma once

#include <gst/video/gstvideometa.h>

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "common/geometry/point_map.hpp"
#include "common/geometry/rect_f.hpp"

namespace hipcv::gst {

/// It lasts as long as the buffer's metas stay as they are.
struct Region {
  /// In whole pixels. A coordinate that wrapped around on its way into an unsigned field is negative again
  /// here. For a slanting box it is the upright one that holds it.
  Rect box;
  RectF exact;  ///< Before rounding
  RectF uncut;  ///< With whatever a frame's edge has cut off, or a generous guess at that
  GQuark type = 0;
  int id = 0;
  GstVideoRegionOfInterestMeta* meta = nullptr;  ///< Null if only GstAnalytics has it
  GstMeta* relations = nullptr;                  ///< Null unless GstAnalytics has it
  guint entry = 0;                               ///< Its id in `relations`
  int index = 0;                                 ///< Its place among the frame's detections
  /// The pixels that may show some of it. Each resampling spreads it to the whole of the pixels on its edge.
  Rect reach{};
  bool is_dropped = false;  ///< For copy_regions() and prune_regions()

  const char* label() const { return type != 0 ? g_quark_to_string(type) : ""; }

  /// The label as valid UTF-8, cut to its limit.
  std::string printable_label() const;

  /// The `confidence` of the `detection` param, in any type of number, or else the entry's. Without one, a
  /// region counts as sure.
  std::optional<double> stated_confidence() const;
  double confidence() const { return stated_confidence().value_or(1); }

  /// The `id` of the `object_id` param, as in DL Streamer, or else that of a related tracking entry.
  std::optional<std::int64_t> track() const;

  /// A field of a param, as any type that it converts to.
  std::optional<std::int64_t> whole_field(const char* param, const char* field) const;

  /// Whether the region meta names the GstAnalytics entry by its id, as DL Streamer's do.
  bool is_paired_by_id() const {
    return meta != nullptr && relations != nullptr && std::cmp_equal(id, entry);
  }

  /// Moves it with the pixels, or drops it if none of them arrives.
  void follow(const PointMap& motion);

  /// Gives it the other's boxes.
  void move_to(const Region& other) {
    box = other.box;
    exact = other.exact;
    uncut = other.uncut;
    reach = other.reach;
  }
};

using Regions = std::vector<Region>;

/// A box that ends on the frame's edge may have been cut there. This gives one whose ellipse holds that of
/// any box that it might have been cut from.
RectF guess_uncut(const RectF& box, Size frame);

/// The box that `x_min` to `y_max` of the `detection` param give, as shares of the frame, if it has them.
std::optional<RectF> stated_subpixel_box(GstVideoRegionOfInterestMeta* meta, Size frame);

/// Brings those four fields up to date, if it has them.
void restate_subpixel_box(GstVideoRegionOfInterestMeta* meta, const RectF& box, Size frame);

/// Adds a region meta. It cannot hold a negative corner, so what lies above or left of the frame is cut off.
/// Nothing is added if that is all of it.
std::optional<Region> add_region(GstBuffer* buffer, const RectF& box, const std::string& label, int id);
void set_confidence(GstVideoRegionOfInterestMeta* region, double confidence);
void set_track(GstVideoRegionOfInterestMeta* region, std::int64_t track);

}  // namespace hipcv::gst

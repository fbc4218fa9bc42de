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

/// A region points into its buffer's metas, so it is valid only until those change.
struct Region {
  /// The box in whole pixels. A negative coordinate that wrapped around in an unsigned field is negative
  /// again here. For a rotated box, this is the upright box that holds it.
  Rect box;
  RectF exact;  ///< The box before rounding
  RectF uncut;  ///< The box with whatever a frame's edge has cut off, or a generous guess at that
  GQuark type = 0;
  int id = 0;
  GstVideoRegionOfInterestMeta* meta = nullptr;  ///< This is null if only GstAnalytics has the region
  GstMeta* relations = nullptr;                  ///< This is null unless GstAnalytics has the region
  guint entry = 0;                               ///< The region's id in `relations`
  int index = 0;                                 ///< The region's place among the frame's detections
  /// The pixels that may show some of the object. Each resampling spreads it over the pixels on its edge.
  Rect reach{};
  bool is_dropped = false;  ///< If set, copy_regions() and prune_regions() leave it out
  /// We have paired the meta with the entry ourselves, so its id is its own, even if it equals the entry's.
  bool keeps_id = false;
  /// For a copy that a border has made, this is how it has moved. copy_regions() moves its details by it.
  const PointMap* own_motion = nullptr;

  const char* label() const { return type != 0 ? g_quark_to_string(type) : ""; }

  /// Returns the label as valid UTF-8, cut to 256 characters.
  std::string printable_label() const;

  /// Returns `confidence` from the `detection` param or the GstAnalytics entry. A missing one counts as 1.
  std::optional<double> stated_confidence() const;
  double confidence() const { return stated_confidence().value_or(1); }

  /// Returns `id` from the `object_id` param, as in DL Streamer, or else from a related tracking entry.
  std::optional<std::int64_t> track() const;

  /// Returns a field of a param as an integer, if it can be converted to one.
  std::optional<std::int64_t> whole_field(const char* param, const char* field) const;

  /// Returns whether the region meta names the GstAnalytics entry by its id, as DL Streamer's do.
  bool is_paired_by_id() const {
    return meta != nullptr && relations != nullptr && !keeps_id && std::cmp_equal(id, entry);
  }

  /// Moves the region with the pixels, or drops it if all of them leave the frame.
  void follow(const PointMap& motion);

  /// Copies the boxes of another region.
  void move_to(const Region& other) {
    box = other.box;
    exact = other.exact;
    uncut = other.uncut;
    reach = other.reach;
  }
};

using Regions = std::vector<Region>;

/// A box that ends on the frame's edge may have been cut there. This returns a box whose ellipse holds the
/// ellipse of any box that it might have been cut from.
RectF guess_uncut(const RectF& box, Size frame);

/// Returns text as valid UTF-8, cut to 256 characters.
std::string printable(const char* text);

/// Returns the box that the `detection` param gives in `x_min` to `y_max`, as fractions of the frame.
std::optional<RectF> stated_subpixel_box(GstVideoRegionOfInterestMeta* meta, Size frame);

/// Updates `x_min` to `y_max` in the `detection` param, if the meta has them.
void restate_subpixel_box(GstVideoRegionOfInterestMeta* meta, const RectF& box, Size frame);

/// Adds a region meta. It cannot hold a negative corner, so what lies above or left of the frame is cut off.
/// Nothing is added if that is all of it.
std::optional<Region> add_region(GstBuffer* buffer, const RectF& box, const std::string& label, int id);
void set_confidence(GstVideoRegionOfInterestMeta* region, double confidence);
void set_track(GstVideoRegionOfInterestMeta* region, std::int64_t track);

}  // namespace hipcv::gst

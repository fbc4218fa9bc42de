// Detections: those of GstVideoRegionOfInterestMeta and, where there is GstAnalytics, of its relation meta.
#pragma once

#include <gst/video/gstvideometa.h>

#include <optional>
#include <string>
#include <vector>

#include "common/motion.hpp"
#include "gst/base/element.hpp"

namespace hipcv::gst {

/// The most regions that an element draws or works on in one frame.
inline constexpr int kMaxRegions = 10000;

/// The most that a `margin` property may be.
inline constexpr double kMostMargin = 10;

/// It lasts as long as the buffer's metas stay as they are.
struct Region {
  /// A coordinate that wrapped around on its way into an unsigned field is negative again here.
  /// For a slanting box it is the upright one that holds it.
  Rect box;
  GQuark type = 0;
  int id = 0;
  GstVideoRegionOfInterestMeta* meta = nullptr;  ///< Null for GstAnalytics
  GstMeta* relations = nullptr;                  ///< Only for GstAnalytics
  bool is_dropped = false;                       ///< For copy_regions() and prune_regions()

  const char* label() const { return type != 0 ? g_quark_to_string(type) : ""; }

  /// The label as valid UTF-8, cut to its limit.
  std::string printable_label() const;

  /// The `confidence` of the `detection` param, in any type of number. Without one, a region counts as sure.
  std::optional<double> stated_confidence() const;
  double confidence() const { return stated_confidence().value_or(1); }

  /// The `id` of the `object_id` param, as in DL Streamer, or that of a related tracking entry.
  std::optional<std::int64_t> track() const;

  /// A field of a param, as any type that it converts to.
  std::optional<std::int64_t> whole_field(const char* param, const char* field) const;

  void move_to(const std::optional<Rect>& place) {
    is_dropped = !place;
    box = place.value_or(box);
  }
};

using Regions = std::vector<Region>;

bool holds_regions(GType api);

/// In the order that they were added, those of GstAnalytics last. A `roi_label` that is empty or "*" selects
/// all.
Regions regions_of(GstBuffer* buffer, const std::string& roi_label = {});

/// Keeps the first ones, with a warning. `fate` completes "the rest".
void cut_to_limit(Regions& regions, Element& element, const char* fate, std::size_t limit = kMaxRegions);

/// Adds to `to` all regions_of() `from` that are not dropped, with their boxes as they now are, and with all
/// that belongs to them. `motion` is how the picture has moved.
void copy_regions(const Regions& regions, GstBuffer* from, GstBuffer* to, const Motion& motion);

/// Takes the dropped ones of all its regions_of() off a writable buffer.
void prune_regions(const Regions& regions, GstBuffer* buffer);

/// The meta cannot hold a negative corner, so what lies above or left of the frame is cut off. Null if that
/// is all.
GstVideoRegionOfInterestMeta* add_region(GstBuffer* buffer, const Rect& box, const std::string& label,
                                         int id);
void set_confidence(GstVideoRegionOfInterestMeta* region, double confidence);
void set_track(GstVideoRegionOfInterestMeta* region, std::int64_t track);

}  // namespace hipcv::gst

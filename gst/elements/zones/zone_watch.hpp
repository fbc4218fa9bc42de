// What hipcvzones keeps for a stream: its zones, their counts and its file of events.
#pragma once

#include <functional>

#include "gst/base/detections/regions.hpp"
#include "gst/base/object/element.hpp"
#include "gst/elements/tracking/step_clock.hpp"
#include "gst/elements/zones/event_log.hpp"

namespace hipcv::gst {

struct ZoneSettings : zones::Params {
  std::vector<double> line;
  std::vector<double> polygon;
  std::string location;
  std::string roi_label;
  std::string events;
  std::string source;
  bool posts_messages = true;
  bool filter = false;
  bool draw = false;

  bool has_zones() const { return !line.empty() || !polygon.empty() || !location.empty(); }

  /// Returns the zones that `line` and `polygon` give.
  Result<zones::Zones> listed_zones() const;
};

class ZoneWatch final : public StreamState {
 public:
  /// Reads and opens the files of new settings, and adopts them if `prepare` then succeeds too. A file that
  /// was in use already stays as it is.
  Status configure(const ZoneSettings& next, Element& element, const std::function<Status()>& prepare);

  /// Counts a frame's objects. With `filter`, it may replace the buffer with one that has fewer detections.
  Status watch(Owned<GstBuffer>& buffer, Size size, const GstVideoInfo& video, Element& element);

  /// Reports that every object has left.
  Status end_tracks(zones::Reason reason, Element& element);

  const zones::Counter& counter() const { return counter_; }

 private:
  Result<zones::Zones> zones_for(const ZoneSettings& next) const;
  Status report(std::span<const zones::Event> events, Element& element);
  void warn_of_unseen_zones(Size size, Element& element) const;
  void warn_of_missing_ids(Element& element);
  void drop_outsiders(Owned<GstBuffer>& buffer, const Regions& selected, Detections& all, Size size) const;

  ZoneSettings settings_;
  zones::Counter counter_;
  EventLog log_;
  StepClock clock_;
  GstClockTime pts_ = GST_CLOCK_TIME_NONE;  ///< The last frame's stream time
  bool has_new_zones_ = false;
  bool has_seen_ids_ = false;
  int frames_without_ids_ = 0;  ///< This counts frames with detections, until one has an id
};

}  // namespace hipcv::gst

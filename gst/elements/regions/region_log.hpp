// A stream's region files: the one that it plays, and the one that it records.
#pragma once

#include <fstream>
#include <string>

#include "gst/base/detections/regions.hpp"
#include "gst/elements/regions/player.hpp"

namespace hipcv::gst {

class RegionLog final : public StreamState {
 public:
  /// Either path may be empty. A file that is open already stays as it is. On failure nothing has changed.
  Status open(const std::string& location, const std::string& dump, const Element& element);

  /// Call it for each frame, before the two below.
  void advance(const Subject& frame);

  /// Attaches the file's boxes, and adds them to `regions`. `label` is for boxes that have none.
  Status play(const Subject& frame, const std::string& label, Regions& regions);

  /// The line is with the system when this returns.
  Status record(const Subject& frame, const Detections& detections);

  void interrupt(GstEventType cause) override;

 private:
  StreamClock clock_;
  FrameTime time_;  ///< Of the frame in hand

  std::string location_;
  FrameCounter played_;
  std::unique_ptr<RegionPlayer> player_;

  std::string dump_;
  FrameCounter recorded_;  ///< It counts on through a loop, so that each pass has lines of its own
  std::ofstream file_;
};

}  // namespace hipcv::gst

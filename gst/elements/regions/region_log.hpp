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

  /// Counts a frame. Call this for each frame, before play() and record().
  void advance(const AnnotatedFrame& frame);

  /// Attaches the file's boxes, and adds them to `regions`. `label` is for boxes that have none.
  Status play(const AnnotatedFrame& frame, const std::string& label, Regions& regions);

  /// Writes the frame's line to the dump file, and flushes it.
  Status record(const AnnotatedFrame& frame, const Detections& detections);

  void interrupt(GstEventType cause) override;

 private:
  StreamClock clock_;
  FrameTime time_;  ///< The time of the current frame

  std::string location_;
  FrameCounter played_;
  std::unique_ptr<RegionPlayer> player_;

  std::string dump_;
  FrameCounter recorded_;  ///< This counts on through a loop, so that each pass has its own lines
  std::ofstream file_;
};

}  // namespace hipcv::gst

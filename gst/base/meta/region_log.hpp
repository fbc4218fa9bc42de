// A stream's region files: the one that it plays, the one that it records, and which frame it has reached.
#pragma once

#include <fstream>
#include <string>

#include "gst/base/annotator.hpp"
#include "kernels/regions/recording.hpp"

namespace hipcv::gst {

class RegionLog final : public StreamState {
 public:
  /// Either path may be empty. A file that is open already stays as it is. On failure nothing has changed.
  Status open(const std::string& location, const std::string& dump, const Element& element);

  /// Call it for each frame, before the two below.
  void advance(const Subject& frame);

  /// `label` is for boxes that have none.
  void play(const Subject& frame, const std::string& label) const;

  /// The line is with the system when this returns.
  Status record(const Subject& frame);

  void interrupt(GstEventType cause) override {
    was_flushed_ = was_flushed_ || cause == GST_EVENT_FLUSH_STOP;
  }

 private:
  std::string location_;
  regions::Recording recording_;
  std::string dump_;
  std::ofstream file_;

  std::int64_t frame_ = -1;
  double first_time_ = 0;  ///< Frame 0's stream time, in frames
  bool was_flushed_ = false;
};

}  // namespace hipcv::gst

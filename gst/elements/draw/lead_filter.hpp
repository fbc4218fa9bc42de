// The Filter of hipcvredact. It reads each frame's detections on arrival, and holds the frame until `lead`
// later ones have been read too. Its operator must derive from RedactSettings.
#pragma once

#include <deque>

#include "gst/base/delaying_filter.hpp"
#include "gst/elements/draw/redact_state.hpp"

namespace hipcv::gst {

class LeadFilter final : public DelayingFilter {
 public:
  using DelayingFilter::DelayingFilter;

 private:
  struct HeldFrame {
    Owned<GstBuffer> buffer;
    std::vector<Owned<GstEvent>> events{};  ///< These came after it
  };

  GstFlowReturn generate_output(GstBuffer** output) override;
  bool sink_event(Owned<GstEvent> event) override;
  Status prepare(const SharedSettings& next, GstCaps* caps) override;
  void reset() override;

  bool is_holding() override { return !frames_.empty(); }
  void hold(Owned<GstEvent> event) override { frames_.back().events.push_back(std::move(event)); }
  std::vector<Owned<GstEvent>> take_due_events() override { return std::exchange(due_events_, {}); }
  GstFlowReturn next_drained(Owned<GstBuffer>& output) override;
  void discard() override;
  GstClockTime latency() const override { return frame_period(plan()->in().video) * most_buffers_held(); }
  guint most_buffers_held() const override { return plan()->op()->as<RedactSettings>().delay(); }

  /// Changes both `frames_` and the state. An exception drops every frame, so that none gets another's boxes.
  template <class Change>
  void in_step(const Change& change);

  Owned<GstBuffer> take_oldest();
  GstFlowReturn redact_oldest(bool is_draining, GstBuffer** output);

  std::deque<HeldFrame> frames_;
  std::vector<Owned<GstEvent>> due_events_;
  guint delay_ = 0;  ///< The delay in frames with which those in `frames_` were read
};

}  // namespace hipcv::gst

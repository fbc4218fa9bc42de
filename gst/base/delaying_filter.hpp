// A Filter that holds frames back until later ones have arrived. It keeps events in their place among the
// frames, sends what is held whenever the next frame will not follow from the last, and tells the pipeline of
// its latency and of the buffers that it holds.
#pragma once

#include <atomic>

#include "gst/base/filter.hpp"

namespace hipcv::gst {

inline bool has_flag(const GstEvent* event, GstEventTypeFlags flag) {
  return (gst_event_type_get_flags(event->type) & flag) != 0;
}

/// Returns the duration of a frame. If the caps have no frame rate, it is that of the slowest broadcast rate.
GstClockTime frame_period(const GstVideoInfo& video);

class DelayingFilter : public Filter {
 public:
  using Filter::Filter;

 protected:
  /// Returns whether any frame has yet to be sent.
  virtual bool is_holding() = 0;

  /// Keeps an event until the last frame that is held has been sent. It then becomes due.
  virtual void hold(Owned<GstEvent> event) = 0;
  virtual std::vector<Owned<GstEvent>> take_due_events() = 0;

  /// Makes the next output of the frames that are held, with no wait for later ones. It may make none.
  virtual GstFlowReturn next_drained(Owned<GstBuffer>& output) = 0;

  /// Releases every frame. Their events become due.
  virtual void discard() = 0;

  // These two are called only when there is a plan.
  virtual GstClockTime latency() const = 0;
  virtual guint most_buffers_held() const = 0;

  /// A subclass calls this for each input, and returns any error in place of taking that input.
  GstFlowReturn begin_input();

  /// Sends all the frames that are held, and their events.
  GstFlowReturn drain();

  /// Does the same where no error can be returned. The next begin_input() returns it.
  void drain_between_buffers();

  void send_due_events();

  bool sink_event(Owned<GstEvent> event) override;
  bool query(GstPadDirection direction, GstQuery* query) override;
  void reset() override;

 private:
  bool ends_run(GstEvent* event) const;
  void update_latency();

  GstFlowReturn drain_error_ = GST_FLOW_OK;
  std::atomic<GstClockTime> latency_ = 0;
};

}  // namespace hipcv::gst

// The class behind hipcvmix. It makes frames by a clock of its own, from whatever each input shows at the
// time.
#pragma once

#include <map>

#include "gst/elements/layout/placement.hpp"

namespace hipcv::gst {

class Compositor final : public Aggregator {
 public:
  static constexpr int kMaxInputs = 256;

  using Aggregator::Aggregator;

  static std::vector<PadDescription> pads(const MixSettings& defaults);
  static void init_class(GstAggregatorClass* klass);

 private:
  /// Where an input's picture is, for pointer events.
  struct Target {
    Owned<GstPad> pad;
    Rect place;
    Size size;
  };

  std::shared_ptr<const MixSettings> op() const {
    return std::static_pointer_cast<const MixSettings>(settings());
  }

  // Pads, events and queries
  GstAggregatorPad* request_pad(GstPadTemplate* pad_template, const char* name) override;
  bool keep_unlinked_settings(GstPad* pad);
  bool is_main_input(const SinkPad& /*sink*/) const override { return false; }
  guint buffers_kept(const SinkPad& sink) const override { return Aggregator::buffers_kept(sink) + 1; }
  bool sink_event(GstAggregatorPad* pad, Owned<GstEvent> event) override;
  bool src_event(Owned<GstEvent> event);
  bool src_query(GstQuery* query);
  bool send_pointer(GstEvent* event, Point pointer);
  void note_lateness(GstEvent* qos);
  GstSample* peek_sample(GstAggregatorPad* pad);
  GstSegment output_segment() const;

  // Starting and stopping
  bool start_mixing();
  GstFlowReturn flush();
  bool renegotiate();
  Status prepare(const SharedSettings& next, GstCaps* caps) override;
  void reset() override;

  // One output
  GstClockTime next_time() override;
  GstFlowReturn aggregate(const SinkPads& sinks, bool timeout) override;
  bool adopt_settings_at(const SinkPads& sinks, GstClockTime stream_time);
  GstFlowReturn update_caps(const SinkPads& sinks);
  GstFlowReturn choose_frames(const SinkPads& sinks, const OutputTime& time, bool timeout);
  bool is_too_late(const OutputTime& time);
  GstFlowReturn push_frame(const SinkPads& sinks, const OutputTime& time);
  mix::Input input_for(const MixPad& pad, const OutputTime& time);
  GstFlowReturn draw(std::span<const MixPad> pads, const OutputTime& time, Owned<GstBuffer>& output);
  void add_detections(std::span<const MixPad> pads, GstBuffer* output);

  // These belong to the aggregating thread.
  OutputClock clock_;
  Owned<GstCaps> caps_;
  CapsInfo out_;
  ProcessorCache processors_;
  std::size_t pads_in_caps_ = 0;  ///< How many pads there were when the caps were chosen
  guint64 frames_made_ = 0;
  guint64 frames_dropped_ = 0;
  bool has_staggered_detectors_ = false;

  // Other threads use these too.
  std::atomic<bool> needs_caps_ = true;
  std::atomic<GstClockTime> period_ = 0;
  std::atomic<GstClockTime> earliest_time_ = 0;  ///< Downstream would drop a frame that starts before this.
  std::mutex shared_mutex_;                      ///< It guards the next two.
  std::vector<Target> targets_;
  std::map<std::string, std::shared_ptr<const MixPadSettings>> unlinked_pads_;
};

}  // namespace hipcv::gst

// The base class of elements that run a MixOperator. Each frame of the first input gives one output, with its
// caps, times and metas. Each other input supplies the frame that it shows at that moment.
#pragma once

#include <vector>

#include "gst/base/aggregator.hpp"

namespace hipcv::gst {

class Mixer;

class MixOperator : public KernelSettings {
 public:
  using BaseClass = Mixer;

  struct SinkTemplate {
    const char* name;
    FormatList formats;  ///< The kernel takes these. Frames of any other format are unpacked for it.
    /// Only the last pad may be optional, and it takes no other formats. Once requested it is needed, and its
    /// last frame stays after EOS.
    bool is_optional = false;
  };

  bool repeat_after_eos = false;

  virtual std::vector<SinkTemplate> sink_templates() const = 0;

  /// Fails if the inputs' sizes do not suit each other. At the start that is an error. Later it is a warning,
  /// since senders change their resolution, and plan() then stretches one of them.
  virtual Status check_sizes(std::span<const Layout> in) const = 0;

  /// Returns where the second input shows in the output, if it does. Its detections are moved there too.
  virtual std::optional<Rect> placement(Size first, Size second) const = 0;

  /// Plans for the inputs that have pads. The processor is used only while each of them has a frame and the
  /// second one shows. At other times the first input passes through unchanged.
  virtual PlannedProcessor plan(std::span<const Layout> in, const Executor& executor) const = 0;
};

class Mixer final : public Aggregator {
 public:
  explicit Mixer(Parts parts);

  static Properties properties();
  static std::vector<PadDescription> pads(const MixOperator& defaults);

 private:
  std::shared_ptr<const MixOperator> op() const {
    return std::static_pointer_cast<const MixOperator>(settings());
  }

  GstAggregatorPad* request_pad(GstPadTemplate* pad_template, const char* name) override;
  bool sink_event(GstAggregatorPad* pad, Owned<GstEvent> event) override;
  bool sink_query(GstAggregatorPad* pad, GstQuery* query) override;
  guint buffers_kept(const SinkPad& sink) const override;
  Status prepare(const SharedSettings& next, GstCaps* caps) override;
  void reset() override;

  GstClockTime next_time() override;
  GstFlowReturn aggregate(const SinkPads& sinks, bool timeout) override;
  bool catch_up(SinkPad& sink, GstClockTime time, bool timeout) const;
  Result<Processor*> processor_for(std::span<const PadBuffer> inputs);
  void merge_detections(const SinkPads& sinks, QueuedBuffer& output) const;
  GstFlowReturn mix(const SinkPads& sinks, QueuedBuffer first);

  std::vector<MixOperator::SinkTemplate> templates_;
  GstAggregatorPad* main_pad_ = nullptr;
  ProcessorCache processors_;
  bool has_mixed_ = false;
};

}  // namespace hipcv::gst

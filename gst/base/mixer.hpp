// The element that hosts a JointOperator. The first input leads: each of its frames gives one output, with
// its caps, times and metas, and each other input supplies the frame that it shows at that moment.
#pragma once

#include <vector>

#include "gst/base/aggregator.hpp"
#include "gst/base/operator.hpp"

namespace hipcv::gst {

class Mixer;

class JointOperator : public KernelSettings {
 public:
  using Host = Mixer;

  struct Inlet {
    const char* name;
    FormatList formats;
    /// A request pad, which comes last. Once it is there it is needed, and its last frame stays when it ends.
    bool is_optional = false;
  };

  bool repeat_after_eos = false;

  virtual std::vector<Inlet> inlets() const = 0;

  /// Fails if the inputs' sizes do not suit each other. At the start that is an error. Later it is a warning,
  /// since senders change their resolution, and plan() then stretches one of them.
  virtual Status check_sizes(std::span<const Layout> in) const = 0;

  /// Where the second input's pixels show in the output, if they do. Its detections go there too.
  virtual std::optional<Rect> placement(Size first, Size second) const = 0;

  /// A JointKernel, for the inputs that there are.
  virtual Planned plan(std::span<const Layout> in, const Executor& executor) const = 0;

  /// Called only when every input has a frame. Until then the first passes unchanged.
  virtual Effect begin_frame(Kernel& kernel, std::span<const Operand> inputs) const = 0;
};

class Mixer final : public Aggregator {
 public:
  explicit Mixer(Parts parts);

  static Properties properties();
  static std::vector<PadDescription> pads(const JointOperator& defaults);

 private:
  std::shared_ptr<const JointOperator> op() const {
    return std::static_pointer_cast<const JointOperator>(settings());
  }

  GstAggregatorPad* request_pad(GstPadTemplate* pad_template, const char* name) override;
  bool sink_event(GstAggregatorPad* pad, Owned<GstEvent> event) override;
  bool sink_query(GstAggregatorPad* pad, GstQuery* query) override;
  guint buffers_kept(const Feed& feed) const override;
  Status prepare(const SharedSettings& next, GstCaps* caps) override;
  void reset() override;

  GstClockTime next_time() override;
  GstFlowReturn aggregate(const Feeds& feeds, bool timeout) override;
  bool catch_up(Feed& feed, GstClockTime time, bool timeout) const;
  Result<Kernel*> kernel_for(std::span<const Operand> inputs, DeviceRunner* runner);
  void merge_detections(const Feeds& feeds, Arrival& output) const;
  GstFlowReturn mix(const Feeds& feeds, Arrival lead);

  std::vector<JointOperator::Inlet> inlets_;
  GstAggregatorPad* lead_pad_ = nullptr;

  /// The kernel, and what it was planned for.
  std::unique_ptr<Kernel> kernel_;
  std::vector<Layout> layouts_;
  DeviceRunner* runner_ = nullptr;
  bool has_mixed_ = false;
};

}  // namespace hipcv::gst

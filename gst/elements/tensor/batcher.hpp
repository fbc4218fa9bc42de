// The element that gathers frames of several streams into batched tensors.
//
// A round takes from each stream the frame, if there is one, that starts within a period of the earliest.
// The period is the fastest stream's. So every frame is used once, and none is repeated.
//
// In a live pipeline a round may go without a stream. The frames that should have been in it are then late. A
// late frame starts no round: the newest waits for the next one, and the rest are skipped.
#pragma once

#include "gst/base/aggregator.hpp"
#include "gst/elements/tensor/crops.hpp"

namespace hipcv::gst {

class Batcher;

struct BatchOperator : KernelSettings, BatchSettings {
  using Host = Batcher;

  Status check() const override { return tensor::check(*this); }
  bool sets_up_each_frame() const override { return true; }
};

class Batcher final : public Aggregator {
 public:
  using Aggregator::Aggregator;

  static std::vector<PadDescription> pads(const BatchOperator& defaults);
  static void init_class(GstAggregatorClass* klass);

 private:
  std::shared_ptr<const BatchOperator> op() const {
    return std::static_pointer_cast<const BatchOperator>(settings());
  }

  GstAggregatorPad* request_pad(GstPadTemplate* pad_template, const char* name) override;
  bool start_watching();
  GstFlowReturn flush();
  bool is_carried_on(const Feed& /*feed*/) const override { return false; }
  Status prepare(const SharedSettings& next, GstCaps* caps) override;
  void reset() override;

  GstClockTime next_time() override;
  GstFlowReturn aggregate(const Feeds& feeds, bool timeout) override;
  bool is_late(const Feed& feed, const Arrival& frame) const;
  bool set_late_frames_aside(const Feeds& feeds);
  void skip_held_frame(Feed& feed);
  GstClockTime next_start(const Feeds& feeds, const std::vector<Arrival>& waiting) const;
  bool is_overdue(GstClockTime start) const;
  Arrival take_frame(Feed& feed, Arrival next, GstClockTime start);
  Owned<GstCaps> caps_for(const Layout& layout) const;
  void survey(const Feeds& feeds);
  Layout layout_for(const BatchOperator& settings) const;
  GstFlowReturn announce_batches();
  GstFlowReturn push_batches(std::span<const Operand> frames, GstClockTime start);

  // What the streams add up to. A stream that ends or goes changes nothing, so that the caps stay.
  int streams_ = 0;
  Size first_size_;
  int rate_numerator_ = 0;
  int rate_denominator_ = 1;
  GstClockTime period_ = 0;  ///< 0 if no stream has a rate

  std::atomic<GstClockTime> last_start_ = 0;
  Port out_;
  Owned<GstCaps> caps_;
  std::unique_ptr<Kernel> kernel_;
  DeviceRunner* runner_ = nullptr;  ///< The kernel's
};

}  // namespace hipcv::gst

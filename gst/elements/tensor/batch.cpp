// gst-launch-1.0 videotestsrc ! hipcvbatch name=b width=160 height=120 type=uint8 layout=nhwc ! fakesink
//     videotestsrc num-buffers=1 ! b.
#include <algorithm>

#include "gst/base/aggregator.hpp"
#include "gst/base/caps/refusals.hpp"
#include "gst/elements/tensor/tensor_properties.hpp"

namespace hipcv::gst {
namespace {

class Batcher;

struct Batch final : KernelSettings, BatchSettings {
  using BaseClass = Batcher;

  static constexpr About kAbout{
      "hipcvbatch", "GstHipCvBatch", "Streams to one tensor", "Filter/Converter/Muxer/Video",
      "Converts, resizes and normalises one frame from each of several streams into a single batched tensor"};

  static Properties properties() { return tensor_properties(); }

  Status check() const override { return tensor::check(*this); }
  std::string warning() const override { return resize_warning(*this); }
};

std::vector<QueuedBuffer> peek_all(const SinkPads& sinks) {
  std::vector<QueuedBuffer> waiting;
  for (const SinkPad* sink : sinks) waiting.push_back(sink->peek());
  return waiting;
}

/// Gathers frames of several streams into batched tensors.
///
/// A round takes from each stream the frame, if there is one, that starts within a period of the earliest.
/// The period is the fastest stream's. So every frame is used once, and none is repeated.
///
/// In a live pipeline a round may go without a stream. The frames that should have been in it are then late.
/// A late frame starts no round: the newest waits for the next one, and the rest are skipped.
class Batcher final : public Aggregator {
 public:
  using Aggregator::Aggregator;

  static std::vector<PadDescription> pads(const Batch& defaults);
  static void init_class(GstAggregatorClass* klass);

 private:
  std::shared_ptr<const Batch> op() const { return std::static_pointer_cast<const Batch>(settings()); }

  GstAggregatorPad* request_pad(GstPadTemplate* pad_template, const char* name) override {
    return make_numbered_pad(pad_template, name);
  }
  bool start_watching();
  GstFlowReturn flush();
  bool is_main_input(const SinkPad& /*sink*/) const override { return false; }
  Status prepare(const SharedSettings& next, GstCaps* caps) override;
  void reset() override;

  GstClockTime next_time() override;
  GstFlowReturn aggregate(const SinkPads& sinks, bool timeout) override;
  bool is_late(const SinkPad& sink, const QueuedBuffer& frame) const;
  bool set_late_frames_aside(const SinkPads& sinks);
  void skip_held_frame(SinkPad& sink);
  GstClockTime next_start(const SinkPads& sinks, const std::vector<QueuedBuffer>& waiting) const;
  bool is_overdue(GstClockTime start) const;
  QueuedBuffer take_frame(SinkPad& sink, QueuedBuffer next, GstClockTime start);
  Owned<GstCaps> caps_for(const Layout& layout) const;
  void update_totals(const SinkPads& sinks);
  Layout layout_for(const Batch& settings) const;
  GstFlowReturn negotiate_batches();
  GstFlowReturn push_batches(std::span<const PadBuffer> frames, GstClockTime start);

  // These describe all the streams so far. A stream that ends changes nothing here, so the caps stay.
  int streams_ = 0;
  Size first_size_;
  int rate_numerator_ = 0;
  int rate_denominator_ = 1;
  GstClockTime period_ = 0;  ///< This is 0 if no stream has a frame rate

  std::atomic<GstClockTime> last_start_ = 0;
  CapsInfo out_;
  Owned<GstCaps> caps_;
  CropBatches crops_;
};

std::vector<PadDescription> Batcher::pads(const Batch& /*defaults*/) {
  std::vector<PadDescription> pads;
  pads.push_back(
      {"sink_%u", GST_PAD_SINK, pad_caps(tensor::kFormats), GST_PAD_REQUEST, GST_TYPE_AGGREGATOR_PAD});
  pads.push_back({"src", GST_PAD_SRC, tensor_caps(), GST_PAD_ALWAYS, GST_TYPE_AGGREGATOR_PAD});
  return pads;
}

void Batcher::init_class(GstAggregatorClass* klass) {
  Aggregator::init_class(klass);
  klass->start = Callback<&Batcher::start_watching>::call;
  klass->flush = Callback<&Batcher::flush, GST_FLOW_ERROR>::call;
}

bool Batcher::start_watching() {
  watch_decoders_beside(element());
  return start();
}

GstFlowReturn Batcher::flush() {
  last_start_ = 0;
  return GST_FLOW_OK;
}

Layout Batcher::layout_for(const Batch& settings) const {
  Layout layout = tensor::output_layout(settings, first_size_);
  layout.batch = settings.roi_label.empty() ? streams_ : settings.max_batch;
  return layout;
}

Status Batcher::prepare(const SharedSettings& next, GstCaps* caps) {
  const auto& settings = next->as<Batch>();
  const Layout layout = layout_for(settings);
  HIPCV_TRY(tensor::check_size(layout));
  if (caps_ && layout != layout_for(*op())) HIPCV_TRY(caps_for_downstream(caps_for(layout).get()));
  return Aggregator::prepare(next, caps);
}

void Batcher::reset() {
  crops_.drop_kernel();
  caps_.reset();
  streams_ = rate_numerator_ = 0;
  rate_denominator_ = 1;
  first_size_ = {};
  last_start_ = period_ = 0;
  Aggregator::reset();
}

void Batcher::update_totals(const SinkPads& sinks) {
  streams_ = std::max(streams_, static_cast<int>(sinks.size()));
  for (const SinkPad* sink : sinks) {
    if (!sink->caps) continue;
    const GstVideoInfo& video = sink->info.video;
    if (first_size_ == Size{}) first_size_ = sink->info.layout.size();
    if (gst_util_fraction_compare(video.fps_n, video.fps_d, rate_numerator_, rate_denominator_) <= 0) {
      continue;
    }
    rate_numerator_ = video.fps_n;
    rate_denominator_ = video.fps_d;
    period_ = gst_util_uint64_scale_int(GST_SECOND, video.fps_d, video.fps_n);
    gst_aggregator_set_latency(base(), period_, period_);
    caps_.reset();
  }
}

bool Batcher::is_late(const SinkPad& sink, const QueuedBuffer& frame) const {
  return frame.buffer && GST_CLOCK_TIME_IS_VALID(frame.start) && GST_CLOCK_TIME_IS_VALID(sink.last_missed) &&
         frame.start <= sink.last_missed + std::min(kTolerance, period_ / 4);
}

void Batcher::skip_held_frame(SinkPad& sink) {
  if (!std::exchange(sink.held, {}).buffer) return;
  warn_once(fail(GST_PAD_NAME(sink.pad),
                 " was late, so some of its frames are skipped. Raise latency to wait longer for it")
                .message);
}

/// Moves each pad's newest late frame to its `held`. Returns whether any late frame has come.
bool Batcher::set_late_frames_aside(const SinkPads& sinks) {
  bool came = false;
  for (SinkPad* sink : sinks) {
    QueuedBuffer next = sink->peek();
    if (!is_late(*sink, next)) continue;
    sink->drop();
    came = true;
    if (!next.has_picture()) continue;
    skip_held_frame(*sink);
    sink->held = std::move(next);
  }
  return came;
}

/// Late frames get a round of their own only if no other frame comes for a period.
GstClockTime Batcher::next_start(const SinkPads& sinks, const std::vector<QueuedBuffer>& waiting) const {
  GstClockTime earliest = GST_CLOCK_TIME_NONE;
  bool holds_late_frame = false;
  for (std::size_t i = 0; i < sinks.size(); ++i) {
    holds_late_frame = holds_late_frame || sinks[i].held.buffer;
    if (!waiting[i].buffer || is_late(sinks[i], waiting[i])) continue;
    // A frame with no time is due at once.
    earliest = std::min(earliest, GST_CLOCK_TIME_IS_VALID(waiting[i].start) ? waiting[i].start : 0);
  }
  if (GST_CLOCK_TIME_IS_VALID(earliest) || !holds_late_frame) return earliest;
  return last_start_ + std::max(period_, 2 * kTolerance);
}

/// A late frame is dealt with at once, so that its stream can catch up.
GstClockTime Batcher::next_time() {
  const SinkPads sinks(element());
  const std::vector<QueuedBuffer> waiting = peek_all(sinks);
  for (std::size_t i = 0; i < sinks.size(); ++i) {
    if (is_late(sinks[i], waiting[i])) return 0;
  }
  return next_start(sinks, waiting);
}

bool Batcher::is_overdue(GstClockTime start) const {
  const GstClockTime now = gst_element_get_current_running_time(element());
  const GstClockTime latency = gst_aggregator_get_latency(base());
  return GST_CLOCK_TIME_IS_VALID(now) && GST_CLOCK_TIME_IS_VALID(latency) && now >= start + latency;
}

/// Takes the pad's frame for the round that begins at `start`. The result has no buffer if there is none.
QueuedBuffer Batcher::take_frame(SinkPad& sink, QueuedBuffer next, GstClockTime start) {
  if (!next.buffer || is_late(sink, next)) {
    const bool is_live = GST_CLOCK_TIME_IS_VALID(gst_aggregator_get_latency(base()));
    if (is_live && !sink.has_ended()) sink.last_missed = start;
    return std::exchange(sink.held, {});
  }
  const GstClockTime reach = std::max(period_, 2 * kTolerance) - kTolerance;
  if (GST_CLOCK_TIME_IS_VALID(next.start) && next.start >= start + reach) return std::exchange(sink.held, {});
  sink.drop();
  skip_held_frame(sink);
  return next;
}

GstFlowReturn Batcher::aggregate(const SinkPads& sinks, bool /*timeout*/) {
  const bool is_catching_up = set_late_frames_aside(sinks);
  std::vector<QueuedBuffer> waiting = peek_all(sinks);
  const GstClockTime earliest = next_start(sinks, waiting);
  if (!GST_CLOCK_TIME_IS_VALID(earliest)) {
    const bool all_ended = sinks.size() != 0 && std::ranges::all_of(sinks, &SinkPad::has_ended);
    return all_ended ? GST_FLOW_EOS : GST_AGGREGATOR_FLOW_NEED_DATA;
  }
  if (is_catching_up && !is_overdue(earliest)) return GST_AGGREGATOR_FLOW_NEED_DATA;
  update_totals(sinks);
  const GstClockTime start = last_start_ =
      std::max<GstClockTime>(earliest, last_start_);  // Output times never go back

  std::vector<QueuedBuffer> round;
  for (std::size_t i = 0; i < sinks.size(); ++i) {
    QueuedBuffer frame = take_frame(sinks[i], std::move(waiting[i]), start);
    if (!frame.buffer || !sinks[i].caps) continue;  // A gap may come before any caps
    if (round.empty() && !adopt_settings(sinks[i], frame.buffer.get())) return GST_FLOW_ERROR;
    round.push_back(std::move(frame));
  }
  if (round.empty()) return GST_FLOW_OK;
  if (const GstFlowReturn flow = negotiate_batches(); flow != GST_FLOW_OK) return flow;
  std::vector<PadBuffer> frames;
  for (const QueuedBuffer& frame : round) {
    if (frame.has_picture()) frames.push_back(frame.pad_buffer());
  }
  return push_batches(frames, start);
}

Owned<GstCaps> Batcher::caps_for(const Layout& layout) const {
  Owned<GstCaps> caps = tensor_caps();
  describe_tensor(layout, gst_caps_get_structure(caps.get(), 0));
  gst_caps_set_simple(caps.get(), "framerate", GST_TYPE_FRACTION, rate_numerator_, rate_denominator_,
                      nullptr);
  return caps;
}

GstFlowReturn Batcher::negotiate_batches() {
  const Layout layout = layout_for(*op());
  if (!caps_ || layout != out_.layout) {
    if (!succeeded(tensor::check_size(layout), ErrorKind::settings)) return GST_FLOW_ERROR;
    out_ = {layout};
    caps_ = caps_for(layout);
  }
  return negotiate_output(caps_.get(), out_);
}

GstFlowReturn Batcher::push_batches(std::span<const PadBuffer> frames, GstClockTime start) {
  const std::shared_ptr<const Batch> settings = op();
  if (!path().choose_backend(*settings, frames)) return GST_FLOW_ERROR;

  GST_OBJECT_LOCK(base());
  const GstClockTime pts = gst_segment_position_from_running_time(
      &GST_AGGREGATOR_PAD(base()->srcpad)->segment, GST_FORMAT_TIME, start);
  GST_OBJECT_UNLOCK(base());
  const GstClockTime duration = period_ != 0 ? period_ : GST_CLOCK_TIME_NONE;
  crops_.clear();
  for (const PadBuffer& frame : frames) crops_.add(*settings, frame, *this);
  GstFlowReturn flow = crops_.empty() ? finish_gap(pts, duration) : GST_FLOW_OK;
  while (flow == GST_FLOW_OK && !crops_.empty()) {
    Owned<GstBuffer> batch;
    flow = path().acquire(batch);
    if (flow == GST_FLOW_OK) flow = crops_.fill(*settings, settings->threads, path(), {batch.get(), &out_});
    if (flow != GST_FLOW_OK) break;
    batch->pts = pts;
    batch->duration = duration;
    flow = finish(std::move(batch));
  }
  return flow;
}

const Registration kBatchElement(register_element<Batch>);

}  // namespace
}  // namespace hipcv::gst

#include "gst/elements/tensor/batcher.hpp"

#include <algorithm>
#include <charconv>
#include <set>

#include "gst/base/caps/refusals.hpp"

namespace hipcv::gst {
namespace {

constexpr std::string_view kPadPrefix = "sink_";

std::vector<Arrival> peek_all(const Feeds& feeds) {
  std::vector<Arrival> waiting;
  for (const Feed* feed : feeds) waiting.push_back(feed->peek());
  return waiting;
}

}  // namespace

std::vector<PadDescription> Batcher::pads(const BatchOperator& /*defaults*/) {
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

GstAggregatorPad* Batcher::request_pad(GstPadTemplate* pad_template, const char* name) {
  std::set<int> taken;
  for (const Feed* feed : Feeds(element())) taken.insert(feed->stream);
  int stream = 0;
  while (taken.contains(stream)) ++stream;
  const std::string_view wanted = name != nullptr ? name : "";
  if (wanted.starts_with(kPadPrefix) && wanted != GST_PAD_TEMPLATE_NAME_TEMPLATE(pad_template)) {
    const auto parsed =
        std::from_chars(wanted.data() + kPadPrefix.size(), wanted.data() + wanted.size(), stream);
    if (parsed.ec != std::errc() || stream < 0 || taken.contains(stream)) return nullptr;
  }
  return make_pad(pad_template, (std::string(kPadPrefix) + std::to_string(stream)).c_str(), stream);
}

bool Batcher::start_watching() {
  watch_decoders_beside(element());
  return start();
}

GstFlowReturn Batcher::flush() {
  last_start_ = 0;
  return GST_FLOW_OK;
}

Layout Batcher::layout_for(const BatchOperator& settings) const {
  Layout layout = tensor::output_layout(settings, first_size_);
  layout.batch = settings.roi_label.empty() ? streams_ : settings.max_batch;
  return layout;
}

Status Batcher::prepare(const SharedSettings& next, GstCaps* caps) {
  const auto& settings = static_cast<const BatchOperator&>(*next);
  const Layout layout = layout_for(settings);
  HIPCV_TRY(tensor::check_size(layout));
  if (caps_ && layout != layout_for(*op())) HIPCV_TRY(caps_for_downstream(caps_for(layout).get()));
  HIPCV_TRY(Aggregator::prepare(next, caps));
  if (!settings.can_use_kernels_of(*op())) kernel_.reset();
  return {};
}

void Batcher::reset() {
  kernel_.reset();
  caps_.reset();
  streams_ = rate_numerator_ = 0;
  rate_denominator_ = 1;
  first_size_ = {};
  last_start_ = period_ = 0;
  Aggregator::reset();
}

void Batcher::survey(const Feeds& feeds) {
  streams_ = std::max(streams_, static_cast<int>(feeds.size()));
  for (const Feed* feed : feeds) {
    if (!feed->caps) continue;
    const GstVideoInfo& video = feed->port.video;
    if (first_size_ == Size{}) first_size_ = feed->port.layout.size();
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

bool Batcher::is_late(const Feed& feed, const Arrival& frame) const {
  return frame.buffer && GST_CLOCK_TIME_IS_VALID(frame.start) && GST_CLOCK_TIME_IS_VALID(feed.last_missed) &&
         frame.start <= feed.last_missed + std::min(kTolerance, period_ / 4);
}

void Batcher::skip_held_frame(Feed& feed) {
  if (!std::exchange(feed.held, {}).buffer) return;
  warn_once(fail(GST_PAD_NAME(feed.pad),
                 " was late, so some of its frames are skipped. Raise latency to wait longer for it")
                .message);
}

/// Leaves each feed holding its newest late frame. True if any came.
bool Batcher::set_late_frames_aside(const Feeds& feeds) {
  bool came = false;
  for (Feed* feed : feeds) {
    Arrival next = feed->peek();
    if (!is_late(*feed, next)) continue;
    feed->drop();
    came = true;
    if (!next.has_picture()) continue;
    skip_held_frame(*feed);
    feed->held = std::move(next);
  }
  return came;
}

/// Late frames get a round of their own only if no other frame comes for a period.
GstClockTime Batcher::next_start(const Feeds& feeds, const std::vector<Arrival>& waiting) const {
  GstClockTime earliest = GST_CLOCK_TIME_NONE;
  bool holds_late_frame = false;
  for (std::size_t i = 0; i < feeds.size(); ++i) {
    holds_late_frame = holds_late_frame || feeds[i].held.buffer;
    if (!waiting[i].buffer || is_late(feeds[i], waiting[i])) continue;
    earliest = std::min(
        earliest, GST_CLOCK_TIME_IS_VALID(waiting[i].start) ? waiting[i].start : 0);  // No time means now
  }
  if (GST_CLOCK_TIME_IS_VALID(earliest) || !holds_late_frame) return earliest;
  return last_start_ + std::max(period_, 2 * kTolerance);
}

/// A late frame is dealt with at once, so that its stream can catch up.
GstClockTime Batcher::next_time() {
  const Feeds feeds(element());
  const std::vector<Arrival> waiting = peek_all(feeds);
  for (std::size_t i = 0; i < feeds.size(); ++i) {
    if (is_late(feeds[i], waiting[i])) return 0;
  }
  return next_start(feeds, waiting);
}

bool Batcher::is_overdue(GstClockTime start) const {
  const GstClockTime now = gst_element_get_current_running_time(element());
  const GstClockTime latency = gst_aggregator_get_latency(base());
  return GST_CLOCK_TIME_IS_VALID(now) && GST_CLOCK_TIME_IS_VALID(latency) && now >= start + latency;
}

/// The feed's frame for the round that begins at `start`. It has no buffer if there is none.
Arrival Batcher::take_frame(Feed& feed, Arrival next, GstClockTime start) {
  if (!next.buffer || is_late(feed, next)) {
    const bool is_missed =
        !feed.has_ended() && GST_CLOCK_TIME_IS_VALID(gst_aggregator_get_latency(base()));  // Only if live
    if (is_missed) feed.last_missed = start;
    return std::exchange(feed.held, {});
  }
  const GstClockTime reach = std::max(period_, 2 * kTolerance) - kTolerance;
  if (GST_CLOCK_TIME_IS_VALID(next.start) && next.start >= start + reach) return std::exchange(feed.held, {});
  feed.drop();
  skip_held_frame(feed);
  return next;
}

GstFlowReturn Batcher::aggregate(const Feeds& feeds, bool /*timeout*/) {
  const bool is_catching_up = set_late_frames_aside(feeds);
  std::vector<Arrival> waiting = peek_all(feeds);
  const GstClockTime earliest = next_start(feeds, waiting);
  if (!GST_CLOCK_TIME_IS_VALID(earliest)) {
    const bool all_ended = feeds.size() != 0 && std::ranges::all_of(feeds, &Feed::has_ended);
    return all_ended ? GST_FLOW_EOS : GST_AGGREGATOR_FLOW_NEED_DATA;
  }
  if (is_catching_up && !is_overdue(earliest)) return GST_AGGREGATOR_FLOW_NEED_DATA;
  survey(feeds);
  const GstClockTime start = last_start_ =
      std::max<GstClockTime>(earliest, last_start_);  // Time never turns back

  std::vector<Arrival> round;
  for (std::size_t i = 0; i < feeds.size(); ++i) {
    Arrival frame = take_frame(feeds[i], std::move(waiting[i]), start);
    if (!frame.buffer || !feeds[i].caps) continue;  // A gap may come before any stream
    if (round.empty() && !adopt_settings(feeds[i], frame.buffer.get())) return GST_FLOW_ERROR;
    round.push_back(std::move(frame));
  }
  if (round.empty()) return GST_FLOW_OK;
  if (const GstFlowReturn flow = announce_batches(); flow != GST_FLOW_OK) return flow;
  std::vector<Operand> frames;
  for (const Arrival& frame : round) {
    if (frame.has_picture()) frames.push_back(frame.operand());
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

GstFlowReturn Batcher::announce_batches() {
  const Layout layout = layout_for(*op());
  if (!caps_ || layout != out_.layout) {
    if (!succeeded(tensor::check_size(layout), Fault::settings)) return GST_FLOW_ERROR;
    kernel_.reset();
    out_ = {layout};
    caps_ = caps_for(layout);
  }
  return announce(caps_.get(), out_);
}

GstFlowReturn Batcher::push_batches(std::span<const Operand> frames, GstClockTime start) {
  const std::shared_ptr<const BatchOperator> settings = op();
  const std::optional<DeviceRunner*> runner = choose_runner(frames);
  if (!runner) return GST_FLOW_ERROR;
  if (!kernel_ || *runner != runner_) {
    runner_ = *runner;
    kernel_ = resample::plan_batch(out_.layout, {.stream = stream_of(runner_), .threads = settings->threads});
  }

  GST_OBJECT_LOCK(base());
  const GstClockTime pts = gst_segment_position_from_running_time(
      &GST_AGGREGATOR_PAD(base()->srcpad)->segment, GST_FORMAT_TIME, start);
  GST_OBJECT_UNLOCK(base());
  const GstClockTime duration = period_ != 0 ? period_ : GST_CLOCK_TIME_NONE;
  Crops crops;
  for (const Operand& frame : frames) crops.add(*settings, frame, *this);
  GstFlowReturn flow = crops.empty() ? finish_gap(pts, duration) : GST_FLOW_OK;
  while (flow == GST_FLOW_OK && !crops.empty()) {
    Owned<GstBuffer> batch;
    flow = pools().acquire(*this, nullptr, runner_, batch);
    if (flow == GST_FLOW_OK) {
      flow = flow_of(crops.fill(*settings, *kernel_, runner_, {batch.get(), &out_}), Fault::resource);
    }
    if (flow != GST_FLOW_OK) break;
    batch->pts = pts;
    batch->duration = duration;
    flow = finish(std::move(batch));
  }
  return flow;
}

}  // namespace hipcv::gst

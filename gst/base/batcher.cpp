#include "gst/base/batcher.hpp"

#include <algorithm>
#include <charconv>
#include <set>

namespace hipcv::gst {
namespace {

constexpr std::string_view kPadPrefix = "sink_";

std::vector<Arrival> peek_all(const Feeds& feeds) {
  std::vector<Arrival> waiting;
  for (const Feed* feed : feeds) waiting.push_back(feed->peek());
  return waiting;
}

/// A frame with no time is due at once.
GstClockTime earliest_start(const std::vector<Arrival>& waiting) {
  GstClockTime earliest = GST_CLOCK_TIME_NONE;
  for (const Arrival& next : waiting) {
    if (next.buffer) earliest = std::min(earliest, GST_CLOCK_TIME_IS_VALID(next.start) ? next.start : 0);
  }
  return earliest;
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
  HIPCV_TRY(tensor::check_size(layout_for(settings)));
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

GstClockTime Batcher::next_time() { return earliest_start(peek_all(Feeds(element()))); }

GstFlowReturn Batcher::aggregate(const Feeds& feeds, bool /*timeout*/) {
  std::vector<Arrival> waiting = peek_all(feeds);
  const GstClockTime earliest = earliest_start(waiting);
  if (!GST_CLOCK_TIME_IS_VALID(earliest)) {
    const bool all_ended = feeds.size() != 0 && std::ranges::all_of(feeds, &Feed::has_ended);
    return all_ended ? GST_FLOW_EOS : GST_AGGREGATOR_FLOW_NEED_DATA;
  }
  survey(feeds);
  const GstClockTime start = last_start_ =
      std::max<GstClockTime>(earliest, last_start_);  // A late frame does not turn time back
  const GstClockTime reach = std::max(period_, 2 * kTolerance) - kTolerance;

  std::vector<Arrival> round;
  auto arrival = waiting.begin();
  for (const Feed* feed : feeds) {
    Arrival& next = *arrival++;
    if (!next.buffer || (GST_CLOCK_TIME_IS_VALID(next.start) && next.start >= start + reach)) continue;
    feed->drop();
    if (!feed->caps) continue;  // A gap before any stream
    if (round.empty() && !adopt_settings(*feed, next.buffer.get())) return GST_FLOW_ERROR;
    round.push_back(std::move(next));
  }
  if (round.empty()) return GST_FLOW_OK;
  if (const GstFlowReturn flow = announce_batches(); flow != GST_FLOW_OK) return flow;
  std::vector<Operand> frames;
  for (const Arrival& frame : round) {
    if (frame.has_picture()) frames.push_back(frame.operand());
  }
  return push_batches(frames, start);
}

GstFlowReturn Batcher::announce_batches() {
  const Layout layout = layout_for(*op());
  if (!caps_ || layout != out_.layout) {
    if (!succeeded(tensor::check_size(layout), Fault::settings)) return GST_FLOW_ERROR;
    kernel_.reset();
    out_ = {layout};
    caps_ = tensor_caps();
    describe_tensor(layout, gst_caps_get_structure(caps_.get(), 0));
    gst_caps_set_simple(caps_.get(), "framerate", GST_TYPE_FRACTION, rate_numerator_, rate_denominator_,
                        nullptr);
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

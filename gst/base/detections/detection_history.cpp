#include "gst/base/detections/detection_history.hpp"

#include <gst/base/gstbasetransform.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <mutex>

#include "gst/base/caps/caps.hpp"
#include "gst/base/detections/regions.hpp"
#include "gst/base/detections/sidecar.hpp"
#include "gst/base/object/upstream.hpp"

namespace hipcv::gst {
namespace {

/// Containers round timestamps by up to this much.
constexpr GstClockTimeDiff kTimeRounding = 2 * GST_MSECOND;

/// The running times of the first and last of some consecutive frames that had detections.
struct DetectionRun {
  GstClockTimeDiff first;
  GstClockTimeDiff last;
};

/// What has arrived at one sink pad so far.
struct ReceivedFrames {
  GstClockTimeDiff time = G_MAXINT64;  ///< The running time of the latest frame
  GstClockTimeDiff time_of_detections = 0;
  std::int64_t frames = 0;
  bool has_had_detections = false;

  static ReceivedFrames& at(GstPad* sink) {
    static const GQuark name = g_quark_from_static_string("hipcv-arrivals");
    if (g_object_get_qdata(G_OBJECT(sink), name) == nullptr) {
      g_object_set_qdata_full(G_OBJECT(sink), name, new ReceivedFrames,
                              [](gpointer data) { delete static_cast<ReceivedFrames*>(data); });
    }
    return *static_cast<ReceivedFrames*>(g_object_get_qdata(G_OBJECT(sink), name));
  }
};

/// Records when detections have left one source pad. It allocates nothing as frames pass.
class DetectionHistory {
 public:
  /// Until some frame in the process has had detections, there is no need to look upstream.
  static inline std::atomic<bool> has_any = false;

  std::atomic<bool> is_required = false;

  static DetectionHistory* of(GstPad* source) {
    return static_cast<DetectionHistory*>(g_object_get_qdata(G_OBJECT(source), quark()));
  }

  static GQuark quark() {
    static const GQuark name = g_quark_from_static_string("hipcv-detection-history");
    return name;
  }

  void note(GstEvent* event) {
    const std::scoped_lock lock(mutex_);
    if (GST_EVENT_TYPE(event) == GST_EVENT_SEGMENT) gst_event_copy_segment(event, &segment_);
    if (GST_EVENT_TYPE(event) == GST_EVENT_FLUSH_STOP || GST_EVENT_TYPE(event) == GST_EVENT_STREAM_START) {
      count_ = 0;
      frames_ = 0;
      has_bad_times_ = false;
    }
    if (GST_EVENT_TYPE(event) == GST_EVENT_CAPS) size_ = frame_size_in(caps_of(event));
  }

  void note(GstBuffer* frame) {
    const bool continues_run = std::exchange(is_in_run_, has_detections(frame));
    const std::scoped_lock lock(mutex_);
    const auto time = static_cast<GstClockTimeDiff>(running_time_of(frame, segment_));
    has_bad_times_ = has_bad_times_ || (frames_ > 0 && time <= last_time_);
    last_time_ = time;
    ++frames_;
    if (!is_in_run_) return;
    if (count_ == 0) {
      frames_to_first_run_ = frames_;
      has_any = true;
    }
    if (!continues_run || count_ == 0) runs_[count_++ % runs_.size()].first = time;
    runs_[(count_ - 1) % runs_.size()].last = time;
    // A sidecar that arrives without the detections shows that an application removed them on purpose.
    if (size_ != Size{} && sidecar_of(frame) == nullptr && gst_buffer_is_writable(frame)) {
      set_sidecar(frame, {size_});
    }
  }

  /// Returns whether the frame that the receiver has just got had detections here, or a whole run of them has
  /// begun since the receiver last got any. `segment` is the receiver's, or null if a mixer lies between.
  bool has_sent(const ReceivedFrames& received, const GstSegment* segment) const {
    const std::scoped_lock lock(mutex_);
    if (has_bad_times_) {
      return count_ > 0 && !received.has_had_detections && received.frames >= frames_to_first_run_;
    }

    // concat, and a pad's offset, move running time by changing the segment.
    const bool is_same =
        segment != nullptr && segment->start == segment_.start && segment->time == segment_.time;
    const GstClockTimeDiff shift = is_same ? GST_CLOCK_DIFF(segment_.base, segment->base) : 0;
    const GstClockTimeDiff now = received.time - shift;
    const auto is_missed = [&](const DetectionRun& run) {
      return run.first <= now + kTimeRounding &&
             (run.last >= now - kTimeRounding || run.first > received.time_of_detections - shift);
    };
    return std::ranges::any_of(std::span(runs_).first(std::min(count_, runs_.size())), is_missed);
  }

 private:
  mutable std::mutex mutex_;
  GstSegment segment_{};
  Size size_;
  std::array<DetectionRun, 128> runs_{};  ///< A ring of the latest runs
  std::size_t count_ = 0;
  bool is_in_run_ = false;

  // Where timestamps are absent or do not rise, frames are counted.
  bool has_bad_times_ = false;
  GstClockTimeDiff last_time_ = 0;
  std::int64_t frames_ = 0;
  std::int64_t frames_to_first_run_ = 0;
};

/// Returns the name of the pad's element, or nothing for a bin's pad.
std::string owner_of(GstPad* pad) {
  const Owned<GstObject> parent(gst_pad_get_parent(pad));
  return parent && !GST_IS_PROXY_PAD(pad) ? Owned<gchar>(gst_object_get_name(parent.get())).get() : "";
}

/// concat takes the first frame of each of its inputs long before it plays them.
bool is_waiting_in_concat(GstPad* sender, std::span<GstPad* const> between) {
  const auto concat = std::ranges::find_if(between, [](GstPad* pad) { return is_pad_of(pad, "concat"); });
  return concat != between.end() && g_strcmp0(Owned<gchar>(gst_pad_get_stream_id(*concat)).get(),
                                              Owned<gchar>(gst_pad_get_stream_id(sender)).get()) != 0;
}

std::string describe_loss(GstPad* sender, std::span<GstPad* const> between) {
  std::string suspects;
  for (GstPad* pad : between) {
    const std::string name = DetectionHistory::of(pad) == nullptr ? owner_of(pad) : "";
    if (!name.empty()) suspects.insert(0, suspects.empty() ? name : name + ", ");
  }
  return "detections that left " + owner_of(sender) + " have been lost on the way" +
         (suspects.empty() ? "" : ", in one of: " + suspects) +
         ". Stock elements that crop, flip, deinterlace, filter or mix frames drop them, as does any that "
         "drops frames. Use hipcv's elements there, or move those to after this one";
}

}  // namespace

void keep_detection_history(GstPad* source) {
  auto* history = new DetectionHistory;
  g_object_set_qdata_full(G_OBJECT(source), DetectionHistory::quark(), history,
                          [](gpointer data) { delete static_cast<DetectionHistory*>(data); });
  const auto watch = [](GstPad* /*pad*/, GstPadProbeInfo* info, gpointer data) {
    auto& own = *static_cast<DetectionHistory*>(data);
    if (GST_IS_BUFFER(info->data)) {
      own.note(GST_PAD_PROBE_INFO_BUFFER(info));
    } else {
      own.note(GST_PAD_PROBE_INFO_EVENT(info));
    }
    return GST_PAD_PROBE_OK;
  };
  constexpr int kWatched =
      GST_PAD_PROBE_TYPE_BUFFER | GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM | GST_PAD_PROBE_TYPE_EVENT_FLUSH;
  gst_pad_add_probe(source, static_cast<GstPadProbeType>(kWatched), watch, history, nullptr);
}

std::string find_lost_detections(GstPad* sink, GstBuffer* frame, GstClockTime time) {
  const auto now = static_cast<GstClockTimeDiff>(GST_CLOCK_TIME_IS_VALID(time) ? time : 0);
  ReceivedFrames& last = ReceivedFrames::at(sink);
  const bool starts_afresh = now < std::exchange(last.time, now);
  if (starts_afresh) last.time_of_detections = now - kTimeRounding;
  ++last.frames;
  if (has_record_of_detections(frame)) {
    last.has_had_detections = true;
    // An element that changes the frame rate may have moved the frame a little earlier.
    const GstClockTime duration =
        GST_BUFFER_DURATION_IS_VALID(frame) ? std::min<GstClockTime>(frame->duration, GST_SECOND) : 0;
    last.time_of_detections = now + static_cast<GstClockTimeDiff>(duration / 2) + kTimeRounding;
    return {};
  }
  if (!DetectionHistory::has_any) return {};
  const Owned<GstEvent> event(gst_pad_get_sticky_event(sink, GST_EVENT_SEGMENT, 0));
  const GstSegment* segment = nullptr;
  if (event) gst_event_parse_segment(event.get(), &segment);
  std::string loss;
  for_each_upstream_pad(sink, [&](GstPad* source, std::span<GstPad* const> between) {
    const DetectionHistory* history = DetectionHistory::of(source);
    if (history != nullptr && history->has_sent(last, passes_a_mixer(between) ? nullptr : segment) &&
        !is_waiting_in_concat(source, between)) {
      loss = describe_loss(source, between);
    }
    return loss.empty();
  });
  if (!loss.empty()) last.time_of_detections = now;
  return loss;
}

void require_every_detection(GstElement* transform) {
  const auto mark = [](GstPad* source, std::span<GstPad* const> /*between*/) {
    if (DetectionHistory* history = DetectionHistory::of(source)) history->is_required = true;
    return true;
  };
  mark(GST_BASE_TRANSFORM_SRC_PAD(transform), {});
  for_each_upstream_pad(GST_BASE_TRANSFORM_SINK_PAD(transform), mark);
}

bool is_required_downstream(GstPad* source, GstBuffer* frame) {
  return DetectionHistory::of(source)->is_required && has_detections(frame);
}

}  // namespace hipcv::gst

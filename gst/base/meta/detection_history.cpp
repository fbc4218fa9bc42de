#include "gst/base/meta/detection_history.hpp"

#include <gst/base/gstbasetransform.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <mutex>

#include "gst/base/meta/regions.hpp"
#include "gst/base/meta/sidecar.hpp"
#include "gst/base/upstream.hpp"

namespace hipcv::gst {
namespace {

/// Containers round timestamps by up to this much.
constexpr GstClockTimeDiff kTimeRounding = 2 * GST_MSECOND;

/// The running times of the first and last of some consecutive frames that had detections.
struct DetectionRun {
  GstClockTimeDiff first;
  GstClockTimeDiff last;
};

/// It belongs to a source pad, and allocates nothing as frames pass.
class DetectionHistory {
 public:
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
    }
    if (GST_EVENT_TYPE(event) != GST_EVENT_CAPS) return;
    GstCaps* caps = nullptr;
    gst_event_parse_caps(event, &caps);
    size_ = {};
    gst_structure_get(gst_caps_get_structure(caps, 0), "width", G_TYPE_INT, &size_.width, "height",
                      G_TYPE_INT, &size_.height, nullptr);
  }

  void note(GstBuffer* frame) {
    const bool continues_run = std::exchange(is_in_run_, has_detections(frame));
    if (!is_in_run_) return;
    const std::scoped_lock lock(mutex_);
    const auto time = static_cast<GstClockTimeDiff>(running_time_of(frame, segment_));
    if (!continues_run || count_ == 0) runs_[count_++ % runs_.size()] = {time, time};
    DetectionRun& run = runs_[(count_ - 1) % runs_.size()];
    run = {std::min(run.first, time), std::max(run.last, time)};
    // A sidecar that arrives without the detections shows that an application removed them on purpose.
    if (size_ != Size{} && sidecar_of(frame) == nullptr && gst_buffer_is_writable(frame)) {
      set_sidecar(frame, {size_});
    }
  }

  /// Whether the frame at `now` had detections, or a whole run has begun since `last_arrival`.
  bool has_sent(GstClockTimeDiff last_arrival, GstClockTimeDiff now) const {
    const std::scoped_lock lock(mutex_);
    return std::ranges::any_of(std::span(runs_).first(std::min(count_, runs_.size())),
                               [&](const DetectionRun& run) {
                                 return run.first <= now + kTimeRounding &&
                                        (run.last >= now - kTimeRounding || run.first > last_arrival);
                               });
  }

 private:
  mutable std::mutex mutex_;
  GstSegment segment_{};
  Size size_;
  std::array<DetectionRun, 128> runs_{};  ///< The latest, in a ring
  std::size_t count_ = 0;
  bool is_in_run_ = false;
};

/// It belongs to a sink pad.
struct LastArrival {
  GstClockTimeDiff of_frame = G_MAXINT64;
  GstClockTimeDiff of_detections = 0;

  static LastArrival& at(GstPad* sink) {
    static const GQuark name = g_quark_from_static_string("hipcv-last-arrival");
    if (g_object_get_qdata(G_OBJECT(sink), name) == nullptr) {
      g_object_set_qdata_full(G_OBJECT(sink), name, new LastArrival,
                              [](gpointer data) { delete static_cast<LastArrival*>(data); });
    }
    return *static_cast<LastArrival*>(g_object_get_qdata(G_OBJECT(sink), name));
  }
};

/// Empty for a bin's pad.
std::string owner_of(GstPad* pad) {
  const Owned<GstObject> parent(gst_pad_get_parent(pad));
  return parent && !GST_IS_PROXY_PAD(pad) ? Owned<gchar>(gst_object_get_name(parent.get())).get() : "";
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
         "drops "
         "frames. Use hipcv's elements there, or put those after this one";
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
  LastArrival& last = LastArrival::at(sink);
  const bool starts_afresh = now < std::exchange(last.of_frame, now);
  if (starts_afresh) last.of_detections = now - kTimeRounding;
  if (has_record_of_detections(frame)) {
    // An element that changes the frame rate may have moved the frame a little earlier.
    const GstClockTime duration =
        GST_BUFFER_DURATION_IS_VALID(frame) ? std::min<GstClockTime>(frame->duration, GST_SECOND) : 0;
    last.of_detections = now + static_cast<GstClockTimeDiff>(duration / 2) + kTimeRounding;
    return {};
  }
  std::string loss;
  for_each_upstream_pad(sink, [&](GstPad* source, std::span<GstPad* const> between) {
    const DetectionHistory* history = DetectionHistory::of(source);
    if (history != nullptr && history->has_sent(last.of_detections, now)) {
      loss = describe_loss(source, between);
    }
    return loss.empty();
  });
  if (!loss.empty()) last.of_detections = now;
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

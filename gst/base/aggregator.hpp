// The base class of elements with several inputs. It looks after their pads and negotiates their output.
#pragma once

#include <gst/base/gstaggregator.h>

#include <array>
#include <atomic>
#include <vector>

#include "gst/base/exec/frame_path.hpp"

namespace hipcv::gst {

/// A frame that has reached a sink pad. Its times are running times, and either may be GST_CLOCK_TIME_NONE.
struct QueuedBuffer {
  Owned<GstBuffer> buffer;
  CapsInfo info;
  GstClockTime start = GST_CLOCK_TIME_NONE;
  GstClockTime end = GST_CLOCK_TIME_NONE;
  std::uint64_t serial = 0;
  int pad_index = 0;

  bool has_picture() const { return buffer && !is_empty_gap(buffer.get()); }

  /// Returns whether two frames have the same memory, as imagefreeze's and a tee's do. Shared memory cannot
  /// change.
  bool shares_pixels_with(const QueuedBuffer& other) const;

  PadBuffer pad_buffer() const {
    return has_picture() ? PadBuffer{buffer.get(), &info, serial, pad_index} : PadBuffer{};
  }
};

/// Our state for one sink pad. It lives as long as the pad, and belongs to the aggregating thread.
struct SinkPad {
  GstAggregatorPad* pad;
  int index;
  Owned<GstCaps> caps{};
  CapsInfo info{};
  QueuedBuffer held{};                             ///< A subclass keeps a frame here to use it later
  GstClockTime last_missed = GST_CLOCK_TIME_NONE;  ///< The time of the last output that lacked this pad
  std::unique_ptr<StreamState> state{};            ///< A subclass keeps here whatever else a flush should end
  std::atomic<bool> was_flushed = false;           ///< Any thread may set this

  void forget_frames() {
    held = {};
    last_missed = GST_CLOCK_TIME_NONE;
    state.reset();
  }

  /// Makes a frame the held one. It keeps the last one's serial if the two share their pixels.
  void hold(QueuedBuffer frame);

  /// Returns the next frame, which stays in the pad's queue. The result has no buffer if the queue is empty.
  QueuedBuffer peek() const;
  void drop() const { gst_aggregator_pad_drop_buffer(pad); }
  bool has_ended() const { return gst_aggregator_pad_is_eos(pad) != FALSE; }
};

/// A snapshot of an element's sink pads, sorted by index.
class SinkPads {
 public:
  explicit SinkPads(GstElement* element);

  auto begin() const { return sinks_.begin(); }
  auto end() const { return sinks_.end(); }
  std::size_t size() const { return sinks_.size(); }
  SinkPad& operator[](std::size_t index) const { return *sinks_[index]; }

 private:
  std::vector<Owned<GstPad>> pads_;
  std::vector<SinkPad*> sinks_;
};

class Aggregator : public Element {
 public:
  using ParentClass = GstAggregatorClass;

  explicit Aggregator(Parts parts);

  static GType parent_type() { return GST_TYPE_AGGREGATOR; }
  static Properties properties() { return Backends::properties(); }

  /// A subclass's init_class() must call this first.
  static void init_class(GstAggregatorClass* klass);

 protected:
  /// Times that are this close count as equal, because containers round timestamps.
  static constexpr GstClockTime kTolerance = 2 * GST_MSECOND;

  static const GstAggregatorClass& parent_class();
  GstAggregator* base() const { return GST_AGGREGATOR_CAST(element()); }

  /// Makes a sink pad, and returns a floating reference to it.
  GstAggregatorPad* make_pad(GstPadTemplate* pad_template, const char* name, int index);

  /// Makes a request pad of the template sink_%u, with the number in `name` or else the lowest that is free.
  /// Returns null if that pad exists.
  GstAggregatorPad* make_numbered_pad(GstPadTemplate* pad_template, const char* name);

  /// Makes a request pad, or returns null to refuse the request.
  virtual GstAggregatorPad* request_pad(GstPadTemplate* pad_template, const char* name) = 0;

  /// Makes output from the queued frames. `timeout` means that a live input is late, and is not waited for.
  virtual GstFlowReturn aggregate(const SinkPads& sinks, bool timeout) = 0;

  /// Returns the running time of the next output, or GST_CLOCK_TIME_NONE to wait for a frame.
  virtual GstClockTime next_time() = 0;

  /// Returns whether the output continues this input's stream, with its tags and perhaps its buffers.
  virtual bool is_main_input(const SinkPad& sink) const { return sink.index == 0; }

  virtual bool sink_event(GstAggregatorPad* pad, Owned<GstEvent> event);
  virtual bool sink_query(GstAggregatorPad* pad, GstQuery* query);

  /// Returns how many of a pad's buffers this element and those downstream may hold at once.
  virtual guint buffers_kept(const SinkPad& /*sink*/) const { return 2; }

  /// Applies the latest settings, with controlled properties at their values for this frame.
  bool adopt_settings(const SinkPad& sink, GstBuffer* frame);

  /// Does the same for an element that updates its controlled properties itself. `caps` go to prepare().
  bool adopt_settings(GstCaps* caps);

  /// Returns these caps with any field that downstream requires added, or why downstream refuses them.
  Result<Owned<GstCaps>> caps_for_downstream(GstCaps* caps) const;

  /// Sends these caps downstream, unless they are current, and runs the allocation query.
  GstFlowReturn negotiate_output(GstCaps* caps, const CapsInfo& info);

  /// Posts an error about the output's caps, unless downstream has refused them only because it is flushing.
  GstFlowReturn refuse_output(const Error& error);

  /// Makes negotiate_output() ask downstream again.
  bool forget_negotiation();

  /// These push an output buffer, or a gap event in place of one.
  GstFlowReturn finish(Owned<GstBuffer> output);
  GstFlowReturn finish_gap(GstClockTime pts, GstClockTime duration);

  Status prepare(const SharedSettings& next, GstCaps* caps) override;
  void reset() override;

  FramePath& path() { return path_; }
  const FramePath& path() const { return path_; }

 private:
  void read(guint /*id*/, GValue* value) const final { path_.backends().read(value); }
  void check_caps_event(GstPad* pad, GstCaps* caps) final;
  bool query_before_queue(GstAggregatorPad* pad, GstQuery* query);
  GstAggregatorPad* create_pad(GstPadTemplate* pad_template, const gchar* name, const GstCaps* caps);
  GstFlowReturn aggregate_pads(gboolean timeout);
  GstClockTime next_time_of_pads();
  void keep_event(GstEvent* event);
  void send_tags();

  FramePath path_{*this};
  Owned<GstCaps> negotiated_;
  std::string stream_id_;                        ///< The main input's stream id
  std::array<Owned<GstEvent>, 2> waiting_tags_;  ///< Its unsent tags, for each GstTagScope
};

}  // namespace hipcv::gst

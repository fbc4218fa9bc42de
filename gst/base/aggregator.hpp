// An element with several inputs: its pads, its output's caps and pools, and its back end.
#pragma once

#include <gst/base/gstaggregator.h>

#include <array>
#include <atomic>
#include <optional>
#include <vector>

#include "gst/base/exec/backends.hpp"
#include "gst/base/memory/pools.hpp"

namespace hipcv::gst {

/// A frame that has reached a sink pad. Its times are running times, and either may be GST_CLOCK_TIME_NONE.
struct Arrival {
  Owned<GstBuffer> buffer;
  Port port;
  GstClockTime start = GST_CLOCK_TIME_NONE;
  GstClockTime end = GST_CLOCK_TIME_NONE;
  std::uint64_t serial = 0;
  int stream = 0;

  bool has_picture() const { return buffer && !is_empty_gap(buffer.get()); }
  Operand operand() const { return has_picture() ? Operand{buffer.get(), &port, serial, stream} : Operand{}; }
};

/// What is known of a sink pad. It lives as long as the pad, and belongs to the aggregating thread.
struct Feed {
  GstAggregatorPad* pad;
  int stream;
  Owned<GstCaps> caps{};
  Port port{};
  Arrival held{};                                  ///< For a subclass that shows a frame more than once
  GstClockTime last_missed = GST_CLOCK_TIME_NONE;  ///< For a subclass: the last output that went without it
  std::atomic<bool> was_flushed = false;           ///< Any thread may set it

  void forget_frames() {
    held = {};
    last_missed = GST_CLOCK_TIME_NONE;
  }

  /// The next frame, which stays in the pad's queue. It has no buffer if there is none.
  Arrival peek() const;
  void drop() const { gst_aggregator_pad_drop_buffer(pad); }
  bool has_ended() const { return gst_aggregator_pad_is_eos(pad) != FALSE; }
};

/// The sink pads at one moment, in the order of their streams.
class Feeds {
 public:
  explicit Feeds(GstElement* element);

  auto begin() const { return feeds_.begin(); }
  auto end() const { return feeds_.end(); }
  std::size_t size() const { return feeds_.size(); }
  Feed& operator[](std::size_t index) const { return *feeds_[index]; }

 private:
  std::vector<Owned<GstPad>> pads_;
  std::vector<Feed*> feeds_;
};

class Aggregator : public Element {
 public:
  using ParentClass = GstAggregatorClass;

  explicit Aggregator(Parts parts);

  static GType parent_type() { return GST_TYPE_AGGREGATOR; }
  static Properties properties() { return Backends::properties(); }

  /// A subclass's own calls this first.
  static void init_class(GstAggregatorClass* klass);

 protected:
  /// Times that are this close are one moment, whatever rounding a container has done.
  static constexpr GstClockTime kTolerance = 2 * GST_MSECOND;

  static const GstAggregatorClass& parent_class();
  GstAggregator* base() const { return GST_AGGREGATOR_CAST(element()); }

  /// The pad is floating.
  GstAggregatorPad* make_pad(GstPadTemplate* pad_template, const char* name, int stream);

  /// For a request pad. Null refuses it.
  virtual GstAggregatorPad* request_pad(GstPadTemplate* pad_template, const char* name) = 0;

  /// Makes what it can of the frames that have come. With `timeout`, a live source is late, and is not waited
  /// for.
  virtual GstFlowReturn aggregate(const Feeds& feeds, bool timeout) = 0;

  /// The running time of the next output, or GST_CLOCK_TIME_NONE to wait for a frame.
  virtual GstClockTime next_time() = 0;

  /// Whether the output carries on this input's stream, and so has its tags and may be its buffers.
  virtual bool is_carried_on(const Feed& feed) const { return feed.stream == 0; }

  virtual bool sink_event(GstAggregatorPad* pad, Owned<GstEvent> event);
  virtual bool sink_query(GstAggregatorPad* pad, GstQuery* query);

  /// How many of a pad's buffers may be held from here on.
  virtual guint buffers_kept(const Feed& /*feed*/) const { return 2; }

  /// Puts the latest settings in force for this frame of this pad.
  bool adopt_settings(const Feed& feed, GstBuffer* frame);

  /// These caps, with any field added that downstream cannot do without; or why it does not take them.
  Result<Owned<GstCaps>> caps_for_downstream(GstCaps* caps) const;

  /// Sends these caps, unless downstream has them, and learns what buffers it takes.
  GstFlowReturn announce(GstCaps* caps, const Port& port);

  /// Pushes an output, or says that there is none for this time.
  GstFlowReturn finish(Owned<GstBuffer> output);
  GstFlowReturn finish_gap(GstClockTime pts, GstClockTime duration);

  /// Checks that the inputs hold their frames, and says where to run. A failure is posted.
  std::optional<DeviceRunner*> choose_runner(std::span<const Operand> inputs);

  Status prepare(const SharedSettings& next, GstCaps* caps) override;
  void reset() override;

  OutputPools& pools() { return pools_; }
  const OutputPools& pools() const { return pools_; }

 private:
  void read(guint /*id*/, GValue* value) const final { backends_.read(value); }
  void screen_caps(GstPad* pad, GstCaps* caps) final;
  bool note_reconfiguration();
  bool answer_at_once(GstAggregatorPad* pad, GstQuery* query);
  GstAggregatorPad* create_pad(GstPadTemplate* pad_template, const gchar* name, const GstCaps* caps);
  GstFlowReturn aggregate_feeds(gboolean timeout);
  GstClockTime next_time_of_feeds();
  void carry_on(GstEvent* event);
  void send_tags();

  Backends backends_;
  OutputPools pools_;
  Owned<GstCaps> announced_;
  std::string stream_id_;                        ///< Of the input that is carried on
  std::array<Owned<GstEvent>, 2> waiting_tags_;  ///< That input's, for each GstTagScope
};

}  // namespace hipcv::gst

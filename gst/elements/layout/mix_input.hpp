// What hipcvmix remembers of one input: which of its frames is due, and the detections that go with that.
#pragma once

#include "gst/base/aggregator.hpp"
#include "gst/base/detections/regions.hpp"
#include "gst/elements/layout/mix_settings.hpp"
#include "gst/elements/layout/output_clock.hpp"

namespace hipcv::gst {

class MixInput final : public StreamState {
 public:
  enum class Supply : std::uint8_t {
    ready,    ///< It is known what the input shows.
    waiting,  ///< That depends on a frame that has not come.
    ended,    ///< The input has no more time to fill, though it may still show its last frame.
  };

  /// What the input's detector, if it has one, has done with the frames since the last output.
  enum class Detector : std::uint8_t { none, examined, skipped };

  explicit MixInput(SinkPad& sink) : sink_(sink) {}

  /// The result lasts until the pad is flushed or released.
  static MixInput& of(SinkPad& sink);

  /// Takes frames from the pad's queue up to the first that overlaps the output's time, and holds the last.
  /// `limit` is for how long a frame stays after its own time.
  Supply advance(const OutputTime& time, const MixPadSettings& settings, GstClockTime limit);

  bool has_had_a_frame() const { return frames_ != 0; }
  bool has_left() const { return has_ended_ && !sink_.held.has_picture(); }

  /// Returns the frame to show, or null.
  const QueuedBuffer* picture() const {
    return sink_.held.has_picture() && !is_stale_ ? &sink_.held : nullptr;
  }

  /// Returns whether the next output is likely to have the same picture.
  bool will_repeat(const OutputTime& time) const;

  /// Returns the rendered label, or null. It is rendered again only if an argument has changed.
  std::shared_ptr<const boxes::Bitmap> name_tag(const std::string& label, const std::string& font, int pixels,
                                                Size room);

  Detector detector() const;

  /// Returns whether the input has ever had detections, or has lost some on their way here.
  bool has_had_detections() const { return has_had_detections_; }

  /// Adds the picture's detections to the output, and to `all`. So that redaction learns of every object,
  /// those of frames that no output has shown are added too, unless the picture has them. `place` may be
  /// empty.
  void add_detections(const Rect& place, GstBuffer* output, Size size, Detections& all);

 private:
  /// The metas of a frame that no output has shown.
  struct Unshown {
    Owned<GstBuffer> metas;
    Size size;
  };

  struct Tag {
    std::string label;
    std::string font;
    int pixels = 0;
    Size room;
    bool operator==(const Tag&) const = default;
  };

  void take(QueuedBuffer frame, GstClockTime now);
  void note_detections(const QueuedBuffer& frame);
  void set_held_detections_aside();
  void move_detections(GstBuffer* from, const PointMap& motion, std::size_t first_own, GstBuffer* output,
                       Detections& all) const;

  SinkPad& sink_;
  GstClockTime chosen_for_ = GST_CLOCK_TIME_NONE;  ///< The start of the last output that took a frame
  GstClockTime fresh_until_ = 0;
  std::uint64_t frames_ = 0;
  bool has_ended_ = false;
  bool is_stale_ = false;

  bool was_shown_ = false;
  std::vector<Unshown> unshown_;
  std::string loss_;
  bool has_had_detections_ = false;
  bool has_skipped_ = false;
  bool was_examined_ = false;  ///< The detector has examined one of the frames since the last output.

  Tag tag_;
  std::shared_ptr<const boxes::Bitmap> tag_bitmap_;
};

}  // namespace hipcv::gst

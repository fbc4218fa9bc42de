#include "gst/elements/layout/mix_input.hpp"

#include <ranges>

#include "gst/base/detections/details.hpp"
#include "gst/base/detections/detection_history.hpp"
#include "gst/elements/draw/typeface.hpp"

namespace hipcv::gst {
namespace {

/// Each input's tracks are numbered from this times its pad's number, so that two cameras' tracks stay apart.
constexpr std::uint64_t kTracksOfAPad = 1000000;

constexpr std::size_t kMostUnshownFrames = 64;

/// With more detections than this, those of an unshown frame are added without looking for them first.
constexpr std::size_t kMostCompared = 1000;

bool is_time(GstClockTime time) { return GST_CLOCK_TIME_IS_VALID(time); }

/// SinkPad::peek() leaves such a frame no time at all.
bool is_outside_segment(const QueuedBuffer& frame) {
  return is_time(frame.start) && frame.start == frame.end && frame.buffer->duration != 0;
}

/// GstAggregator marks a gap in this way if frames were lost, and the last one should stay.
bool stands_for_lost_frames(const QueuedBuffer& frame) {
  return !frame.has_picture() &&
         gst_buffer_get_custom_meta(frame.buffer.get(), "GstAggregatorMissingDataMeta") != nullptr;
}

}  // namespace

MixInput& MixInput::of(SinkPad& sink) {
  if (!sink.state) sink.state = std::make_unique<MixInput>(sink);
  return static_cast<MixInput&>(*sink.state);
}

MixInput::Supply MixInput::advance(const OutputTime& time, const MixPadSettings& settings,
                                   GstClockTime limit) {
  bool has_later_frame = false;
  while (chosen_for_ != time.start) {
    QueuedBuffer next = sink_.peek();
    has_later_frame = next.buffer && is_time(next.start) && next.start >= time.end;
    if (!next.buffer || has_later_frame) break;
    sink_.drop();
    if (is_outside_segment(next)) continue;
    // A frame with no time is due at once.
    if (is_time(next.end) ? next.end > time.start : next.start >= time.start) chosen_for_ = time.start;
    take(std::move(next), time.start);
  }

  const QueuedBuffer& held = sink_.held;
  const bool is_known =
      chosen_for_ == time.start || has_later_frame || (is_time(held.end) && held.end > time.start);
  has_ended_ = !is_known && sink_.has_ended();
  is_stale_ = !has_ended_ && time.start > fresh_until_ && time.start - fresh_until_ > limit;
  if (!has_ended_) return is_known ? Supply::ready : Supply::waiting;
  const bool is_still = frames_ == 1 && !is_time(held.end);
  if (!settings.repeat_after_eos && !is_still) {
    set_held_detections_aside();
    sink_.held = {};
  }
  return Supply::ended;
}

void MixInput::take(QueuedBuffer frame, GstClockTime now) {
  if (stands_for_lost_frames(frame)) {
    sink_.held.end = frame.end;
    return;
  }
  set_held_detections_aside();
  ++frames_;
  // A frame that comes late is as fresh as one that comes in time.
  fresh_until_ = is_time(frame.end) ? std::max(frame.end, now) : now;
  if (frame.has_picture()) note_detections(frame);
  sink_.hold(std::move(frame));
  was_shown_ = false;
}

bool MixInput::will_repeat(const OutputTime& time) const {
  return has_ended_ || (is_time(sink_.held.end) && sink_.held.end >= time.end + (time.end - time.start) / 2);
}

std::shared_ptr<const boxes::Bitmap> MixInput::name_tag(const std::string& label, const std::string& font,
                                                        int pixels, Size room) {
  if (label.empty()) return nullptr;
  if (Tag wanted{label, font, pixels, room}; wanted != tag_) {
    const boxes::Typeface typeface = typeface_for(with_default_size(font, pixels));
    tag_bitmap_ = typeface.render
                      ? std::make_shared<const boxes::Bitmap>(typeface.render(printable(label.c_str()), room))
                      : nullptr;
    tag_ = std::move(wanted);
  }
  return tag_bitmap_;
}

void MixInput::note_detections(const QueuedBuffer& frame) {
  GstBuffer* buffer = frame.buffer.get();
  const std::string loss = find_lost_detections(GST_PAD(sink_.pad), buffer, frame.start);
  if (loss_.empty()) loss_ = loss;
  has_had_detections_ = has_had_detections_ || !loss.empty() || has_record_of_detections(buffer);
  has_skipped_ = has_skipped_ || was_skipped(buffer);
  was_examined_ = was_examined_ || !was_skipped(buffer);
}

void MixInput::set_held_detections_aside() {
  const QueuedBuffer& held = sink_.held;
  if (was_shown_ || !held.has_picture() || !has_record_of_detections(held.buffer.get())) return;
  if (unshown_.size() == kMostUnshownFrames) {
    unshown_.erase(unshown_.begin());
    loss_ = fail("hipcvmix has passed over more than ", kMostUnshownFrames, " frames of ",
                 GST_PAD_NAME(sink_.pad),
                 " in a row, and their detections are lost. Redact before the mix, or raise the output's "
                 "frame rate")
                .message;
  }
  unshown_.push_back({Owned<GstBuffer>(gst_buffer_copy_region(held.buffer.get(), GST_BUFFER_COPY_META, 0,
                                                              static_cast<gsize>(-1))),
                      held.info.layout.size()});
}

MixInput::Detector MixInput::detector() const {
  if (picture() == nullptr || (!has_had_detections_ && !has_skipped_)) return Detector::none;
  return was_examined_ || !was_skipped(sink_.held.buffer.get()) ? Detector::examined : Detector::skipped;
}

/// The regions of `all` from `first_own` on are this input's, and one that is among them is not added again.
void MixInput::move_detections(GstBuffer* from, const PointMap& motion, std::size_t first_own,
                               GstBuffer* output, Detections& all) const {
  Detections found = detections_of(from, motion.from);
  const std::span<const Region> own = std::span(all.regions).subspan(first_own);
  for (Region& region : found.regions) {
    region.follow(motion);
    const auto is_same_object = [&](const Region& other) {
      return other.type == region.type && !intersect(other.box, region.box).empty();
    };
    if (own.size() <= kMostCompared && std::ranges::any_of(own, is_same_object)) region.is_dropped = true;
  }
  const std::vector copies = copy_regions(found.regions, from, output, motion);
  for (std::size_t i = 0; i < copies.size(); ++i) {
    const Region& region = found.regions[i];
    if (region.is_dropped) continue;
    all.regions.push_back(region);
    const std::optional<std::int64_t> track = region.track();
    if (track && copies[i] != nullptr && sink_.index != 0) {
      set_track(copies[i], static_cast<std::int64_t>(*track + kTracksOfAPad * sink_.index));
    }
  }
  all.add_warning(found.warning);
}

void MixInput::add_detections(const Rect& place, GstBuffer* output, Size size, Detections& all) {
  const QueuedBuffer* shown = picture();
  if (shown != nullptr && has_had_detections_ && !place.empty()) {
    const auto motion = [&](Size from) { return PointMap{Matrix3::placing(from, place), from, size}; };
    const std::size_t first_own = all.regions.size();
    move_detections(shown->buffer.get(), motion(shown->info.layout.size()), first_own, output, all);
    for (const auto& frame : std::views::reverse(unshown_)) {
      move_detections(frame.metas.get(), motion(frame.size), first_own, output, all);
    }
  }
  all.add_warning(loss_);
  loss_.clear();
  unshown_.clear();
  was_shown_ = true;
  was_examined_ = false;
}

}  // namespace hipcv::gst

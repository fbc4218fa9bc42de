// Decides what hipcvredact hides in each frame, from its detections and those of the frames around it.
#pragma once

#include "gst/elements/draw/label_watch.hpp"
#include "kernels/draw/redact/held_boxes.hpp"
#include "kernels/draw/redact/lead_boxes.hpp"
#include "kernels/draw/redact/redact.hpp"

namespace hipcv::gst {

struct RedactSettings : redact::Params {
  int hold = 5;
  int lead = 0;
  std::vector<double> polygon;
  std::string roi_label;

  /// Returns for how many later frames a frame waits.
  int delay() const { return invert ? 0 : lead; }
};

/// Frames are read as they arrive, and wait here until each in turn becomes the current one.
class RedactState final : public StreamState {
 public:
  /// Reads a frame's detections. The frame keeps these settings, whatever changes while it waits.
  void read(GstBuffer* buffer, Size size, std::shared_ptr<const RedactSettings> settings, Element& element);

  /// Makes the oldest waiting frame the current one. `is_draining` means that no later frame will be read.
  void advance(bool is_draining, Element& element);

  redact::Work current_work(const Layout& layout, Element& element);

  void discard_waiting();
  void start_segment() { has_examined_ = false; }
  void interrupt(GstEventType cause) override;

 private:
  struct ReadFrame {
    std::shared_ptr<const RedactSettings> settings;
    Size size;
    bool is_skipped = false;        ///< The detector did not examine it
    bool follows_examined = false;  ///< The detector has examined a frame since the start or a seek
    bool has_too_many = false;
    std::vector<Rect> boxes{};
    std::vector<std::shared_ptr<const Mask>> masks{};  ///< A mask or null for each of the first boxes
    int mask_count = 0;
    std::vector<redact::LeadBoxes::Sighting> sightings{};  ///< The detections that are not predictions
    std::vector<Rect> predictions{};

    void add(const Region& region);
  };

  /// Returns whether the current frame was skipped at the start or end of a run, with no examined one ahead.
  bool is_unwatched(bool is_draining) const;
  void add_lead_boxes();
  void warn_of_gaps(Element& element);
  void check_skipped_frame(Element& element);
  void check_examined_frame(Element& element);
  void update_polygon(Element& element);

  std::deque<ReadFrame> waiting_;
  ReadFrame current_;
  std::vector<Rect> boxes_;  ///< The current frame's: those that are held, and then those of `lead`
  bool hides_everything_ = false;
  bool is_past_limit_ = false;

  redact::HeldBoxes held_;
  redact::LeadBoxes lead_;
  LabelWatch labels_;

  bool has_examined_ = false;
  bool has_seen_skips_ = false;  ///< The detector marks the frames that it skips
  bool has_forgotten_ = false;   ///< A seek has just cleared boxes that were held between detections

  /// The frames that the detector has skipped since it last examined one.
  struct Gap {
    Size size;
    std::vector<redact::LeadBoxes::Sighting> before{};  ///< The sightings of that examined frame
    std::vector<redact::LeadBoxes::Sighting> unled{};   ///< Those that no box from `lead` has yet met
    std::vector<Rect> latest{};                         ///< The last skipped frame's predictions
    std::int64_t frames = 0;
    std::int64_t shown_frames = 0;  ///< Those that were not wholly hidden

    void resize(Size next);
  };
  Gap gap_;

  std::shared_ptr<const redact::Polygon> polygon_;
  std::vector<double> polygon_coordinates_;
  Size polygon_frame_;
};

}  // namespace hipcv::gst

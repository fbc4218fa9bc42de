// Works out where an object may have been in the frames before it was detected.
#pragma once

#include <cstdint>
#include <deque>
#include <span>

#include "common/geometry/rect_f.hpp"

namespace hipcv::redact {

/// A queue of frames, which gives each the boxes that later frames' detections call for.
///
/// A detection continues an earlier one that has its track or, if either has none, its label and much of its
/// area. The frames between the two get a box that holds both, and any detour that the object's speed allows.
/// Any other detection is a new object. Each frame before it gets a larger box, which also reaches back along
/// the object's path once that is known.
class LeadBoxes {
 public:
  /// A new object may move this share of its longer side in a frame, or kLeastStep of the frame's if that is
  /// more. Its box stops growing after kMostSteps frames.
  static constexpr double kStep = 0.25;
  static constexpr double kLeastStep = 0.01;
  static constexpr int kMostSteps = 8;

  struct Sighting {
    Rect box;
    std::optional<std::int64_t> track{};
    std::uint32_t label = 0;
  };

  /// An object of size `object` is somewhere in `box`.
  struct Room {
    Rect box;
    Size object;
  };

  /// Appends a frame. No more than `lead` frames may be waiting, and they must have its size.
  void push(std::span<const Sighting> sightings, Size frame, int lead);

  /// Removes the oldest frame, and returns its boxes. Returns nothing if they are more than `most`.
  std::optional<std::vector<Room>> pop(std::size_t most);

  void clear() { waiting_.clear(); }

 private:
  /// A detection that calls for boxes in the frames before its own.
  struct Arrival {
    Rect box;
    Rect earlier{};    ///< The detection that it continues. It is empty for a new object.
    int frames = 0;    ///< How many frames before its own it covers
    double speed = 0;  ///< The fastest that it has lately moved, in pixels a frame
    Point velocity{};  ///< For a new object, once it has been seen again
  };

  /// A detection that no later one has continued yet.
  struct Open {
    Sighting sighting;
    std::int64_t frame;
    int arrival;   ///< For a new object, its index among its frame's arrivals. Otherwise -1.
    double speed;  ///< Since the detection before it; for a new object, step_of() its box
    bool is_continued = false;

    /// Returns whether overlap may join the two, which it may not if each has a track.
    bool may_become(const Sighting& next) const {
      return !is_continued && sighting.label == next.label && !(sighting.track && next.track);
    }
  };

  double step_of(const Rect& box) const {
    return std::max(kStep * std::max(box.width, box.height), least_step_);
  }
  Room room_for(const Arrival& arrival, int ahead) const;

  /// Returns the open detection that each sighting continues, or null.
  std::vector<Open*> match(std::span<const Sighting> sightings);

  std::deque<std::vector<Arrival>> waiting_;
  std::int64_t oldest_ = 0;  ///< The number of the first frame in `waiting_`
  std::vector<Open> open_;
  double least_step_ = 0;  ///< In pixels
};

}  // namespace hipcv::redact

// Follows detections from frame to frame, after ByteTrack (Zhang and others, ECCV 2022).
#pragma once

#include <span>
#include <vector>

#include "kernels/analysis/tracking/track.hpp"

namespace hipcv::tracking {

/// Past this many tracks, those that have gone unseen for longest end.
inline constexpr std::size_t kMaxTracks = 20000;

struct Params {
  int max_age = 45;  ///< In frame periods, from a track's first miss
  int min_hits = 2;
  double high_threshold = 0.5;
  double low_threshold = 0.1;
};

class Tracker {
 public:
  /// Takes a frame's detections, and returns each one's track, or null if it is ignored. The pointers are
  /// valid until the next call.
  std::vector<const Track*> advance(const Params& params, const Step& step,
                                    std::span<const Detection> detections);

  /// Returns a box for each track that had no detection with its own label in that frame.
  std::vector<Prediction> predictions() const;

  /// Ends every track. Their ids are not used again.
  void reset() {
    tracks_.clear();
    is_at_start_ = true;
  }

  /// Ends the tracks that have this label.
  void end_tracks_of(std::uint32_t label) {
    for (Track& track : tracks_) track.has_ended = track.has_ended || track.label == label;
  }

  std::size_t size() const { return tracks_.size(); }

  /// Returns whether the last frame ended tracks to make room.
  bool has_overflowed() const { return has_overflowed_; }

 private:
  /// Also makes sure that there is room for this many new tracks.
  void remove_ended_tracks(std::size_t room);

  std::vector<Track> tracks_;
  Size frame_;
  std::int64_t last_id_ = 0;
  bool is_at_start_ = true;
  bool has_overflowed_ = false;
};

}  // namespace hipcv::tracking

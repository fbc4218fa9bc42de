// Remembers the recent paths of tracked objects.
#pragma once

#include <deque>
#include <unordered_map>

#include "kernels/draw/boxes/boxes.hpp"

namespace hipcv::boxes {

class Trails {
 public:
  /// The most strokes that are kept, for all tracks together. The oldest go first.
  static constexpr std::size_t kMostStrokes = 100000;

  /// Starts a frame, and forgets whatever is more than `length` frames older.
  void advance(int length);

  /// Extends a track's path to `place`, in the current frame.
  void extend(std::int64_t track, Point place, double width, Argb color);

  void append_to(std::vector<Stroke>& strokes) const;

  void clear() {
    ends_.clear();
    steps_.clear();
  }

  std::size_t tracks() const { return ends_.size(); }

 private:
  struct End {
    Point place;
    std::int64_t frame;
  };

  struct Step {
    Stroke stroke;
    std::int64_t frame;
  };

  std::int64_t frame_ = 0;
  std::unordered_map<std::int64_t, End> ends_;
  std::deque<Step> steps_;
};

}  // namespace hipcv::boxes

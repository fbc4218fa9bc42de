#include "kernels/draw/boxes/trails.hpp"

#include <cmath>
#include <utility>

namespace hipcv::boxes {

void Trails::advance(int length) {
  ++frame_;
  while (!steps_.empty() && frame_ - steps_.front().frame >= length) steps_.pop_front();
  // If there are too many tracks, only the last frame's are kept.
  const int oldest = ends_.size() > kMostStrokes ? 1 : length;
  std::erase_if(ends_, [&](const auto& end) { return frame_ - end.second.frame > oldest; });
}

void Trails::extend(std::int64_t track, Point place, double width, Argb color) {
  End& end = ends_.try_emplace(track, End{place, frame_}).first->second;
  end.frame = frame_;
  if (std::hypot(place.x - end.place.x, place.y - end.place.y) < 1) return;  // A still object costs nothing
  if (steps_.size() == kMostStrokes) steps_.pop_front();
  steps_.push_back({{std::exchange(end.place, place), place, width, color}, frame_});
}

void Trails::append_to(std::vector<Stroke>& strokes) const {
  for (const Step& step : steps_) strokes.push_back(step.stroke);
}

}  // namespace hipcv::boxes

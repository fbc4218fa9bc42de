#include "kernels/redact/held_boxes.hpp"

#include "common/motion.hpp"

namespace hipcv::redact {
namespace {

/// `found` is sorted by x.
bool is_replaced(const Rect& box, std::span<const Rect> found, double margin) {
  const Rect room = with_margin(box, margin);
  for (auto next = std::ranges::lower_bound(found, room.x, {}, &Rect::x);
       next != found.end() && next->x < room.right(); ++next) {
    if (room.contains(*next) && with_margin(*next, margin).contains(box)) return true;
  }
  return false;
}

}  // namespace

void HeldBoxes::advance(std::span<const Rect> found, Size frame, int hold, double margin) {
  std::vector<Rect> sorted(found.begin(), found.end());
  std::ranges::sort(sorted, {}, &Rect::x);
  std::size_t kept = 0;
  for (std::size_t i = 0; i < boxes_.size(); ++i) {
    std::optional box = boxes_[i];
    if (frame != frame_) {
      box = Motion{Matrix3::placing(frame_, {0, 0, frame.width, frame.height}), frame_, frame}.follow(
          boxes_[i]);
    }
    if (!box || ages_[i] >= hold || is_replaced(*box, sorted, margin)) continue;
    boxes_[kept] = *box;
    ages_[kept++] = ages_[i] + 1;
  }
  frame_ = frame;
  boxes_.resize(kept);
  ages_.resize(kept);
  boxes_.insert(boxes_.end(), found.begin(), found.end());
  ages_.resize(boxes_.size(), 0);
  frames_of_everything_ = std::min(std::max(frames_of_everything_ - 1, 0), hold);
  if (boxes_.size() > kMost) advance_past_limit(hold);
}

void HeldBoxes::advance_past_limit(int hold) {
  boxes_.clear();
  ages_.clear();
  frames_of_everything_ = hold + 1;
}

}  // namespace hipcv::redact

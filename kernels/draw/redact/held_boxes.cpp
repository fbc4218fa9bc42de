#include "kernels/draw/redact/held_boxes.hpp"

#include "common/geometry/rect_f.hpp"
#include "kernels/draw/masks.hpp"

namespace hipcv::redact {
namespace {

/// Returns whether a box in `found`, which must be sorted by x, takes the place of the held `box`.
bool is_replaced(const Rect& box, std::span<const Rect> found, double margin) {
  const Rect room = with_margin(box, margin);
  for (auto next = std::ranges::lower_bound(found, room.x, {}, &Rect::x);
       next != found.end() && next->x < room.right(); ++next) {
    if (room.contains(*next) && with_margin(*next, margin).contains(box)) return true;
  }
  return false;
}

}  // namespace

void HeldBoxes::advance(std::span<const Rect> found, Size frame, int hold, double margin,
                        std::span<const std::shared_ptr<const Mask>> masks) {
  std::vector<Rect> sorted(found.begin(), found.end());
  std::ranges::sort(sorted, {}, &Rect::x);
  has_bridged_a_gap_ = has_bridged_a_gap_ || (!found.empty() && !ages_.empty() && ages_.back() > 0);
  std::size_t kept = 0;
  for (std::size_t i = 0; i < boxes_.size(); ++i) {
    const Rect box =
        frame == frame_
            ? boxes_[i]
            : transformed(RectF::of(boxes_[i]), Matrix3::placing(frame_, {0, 0, frame.width, frame.height}))
                  .pixels();
    if (ages_[i] >= hold || is_replaced(box, sorted, margin)) continue;
    boxes_[kept] = box;
    masks_[kept] = frame == frame_ ? masks_[i] : nullptr;
    ages_[kept++] = ages_[i] + 1;
  }
  frame_ = frame;
  boxes_.resize(kept);
  masks_.resize(kept);
  ages_.resize(kept);
  masks_.insert(masks_.end(), masks.begin(), masks.end());
  masks_.resize(kept + found.size());
  ages_.resize(kept + found.size(), 0);
  boxes_.insert(boxes_.end(), found.begin(), found.end());
  frames_of_everything_ = std::min(std::max(frames_of_everything_ - 1, 0), hold);
  std::size_t samples = 0;
  for (const std::shared_ptr<const Mask>& mask : masks_) samples += mask ? mask->coverage.size() : 0;
  if (boxes_.size() > kMost || samples > draw::MaskSet::kMostSamples) advance_past_limit(hold);
}

void HeldBoxes::forget() {
  boxes_.clear();
  masks_.clear();
  ages_.clear();
  frames_of_everything_ = 0;
}

void HeldBoxes::advance_past_limit(int hold) {
  forget();
  frames_of_everything_ = hold + 1;
}

}  // namespace hipcv::redact

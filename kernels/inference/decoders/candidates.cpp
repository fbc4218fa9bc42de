#include "kernels/inference/decoders/candidates.hpp"

#include <cmath>

#include "kernels/analysis/nms/nms.hpp"

namespace hipcv::inference {

int best_of(const float* scores, int count, std::ptrdiff_t step) {
  int best = 0;
  for (int i = 1; i < count && !std::isnan(scores[best * step]); ++i) {
    if (!(scores[i * step] <= scores[best * step])) best = i;
  }
  return best;
}

void Candidates::add(const RectF& box, float score, int class_index, int row) {
  if (!may_pass(score)) return;
  if (!std::isfinite(score + box.x + box.y + box.width + box.height)) {
    findings_.had_invalid = true;
    return;
  }
  // A wild box is cut a long way outside the input, where that changes no overlap of any use.
  const auto [width, height] = job_.facts.input;
  const RectF near = intersect(box, {-1.0 * width, -1.0 * height, 3.0 * width, 3.0 * height});
  findings_.had_invalid = findings_.had_invalid || (near.empty() && !box.empty());
  if (near.empty()) return;
  list_.push_back({near, score, class_index, row});
  if (list_.size() == 2 * kMaxCandidates) keep_surest(kMaxCandidates);
}

void Candidates::keep_surest(std::size_t limit) {
  std::ranges::sort(list_, std::ranges::greater(), &Candidate::score);
  findings_.had_too_many = findings_.had_too_many || list_.size() > limit;
  list_.resize(std::min(list_.size(), limit));
}

void Candidates::suppress(std::size_t limit) {
  keep_surest(kMaxCandidates);
  if (job_.iou_threshold < 1) {
    std::vector<nms::Candidate> boxes;
    boxes.reserve(list_.size());
    for (const Candidate& one : list_) {
      const RectF fine = transformed(one.box, Matrix3::placing({1, 1}, {0, 0, 1024, 1024}));
      boxes.push_back({fine.pixels(), one.score, one.class_index});
    }
    const std::vector<bool> stays = nms::suppress({.iou_threshold = job_.iou_threshold}, boxes);
    std::size_t kept = 0;
    for (std::size_t i = 0; i < stays.size(); ++i) {
      if (stays[i]) list_[kept++] = list_[i];
    }
    list_.resize(kept);
  }
  keep_surest(limit);
}

}  // namespace hipcv::inference

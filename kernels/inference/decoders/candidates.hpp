// What the decoders of detectors share: thresholds, invalid values, limits and suppression.
#pragma once

#include "kernels/inference/decoders/decoder.hpp"

namespace hipcv::inference {

/// The most boxes of one picture that go into suppression, and that come out of it.
inline constexpr std::size_t kMaxCandidates = 100000;
inline constexpr std::size_t kMaxFindings = 10000;

inline RectF box_around(double x, double y, double width, double height) {
  return {x - width / 2, y - height / 2, width, height};
}

/// Returns the number of cells that a feature map of this stride has, across and down.
inline Size grid_of(Size input, int stride) {
  return {divide_up(input.width, stride), divide_up(input.height, stride)};
}

inline int cells_of(Size input, int stride) {
  return grid_of(input, stride).width * grid_of(input, stride).height;
}

/// Returns the index of the highest of `count` scores, `step` apart, or of the first NaN among them.
int best_of(const float* scores, int count, std::ptrdiff_t step = 1);

class Candidates {
 public:
  explicit Candidates(const DecodeJob& job) : job_(job), threshold_(static_cast<float>(job.threshold)) {}

  /// Returns whether a score is worth a call of add(). NaN is, so that it is noticed.
  bool may_pass(float score) const { return !(score <= threshold_); }

  /// `row` is any number by which the decoder can find the candidate again.
  void add(const RectF& box, float score, int class_index, int row);

  /// Suppresses overlaps, and calls `complete(finding, row)` for each box that stays, the surest first.
  template <class Complete>
  Findings finish(const Complete& complete, std::size_t limit = kMaxFindings) {
    suppress(limit);
    for (const Candidate& kept : list_) {
      complete(findings_.items.emplace_back(Finding{kept.box, kept.class_index, kept.score}), kept.row);
    }
    return std::move(findings_);
  }

  Findings finish() {
    return finish([](Finding& /*finding*/, int /*row*/) {});
  }

 private:
  struct Candidate {
    RectF box;
    float score;
    int class_index;
    int row;
  };

  void keep_surest(std::size_t limit);
  void suppress(std::size_t limit);

  const DecodeJob& job_;
  float threshold_;
  std::vector<Candidate> list_;
  Findings findings_;
};

}  // namespace hipcv::inference

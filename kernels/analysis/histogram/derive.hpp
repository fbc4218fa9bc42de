// Derives a lookup table from a histogram. A team of threads divides the bins: a block on the GPU, and a
// single thread on the host.
//
// A `Team` has a `size`, a thread index `member`, and two collective functions that every member must call.
// `sums(value)` returns the exclusive prefix sum and the total, and `greatest(value)` returns the maximum.
#pragma once

#include <bit>

#include "kernels/analysis/histogram/recipe.hpp"

#if defined(__NVCC__) || defined(__HIP__)
#define HIPCV_MAYBE_DEVICE __device__
#else
#define HIPCV_MAYBE_DEVICE
#endif

namespace hipcv::histogram {

struct Sums {
  std::uint64_t before;
  std::uint64_t all;
};

template <class T, class Team>
class Derivation {
 public:
  /// `area` is how many samples the histogram has counted.
  HIPCV_MAYBE_DEVICE Derivation(const Recipe& recipe, int histogram, int area, const Team& team)
      : recipe_(recipe),
        team_(team),
        area_(area),
        first_(histogram * recipe.shape.entries),
        levels_(recipe.white - recipe.black + 1),
        begin_(levels_ * team.member / team.size),
        end_(levels_ * (team.member + 1) / team.size),
        counts_(recipe.counts + first_ + recipe.black),
        is_kept_(histogram % recipe.channels == recipe.kept_channel) {}

  /// Writes the histogram's lookup table, or Otsu's threshold, and clears the counts for the next frame.
  HIPCV_MAYBE_DEVICE void run() const {
    if (is_kept_) {
      for (int level = begin_; level < end_; ++level) put(level, static_cast<float>(level));
    } else if (recipe_.rule == Rule::otsu) {
      split();
    } else {
      recipe_.rule == Rule::clahe ? equalize_clipped() : equalize();
    }
    for (int level = begin_; level < end_; ++level) counts_[level] = 0;
  }

 private:
  template <class Term>
  HIPCV_MAYBE_DEVICE Sums sums_of(const Term& term) const {
    std::uint64_t own = 0;
    for (int level = begin_; level < end_; ++level) own += term(level);
    return team_.sums(own);
  }

  HIPCV_MAYBE_DEVICE void store(int value, int result) const {
    reinterpret_cast<T*>(recipe_.tables)[first_ + value] =
        static_cast<T>(result << recipe_.shape.low_padding);
  }

  /// Stores the table entry for `level`, after temporal smoothing. Both arguments are relative to black.
  HIPCV_MAYBE_DEVICE void put(int level, float result) const {
    if (recipe_.earlier != nullptr) {
      float& earlier = recipe_.earlier[first_ + level];
      earlier = result = earlier < 0 ? result : result + recipe_.smoothing * (earlier - result);
    }
    const int last = level == levels_ - 1 ? recipe_.shape.entries - 1 : recipe_.black + level;
    for (int value = level == 0 ? 0 : recipe_.black + level; value <= last; ++value) {
      store(value, is_kept_ ? value : recipe_.black + round_to_even(result));
    }
  }

  HIPCV_MAYBE_DEVICE void equalize() const {
    const Sums sums = sums_of([&](int level) { return counts_[level]; });
    int own_darkest = 0;
    for (int level = begin_; level < end_ && sums.before == 0 && own_darkest == 0; ++level) {
      own_darkest = static_cast<int>(counts_[level]);
    }
    const int darkest = static_cast<int>(team_.greatest(own_darkest));
    const float scale = static_cast<float>(levels_ - 1) / static_cast<float>(std::max(area_ - darkest, 1));
    int sum = static_cast<int>(sums.before) - darkest;
    for (int level = begin_; level < end_; ++level) {
      sum += static_cast<int>(counts_[level]);
      put(level, darkest == area_ ? static_cast<float>(level) : static_cast<float>(std::max(sum, 0)) * scale);
    }
  }

  /// Equalizes as CLAHE does. The clipped excess goes evenly to all bins, and its remainder to every nth bin.
  HIPCV_MAYBE_DEVICE void equalize_clipped() const {
    const double wanted = recipe_.clip_limit * area_ / levels_;
    const auto limit =
        static_cast<std::uint32_t>(recipe_.clip_limit > 0 ? clamped<double>(wanted, 1, area_) : area_);
    const auto clipped = [&](int level) { return counts_[level] < limit ? counts_[level] : limit; };
    const Sums sums = sums_of(clipped);
    const int excess = area_ - static_cast<int>(sums.all);
    const int remainder = excess % levels_;
    const int step = levels_ / std::max(remainder, 1);
    const float scale = static_cast<float>(levels_ - 1) / static_cast<float>(area_);
    int sum = static_cast<int>(sums.before) + excess / levels_ * begin_;
    int extras = divide_up(begin_, step);
    for (int level = begin_; level < end_; ++level) {
      sum += static_cast<int>(clipped(level)) + excess / levels_;
      extras += level == extras * step ? 1 : 0;
      put(level, static_cast<float>(sum + std::min(extras, remainder)) * scale);
    }
  }

  HIPCV_MAYBE_DEVICE void split() const {
    Sums count = sums_of([&](int level) { return counts_[level]; });
    Sums moment = sums_of([&](int level) { return std::uint64_t{counts_[level]} * level; });
    // The level replaces the low bits of its score, so one maximum finds both. Ties go to the lowest level.
    constexpr std::uint64_t kLevelBits = 0xffff;
    std::uint64_t best = kLevelBits;
    for (int level = begin_; level < end_; ++level) {
      count.before += counts_[level];
      moment.before += std::uint64_t{counts_[level]} * level;
      if (counts_[level] == 0 || count.before == count.all) continue;
      const auto dark = static_cast<double>(count.before);
      const double gap = static_cast<double>(moment.all) * dark - static_cast<double>(moment.before) * area_;
      const double score = gap * gap / (dark * (area_ - dark));
      best = std::max(best, (std::bit_cast<std::uint64_t>(score) | kLevelBits) - level);
    }
    const int limit = recipe_.black + static_cast<int>(~team_.greatest(best) & kLevelBits);
    if (recipe_.level != nullptr) {
      *recipe_.level = limit;
      return;
    }
    for (int value = team_.member; value < recipe_.shape.entries; value += team_.size) {
      store(value, (value > limit ? recipe_.choice.above : recipe_.choice.below).of(value, limit));
    }
  }

  const Recipe& recipe_;
  const Team& team_;
  int area_;
  int first_;
  int levels_;
  int begin_;
  int end_;
  std::uint32_t* counts_;
  bool is_kept_;
};

}  // namespace hipcv::histogram

// Turns a model's numbers into probabilities, classes and mask samples.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace hipcv::inference {

inline float sigmoid(float logit) { return 1 / (1 + std::exp(-logit)); }

/// Returns the softmax of logit number `index`, among `count` that are `step` apart. `best` is the highest's.
inline float softmax_of(int index, int best, const float* logits, int count, std::ptrdiff_t step = 1) {
  float sum = 0;
  for (int i = 0; i < count; ++i) sum += std::exp(logits[i * step] - logits[best * step]);
  return std::exp(logits[index * step] - logits[best * step]) / sum;
}

/// Returns a probability as a mask's sample. NaN gives 0.
inline std::uint8_t to_coverage(float probability) {
  return probability > 0 ? static_cast<std::uint8_t>(std::lrint(std::min(probability, 1.0F) * 255)) : 0;
}

/// Returns a class number that a model gave as a float. Each is a label that is never freed, so they are
/// limited.
inline int to_class(float number) {
  constexpr float kMostClasses = 100000;
  return number > 0 ? static_cast<int>(std::min(number, kMostClasses)) : 0;
}

}  // namespace hipcv::inference

// Classifiers, which give a logit or a probability for each class; and models that give one number.
#include <numeric>

#include "kernels/inference/decoders/candidates.hpp"
#include "kernels/inference/decoders/decoders.hpp"
#include "kernels/inference/decoders/scores.hpp"

namespace hipcv::inference {
namespace classify {
namespace {

Match match(const ModelFacts& facts) {
  const Port& output = facts.output(0);
  const bool is_list = output.shape.size() < 2 || std::cmp_equal(output.count(), output.shape[1]) ||
                       std::cmp_equal(output.count(), output.shape.back());
  if (!is_list || output.count() == 0) return Match::no;
  const bool is_named_so = facts.model.says("task") == "classify" || output.name == "logits";
  return facts.has_classes || is_named_so ? Match::likely : Match::possible;
}

Profile profile(const ModelFacts& facts) {
  const bool is_ultralytics = facts.model.says("task") == "classify";
  Preprocessing steps = Preprocessing::imagenet();
  if (is_ultralytics) {
    steps.mean = {0};
    steps.deviation = {1};
  }
  // A crop is all object, so nothing of it is cut off.
  if (!facts.takes_crops) {
    steps.fit = resize::Fit::center_crop;
    steps.resize_to = is_ultralytics ? 0 : std::min(facts.input.width, facts.input.height) * 256 / 224;
  }
  return {
      .task = Task::describe, .preprocessing = steps, .classes = static_cast<int>(facts.output(0).count())};
}

Findings decode(const DecodeJob& job) {
  const std::span scores = job.outputs[0].floats();
  const auto count = static_cast<int>(scores.size());
  const double sum = std::accumulate(scores.begin(), scores.end(), 0.0);
  const RectF whole = RectF::of({0, 0, job.facts.input.width, job.facts.input.height});
  if (!std::isfinite(sum)) return {.had_invalid = true};
  if (count == 1) return {{{.box = whole, .number = scores[0]}}};

  constexpr double kSumTolerance = 0.01;
  const bool are_probabilities = std::ranges::min(scores) >= 0 && std::abs(sum - 1) < kSumTolerance;
  const int best = best_of(scores.data(), count);
  const float score = are_probabilities ? scores[best] : softmax_of(best, best, scores.data(), count);
  return score >= job.threshold ? Findings{{{whole, best, score}}} : Findings();
}

}  // namespace
}  // namespace classify

const Decoder kClassify{"classify",
                        "The likeliest class, or a model's one number",
                        "a first output [batch,classes]",
                        classify::match,
                        classify::profile,
                        classify::decode};

}  // namespace hipcv::inference

// DETR and its descendants, as `transformers` exports them. Each query has a box from 0 to 1, and class
// logits.
#include "kernels/inference/decoders/candidates.hpp"
#include "kernels/inference/decoders/decoders.hpp"
#include "kernels/inference/decoders/scores.hpp"

namespace hipcv::inference {
namespace detr {
namespace {

/// The first models have a last class for "no object". Later ones, such as RT-DETR, score each class alone.
bool has_no_object_class(const ModelFacts& facts) {
  const std::string_view type = facts.model_type;
  return type.empty() || type == "detr" || type == "yolos" || type == "table-transformer";
}

int classes_of(const ModelFacts& facts) {
  const auto logits = static_cast<int>(facts.output(facts.model.output_named("logits")).shape[2]);
  return has_no_object_class(facts) ? logits - 1 : logits;
}

Match match(const ModelFacts& facts) {
  const int logits = facts.model.output_named("logits");
  const int boxes = facts.model.output_named("boxes");
  if (logits < 0 || boxes < 0 || !facts.output(logits).has_rank(3)) return Match::no;
  const Shape& shape = facts.output(logits).shape;
  const bool fits = facts.output(boxes).shape == Shape{shape[0], shape[1], 4} && classes_of(facts) > 0;
  return fits ? Match::likely : Match::no;
}

Profile profile(const ModelFacts& facts) {
  Preprocessing steps = Preprocessing::imagenet();
  steps.shorter_side = 800;
  steps.longer_side = 1333;
  steps.stride = 1;
  return {.preprocessing = steps, .threshold = 0.5, .classes = classes_of(facts)};
}

Findings decode(const DecodeJob& job) {
  const Tensor& logits = job.outputs[job.facts.model.output_named("logits")];
  const std::span boxes = job.outputs[job.facts.model.output_named("boxes")].floats();
  const auto columns = static_cast<int>(logits.shape[2]);
  const double width = job.facts.input.width;
  const double height = job.facts.input.height;
  const int classes = classes_of(job.facts);
  Candidates candidates(job);
  for (int i = 0; i < std::ssize(boxes) / 4; ++i) {
    const float* own = &logits.floats()[i * columns];
    const float* box = &boxes[4 * i];
    const int best = best_of(own, classes);
    const float score =
        classes < columns ? softmax_of(best, best_of(own, columns), own, columns) : sigmoid(own[best]);
    candidates.add(box_around(box[0] * width, box[1] * height, box[2] * width, box[3] * height), score, best,
                   i);
  }
  return candidates.finish();
}

}  // namespace
}  // namespace detr

const Decoder kDetr{"detr",
                    "DETR, from transformers: boxes",
                    "logits [batch,queries,classes] and pred_boxes [batch,queries,4]",
                    detr::match,
                    detr::profile,
                    detr::decode};

}  // namespace hipcv::inference

// Models that describe a picture by a vector, for recognition and search.
#include <cmath>
#include <numeric>

#include "kernels/inference/decoders/decoders.hpp"

namespace hipcv::inference {
namespace embedding {
namespace {

int index_of(const ModelInfo& model) {
  const int projected = model.output_named("image_embeds");
  return projected >= 0 ? projected : std::max(model.output_named("pooler_output"), 0);
}

/// A transformer gives a vector for each token, and the first describes the whole picture.
std::size_t length_of(const Port& output) {
  if (output.has_rank(3)) return output.count() != 0 ? output.shape[2] : 0;
  return output.shape.size() > 1 && std::cmp_equal(output.count(), output.shape[1]) ? output.count() : 0;
}

Match match(const ModelFacts& facts) {
  const int index = index_of(facts.model);
  const std::size_t length = length_of(facts.output(index));
  if (length < 2 || length > kMaxEmbeddingLength) return Match::no;
  return index > 0 || facts.output(0).name == "last_hidden_state" ? Match::likely : Match::possible;
}

Profile profile(const ModelFacts& facts) {
  Preprocessing steps = Preprocessing::imagenet();
  if (facts.takes_faces) steps.mean = steps.deviation = {0.5};  // These are ArcFace's
  return {.task = Task::describe, .preprocessing = steps, .labels = {"frame"}};
}

Findings decode(const DecodeJob& job) {
  const Tensor& output = job.outputs[index_of(job.facts.model)];
  const std::span values = output.floats().first(length_of(output));
  const double norm = std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0));
  if (!std::isfinite(norm)) return {.had_invalid = true};
  Finding finding{RectF::of({0, 0, job.facts.input.width, job.facts.input.height})};
  for (const float value : values) {
    finding.details.embedding.push_back(norm > 0 ? static_cast<float>(value / norm) : 0);
  }
  return {{finding}};
}

}  // namespace
}  // namespace embedding

const Decoder kEmbedding{"embedding",
                         "A vector of length 1",
                         "an output [batch,length] or [batch,tokens,length], with a length of up to 16384",
                         embedding::match,
                         embedding::profile,
                         embedding::decode};

}  // namespace hipcv::inference

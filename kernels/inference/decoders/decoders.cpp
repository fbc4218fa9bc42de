#include "kernels/inference/decoders/decoders.hpp"

#include <algorithm>
#include <array>

namespace hipcv::inference {
namespace {

/// Decoders count in ints.
constexpr std::size_t kMaxOutputValues = std::size_t{1} << 28;

Match match_of(const Decoder& decoder, const ModelFacts& facts) {
  const auto is_readable = [](const Port& port) {
    const auto is_short = [](std::int64_t length) { return std::cmp_less_equal(length, kMaxOutputValues); };
    return std::ranges::all_of(port.shape, is_short) && port.count() <= kMaxOutputValues;
  };
  const std::vector<Port>& outputs = facts.model.outputs;
  return !outputs.empty() && std::ranges::all_of(outputs, is_readable) ? decoder.match(facts) : Match::no;
}

Error misfit(const Decoder& decoder, const ModelInfo& model) {
  return fail("decoder=", decoder.name, " needs ", decoder.needs, ", but the model's outputs are ",
              describe(model.outputs));
}

}  // namespace

std::span<const Decoder* const> all_decoders() {
  static constexpr std::array kAll{&kYolo,     &kYolox,     &kYunet, &kSsd, &kDetr,
                                   &kClassify, &kEmbedding, &kMask,  &kRaw};
  return kAll;
}

Result<const Decoder*> choose_decoder(const Decoder* wanted, const ModelFacts& facts) {
  if (wanted != nullptr) {
    if (match_of(*wanted, facts) == Match::no) return misfit(*wanted, facts.model);
    return wanted;
  }
  const std::string found = "Its inputs are " + describe(facts.model.inputs) + ", and its outputs are " +
                            describe(facts.model.outputs);
  for (const Match level : {Match::likely, Match::possible}) {
    std::vector<const Decoder*> candidates;
    std::string names;
    for (const Decoder* decoder : all_decoders()) {
      if (decoder == &kRaw || match_of(*decoder, facts) != level) continue;
      candidates.push_back(decoder);
      names.append(names.empty() ? "decoder=" : " or decoder=").append(decoder->name);
    }
    if (candidates.size() == 1) return candidates[0];
    if (!candidates.empty()) return fail("the model could be of several kinds. Set ", names, ". ", found);
  }
  return fail("the model fits no decoder. ", found, ". decoder=raw attaches the outputs for an application");
}

Result<Findings> decode(const Decoder& decoder, const Outputs& outputs, const ModelFacts& facts,
                        double threshold, double iou_threshold) {
  const ModelInfo actual{{}, {outputs.begin(), outputs.end()}, facts.model.metadata};
  const ModelFacts now{actual,           facts.input, facts.model_type, facts.has_classes, facts.takes_crops,
                       facts.takes_faces};
  if (match_of(decoder, now) == Match::no) return misfit(decoder, actual);
  Outputs floats;
  for (const Tensor& output : outputs) floats.push_back(output.as_floats());
  return decoder.decode({floats, now, threshold, iou_threshold});
}

}  // namespace hipcv::inference

// The list of decoders, and the choice among them.
#pragma once

#include "kernels/inference/decoders/decoder.hpp"

namespace hipcv::inference {

extern const Decoder kYolo;
extern const Decoder kYolox;
extern const Decoder kYunet;
extern const Decoder kSsd;
extern const Decoder kDetr;
extern const Decoder kClassify;
extern const Decoder kEmbedding;
extern const Decoder kMask;
extern const Decoder kRaw;

/// The values of the `decoder` property follow this order, so a new decoder goes at the end.
std::span<const Decoder* const> all_decoders();

/// Returns `wanted` if it can read the model. If that is null, it returns the one decoder that the model
/// suits.
Result<const Decoder*> choose_decoder(const Decoder* wanted, const ModelFacts& facts);

/// Reads one picture's outputs, which may have any types. It fails if their shapes do not suit the decoder.
Result<Findings> decode(const Decoder& decoder, const Outputs& outputs, const ModelFacts& facts,
                        double threshold, double iou_threshold);

}  // namespace hipcv::inference

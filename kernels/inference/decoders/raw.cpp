// Any model, whose outputs an application reads for itself.
#include "kernels/inference/decoders/decoders.hpp"

namespace hipcv::inference {

const Decoder kRaw{"raw",
                   "Attach the outputs, for an application to decode",
                   "outputs of at most 2^28 values",
                   [](const ModelFacts& /*facts*/) { return Match::possible; },
                   [](const ModelFacts& /*facts*/) { return Profile{.task = Task::raw}; },
                   [](const DecodeJob& /*job*/) { return Findings(); }};

}  // namespace hipcv::inference

// The fuzzer's target for the decoders of models' outputs.
#pragma once

#include <string_view>

namespace hipcv::inference {

/// It aborts if a decoder gives a result that breaks its promises.
void try_decoders(std::string_view bytes);

}  // namespace hipcv::inference

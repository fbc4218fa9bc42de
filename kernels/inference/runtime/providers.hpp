// ONNX Runtime's execution providers, which run a model on one kind of hardware.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "kernels/inference/runtime/ort_api.hpp"

namespace hipcv::inference {

enum class Provider : std::uint8_t { automatic, cpu, cuda, tensorrt, migraphx, openvino };

struct ProviderChoice {
  Provider provider = Provider::automatic;
  std::string options{};  ///< "key=value,key=value"
  int device = 0;

  auto operator<=>(const ProviderChoice&) const = default;
};

/// Returns the provider's name as a property's value.
std::string_view name_of(Provider provider);

/// Checks what can be checked without ONNX Runtime.
Status check(const ProviderChoice& choice);

/// Returns the providers to try, best first. It fails if the library lacks one that is asked for by name.
Result<std::vector<Provider>> providers_to_try(Provider wanted);

/// `choice.provider` must be one that providers_to_try() gave.
Status use_provider(const ProviderChoice& choice, OrtSessionOptions* session);

}  // namespace hipcv::inference

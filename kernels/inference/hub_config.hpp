// What a Hugging Face model folder says of its model, in config.json and preprocessor_config.json.
#pragma once

#include <optional>

#include "kernels/inference/labels.hpp"
#include "kernels/inference/preprocessing.hpp"

namespace hipcv::inference {

struct HubConfig {
  std::string model_type;
  Labels labels;
  std::optional<Preprocessing> preprocessing;
};

/// `path` is the folder, or either file in it. One of the two may be missing. A build with no JSON library
/// fails.
Result<HubConfig> read_hub_config(const std::string& path);

}  // namespace hipcv::inference

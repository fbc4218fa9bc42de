#include "kernels/inference/runtime/providers.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <span>

namespace hipcv::inference {
namespace {

struct ProviderNames {
  std::string_view ours;
  std::string_view theirs;
};

constexpr std::array<ProviderNames, 6> kProviderNames{{{"auto", ""},
                                                       {"cpu", "CPUExecutionProvider"},
                                                       {"cuda", "CUDAExecutionProvider"},
                                                       {"tensorrt", "TensorrtExecutionProvider"},
                                                       {"migraphx", "MIGraphXExecutionProvider"},
                                                       {"openvino", "OpenVINOExecutionProvider"}}};

using ProviderOptions = std::map<std::string, std::string>;

/// A comma that no "key=" follows belongs to a value, as in "device_type=AUTO:GPU,CPU".
Result<ProviderOptions> parse_options(const std::string& text) {
  ProviderOptions options;
  std::istringstream items(text);
  std::string key;
  for (std::string item; std::getline(items >> std::ws, item, ',');) {
    const std::size_t sign = item.find('=');
    if (sign != std::string::npos && sign > 0) {
      key = item.substr(0, sign);
      options[key] = item.substr(sign + 1);
    } else if (!key.empty() && sign != 0) {
      options[key] += ',' + item;
    } else {
      return fail("provider-options has \"", item, "\", but needs the form key=value,key=value");
    }
  }
  return options;
}

}  // namespace

std::string_view name_of(Provider provider) { return kProviderNames[static_cast<int>(provider)].ours; }

Status check(const ProviderChoice& choice) {
  if (!choice.options.empty() && choice.provider <= Provider::cpu) {
    return fail("provider-options needs a provider of cuda, tensorrt, migraphx or openvino, not ",
                name_of(choice.provider));
  }
  HIPCV_TRY(parse_options(choice.options));
  return {};
}

Result<std::vector<Provider>> providers_to_try(Provider wanted) {
  char** names = nullptr;
  int count = 0;
  HIPCV_TRY(ort::checked(ort::kGetAvailableProviders(&names, &count)));
  const std::vector<std::string> present(names, names + count);
  HIPCV_TRY(ort::checked(ort::kReleaseAvailableProviders(names, count)));

  // TensorRT can take minutes to start, so it is never chosen unasked.
  std::vector providers = wanted != Provider::automatic ? std::vector{wanted}
                                                        : std::vector{Provider::cuda, Provider::migraphx,
                                                                      Provider::openvino, Provider::cpu};
  std::erase_if(providers, [&](Provider provider) {
    return std::ranges::count(present, kProviderNames[static_cast<int>(provider)].theirs) == 0;
  });
  if (!providers.empty()) return providers;
  std::string list;
  for (const std::string& name : present) list += (list.empty() ? "" : ", ") + name;
  return fail("provider=", name_of(wanted), " is not in this build of ONNX Runtime, which has ", list,
              ". Set HIPCV_ONNXRUNTIME to the libonnxruntime.so file of a build that has it");
}

Status use_provider(const ProviderChoice& choice, OrtSessionOptions* session) {
  Result<ProviderOptions> options = parse_options(choice.options);
  HIPCV_TRY(options);
  if (choice.provider != Provider::openvino) options->try_emplace("device_id", std::to_string(choice.device));
  std::vector<const char*> keys;
  std::vector<const char*> values;
  for (const auto& [key, value] : *options) {
    keys.push_back(key.c_str());
    values.push_back(value.c_str());
  }
  const auto by_object = [&](auto release, auto create, auto update, auto append) -> Status {
    const auto object = ort::make(release, create);
    HIPCV_TRY(object);
    HIPCV_TRY(ort::checked(update(object->get(), keys.data(), values.data(), keys.size())));
    return ort::checked(append(session, object->get()));
  };
  const auto by_name = [&](const char* name) {
    return ort::checked(
        ort::kSessionOptionsAppendExecutionProvider(session, name, keys.data(), values.data(), keys.size()));
  };

  switch (choice.provider) {
    case Provider::cuda:
      return by_object(ort::kReleaseCUDAProviderOptions, ort::kCreateCUDAProviderOptions,
                       ort::kUpdateCUDAProviderOptions, ort::kSessionOptionsAppendExecutionProvider_CUDA_V2);
    case Provider::tensorrt:
      HIPCV_TRY(by_object(ort::kReleaseTensorRTProviderOptions, ort::kCreateTensorRTProviderOptions,
                          ort::kUpdateTensorRTProviderOptions,
                          ort::kSessionOptionsAppendExecutionProvider_TensorRT_V2));
      return use_provider({Provider::cuda, {}, choice.device}, session);  // For the nodes that TensorRT lacks
    case Provider::migraphx: {
      // Only recent versions take this provider by name. All have this function, which takes no options.
      const auto append = reinterpret_cast<OrtStatus* (*)(OrtSessionOptions*, int)>(
          ort::exported("OrtSessionOptionsAppendExecutionProvider_MIGraphX"));
      return append != nullptr && choice.options.empty() ? ort::checked(append(session, choice.device))
                                                         : by_name("MIGraphX");
    }
    case Provider::openvino: return by_name("OpenVINO");
    default: return {};
  }
}

}  // namespace hipcv::inference

#include "common/gpu/runtime/chips.hpp"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <vector>

namespace hipcv::gpu {
namespace {

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts(1);
  for (const char letter : text) {
    if (letter == separator) {
      parts.emplace_back();
    } else {
      parts.back() += letter;
    }
  }
  return parts;
}

std::string join(const std::vector<std::string>& parts) {
  std::string text;
  for (const std::string& part : parts) text += (text.empty() ? "" : ",") + part;
  return text;
}

bool is_amd(std::string_view chip) { return chip.starts_with("gfx"); }

std::string without_features(std::string_view chip) { return split(chip, ':').front(); }

/// AMD code runs only on the chip that it names, which must have each feature that the code asks for.
bool amd_code_runs_on(std::string_view code, std::string_view chip) {
  if (code == "amdgcnspirv") return true;  // The runtime compiles this for whatever chip it finds
  const std::vector<std::string> present = split(chip, ':');
  return std::ranges::all_of(split(code, ':'), [&](const std::string& needed) {
    return std::ranges::find(present, needed) != present.end();
  });
}

/// Returns the compute capability in a target's name: 86 for sm_86 or compute_86.
int capability_of(std::string_view name) {
  const std::string_view digits = name.substr(name.find('_') + 1);
  int capability = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), capability);
  return capability;
}

/// Machine code (sm_) also runs on later chips of its generation, and PTX (compute_) on all later chips.
/// The suffix `a` restricts either kind to one chip, and `f` to one generation.
bool nvidia_code_runs_on(std::string_view code, std::string_view chip) {
  const int needed = capability_of(code);
  const int present = capability_of(chip);
  if (code.ends_with('a')) return present == needed;
  const bool is_portable = code.starts_with("compute_") && !code.ends_with('f');
  return present >= needed && (is_portable || present / 10 == needed / 10);
}

bool has_kernels(std::string_view built, const VisibleGpu& gpu) {
  return std::ranges::any_of(split(built, ','), [&](const std::string& code) {
    return is_amd(gpu.chip) ? amd_code_runs_on(code, gpu.chip) : nvidia_code_runs_on(code, gpu.chip);
  });
}

std::string advice(std::string_view built, std::span<const VisibleGpu> gpus) {
  std::vector<std::string> chips;
  std::vector<std::string> usable;
  for (std::size_t id = 0; id < gpus.size(); ++id) {
    const std::string chip = without_features(gpus[id].chip);
    if (std::ranges::find(chips, chip) == chips.end()) chips.push_back(chip);
    if (has_kernels(built, gpus[id])) usable.push_back(std::to_string(id));
  }
  std::string hiding = is_amd(gpus.front().chip) ? "HIP_VISIBLE_DEVICES" : "CUDA_VISIBLE_DEVICES";
  // If either variable is already set, our GPU numbers differ from those that the variable expects.
  const bool is_renumbered =
      std::getenv("HIP_VISIBLE_DEVICES") != nullptr || std::getenv("CUDA_VISIBLE_DEVICES") != nullptr;
  if (!usable.empty() && !is_renumbered) hiding += "=" + join(usable);
  return "Build again with -Dgpu_archs=" + join(chips) + ", or choose other GPUs with " + hiding;
}

}  // namespace

Status check_chips(std::string_view built, std::span<const VisibleGpu> gpus, int id) {
  const auto mismatch = [&](std::size_t culprit, const char* remark) {
    return fail("GPU ", culprit, " (", gpus[culprit].name, ") has the chip ", gpus[culprit].chip,
                ", but this build has kernels only for ", built, remark, ". ", advice(built, gpus));
  };
  if (!has_kernels(built, gpus[id])) return mismatch(id, "");
  // ROCm loads a program's kernels for all visible GPUs at once, and may lose them all if one has none.
  for (std::size_t other = 0; other < gpus.size() && is_amd(gpus[id].chip); ++other) {
    if (has_kernels(built, gpus[other])) continue;
    return mismatch(other, ", and ROCm needs them for every visible GPU");
  }
  return {};
}

}  // namespace hipcv::gpu

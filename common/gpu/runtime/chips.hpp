// Compares the machine's GPUs with the chips that the kernels were compiled for.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "common/result.hpp"

namespace hipcv::gpu {

struct VisibleGpu {
  std::string name;
  std::string chip;  ///< As a compiler names it: sm_90, gfx1100, or gfx90a:sramecc+:xnack-
};

/// Fails, and says what to do, unless kernels compiled for `built` can run on `gpus[id]`.
/// `built` is a list of chips, with commas between them.
Status check_chips(std::string_view built, std::span<const VisibleGpu> gpus, int id);

}  // namespace hipcv::gpu

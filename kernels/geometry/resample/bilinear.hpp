// A faster device kernel for recipes that pass is_bilinear(). It gives the same bytes as the general kernel.
#pragma once

#include "kernels/geometry/resample/recipe.hpp"

namespace hipcv::resample {

bool is_bilinear(const Recipe& recipe);
Planned bilinear_kernel(const Recipe& recipe, gpu::Stream& stream);

}  // namespace hipcv::resample

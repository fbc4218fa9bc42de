#include <cmath>

#include "common/gpu/pointwise.hpp"
#include "kernels/filter/combine/combine.hpp"

namespace hipcv::combine {
namespace {

struct CombineJob {
  View a;
  View b;
  View out;
  Recipe recipe;
  std::uint32_t kept_bits;
  int low_padding;
  int black;
  int white;
};

template <Operation Which>
HIPCV_DEVICE int selected(int a, int b) {
  if (Which == Operation::least || Which == Operation::greatest) {
    return (a < b) == (Which == Operation::least) ? a : b;
  }
  return Which == Operation::bits_and ? a & b : Which == Operation::bits_or ? a | b : a ^ b;
}

template <Operation Which>
HIPCV_DEVICE int combined(const CombineJob& job, int a, int b) {
  const Recipe& recipe = job.recipe;
  const int zero = job.black + recipe.zero_above_black;
  if constexpr (Which == Operation::sum) {
    return clamped(a + b - zero, job.black, job.white);
  } else if constexpr (Which == Operation::difference || Which == Operation::distance) {
    return clamped(zero + (Which == Operation::distance ? std::abs(a - b) : a - b), job.black, job.white);
  } else if constexpr (Which == Operation::product || Which == Operation::magnitude) {
    const float x = gpu::to_float(std::max(a - zero, 0));
    const float y = gpu::to_float(std::max(b - zero, 0));
    const float exact = Which == Operation::product ? x * y * recipe.amount : sqrtf(x * x + y * y);
    return zero + round_to_even(fminf(exact, gpu::to_float(job.white - zero)));
  } else if constexpr (Which >= Operation::least) {
    return selected<Which>(a, b);
  } else if constexpr (Which == Operation::unsharp) {
    const float gap = gpu::to_float(a) - gpu::to_float(b);
    const int sharp = clamped(round_to_even(gpu::to_float(a) + recipe.amount * gap), job.black, job.white);
    return std::abs(a - b) < recipe.least ? a : sharp;
  } else {
    const int limit = clamped(b + recipe.bias, job.black, job.white);
    return a > b + recipe.bias ? recipe.above.of(a, limit) : recipe.below.of(a, limit);
  }
}

template <class T, Operation Which>
__global__ void __launch_bounds__(gpu::kRunThreadCount) combine_planes(const CombineJob job) {
  const auto run = gpu::Run::of(job.out);
  if (run.count == 0) return;
  const gpu::Run::Bytes a = run.load(job.a);
  const gpu::Run::Bytes b = job.b.data != nullptr ? run.load(job.b) : gpu::Run::Bytes();
  const int padding = sizeof(T) == 1 ? 0 : job.low_padding;
  const auto result = gpu::chunk_of<T, gpu::Run::kBytes>([&](int i) {
    return combined<Which>(job, gpu::value_of<T>(a, i, padding), gpu::value_of<T>(b, i, padding)) << padding;
  });
  run.store(gpu::select_bits(job.kept_bits, a, result), job.out);
}

template <class T, int Index = 0>
auto kernel_for(Operation operation) -> void (*)(CombineJob) {
  constexpr auto kThis = static_cast<Operation>(Index);
  if constexpr (kThis != Operation::bits_xor) {
    if (operation != kThis) return kernel_for<T, Index + 1>(operation);
  }
  return combine_planes<T, kThis>;
}

}  // namespace

Planned device_kernel(const Recipe& recipe, const PlaneSpec& plane, gpu::Stream& stream) {
  const auto kernel = plane.is_deep() ? kernel_for<std::uint16_t>(recipe.operation)
                                      : kernel_for<std::uint8_t>(recipe.operation);
  return kernel_from([=, &stream](const Frame& in, const Frame& out) {
    return gpu::launch(stream, kernel, gpu::in_runs(out[0]),
                       CombineJob{in[0], in[1], out[0], recipe, plane.kept_bits(), plane.low_padding,
                                  plane.black, plane.white});
  });
}

}  // namespace hipcv::combine

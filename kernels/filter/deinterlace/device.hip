// A thread fills a few bytes of two adjacent rows, so every thread has a row of each field. Neighbouring
// threads share taps through the cache.
#include <cmath>

#include "common/gpu/pointwise.hpp"
#include "kernels/filter/deinterlace/recipe.hpp"

namespace hipcv::deinterlace {
namespace {

struct FieldJob {
  View own;
  View out;
  Recipe recipe;
};

/// A thread holds all its taps in registers, so with more taps it takes fewer bytes of each.
template <int Taps>
constexpr int kThreadBytes = Taps == kAdaptiveTaps ? 8 : 16;

/// `tap(i)` returns a tap's sample.
template <class Tap>
HIPCV_DEVICE int adapted(const Tap& tap, bool is_one_sided) {
  const int above = tap(kAbove);
  const int below = tap(kBelow);
  const auto change_from = [&](int field) {
    return std::abs(tap(field) - above) + std::abs(tap(field + 1) - below);
  };
  const int change = std::abs(tap(kBefore + 2) - tap(kAfter + 2));
  const int motion = std::max(change, std::max(change_from(kEarlier), change_from(kLater))) >> 1;

  // Where the woven rows would form a comb, the estimate may go as far as it takes to remove the comb.
  const auto woven = [&](int i) { return (tap(kBefore + i) + tap(kAfter + i) + 1) >> 1; };
  const int still = woven(2);
  const int upper = woven(1);
  const int lower = woven(3);
  const int high = std::max(above, below);
  const int low = std::min(above, below);
  const int ridge = std::min(still - high, std::max(upper - above, lower - below));
  const int groove = std::min(low - still, std::max(above - upper, below - lower));
  const int comb = std::max(ridge, groove);
  const int leeway = motion == 0 ? 0 : std::max(motion, comb);

  const int near_pair = above + below;
  const int far_pair = tap(kFarAbove) + tap(kFarBelow);
  const int plain = kBobNear * near_pair + kBobFar * far_pair;
  const int detailed = kCoarseNear * near_pair + kCoarseFar * far_pair + 2 * kFineMiddle * still +
                       kFineNear * (upper + lower) + kFineFar * (woven(0) + woven(4));
  const int estimate = round_shift(!is_one_sided && high - low > change ? detailed : plain, kWeightBits);
  return clamped(estimate, still - leeway, still + leeway);
}

/// Loads the bytes at `start` of each tap of row `y`, of which `count` are inside the row.
template <int Taps>
HIPCV_DEVICE auto load_taps(const FieldJob& job, int y, int start, int count) {
  using Bytes = gpu::Chunk<kThreadBytes<Taps>>;
  std::array<const std::uint8_t*, Taps> places;
  std::uintptr_t address_bits = 0;
  gpu::repeat<Taps>(Taps, [&](int tap) {
    places[tap] = job.recipe.tap_row(job.own, tap, y) + start;
    address_bits |= reinterpret_cast<std::uintptr_t>(places[tap]);
  });
  std::array<Bytes, Taps> taps;
  if (count >= kThreadBytes<Taps> && address_bits % Bytes::kUnit == 0) {  // No branch separates these loads.
    gpu::repeat<Taps>(Taps, [&](int tap) { taps[tap] = Bytes::load_aligned(places[tap]); });
  } else {
    gpu::repeat<Taps>(Taps, [&](int tap) { taps[tap] = Bytes::load(places[tap], 0, count); });
  }
  return taps;
}

template <class Sample, int Taps>
HIPCV_DEVICE auto estimated_bytes(const FieldJob& job, int y, int start, int count) {
  const Recipe& recipe = job.recipe;
  const auto taps = load_taps<Taps>(job, y, start, count);
  const int padding = sizeof(Sample) == 1 ? 0 : recipe.low_padding;
  return gpu::chunk_of<Sample, kThreadBytes<Taps>>([&](int i) {
    const auto tap = [&](int index) { return gpu::value_of<Sample>(taps[index], i, padding); };
    int value = 0;
    if constexpr (Taps == kAdaptiveTaps) {
      value = adapted(tap, recipe.is_one_sided);
    } else {
      value = round_shift(recipe.near_weight() * (tap(kAbove) + tap(kBelow)) +
                              recipe.far_weight() * (tap(kFarAbove) + tap(kFarBelow)),
                          kWeightBits);
    }
    return clamped(value, 0, recipe.max_value) << padding;
  });
}

template <class Sample, int Taps>
__global__ void __launch_bounds__(gpu::kRunThreadCount) complete_field(const FieldJob job) {
  using Bytes = gpu::Chunk<kThreadBytes<Taps>>;
  const int start = (gpu::block_x() * gpu::kRunThreads.width + gpu::thread_x()) * kThreadBytes<Taps>;
  const int top = 2 * (gpu::block_y() * gpu::kRunThreads.height + gpu::thread_y());
  const int count = job.out.row_bytes() - start;
  if (count <= 0) return;
  HIPCV_KEEP_LOOP
  for (int y = top; y < top + 2 && y < job.out.height; ++y) {
    const Bytes bytes = job.recipe.copies_row(y)
                            ? Bytes::load(job.own.row(job.recipe.stored_row(y)) + start, 0, count)
                            : estimated_bytes<Sample, Taps>(job, y, start, count);
    bytes.store(job.out.row(y) + start, count);
  }
}

template <int Taps>
Status launch_field(gpu::Stream& stream, const FieldJob& job) {
  const auto kernel = job.out.type == SampleType::u16 ? &complete_field<std::uint16_t, Taps>
                                                      : &complete_field<std::uint8_t, Taps>;
  const Size tile{gpu::kRunThreads.width * kThreadBytes<Taps>, 2 * gpu::kRunThreads.height};
  return gpu::launch(stream, kernel, {{job.out.row_bytes(), job.out.height}, tile, gpu::kRunThreads}, job);
}

}  // namespace

PlaneKernel device_kernel(gpu::Stream& stream) {
  return kernel_from<const Recipe&>([&stream](const Frame& in, const Frame& out, const Recipe& recipe) {
    const FieldJob job{in[0], out[0], recipe};
    return recipe.method == Method::adaptive ? launch_field<kAdaptiveTaps>(stream, job)
                                             : launch_field<kSimpleTaps>(stream, job);
  });
}

}  // namespace hipcv::deinterlace

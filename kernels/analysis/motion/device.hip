#include "common/gpu/hip.hpp"
#include "kernels/analysis/motion/recipe.hpp"

namespace hipcv::motion {
namespace {

constexpr int kThreads = 256;

struct LightingScratch {
  Probe probes[kProbes];                             // NOLINT(modernize-avoid-c-arrays)
  unsigned costs[kTrialLines];                       // NOLINT(modernize-avoid-c-arrays)
  unsigned count, means, levels, squares, products;  ///< The Moments, which may wrap round to negative
};

/// One block measures the lighting. Each trial line's probes are shared among several threads.
__global__ void __launch_bounds__(kThreads) measure_lighting(const Step step) {
  HIP_DYNAMIC_SHARED(uint4, shared)
  auto& scratch = *reinterpret_cast<LightingScratch*>(shared);
  const auto probe = [&](int i) { return scratch.probes[i]; };
  const int thread = gpu::thread_x();
  for (int i = thread; i < kProbes; i += kThreads) scratch.probes[i] = step.probe(i);
  if (thread < kTrialLines) scratch.costs[thread] = 0;
  if (thread == 0) scratch.count = scratch.means = scratch.levels = scratch.squares = scratch.products = 0;
  __syncthreads();

  const Line line = trial_line(thread % kTrialLines, probe);
  int cost = thread < kTrialLines ? line.own_cost() : 0;
  for (int i = thread / kTrialLines; i < kProbes; i += kThreads / kTrialLines) cost += line.cost_of(probe(i));
  atomicAdd(&scratch.costs[thread % kTrialLines], static_cast<unsigned>(cost));
  __syncthreads();

  int winner = 0;
  for (int i = 1; i < kTrialLines; ++i) winner = scratch.costs[i] < scratch.costs[winner] ? i : winner;
  const Line best = trial_line(winner, probe);
  Moments own;
  for (int i = thread; i < kProbes; i += kThreads) own.add(probe(i), best);
  atomicAdd(&scratch.count, static_cast<unsigned>(own.count));
  atomicAdd(&scratch.means, static_cast<unsigned>(own.means));
  atomicAdd(&scratch.levels, static_cast<unsigned>(own.levels));
  atomicAdd(&scratch.squares, static_cast<unsigned>(own.squares));
  atomicAdd(&scratch.products, static_cast<unsigned>(own.products));
  __syncthreads();

  if (thread != 0) return;
  const Moments all{static_cast<int>(scratch.count), static_cast<int>(scratch.means),
                    static_cast<int>(scratch.levels), static_cast<int>(scratch.squares),
                    static_cast<int>(scratch.products)};
  *step.lighting = all.refine(best);
}

HIPCV_DEVICE float larger(float a, float b) { return a > b ? a : b; }
HIPCV_DEVICE float gap_between(float a, float b) { return larger(a - b, b - a); }

/// Updates a sample, and returns whether it moves.
HIPCV_DEVICE bool update_sample(const Step& step, int at) {
  const float level = step.frame[at];
  if (step.is_first) {
    step.mean[at] = level;
    step.deviation[at] = kLeastDeviation;
    step.age[at] = 0;
    return false;
  }
  const Lighting lighting = *step.lighting;
  const float deviation = step.deviation[at];
  float mean = step.mean[at];

  const float lit = lighting.gain * mean + lighting.offset;
  const float predicted = clamped(lit, 0.0F, 255.0F);
  const float distance = gap_between(level, predicted);
  const float limit = larger(step.threshold, kDeviations * deviation);
  const bool differs = distance > limit;
  const bool is_steady = gap_between(level, step.last_frame[at]) <= step.threshold;
  const float age = differs && is_steady ? step.age[at] + 1 : 0;
  const bool was_clipped =
      (mean >= kNearWhite && level > predicted) || (mean <= kNearBlack && level < predicted);
  const bool joins = differs && (was_clipped || age >= step.patience);
  const bool moves = differs && !joins;
  if (joins) {
    mean = clamped<float>((level - lighting.offset) * lighting.inverse_gain, kLowestMean, kHighestMean);
  }
  const auto target = clamped<float>(joins   ? level
                                     : moves ? lit
                                             : lit + (level - predicted),
                                     kLowestMean, kHighestMean);
  const float lesson = !differs ? distance : is_steady ? deviation : kRestlessShare * limit;

  step.mean[at] = mean + step.rate * (target - mean) + kMeanGrid - kMeanGrid;
  step.deviation[at] = larger(deviation + step.rate * (lesson - deviation), kLeastDeviation);
  step.age[at] = age;
  return moves;
}

/// A thread updates one sample. The block gathers its threads' bits into words in shared memory.
__global__ void __launch_bounds__(kThreads) update_background(const Step step) {
  HIP_DYNAMIC_SHARED(uint4, shared)
  constexpr int kWord = MovingSamples::kWordBits;
  const int thread = gpu::thread_x();
  unsigned* word = reinterpret_cast<unsigned*>(shared) + thread / kWord;
  const int at = gpu::block_x() * kThreads + thread;
  const bool is_inside = at < step.stride * step.size.height;
  if (thread % kWord == 0) *word = 0;
  __syncthreads();
  if (is_inside && update_sample(step, at)) atomicOr(word, 1U << thread % kWord);
  __syncthreads();
  if (is_inside && thread % kWord == 0) step.moving[at / kWord] = static_cast<std::uint16_t>(*word);
}

}  // namespace

Status device_step(const Step& step, gpu::Stream& stream) {
  constexpr Size kBlock{kThreads, 1};
  if (!step.is_first) {
    HIPCV_TRY(
        gpu::launch(stream, measure_lighting, {kBlock, kBlock, kBlock, 1, sizeof(LightingScratch)}, step));
  }
  constexpr int kWordBytes = kThreads / MovingSamples::kWordBits * sizeof(unsigned);
  return gpu::launch(stream, update_background,
                     {{step.stride * step.size.height, 1}, kBlock, kBlock, 1, kWordBytes}, step);
}

}  // namespace hipcv::motion

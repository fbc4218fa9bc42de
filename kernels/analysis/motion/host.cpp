#include <climits>

#include "common/simd/samples.hpp"
#include "kernels/analysis/motion/recipe.hpp"

HIPCV_SIMD_BEGIN(motion)

Lighting measure_lighting(const Step& step) {
  std::array<std::int32_t, kProbes> means;
  std::array<std::int32_t, kProbes> levels;
  for (int i = 0; i < kProbes; ++i) {
    const Probe found = step.probe(i);
    means[i] = found.mean;
    levels[i] = found.level;
  }
  const auto probe = [&](int i) { return Probe{means[i], levels[i]}; };

  Line best{};
  int least_cost = INT_MAX;
  for (int index = 0; index < kTrialLines; ++index) {
    const Line line = trial_line(index, probe);
    const I32 gain = hn::Set(kI32, line.gain);
    const I32 offset = hn::Set(kI32, line.offset + kUnitGain / 2);
    I32 costs = hn::Zero(kI32);
    for (int i = 0; i < kProbes; i += kLanes<std::int32_t>) {
      const I32 level = hn::ShiftRight<kGainBits>(gain * load(kI32, &means[i]) + offset);
      const I32 shown = hn::Min(hn::Max(level, hn::Zero(kI32)), hn::Set(kI32, 255));
      costs += hn::Min(hn::Abs(shown - load(kI32, &levels[i])), hn::Set(kI32, kNearLine));
    }
    const int cost = hn::GetLane(hn::SumOfLanes(kI32, costs)) + line.own_cost();
    if (cost < least_cost) {
      least_cost = cost;
      best = line;
    }
  }
  Moments moments;
  for (int i = 0; i < kProbes; ++i) moments.add(probe(i), best);
  return moments.refine(best);
}

HWY_INLINE F32 levels_at(const std::uint8_t* from) { return to_floats(load_values<std::uint8_t>(from, 0)); }

/// Updates a vector of samples, and returns the bits of those that move.
HWY_INLINE unsigned update_samples(const Step& step, const Lighting& lighting, int at) {
  const auto set = [](float value) HIPCV_INLINE { return hn::Set(kF32, value); };
  const F32 level = levels_at(step.frame + at);
  const F32 deviation = load(kF32, step.deviation + at);
  F32 mean = load(kF32, step.mean + at);

  const auto within = [&](F32 value, float low, float high)
                          HIPCV_INLINE { return hn::Min(hn::Max(value, set(low)), set(high)); };
  const F32 lit = set(lighting.gain) * mean + set(lighting.offset);
  const F32 predicted = within(lit, 0, 255);
  const F32 distance = hn::Abs(level - predicted);
  const F32 limit = hn::Max(set(step.threshold), set(kDeviations) * deviation);
  const auto differs = distance > limit;
  F32 age = set(0);
  F32 target = lit + (level - predicted);
  F32 lesson = distance;
  std::array<std::uint8_t, 8> bits{};
  if (!hn::AllFalse(kF32, differs)) {
    const auto is_steady = hn::Abs(level - levels_at(step.last_frame + at)) <= set(step.threshold);
    age = hn::IfThenElseZero(hn::And(differs, is_steady), load(kF32, step.age + at) + set(1));
    const auto was_clipped = hn::Or(hn::And(mean >= set(kNearWhite), level > predicted),
                                    hn::And(mean <= set(kNearBlack), level < predicted));
    const auto joins = hn::And(differs, hn::Or(was_clipped, age >= set(step.patience)));
    const auto moves = hn::AndNot(joins, differs);
    const F32 unlit = (level - set(lighting.offset)) * set(lighting.inverse_gain);
    mean = hn::IfThenElse(joins, within(unlit, kLowestMean, kHighestMean), mean);
    target = hn::IfThenElse(joins, level, hn::IfThenElse(moves, lit, target));
    lesson =
        hn::IfThenElse(differs, hn::IfThenElse(is_steady, deviation, set(kRestlessShare) * limit), distance);
    hn::StoreMaskBits(kF32, moves, bits.data());
  }
  target = within(target, kLowestMean, kHighestMean);
  store(mean + set(step.rate) * (target - mean) + set(kMeanGrid) - set(kMeanGrid), step.mean + at);
  store(hn::Max(deviation + set(step.rate) * (lesson - deviation), set(kLeastDeviation)),
        step.deviation + at);
  store(age, step.age + at);
  return bits[0] | bits[1] << 8;
}

void host_step(const Step& given) {
  const Step step = given;  // The stores cannot change this copy, so its fields stay in registers.
  constexpr int kWord = MovingSamples::kWordBits;
  const int samples = step.stride * step.size.height;
  if (step.is_first) {
    for (int at = 0; at < samples; at += kLanes<float>) {
      store(levels_at(step.frame + at), step.mean + at);
      store(hn::Set(kF32, kLeastDeviation), step.deviation + at);
      store(hn::Zero(kF32), step.age + at);
    }
    std::fill_n(step.moving, samples / kWord, 0);
    return;
  }
  const Lighting lighting = measure_lighting(step);
  for (int at = 0; at < samples; at += kWord) {
    unsigned word = 0;
    for (int bit = 0; bit < kWord; bit += kLanes<float>) {
      word |= update_samples(step, lighting, at + bit) << bit;
    }
    step.moving[at / kWord] = static_cast<std::uint16_t>(word);
  }
}

HIPCV_SIMD_END
HIPCV_SIMD_EXPORT(motion, host_step)

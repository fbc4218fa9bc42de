// Finds the gain and offset that take the background to a frame, whatever moves in front of it.
//
// Both are read at a fixed set of places. Lines through a few of those are tried, the one that the most
// places lie near wins, and least squares over those places refines it. All of this is in integers.
#pragma once

#include <cstdint>

#include "common/geometry/geometry.hpp"
#include "common/numbers.hpp"

namespace hipcv::motion {

inline constexpr int kProbes = 1024;
inline constexpr int kTrialLines = 64;
inline constexpr int kNearLine = 8;  ///< A probe at least this many levels from a line is an outlier

/// A mean is in the background's own lighting, in which a sample may be blacker than black or whiter than
/// white.
inline constexpr int kLowestMean = -255;
inline constexpr int kHighestMean = 1020;

inline constexpr int kGainBits = 12;
inline constexpr int kUnitGain = 1 << kGainBits;
inline constexpr int kLowestGain = kUnitGain / 8;
inline constexpr int kHighestGain = kUnitGain * 8;

struct Probe {
  int mean;
  int level;
};

/// The probes lie on a lattice that is slanted by the golden ratio, so that no stripes line up with it.
constexpr int probe_offset(int index, Size size, int stride) {
  constexpr int kGoldenStep = 633;
  return index * size.height / kProbes * stride + index * kGoldenStep % kProbes * size.width / kProbes;
}

/// Both numbers have kGainBits fractional bits.
struct Line {
  int gain;
  int offset;

  constexpr int at(int mean) const { return (gain * mean + offset + kUnitGain / 2) >> kGainBits; }

  /// Returns a probe's cost, which is its distance from the line up to kNearLine.
  constexpr int cost_of(Probe probe) const {
    const int error = clamped(at(probe.mean), 0, 255) - probe.level;
    return clamped(error < 0 ? -error : error, 0, kNearLine);
  }

  /// A change of gain must explain 1 probe in 64 more than an offset does. Otherwise it could explain away a
  /// small object on a plain background.
  constexpr int own_cost() const { return gain == kUnitGain ? 0 : kNearLine * kProbes / 64; }
};

/// Line 0 changes nothing, the next few are offsets, and the rest pass through two probes if those differ
/// enough. `probe(i)` returns probe i.
template <class Probes>
constexpr Line trial_line(int index, const Probes& probe) {
  constexpr int kOffsetLines = 16;
  constexpr int kLeastSpread = 16;
  if (index == 0) return {kUnitGain, 0};
  const Probe a = probe(index * 397 % kProbes);
  const Probe b = probe((index * 683 + 512) % kProbes);
  const int spread = a.mean - b.mean;
  const bool has_gain = index >= kOffsetLines && (spread >= kLeastSpread || spread <= -kLeastSpread);
  const int gain =
      has_gain ? clamped((a.level - b.level) * kUnitGain / spread, kLowestGain, kHighestGain) : kUnitGain;
  return {gain, a.level * kUnitGain - gain * a.mean};
}

/// A frame's level is `gain * mean + offset`.
struct Lighting {
  float gain;
  float offset;
  float inverse_gain;
};

/// The sums for least squares.
struct Moments {
  int count = 0;
  int means = 0;
  int levels = 0;
  int squares = 0;
  int products = 0;

  /// Adds a probe if it is near the line, and not where the line is clipped.
  constexpr void add(Probe probe, Line line) {
    if (line.cost_of(probe) == kNearLine || line.at(probe.mean) < 0 || line.at(probe.mean) > 255) return;
    ++count;
    means += probe.mean;
    levels += probe.level;
    squares += probe.mean * probe.mean;
    products += probe.mean * probe.level;
  }

  /// The gain leans to the line's own, as far as the probes lack the contrast to give another.
  constexpr Lighting refine(Line line) const {
    if (count > 0) {
      constexpr int kLeaningVariance = 16;
      const std::int64_t n = count;
      const std::int64_t leaning = kLeaningVariance * n * n;
      const std::int64_t covariance = n * products - std::int64_t{means} * levels;
      const std::int64_t variance = n * squares - std::int64_t{means} * means;
      const auto gain = clamped<std::int64_t>(
          (covariance * kUnitGain + leaning * line.gain) / (variance + leaning), kLowestGain, kHighestGain);
      line = {static_cast<int>(gain),
              static_cast<int>((std::int64_t{levels} * kUnitGain - gain * means) / n)};
    }
    constexpr float kUnit = 1.0F / kUnitGain;
    const int inverse = kUnitGain * kUnitGain / line.gain;
    return {static_cast<float>(line.gain) * kUnit, static_cast<float>(line.offset) * kUnit,
            static_cast<float>(inverse) * kUnit};
  }
};

}  // namespace hipcv::motion

// The arithmetic for one pixel. Every curve is a table, so the back ends need no transcendental functions,
// whose results would differ. The GPU runs this code, and host.cpp has its SIMD version.
#pragma once

#include "common/exec/chain.hpp"
#include "kernels/color/affine.hpp"

namespace hipcv::light {

/// The input's RGB is rounded to a whole number up to this, which is its index in Recipe::decoded.
inline constexpr float kLastLevel = 16383;

/// A function of light. Its index is the top bits of a float, so each octave has as many entries.
struct LightTable {
  static constexpr int kLowestBits = (127 - 30) << 23;        ///< 2^-30 of SDR white, which counts as black
  static constexpr int kHighestBits = ((127 + 7) << 23) - 1;  ///< Just under 2^7, which is past PQ's peak

  const float* values = nullptr;  ///< This is null for a step that is left out.
  int dropped_bits = 0;

  constexpr float operator()(float light) const {
    return values[(clamped(std::bit_cast<int>(light), int{kLowestBits}, int{kHighestBits}) - kLowestBits) >>
                  dropped_bits];
  }
};

struct Recipe {
  static constexpr float kRedShare = LightConversion::kHlgLuminance[0];
  static constexpr float kGreenShare = LightConversion::kHlgLuminance[1];
  static constexpr float kBlueShare = LightConversion::kHlgLuminance[2];

  Affine to_levels;
  const float* decoded = nullptr;
  LightTable display_gain;
  std::array<Triple, 3> gamut{};
  LightTable tone_gain;
  float knee = 0;  ///< Below this, every tone gain is exactly 1.
  LightTable scene_gain;
  LightTable encoded;
  Affine to_samples;

  float highest = 0;    ///< The output's largest sample
  float per_alpha = 0;  ///< Turns alpha into a share of 1. It is 0 unless the colours are premultiplied.
  Subsampling chroma;
  bool has_alpha = false;
  std::array<int, 3> in_planes{};  ///< The plane of each colour component
  std::array<int, 3> out_planes{};

  /// Returns the output's RGB, from 0 to 1, for the input's RGB from 0 to kLastLevel.
  constexpr Triple converted(const Triple& levels) const {
    const auto decode = [&](int c) { return decoded[round_to_even(clamp_within(levels[c], 0, kLastLevel))]; };
    const auto scaled = [](const Triple& rgb, float gain) {
      return Triple{rgb[0] * gain, rgb[1] * gain, rgb[2] * gain};
    };
    const auto luminance = [](const Triple& rgb) {
      return rgb[0] * kRedShare + rgb[1] * kGreenShare + rgb[2] * kBlueShare;
    };
    Triple rgb{decode(0), decode(1), decode(2)};
    if (display_gain.values != nullptr) rgb = scaled(rgb, display_gain(luminance(rgb)));
    const auto primary = [&](int c) {
      return __builtin_fmaxf(gamut[c][0] * rgb[0] + gamut[c][1] * rgb[1] + gamut[c][2] * rgb[2], 0);
    };
    rgb = {primary(0), primary(1), primary(2)};
    if (tone_gain.values != nullptr) {
      rgb = scaled(rgb, tone_gain(__builtin_fmaxf(__builtin_fmaxf(rgb[0], rgb[1]), rgb[2])));
    }
    if (scene_gain.values != nullptr) rgb = scaled(rgb, scene_gain(luminance(rgb)));
    return {encoded(rgb[0]), encoded(rgb[1]), encoded(rgb[2])};
  }
};

/// Premultiplied colours are divided by at least this share.
inline constexpr float kFaintestAlpha = 0x1p-16F;

/// The memory that a recipe's tables lie in.
using TableMemory = std::shared_ptr<const std::uint8_t>;

inline simd::Dispatch<OwnedStage(const Recipe& recipe, const TableMemory& tables, const Layout& out)>
    host_stage;
HIPCV_DEVICE_FACTORY Planned device_kernel(const Recipe& recipe, const TableMemory& tables, const Layout& out,
                                           gpu::Stream& stream);

}  // namespace hipcv::light

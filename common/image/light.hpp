// The light that a stream's RGB values stand for, and the conversion from one kind to another.
#pragma once

#include <array>
#include <cstdint>

namespace hipcv {

using Color = std::array<double, 3>;

/// `bt709` also stands for sRGB's and BT.601's primaries, which are near enough to be relabelled.
enum class Primaries : std::uint8_t { bt709, bt2020, display_p3, dci_p3, adobe_rgb };

/// `bt709` is displayed with BT.1886's gamma of 2.4. It and `srgb` are relabelled as each other.
enum class Transfer : std::uint8_t { bt709, srgb, linear, pq, hlg };

/// The luminance of SDR white in an HDR picture, in nits (BT.2408).
inline constexpr double kSdrWhiteNits = 203;

/// The peak of HLG's reference display, and of PQ content that states none.
inline constexpr double kUsualPeakNits = 1000;

struct Light {
  Primaries primaries = Primaries::bt709;
  Transfer transfer = Transfer::bt709;
  double peak_nits = kUsualPeakNits;  ///< The brightest that PQ content gets

  bool operator==(const Light&) const = default;
};

/// Returns whether equal values show the same colour in both, or are relabelled as if they did.
bool looks_alike(const Light& a, const Light& b);

/// What happens to light that is brighter than the output can hold.
enum class ToneMapping : std::uint8_t {
  automatic,  ///< BT.2390's curve compresses the brightest channel, and the others keep their ratio to it.
  clip,       ///< Each channel is clipped.
  none,       ///< Neither the transfer nor the primaries are converted.
};

/// Converts RGB values from 0 to 1 through linear light, in which SDR white is 1. The steps are public, in
/// their order, so that a kernel can make tables of them. A gain multiplies all three channels.
class LightConversion {
 public:
  /// The shares of R, G and B in the luminance that HLG's gains depend on.
  static constexpr Color kHlgLuminance{0.2627, 0.6780, 0.0593};

  LightConversion(const Light& from, const Light& to, ToneMapping tone_mapping);

  double decode(double value) const;

  /// HLG is decoded to scene light, which its OOTF turns into display light.
  bool has_display_gain() const { return from_ == Transfer::hlg; }
  static double display_gain(double luminance);

  /// Each row gives one of the output's primaries. Negative results are clipped.
  const std::array<Color, 3>& gamut() const { return gamut_; }

  /// Light up to the knee is kept as it is.
  bool has_tone_gain() const { return source_peak_ > target_peak_; }
  double tone_gain(double brightest) const;
  double knee() const;

  bool has_scene_gain() const { return to_ == Transfer::hlg; }
  static double scene_gain(double luminance);

  double encode(double light) const;

  Color operator()(Color rgb) const;

 private:
  Transfer from_;
  Transfer to_;
  std::array<Color, 3> gamut_;
  double target_peak_;
  double source_peak_;
};

}  // namespace hipcv

#include "common/image/light.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "common/geometry/geometry.hpp"

namespace hipcv {
namespace {

constexpr double kPqPeak = 10000 / kSdrWhiteNits;
constexpr double kHlgPeak = kUsualPeakNits / kSdrWhiteNits;
constexpr double kHlgGamma = 1.2;

// The constants of PQ and HLG have their names in BT.2100.
constexpr double kPqM1 = 2610.0 / 16384;
constexpr double kPqM2 = 2523.0 / 32;
constexpr double kPqC1 = 3424.0 / 4096;
constexpr double kPqC2 = 2413.0 / 128;
constexpr double kPqC3 = 2392.0 / 128;
constexpr double kHlgA = 0.17883277;
constexpr double kHlgB = 0.28466892;
constexpr double kHlgC = 0.55991073;

double from_pq(double value) {
  const double power = std::pow(value, 1 / kPqM2);
  return kPqPeak * std::pow(std::max(power - kPqC1, 0.0) / (kPqC2 - kPqC3 * power), 1 / kPqM1);
}

double to_pq(double light) {
  const double power = std::pow(std::min(light / kPqPeak, 1.0), kPqM1);
  return std::pow((kPqC1 + kPqC2 * power) / (1 + kPqC3 * power), kPqM2);
}

bool has_sdr_gamma(Transfer transfer) { return transfer == Transfer::bt709 || transfer == Transfer::srgb; }

double dot(const Color& a, const Color& b) { return std::inner_product(a.begin(), a.end(), b.begin(), 0.0); }

Color row_of(const Matrix3& matrix, std::size_t row) {
  return {matrix.m[3 * row], matrix.m[3 * row + 1], matrix.m[3 * row + 2]};
}

/// Returns the diagonal matrix of `matrix` times the XYZ of a white with this chromaticity.
Matrix3 response_to(const Matrix3& matrix, Point white) {
  const Color xyz{white.x / white.y, 1, (1 - white.x - white.y) / white.y};
  return {{dot(row_of(matrix, 0), xyz), 0, 0, 0, dot(row_of(matrix, 1), xyz), 0, 0, 0,
           dot(row_of(matrix, 2), xyz)}};
}

Matrix3 inverse_of(const Matrix3& matrix) { return matrix.inverse().value_or(Matrix3{}); }

/// Returns the matrix from linear RGB to Bradford's cone responses, relative to those of the primaries'
/// white.
Matrix3 to_cones(Primaries primaries) {
  constexpr Point kD65{0.3127, 0.3290};
  constexpr std::array<std::array<Point, 4>, 5> kChromaticities{{
      {{{0.640, 0.330}, {0.300, 0.600}, {0.150, 0.060}, kD65}},
      {{{0.708, 0.292}, {0.170, 0.797}, {0.131, 0.046}, kD65}},
      {{{0.680, 0.320}, {0.265, 0.690}, {0.150, 0.060}, kD65}},
      {{{0.680, 0.320}, {0.265, 0.690}, {0.150, 0.060}, {0.314, 0.351}}},
      {{{0.640, 0.330}, {0.210, 0.710}, {0.150, 0.060}, kD65}},
  }};
  const Matrix3 bradford{{0.8951, 0.2664, -0.1614, -0.7502, 1.7135, 0.0367, 0.0389, -0.0685, 1.0296}};
  const auto [r, g, b, white] = kChromaticities[static_cast<int>(primaries)];
  const Matrix3 unscaled{{r.x, g.x, b.x, r.y, g.y, b.y, 1 - r.x - r.y, 1 - g.x - g.y, 1 - b.x - b.y}};
  return inverse_of(response_to(bradford, white)) * bradford * unscaled *
         response_to(inverse_of(unscaled), white);
}

std::array<Color, 3> gamut_between(Primaries from, Primaries to) {
  const Matrix3 matrix = from == to ? Matrix3{} : inverse_of(to_cones(to)) * to_cones(from);
  return {row_of(matrix, 0), row_of(matrix, 1), row_of(matrix, 2)};
}

double peak_of(Transfer transfer, double pq_peak) {
  return transfer == Transfer::pq ? pq_peak : transfer == Transfer::hlg ? kHlgPeak : 1;
}

}  // namespace

bool looks_alike(const Light& a, const Light& b) {
  return a.primaries == b.primaries &&
         (a.transfer == b.transfer || (has_sdr_gamma(a.transfer) && has_sdr_gamma(b.transfer)));
}

LightConversion::LightConversion(const Light& from, const Light& to, ToneMapping tone_mapping)
    : from_(from.transfer),
      to_(has_sdr_gamma(from.transfer) && has_sdr_gamma(to.transfer) ? from.transfer : to.transfer),
      gamut_(gamut_between(from.primaries, to.primaries)),
      target_peak_(peak_of(to.transfer, kPqPeak)),
      source_peak_(tone_mapping == ToneMapping::automatic
                       ? peak_of(from.transfer, from.peak_nits / kSdrWhiteNits)
                       : target_peak_) {}

double LightConversion::decode(double value) const {
  switch (from_) {
    case Transfer::bt709: return std::pow(value, 2.4);
    case Transfer::srgb: return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
    case Transfer::pq: return from_pq(value);
    case Transfer::hlg:
      return value <= 0.5 ? value * value / 3 : (std::exp((value - kHlgC) / kHlgA) + kHlgB) / 12;
    default: return value;
  }
}

double LightConversion::display_gain(double luminance) {
  return kHlgPeak * std::pow(luminance, kHlgGamma - 1);
}

double LightConversion::knee() const {
  return from_pq(std::max(1.5 * to_pq(target_peak_) - 0.5 * to_pq(source_peak_), 0.0));
}

/// BT.2390's EETF is a Hermite spline on PQ values. It leaves the knee at 45 degrees, and ends level at the
/// peak.
double LightConversion::tone_gain(double brightest) const {
  const double top = to_pq(source_peak_);
  const double target = to_pq(target_peak_);
  const double start = 1.5 * target - 0.5 * top;
  const double t = std::min((to_pq(brightest) - start) / (top - start), 1.0);
  if (t <= 0) return 1;
  return from_pq(start + (top - start) * t * (1 - t) * (1 - t) + (target - start) * t * t * (3 - 2 * t)) /
         brightest;
}

double LightConversion::scene_gain(double luminance) {
  return luminance > 0 ? std::pow(luminance / kHlgPeak, 1 / kHlgGamma) / luminance : 0;
}

double LightConversion::encode(double light) const {
  if (to_ == Transfer::pq) return to_pq(light);
  light = std::min(light, 1.0);
  switch (to_) {
    case Transfer::bt709: return std::pow(light, 1 / 2.4);
    case Transfer::srgb: return light <= 0.0031308 ? 12.92 * light : 1.055 * std::pow(light, 1 / 2.4) - 0.055;
    case Transfer::hlg:
      return light <= 1.0 / 12 ? std::sqrt(3 * light) : kHlgA * std::log(12 * light - kHlgB) + kHlgC;
    default: return light;
  }
}

Color LightConversion::operator()(Color rgb) const {
  const auto scale = [&](double gain) {
    for (double& channel : rgb) channel *= gain;
  };
  for (double& channel : rgb) channel = decode(std::clamp(channel, 0.0, 1.0));
  if (has_display_gain()) scale(display_gain(dot(rgb, kHlgLuminance)));
  rgb = {std::max(dot(gamut_[0], rgb), 0.0), std::max(dot(gamut_[1], rgb), 0.0),
         std::max(dot(gamut_[2], rgb), 0.0)};
  if (has_tone_gain()) scale(tone_gain(std::ranges::max(rgb)));
  if (has_scene_gain()) scale(scene_gain(dot(rgb, kHlgLuminance)));
  return {encode(rgb[0]), encode(rgb[1]), encode(rgb[2])};
}

}  // namespace hipcv

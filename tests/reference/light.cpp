#include "tests/reference/light.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace reference {
namespace {

using Rgb = std::array<double, 3>;

constexpr double kWhiteNits = 203;

/// These are the published matrices between linear RGB and XYZ.
Rgb by_matrix(const std::string& name, const Rgb& v) {
  static const std::map<std::string, std::array<double, 9>> matrices{
      {"from bt709",
       {0.4123908, 0.3575843, 0.1804808, 0.2126390, 0.7151687, 0.0721923, 0.0193308, 0.1191948, 0.9505322}},
      {"to bt709",
       {3.2409699, -1.5373832, -0.4986108, -0.9692436, 1.8759675, 0.0415551, 0.0556301, -0.2039770,
        1.0569715}},
      {"from bt2020",
       {0.6369580, 0.1446169, 0.1688810, 0.2627002, 0.6779981, 0.0593017, 0, 0.0280727, 1.0609851}},
      {"to bt2020",
       {1.7166512, -0.3556708, -0.2533663, -0.6666844, 1.6164812, 0.0157685, 0.0176399, -0.0427706,
        0.9421031}},
      {"from p3",
       {0.4865709, 0.2656677, 0.1982173, 0.2289746, 0.6917385, 0.0792869, 0, 0.0451134, 1.0439444}},
      {"to p3",
       {2.4934969, -0.9313836, -0.4027108, -0.8294890, 1.7626641, 0.0236247, 0.0358458, -0.0761724,
        0.9568845}}};
  const std::array<double, 9>& m = matrices.at(name);
  return {m[0] * v[0] + m[1] * v[1] + m[2] * v[2], m[3] * v[0] + m[4] * v[1] + m[5] * v[2],
          m[6] * v[0] + m[7] * v[1] + m[8] * v[2]};
}

double pq_of(double nits) {
  const double y = std::pow(std::min(nits / 10000, 1.0), 0.1593017578125);
  return std::pow((0.8359375 + 18.8515625 * y) / (1 + 18.6875 * y), 78.84375);
}

double nits_of_pq(double e) {
  const double p = std::pow(e, 1 / 78.84375);
  return 10000 * std::pow(std::max(p - 0.8359375, 0.0) / (18.8515625 - 18.6875 * p), 1 / 0.1593017578125);
}

double luminance(const Rgb& v) { return 0.2627 * v[0] + 0.6780 * v[1] + 0.0593 * v[2]; }

template <class Curve>
Rgb each(const Rgb& v, const Curve& curve) {
  return {curve(v[0]), curve(v[1]), curve(v[2])};
}

Rgb to_nits(const std::string& transfer, const Rgb& rgb) {
  if (transfer == "pq") return each(rgb, nits_of_pq);
  if (transfer == "hlg") {
    const Rgb scene = each(rgb, [](double e) {
      return e <= 0.5 ? e * e / 3 : (std::exp((e - 0.55991073) / 0.17883277) + 0.28466892) / 12;
    });
    return each(scene, [&](double e) { return 1000 * std::pow(luminance(scene), 0.2) * e; });
  }
  return each(rgb, [&](double e) {
    if (transfer == "srgb") {
      return kWhiteNits * (e <= 0.04045 ? e / 12.92 : std::pow((e + 0.055) / 1.055, 2.4));
    }
    return kWhiteNits * std::pow(e, transfer == "linear" ? 1 : 2.4);
  });
}

Rgb from_nits(const std::string& transfer, const Rgb& nits) {
  if (transfer == "pq") return each(nits, pq_of);
  if (transfer == "hlg") {
    return each(nits, [&](double f) {
      const double e = f == 0 ? 0 : std::min(std::pow(luminance(nits) / 1000, -0.2 / 1.2) * f / 1000, 1.0);
      return e <= 1.0 / 12 ? std::sqrt(3 * e) : 0.17883277 * std::log(12 * e - 0.28466892) + 0.55991073;
    });
  }
  return each(nits, [&](double f) {
    const double l = std::min(f / kWhiteNits, 1.0);
    if (transfer == "srgb") return l <= 0.0031308 ? 12.92 * l : 1.055 * std::pow(l, 1 / 2.4) - 0.055;
    return std::pow(l, transfer == "linear" ? 1 : 1 / 2.4);
  });
}

double eetf(double nits, double source_peak, double target_peak) {
  const double e1 = std::min(pq_of(nits) / pq_of(source_peak), 1.0);
  const double max_lum = pq_of(target_peak) / pq_of(source_peak);
  const double ks = 1.5 * max_lum - 0.5;
  if (e1 < ks) return nits;
  const double t = (e1 - ks) / (1 - ks);
  const double e2 = (2 * t * t * t - 3 * t * t + 1) * ks + (t * t * t - 2 * t * t + t) * (1 - ks) +
                    (-2 * t * t * t + 3 * t * t) * max_lum;
  return nits_of_pq(e2 * pq_of(source_peak));
}

}  // namespace

Rgb relight(const Signal& from, const Signal& to, bool compresses, Rgb rgb) {
  Rgb nits = to_nits(from.transfer, each(rgb, [](double e) { return std::clamp(e, 0.0, 1.0); }));
  if (from.primaries != to.primaries) {
    nits = each(by_matrix("to " + to.primaries, by_matrix("from " + from.primaries, nits)),
                [](double f) { return std::max(f, 0.0); });
  }
  const auto peak = [](const Signal& signal, double of_pq) {
    return signal.transfer == "pq" ? of_pq : signal.transfer == "hlg" ? 1000 : kWhiteNits;
  };
  const double brightest = std::ranges::max(nits);
  if (compresses && brightest > 0 && peak(from, from.peak_nits) > peak(to, 10000)) {
    const double mapped = eetf(brightest, peak(from, from.peak_nits), peak(to, 10000));
    nits = each(nits, [&](double f) { return f * mapped / brightest; });
  }
  const auto is_sdr = [](const Signal& signal) {
    return signal.transfer == "bt709" || signal.transfer == "srgb";
  };
  return from_nits(is_sdr(from) && is_sdr(to) ? from.transfer : to.transfer, nits);
}

}  // namespace reference

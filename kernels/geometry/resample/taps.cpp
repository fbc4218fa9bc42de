#include "kernels/geometry/resample/taps.hpp"

#include <algorithm>
#include <climits>
#include <cmath>
#include <numbers>
#include <span>

namespace hipcv::resample {
namespace {

/// This tolerance breaks the tie at a position halfway between two samples, whatever its rounding error.
constexpr double kTie = 1e-9;

struct Tap {
  int sample;
  double weight;
};

using TapList = std::vector<Tap>;

double cubic(double distance, double a) {
  const double u = std::abs(distance);
  if (u <= 1) return ((a + 2) * u - (a + 3)) * u * u + 1;
  return u < 2 ? a * (((u - 5) * u + 8) * u - 4) : 0;
}

double lanczos(double distance, double lobes) {
  const auto sinc = [](double x) {
    return x == 0 ? 1 : std::sin(std::numbers::pi * x) / (std::numbers::pi * x);
  };
  return std::abs(distance) < lobes ? sinc(distance) * sinc(distance / lobes) : 0;
}

/// A filter at one scale, in input samples.
class Curve {
 public:
  Curve(ScalingFilter filter, double scale)
      : filter_(filter), scale_(scale), stretch_(filter.antialias ? std::max(scale, 1.0) : 1) {}

  /// Returns the distance beyond which samples have no weight.
  double radius() const {
    switch (filter_.interpolation) {
      case Interpolation::nearest: return 1;
      case Interpolation::linear: return stretch_;
      case Interpolation::cubic: return 2 * stretch_;
      case Interpolation::area: return scale_ / 2 + 1;
      default: return lobes() * stretch_;
    }
  }

  double weight(int sample, double center) const {
    const double distance = sample - center;
    const double u = distance / stretch_;
    switch (filter_.interpolation) {
      case Interpolation::nearest: return box(distance);
      case Interpolation::linear: return std::max(1 - std::abs(u), 0.0);
      case Interpolation::cubic: return cubic(u, filter_.antialias && !filter_.is_for_viewing ? -0.5 : -0.75);
      case Interpolation::area:
        return filter_.antialias ? pillow_box(sample, center + 0.5) : overlap(distance);
      default: return lanczos(u, lobes());
    }
  }

  bool drops_outside() const { return filter_.antialias; }

 private:
  static double box(double u) { return u > kTie - 0.5 && u <= kTie + 0.5 ? 1 : 0; }

  /// Pillow's box filter. Rounding error decides which box gets a sample that lies exactly between two, so
  /// this repeats Pillow's floating-point operations. `center` is measured from the first sample's edge.
  double pillow_box(int sample, double center) const {
    const bool is_read =
        sample >= std::floor(center - stretch_ / 2 + 0.5) && sample < std::floor(center + stretch_ / 2 + 0.5);
    const double u = (sample - center + 0.5) * (1 / stretch_);
    return is_read && u > -0.5 && u <= 0.5 ? 1 : 0;
  }

  double lobes() const { return filter_.antialias ? 3 : 4; }
  double overlap(double distance) const {
    return std::max(std::min(distance + 0.5, scale_ / 2) - std::max(distance - 0.5, -scale_ / 2), 0.0);
  }

  ScalingFilter filter_;
  double scale_;
  double stretch_;
};

/// The samples that an output may read: all of a grid's, or one field's.
struct Field {
  int first;
  int step;
  int count;

  Field(int samples, bool interlaced, int output)
      : first(interlaced && samples > 1 ? output % 2 : 0),
        step(interlaced ? 2 : 1),
        count(interlaced ? (samples - first + 1) / 2 : samples) {}

  int sample(int index) const { return first + step * clamped(index, 0, count - 1); }
};

/// Appends the taps for `position` to `taps`, with weights that sum to 1.
void sample_at(double position, const Field& field, const Curve& curve, TapList& taps) {
  const double center = (position - field.first) / field.step;
  const double radius = curve.radius();
  const std::size_t start = taps.size();
  double total = 0;
  for (auto i = static_cast<int>(std::floor(center - radius)); i <= center + radius; ++i) {
    if (curve.drops_outside() && (i < 0 || i >= field.count)) continue;
    taps.push_back({field.sample(i), curve.weight(i, center)});
    total += taps.back().weight;
  }
  // With sited chroma or fields, a position can be so far outside that almost all its weight is dropped.
  if (total < 0.25 && curve.drops_outside()) {
    taps.resize(start);
    return taps.push_back({field.sample(static_cast<int>(std::lrint(center))), 1});
  }
  for (Tap& tap : std::span(taps).subspan(start)) tap.weight /= total;
}

double scale_of(const Axis& axis) { return static_cast<double>(axis.window.count) / axis.placement.count; }

double input_position(const Axis& axis, double output_pixel) {
  return (output_pixel - axis.placement.first + 0.5) * scale_of(axis) - 0.5;
}

/// The pixel position of a grid's sample 0.
double site(const Grid& grid) { return grid.shift != 0 && !grid.cosited ? 0.5 : 0; }

void add_sited_taps(const Axis& axis, int output, ScalingFilter filter, Chroma chroma, TapList& taps) {
  const double scale = std::ldexp(scale_of(axis), axis.out.shift - axis.in.shift);
  if (chroma != Chroma::scale) filter = {scale > 1 ? Interpolation::area : Interpolation::linear};
  const double pixel = input_position(axis, (output << axis.out.shift) + site(axis.out));
  const Field field(subsampled(axis.in.pixels, axis.in.shift), axis.interlaced, output);
  sample_at(std::ldexp(pixel - site(axis.in), -axis.in.shift), field, Curve(filter, scale), taps);
}

void add_repeated_taps(const Axis& axis, int output, ScalingFilter filter, TapList& taps) {
  const Field own(axis.out.pixels, axis.interlaced, output);
  const Field pixels(axis.window.count, axis.interlaced, output);
  const Field samples(subsampled(axis.in.pixels, axis.in.shift), axis.interlaced,
                      axis.window.first + pixels.first);
  const int covered = 1 << axis.out.shift;
  const int field_shift = axis.interlaced ? 1 : 0;
  for (int i = 0; i < covered; ++i) {
    const int pixel = own.sample((output >> field_shift) * covered + i);
    sample_at(input_position(axis, pixel), pixels, Curve(filter, scale_of(axis)), taps);
  }
  for (Tap& tap : taps) {
    tap = {samples.sample((axis.window.first + tap.sample) >> (field_shift + axis.in.shift)),
           tap.weight / covered};
  }
}

/// Chains two filters. Each tap is replaced by the taps of the earlier filter at `position_of(tap.sample)`.
template <class Position>
void chain_taps(const Position& position_of, const Field& field, const Curve& curve, TapList& taps) {
  const std::ptrdiff_t count = std::ssize(taps);
  for (std::ptrdiff_t i = 0; i < count; ++i) {
    const Tap later = taps[i];
    const std::size_t start = taps.size();
    sample_at(position_of(later.sample), field, curve, taps);
    for (Tap& tap : std::span(taps).subspan(start)) tap.weight *= later.weight;
  }
  taps.erase(taps.begin(), taps.begin() + count);
}

/// Fills the empty `taps` for Chroma::interpolate, along an axis where just one side is subsampled.
void add_interpolated_taps(const Axis& axis, int output, ScalingFilter filter, TapList& taps) {
  const Field pixels(axis.window.count, axis.interlaced, output);
  const Curve scaling(filter, scale_of(axis));
  if (axis.out.shift != 0) {
    sample_at(2 * output + site(axis.out), Field(axis.out.pixels, axis.interlaced, output),
              Curve({Interpolation::area}, 2), taps);
    return chain_taps([&](int pixel) { return input_position(axis, pixel); }, pixels, scaling, taps);
  }
  const Field samples(subsampled(axis.in.pixels, 1), axis.interlaced, axis.window.first + pixels.first);
  sample_at(input_position(axis, output), pixels, scaling, taps);
  chain_taps([&](int pixel) { return (axis.window.first + pixel - site(axis.in)) / 2; }, samples,
             Curve({Interpolation::linear}, 0.5), taps);
}

bool is_sited(const Axis& axis, Chroma chroma) {
  if (chroma == Chroma::scale) return axis.in.shift != 0 || axis.out.shift != 0;
  return axis.in.shift != 0 && axis.out.shift != 0 &&
         (chroma == Chroma::interpolate || axis.in.cosited != axis.out.cosited);
}

/// Merges `taps` into one span with no zero weights at its ends. Appends its weights, and returns the span.
Span merge(TapList& taps, int step, std::vector<double>& weights) {
  std::erase_if(taps, [](const Tap& tap) { return std::abs(tap.weight) < kTie; });
  const auto [lowest, highest] = std::ranges::minmax(taps, {}, &Tap::sample);
  const auto place_of = [&, first = lowest.sample](int sample) { return (sample - first) >> (step - 1); };
  const std::size_t start = weights.size();
  const Span span{lowest.sample, place_of(highest.sample) + 1};
  weights.resize(start + span.count);
  for (const Tap& tap : taps) weights[start + place_of(tap.sample)] += tap.weight;
  return span;
}

/// Does what add_repeated_taps() and merge() do for OpenCV's linear filter, with the same arithmetic and no
/// list. Crops for a model are planned for each frame, and this is their usual filter.
Span linear_taps(const Axis& axis, int output, std::vector<double>& weights) {
  const double center = input_position(axis, output);
  const int below = static_cast<int>(center + 1) - 1;  // A position is never below -1
  const std::array raw{1 - std::abs(below - center), 1 - std::abs(below + 1 - center)};
  Span span;
  for (int i = 0; i < 2; ++i) {
    const double weight = raw[0] + raw[1] == 1 ? raw[i] : raw[i] / (raw[0] + raw[1]);
    const int sample = (axis.window.first + clamped(below + i, 0, axis.window.count - 1)) >> axis.in.shift;
    if (weight < kTie) continue;
    if (span.count == 0) span.first = sample;
    if (sample < span.first + span.count) {
      weights.back() += weight;
    } else {
      weights.push_back(weight);
      ++span.count;
    }
  }
  return span;
}

/// Appends the weights of one output, and returns their span. `list` is scratch.
Span taps_of(const Axis& axis, int output, ScalingFilter filter, Chroma chroma, TapList& list,
             std::vector<double>& weights) {
  list.clear();
  if (is_sited(axis, chroma)) {
    add_sited_taps(axis, output, filter, chroma, list);
  } else if (chroma == Chroma::interpolate && axis.in.shift != axis.out.shift) {
    add_interpolated_taps(axis, output, filter, list);
  } else if (filter.interpolation == Interpolation::linear && !filter.antialias && !axis.interlaced &&
             axis.out.shift == 0) {
    return linear_taps(axis, output, weights);
  } else {
    add_repeated_taps(axis, output, filter, list);
  }
  return merge(list, axis.interlaced ? 2 : 1, weights);
}

}  // namespace

Span Taps::reach(int begin, int end) const {
  int low = INT_MAX;
  int high = 0;
  for (int i = begin; i < end; ++i) {
    low = std::min(low, spans[i].first);
    high = std::max(high, spans[i].first + (spans[i].count - 1) * step + 1);
  }
  return begin < end ? Span{low, high - low} : Span{};
}

void Taps::coarsen() {
  constexpr int kDropped = kWeightBits - kCoarseWeightBits;
  int sum = 0;
  for (std::int16_t& weight : weights) {
    const int before = round_shift(sum, kDropped);
    sum += weight;
    weight = static_cast<std::int16_t>((round_shift(sum, kDropped) - before) << kDropped);
  }
}

bool Taps::is_pair() const {
  return most <= 2 && std::ranges::all_of(weights, [](int weight) { return weight >= 0; });
}

bool Taps::is_copy() const {
  const auto skips = [](const Span& a, const Span& b) { return b.first != a.first + 1; };
  return most == 1 && std::ranges::adjacent_find(spans, skips) == spans.end();
}

Taps make_taps(const Axis& axis, Span outputs, ScalingFilter filter, Chroma chroma) {
  Taps taps;
  taps.step = axis.interlaced ? 2 : 1;
  taps.spans.resize(outputs.count);
  std::vector<double> exact;  // Shared by all outputs to save allocations, as crops are planned per frame.
  exact.reserve(2 * taps.spans.size());
  TapList list;
  for (int i = 0; i < outputs.count; ++i) {
    taps.spans[i] = taps_of(axis, outputs.first + i, filter, chroma, list, exact);
    taps.most = std::max(taps.most, taps.spans[i].count);
  }

  taps.weights.resize(taps.spans.size() * taps.most);
  taps.float_weights.resize(taps.weights.size());
  const double* weight = exact.data();
  for (std::size_t i = 0; i < taps.spans.size(); ++i) {
    // Rounding the running sum, not each weight, keeps the errors from adding up.
    double sum = 0;
    long rounded_sum = 0;
    for (int t = 0; t < taps.spans[i].count; ++t, ++weight) {
      sum += *weight;
      constexpr double kNoFraction = 0x1.8p52;  // Adding this rounds as lrint() does, with no call
      const auto next = static_cast<long>(sum * (1 << kWeightBits) + kNoFraction - kNoFraction);
      taps.weights[i * taps.most + t] = static_cast<std::int16_t>(next - rounded_sum);
      taps.float_weights[i * taps.most + t] = static_cast<float>(*weight);
      rounded_sum = next;
    }
  }
  return taps;
}

}  // namespace hipcv::resample

// Segmentation. One channel is the chance of the foreground. Several are classes, of which 0 is the
// background.
#include <map>

#include "kernels/inference/decoders/candidates.hpp"
#include "kernels/inference/decoders/decoders.hpp"
#include "kernels/inference/decoders/scores.hpp"

namespace hipcv::inference {
namespace mask {
namespace {

constexpr int kMostClasses = 256;
constexpr int kMostChannelsLast = 32;

struct Planes {
  Size size;
  int channels = 0;
  bool channels_last = false;
  bool has_numbers = false;  ///< Each value is a class's number, as after an ArgMax

  explicit Planes(const Port& output) {
    const auto length = [&](int axis) { return static_cast<int>(output.shape[axis]); };
    if (output.count() == 0) return;
    if (output.has_rank(3)) {
      size = {length(2), length(1)};
      channels = 1;
    } else if (output.has_rank(4)) {
      // Few channels mark their axis. Otherwise they are first, as PyTorch has them.
      channels_last = length(3) < length(1) && length(3) < length(2) && length(3) <= kMostChannelsLast;
      size = channels_last ? Size{length(2), length(1)} : Size{length(3), length(2)};
      channels = length(channels_last ? 3 : 1);
    }
    has_numbers = channels == 1 && (output.type == DataType::int32 || output.type == DataType::int64);
  }

  bool has_classes() const { return channels > 2 || has_numbers; }
  int pixels() const { return size.width * size.height; }
  int first_value_of(int pixel) const { return channels_last ? pixel * channels : pixel; }
  std::ptrdiff_t step() const { return channels_last ? 1 : pixels(); }
};

Match match(const ModelFacts& facts) {
  const Planes planes(facts.output(0));
  const auto [width, height] = planes.size;
  return planes.channels > 0 && planes.channels <= kMostClasses && std::min(width, height) > 1 &&
                 std::int64_t{width} * height <= kMaxMaskSamples
             ? Match::possible
             : Match::no;
}

Profile profile(const ModelFacts& facts) {
  const Planes planes(facts.output(0));
  Profile own{.task = Task::segment,
              .classes = planes.has_numbers ? 0 : std::max(planes.channels - 1, 1),
              .has_background = true};
  if (planes.has_classes()) own.preprocessing = Preprocessing::imagenet();
  if (!planes.has_classes()) own.labels = {"foreground"};
  own.preprocessing.shorter_side = 512;
  return own;
}

/// Cuts a finding down to the samples of its mask that are not 0.
void tighten(Finding& finding, Mask& mask) {
  Rect used;
  for (int i = 0; i < std::ssize(mask.coverage); ++i) {
    if (mask.coverage[i] != 0) used = enclose(used, {i % mask.size.width, i / mask.size.width, 1, 1});
  }
  Mask part{{used.width, used.height},
            {},
            transformed(RectF::of(used), Matrix3::placing(mask.size, mask.place.pixels()))};
  for (int y = used.y; y < used.bottom(); ++y) {
    const auto row = mask.coverage.begin() + y * mask.size.width;
    part.coverage.insert(part.coverage.end(), row + used.x, row + used.right());
  }
  finding.box = part.place;
  mask = std::move(part);
}

using Masks = std::map<int, std::vector<std::uint8_t>>;

Masks class_masks(const Planes& planes, std::span<const float> values) {
  Masks masks;
  for (int i = 0; i < planes.pixels(); ++i) {
    const float* own = &values[planes.first_value_of(i)];
    const int best = planes.has_numbers ? std::min(to_class(*own), kMostClasses)
                                        : best_of(own, planes.channels, planes.step());
    if (best > 0) masks.try_emplace(best - 1, planes.pixels()).first->second[i] = 255;
  }
  return masks;
}

Masks foreground_mask(const Planes& planes, std::span<const float> values, const DecodeJob& job) {
  constexpr float kSlack = 0.01F;
  const auto [lowest, highest] = std::ranges::minmax(values);
  const bool are_bytes = job.facts.output(0).type == DataType::uint8;
  const bool are_logits = !are_bytes && (lowest < -kSlack || highest > 1 + kSlack);
  const float unit = are_bytes && highest > 1 ? 255 : 1;
  Masks masks;
  std::vector<std::uint8_t>& coverage = masks.try_emplace(0, planes.pixels()).first->second;
  for (int i = 0; i < planes.pixels(); ++i) {
    const float* own = &values[planes.first_value_of(i)];
    const float foreground = own[(planes.channels - 1) * planes.step()];
    const float chance =
        are_logits ? sigmoid(planes.channels == 2 ? foreground - own[0] : foreground) : foreground / unit;
    coverage[i] = job.threshold == 0 ? to_coverage(chance) : chance > job.threshold ? 255 : 0;
  }
  return masks;
}

Findings decode(const DecodeJob& job) {
  const Planes planes(job.facts.output(0));
  const std::span values = job.outputs[0].floats().first(planes.pixels() * planes.channels);
  if (std::ranges::any_of(values, [](float value) { return std::isnan(value); })) {
    return {.had_invalid = true};
  }
  Masks masks = planes.has_classes() ? class_masks(planes, values) : foreground_mask(planes, values, job);
  Findings findings;
  const RectF whole = RectF::of({0, 0, job.facts.input.width, job.facts.input.height});
  for (auto& [class_index, coverage] : masks) {
    Finding& finding = findings.items.emplace_back(Finding{whole, class_index});
    Mask& own = finding.details.mask.emplace(Mask{planes.size, std::move(coverage), whole});
    if (planes.has_classes()) tighten(finding, own);
  }
  return findings;
}

}  // namespace
}  // namespace mask

const Decoder kMask{"mask",
                    "Segmentation: a mask for the foreground, or for each class",
                    "a first output of up to 256 channels and two million pixels, channels first or last",
                    mask::match,
                    mask::profile,
                    mask::decode};

}  // namespace hipcv::inference

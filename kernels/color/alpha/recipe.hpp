// The work on one colour component of a frame with alpha, and the arithmetic that the back ends share.
#pragma once

#include "common/exec/driver.hpp"
#include "kernels/draw/canvas.hpp"

namespace hipcv::alpha {

/// One component of a frame: a plane of bytes or 16-bit words, or one channel of a plane of packed RGB.
struct Channel {
  View plane;
  int first_bit = 0;  ///< Where the channel lies in a packed pixel

  constexpr int at(int x, int y) const {
    const std::uint8_t* sample = plane.pixel(x, y) + first_bit / 8;
    return plane.type == SampleType::u8 ? sample[0] : sample[0] | sample[1] << 8;
  }
};

/// Relates a picture's samples to those of its weighted frames. See Weighting.
struct Scale {
  float highest;  ///< The picture's largest sample
  float per_sample;
  float zero;
  float span;
};

/// Makes one plane of each weighted frame. The views of colours and weights cover only the area to work on.
struct WeighJob {
  Channel color;
  Channel alpha;        ///< This is the whole plane.
  draw::Canvas canvas;  ///< It says which pixels a sample of `color` covers.
  int left;             ///< The area's corner, in samples of `color`
  int top;
  View weighted;
  View weights;  ///< This has no rows if another component shares the plane and makes it.
  Scale scale;
  int most_alpha;   ///< Alpha is first clipped to this. With 1, all visible pixels have the same weight.
  float per_alpha;  ///< Turns the sum of a sample's alphas into its weight

  constexpr bool is_subsampled() const { return canvas.subsampling.shift_x != 0; }

  /// Returns the sum of the alphas of a subsampled sample's four pixels.
  constexpr int alpha_sum(int x, int y) const {
    const draw::Pair columns = canvas.columns(left + x);
    const draw::Pair rows = canvas.rows(top + y);
    const auto one = [&](int column, int row) { return std::min(alpha.at(column, row), int{most_alpha}); };
    return one(columns.first, rows.first) + one(columns.second, rows.first) +
           one(columns.first, rows.second) + one(columns.second, rows.second);
  }
};

/// A colour is left as it is if it is within this many levels of the weighted result, and the rounding of
/// that.
inline constexpr float kCloseEnough = 0.9F;

/// Corrects one component from the filtered weighted frames. All the views cover only the area to work on.
struct RestoreJob {
  Channel color;
  View weighted;
  View weights;
  View old_weights;  ///< If this has rows, only samples whose weight here is none are changed.
  Scale scale;

  constexpr int restored(int old, int weighted_sample, int weight_sample) const {
    const float sum = static_cast<float>(weighted_sample) - scale.zero;
    const float weight = static_cast<float>(weight_sample) - scale.zero;
    const float level = weight * scale.per_sample;
    const float gap = __builtin_fabsf(static_cast<float>(old) * level - sum);
    if (weight <= 0 || gap <= level * kCloseEnough + 1) return old;
    return round_to_even(clamped(sum / level, 0.0F, scale.highest));
  }
};

/// The host's functions, for one SIMD target.
struct HostSteps {
  /// Returns whether the `wanted` bits are set in every 32-bit word of every row.
  bool (*has_bits)(const View& plane, std::uint32_t wanted, const Driver& driver);
  void (*weigh)(const WeighJob& job, const Driver& driver);
  void (*restore)(const RestoreJob& job, const Driver& driver);
};

inline simd::Dispatch<HostSteps()> host_steps;

/// Sets `*found`, which is in device memory, to `mark` unless HostSteps::has_bits() would be true.
HIPCV_DEVICE_FACTORY Status find_transparency_on_device(const View& plane, std::uint32_t wanted,
                                                        std::uint32_t* found, std::uint32_t mark,
                                                        gpu::Stream& stream);
HIPCV_DEVICE_FACTORY Status weigh_on_device(const WeighJob& job, gpu::Stream& stream);
HIPCV_DEVICE_FACTORY Status restore_on_device(const RestoreJob& job, gpu::Stream& stream);

}  // namespace hipcv::alpha

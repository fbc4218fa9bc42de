// The SIMD version of the sampling in masks.hpp.
#pragma once

#include "kernels/draw/canvas_simd.hpp"
#include "kernels/draw/masks.hpp"

HIPCV_SIMD_BEGIN(draw)

/// A mask's values along pixels [begin, end) of one row of a plane.
class MaskRow {
 public:
  /// `line` is MaskSet::scratch_bytes() of scratch.
  HWY_INLINE MaskRow(const MaskSet& masks, int index, const Canvas& canvas, int channels, int y, int begin,
                     int end, float* line)
      : line_(line), pixels_(end - begin), per_channel_(1.0F / static_cast<float>(channels)) {
    const MaskMap& map = masks.maps[index];
    const int shift = canvas.subsampling.shift_x;
    const MaskTaps last = map.column(end - 1, canvas);
    first_sum_ = static_cast<float>((2 * begin << shift) + shift - 2 * map.across.origin);
    sum_step_ = static_cast<float>(2 << shift);
    start_ = map.across.start;
    half_step_ = map.across.half_step;
    last_index_ = last.second;
    last_ = static_cast<float>(last.first) + last.weight;
    is_magnified_ = half_step_ * sum_step_ < 0.9F;

    const MaskTaps row = map.row(y, canvas);
    const auto read = [&](int mask_row, int x) HIPCV_INLINE {
      const std::uint8_t* from = masks.samples.data() + map.offset + mask_row * map.across.count + x;
      return hn::ConvertTo(kF32, hn::PromoteTo(kI32, load(hn::Rebind<std::uint8_t, decltype(kI32)>(), from)));
    };
    for (int x = map.column(begin, canvas).first; x <= last.first + 1; x += kLanes<float>) {
      const F32 above = read(row.first, x);
      store(above + hn::Set(kF32, row.weight) * (read(row.second, x) - above), line + x);
    }
  }

  /// Returns the values, from 0 to 255, for the samples that start `sample` samples into the run.
  HWY_INLINE F32 operator()(int sample) const {
    const F32 sum =
        hn::Set(kF32, first_sum_) + pixels_of_lanes(sample, per_channel_) * hn::Set(kF32, sum_step_);
    const F32 position =
        hn::Min(hn::Max(hn::Set(kF32, start_) + sum * hn::Set(kF32, half_step_), hn::Zero(kF32)),
                hn::Set(kF32, last_));
    const I32 index = truncated(position);
    const F32 weight = position - hn::ConvertTo(kF32, index);
    if (!is_magnified_) {
      const F32 left = hn::GatherIndex(kF32, line_, index);
      return left + weight * (hn::GatherIndex(kF32, line_ + 1, index) - left);
    }
    // All the lanes' samples lie within one vector, so a shuffle takes the place of a gather.
    const int first = hn::GetLane(index);
    const auto lanes = hn::IndicesFromVec(kF32, index - hn::Set(kI32, first));
    const F32 left = hn::TableLookupLanes(load(kF32, line_ + first), lanes);
    return left + weight * (hn::TableLookupLanes(load(kF32, line_ + first + 1), lanes) - left);
  }

  /// Cuts the pixels into runs, counted from `begin`. It calls `full(first, count)` for those on which the
  /// mask is 255, nothing for those on which it is 0, and `soft(first, count)` for the rest.
  template <class Full, class Soft>
  HWY_INLINE void for_each_run(const Full& full, const Soft& soft) const {
    constexpr int kSoftPixels = 32;
    for (int pixel = 0, count = 0; pixel < pixels_; pixel += count) {
      const auto index = static_cast<int>(position_of(pixel));
      const float value = line_[index];
      count = value == 0 || value == 255 ? end_of_flat(index) - pixel : 0;
      if (count < kLanes<float>) {
        count = std::min(kSoftPixels, pixels_ - pixel);
        soft(pixel, count);
      } else if (value != 0) {
        full(pixel, count);
      }
    }
  }

 private:
  HWY_INLINE float position_of(int pixel) const {
    return clamped(start_ + (first_sum_ + static_cast<float>(pixel) * sum_step_) * half_step_, 0.0F, last_);
  }

  /// Returns a pixel before which no pixel reaches past the equal samples that start at `index`.
  HWY_INLINE int end_of_flat(int index) const {
    const F32 value = hn::Set(kF32, line_[index]);
    for (; index <= last_index_; index += kLanes<float>) {
      const auto lane = static_cast<int>(hn::FindFirstTrue(kF32, load(kF32, line_ + index) != value));
      if (lane < 0) continue;
      if (index + lane > last_index_) break;
      const auto last_equal = static_cast<float>(index + lane - 1);
      const float estimate = ((last_equal - start_) / half_step_ - first_sum_) / sum_step_;
      const int end = estimate > 0 ? static_cast<int>(std::min(estimate, static_cast<float>(pixels_))) : 0;
      return position_of(end - 1) <= last_equal ? end : 0;
    }
    return pixels_;
  }

  const float* line_;
  int pixels_;
  int last_index_;
  float per_channel_;
  float first_sum_;
  float sum_step_;
  float start_;
  float half_step_;
  float last_;  ///< The last pixel's position, at which the lanes past the run stay
  bool is_magnified_;
};

HIPCV_SIMD_END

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
      : line_(line), per_channel_(1.0F / static_cast<float>(channels)) {
    const MaskMap& map = masks.maps[index];
    const int shift = canvas.subsampling.shift_x;
    const MaskTaps last = map.column(end - 1, canvas);
    first_sum_ = static_cast<float>((2 * begin << shift) + shift - 2 * map.across.origin);
    sum_step_ = static_cast<float>(2 << shift);
    start_ = map.across.start;
    half_step_ = map.across.half_step;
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

 private:
  const float* line_;
  float per_channel_;
  float first_sum_;
  float sum_step_;
  float start_;
  float half_step_;
  float last_;  ///< The last pixel's position, at which the lanes past the run stay
  bool is_magnified_;
};

HIPCV_SIMD_END

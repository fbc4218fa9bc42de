#include "kernels/draw/groups_simd.hpp"
#include "kernels/draw/premultiply/premultiply.hpp"

HIPCV_SIMD_BEGIN(premultiply)

using draw::HWY_NAMESPACE::load_groups;
using draw::HWY_NAMESPACE::store_groups;

/// The SIMD version of Job's arithmetic.
struct Scaling {
  F32 black;
  F32 highest;
  F32 per_sum;
  bool divides;

  HWY_INLINE F32 gain(I32 alpha_sum) const {
    const F32 opacity = to_floats(alpha_sum) * per_sum;
    return divides ? hn::IfThenZeroElse(opacity == hn::Zero(kF32), hn::Set(kF32, 1) / opacity) : opacity;
  }

  HWY_INLINE I32 scaled(I32 values, F32 by) const {
    return round_within(black + (to_floats(values) - black) * by, hn::Zero(kF32), highest);
  }
};

HWY_INLINE Scaling scaling_of(const Job& job) {
  return {hn::Set(kF32, job.black), hn::Set(kF32, job.highest), hn::Set(kF32, job.per_sum),
          job.direction == Direction::divide};
}

void scale_packed_row(const Job& job, int y) {
  Scaling scaling = scaling_of(job);
  const std::uint8_t* in = job.in.pixel(job.area.x, y);
  std::uint8_t* out = job.out.pixel(job.area.x, y);
  const bool is_alpha_first = job.canvas.alpha_channel == 0;
  const U8 kept = repeat_word(0xffU << 8 * job.canvas.alpha_channel);
  for_each_vector<kLanes<float>>(job.area.width, [&](int x, auto extent) HIPCV_INLINE {
    prefetch(in + 4 * x);
    prefetch(out + 4 * x);
    const U8 pixels = hn::BitCast(kU8, load(kI32, in + 4 * x, extent));
    auto parts = array_of<4>([&](auto c) HIPCV_INLINE { return word_part<std::uint8_t, c>(pixels, 0); });
    const F32 by = scaling.gain(hn::ShiftLeft<2>(is_alpha_first ? parts[0] : parts[3]));
    unrolled<4>([&](auto c) HIPCV_INLINE { parts[c] = scaling.scaled(parts[c], by); });
    store(hn::BitCast(kI32, select_bits(kept, pixels, join_word_parts<std::uint8_t>(parts, 0))), out + 4 * x,
          extent);
  });
}

template <class T>
void scale_planar_row(const Job& job, int y) {
  const Scaling scaling = scaling_of(job);
  const bool is_subsampled = job.canvas.subsampling.shift_x != 0;
  const draw::Pair rows = job.canvas.rows(y);
  const std::array alphas{job.alpha.row(rows.first), job.alpha.row(rows.second)};
  const std::uint8_t* in = job.in.row(y);
  std::uint8_t* out = job.out.row(y);
  // The last chroma sample of a frame of odd width has only one column of pixels.
  const int end = std::min(job.area.right(), job.canvas.frame.width >> job.canvas.subsampling.shift_x);
  for_each_vector<kLanes<float>>(job.area.x, end, [&](int x, auto extent) HIPCV_INLINE {
    const std::size_t at = x * sizeof(T);
    I32 sum = hn::Zero(kI32);
    if (is_subsampled) {
      auto upper = load_groups<T, 2>(alphas[0] + 2 * at, 0, extent);
      auto lower = load_groups<T, 2>(alphas[1] + 2 * at, 0, extent);
      sum = upper[0] + upper[1] + lower[0] + lower[1];
    } else {
      sum = hn::ShiftLeft<2>(load_groups<T, 1>(alphas[0] + at, 0, extent)[0]);
    }
    const I32 values = load_groups<T, 1>(in + at, 0, extent)[0];
    store_groups<T>(std::array{scaling.scaled(values, scaling.gain(sum))}, 0, out + at, extent);
  });
  if (end == job.area.right()) return;
  const auto last = static_cast<T>(job.scaled(Job::read(job.in, end, y), job.gain(job.alpha_sum(end, y))));
  std::memcpy(job.out.pixel(end, y), &last, sizeof last);
}

void scale_on_host(const Job& job, Rows rows) {
  const auto scale_row = job.in.channels == 4            ? scale_packed_row
                         : job.in.type == SampleType::u8 ? scale_planar_row<std::uint8_t>
                                                         : scale_planar_row<std::uint16_t>;
  for (int y = rows.begin; y < rows.end; ++y) scale_row(job, y);
}

HIPCV_SIMD_END
HIPCV_SIMD_EXPORT(premultiply, scale_on_host)

#include <atomic>

#include "common/simd/samples.hpp"
#include "kernels/color/alpha/recipe.hpp"

HIPCV_SIMD_BEGIN(alpha)

/// Reads and writes a row of a Channel whose pixels have this many bytes, one sample to each 32-bit lane.
template <int Bytes>
struct ChannelRow {
  static constexpr hn::Rebind<hwy::UnsignedFromSize<Bytes>, decltype(kI32)> kStored{};

  std::uint8_t* start;
  int first_bit = 0;

  template <class Extent>
  HWY_INLINE I32 get(int x, Extent extent) const {
    if constexpr (Bytes == 4) {
      return hn::ShiftRightSame(load(kI32, start + 4 * x, extent), first_bit) & hn::Set(kI32, 255);
    } else {
      return hn::PromoteTo(kI32, load(kStored, start + Bytes * x, extent));
    }
  }

  template <class Extent>
  HWY_INLINE void set(int x, I32 values, Extent extent) const {
    if constexpr (Bytes == 4) {
      const I32 others =
          hn::AndNot(hn::ShiftLeftSame(hn::Set(kI32, 255), first_bit), load(kI32, start + 4 * x, extent));
      store(others | hn::ShiftLeftSame(values, first_bit), start + 4 * x, extent);
    } else {
      store(hn::DemoteTo(kStored, values), start + Bytes * x, extent);
    }
  }
};

using WordRow = ChannelRow<2>;

bool has_bits(const View& plane, std::uint32_t wanted, const Driver& driver) {
  std::atomic<bool> has_them = true;
  const RowwiseStage stage({.cost = 0.3}, [&](const Band& band) HWY_ATTR {
    const int bytes = band.in[0].row_bytes();
    const int whole = bytes - bytes % kLineBytes;
    const U8 mask = repeat_word(wanted);
    for (int y = band.rows.begin; y < band.rows.end && has_them; ++y) {
      const std::uint8_t* row = band.in[0].row(y);
      U8 common = mask;
      for (int x = 0; x < whole; x += kLineBytes) {
        prefetch<1>(row + x);
        unrolled<kLineBytes / kVectorBytes>(
            [&](auto v) HIPCV_INLINE { common &= load(kU8, row + x + v * kVectorBytes); });
      }
      for (int x = whole; x < bytes; x += kVectorBytes) {
        const Part part{std::min(bytes - x, kVectorBytes)};
        common &= hn::IfThenElse(hn::FirstN(kU8, part.count), load(kU8, row + x, part), mask);
      }
      if (!hn::AllTrue(kU8, common == mask)) has_them = false;
    }
  });
  driver.run(stage, {plane}, {}, {0, plane.height});
  return has_them;
}

template <int Bytes>
void weigh_row(const WeighJob& shared_job, const Band& band, int y) {
  const WeighJob job = shared_job;  // The stores cannot alias this copy.
  const ChannelRow<Bytes> colors{band.in[0].row(y), job.color.first_bit};
  const WordRow weighted{band.out[0].row(y)};
  const WordRow weights{job.weights.height != 0 ? band.out[1].row(y) : nullptr};
  const I32 most = hn::Set(kI32, job.most_alpha);
  const auto write = [&](int x, I32 alphas, auto extent) HIPCV_INLINE {
    const auto sample = [&](F32 value) HIPCV_INLINE {
      return round_within(value + hn::Set(kF32, job.scale.zero), hn::Zero(kF32), hn::Set(kF32, 65535));
    };
    const F32 weight = to_floats(alphas) * hn::Set(kF32, job.per_alpha);
    weighted.set(x, sample(weight * hn::Set(kF32, job.scale.per_sample) * to_floats(colors.get(x, extent))),
                 extent);
    if (weights.start != nullptr) weights.set(x, sample(weight), extent);
  };
  const int width = job.weighted.width;
  if (!job.is_subsampled()) {
    const ChannelRow<Bytes> alphas{job.alpha.plane.pixel(job.left, job.top + y), job.alpha.first_bit};
    return for_each_vector<kLanes<float>>(width, [&](int x, auto extent) HIPCV_INLINE {
      write(x, hn::Min(alphas.get(x, extent), most), extent);
    });
  }
  if constexpr (Bytes != 4) {
    const draw::Pair rows = job.canvas.rows(job.top + y);
    const int pairs = std::min(width, job.canvas.frame.width / 2 - job.left);
    for_each_vector<kLanes<float>>(pairs, [&](int x, auto extent) HIPCV_INLINE {
      I32 sum = hn::Zero(kI32);
      for (const int row : {rows.first, rows.second}) {
        const std::uint8_t* from = job.alpha.plane.pixel(2 * (job.left + x), row);
        I32 both = sum;
        if constexpr (Bytes == 1) {
          both = hn::PromoteTo(kI32, load(WordRow::kStored, from, extent));
        } else {
          both = load(kI32, from, extent);
        }
        unrolled<2>([&](auto i) HIPCV_INLINE {
          sum += hn::Min(word_part<hwy::UnsignedFromSize<Bytes>, i>(hn::BitCast(kU8, both), 0), most);
        });
      }
      write(x, sum, extent);
    });
    if (pairs < width) write(pairs, hn::Set(kI32, job.alpha_sum(pairs, y)), Part{1});
  }
}

void weigh(const WeighJob& job, const Driver& driver) {
  const int bytes = job.color.plane.pixel_bytes();
  const auto row = bytes == 1 ? weigh_row<1> : bytes == 2 ? weigh_row<2> : weigh_row<4>;
  const RowwiseStage stage({.cost = 2}, [&](const Band& band) {
    for (int y = band.rows.begin; y < band.rows.end; ++y) row(job, band, y);
  });
  driver.run(stage, {job.color.plane}, {job.weighted, job.weights});
}

/// The SIMD version of RestoreJob::restored().
template <int Bytes>
void restore_row(const RestoreJob& job, const Band& band, int y) {
  const Scale scale = job.scale;
  const ChannelRow<Bytes> colors{band.out[0].row(y), job.color.first_bit};
  const WordRow weighted{job.weighted.row(y)};
  const WordRow weights{job.weights.row(y)};
  const WordRow old_weights{job.old_weights.height != 0 ? job.old_weights.row(y) : nullptr};
  const F32 zero = hn::Set(kF32, scale.zero);
  for_each_vector<kLanes<float>>(job.weighted.width, [&](int x, auto extent) HIPCV_INLINE {
    const I32 old = colors.get(x, extent);
    const F32 sum = to_floats(weighted.get(x, extent)) - zero;
    const F32 weight = to_floats(weights.get(x, extent)) - zero;
    const F32 level = weight * hn::Set(kF32, scale.per_sample);
    const F32 gap = hn::Abs(to_floats(old) * level - sum);
    auto changes =
        hn::And(weight > hn::Zero(kF32), gap > level * hn::Set(kF32, kCloseEnough) + hn::Set(kF32, 1));
    if (old_weights.start != nullptr) {
      changes = hn::And(changes, to_floats(old_weights.get(x, extent)) == zero);
    }
    if (hn::AllFalse(kF32, changes)) return;
    const I32 color =
        round_within(hn::IfThenElseZero(changes, sum / level), hn::Zero(kF32), hn::Set(kF32, scale.highest));
    colors.set(x, hn::IfThenElse(hn::RebindMask(kI32, changes), color, old), extent);
  });
}

void restore(const RestoreJob& job, const Driver& driver) {
  const int bytes = job.color.plane.pixel_bytes();
  const auto row = bytes == 1 ? restore_row<1> : bytes == 2 ? restore_row<2> : restore_row<4>;
  const RowwiseStage stage({.cost = 8.0 / bytes, .in_place = true}, [&](const Band& band) {
    for (int y = band.rows.begin; y < band.rows.end; ++y) row(job, band, y);
  });
  driver.run(stage, {job.color.plane}, {job.color.plane});
}

HostSteps host_steps() { return {has_bits, weigh, restore}; }

HIPCV_SIMD_END
HIPCV_SIMD_EXPORT(alpha, host_steps)

#include "common/exec/planes.hpp"
#include "common/simd/rows.hpp"

HIPCV_SIMD_BEGIN(plane_copy)

OwnedStage host_stage(std::optional<std::uint32_t> word) {
  return rowwise_stage({.in_place = word.has_value(), .is_pointwise = true}, [=](const Band& band) HWY_ATTR {
    const View in = band.in[0];
    const View out = band.out[0];
    const I32 words = hn::Set(kI32, static_cast<int>(word.value_or(0)));
    for (int y = band.rows.begin; y < band.rows.end; ++y) {
      std::uint8_t* to = out.row(y);
      if (!word) {
        copy_bytes(in.row(y), to, out.row_bytes(), in.row_stride);
        continue;
      }
      for_each_vector<kVectorBytes>(out.row_bytes(), [&](int x, auto extent) HIPCV_INLINE {
        prefetch(to + x);
        store(hn::BitCast(kU8, words), to + x, extent);
      });
    }
  });
}

HIPCV_SIMD_END
HIPCV_SIMD_EXPORT(plane_copy, host_stage)

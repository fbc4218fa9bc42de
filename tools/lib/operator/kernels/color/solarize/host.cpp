#include "common/simd/samples.hpp"
#include "kernels/color/solarize/solarize.hpp"

HIPCV_SIMD_BEGIN(solarize)

template <class Sample>
class HostFilter final : public areas::HostPlaneFilter {
 public:
  HostFilter(const Recipe& recipe, const View& shape, const Executor& executor) : recipe_(recipe) {
    prepare_bands(shape, 1, 0, executor);
  }

 private:
  void run_rows(const View& in, const View& out, Rows rows,
                std::uint8_t* /*scratch*/) const noexcept override {
    const hn::ScalableTag<Sample> d;
    const auto last_unchanged = hn::Set(d, recipe_.last_unchanged);
    const auto black = hn::Set(d, recipe_.black);
    const auto white = hn::Set(d, recipe_.white);
    const U8 kept = repeat_word(recipe_.kept_bits);
    for (int y = rows.begin; y < rows.end; ++y) {
      const std::uint8_t* from = in.row(y);
      std::uint8_t* to = out.row(y);
      for_each_vector<kVectorBytes>(out.row_bytes(), [&](int x, auto extent) HIPCV_INLINE {
        const U8 bytes = load(kU8, from + x, extent);
        const auto samples = hn::BitCast(d, bytes);
        const auto negatives = hn::Add(hn::SaturatedSub(white, samples), black);
        const auto result = hn::IfThenElse(hn::Gt(samples, last_unchanged), negatives, samples);
        store(keeping(kept, bytes, hn::BitCast(kU8, result)), to + x, extent);
      });
    }
  }

  Recipe recipe_;
};

areas::PlannedPlane host_filter(const Recipe& recipe, const areas::PlaneSpec& plane,
                                const Executor& executor) {
  if (plane.is_deep()) return std::make_unique<HostFilter<std::uint16_t>>(recipe, plane.shape, executor);
  return std::make_unique<HostFilter<std::uint8_t>>(recipe, plane.shape, executor);
}

HIPCV_SIMD_END
HIPCV_SIMD_EXPORT(solarize, host_filter)

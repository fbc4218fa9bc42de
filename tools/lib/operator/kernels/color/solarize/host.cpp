#include "common/simd/samples.hpp"
#include "kernels/color/solarize/solarize.hpp"

HIPCV_SIMD_BEGIN(solarize)

template <class Sample>
class HostStage final : public Stage {
 public:
  explicit HostStage(const Recipe& recipe) : Stage({.cost = 1, .in_place = true}), recipe_(recipe) {}

  /// A stage that reads other rows than it writes must also override input_rows().
  void fill(const Band& band) const noexcept override {
    const hn::ScalableTag<Sample> d;
    const auto last_unchanged = hn::Set(d, recipe_.last_unchanged);
    const auto black = hn::Set(d, recipe_.black);
    const auto white = hn::Set(d, recipe_.white);
    const U8 kept = repeat_word(recipe_.kept_bits);
    for (int y = band.rows.begin; y < band.rows.end; ++y) {
      const std::uint8_t* from = band.in[0].row(y);
      std::uint8_t* to = band.out[0].row(y);
      for_each_vector<kVectorBytes>(band.out[0].row_bytes(), [&](int x, auto extent) HIPCV_INLINE {
        const U8 bytes = load(kU8, from + x, extent);
        const auto samples = hn::BitCast(d, bytes);
        const auto negatives = hn::Add(hn::SaturatedSub(white, samples), black);
        const auto result = hn::IfThenElse(hn::Gt(samples, last_unchanged), negatives, samples);
        store(select_bits(kept, bytes, hn::BitCast(kU8, result)), to + x, extent);
      });
    }
  }

 private:
  Recipe recipe_;
};

OwnedStage host_stage(const Recipe& recipe, const PlaneSpec& plane) {
  if (plane.is_deep()) return std::make_unique<HostStage<std::uint16_t>>(recipe);
  return std::make_unique<HostStage<std::uint8_t>>(recipe);
}

HIPCV_SIMD_END
HIPCV_SIMD_EXPORT(solarize, host_stage)

// The commonest resize on the host (see Recipe::is_plane_to_plane()), which needs no scratch rows.
#include <memory>

#include "kernels/geometry/resample/host/steps.hpp"

namespace hipcv::resample {
namespace {

class PlaneToPlane final : public ResamplingStage {
 public:
  PlaneToPlane(const Recipe& recipe, const PairSteps& steps, simd::Target target)
      : ResamplingStage(recipe, target), steps_(steps), padding_(recipe.padding_bits()) {
    for (int p = 0; p < recipe.in.info().planes(); ++p) {
      const View from = recipe.in_shape[p];
      columns_.push_back(make_pair_table(recipe.pass_of_plane(p).groups[0].columns,
                                         {from.channels, from.row_bytes(), true}, steps.windows));
    }
  }

  void fill(const Band& band) const noexcept override {
    for (int p = 0; p < std::ssize(columns_); ++p) {
      const Pass& pass = recipe().pass_of_plane(p);
      const Rows rows = band.rows.in_plane(pass.shift_y);
      const View& to = band.out[p];
      for (int y = rows.begin; y < rows.end; ++y) {
        steps_.to_bytes(columns_[p], RowPair(band.in[p], pass.groups[0].rows, y),
                        {to.row(y), to.row_bytes(), padding_});
      }
    }
  }

 private:
  PairSteps steps_;
  std::uint32_t padding_;
  std::vector<PairTable> columns_;  ///< One table per plane
};

}  // namespace

OwnedStage host_plane_to_plane(const Recipe& recipe, simd::Target target) {
  const PairSteps steps = pair_steps[target]();
  if (recipe.in_shape[recipe.in.info().planes() - 1].row_bytes() < steps.windows.bytes ||
      recipe.in_shape[0].row_bytes() < steps.windows.bytes) {
    return nullptr;
  }
  return std::make_unique<PlaneToPlane>(recipe, steps, target);
}

}  // namespace hipcv::resample

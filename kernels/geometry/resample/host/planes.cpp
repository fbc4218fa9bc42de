// The commonest resize on the host (see Recipe::is_plane_to_plane()), which needs no scratch rows.
#include <memory>

#include "kernels/geometry/resample/host/steps.hpp"

namespace hipcv::resample {
namespace {

class PlaneToPlane final : public Stage {
 public:
  PlaneToPlane(const Recipe& recipe, const PairSteps& steps)
      : Stage(recipe.stage_traits()), recipe_(recipe), steps_(steps), padding_(recipe.padding_bits()) {
    for (int p = 0; p < recipe.in.info().planes(); ++p) {
      const View from = recipe.in.plane(p);
      columns_.push_back(make_pair_table(recipe.pass_of_plane(p).groups[0].columns,
                                         {from.channels, from.row_bytes(), true}, steps.windows));
    }
  }

  Rows input_rows(Rows rows, int /*input_height*/) const override { return recipe_.input_rows(rows); }

  void fill(const Band& band) const noexcept override {
    for (int p = 0; p < std::ssize(columns_); ++p) {
      const Pass& pass = recipe_.pass_of_plane(p);
      const Rows rows = band.rows.in_plane(pass.shift_y);
      const View& to = band.out[p];
      for (int y = rows.begin; y < rows.end; ++y) {
        steps_.to_bytes(columns_[p], RowPair(band.in[p], pass.groups[0].rows, y),
                        {to.row(y), to.row_bytes(), padding_});
      }
    }
  }

 private:
  Recipe recipe_;
  PairSteps steps_;
  std::uint32_t padding_;
  std::vector<PairTable> columns_;  ///< One table per plane
};

}  // namespace

OwnedStage host_plane_to_plane(const Recipe& recipe, simd::Target target) {
  const PairSteps steps = pair_steps[target]();
  if (recipe.in.plane(recipe.in.info().planes() - 1).row_bytes() < steps.windows.bytes ||
      recipe.in.plane(0).row_bytes() < steps.windows.bytes) {
    return nullptr;
  }
  return std::make_unique<PlaneToPlane>(recipe, steps);
}

}  // namespace hipcv::resample

// The commonest resize on the host, from registers to registers.
#include <memory>

#include "common/exec/host_kernel.hpp"
#include "kernels/geometry/resample/steps.hpp"

namespace hipcv::resample {
namespace {

class PlaneToPlane final : public HostKernel {
 public:
  PlaneToPlane(const Recipe& recipe, const PairSteps& steps, const Executor& executor)
      : steps_(steps), padding_(recipe.padding_bits()) {
    for (int p = 0; p < recipe.in.info().planes(); ++p) {
      const Pass& pass = recipe.pass_of_plane(p);
      const View from = recipe.in.plane(p);
      planes_.push_back(
          {pass.shift_y, pass.groups[0].rows,
           make_pair_table(pass.groups[0].columns, {from.channels, from.row_bytes(), true}, steps.windows)});
    }
    prepare_bands({.rows = recipe.out.height, .work_bytes = recipe.work_bytes()}, executor);
  }

 private:
  struct Plane {
    int shift_y;
    Taps rows;
    PairTable columns;
  };

  void run_band(const Band& band) const noexcept override {
    for (int p = 0; const Plane& plane : planes_) {
      const Rows rows = band.rows.in_plane(plane.shift_y);
      const View& to = band.out[p];
      for (int y = rows.begin; y < rows.end; ++y) {
        steps_.to_bytes(plane.columns, RowPair(band.in[p], plane.rows, y),
                        {to.row(y), to.row_bytes(), padding_});
      }
      ++p;
    }
  }

  PairSteps steps_;
  std::uint32_t padding_;
  std::vector<Plane> planes_;
};

}  // namespace

std::unique_ptr<Kernel> host_plane_to_plane(const Recipe& recipe, const Executor& executor) {
  const PairSteps steps = pair_steps[executor.target]();
  if (recipe.in.plane(recipe.in.info().planes() - 1).row_bytes() < steps.windows.bytes ||
      recipe.in.plane(0).row_bytes() < steps.windows.bytes) {
    return nullptr;
  }
  return std::make_unique<PlaneToPlane>(recipe, steps, executor);
}

}  // namespace hipcv::resample

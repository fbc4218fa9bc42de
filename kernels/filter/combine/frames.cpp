#include "kernels/filter/combine/frames.hpp"

#include "kernels/color/convert/adapter.hpp"
#include "kernels/filter/combine/combine.hpp"

namespace hipcv::combine {
namespace {

Recipe recipe_for(FrameOperation operation, const PlaneSpec& plane) {
  switch (operation) {
    case FrameOperation::bits_and: return {Operation::bits_and};
    case FrameOperation::bits_or: return {Operation::bits_or};
    case FrameOperation::bits_xor: return {Operation::bits_xor};
    case FrameOperation::add: return {Operation::sum};
    case FrameOperation::subtract: return {Operation::difference};
    case FrameOperation::absdiff: return {Operation::distance};
    case FrameOperation::multiply: return {Operation::product, 1};
    case FrameOperation::min: return {Operation::least};
    case FrameOperation::max: return {Operation::greatest};
    case FrameOperation::magnitude: return {Operation::magnitude};
    default: return {Operation::product, 1 / static_cast<float>(plane.white - plane.black)};
  }
}

}  // namespace

PlannedWith<const SecondFrame&> plan(FrameOperation operation, const Layout& first, const Layout& second,
                                     const Executor& executor) {
  HIPCV_TRY(check_format(first));
  std::vector<SharedKernel> planes;
  for (int p = 0; p < std::min(first.info().planes(), kAlpha); ++p) {
    PlaneSpec plane = spec_of({Scope::brightness}, first, p);
    Recipe recipe = recipe_for(operation, plane);
    if (first.info().family == Family::yuv && p > 0) {
      if (recipe.operation >= Operation::distance && recipe.operation <= Operation::magnitude) {
        recipe = {Operation::product, 0};
      }
      recipe.zero_above_black = (plane.max_value + 1) / 2;
      plane.black = 0;
      plane.white = plane.max_value;
    }
    const Planned kernel = plan(recipe, plane, executor);
    HIPCV_TRY(kernel);
    planes.push_back(*kernel);
  }
  if (first.info().has_alpha_plane()) planes.push_back(copy_kernel({Format::gray8}, executor));
  return kernel_from<const SecondFrame&>(
      [planes, adapter = convert::Adapter(second, first, first.size(), executor)](
          const Frame& in, const Frame& out, const SecondFrame& other) -> Status {
        const Result<Frame> adapted = adapter.adapt(other.frame, other.serial);
        HIPCV_TRY(adapted);
        for (std::size_t p = 0; p < planes.size(); ++p) {
          HIPCV_TRY(planes[p]->run({in[p], (*adapted)[p]}, {out[p]}));
        }
        return {};
      });
}

}  // namespace hipcv::combine

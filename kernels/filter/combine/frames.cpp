#include "kernels/filter/combine/frames.hpp"

namespace hipcv::combine {
namespace {

Recipe recipe_for(FrameOperation operation, const areas::PlaneSpec& plane) {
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

Result<std::unique_ptr<FrameCombiner>> FrameCombiner::plan(FrameOperation operation, const Layout& first,
                                                           const Layout& second, const Executor& executor) {
  HIPCV_TRY(areas::check_format(first));
  auto kernel = std::make_unique<FrameCombiner>(convert::Adapter(second, first, first.size(), executor));
  for (int p = 0; p < first.info().planes(); ++p) {
    areas::PlaneSpec plane = areas::spec_of({areas::Scope::brightness}, first, p);
    Recipe recipe = recipe_for(operation, plane);
    if (first.info().family == Family::yuv && p > 0) {
      if (recipe.operation >= Operation::distance && recipe.operation <= Operation::magnitude) {
        recipe = {Operation::product, 0};
      }
      recipe.zero_above_black = (plane.max_value + 1) / 2;
      plane.black = 0;
      plane.white = plane.max_value;
    }
    kernel->planes_.push_back(combine::plan(recipe, plane, executor));
  }
  return kernel;
}

Status FrameCombiner::run_all(std::span<const Frame> in, const Frame& out) {
  const Result<Frame> second = second_.adapt(in[1], serial_);
  HIPCV_TRY(second);
  for (std::size_t p = 0; p < planes_.size(); ++p) HIPCV_TRY(planes_[p]->run(in[0][p], (*second)[p], out[p]));
  return {};
}

}  // namespace hipcv::combine

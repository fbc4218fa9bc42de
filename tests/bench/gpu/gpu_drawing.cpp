// Strokes and masks, in place on the output. Their peer is the copy.
#include "tests/bench/drawing_scenes.hpp"
#include "tests/bench/gpu/gpu_rows.hpp"

namespace bench {
namespace {

using namespace hipcv;

template <class Data>
Planned in_place_with(const PlannedWith<const Data&>& planned, const Data& data) {
  return kernel_from([kernel = require(planned), data](const Frame& /*in*/, const Frame& out) {
    return kernel->run(out, out, data);
  });
}

Work painting(const boxes::Scene& scene) {
  const auto plan = [=](const Layout& in, const Layout& /*out*/, const Executor& executor) {
    return in_place_with(boxes::plan(in, executor), boxes::DrawingBuilder(in).build(scene));
  };
  return {plan, uhd(Format::nv12), uhd(Format::nv12), {}};
}

Work blurring_by_mask(Format format, bool invert) {
  const auto plan = [=](const Layout& in, const Layout& /*out*/, const Executor& executor) {
    return in_place_with(redact::plan(in, executor), blur_by_mask(portrait_mask(in.size()), invert, in));
  };
  return {plan, uhd(format), uhd(format), {}};
}

}  // namespace

std::vector<GpuRow> drawing_gpu_rows() {
  const Size frame = uhd(Format::nv12).size();
  return {
      {"A hundred smooth strokes, NV12", 0, painting(spread_strokes(100, frame))},
      {"A person's mask tinted, NV12", 0, painting({.tints = {{portrait_mask(frame), {0x662f8cff}}}})},
      {"A person's mask blurred, NV12", 0, blurring_by_mask(Format::nv12, false)},
      {"Background blurred behind a mask, NV12", 0, blurring_by_mask(Format::nv12, true)},
      {"Background blurred behind a mask, RGB", 0, blurring_by_mask(Format::rgb, true)},
  };
}

}  // namespace bench

// Strokes and masks, in place on the output; and layouts. Their peer is the copy.
#include "common/exec/roi.hpp"
#include "kernels/color/key/key.hpp"
#include "kernels/draw/mix/mix.hpp"
#include "kernels/draw/premultiply/premultiply.hpp"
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

/// The inputs are the ninths of one frame, and are new with each run.
Work grid_of_nine(Format format, int corner_radius) {
  const auto plan = [=](const Layout& in, const Layout& out, const Executor& executor) {
    return kernel_from([=, kernel = require(mix::plan(out, executor)),
                        runs = std::make_shared<std::uint64_t>()](const Frame& from, const Frame& to) {
      mix::Scene scene;
      ++*runs;
      for (int i = 0; i < 9; ++i) {
        scene.inputs.push_back({.id = i,
                                .layout = layout_of(format, 1280, 720),
                                .frame = part_of(from, in, {i % 3 * 1280, i / 3 * 720, 1280, 720}),
                                .serial = *runs,
                                .place = {i % 3 * 640, i / 3 * 360, 640, 360},
                                .corner_radius = corner_radius,
                                .border_width = corner_radius / 8,
                                .border_color = {0xffffffff}});
      }
      return kernel->run({}, to, scene);
    });
  };
  return {plan, uhd(format), layout_of(format, 1920, 1080), {}};
}

/// The input is laid over the background colour, unscaled.
Work blending(Format format, double alpha) {
  const auto plan = [=](const Layout& in, const Layout& out, const Executor& executor) {
    return kernel_from([=, kernel = require(mix::plan(out, executor))](const Frame& from, const Frame& to) {
      return kernel->run(
          {}, to,
          {.inputs = {{.layout = in, .frame = from, .serial = 1, .place = out.bounds(), .alpha = alpha}}});
    });
  };
  return {plan, uhd(format), uhd(format), {}};
}

Work premultiplying() {
  const auto plan = [](const Layout& in, const Layout& /*out*/, const Executor& executor) {
    return kernel_from([=, driver = Driver(executor)](const Frame& from, const Frame& to) {
      return premultiply::run(premultiply::Direction::multiply, in, from, to, in.bounds(), driver);
    });
  };
  return {plan, uhd(Format::bgra), uhd(Format::bgra), {}};
}

Work keying(Format from, Format to) {
  return {std::bind_front(key::plan, key::Params{}), uhd(from), uhd(to), {}};
}

}  // namespace

std::vector<GpuRow> drawing_gpu_rows() {
  const Size frame = uhd(Format::nv12).size();
  const Format a420 = planar_format(Family::yuv, {1, 1}, true, 8);
  return {
      {"A hundred smooth strokes, NV12", 0, painting(spread_strokes(100, frame))},
      {"A person's mask tinted, NV12", 0, painting({.tints = {{portrait_mask(frame), {0x662f8cff}}}})},
      {"A person's mask blurred, NV12", 0, blurring_by_mask(Format::nv12, false)},
      {"Background blurred behind a mask, NV12", 0, blurring_by_mask(Format::nv12, true)},
      {"Background blurred behind a mask, RGB", 0, blurring_by_mask(Format::rgb, true)},
      {"Mix nine 720p inputs to a 1080p grid, NV12", 0, grid_of_nine(Format::nv12, 0)},
      {"Mix those with corners and borders, NV12", 0, grid_of_nine(Format::nv12, 16)},
      {"Mix one opaque input, NV12", 0, blending(Format::nv12, 1)},
      {"Mix one faded input, NV12", 0, blending(Format::nv12, 0.5)},
      {"Premultiply, BGRA", 0, premultiplying()},
      {"Chroma key, BGRA", 0, keying(Format::bgra, Format::bgra)},
      {"Chroma key, I420 to A420", 0, keying(Format::i420, a420)},
      {"Chroma key, NV12 to A420", 0, keying(Format::nv12, a420)},
  };
}

}  // namespace bench

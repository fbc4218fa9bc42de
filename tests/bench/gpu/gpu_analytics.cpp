// Detections and several inputs. Their peer is the copy.
#include <random>

#include "common/exec/storage.hpp"
#include "kernels/analysis/statistics/statistics.hpp"
#include "kernels/draw/composite/composite.hpp"
#include "kernels/draw/redact/redact.hpp"
#include "kernels/filter/combine/frames.hpp"
#include "kernels/geometry/tensor/tensor.hpp"
#include "tests/bench/gpu/gpu_rows.hpp"

namespace bench {
namespace {

using namespace hipcv;

/// Frames of noise, in rotation, so that the cache does not hold them.
class OtherInput {
 public:
  OtherInput(const Layout& layout, const Executor& executor) : layout_(layout) {
    std::vector<std::uint8_t> bytes(dense_bytes(layout));
    std::ranges::generate(bytes, std::minstd_rand(1));
    for (gpu::Memory& frame : frames_) {
      frame = require(allocate_copy(std::as_bytes(std::span(bytes)), executor));
    }
  }

  Frame next() { return dense_frame(layout_, frames_[turn_++ % frames_.size()].get()); }

 private:
  Layout layout_;
  std::array<gpu::Memory, 8> frames_;
  std::size_t turn_ = 0;
};

std::vector<Rect> spread_boxes(int count) {
  std::vector<Rect> boxes(count);
  for (int i = 0; i < count; ++i) boxes[i] = {40 + 363 * i % 3600, 60 + 197 * i % 1900, 200, 200};
  return boxes;
}

/// In place on the output.
Work drawing(int count) {
  const auto plan = [=](const Layout& in, const Layout& /*out*/, const Executor& executor) -> Planned {
    const std::shared_ptr painter = require(boxes::plan(in, executor));
    const auto bars = [](const std::string& text, Size /*room*/) {
      return boxes::Bitmap{{9 * static_cast<int>(text.size()), 18},
                           std::vector<std::uint8_t>(text.size() * 9 * 18, 200)};
    };
    std::vector<boxes::Box> list;
    for (const Rect& box : spread_boxes(count)) {
      list.push_back({box, {0xff2f8cff}, {}, 2, {"person", "0.93", "#12"}});
    }
    const auto builder = std::make_shared<boxes::DrawingBuilder>(in);
    return kernel_from(
        [painter, builder, drawing = builder->build(list, {"bars", bars})](
            const Frame& /*in*/, const Frame& out) { return painter->run(out, out, drawing); });
  };
  return {plan, uhd(Format::nv12), uhd(Format::nv12), {}};
}

/// With the copy to a new frame.
Work redacting(const redact::Params& params) {
  const auto plan = [=](const Layout& in, const Layout& /*out*/, const Executor& executor) -> Planned {
    return kernel_from([redactor = require(redact::plan(in, executor)),
                        work = redact::work_for(params, spread_boxes(10), in).value_or(redact::Work())](
                           const Frame& from, const Frame& to) { return redactor->run(from, to, work); });
  };
  return {plan, uhd(Format::nv12), uhd(Format::nv12), {}};
}

Work cropping(int count) {
  tensor::Params params;
  params.width = params.height = 224;
  Layout batch = tensor::output_layout(params, {});
  batch.batch = count;
  const auto plan = [=](const Layout& in, const Layout& out, const Executor& executor) -> Planned {
    std::vector<resample::Cutout> cutouts;
    for (const Rect& box : spread_boxes(count)) cutouts.push_back(tensor::cutout(params, 0, in, box, out));
    return kernel_from(
        [cutouts, kernel = resample::plan_batch(out, executor)](const Frame& from, const Frame& to) {
          return kernel->run({&from, 1}, to, cutouts);
        });
  };
  return {.plan = plan, .in = uhd(Format::nv12), .out = batch, .peer = {}, .inputs = 0};
}

Work surveying() {
  const auto plan = [](const Layout& in, const Layout& /*out*/, const Executor& executor) -> Planned {
    return kernel_from(
        [in, survey = require(statistics::plan({}, in, executor))](const Frame& from, const Frame& to) {
          std::vector<statistics::Channel> channels;
          return survey->run(from, to, std::array{in.bounds()}, channels);
        });
  };
  return {plan, uhd(Format::nv12), uhd(Format::nv12), {}};
}

Work combining(Format format) {
  const auto plan = [](const Layout& in, const Layout& /*out*/, const Executor& executor) -> Planned {
    const std::shared_ptr kernel = require(combine::plan(combine::FrameOperation::absdiff, in, in, executor));
    const auto other = std::make_shared<OtherInput>(in, executor);
    return kernel_from(
        [=](const Frame& from, const Frame& to) { return kernel->run(from, to, {other->next()}); });
  };
  return {.plan = plan, .in = uhd(format), .out = uhd(format), .peer = {}, .inputs = 2};
}

Work compositing(Format format) {
  const auto plan = [](const Layout& in, const Layout& /*out*/, const Executor& executor) -> Planned {
    const std::shared_ptr kernel = require(composite::plan(in, in, uhd(Format::gray8), executor));
    const auto other = std::make_shared<OtherInput>(in, executor);
    const auto mask = std::make_shared<OtherInput>(uhd(Format::gray8), executor);
    return kernel_from([=](const Frame& from, const Frame& to) {
      return kernel->run(from, to, {{}, other->next(), 0, mask->next()});
    });
  };
  return {.plan = plan, .in = uhd(format), .out = uhd(format), .peer = {}, .inputs = 2};
}

}  // namespace

std::vector<GpuRow> analytics_gpu_rows() {
  return {
      {"Ten boxes with labels, NV12", 0, drawing(10)},
      {"A thousand boxes with labels, NV12", 0, drawing(1000)},
      {"Copy, with ten boxes pixelated, NV12", 0, redacting({})},
      {"Copy, with all but ten boxes blurred, NV12", 0,
       redacting({.method = redact::Method::blur, .invert = true})},
      {"Sixteen crops of NV12 to 224×224 float tensors", 0, cropping(16)},
      {"Copy, with a histogram and a wait for it, NV12", 0, surveying()},
      {"Combine by absolute difference, RGB", 0, combining(Format::rgb)},
      {"Composite through a mask, RGB", 0, compositing(Format::rgb)},
      {"Composite through a mask, NV12", 0, compositing(Format::nv12)},
  };
}

}  // namespace bench

// The chains of tests/bench/host/chains.cpp, fused and as each element's own kernel in turn. The unfused
// chain gets its best case: one stream, no events, and work in place wherever an element would do that.
#include <list>

#include "common/exec/storage.hpp"
#include "common/fusion/fuse.hpp"
#include "kernels/color/convert/convert.hpp"
#include "kernels/color/curves/curves.hpp"
#include "kernels/color/grade/grade.hpp"
#include "kernels/filter/sharpen/sharpen.hpp"
#include "kernels/geometry/flip/flip.hpp"
#include "kernels/geometry/rotate/rotate.hpp"
#include "kernels/geometry/tensor/tensor.hpp"
#include "kernels/geometry/window/window.hpp"
#include "tests/bench/gpu/gpu_rows.hpp"

namespace bench {
namespace {

using namespace hipcv;

/// One element of a chain.
struct ChainLink {
  Layout out;
  std::function<SharedKernel(const Executor&)> kernel;
  std::function<StageList(const Executor&)> stages;
  bool works_in_place = false;
};

class ChainBuilder {
 public:
  explicit ChainBuilder(const Layout& in) : in_(in) {}

  const Layout& out() const { return links_.empty() ? in_ : links_.back().out; }

  template <class Params>
  ChainBuilder& to(const Layout& next,
                   Planned (*plan)(const Params&, const Layout&, const Layout&, const Executor&),
                   const std::type_identity_t<Params>& params) {
    const auto kernel = [=, in = out()](const Executor& on) { return require(plan(params, in, next, on)); };
    links_.push_back({next, kernel, [=](const Executor& on) { return kernel(on)->stages(); }});
    return *this;
  }

  template <class Params>
  ChainBuilder& filter(const Params& params, bool works_in_place) {
    const Layout layout = out();
    links_.push_back(
        {layout, [=](const Executor& on) { return require(on_whole_frame(plan(params, layout, on))); },
         [=](const Executor& on) { return require(plan(params, layout, on))->stages(layout.bounds()); },
         works_in_place});
    return *this;
  }

  ChainBuilder& crop_mirror_gamma() {
    const Layout cropped = layout_of(out().format, out().height / 3 * 4, out().height);
    to(cropped, window::plan, {{}, (out().width - cropped.width) / 2});
    return to(cropped, flip::plan, {.reverses_columns = true}).filter(curves::Gamma{1.5}, true);
  }

  ChainBuilder& to_tensor() {
    tensor::Params letterbox;
    letterbox.fit = resize::Fit::letterbox;
    letterbox.width = letterbox.height = 640;
    return to(tensor::output_layout(letterbox, {}), tensor::plan, letterbox);
  }

  Work work() const {
    const auto fused = [links = links_](const Layout& in, const Layout& /*out*/, const Executor& on) {
      StageList all;
      for (const ChainLink& link : links) std::ranges::copy(link.stages({}), std::back_inserter(all));
      return fuse(all, in.shape(), on);
    };
    return {.plan = fused,
            .in = in_,
            .out = out(),
            .peer = std::bind_front(unfused, links_),
            .peer_name = "unfused"};
  }

 private:
  static DeviceWork unfused(const std::vector<ChainLink>& links, const Layout& /*in*/, const Layout& /*out*/,
                            gpu::Stream& stream) {
    const auto buffers = std::make_shared<std::list<FrameBuffer>>();
    std::vector<std::pair<SharedKernel, Frame>> kernels;
    kernels.reserve(links.size());
    for (const ChainLink& link : links) {
      kernels.emplace_back(link.kernel({&stream}),
                           link.works_in_place
                               ? kernels.back().second
                               : require(buffers->emplace_back().frame_like(link.out.shape(), {&stream})));
    }
    return [buffers, kernels](Frame from, const Frame& out) {
      for (const auto& [kernel, own] : kernels) {
        const Frame& to = kernel == kernels.back().first ? out : own;
        require(kernel->run(std::exchange(from, to), to));
      }
    };
  }

  Layout in_;
  std::vector<ChainLink> links_;
};

}  // namespace

std::vector<GpuRow> chain_gpu_rows() {
  const Layout in = uhd(Format::nv12);
  rotate::Params turn;
  turn.angle = 2;
  return {
      {"Chain: to RGB, crop to 4:3, mirror, gamma, 640×640 tensor", 3,
       ChainBuilder(in).to(uhd(Format::rgb), convert::plan, {}).crop_mirror_gamma().to_tensor().work()},
      {"Chain: crop to 4:3, mirror, gamma, linear resize to 960×720", 2.5,
       ChainBuilder(in).crop_mirror_gamma().to(layout_of(Format::nv12, 960, 720), resize::plan, {}).work()},
      {"Chain: rotate 2°, gamma, balance, sharpen, 640×640 tensor", 1.4,
       ChainBuilder(in)
           .to(in, rotate::plan, turn)
           .filter(curves::Gamma{1.5}, true)
           .filter(grade::Balance{0, 1.1, 1.2, 0, 0, {}}, true)
           .filter(sharpen::Params{}, false)
           .to_tensor()
           .work()},
  };
}

}  // namespace bench

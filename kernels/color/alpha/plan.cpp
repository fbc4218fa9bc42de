#include "kernels/color/alpha/alpha.hpp"
#include "kernels/color/convert/adapter.hpp"
#include "kernels/filter/boxblur/boxblur.hpp"

namespace hipcv::alpha {
namespace {

/// Returns the layout in which the input is weighed: its own, if it codes its colours as the output does.
Layout coded_like(const Layout& out, Layout in) {
  const FormatInfo& from = in.info();
  const FormatInfo& to = out.info();
  const bool stays_yuv = from.family == Family::yuv && to.family == Family::yuv;
  if (from.family != to.family || from.depth != to.depth) {
    in.format = planar_format(to.family, stays_yuv ? from.chroma : Subsampling{}, true, to.depth);
  }
  in.matrix = out.matrix;
  in.range = out.range;
  return in;
}

}  // namespace

Planned weighted(const std::function<Planned(const Layout&, const Layout&)>& plan, const Layout& in,
                 const Layout& out, const Sampling& sampling, const Executor& executor) {
  Planned plain = plan(in, out);
  if (!plain || !is_weighed(in, executor) || !is_weighed(out, executor)) return plain;
  const Layout source = coded_like(out, in);
  const auto weigher = std::make_shared<const Weigher>(source, out, executor, sampling.depth);
  const auto adapter = std::make_shared<const convert::Adapter>(in, source, executor);
  const PartKernels<> parts(
      [=](int part) { return plan(weigher->inputs()[part], weigher->outputs()[part]); });
  return kernel_from([=, kernel = *plain](const Frame& from, const Frame& to) -> Status {
    HIPCV_TRY(kernel->run(from, to));
    const Result<bool> is_opaque = weigher->is_opaque(to, sampling.picture);
    HIPCV_TRY(is_opaque);
    if (*is_opaque) return {};
    const Result<Frame> adapted = adapter->adapt(from, std::nullopt);
    HIPCV_TRY(adapted);
    const Result<WeightedFrames> inputs = weigher->weigh(*adapted, source.bounds());
    HIPCV_TRY(inputs);
    const Result<WeightedFrames> results = weigher->results();
    HIPCV_TRY(results);
    for (int part = 0; part < 2; ++part) HIPCV_TRY(parts.run(part, *inputs, *results));
    return weigher->restore(*results, to, sampling.picture);
  });
}

PlannedRoi weighted(const std::function<PlannedRoi(const Layout&)>& plan, const Layout& layout,
                    const Executor& executor) {
  PlannedRoi plain = plan(layout);
  if (!plain || !is_weighed(layout, executor)) return plain;
  const auto weigher = std::make_shared<const Weigher>(layout, layout, executor);
  const PartKernels<const Rect&> parts([=](int part) { return plan(weigher->inputs()[part]); });
  return kernel_from<const Rect&>(
      [=, kernel = *plain](const Frame& in, const Frame& out, const Rect& area) -> Status {
        HIPCV_TRY(kernel->run(in, out, area));
        const Result<bool> is_opaque = weigher->is_opaque(out, area);
        HIPCV_TRY(is_opaque);
        if (*is_opaque) return {};
        const Result<WeightedFrames> inputs = weigher->weigh(in, area);
        HIPCV_TRY(inputs);
        const Result<WeightedFrames> results = weigher->results();
        HIPCV_TRY(results);
        for (int part = 0; part < 2; ++part) HIPCV_TRY(parts.run(part, *inputs, *results, area));
        return weigher->restore(*results, out, area);
      });
}

Filler::Filler(const Layout& layout, int reach, Border border, const Executor& executor)
    : layout_(layout),
      executor_(executor),
      weigher_(layout, layout, executor),
      blurs_([=, layouts = weigher_.inputs()](int part) {
        boxblur::Params blur;
        blur.size = std::min(2 * reach + 1, boxblur::kMaxSize);
        if (border != Border::constant) blur.border = border;
        return boxblur::plan(blur, layouts[part], executor);
      }),
      copier_(copy_kernel(layout, executor)) {}

Result<Frame> Filler::filled(const Frame& in, const Rect& area) const {
  const Result<bool> is_opaque = weigher_.is_opaque(in, area);
  HIPCV_TRY(is_opaque);
  if (*is_opaque) return in;
  Result<Frame> copy = copy_.frame_like(layout_.shape(), executor_);
  HIPCV_TRY(copy);
  HIPCV_TRY(copier_->run(part_of(in, layout_, area), part_of(*copy, layout_, area)));
  const Result<WeightedFrames> inputs = weigher_.weigh(in, area, true);
  HIPCV_TRY(inputs);
  const Result<WeightedFrames> means = weigher_.results();
  HIPCV_TRY(means);
  for (int part = 0; part < 2; ++part) HIPCV_TRY(blurs_.run(part, *inputs, *means, area));
  HIPCV_TRY(weigher_.restore(*means, *copy, area, &*inputs));
  return copy;
}

PlannedRoi on_filled_input(const PlannedRoi& filter, const Layout& layout, int reach, Border border,
                           const Executor& executor) {
  if (!filter || !is_weighed(layout, executor) || reach == 0) return filter;
  return kernel_from<const Rect&>([kernel = *filter, filler = Filler(layout, reach, border, executor)](
                                      const Frame& in, const Frame& out, const Rect& area) -> Status {
    const Result<Frame> filled = filler.filled(in, area);
    HIPCV_TRY(filled);
    return kernel->run(*filled, out, area);
  });
}

}  // namespace hipcv::alpha

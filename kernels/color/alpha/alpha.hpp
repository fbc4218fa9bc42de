// Keeps the colour of transparent pixels out of the visible ones, for any kernel that mixes pixels.
//
// The kernel runs as usual, and an opaque frame costs only a look at its alpha. Other frames are filtered
// again with alpha as the weight, and the colours that this changes are corrected. So opaque areas keep their
// bytes. Where the format has no alpha, the functions for filters return the plain kernel.
#pragma once

#include <functional>

#include "common/exec/roi.hpp"
#include "common/image/border.hpp"
#include "kernels/color/alpha/weigher.hpp"

namespace hipcv::alpha {

inline bool is_weighed(const Layout& layout, const Executor& executor) {
  return layout.info().has_alpha && executor.weighs_by_alpha;
}

/// A kernel for each of the two weighted frames. They are planned when a frame first needs them.
template <class... Data>
class PartKernels {
 public:
  explicit PartKernels(std::function<PlannedWith<Data...>(int part)> plan) : plan_(std::move(plan)) {}

  Status run(int part, const WeightedFrames& in, const WeightedFrames& out, Data... data) const {
    if (!kernels_[part]) {
      const PlannedWith<Data...> kernel = plan_(part);
      HIPCV_TRY(kernel);
      kernels_[part] = *kernel;
    }
    return kernels_[part]->run(in[part], out[part], data...);
  }

 private:
  std::function<PlannedWith<Data...>(int part)> plan_;
  mutable std::array<std::shared_ptr<const KernelWith<Data...>>, 2> kernels_;
};

struct Sampling {
  Rect picture;    ///< The part of the output that comes from the input
  int depth = 16;  ///< See Weigher.
};

/// Plans a linear filter that moves pixels. `plan(in, out)` plans it for any two layouts, and is kept.
Planned weighted(const std::function<Planned(const Layout&, const Layout&)>& plan, const Layout& in,
                 const Layout& out, const Sampling& sampling, const Executor& executor);

/// Plans a linear filter that keeps the layout and also filters alpha, such as a blur.
PlannedRoi weighted(const std::function<PlannedRoi(const Layout&)>& plan, const Layout& layout,
                    const Executor& executor);

/// Plans a kernel that paints in place, on a format with alpha. `plan(layout)` plans it for any layout.
/// `area_of(data)` bounds what it touches, and `data_for(data, layout)` translates a frame's data for one of
/// the weighted layouts.
template <class Data, class Plan, class AreaOf, class DataFor>
PlannedWith<const Data&> weighted_painter(const Plan& plan, const Layout& layout, const Executor& executor,
                                          AreaOf area_of, DataFor data_for) {
  PlannedWith<const Data&> plain = plan(layout);
  HIPCV_TRY(plain);
  const auto weigher = std::make_shared<const Weigher>(layout, layout, executor);
  const PartKernels<const Data&> parts([=](int part) { return plan(weigher->inputs()[part]); });
  return kernel_from<const Data&>(
      [=, kernel = *plain](const Frame& in, const Frame& out, const Data& data) -> Status {
        const Rect area = intersect(area_of(data), layout.bounds());
        const Result<bool> is_opaque = area.empty() ? true : weigher->is_opaque(in, area);
        HIPCV_TRY(is_opaque);
        if (*is_opaque) return kernel->run(in, out, data);
        const Result<WeightedFrames> frames = weigher->weigh(in, area);
        HIPCV_TRY(frames);
        HIPCV_TRY(kernel->run(in, out, data));
        for (int part = 0; part < 2; ++part) {
          HIPCV_TRY(parts.run(part, *frames, *frames, data_for(data, weigher->inputs()[part])));
        }
        return weigher->restore(*frames, out, area);
      });
}

/// A filter that is not a weighted mean, such as a median or a gradient, has no use for weights. This class
/// prepares its input, by giving each invisible pixel the mean colour of the visible ones near it.
class Filler {
 public:
  /// `reach` is how far from a visible pixel a colour can matter. That is the filter's radius, or twice that
  /// if it also filters alpha, and so makes more pixels visible.
  Filler(const Layout& layout, int reach, Border border, const Executor& executor);

  /// Returns `in` if the area is opaque. Otherwise it returns a filled copy, which lasts until the next call.
  Result<Frame> filled(const Frame& in, const Rect& area) const;

 private:
  Layout layout_;
  Executor executor_;
  Weigher weigher_;
  PartKernels<const Rect&> blurs_;
  SharedKernel copier_;
  mutable FrameBuffer copy_;
};

/// Returns `filter` with a Filler before it.
PlannedRoi on_filled_input(const PlannedRoi& filter, const Layout& layout, int reach, Border border,
                           const Executor& executor);

}  // namespace hipcv::alpha

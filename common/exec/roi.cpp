#include <algorithm>

#include "common/exec/planes.hpp"

namespace hipcv {
namespace {

class SelectionKernel final : public KernelWith<const Selection&> {
 public:
  SelectionKernel(std::shared_ptr<const RoiKernel> filter, const Layout& layout, const Executor& executor)
      : filter_(std::move(filter)), copier_(copy_kernel(layout, executor)), bounds_(layout.bounds()) {}

  Status run(const Frame& in, const Frame& out, const Selection& selection) const override {
    if (selection.is_empty() || selection.areas().front() != bounds_) HIPCV_TRY(copier_->run(in, out));
    for (const Rect& area : selection.areas()) HIPCV_TRY(filter_->run(in, out, area));
    return {};
  }

  StageList stages(const Selection& selection) const override {
    return selection.areas() == std::vector{bounds_} ? filter_->stages(bounds_) : StageList();
  }

 private:
  std::shared_ptr<const RoiKernel> filter_;
  SharedKernel copier_;
  Rect bounds_;
};

}  // namespace

Status check_format(const Layout& layout) {
  if (layout.info().is_planewise()) return {};
  return fail(layout.info().name, " must be unpacked first");
}

Rect samples_of(const Rect& area, const Layout& layout, int plane) {
  const auto [shift_x, shift_y] = layout.info().plane_subsampling(plane);
  // Interlaced 4:2:0 has two rows of chroma, one for each field, for four of luma.
  const int fields = layout.interlaced ? shift_y : 0;
  const int left = area.x >> shift_x;
  const int top = area.y >> (shift_y + fields) << fields;
  const int bottom =
      std::min(subsampled(area.bottom(), shift_y + fields) << fields, layout.plane(plane).height);
  return {left, top, subsampled(area.right(), shift_x) - left, bottom - top};
}

View part_of(View plane, const Rect& samples) {
  plane.data = plane.pixel(samples.x, samples.y);
  plane.width = samples.width;
  plane.height = samples.height;
  return plane;
}

Frame part_of(const Frame& frame, const Layout& layout, const Rect& area) {
  Frame part = frame;
  for (int p = 0; p < layout.info().planes(); ++p) part[p] = part_of(frame[p], samples_of(area, layout, p));
  return part;
}

SharedKernel copy_kernel(const Layout& layout, const Executor& executor) {
  return kernel_from(
      [plane = *plan_backend(executor, plane_copy::host_stage, plane_copy::device_kernel, std::nullopt),
       planes = layout.info().planes()](const Frame& in, const Frame& out) -> Status {
        for (int p = 0; p < planes; ++p) {
          if (in[p].data != out[p].data) HIPCV_TRY(plane->run({in[p]}, {out[p]}));
        }
        return {};
      });
}

Selection::Selection(std::span<const Rect> areas, const Layout& layout) : layout_(layout) {
  for (const Rect& area : areas) {
    const Rect inside = intersect(area, layout_.bounds());
    if (inside == layout_.bounds()) areas_.clear();  // A whole-frame area overrides earlier ones
    if (!inside.empty()) areas_.push_back(inside);
  }
}

bool Selection::are_apart() const {
  constexpr std::size_t kMostToCompare = 64;  // With more areas, copying the frame is cheaper
  if (areas_.size() > kMostToCompare) return false;
  const auto coarsest = [&](const Rect& area) {
    return samples_of(area, layout_, layout_.info().components[1].plane);
  };
  for (auto area = areas_.begin(); area != areas_.end(); ++area) {
    const auto meets = [&](const Rect& other) {
      return !intersect(coarsest(*area), coarsest(other)).empty();
    };
    if (std::any_of(areas_.begin(), area, meets)) return false;
  }
  return true;
}

PlannedWith<const Selection&> on_selection(const PlannedRoi& filter, const Layout& layout,
                                           const Executor& executor) {
  HIPCV_TRY(filter);
  return std::make_unique<SelectionKernel>(*filter, layout, executor);
}

Planned on_whole_frame(const PlannedRoi& filter) {
  HIPCV_TRY(filter);
  return kernel_from([kernel = *filter](const Frame& in, const Frame& out) {
    return kernel->run(in, out, {0, 0, out[0].width, out[0].height});
  });
}

}  // namespace hipcv

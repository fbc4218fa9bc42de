#include <algorithm>

#include "common/exec/roi.hpp"
#include "common/geometry/rect_f.hpp"
#include "kernels/color/alpha/alpha.hpp"
#include "kernels/draw/redact/redact.hpp"

namespace hipcv::redact {
namespace {

constexpr int kCellsAlongABox = 4;
constexpr int kCellsAlongABackground = 16;
constexpr int kMostMeans = 1 << 22;

/// In an ellipse larger than this, float rounding would move the edge by whole pixels.
constexpr int kLargestEllipse = 1 << 20;

int cell_side(const Rect& box, int cells, double strength) {
  const double side = std::ceil(std::max(box.width, box.height) * strength / cells);
  return static_cast<int>(std::clamp<double>(side, 2, 4 * kMaxFrameSide));
}

Cells cells_over(Extent samples, int corner, int side, int shift) {
  const int first_pixel = samples.begin << shift;
  Cells cells{first_pixel - ((first_pixel - corner) % side + side) % side, side, shift, samples, 0};
  cells.count = cells.index_of(samples.end - 1) + 1;
  return cells;
}

void add_patches(const Rect& box, const Outline& outline, int cell, const Layout& layout, Work& work) {
  const Rect shown = intersect(outline.box, layout.bounds());
  if (shown.empty()) return;
  for (int p = 0; p < layout.info().planes(); ++p) {
    const Rect area = samples_of(shown, layout, p);
    const auto [shift_x, shift_y] = layout.info().plane_subsampling(p);
    const Patch patch{outline, cells_over({area.x, area.right()}, box.x, cell, shift_x),
                      cells_over({area.y, area.bottom()}, box.y, cell, shift_y), work.means};
    if (work.method != Method::fill && !outline.is_hole) work.means += patch.across.count * patch.down.count;
    work.patches[p].push_back(patch);
  }
}

Work empty_work(const Params& params, const Layout& layout) {
  return {params.method, draw::opaque_samples(params.color, layout), {}};
}

Work work_on_frame(const Params& params, int cells, const Layout& layout) {
  Work work = empty_work(params, layout);
  const Rect frame = layout.bounds();
  add_patches(frame, {frame, false, false}, cell_side(frame, cells, params.strength), layout, work);
  return work;
}

/// Adds one box, with its mask if that is not null. Returns false if there is no room for the mask.
bool add_box(const Params& params, const Rect& box, const Mask* mask, const Layout& layout, Work& work) {
  Outline outline{with_margin(box, params.margin), params.shape == Shape::ellipse, params.invert};
  if (mask != nullptr) {
    outline.box = draw::MaskSet::area_of(*mask, layout.size());
    if (outline.box.empty()) return true;
    const std::optional<int> index = work.masks.add(*mask, layout.size());
    if (!index) return false;
    outline.mask = *index;
  }
  const bool is_vast =
      outline.is_ellipse && std::max(outline.box.width, outline.box.height) > kLargestEllipse;
  if (params.invert && (is_vast || (params.shape == Shape::mask && mask == nullptr))) return true;
  if (is_vast) outline.is_ellipse = false;
  add_patches(box, outline, cell_side(box, kCellsAlongABox, params.strength), layout, work);
  return true;
}

/// Returns the pixels that the cells' means are taken from.
Rect averaged_area(const Work& work) {
  Rect area;
  for (const Patch& patch : work.patches[0]) area = enclose(area, patch.area());
  return work.method == Method::fill ? Rect{} : area;
}

/// Returns the same work for a planar layout with no alpha. Packed RGB's one plane stands for all three.
Work work_in_planes_of(const Work& work, const Layout& layout) {
  Work planar{work.method, {}, {}, 0, work.masks, work.polygon};
  for (int p = 0; p < layout.info().planes(); ++p) {
    planar.patches[p] = work.patches[work.patches[p].empty() ? 0 : p];
    for (Patch& patch : planar.patches[p]) {
      patch.first_mean = planar.means;
      if (!patch.outline.is_hole) planar.means += patch.across.count * patch.down.count;
    }
  }
  return planar;
}

}  // namespace

Rect ellipse_for_any_place(const Rect& room, Size object) {
  const auto slack = [](int length, int own) { return std::max(1.0 * length / std::max(own, 1) - 1, 0.0); };
  const double scale = 1 + std::hypot(slack(room.width, object.width), slack(room.height, object.height));
  const double width = scale * object.width;
  const double height = scale * object.height;
  return enclose(
      room,
      RectF{room.x + (room.width - width) / 2, room.y + (room.height - height) / 2, width, height}.pixels());
}

std::optional<Work> work_for(const Params& params, std::span<const Rect> boxes, const Layout& layout,
                             const Extras& extras) {
  Work work =
      params.invert ? work_on_frame(params, kCellsAlongABackground, layout) : empty_work(params, layout);
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    if (boxes[i].empty()) continue;
    const Mask* mask =
        params.shape == Shape::mask && i < extras.masks.size() ? extras.masks[i].get() : nullptr;
    if (!add_box(params, boxes[i], mask, layout, work) || work.means > kMostMeans) return std::nullopt;
  }
  if (extras.polygon) {
    work.polygon = extras.polygon;
    const Rect& area = work.polygon->area;
    const int background = params.invert ? work.patches[0][0].across.side : 0;
    const int cell = std::max(cell_side(area, kCellsAlongABox, params.strength), background);
    add_patches(area, {area, false, false, true}, cell, layout, work);
  }
  if (params.invert) return work;
  for (std::vector<Patch>& patches : work.patches) {
    std::ranges::sort(patches, {},
                      [](const Patch& patch) { return std::pair(patch.across.side, patch.first_mean); });
  }
  return work;
}

Work whole_frame_work(const Params& params, const Layout& layout) {
  return work_on_frame(params, kCellsAlongABox, layout);
}

PlannedWith<const Work&> plan(const Layout& layout, const Executor& executor) {
  HIPCV_TRY(check_format(layout));
  const auto plan_for = [=](const Layout& any) -> PlannedWith<const Work&> {
    return executor.stream != nullptr ? device_kernel(any, *executor.stream)
                                      : host_kernel[executor.target](any, executor);
  };
  const auto planned =
      alpha::is_weighed(layout, executor)
          ? alpha::weighted_painter<Work>(plan_for, layout, executor, averaged_area, work_in_planes_of)
          : plan_for(layout);
  HIPCV_TRY(planned);
  return kernel_from<const Work&>([redactor = *planned, copier = copy_kernel(layout, executor)](
                                      const Frame& in, const Frame& out, const Work& work) -> Status {
    HIPCV_TRY(copier->run(in, out));
    return work.is_empty() ? Status() : redactor->run(out, out, work);
  });
}

}  // namespace hipcv::redact

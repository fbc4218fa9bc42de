#include <algorithm>

#include "common/exec/roi.hpp"
#include "kernels/draw/redact/redact.hpp"

namespace hipcv::redact {
namespace {

constexpr int kCellsAlongABox = 4;
constexpr int kCellsAlongABackground = 16;
constexpr int kMostMeans = 1 << 22;

/// Past this, floats lose whole pixels of an ellipse's edge.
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

}  // namespace

Redactor::Redactor(const Layout& layout, const Executor& executor)
    : layout_(layout),
      copier_(areas::plan_copy(layout, executor)),
      kernel_(executor.stream != nullptr ? device_kernel(work_, layout, *executor.stream)
                                         : host_kernel[executor.target](work_, layout, executor)) {}

void Redactor::start(const Params& params) {
  work_.method = params.method;
  work_.fill = areas::opaque_samples(params.color, layout_);
  work_.means = 0;
  for (std::vector<Patch>& patches : work_.patches) patches.clear();
}

bool Redactor::hide(const Params& params, std::span<const Rect> boxes) {
  start(params);
  const Rect frame = layout_.bounds();
  if (params.invert) {
    add(frame, {frame, false, false}, cell_side(frame, kCellsAlongABackground, params.strength));
  }
  for (const Rect& box : boxes) {
    if (box.empty()) continue;
    const Rect outer = with_margin(box, params.margin);
    const bool is_ellipse = params.shape == Shape::ellipse;
    const bool is_vast = is_ellipse && std::max(outer.width, outer.height) > kLargestEllipse;
    if (is_vast && params.invert) continue;
    add(box, {outer, is_ellipse && !is_vast, params.invert},
        cell_side(box, kCellsAlongABox, params.strength));
    if (work_.means <= kMostMeans) continue;
    hide_everything(params);
    return false;
  }
  if (params.invert) return true;
  for (std::vector<Patch>& patches : work_.patches) {
    std::ranges::sort(patches, {},
                      [](const Patch& patch) { return std::pair(patch.across.side, patch.first_mean); });
  }
  return true;
}

void Redactor::hide_everything(const Params& params) {
  start(params);
  const Rect frame = layout_.bounds();
  add(frame, {frame, false, false}, cell_side(frame, kCellsAlongABox, params.strength));
}

void Redactor::add(const Rect& box, const Outline& outline, int cell) {
  const Rect shown = intersect(outline.box, layout_.bounds());
  if (shown.empty()) return;
  for (int p = 0; p < layout_.info().planes(); ++p) {
    const Rect area = areas::samples_of(shown, layout_, p);
    const auto [shift_x, shift_y] = layout_.info().plane_subsampling(p);
    const Patch patch{outline, cells_over({area.x, area.right()}, box.x, cell, shift_x),
                      cells_over({area.y, area.bottom()}, box.y, cell, shift_y), work_.means};
    if (work_.method != Method::fill && !outline.is_hole) {
      work_.means += patch.across.count * patch.down.count;
    }
    work_.patches[p].push_back(patch);
  }
}

Status Redactor::run(const Frame& in, const Frame& out) {
  HIPCV_TRY(copier_->run(in, out));
  return is_idle() ? Status() : kernel_->run(out, out);
}

Result<std::unique_ptr<Redactor>> plan(const Layout& layout, const Executor& executor) {
  HIPCV_TRY(areas::check_format(layout));
  return std::make_unique<Redactor>(layout, executor);
}

}  // namespace hipcv::redact

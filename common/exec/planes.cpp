#include "common/exec/planes.hpp"

#include "common/exec/planewise_stage.hpp"

namespace hipcv {
namespace {

View field_of(View plane, int field) {
  plane.data = plane.row(field);
  plane.height = (plane.height + 1 - field) / 2;
  plane.row_stride *= 2;
  return plane;
}

struct PlaneStep {
  SharedKernel kernel;
  bool is_copy = false;
  bool by_fields = false;
};

class PlaneByPlane final : public RoiKernel {
 public:
  PlaneByPlane(const Layout& layout, std::vector<PlaneStep> steps)
      : layout_(layout), steps_(std::move(steps)) {}

  Status run(const Frame& in, const Frame& out, const Rect& area) const override {
    const Frame from = part_of(in, layout_, area);
    const Frame to = part_of(out, layout_, area);
    for (std::size_t p = 0; p < steps_.size(); ++p) {
      const PlaneStep& step = steps_[p];
      if (step.is_copy && from[p].data == to[p].data) continue;
      if (step.by_fields && to[p].height > 1) {
        for (const int field : {0, 1}) {
          HIPCV_TRY(step.kernel->run({field_of(from[p], field)}, {field_of(to[p], field)}));
        }
      } else {
        HIPCV_TRY(step.kernel->run({from[p]}, {to[p]}));
      }
    }
    return {};
  }

  StageList stages(const Rect& area) const override {
    if (area != layout_.bounds()) return {};
    std::vector<PlaneStage> planes;
    for (int p = 0; const PlaneStep& step : steps_) {
      SharedStage stage = step.by_fields ? nullptr : as_one_stage(*step.kernel, {layout_.plane(p++)});
      if (!stage) return {};
      planes.push_back({std::move(stage), step.is_copy});
    }
    return {{planewise_stage(std::move(planes), layout_.shape())}};
  }

 private:
  Layout layout_;
  std::vector<PlaneStep> steps_;
};

SharedKernel plan_plane_copy(const View& shape, std::optional<std::uint32_t> pixel,
                             const Executor& executor) {
  // A plane that is filled has pixels of one, two or four bytes, so a word holds whole ones.
  if (pixel) *pixel *= shape.pixel_bytes() == 1 ? 0x01010101 : shape.pixel_bytes() == 2 ? 0x00010001 : 1;
  return *plan_backend(executor, plane_copy::host_stage, plane_copy::device_kernel, pixel);
}

}  // namespace

PlaneSpec spec_of(const Planewise& how, const Layout& layout, int plane) {
  const FormatInfo& format = layout.info();
  PlaneSpec spec{layout.plane(plane), format.plane_subsampling(plane)};
  for (int c = 0; c < kMaxComponents; ++c) {
    if (format.has(c) && format.components[c].plane == plane) {
      spec.components[format.components[c].offset] = c;
    }
  }
  if (how.scope != Scope::everything && format.has_fourth_channel()) {
    spec.kept_channel = format.components[kAlpha].offset;
  }
  if (format.has(kAlpha) && !format.has_alpha) spec.unused_channel = format.components[kAlpha].offset;
  spec.low_padding = format.low_padding;
  spec.max_value = format.max_value();
  spec.black = sample_values(kOpaqueBlack, layout)[0];
  spec.white = peak_value(layout);
  spec.border = how.surroundings.border;
  spec.border_pixel = plane_pixel(how.surroundings.border_color, layout, plane);
  return spec;
}

Status check_odd(const char* name, int size) {
  if (size % 2 == 1) return {};
  return fail(name, " is ", size, ", but must be odd, so that the window has a middle");
}

PlannedRoi plan_planewise(const Planewise& how, const Layout& layout, const Executor& executor,
                          const std::function<Planned(const PlaneSpec&)>& plan_plane) {
  const FormatInfo& format = layout.info();
  HIPCV_TRY(check_format(layout));
  std::vector<PlaneStep> steps;
  for (int p = 0; p < format.planes(); ++p) {
    const bool is_chroma = format.family == Family::yuv && p != 0 && p != kAlpha;
    const bool in_scope = how.scope == Scope::everything || (!is_chroma && p != kAlpha);
    Planned filter = in_scope ? plan_plane(spec_of(how, layout, p)) : nullptr;
    HIPCV_TRY(filter);
    if (*filter) {
      HIPCV_TRY(allocate_buffers(**filter, {layout.plane(p)}, {layout.plane(p)}));
      steps.push_back({std::move(*filter), false, layout.interlaced && how.mixes_rows});
    } else if (is_chroma && how.scope == Scope::to_gray) {
      steps.push_back({plan_plane_copy(layout.plane(p), plane_pixel(kOpaqueBlack, layout, p), executor)});
    } else {
      steps.push_back({plan_plane_copy(layout.plane(p), std::nullopt, executor), true});
    }
  }
  return std::make_unique<PlaneByPlane>(layout, std::move(steps));
}

}  // namespace hipcv

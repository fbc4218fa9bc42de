#include "kernels/draw/composite/composite.hpp"

namespace hipcv::composite {
namespace {

Layout without_subsampling(Layout layout) {
  if (layout.info().is_subsampled()) {
    layout.format = layout.info().depth == 8 ? Format::y444 : Format::y444_10;
  }
  return layout;
}

}  // namespace

Compositor::Compositor(const Layout& background, const Layout& foreground, const std::optional<Layout>& mask,
                       const Executor& executor)
    : background_(background),
      foreground_(foreground),
      alike_(foreground, background, executor),
      full_(foreground, without_subsampling(background), executor),
      copier_(areas::plan_copy(background, executor)),
      blender_(executor.stream != nullptr ? device_blender(*executor.stream)
                                          : host_blender[executor.target](background, executor)) {
  if (mask) mask_.emplace(*mask, *mask, foreground.size(), executor);
}

bool Compositor::place(const Params& params, std::uint64_t serial) {
  params_ = params;
  serial_ = serial;
  return params.alpha > 0 && !intersect(picture(), background_.bounds()).empty();
}

bool Compositor::shares_chroma_grid() const {
  const Subsampling chroma = background_.info().chroma;
  if (!background_.info().is_subsampled()) return true;
  const bool has_fields = chroma.shift_y != 0 && (background_.interlaced || foreground_.interlaced);
  return foreground_.info().chroma == chroma && !has_fields && params_.x % 2 == 0 &&
         (params_.y & chroma.shift_y) == 0;
}

Status Compositor::run_all(std::span<const Frame> in, const Frame& out) {
  const Rect shown = intersect(picture(), background_.bounds());
  if (shown != background_.bounds()) HIPCV_TRY(copier_->run(in[0], out));
  if (shown.empty()) return {};
  const bool alike = shares_chroma_grid();
  const Result<Frame> over = (alike ? alike_ : full_).adapt(in[1], serial_);
  HIPCV_TRY(over);

  const FormatInfo& format = background_.info();
  Layer layer{};
  layer.picture = picture();
  layer.over_padding = alike ? format.low_padding : 0;
  layer.fourth_channel = format.has(kAlpha) ? format.components[kAlpha].offset : areas::Canvas::kNoAlpha;
  layer.scale = static_cast<float>(params_.alpha / 255);
  if (mask_ && in.size() > 2 && in[2][0].data != nullptr) {
    const Result<Frame> mask = mask_->adapt(in[2], ++runs_);
    HIPCV_TRY(mask);
    layer.weights = (*mask)[0];
  } else if (foreground_.info().has_alpha) {
    layer.weights = in[1][0];
    layer.weight_channel = foreground_.info().components[kAlpha].offset;
  }
  for (int p = 0; p < format.planes(); ++p) {
    layer.below = in[0][p];
    layer.out = out[p];
    layer.canvas = areas::Canvas::of(background_, p);
    layer.area = areas::samples_of(shown, background_, p);
    layer.over[0] = (*over)[p];
    layer.over_is_full = !alike && p > 0;
    for (int c = 1; layer.over_is_full && c < 3; ++c) {
      if (format.components[c].plane == p) layer.over[format.components[c].offset] = (*over)[c];
    }
    HIPCV_TRY(blender_->run(layer));
  }
  return {};
}

Result<std::unique_ptr<Compositor>> plan(const Layout& background, const Layout& foreground,
                                         const std::optional<Layout>& mask, const Executor& executor) {
  HIPCV_TRY(areas::check_format(background));
  return std::make_unique<Compositor>(background, foreground, mask, executor);
}

}  // namespace hipcv::composite

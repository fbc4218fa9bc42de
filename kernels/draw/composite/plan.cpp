#include "kernels/draw/composite/composite.hpp"

#include "common/exec/roi.hpp"
#include "kernels/color/alpha/alpha.hpp"
#include "kernels/color/convert/adapter.hpp"
#include "kernels/draw/composite/layer.hpp"

namespace hipcv::composite {
namespace {

Layout without_subsampling(Layout layout) {
  if (layout.info().is_subsampled()) {
    layout.format = planar_format(Family::yuv, {}, false, layout.info().depth);
  }
  return layout;
}

/// Returns the layout of a grey frame that holds the alpha of `layout` at this depth.
Layout alpha_plane_of(const Layout& layout, int depth) {
  return {planar_format(Family::gray, {}, false, depth), layout.width, layout.height};
}

class Compositor final : public KernelWith<const Overlay&> {
 public:
  Compositor(const Layout& background, const Layout& foreground, const std::optional<Layout>& mask,
             const Executor& executor)
      : background_(background),
        foreground_(foreground),
        black_(sample_values(kOpaqueBlack, background)),
        alike_(foreground, without_alpha_plane(background), executor),
        full_(foreground, without_subsampling(without_alpha_plane(background)), executor),
        alpha_(alpha_plane_of(foreground, foreground.info().depth), alpha_plane_of(foreground, 8), executor),
        copier_(copy_kernel(background, executor)),
        driver_(executor) {
    if (mask) mask_.emplace(*mask, *mask, foreground.size(), executor);
  }

  Status prepare() {
    if (!background_.info().has_alpha_plane()) return {};
    const int opaque = background_.info().max_value();
    const std::vector<std::uint16_t> row(foreground_.width, opaque == 255 ? 0xffff : opaque);
    Result<gpu::Memory> memory = allocate_copy(std::as_bytes(std::span(row)), driver_.executor());
    HIPCV_TRY(memory);
    opaque_row_ = std::move(*memory);
    return {};
  }

  Status run(const Frame& in, const Frame& out, const Overlay& overlay) const override {
    const Params& params = overlay.params;
    Layer layer{};
    layer.picture = {params.x, params.y, foreground_.width, foreground_.height};
    const Rect shown = intersect(layer.picture, background_.bounds());
    if (shown != background_.bounds()) HIPCV_TRY(copier_->run(in, out));
    if (shown.empty()) return {};
    const bool alike = shares_chroma_grid(params);
    const Result<Frame> over = (alike ? alike_ : full_)
                                   .adapt(overlay.foreground, overlay.serial,
                                          {.tone_mapping = params.tone_mapping,
                                           .dither = params.dither,
                                           .is_premultiplied = params.premultiplied});
    HIPCV_TRY(over);

    const FormatInfo& format = background_.info();
    layer.over_padding = alike ? format.low_padding : 0;
    layer.fourth_channel =
        format.has_fourth_channel() ? format.components[kAlpha].offset : draw::Canvas::kNoAlpha;
    layer.scale = static_cast<float>(params.alpha / 255);
    layer.highest = format.max_value();
    HIPCV_TRY(choose_weights(overlay, layer));
    for (int p = 0; p < format.planes(); ++p) {
      layer.below = in[p];
      layer.out = out[p];
      layer.canvas = draw::Canvas::of(background_, p);
      layer.area = samples_of(shown, background_, p);
      layer.black = black_[format.shaping_component(p)];
      layer.over[0] = (*over)[p];
      if (p == kAlpha) {
        layer.over[0] = {opaque_row_.get(), foreground_.height, foreground_.width, 1, out[p].type, 0};
      }
      layer.over_is_full = !alike && layer.is_subsampled();
      for (int c = 1; layer.over_is_full && c < 3; ++c) {
        if (format.components[c].plane == p) layer.over[format.components[c].offset] = (*over)[c];
      }
      HIPCV_TRY(blend(layer));
    }
    return {};
  }

 private:
  Status choose_weights(const Overlay& overlay, Layer& layer) const {
    const FormatInfo& format = foreground_.info();
    Weights& own = overlay.params.premultiplied ? layer.coverage : layer.weights;
    if (format.has_alpha_plane()) {
      const Result<Frame> bytes = alpha_.adapt({overlay.foreground[kAlpha]}, overlay.serial);
      HIPCV_TRY(bytes);
      own = {(*bytes)[0], 0};
    } else if (format.has_alpha) {
      own = {overlay.foreground[0], format.components[kAlpha].offset};
    }
    if (!mask_ || overlay.mask[0].data == nullptr) return {};
    const Result<Frame> mask = mask_->adapt(overlay.mask, std::nullopt);
    HIPCV_TRY(mask);
    (format.has_alpha ? layer.weights : own) = {(*mask)[0], 0};
    return {};
  }

  bool shares_chroma_grid(const Params& params) const {
    const Subsampling chroma = background_.info().chroma;
    if (!background_.info().is_subsampled()) return true;
    const bool has_fields = chroma.shift_y != 0 && (background_.interlaced || foreground_.interlaced);
    return foreground_.info().chroma == chroma && !has_fields && params.x % 2 == 0 &&
           (params.y & chroma.shift_y) == 0;
  }

  Status blend(const Layer& layer) const {
    const Executor& executor = driver_.executor();
    if (executor.stream != nullptr) return blend_on_device(layer, *executor.stream);
    blend_on_host[executor.target](layer, driver_);
    return {};
  }

  Layout background_;
  Layout foreground_;
  std::array<int, kMaxComponents> black_;
  convert::Adapter alike_;                ///< It converts the foreground to the background's own format.
  convert::Adapter full_;                 ///< It converts the foreground to that format with no subsampling.
  convert::Adapter alpha_;                ///< It converts the foreground's alpha plane to 8 bits.
  gpu::Memory opaque_row_;                ///< A background's alpha plane is blended towards this.
  std::optional<convert::Adapter> mask_;  ///< It stretches the mask to the foreground's size.
  SharedKernel copier_;
  Driver driver_;
};

}  // namespace

PlannedWith<const Overlay&> plan(const Layout& background, const Layout& foreground,
                                 const std::optional<Layout>& mask, const Executor& executor) {
  HIPCV_TRY(check_format(background));
  HIPCV_TRY(check_format(foreground));
  const auto plan_for = [=](const Layout& any) -> PlannedWith<const Overlay&> {
    auto kernel = std::make_shared<Compositor>(any, foreground, mask, executor);
    HIPCV_TRY(kernel->prepare());
    return kernel;
  };
  // The kernels can read the alpha under a pixel only where it is in the same plane.
  if (!background.info().has_alpha_plane()) return plan_for(background);
  const auto area_of = [size = foreground.size()](const Overlay& overlay) {
    return Rect{overlay.params.x, overlay.params.y, size.width, size.height};
  };
  return alpha::weighted_painter<Overlay>(
      plan_for, background, executor, area_of,
      [](const Overlay& overlay, const Layout& /*layout*/) { return overlay; });
}

}  // namespace hipcv::composite

#include "kernels/draw/composite/composite.hpp"

#include "common/exec/roi.hpp"
#include "kernels/color/alpha/alpha.hpp"
#include "kernels/color/convert/adapter.hpp"
#include "kernels/draw/blend/blend.hpp"

namespace hipcv::composite {
namespace {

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
        alike_(foreground, without_alpha_plane(background), executor),
        full_(foreground, blend::without_subsampling(without_alpha_plane(background)), executor),
        alpha_(alpha_plane_of(foreground, foreground.info().depth), alpha_plane_of(foreground, 8), executor),
        copier_(copy_kernel(background, executor)),
        executor_(executor),
        stack_(executor) {
    if (mask) mask_.emplace(*mask, *mask, foreground.size(), executor);
  }

  Status prepare() {
    if (!background_.info().has_alpha_plane()) return {};
    const int opaque = background_.info().max_value();
    const std::vector<std::uint16_t> row(foreground_.width, opaque == 255 ? 0xffff : opaque);
    Result<gpu::Memory> memory = allocate_copy(std::as_bytes(std::span(row)), executor_);
    HIPCV_TRY(memory);
    opaque_row_ = std::move(*memory);
    return {};
  }

  Status run(const Frame& in, const Frame& out, const Overlay& overlay) const override {
    const Params& params = overlay.params;
    const Rect picture{params.x, params.y, foreground_.width, foreground_.height};
    const Rect shown = intersect(picture, background_.bounds());
    if (shown != background_.bounds()) HIPCV_TRY(copier_->run(in, out));
    if (shown.empty()) return {};
    const bool alike = shares_chroma_grid(params);
    const Result<Frame> over = (alike ? alike_ : full_)
                                   .adapt(overlay.foreground, overlay.serial,
                                          {.tone_mapping = params.tone_mapping,
                                           .dither = params.dither,
                                           .is_premultiplied = params.premultiplied});
    HIPCV_TRY(over);

    blend::Source source{.picture = picture, .colors = *over, .is_full = !alike, .alpha = params.alpha};
    source.colors[kAlpha] = {opaque_row_.get(), picture.height, picture.width, 1, out[0].type, 0};
    HIPCV_TRY(choose_weights(overlay, source));
    stack_.begin(background_, in, out);
    stack_.add(source);
    return stack_.run();
  }

 private:
  Status choose_weights(const Overlay& overlay, blend::Source& source) const {
    const FormatInfo& format = foreground_.info();
    blend::Weights& own = overlay.params.premultiplied ? source.coverage : source.weights;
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
    (format.has_alpha ? source.weights : own) = blend::Weights{(*mask)[0], 0};
    return {};
  }

  bool shares_chroma_grid(const Params& params) const {
    const Subsampling chroma = background_.info().chroma;
    if (!background_.info().is_subsampled()) return true;
    const bool has_fields = chroma.shift_y != 0 && (background_.interlaced || foreground_.interlaced);
    return foreground_.info().chroma == chroma && !has_fields && params.x % 2 == 0 &&
           (params.y & chroma.shift_y) == 0;
  }

  Layout background_;
  Layout foreground_;
  convert::Adapter alike_;                ///< It converts the foreground to the background's own format.
  convert::Adapter full_;                 ///< It converts the foreground to that format with no subsampling.
  convert::Adapter alpha_;                ///< It converts the foreground's alpha plane to 8 bits.
  gpu::Memory opaque_row_;                ///< A background's alpha plane is blended towards this.
  std::optional<convert::Adapter> mask_;  ///< It stretches the mask to the foreground's size.
  SharedKernel copier_;
  Executor executor_;
  mutable blend::Stack stack_;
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

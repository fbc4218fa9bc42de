#include "common/exec/roi.hpp"
#include "kernels/draw/blend/blend.hpp"

namespace hipcv::blend {
namespace {

/// Adds a layer to those of a plane. If it covers just what a solid colour before it would fill, it is
/// blended with that colour instead, which saves writing the colour and reading it back.
void push_layer(std::vector<Layer>& layers, Layer layer) {
  if (!layers.empty()) {
    const Layer& last = layers.back();
    // A picture's view can stand for the frame's only if both start at the same corner.
    const bool is_fill = last.copies && last.over[0].row_stride == 0 && last.picture.x == 0;
    if (is_fill && last.area == layer.area) {
      layer.below = last.over[0];
      layers.pop_back();
    }
  }
  layers.push_back(layer);
}

}  // namespace

Source Source::within(const Rect& area, const Layout& layout) const {
  Source part = *this;
  part.picture = intersect(picture, area);
  if (part.picture.empty()) return part;
  const auto move = [&](View& view, Subsampling by) {
    if (view.data == nullptr) return;
    view.data =
        view.pixel((part.picture.x - picture.x) >> by.shift_x, (part.picture.y - picture.y) >> by.shift_y);
  };
  for (int p = 0; p < layout.info().planes() || (is_full && p < kAlpha); ++p) {
    move(part.colors[p], is_full ? Subsampling{} : layout.info().plane_subsampling(p));
  }
  move(part.weights.view, {});
  move(part.coverage.view, {});
  return part;
}

Layout without_subsampling(Layout layout) {
  if (layout.info().is_subsampled()) {
    layout.format = planar_format(Family::yuv, {}, false, layout.info().depth);
  }
  return layout;
}

Size grain_of(const Layout& layout) {
  const auto [shift_x, shift_y] = layout.info().chroma;
  return {1 << shift_x, 1 << (layout.interlaced ? 2 * shift_y : shift_y)};
}

bool is_aligned(const Rect& area, const Layout& layout) {
  const Size grain = grain_of(layout);
  const Rect shown = intersect(area, layout.bounds());
  return shown.x % grain.width == 0 && shown.y % grain.height == 0 &&
         (shown.right() % grain.width == 0 || shown.right() == layout.width) &&
         (shown.bottom() % grain.height == 0 || shown.bottom() == layout.height);
}

void Stack::begin(const Layout& layout, const Frame& below, const Frame& out, int first_plane) {
  if (layout != layout_) black_ = sample_values(kOpaqueBlack, layout);
  layout_ = layout;
  below_ = below;
  out_ = out;
  first_plane_ = first_plane;
  for (std::vector<Layer>& layers : planes_) layers.clear();
}

void Stack::add(const Source& source) {
  const Rect shown = intersect(source.picture, layout_.bounds());
  if (shown.empty()) return;
  const FormatInfo& format = layout_.info();
  const Component& alpha = format.components[kAlpha];
  Layer layer{};
  layer.picture = source.picture;
  layer.over_padding = source.is_full ? 0 : format.low_padding;
  layer.weights = source.weights;
  layer.coverage = source.coverage;
  layer.fourth_channel = format.has_fourth_channel() ? alpha.offset : draw::Canvas::kNoAlpha;
  layer.scale = static_cast<float>(source.alpha / 255);
  layer.highest = format.max_value();
  for (int p = first_plane_; p < format.planes(); ++p) {
    layer.below = below_[p];
    layer.out = out_[p];
    layer.canvas = draw::Canvas::of(layout_, p);
    layer.area = samples_of(shown, layout_, p);
    layer.black = black_[format.shaping_component(p)];
    layer.over[0] = source.colors[p];
    layer.over_is_full = source.is_full && layer.is_subsampled();
    for (int c = 1; layer.over_is_full && c < 3; ++c) {
      if (format.components[c].plane == p) layer.over[format.components[c].offset] = source.colors[c];
    }
    const bool has_same_samples = !layer.over_is_full && layer.over_padding == format.low_padding;
    layer.copies =
        source.replaces && has_same_samples && (!layer.is_subsampled() || is_aligned(shown, layout_));
    const bool adds = source.adds_alpha && format.has_alpha && p == alpha.plane;
    layer.added_channel = adds ? alpha.offset : draw::Canvas::kNoAlpha;
    push_layer(planes_[p], layer);
  }
}

Driver::Job Stack::job() const {
  Driver::Job job{.rows = {0, layout_.height}, .scratch_bytes = kScratchBytes, .row_multiple = 4};
  for (const std::vector<Layer>& layers : planes_) {
    for (const Layer& layer : layers) {
      job.bytes +=
          (layer.copies ? 1.0 : 2.0) * layer.area.width * layer.area.height * layer.out.pixel_bytes();
    }
  }
  return job;
}

void Stack::fill(Rows strip, std::uint8_t* scratch) const noexcept {
  const auto blend_rows = blend_on_host[driver_.executor().target];
  for (const std::vector<Layer>& layers : planes_) {
    for (const Layer& layer : layers) {
      const Rows own = strip.in_plane(layer.canvas.subsampling.shift_y);
      const Rows rows{std::max(own.begin, layer.area.y), std::min(own.end, layer.area.bottom())};
      if (!rows.empty()) blend_rows(layer, rows, scratch);
    }
  }
}

Status Stack::run() {
  if (gpu::Stream* stream = driver_.executor().stream) return run_on_device(*stream);
  run_on_host(job(), [](Rows /*strip*/, std::uint8_t* /*scratch*/) {});
  return {};
}

Status Stack::run_on_device(gpu::Stream& stream) {
  // A single layer goes in its kernel's arguments, which saves an upload and the search for each tile's
  // layers.
  const auto is_single = [](const std::vector<Layer>& layers) {
    return layers.size() == 1 && !layers[0].is_premultiplied();
  };
  all_.clear();
  for (const std::vector<Layer>& layers : planes_) {
    if (!is_single(layers)) all_.insert(all_.end(), layers.begin(), layers.end());
  }
  HIPCV_TRY(table_.assign(stream, all_));
  const Layer* first = table_.data();
  for (const std::vector<Layer>& layers : planes_) {
    if (layers.empty()) continue;
    Rect area;
    for (const Layer& layer : layers) area = enclose(area, layer.area);
    const Layer* listed = is_single(layers) ? nullptr : std::exchange(first, first + layers.size());
    HIPCV_TRY(blend_on_device({listed, static_cast<int>(layers.size()), area}, layers[0], stream));
  }
  return {};
}

}  // namespace hipcv::blend

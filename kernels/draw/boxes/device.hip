// One launch draws every shape on every plane.
#include <memory>

#include "common/gpu/table.hpp"
#include "kernels/draw/boxes/shape.hpp"
#include "kernels/draw/shape_tiles.hpp"

namespace hipcv::boxes {
namespace {

namespace tiles = draw::shape_tiles;

struct Layer {
  View plane;
  Canvas canvas;
  Rect area;  ///< The samples that any shape can touch
};

struct Arguments {
  std::array<Layer, kMaxPlanes> layers;
  const Shape* shapes;
  int count;
  const std::uint8_t* ink;
  const Capsule* capsules;
  const draw::MaskMap* masks;
  const std::uint8_t* mask_samples;
};

HIPCV_DEVICE bool touches(const Shape& shape, const Capsule* capsules, const Canvas& canvas,
                          const Rect& tile) {
  const auto [shift_x, shift_y] = canvas.subsampling;
  // Test one extra row above and below, since interlaced chroma covers rows that are not adjacent.
  const Rect pixels{tile.x << shift_x, (tile.y << shift_y) - 1, tile.width << shift_x,
                    (tile.height << shift_y) + 2};
  const Rect drawn = intersect(pixels, shape.outer);
  if (shape.kind == Shape::Kind::capsule) {
    return !drawn.empty() && !capsules[shape.index].narrowed(pixels).empty();
  }
  const Rect skipped = intersect(pixels, shape.hole);
  return drawn.width * drawn.height > skipped.width * skipped.height;
}

/// Returns a shape's opacity at a sample of this block's plane.
HIPCV_DEVICE float opacity_at(const Arguments& arguments, const Layer& layer, const Shape& shape, int x,
                              int y) {
  const Canvas& canvas = layer.canvas;
  if (shape.kind == Shape::Kind::capsule) {
    return arguments.capsules[shape.index].opacity_at(canvas.columns(x), canvas.rows(y), canvas.subsampling);
  }
  const int quarters = cover(shape, canvas.columns(x), canvas.rows(y));
  if (quarters == 0) return 0;
  if (shape.kind == Shape::Kind::rectangle) return opacity(shape, quarters);
  if (shape.kind == Shape::Kind::text) {
    const int at = shape.ink_at(x, y, gpu::layer(), canvas, layer.plane.channels);
    return static_cast<float>(arguments.ink[at]) * draw::kPerLevel;
  }
  const draw::MaskMap& mask = arguments.masks[shape.index];
  return mask.value(arguments.mask_samples, mask.column(x, canvas), mask.row(y, canvas)) *
         (opacity(shape, quarters) * draw::kPerLevel);
}

template <class Sample>
__global__ void __launch_bounds__(tiles::kThreads) draw_shapes(const Arguments arguments) {
  const Layer& layer = arguments.layers[gpu::layer()];
  const Canvas& canvas = layer.canvas;
  const Rect tile = tiles::tile_of(layer.area);
  if (tile.empty()) return;
  const int x = tile.x + gpu::thread_x();
  const auto draw_shape = [&](int index) {
    const Shape& shape = arguments.shapes[index];
    for (int y = tile.y + gpu::thread_y(); x < tile.right() && y < tile.bottom(); y += tiles::kThreadRows) {
      const float own = opacity_at(arguments, layer, shape, x, y);
      if (own == 0) continue;
      blend_pixel(reinterpret_cast<Sample*>(layer.plane.pixel(x, y)), layer.plane.channels,
                  shape.samples[gpu::layer()], own, canvas);
    }
  };
  tiles::for_each_touching(
      arguments.count,
      [&](int index) { return touches(arguments.shapes[index], arguments.capsules, canvas, tile); },
      draw_shape);
}

class ShapePainter final : public Painter {
 public:
  ShapePainter(const Layout& layout, gpu::Stream& stream) : layout_(layout), stream_(stream) {}

  Status run(const Frame& /*in*/, const Frame& out, const Drawing& drawing) const override {
    if (std::exchange(ink_version_, drawing.ink_version) != drawing.ink_version) ink_sent_ = 0;
    HIPCV_TRY(ink_.assign(stream_, drawing.ink, std::min(std::exchange(ink_sent_, 0), drawing.ink.size())));
    ink_sent_ = drawing.ink.size();
    HIPCV_TRY(shapes_.assign(stream_, drawing.shapes));
    HIPCV_TRY(capsules_.assign(stream_, drawing.capsules));
    HIPCV_TRY(masks_.assign(stream_, drawing.masks.maps));
    HIPCV_TRY(mask_samples_.assign(stream_, drawing.masks.samples));
    Rect all;
    for (const Shape& shape : drawing.shapes) all = enclose(all, shape.outer);

    Arguments arguments{{},
                        shapes_.data(),
                        static_cast<int>(drawing.shapes.size()),
                        ink_.data(),
                        capsules_.data(),
                        masks_.data(),
                        mask_samples_.data()};
    gpu::Launch launch = tiles::launch_for(layout_.info().planes());
    for (int p = 0; p < launch.layers; ++p) {
      const Canvas canvas = Canvas::of(layout_, p);
      const Rect area = intersect(canvas.samples_under(all), {0, 0, out[p].width, out[p].height});
      arguments.layers[p] = {out[p], canvas, area};
      tiles::cover(area, launch);
    }
    const bool bytes = layout_.sample_type() == SampleType::u8;
    return gpu::launch(stream_, bytes ? draw_shapes<std::uint8_t> : draw_shapes<std::uint16_t>, launch,
                       arguments);
  }

 private:
  Layout layout_;
  gpu::Stream& stream_;
  mutable gpu::Table<Shape> shapes_;
  mutable gpu::Table<Capsule> capsules_;
  mutable gpu::Table<draw::MaskMap> masks_;
  mutable gpu::Table<std::uint8_t> mask_samples_;
  mutable gpu::Table<std::uint8_t> ink_;
  mutable std::uint64_t ink_version_ = 0;
  mutable std::size_t ink_sent_ = 0;
};

}  // namespace

std::shared_ptr<const Painter> device_kernel(const Layout& layout, gpu::Stream& stream) {
  return std::make_unique<ShapePainter>(layout, stream);
}

}  // namespace hipcv::boxes

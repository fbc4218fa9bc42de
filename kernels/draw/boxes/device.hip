// One launch draws every shape on every plane.
#include <memory>

#include "common/gpu/table.hpp"
#include "kernels/draw/boxes/shape.hpp"
#include "kernels/draw/shape_tiles.hpp"

namespace hipcv::boxes {
namespace {

namespace tiles = areas::shape_tiles;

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
};

HIPCV_DEVICE bool touches(const Shape& shape, const Canvas& canvas, const Rect& tile) {
  const auto [shift_x, shift_y] = canvas.subsampling;
  // One row more each way, for the chroma of fields.
  const Rect pixels{tile.x << shift_x, (tile.y << shift_y) - 1, tile.width << shift_x,
                    (tile.height << shift_y) + 2};
  const Rect drawn = intersect(pixels, shape.outer);
  const Rect skipped = intersect(pixels, shape.hole);
  return drawn.width * drawn.height > skipped.width * skipped.height;
}

template <class Sample>
__global__ void __launch_bounds__(tiles::kThreads) draw(const Arguments arguments) {
  const Layer& layer = arguments.layers[gpu::layer()];
  const Canvas& canvas = layer.canvas;
  const Rect tile = tiles::tile_of(layer.area);
  if (tile.empty()) return;
  const int x = tile.x + gpu::thread_x();
  const auto draw_shape = [&](int index) {
    const Shape& shape = arguments.shapes[index];
    const auto ink = [&](int y) {
      return arguments.ink[shape.ink_at(x, y, gpu::layer(), canvas, layer.plane.channels)];
    };
    for (int y = tile.y + gpu::thread_y(); x < tile.right() && y < tile.bottom(); y += tiles::kThreadRows) {
      const int quarters = cover(shape, canvas.columns(x), canvas.rows(y));
      if (quarters == 0) continue;
      blend_pixel(reinterpret_cast<Sample*>(layer.plane.pixel(x, y)), layer.plane.channels,
                  shape.samples[gpu::layer()],
                  shape.stencil.size.width == 0 ? opacity(shape, quarters)
                                                : static_cast<float>(ink(y)) * areas::kPerLevel,
                  canvas);
    }
  };
  tiles::for_each_touching(
      arguments.count, [&](int index) { return touches(arguments.shapes[index], canvas, tile); }, draw_shape);
}

class ShapePainter final : public Kernel {
 public:
  ShapePainter(const Drawing& drawing, const Layout& layout, gpu::Stream& stream)
      : drawing_(drawing), layout_(layout), stream_(stream) {}

  Status run(const Frame& /*in*/, const Frame& out) override {
    HIPCV_TRY(ink_.assign(stream_, drawing_.ink, drawing_.settled_ink));
    if (drawing_.shapes.empty()) return {};
    HIPCV_TRY(shapes_.assign(stream_, drawing_.shapes));
    Rect all;
    for (const Shape& shape : drawing_.shapes) all = enclose(all, shape.outer);

    Arguments arguments{{}, shapes_.data(), static_cast<int>(drawing_.shapes.size()), ink_.data()};
    gpu::Launch launch = tiles::launch_for(layout_.info().planes());
    for (int p = 0; p < launch.layers; ++p) {
      const Canvas canvas = Canvas::of(layout_, p);
      const Rect area = intersect(canvas.samples_under(all), {0, 0, out[p].width, out[p].height});
      arguments.layers[p] = {out[p], canvas, area};
      tiles::cover(area, launch);
    }
    const bool bytes = layout_.sample_type() == SampleType::u8;
    return gpu::launch(stream_, bytes ? draw<std::uint8_t> : draw<std::uint16_t>, launch, arguments);
  }

 private:
  const Drawing& drawing_;
  Layout layout_;
  gpu::Stream& stream_;
  gpu::Table<Shape> shapes_;
  gpu::Table<std::uint8_t> ink_;
};

}  // namespace

std::unique_ptr<Kernel> device_kernel(const Drawing& drawing, const Layout& layout, gpu::Stream& stream) {
  return std::make_unique<ShapePainter>(drawing, layout, stream);
}

}  // namespace hipcv::boxes

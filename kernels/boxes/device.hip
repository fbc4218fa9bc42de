// One launch draws every shape on every plane. A block owns a tile, finds the shapes that touch it, and
// draws those in order; a thread keeps to its own pixels, so no two ever write the same one.
#include <memory>

#include "common/gpu/hip.hpp"
#include "common/gpu/table.hpp"
#include "kernels/boxes/shape.hpp"

namespace hipcv::boxes {
namespace {

constexpr int kTile = 32;
constexpr int kThreadRows = 8;
constexpr int kThreads = kTile * kThreadRows;
constexpr int kMaskWords = kThreads / 32;

struct Layer {
  View plane;
  Canvas canvas;
  Rect area;  ///< The samples that any shape can touch
};

struct Arguments {
  std::array<Layer, kMaxPlanes> layers;
  const Shape* shapes;
  int count;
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
__global__ void __launch_bounds__(kThreads) draw(const Arguments arguments) {
  HIP_DYNAMIC_SHARED(uint4, shared)
  auto* touching = reinterpret_cast<unsigned*>(shared);
  const Layer& layer = arguments.layers[gpu::layer()];
  const Rect tile =
      intersect({layer.area.x + gpu::block_x() * kTile, layer.area.y + gpu::block_y() * kTile, kTile, kTile},
                layer.area);
  if (tile.empty()) return;
  const int thread = gpu::thread_y() * kTile + gpu::thread_x();
  const int x = tile.x + gpu::thread_x();

  for (int first = 0; first < arguments.count; first += kThreads) {
    if (thread < kMaskWords) touching[thread] = 0;
    __syncthreads();
    if (first + thread < arguments.count && touches(arguments.shapes[first + thread], layer.canvas, tile)) {
      atomicOr(&touching[thread / 32], 1U << (thread % 32));
    }
    __syncthreads();
    for (int word = 0; word < kMaskWords && x < tile.right(); ++word) {
      for (unsigned bits = touching[word]; bits != 0; bits &= bits - 1) {
        const Shape& shape = arguments.shapes[first + word * 32 + __ffs(static_cast<int>(bits)) - 1];
        for (int y = tile.y + gpu::thread_y(); y < tile.bottom(); y += kThreadRows) {
          const int quarters = cover(shape, layer.canvas.columns(x), layer.canvas.rows(y));
          if (quarters == 0) continue;
          blend_pixel(reinterpret_cast<Sample*>(layer.plane.pixel(x, y)), layer.plane.channels,
                      shape.samples[gpu::layer()], opacity(shape, quarters), layer.canvas);
        }
      }
    }
    __syncthreads();
  }
}

class ShapePainter final : public Kernel {
 public:
  ShapePainter(const std::vector<Shape>& shapes, const Layout& layout, gpu::Stream& stream)
      : shapes_(shapes), layout_(layout), stream_(stream) {}

  Status run(const Frame& /*in*/, const Frame& out) override {
    if (shapes_.empty()) return {};
    HIPCV_TRY(table_.assign(stream_, shapes_));
    Rect all;
    for (const Shape& shape : shapes_) all = enclose(all, shape.outer);

    Arguments arguments{{}, table_.data(), static_cast<int>(shapes_.size())};
    gpu::Launch shape{{}, {kTile, kTile}, {kTile, kThreadRows}, layout_.info().planes(), kMaskWords * 4};
    for (int p = 0; p < shape.layers; ++p) {
      const Canvas canvas = Canvas::of(layout_, p);
      const Rect area = intersect(canvas.samples_under(all), {0, 0, out[p].width, out[p].height});
      arguments.layers[p] = {out[p], canvas, area};
      shape.items = {std::max(shape.items.width, area.width), std::max(shape.items.height, area.height)};
    }
    const bool bytes = layout_.sample_type() == SampleType::u8;
    return gpu::launch(stream_, bytes ? draw<std::uint8_t> : draw<std::uint16_t>, shape, arguments);
  }

 private:
  const std::vector<Shape>& shapes_;
  Layout layout_;
  gpu::Stream& stream_;
  gpu::Table<Shape> table_;
};

}  // namespace

std::unique_ptr<Kernel> device_kernel(const std::vector<Shape>& shapes, const Layout& layout,
                                      gpu::Stream& stream) {
  return std::make_unique<ShapePainter>(shapes, layout, stream);
}

}  // namespace hipcv::boxes

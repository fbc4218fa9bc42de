// The shapes that the host and device kernels draw, and the arithmetic that they share.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "common/exec/kernel.hpp"
#include "kernels/draw/boxes/capsule.hpp"
#include "kernels/draw/masks.hpp"

namespace hipcv::boxes {

using draw::Canvas;
using draw::Pair;

/// Locates a text's alpha mask in Drawing::ink. Each plane has an opacity from 0 to 255 for each sample.
struct Stencil {
  Size size;  ///< In pixels, rounded up to whole chroma samples. Zero if there is no text.
  std::array<int, kMaxPlanes> offsets;
};

/// `outer` and `hole` are inside the frame.
struct Shape {
  enum class Kind : std::uint8_t {
    rectangle,  ///< It has a hole, which may be empty
    text,       ///< It has a stencil, and its corner is aligned to a chroma sample
    capsule,    ///< `index` is its place in Drawing::capsules
    mask,       ///< `index` is its place in Drawing::masks
  };

  Rect outer;
  Rect hole{};
  draw::PlaneSamples samples{};
  int alpha = 0;
  Stencil stencil{};
  Kind kind = Kind::rectangle;
  int index = 0;

  /// Returns the index in Drawing::ink of the opacity for sample (x, y) of a plane.
  constexpr int ink_at(int x, int y, int plane, const Canvas& canvas, int channels) const {
    const auto [shift_x, shift_y] = canvas.subsampling;
    return stencil.offsets[plane] +
           ((y - (outer.y >> shift_y)) * (stencil.size.width >> shift_x) + x - (outer.x >> shift_x)) *
               channels;
  }
};

struct Drawing {
  std::vector<Shape> shapes;
  std::vector<Capsule> capsules;
  draw::MaskSet masks;
  std::span<const std::uint8_t> ink;
  /// While this number stays the same, `ink` is only appended to, so only its new bytes need uploading.
  std::uint64_t ink_version = 0;
};

inline constexpr int kFullCover = 4;

/// How much of a sample a shape covers, in quarters.
constexpr int cover(const Shape& shape, Pair columns, Pair rows) {
  const auto within = [&](const Rect& r) {
    return columns.count_within(r.x, r.right()) * rows.count_within(r.y, r.bottom());
  };
  return within(shape.outer) - within(shape.hole);
}

constexpr float opacity(const Shape& shape, int quarters) {
  return static_cast<float>(shape.alpha * quarters) / (255 * kFullCover);
}

/// Blends one pixel of a plane.
template <class Sample>
constexpr void blend_pixel(Sample* pixel, int channels,
                           const std::array<std::uint16_t, kMaxComponents>& color, float opacity,
                           const Canvas& canvas) {
  const float share = canvas.alpha_channel == Canvas::kNoAlpha
                          ? opacity
                          : draw::share_over(opacity, pixel[canvas.alpha_channel]);
  for (int c = 0; c < channels; ++c) {
    const int blended =
        draw::blend(pixel[c] >> canvas.low_padding, color[c], c == canvas.alpha_channel ? opacity : share);
    pixel[c] = static_cast<Sample>(blended << canvas.low_padding);
  }
}

using Painter = KernelWith<const Drawing&>;

// These kernels work in place.
inline simd::Dispatch<std::shared_ptr<const Painter>(const Layout& layout, const Executor& executor)>
    host_kernel;
HIPCV_DEVICE_FACTORY std::shared_ptr<const Painter> device_kernel(const Layout& layout, gpu::Stream& stream);

}  // namespace hipcv::boxes

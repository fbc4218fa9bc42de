#include "kernels/boxes/lettering.hpp"

namespace hipcv::boxes {
namespace {

/// Past this the cache starts afresh at the next frame. A short word takes about a kilobyte.
constexpr std::size_t kKeptInk = std::size_t{8} << 20;
constexpr std::size_t kMostInk = std::size_t{64} << 20;

}  // namespace

Size Lettering::grain() const {
  const auto [shift_x, shift_y] = layout_.info().chroma;
  return {1 << shift_x, 1 << (layout_.interlaced ? 2 * shift_y : shift_y)};
}

void Lettering::begin(const Typeface& typeface) {
  if (typeface.name == typeface_ && drawing_.ink.size() <= kKeptInk) return;
  typeface_ = typeface.name;
  stencils_.clear();
  drawing_.ink.clear();
  drawing_.settled_ink = 0;
}

const Stencil* Lettering::stencil_of(const std::string& text, const Typeface& typeface) {
  if (const auto known = stencils_.find(text); known != stencils_.end()) return &known->second;
  if (drawing_.ink.size() > kMostInk) return nullptr;
  return &stencils_.emplace(text, cut(typeface.render(text, layout_.size()))).first->second;
}

Stencil Lettering::cut(const Bitmap& bitmap) {
  const auto [width, height] = bitmap.size;
  Stencil stencil{{round_up(width, grain().width), round_up(height, grain().height)}, {}};
  Layout own = layout_;
  own.width = stencil.size.width;
  own.height = stencil.size.height;
  for (int p = 0; p < own.info().planes(); ++p) {
    const Canvas canvas = Canvas::of(own, p);
    const View plane = own.plane(p);
    stencil.offsets[p] = static_cast<int>(drawing_.ink.size());
    for (int i = 0; i < plane.width * plane.height; ++i) {
      const Pair columns = canvas.columns(i % plane.width);
      const Pair rows = canvas.rows(i / plane.width);
      int sum = 0;
      for (const int y : {rows.first, rows.second}) {
        for (const int x : {columns.first, columns.second}) {
          sum += x < bitmap.size.width && y < bitmap.size.height ? bitmap.coverage[y * bitmap.size.width + x]
                                                                 : 0;
        }
      }
      drawing_.ink.insert(drawing_.ink.end(), plane.channels, static_cast<std::uint8_t>(round_shift(sum, 2)));
    }
  }
  return stencil;
}

}  // namespace hipcv::boxes

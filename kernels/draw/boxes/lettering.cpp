#include "kernels/draw/boxes/lettering.hpp"

#include <atomic>
#include <utility>

namespace hipcv::boxes {
namespace {

/// Past this many bytes, the cache is cleared at the next frame. A short word takes about a kilobyte.
constexpr std::size_t kKeptInk = std::size_t{8} << 20;
constexpr std::size_t kMostInk = std::size_t{64} << 20;

/// The cache is also cleared once it has more than kKeptWords, plus kKeptFrames times the busiest frame's.
constexpr std::size_t kKeptWords = 256;
constexpr std::size_t kKeptFrames = 4;

}  // namespace

std::uint64_t Lettering::new_ink_version() {
  static std::atomic<std::uint64_t> last = 0;
  return ++last;
}

Size Lettering::grain() const {
  const auto [shift_x, shift_y] = layout_.info().chroma;
  return {1 << shift_x, 1 << (layout_.interlaced ? 2 * shift_y : shift_y)};
}

void Lettering::begin(const Typeface& typeface) {
  most_words_ = std::max(most_words_, std::exchange(words_in_frame_, 0));
  const bool is_full = ink_.size() > kKeptInk || stencils_.size() > kKeptWords + kKeptFrames * most_words_;
  if (typeface.name == typeface_ && !is_full) return;
  most_words_ = 0;
  typeface_ = typeface.name;
  stencils_.clear();
  ink_.clear();
  ink_version_ = new_ink_version();
}

const Stencil* Lettering::stencil_of(const std::string& text, const Typeface& typeface) {
  ++words_in_frame_;
  if (const auto known = stencils_.find(text); known != stencils_.end()) return &known->second;
  if (ink_.size() > kMostInk) return nullptr;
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
    stencil.offsets[p] = static_cast<int>(ink_.size());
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
      ink_.insert(ink_.end(), plane.channels, static_cast<std::uint8_t>(round_shift(sum, 2)));
    }
  }
  return stencil;
}

}  // namespace hipcv::boxes

#include "kernels/filter/shared/padded_rows.hpp"

#include <cstring>

namespace hipcv {
namespace {

/// Returns a stride of an odd number of cache lines, so that a column spreads over all the cache sets.
int stride_of(const View& plane, int reach) {
  return (round_up<int>(plane.row_bytes(), kCacheLine) + 2 * PaddedRows::margin_of(plane, reach)) |
         int{kCacheLine};
}

/// Fills pixels [begin, end) of `to` with the border of the row `from`, or the border colour if that is null.
template <int Size>
void extend(const BorderedPlane& plane, const std::uint8_t* from, std::uint8_t* to, int begin, int end) {
  const auto pixel_at = [&](int x) -> const void* {
    const int source = from != nullptr ? border_index(x, plane.view.width, plane.border) : kUseBorderColor;
    return source == kUseBorderColor ? static_cast<const void*>(&plane.color) : from + source * Size;
  };
  if (plane.border > Border::replicate) {
    for (int x = begin; x < end; ++x) std::memcpy(to + x * Size, pixel_at(x), Size);
    return;
  }
  std::array<std::uint8_t, Size> pixel;
  std::memcpy(pixel.data(), pixel_at(begin), Size);
  for (int x = begin; x < end; ++x) std::memcpy(to + x * Size, pixel.data(), Size);
}

}  // namespace

std::size_t PaddedRows::scratch_bytes(const View& shape, int reach, int rows_kept) {
  return static_cast<std::size_t>(stride_of(shape, reach)) * rows_kept + 2 * kCacheLine;
}

PaddedRows::PaddedRows(const BorderedPlane& plane, int reach, int rows_kept, std::uint8_t* scratch)
    : plane_(plane),
      reach_(reach),
      rows_kept_(rows_kept),
      margin_(margin_of(plane.view, reach)),
      middle_begin_(margin_),
      middle_end_(std::max(plane.view.row_bytes() - reach * plane.view.pixel_bytes(), 0) & -int{kCacheLine}),
      stride_(stride_of(plane.view, reach)),
      first_(scratch + margin_) {
  if (middle_end_ < middle_begin_ + 2 * margin_) middle_begin_ = middle_end_ = 0;
}

void PaddedRows::load(int y) {
  const View& view = plane_.view;
  const auto fill = std::array{extend<1>, extend<2>, extend<3>, extend<4>}[view.pixel_bytes() - 1];
  std::uint8_t* row = copy_of(y);
  const int source = border_index(y, view.height, plane_.border);
  if (source == kUseBorderColor) return fill(plane_, nullptr, row, -reach_, view.width + reach_);
  const std::uint8_t* from = view.row(source);
  const int reach_bytes = reach_ * view.pixel_bytes();
  const int last_part = std::max(middle_end_ - reach_bytes, 0);
  if (middle_begin_ > 0) std::memcpy(row, from, middle_begin_ + reach_bytes);
  std::memcpy(row + last_part, from + last_part, view.row_bytes() - last_part);
  fill(plane_, from, row, -reach_, 0);
  fill(plane_, from, row, view.width, view.width + reach_);
}

}  // namespace hipcv

#include "common/padded_rows.hpp"

#include <cstring>

namespace hipcv {
namespace {

int margin_bytes(const View& plane, int reach) {
  return round_up<int>(reach * plane.pixel_bytes(), kCacheLine);
}

/// An odd number of lines, so that a column does not crowd into a few sets of the cache.
int stride_of(const View& plane, int reach) {
  return (round_up<int>(plane.row_bytes(), kCacheLine) + 2 * margin_bytes(plane, reach)) | int{kCacheLine};
}

template <int Size>
void extend(const BorderedPlane& plane, std::uint8_t* row, int begin, int end, bool is_outside) {
  for (int x = begin; x < end; ++x) {
    const int source = is_outside ? kUseBorderColor : border_index(x, plane.view.width, plane.border);
    std::memcpy(row + x * Size,
                source == kUseBorderColor ? static_cast<const void*>(&plane.color) : row + source * Size,
                Size);
  }
}

}  // namespace

std::size_t PaddedRows::scratch_bytes(const View& shape, int reach, int rows_kept) {
  return static_cast<std::size_t>(stride_of(shape, reach)) * rows_kept + std::size_t{2} * kSlack;
}

PaddedRows::PaddedRows(const BorderedPlane& plane, int reach, int rows_kept, std::uint8_t* scratch)
    : plane_(plane),
      reach_(reach),
      rows_kept_(rows_kept),
      stride_(stride_of(plane.view, reach)),
      first_(scratch + kSlack + margin_bytes(plane.view, reach)) {}

std::uint8_t* PaddedRows::load(int y) {
  const View& view = plane_.view;
  const auto fill = std::array{extend<1>, extend<2>, extend<3>, extend<4>}[view.pixel_bytes() - 1];
  std::uint8_t* row = (*this)[y];
  const int source = border_index(y, view.height, plane_.border);
  if (source == kUseBorderColor) {
    fill(plane_, row, -reach_, view.width + reach_, true);
  } else {
    std::memcpy(row, view.row(source), view.row_bytes());
    fill(plane_, row, -reach_, 0, false);
    fill(plane_, row, view.width, view.width + reach_, false);
  }
  return row;
}

}  // namespace hipcv

#include "kernels/draw/mix/grid.hpp"

#include <cmath>

#include "common/numbers.hpp"

namespace hipcv::mix {
namespace {

int even_below(int length) { return length - length % 2; }

Size cell_size(int count, int columns, Size frame, int gap) {
  const auto share = [&](int side, int parts) {
    return even_below(std::max(side - gap * (parts + 1), 0) / parts);
  };
  return {share(frame.width, columns), share(frame.height, divide_up(count, columns))};
}

Size fitted(double shape, Size cell) {
  const auto side = [](double length, int room) {
    return std::min(2 * static_cast<int>(std::lround(std::clamp<double>(length, 2, room + 2) / 2)), room);
  };
  return {side(cell.height * shape, cell.width), side(cell.width / shape, cell.height)};
}

int best_columns(std::span<const double> shapes, Size frame, int gap) {
  constexpr double kAsGood = 0.98;  // Rounding must not decide between two grids that are equally good.
  const int count = static_cast<int>(shapes.size());
  int best = 1;
  double largest = 0;
  for (int columns = 1; columns <= count; ++columns) {
    // With no fewer rows, one more column only makes the cells smaller.
    if (columns > 1 && divide_up(count, columns) == divide_up(count, columns - 1)) continue;
    const Size cell = cell_size(count, columns, frame, gap);
    double area = 0;
    for (const double shape : shapes) {
      const Size size = fitted(shape, cell);
      area += 1.0 * size.width * size.height;
    }
    if (area >= largest * kAsGood) best = columns;
    largest = std::max(largest, area);
  }
  return best;
}

}  // namespace

std::vector<Rect> grid_places(std::span<const double> shapes, Size frame, int gap) {
  const int count = static_cast<int>(shapes.size());
  if (count == 0) return {};
  gap = even_below(gap);
  const int columns = best_columns(shapes, frame, gap);
  const Size room = cell_size(count, columns, frame, gap);
  Size cell;
  for (const double shape : shapes) {
    const Size size = fitted(shape, room);
    cell = {std::max(cell.width, size.width), std::max(cell.height, size.height)};
  }

  const auto start = [&](int side, int cells, int length, int index) {
    return even_below((side - cells * (length + gap) + gap) / 2) + index * (length + gap);
  };
  std::vector<Rect> places;
  for (int i = 0; i < count; ++i) {
    const int row = i / columns;
    const Size size = fitted(shapes[i], room);
    const int x = start(frame.width, std::min(columns, count - row * columns), cell.width, i % columns);
    const int y = start(frame.height, divide_up(count, columns), cell.height, row);
    places.push_back({x + even_below((cell.width - size.width) / 2),
                      y + even_below((cell.height - size.height) / 2), size.width, size.height});
  }
  return places;
}

}  // namespace hipcv::mix

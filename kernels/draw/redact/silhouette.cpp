#include "kernels/draw/redact/silhouette.hpp"

#include <cmath>
#include <numbers>
#include <span>

#include "kernels/draw/redact/patch.hpp"

namespace hipcv::redact {
namespace {

/// These limit the cells each way of the grid that lies over the object, without and with its margin.
constexpr int kMostObjectCells = 64;
constexpr int kMostGridSide = 96;

/// In pixels. One cell is then enough for a chroma sample, whose centre is not that of its pixels.
constexpr double kSmallestGridCell = 3;

bool is_object(std::uint8_t value) { return value >= kFaintestObject; }

/// Returns the largest value of each column over some rows.
std::vector<std::uint8_t> column_maxima(const Mask& mask, Extent rows) {
  const int width = mask.size.width;
  std::vector<std::uint8_t> maxima(width);
  std::uint8_t* to = maxima.data();
  for (int y = rows.begin; y < rows.end; ++y) {
    const std::uint8_t* row = &mask.coverage[y * width];
    for (int x = 0; x < width; ++x) to[x] = std::max(to[x], row[x]);
  }
  return maxima;
}

/// Returns the part of the mask's place that is within one sample of the centres of the object's samples.
RectF object_bounds(const Mask& mask) {
  const auto [width, height] = mask.size;
  const auto marked = [](const std::vector<std::uint8_t>& values) {
    return Extent{
        static_cast<int>(std::ranges::find_if(values, is_object) - values.begin()),
        static_cast<int>(values.rend() - std::ranges::find_if(values.rbegin(), values.rend(), is_object))};
  };
  const Extent columns = marked(column_maxima(mask, {0, height}));
  if (columns.end == 0) return {};
  const Extent samples = marked(mask.coverage);
  const Extent rows{samples.begin / width, divide_up(samples.end, width)};
  const RectF& place = mask.place;
  const auto at = [&](double column, double row) {
    return Point{place.x + column / mask.size.width * place.width,
                 place.y + row / mask.size.height * place.height};
  };
  return intersect(
      RectF::between(at(columns.begin - 0.5, rows.begin - 0.5), at(columns.end + 0.5, rows.end + 0.5)),
      place);
}

/// Returns the samples along one axis of a mask that reach into pixels [start, start + length).
Extent samples_reaching(double start, double length, double place_start, double place_length, int count) {
  const auto within = [&](double sample) { return static_cast<int>(std::clamp<double>(sample, 0, count)); };
  return {within(std::floor((start - place_start) / place_length * count - 0.5)),
          within(std::ceil((start + length - place_start) / place_length * count + 0.5))};
}

/// Turns a square of zeros and large numbers into the distances to the zeros, by steps in eight directions.
/// The outermost cells stay as they are.
void spread_distances(std::vector<float>& grid, int side) {
  for (const int step : {1, -1}) {
    for (int row = 1; row < side - 1; ++row) {
      float* cell = &grid[step == 1 ? row * side + 1 : (side - row) * side - 2];
      for (int column = 1; column < side - 1; ++column, cell += step) {
        const float* earlier = cell - step * side;
        const float diagonal = std::min(earlier[-1], earlier[1]) + std::numbers::sqrt2_v<float>;
        *cell = std::min({*cell, diagonal, *earlier + 1, cell[-step] + 1});
      }
    }
  }
}

}  // namespace

std::optional<Silhouette> grown_silhouette(const Mask& mask, double margin, Size frame) {
  const RectF bounds = intersect(object_bounds(mask), RectF::of({0, 0, frame.width, frame.height}));
  if (bounds.empty()) return std::nullopt;
  const int cells = static_cast<int>(
      std::clamp<double>(std::min({bounds.width / kSmallestGridCell, bounds.height / kSmallestGridCell,
                                   kMostGridSide / (1 + 2 * margin)}),
                         1, kMostObjectCells));
  const Point cell{std::max(bounds.width / cells, kSmallestGridCell),
                   std::max(bounds.height / cells, kSmallestGridCell)};

  // Steps in eight directions are up to 9% longer than the straight way. Interpolation is at full weight only
  // in a cell whose eight neighbours are.
  const auto solid = static_cast<float>(1.09 * margin * cells + 1.5);
  const float fade = std::max(static_cast<float>(cells) / 16, 1.0F);
  const int border = static_cast<int>(std::ceil(solid + fade));
  const int side = cells + 2 * border;

  std::vector<float> distances(side * side, static_cast<float>(border));
  const RectF& place = mask.place;
  std::vector<Extent> columns(cells);
  for (int i = 0; i < cells; ++i) {
    columns[i] = samples_reaching(bounds.x + i * cell.x, cell.x, place.x, place.width, mask.size.width);
  }
  for (int j = 0; j < cells; ++j) {
    const std::vector<std::uint8_t> maxima = column_maxima(
        mask, samples_reaching(bounds.y + j * cell.y, cell.y, place.y, place.height, mask.size.height));
    for (int i = 0; i < cells; ++i) {
      if (std::any_of(maxima.begin() + columns[i].begin, maxima.begin() + columns[i].end, is_object)) {
        distances[(border + j) * side + border + i] = 0;
      }
    }
  }
  spread_distances(distances, side);

  Mask weights{{side, side},
               std::vector<std::uint8_t>(distances.size()),
               {bounds.x - border * cell.x, bounds.y - border * cell.y, side * cell.x, side * cell.y}};
  std::ranges::transform(distances, weights.coverage.begin(), [&](float distance) {
    return static_cast<std::uint8_t>(
        clamped(round_to_even((solid + fade - distance) * (255 / fade)), 0, 255));
  });
  return Silhouette{bounds.pixels(), std::make_shared<const Mask>(std::move(weights))};
}

std::optional<Silhouette> exact_silhouette(Mask mask, Size frame) {
  const Rect box = draw::MaskSet::area_of(mask, frame);
  if (box.empty()) return std::nullopt;
  // Even a faint share of the sharp picture could be stretched back to full contrast.
  for (std::uint8_t& value : mask.coverage) {
    value = static_cast<std::uint8_t>(clamped(2 * (value - kFaintestObject), 0, 255));
  }
  return Silhouette{box, std::make_shared<const Mask>(std::move(mask))};
}

}  // namespace hipcv::redact

#include "common/detections/moving.hpp"

#include <cmath>

#include "common/geometry/tracing.hpp"

namespace hipcv {
namespace {

/// Finds the output point that shows `point`, starting from the pixels that show it.
std::optional<Point> image_in_map(const PixelMap& map, Point point) {
  const Rect pixels = map.image_of(bounded_box(std::floor(point.x), std::floor(point.y), 1, 1));
  if (pixels.empty()) return std::nullopt;
  const Point middle{pixels.x + pixels.width / 2.0, pixels.y + pixels.height / 2.0};
  const std::optional<Point> here = map.source_of(middle);
  const std::optional<Point> right = map.source_of({middle.x + 1, middle.y});
  const std::optional<Point> below = map.source_of({middle.x, middle.y + 1});
  if (!here || !right || !below) return middle;

  // The map is taken to be linear near these pixels.
  const Matrix3 local{{right->x - here->x, below->x - here->x, here->x, right->y - here->y,
                       below->y - here->y, here->y, 0, 0, 1}};
  const std::optional<Matrix3> backward = local.inverse();
  const Point step = backward ? (*backward)(point) : Point{};
  const bool is_near = std::abs(step.x) <= pixels.width && std::abs(step.y) <= pixels.height;
  return is_near ? Point{middle.x + step.x, middle.y + step.y} : middle;
}

/// Returns whether the motion is made only of shifts, scalings, flips and quarter turns.
bool keeps_grid(const PointMap& motion) {
  const auto& m = motion.forward.m;
  return !motion.map && motion.forward.is_affine() && ((m[1] == 0 && m[3] == 0) || (m[0] == 0 && m[4] == 0));
}

/// Returns the samples, of a grid that is stretched over `whole`, that lie at least partly in `shown`.
Rect samples_in(const RectF& shown, const RectF& whole, Size samples) {
  const double across = samples.width / whole.width;
  const double down = samples.height / whole.height;
  const RectF part{(shown.x - whole.x) * across, (shown.y - whole.y) * down, shown.width * across,
                   shown.height * down};
  return intersect(part.pixels(), {0, 0, samples.width, samples.height});
}

std::optional<Mask> rearranged(const Mask& mask, const RectF& shown, const Matrix3& forward) {
  const auto& m = forward.m;
  const bool transposes = m[0] == 0;
  const Size grid = transposes ? Size{mask.size.height, mask.size.width} : mask.size;
  const RectF whole = transformed(mask.place, forward);
  const Rect kept = samples_in(shown, whole, grid);
  if (kept.empty()) return std::nullopt;

  const Point cell{whole.width / grid.width, whole.height / grid.height};
  Mask result{
      {kept.width, kept.height},
      std::vector<std::uint8_t>(static_cast<std::size_t>(kept.width) * kept.height),
      {whole.x + kept.x * cell.x, whole.y + kept.y * cell.y, kept.width * cell.x, kept.height * cell.y}};
  const bool reverses_x = (m[0] + m[1]) * m[8] < 0;
  const bool reverses_y = (m[3] + m[4]) * m[8] < 0;
  const int step_x = transposes ? mask.size.width : 1;
  const int step_y = transposes ? 1 : mask.size.width;
  std::uint8_t* to = result.coverage.data();
  for (int y = kept.y; y < kept.bottom(); ++y) {
    const std::uint8_t* row = &mask.coverage[(reverses_y ? grid.height - 1 - y : y) * step_y];
    for (int x = kept.x; x < kept.right(); ++x) *to++ = row[(reverses_x ? grid.width - 1 - x : x) * step_x];
  }
  return result;
}

/// Interpolates linearly at a position that is measured in samples.
std::uint8_t coverage_at(const Mask& mask, Point at) {
  const auto [width, height] = mask.size;
  if (!(at.x >= 0 && at.x <= width && at.y >= 0 && at.y <= height)) return 0;
  const double x = std::max(at.x - 0.5, 0.0);
  const double y = std::max(at.y - 0.5, 0.0);
  const int left = static_cast<int>(x);
  const int top = static_cast<int>(y);
  const int right = std::min(left + 1, width - 1);
  const auto along = [&](int row) {
    const std::uint8_t* samples = &mask.coverage[row * width];
    return samples[left] + (samples[right] - samples[left]) * (x - left);
  };
  const double upper = along(top);
  return static_cast<std::uint8_t>(
      std::lrint(upper + (along(std::min(top + 1, height - 1)) - upper) * (y - top)));
}

Mask interpolated(const Mask& mask, const RectF& shown, const PointMap& motion) {
  const Matrix3 backward = motion.forward.inverse().value_or(Matrix3{});
  const RectF& place = mask.place;
  const Point density{mask.size.width / place.width, mask.size.height / place.height};
  const auto source_of = [&](double share_x, double share_y) {
    const Point point{shown.x + share_x * shown.width, shown.y + share_y * shown.height};
    return motion.map ? motion.map->source_of(point).value_or(Point{NAN, NAN}) : backward(point);
  };
  const auto samples_between = [&](Point a, Point b) {
    const double distance = std::hypot((a.x - b.x) * density.x, (a.y - b.y) * density.y);
    return std::fmax(std::fmin(std::round(distance), mask.size.width + mask.size.height), 1);
  };
  Size size = mask.size;
  if (!motion.map) {
    size = {static_cast<int>(samples_between(source_of(0, 0.5), source_of(1, 0.5))),
            static_cast<int>(samples_between(source_of(0.5, 0), source_of(0.5, 1)))};
  }
  while (std::int64_t{size.width} * size.height > kMaxMaskSamples) {
    size = {std::max(size.width * 3 / 4, 1), std::max(size.height * 3 / 4, 1)};
  }

  Mask result{size, std::vector<std::uint8_t>(static_cast<std::size_t>(size.width) * size.height), shown};
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const Point source = source_of((x + 0.5) / size.width, (y + 0.5) / size.height);
      if (source.x >= 0 && source.x <= motion.from.width && source.y >= 0 && source.y <= motion.from.height) {
        result.coverage[y * size.width + x] =
            coverage_at(mask, {(source.x - place.x) * density.x, (source.y - place.y) * density.y});
      }
    }
  }
  return result;
}

}  // namespace

Keypoint moved(const Keypoint& keypoint, const PointMap& motion) {
  const std::optional<Point> image =
      motion.map ? image_in_map(*motion.map, keypoint.place) : motion.forward(keypoint.place);
  return image && is_sound(*image) ? Keypoint{*image, keypoint.confidence} : kLostKeypoint;
}

std::optional<RectF> moved_place(const RectF& place, Size samples, const PointMap& motion) {
  const auto& m = motion.forward.m;
  if (!keeps_grid(motion) || m[0] * m[8] <= 0 || m[4] * m[8] <= 0) return std::nullopt;
  const std::optional<RectF> shown = follow_exactly(motion, place);
  const RectF whole = transformed(place, motion.forward);
  const bool is_uncut = shown && is_sound_mask(samples, whole) &&
                        samples_in(*shown, whole, samples) == Rect{0, 0, samples.width, samples.height};
  return is_uncut ? std::optional(whole) : std::nullopt;
}

std::optional<Mask> moved(const Mask& mask, const PointMap& motion) {
  const std::optional<RectF> shown = follow_exactly(motion, mask.place);
  if (!shown || shown->empty()) return std::nullopt;
  return keeps_grid(motion) ? rearranged(mask, *shown, motion.forward) : interpolated(mask, *shown, motion);
}

}  // namespace hipcv

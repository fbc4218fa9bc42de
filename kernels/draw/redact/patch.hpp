// The patches that the host and device kernels paint, and the arithmetic that they share.
#pragma once

#include <array>
#include <cmath>
#include <memory>
#include <vector>

#include "common/exec/kernel.hpp"
#include "kernels/draw/masks.hpp"
#include "kernels/draw/redact/polygon.hpp"

namespace hipcv::redact {

enum class Method : std::uint8_t { pixelate, blur, fill };

/// Returns the samples that cover any of a row's pixels.
constexpr Extent samples_touching(Extent pixels, int shift) {
  return {pixels.begin >> shift, subsampled(pixels.end, shift)};
}

struct Outline {
  Rect box;  ///< In pixels, and not clipped
  bool is_ellipse;
  bool is_hole;             ///< If set, the inside is left visible
  bool is_polygon = false;  ///< If set, only the part of the box that Work::polygon touches is hidden
  int mask = -1;  ///< The index in Work::masks of the weights by which the inside is hidden or left visible

  /// Returns the pixels of row `y` that the outline touches or, for a hole, wholly contains.
  constexpr Extent pixels_of_row(int y) const {
    if (y < box.y || y >= box.bottom()) return {0, 0};
    if (!is_ellipse) return {box.x, box.right()};
    const int doubled = 2 * (y - box.y) + 1 - box.height;  // Twice the row's offset from the box's centre
    const int rise = std::max((doubled < 0 ? -doubled : doubled) + (is_hole ? 1 : -1), 0);
    const float sine = static_cast<float>(rise) / static_cast<float>(box.height);
    const float inset = 0.5F * static_cast<float>(box.width) * (1 - sqrtf(1 - sine * sine));
    const auto skipped = static_cast<int>(is_hole ? ceilf(inset) : inset);
    return {box.x + skipped, box.right() - skipped};
  }

  /// Returns the samples of a plane's row that cover any of pixels_of_row() or, for a hole, no other pixel.
  constexpr Extent samples_of_row(int y, const draw::Canvas& canvas) const {
    const draw::Pair rows = canvas.rows(y);
    const Extent a = pixels_of_row(rows.first);
    const Extent b = rows.second == rows.first ? a : pixels_of_row(rows.second);
    const bool a_is_wider = a.end - a.begin > b.end - b.begin;  // The two extents have the same centre
    const Extent pixels = a_is_wider != is_hole ? a : b;
    const int shift = canvas.subsampling.shift_x;
    const int begin = std::max(pixels.begin, 0);
    const int end = std::min(pixels.end, canvas.frame.width);
    if (end <= begin) return {0, 0};
    return {is_hole ? subsampled(begin, shift) : begin >> shift,
            is_hole && end != canvas.frame.width ? end >> shift : subsampled(end, shift)};
  }
};

/// The B-spline weights of the cells before and after a sample's own cell.
struct SplineWeights {
  float before;
  float after;

  constexpr float operator()(float first, float own, float last) const {
    return own + before * (first - own) + after * (last - own);
  }
};

/// A grid's cells along one axis of a plane. None is empty.
struct Cells {
  int origin;  ///< The start of the first cell, in pixels
  int side;    ///< In pixels
  int shift;
  Extent samples;
  int count;

  constexpr int index_of(int sample) const { return ((sample << shift) - origin) / side; }
  constexpr int neighbor(int index) const { return clamped(index, 0, count - 1); }

  constexpr Extent samples_of(int index) const {
    const int start = origin + index * side;
    return {std::max(subsampled(start, shift), samples.begin),
            std::min(subsampled(start + side, shift), samples.end)};
  }

  /// Returns the samples that a cell's mean covers. A clipped cell extends inwards to its full size, since a
  /// thin sliver would keep its detail.
  constexpr Extent measured(int index) const {
    const Extent own = samples_of(index);
    const int whole = side >> shift;
    if (own.end - own.begin >= whole) return own;
    const int begin = std::max(std::min(own.begin, samples.end - whole), samples.begin);
    return {begin, std::min(begin + whole, samples.end)};
  }

  constexpr SplineWeights weights_of(int sample, int index) const {
    const int doubled = ((2 * sample + 1) << shift) - 2 * (origin + index * side);
    const float place = static_cast<float>(doubled) * (0.5F / static_cast<float>(side));
    return {0.5F * (1 - place) * (1 - place), 0.5F * place * place};
  }
};

using Mean = std::array<float, kMaxComponents>;

/// One box in one plane.
struct Patch {
  Outline outline;
  Cells across;
  Cells down;
  int first_mean;  ///< Its first cell's index in the frame's means, which go row by row. A hole has none.

  constexpr Rect area() const {
    return {across.samples.begin, down.samples.begin, across.samples.end - across.samples.begin,
            down.samples.end - down.samples.begin};
  }
};

constexpr float mean_of(std::uint64_t sum, Extent across, Extent down) {
  return static_cast<float>(static_cast<double>(sum) / (across.end - across.begin) / (down.end - down.begin));
}

struct Work {
  Method method{};
  draw::PlaneSamples fill{};
  /// The patches of each plane, in painting order. Any holes follow a single patch for the whole frame, and
  /// only a polygon can follow them.
  std::array<std::vector<Patch>, kMaxPlanes> patches;
  int means = 0;  ///< The number of cell means; 0 for Method::fill
  draw::MaskSet masks{};
  std::shared_ptr<const Polygon> polygon{};

  bool is_empty() const { return patches[0].empty(); }
};

using Redactor = KernelWith<const Work&>;

// These kernels work in place, and must not be given an empty Work.
inline simd::Dispatch<std::shared_ptr<const Redactor>(const Layout& layout, const Executor& executor)>
    host_kernel;
HIPCV_DEVICE_FACTORY std::shared_ptr<const Redactor> device_kernel(const Layout& layout, gpu::Stream& stream);

}  // namespace hipcv::redact

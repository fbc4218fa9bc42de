// Small grey masks that are stretched over a frame, and the bilinear sampling that both back ends follow:
// first between two of the mask's rows, and then along the row. A chroma sample is sampled at its centre.
#pragma once

#include <vector>

#include "common/detections/details.hpp"
#include "kernels/draw/canvas.hpp"

namespace hipcv::draw {

/// Maps a frame's pixels to a mask's samples along one axis.
struct MaskAxis {
  int origin;  ///< A pixel in the frame. Measuring from it keeps the floats small.
  float start;
  float half_step;
  int count;

  /// Returns the position in the mask of the point halfway between two pixels, given their sum.
  constexpr float position(int pixel_sum) const {
    return clamped(start + static_cast<float>(pixel_sum - 2 * origin) * half_step, 0.0F,
                   static_cast<float>(count - 1));
  }
};

/// Two neighbouring samples of a mask along one axis, and the weight of the second.
struct MaskTaps {
  int first;
  int second;
  float weight;

  static constexpr MaskTaps at(const MaskAxis& axis, int pixel_sum) {
    const float position = axis.position(pixel_sum);
    const auto first = static_cast<int>(position);
    return {first, std::min(first + 1, axis.count - 1), position - static_cast<float>(first)};
  }

  constexpr float operator()(float a, float b) const { return a + weight * (b - a); }
};

struct MaskMap {
  MaskAxis across;
  MaskAxis down;
  int offset;  ///< The index of its first sample in MaskSet::samples

  constexpr MaskTaps column(int x, const Canvas& canvas) const {
    return MaskTaps::at(across, (2 * x << canvas.subsampling.shift_x) + canvas.subsampling.shift_x);
  }

  constexpr MaskTaps row(int y, const Canvas& canvas) const {
    return MaskTaps::at(down, canvas.rows(y).first + canvas.rows(y).second);
  }

  /// Returns the mask's value, from 0 to 255.
  constexpr float value(const std::uint8_t* samples, const MaskTaps& column, const MaskTaps& row) const {
    const std::uint8_t* above = samples + offset + row.first * across.count;
    const std::uint8_t* below = samples + offset + row.second * across.count;
    return column(row(above[column.first], below[column.first]),
                  row(above[column.second], below[column.second]));
  }
};

/// One frame's masks, packed for one upload.
struct MaskSet {
  static constexpr std::size_t kMostSamples = std::size_t{64} << 20;
  static constexpr int kPadding = 32;  ///< Vectors may read this far past a mask's last sample

  std::vector<MaskMap> maps;
  std::vector<std::uint8_t> samples;
  int widest = 0;

  /// Returns the pixels of `frame` whose centres lie in the mask's place. A malformed mask has none.
  static Rect area_of(const Mask& mask, Size frame);

  /// Adds a mask whose area_of() is not empty, and returns its index. Returns nothing if the set is full.
  std::optional<int> add(const Mask& mask, Size frame);

  void clear();

  /// Returns the scratch that a thread needs for a MaskRow.
  std::size_t scratch_bytes() const { return widest == 0 ? 0 : (widest + 2 * kPadding) * sizeof(float); }
};

/// Returns whether a mask has as many samples as its size says, and a finite place that is not empty.
bool is_well_formed(const Mask& mask);

}  // namespace hipcv::draw

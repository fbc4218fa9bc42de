// A sample map chooses rows and columns from each plane of a frame. Crops, mirrors and the taps of a
// shrinking filter are all such choices, so any run of them is one.
#pragma once

#include <vector>

#include "common/image/frame.hpp"

namespace hipcv {

/// The map makes a frame whose plane p has `from[p](columns[x], rows[y])` at (x, y). Each plane of that frame
/// has as many rows as the first, or half as many, rounded up.
struct SampleMap {
  using Indices = std::vector<int>;

  struct Plane {
    Indices columns;
    Indices rows;
    bool operator==(const Plane&) const = default;
  };

  std::vector<Plane> planes;

  bool operator==(const SampleMap&) const = default;

  /// Returns the map that chooses every sample of a frame, in order.
  static SampleMap whole(const Frame& shape);

  /// Returns the shape of the frame that the map makes from a frame shaped like `from`.
  Frame shape(Frame from) const;

  /// Returns whether the map chooses one rectangle of each plane, in order.
  bool is_window() const;

  /// Returns a view of the frame that the map makes. The map must be a window.
  Frame window_in(Frame from) const;

  /// Returns whether the map makes a frame of the same format, in which pixels keep their own chroma and
  /// share it with the same pixels as before, in the same order.
  bool keeps_pixels_of(const Layout& layout) const;
};

/// Returns whether each index is `step` more than the one before it.
bool has_step(const SampleMap::Indices& indices, int step);

}  // namespace hipcv

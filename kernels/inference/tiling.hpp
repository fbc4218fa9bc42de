// Cuts a large picture into overlapping tiles, and joins what a detector finds in them.
#pragma once

#include "kernels/inference/decoders/decoder.hpp"

namespace hipcv::inference {

inline constexpr int kMaxTiles = 1024;

/// Returns squares that cover `area` and overlap by at least `overlap` of their side. The area itself comes
/// last, for objects that are larger than a tile. It fails if there would be more than kMaxTiles.
Result<std::vector<Rect>> tiles_of(const Rect& area, int side, double overlap);

/// Where a model was looking.
struct Origin {
  RectF window;
  int view = 0;  ///< Sightings from one run of the model have the same number
  int crop = 0;  ///< The caller's number for the area that the window is part of
};

struct Sighting {
  Finding finding;  ///< In the frame's pixels
  Origin origin;
};

/// Leaves one sighting for each object that several windows show. It prefers one that no window's edge has
/// cut. An object that is cut in every window gets the box that holds all its pieces.
void merge_sightings(std::vector<Sighting>& sightings, Size frame, double iou_threshold);

}  // namespace hipcv::inference

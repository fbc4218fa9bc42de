// The taps of the filter's disc, and the layout of their weights in the host's scratch memory.
#pragma once

#include <vector>

#include "kernels/filter/bilateral/recipe.hpp"

namespace hipcv::bilateral {

/// The weight between two pixels is symmetric. So a small disc computes weights only for the taps after the
/// centre, into a ring buffer of whole rows. Each tap before the centre reuses those of the opposite tap.
struct Disc {
  struct Tap {
    int dx;
    int dy;
    float power;
    int first_row;  ///< The first of the scratch rows that hold this tap's weights
  };

  std::vector<Tap> taps;  ///< Row by row, without the centre
  bool shares_weights;
  int weight_rows = 0;

  explicit Disc(const Recipe& recipe) : shares_weights(recipe.reach.width <= 4 && recipe.reach.height <= 4) {
    const auto [width, height] = recipe.reach;
    for (int dy = -height; dy <= height; ++dy) {
      for (int dx = -recipe.half_widths[height + dy]; dx <= recipe.half_widths[height + dy]; ++dx) {
        if (dx != 0 || dy != 0) {
          taps.push_back({dx, dy, recipe.down[height + dy] + recipe.across[width + dx], 0});
        }
      }
    }
    for (std::size_t i = first_weighed(); i < taps.size(); ++i) {
      taps[i].first_row = weight_rows;
      if (shares_weights) taps[taps.size() - 1 - i].first_row = weight_rows;
      weight_rows += shares_weights ? taps[i].dy + 1 : 1;
    }
  }

  std::size_t first_weighed() const { return shares_weights ? taps.size() / 2 : 0; }
};

}  // namespace hipcv::bilateral

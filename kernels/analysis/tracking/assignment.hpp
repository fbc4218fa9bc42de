// Optimal assignment on a sparse graph, by shortest augmenting paths.
#pragma once

#include <span>
#include <vector>

namespace hipcv::tracking {

/// A row and a column that may be paired, and what that is worth.
struct Pairing {
  int row;
  int column;
  double gain;  ///< This is above 0
};

inline constexpr int kUnassigned = -1;

/// The result is optimal unless a connected component has more rows than this. Past it, a search settles for
/// the best path that it has seen, so the time grows only in proportion to the rows.
inline constexpr int kMaxRowsInSearch = 128;

/// Returns each row's column or kUnassigned, so that no column is used twice and the total gain is greatest.
/// `pairings` must be sorted by row.
std::vector<int> assign(std::span<const Pairing> pairings, int rows, int columns);

}  // namespace hipcv::tracking

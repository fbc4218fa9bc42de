#include "kernels/analysis/tracking/assignment.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace hipcv::tracking {
namespace {

/// Adds one row at a time, with Dijkstra's search over costs that are reduced by the columns' prices. A
/// search follows only pairings, so it never leaves its row's connected component. A cost is a gain negated,
/// and a row may also stay unassigned, at no cost.
class AssignmentSolver {
 public:
  AssignmentSolver(int rows, int columns) : rows_(rows), columns_(columns) {}

  void add_row(std::span<const Pairing> pairings) {
    start_ = pairings[0].row;
    rows_[start_].pairings = pairings;
    queue_.clear();
    settled_.clear();
    best_ = {0, start_, nullptr};
    expand(start_, 0);
    while (!queue_.empty() && queue_[0].first < best_.distance && settled_.size() < kMaxRowsInSearch) {
      std::ranges::pop_heap(queue_, std::greater());
      Column& column = columns_[queue_.back().second];
      queue_.pop_back();
      if (column.settled_by == start_) continue;
      column.settled_by = start_;
      settled_.push_back(&column);
      expand(column.owner, column.distance + rows_[column.owner].chosen->gain - column.price);
    }
    for (Column* column : settled_) column->price += best_.distance - column->distance;
    augment();
  }

  std::vector<int> result() const {
    std::vector<int> columns(rows_.size());
    std::ranges::transform(rows_, columns.begin(), [](const Row& row) {
      return row.chosen != nullptr ? row.chosen->column : kUnassigned;
    });
    return columns;
  }

 private:
  struct Row {
    std::span<const Pairing> pairings;
    const Pairing* chosen = nullptr;
  };

  struct Column {
    int owner = kUnassigned;
    double price = 0;
    int reached_by = kUnassigned;  ///< The search that `distance` and `via` belong to
    int settled_by = kUnassigned;
    double distance = 0;
    const Pairing* via = nullptr;
  };

  /// A path ends when a row takes a free column, or gives its own up.
  struct PathEnd {
    double distance;
    int row;
    const Pairing* pairing;
  };

  void expand(int row, double distance) {
    if (distance < best_.distance) best_ = {distance, row, nullptr};
    for (const Pairing& pairing : rows_[row].pairings) {
      Column& column = columns_[pairing.column];
      const double next = distance - pairing.gain + column.price;
      if (next >= best_.distance || column.settled_by == start_) continue;
      if (column.owner == kUnassigned) {
        best_ = {next, row, &pairing};
      } else if (column.reached_by != start_ || next < column.distance) {
        column.reached_by = start_;
        column.distance = next;
        column.via = &pairing;
        queue_.emplace_back(next, pairing.column);
        std::ranges::push_heap(queue_, std::greater());
      }
    }
  }

  void augment() {
    int row = best_.row;
    const Pairing* taken = best_.pairing;
    while (true) {
      if (taken != nullptr) columns_[taken->column].owner = row;
      const Pairing* released = std::exchange(rows_[row].chosen, taken);
      if (released == nullptr) return;
      taken = columns_[released->column].via;
      row = taken->row;
    }
  }

  std::vector<Row> rows_;
  std::vector<Column> columns_;

  // These describe the current search.
  int start_ = 0;
  PathEnd best_{};
  std::vector<std::pair<double, int>> queue_;
  std::vector<Column*> settled_;
};

}  // namespace

std::vector<int> assign(std::span<const Pairing> pairings, int rows, int columns) {
  AssignmentSolver solver(rows, columns);
  while (!pairings.empty()) {
    std::size_t count = 1;
    while (count < pairings.size() && pairings[count].row == pairings[0].row) ++count;
    solver.add_row(pairings.first(count));
    pairings = pairings.subspan(count);
  }
  return solver.result();
}

}  // namespace hipcv::tracking

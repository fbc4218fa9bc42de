// Joins moving samples into areas.
//
// The samples are cut into cells of 4x4. A cell counts if at least three of its samples move, which removes
// specks. Cells that count and touch, even at a corner, are one area, which bridges an object's gaps. The
// bits are few and the boxes are wanted on the host, so there is no device kernel.
#pragma once

#include <bit>
#include <utility>

#include "kernels/analysis/motion/motion.hpp"

namespace hipcv::motion {

struct Area {
  Rect box;  ///< The smallest box that holds the moving samples of the area's cells
  int samples = 0;
};

class AreaFinder {
 public:
  /// Returns the areas in the order of their first cells, row by row.
  std::vector<Area> find(const MovingSamples& moving) {
    read_cells(moving);
    std::vector<Area> areas;
    for (const int first : counted_) {
      if (cells_[first] != 0) areas.push_back(take_area(first));
    }
    return areas;
  }

  /// Returns the share of all the cells that counted in the last call of find().
  double share_of_cells() const {
    return static_cast<double>(counted_.size()) / (grid_.width * grid_.height);
  }

 private:
  static constexpr int kSide = 4;
  static constexpr int kFewestSamples = 3;

  /// A ring of empty cells surrounds the grid, so that every cell has eight neighbours.
  int stride() const { return grid_.width + 2; }

  void read_cells(const MovingSamples& moving) {
    constexpr int kWord = MovingSamples::kWordBits;
    const auto [width, height] = moving.size;
    grid_ = {divide_up(width, kSide), divide_up(height, kSide)};
    cells_.assign(static_cast<std::size_t>(stride()) * (grid_.height + 2), 0);
    counted_.clear();
    for (int top = 0; top < height; top += kSide) {
      for (int word = 0; word < moving.words_in_a_row(); ++word) {
        const unsigned inside = (1U << std::min(width - word * kWord, kWord)) - 1;
        std::uint64_t rows = 0;
        for (int y = top; y < std::min(top + kSide, height); ++y) {
          rows |= std::uint64_t{moving.words[y * moving.words_in_a_row() + word] & inside}
                  << (y - top) * kWord;
        }
        for (int part = 0; rows != 0 && part < kWord / kSide; ++part) {
          const std::uint64_t spread = rows >> part * kSide & 0x000f000f000f000f;
          const auto cell = static_cast<std::uint16_t>(spread | spread >> 12 | spread >> 24 | spread >> 36);
          if (std::popcount(cell) < kFewestSamples) continue;
          counted_.push_back((top / kSide + 1) * stride() + word * kWord / kSide + part + 1);
          cells_[counted_.back()] = cell;
        }
      }
    }
  }

  /// Empties the cells of one area, and measures it.
  Area take_area(int first) {
    Area area;
    const auto take = [&](int index) {
      const unsigned cell = std::exchange(cells_[index], 0);
      const unsigned columns = (cell | cell >> 4 | cell >> 8 | cell >> 12) & 0xf;
      const int left = std::countr_zero(columns);
      const int top = std::countr_zero(cell) / kSide;
      const int right = static_cast<int>(std::bit_width(columns));
      const int bottom = divide_up(static_cast<int>(std::bit_width(cell)), kSide);
      area.box = enclose(area.box, {(index % stride() - 1) * kSide + left,
                                    (index / stride() - 1) * kSide + top, right - left, bottom - top});
      area.samples += std::popcount(cell);
      waiting_.push_back(index);
    };
    take(first);
    while (!waiting_.empty()) {
      const int index = waiting_.back();
      waiting_.pop_back();
      for (const int row : {index - stride(), index, index + stride()}) {
        for (int next = row - 1; next <= row + 1; ++next) {
          if (cells_[next] != 0) take(next);
        }
      }
    }
    return area;
  }

  Size grid_;
  std::vector<std::uint16_t> cells_;  ///< Each holds its samples' bits, row by row, or 0 if it does not count
  std::vector<int> counted_;
  std::vector<int> waiting_;  ///< The cells whose neighbours have not been looked at
};

}  // namespace hipcv::motion

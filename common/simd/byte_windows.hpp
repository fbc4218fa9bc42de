// Plans shuffles that gather scattered bytes of a row into a vector. A shuffle reads one window of the row
// for each part of the vector, so a vector whose bytes lie further apart takes several shuffles, called
// terms. byte_windows_simd.hpp has the instructions.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

namespace hipcv::simd {

/// The windows that a target's byte shuffle selects from.
struct ByteWindows {
  static constexpr std::uint8_t kSkipLane = 0x80;  ///< The selector of a byte that another term picks

  int bytes = 0;  ///< Bytes in a window
  int count = 0;  ///< Windows in a vector
};

/// A byte offset in the input row, and the lane of the window that receives the byte.
struct BytePick {
  int byte;
  int lane;

  auto operator<=>(const BytePick&) const = default;
};

/// Splits a window's picks into terms, and calls `visit(term, start, pick)` for each. A term takes the picks
/// that lie within `reach` bytes of its start, which is at most `last_start`. If there are several terms, the
/// picks must be sorted.
template <class Visit>
void split_into_terms(std::span<const BytePick> picks, int reach, int last_start, const Visit& visit) {
  int term = -1;
  int start = 0;
  for (const BytePick& pick : picks) {
    if (term < 0 || pick.byte >= start + reach) {
      start = std::min(pick.byte, last_start);
      ++term;
    }
    visit(term, start, pick);
  }
}

}  // namespace hipcv::simd

// Seeded test pictures, and how far a result is from the reference.
#pragma once

#include <cstdint>
#include <random>

#include "tests/reference/picture.hpp"

namespace support {

enum class Content : std::uint8_t {
  noise,
  extremes,  ///< Each sample near black or near white: the worst case for overflow and overshoot
};

/// Draw in one argument of a call at most: their order differs between processors, which tools/test-arm
/// compares.
class Random {
 public:
  explicit Random(unsigned seed) : engine_(seed) {}

  /// Inclusive.
  int between(int low, int high) { return low + static_cast<int>(engine_() % (high - low + 1)); }
  bool coin() { return between(0, 1) == 1; }
  std::uint32_t bits() { return engine_(); }

  template <class List>
  auto one_of(const List& list) {
    return list[between(0, static_cast<int>(std::size(list)) - 1)];
  }

  reference::Picture picture(const reference::Video& video, Content content = Content::noise);

 private:
  std::mt19937 engine_;
};

struct Distance {
  double largest = 0;
  double mean = 0;
  std::size_t samples = 0;
};

Distance distance(const reference::Picture& a, const reference::Picture& b);

}  // namespace support

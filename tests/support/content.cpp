#include "tests/support/content.hpp"

#include <algorithm>
#include <cmath>

namespace support {

reference::Picture Random::picture(const reference::Video& video, Content content) {
  const int highest = video.max_value();
  reference::Picture picture = video.filled(0);
  for (reference::Channel& channel : picture) {
    for (double& value : channel.values) {
      value =
          content == Content::noise ? between(0, highest) : std::abs(between(0, 1) * highest - between(0, 3));
    }
  }
  return picture;
}

Distance distance(const reference::Picture& a, const reference::Picture& b) {
  Distance result;
  for (std::size_t c = 0; c < a.size(); ++c) {
    for (std::size_t i = 0; i < a[c].values.size(); ++i, ++result.samples) {
      const double gap = std::abs(a[c].values[i] - b.at(c).values.at(i));
      result.largest = std::isnan(gap) ? HUGE_VAL : std::max(result.largest, gap);
      result.mean += gap;
    }
  }
  result.mean /= static_cast<double>(result.samples);
  return result;
}

}  // namespace support

// The rows of hipcvtrack and hipcvzones, whose time does not depend on the pixels.
#include <cmath>

#include "tests/bench/host/host_rows.hpp"

namespace bench {
namespace {

/// The objects circle at their own speeds, so that their paths cross. A tenth of the detections are unsure.
Race following(const std::string& launch_line, int objects) {
  const Image frame("GRAY8", kFullHd);
  const int side = static_cast<int>(600 / std::sqrt(objects));
  const auto turn = std::make_shared<int>();
  const auto detect = [=] {
    cv::RNG places(1);
    cv::RNG noise(++*turn);
    std::vector<Detection> found(objects);
    for (Detection& one : found) {
      const double angle = places.uniform(0.0, 7.0) + *turn * places.uniform(-0.05, 0.05);
      const int x = places.uniform(side, kFullHd.width - 2 * side) + static_cast<int>(side * std::cos(angle));
      const int y =
          places.uniform(side, kFullHd.height - 2 * side) + static_cast<int>(side * std::sin(angle));
      one = {{x, y, side + noise.uniform(0, 2), side + noise.uniform(0, 2)}, noise.uniform(0.45F, 0.95F)};
    }
    return found;
  };
  const Image tiny("GRAY8", {16, 16});
  return {element_on_regions(launch_line, frame, frame.caps(), detect, true),
          {},
          copy_of(tiny.bytes, tiny.bytes)};
}

}  // namespace

std::vector<Row> tracking_rows(const Sources& /*in*/) {
  return {
      {"Track 100 objects", {}, [] { return following("hipcvtrack", 100); }},
      {"Track 10,000 objects", {}, [] { return following("hipcvtrack", 10000); }},
      {"Track 100 objects, and count them in a line and a polygon",
       {},
       [] {
         return following(
             "hipcvtrack ! hipcvzones line=<0,500,1920,600> polygon=<400,200,1500,300,900,900> "
             "post-messages=false",
             100);
       }},
  };
}

}  // namespace bench

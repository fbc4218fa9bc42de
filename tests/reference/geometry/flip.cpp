#include "tests/reference/geometry/flip.hpp"

#include <algorithm>
#include <map>

namespace reference {
namespace {

Channel mirrored(const Channel& in) {
  Channel out = in;
  for (int y = 0; y < in.height; ++y) std::reverse(&out.at(0, y), &out.at(0, y) + in.width);
  return out;
}

Channel turned_clockwise(const Channel& in) {
  Channel out(in.height, in.width);
  for (int y = 0; y < in.height; ++y) {
    for (int x = 0; x < in.width; ++x) out.at(in.height - 1 - y, x) = in.at(x, y);
  }
  return out;
}

/// Turned 4:2:2 chroma has half the rows and all the columns, and needs the opposite.
Channel subsampled_across(const Channel& in, const Channel& shape, bool odd_row_first) {
  Channel out = shape;
  for (int y = 0; y < out.height; ++y) {
    const int row = (y + (odd_row_first ? out.height % 2 : 0)) / 2;
    for (int x = 0; x < out.width; ++x) {
      out.at(x, y) = (in.at(2 * x, row) + in.at(std::min(2 * x + 1, in.width - 1), row)) / 2;
    }
  }
  return out;
}

}  // namespace

Picture flip(const Video& to, const Picture& picture, const std::string& direction) {
  // Clockwise quarter turns, then whether to mirror.
  static const std::map<std::string, std::pair<int, bool>> moves{
      {"identity", {0, false}}, {"90r", {1, false}},  {"180", {2, false}}, {"90l", {3, false}},
      {"horiz", {0, true}},     {"ul-lr", {1, true}}, {"vert", {2, true}}, {"ur-ll", {3, true}}};
  const auto [turns, mirrors] = moves.at(direction);
  Picture result = to.filled(0);
  for (int c = 0; c < to.channels(); ++c) {
    Channel channel = picture[c];
    for (int i = 0; i < turns; ++i) channel = turned_clockwise(channel);
    if (mirrors) channel = mirrored(channel);
    const bool reshapes = turns % 2 != 0 && to.span_x(c) != to.span_y(c);
    result[c] = reshapes ? subsampled_across(channel, result[c], turns == 3) : channel;
  }
  return result;
}

}  // namespace reference

#include "tests/reference/deinterlace.hpp"

#include <algorithm>
#include <cmath>

namespace reference {
namespace {

/// The samples above and below one output sample, in the fields around it.
struct FieldColumn {
  const FieldPictures& fields;
  int channel;
  int x;
  int y;

  double at(int time, int down) const {
    const Channel& samples = fields.at(fields.contains(time) ? time : -time)[channel];
    int row = y + down;
    while (row < 0) row += 2;
    while (row >= samples.height) row -= 2;
    return samples.at(x, row);
  }

  double own_pair(int rows) const { return at(0, -rows) + at(0, rows); }
  double woven(int down) const { return std::ceil((at(-1, down) + at(1, down)) / 2); }
  double woven_pair(int rows) const { return woven(-rows) + woven(rows); }

  double bobbed() const { return 0.625 * own_pair(1) - 0.125 * own_pair(3); }

  double blended(bool is_own_row) const {
    const int other = is_own_row ? 1 : 0;
    return at(1 - other, 0) / 2 + (at(other, -1) + at(other, 1)) / 4;
  }

  /// Returns how far the woven row stands out from both its neighbours, if the next woven row does so too.
  double comb(double sign) const {
    const auto excess = [&](int woven_row, int own_row) {
      return sign * (woven(woven_row) - at(0, own_row));
    };
    return std::min({excess(0, -1), excess(0, 1), std::max(excess(-2, -1), excess(2, 1))});
  }

  double adapted() const {
    const double change = std::abs(at(-1, 0) - at(1, 0));
    double motion = change / 2;
    for (const int time : {-2, 2}) {
      motion = std::max(motion, (std::abs(at(time, -1) - at(0, -1)) + std::abs(at(time, 1) - at(0, 1))) / 2);
    }
    if (motion < 1) return woven(0);
    const double leeway = std::max({std::floor(motion), comb(1), comb(-1)});
    const bool takes_detail =
        fields.contains(-1) && fields.contains(1) && std::abs(at(0, -1) - at(0, 1)) > change;
    const double three_fields =
        (34 * own_pair(1) - 2 * own_pair(3) + 22 * woven(0) - 15 * woven_pair(2) + 4 * woven_pair(4)) / 64;
    return std::clamp(takes_detail ? three_fields : bobbed(), woven(0) - leeway, woven(0) + leeway);
  }

  double completed(const std::string& method, bool is_own_row) const {
    if (method == "blend") return blended(is_own_row);
    if (is_own_row) return at(0, 0);
    return method == "bob" ? bobbed() : adapted();
  }
};

}  // namespace

Picture deinterlaced(const Video& video, std::string method, const FieldPictures& fields, bool is_bottom) {
  const auto lacks_both = [&](int time) { return !fields.contains(time) && !fields.contains(-time); };
  if (lacks_both(1) || (method == "adaptive" && lacks_both(2))) method = "bob";
  Picture result = fields.at(0);
  for (int c = 0; c < video.channels(); ++c) {
    for (int y = 0; y < result[c].height && result[c].height > 1; ++y) {
      for (int x = 0; x < result[c].width; ++x) {
        const double value = FieldColumn{fields, c, x, y}.completed(method, (y % 2 == 1) == is_bottom);
        result[c].at(x, y) = std::clamp<double>(value, 0, video.max_value());
      }
    }
  }
  return result;
}

}  // namespace reference

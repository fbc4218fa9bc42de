#include "tests/reference/draw/redact.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "tests/reference/color.hpp"

namespace reference {
namespace {

double spline(double distance) {
  const double u = std::abs(distance);
  return u < 0.5 ? 0.75 - u * u : u < 1.5 ? (1.5 - u) * (1.5 - u) / 2 : 0;
}

/// The hidden samples along one axis of a channel.
struct Strip {
  int span;
  int corner;
  int cell;
  int begin;
  int end;

  Strip(int start, int length, int margin, int side, int pixels, int span)
      : span(span),
        corner(start),
        cell(side),
        begin(std::max(start - margin, 0) / span),
        end((std::min(start + length + margin, pixels) + span - 1) / span) {}

  int cell_of(int sample) const {
    return static_cast<int>(std::floor(1.0 * (sample * span - corner) / cell));
  }
  /// The samples of a cell; and, if those are too few, the nearest others.
  std::vector<int> measured(int index) const {
    std::vector<int> samples;
    for (int i = begin; i < end; ++i) {
      if (cell_of(i) == index) samples.push_back(i);
    }
    while (std::ssize(samples) < std::min(cell / span, end - begin)) {
      samples.push_back(std::ranges::max(samples) + 1 < end ? std::ranges::max(samples) + 1
                                                            : std::ranges::min(samples) - 1);
    }
    return samples;
  }

  int held(int index) const { return std::clamp(index, cell_of(begin), cell_of(end - 1)); }
  double weight(int sample, int index) const {
    return spline(((sample + 0.5) * span - corner) / cell - 0.5 - index);
  }
};

Channel hide(Channel channel, const Strip& across, const Strip& down, const std::string& method,
             double color) {
  std::map<std::pair<int, int>, double> means;
  for (int j = down.cell_of(down.begin); j <= down.cell_of(down.end - 1); ++j) {
    for (int i = across.cell_of(across.begin); i <= across.cell_of(across.end - 1); ++i) {
      const std::vector columns = across.measured(i);
      const std::vector rows = down.measured(j);
      for (const int y : rows) {
        for (const int x : columns) {
          means[{i, j}] += channel.at(x, y) / static_cast<double>(columns.size() * rows.size());
        }
      }
    }
  }
  const auto mean = [&](int i, int j) { return means.at({across.held(i), down.held(j)}); };
  for (int y = down.begin; y < down.end; ++y) {
    for (int x = across.begin; x < across.end; ++x) {
      const int i = across.cell_of(x);
      const int j = down.cell_of(y);
      double blurred = 0;
      for (int n = 0; n < 9; ++n) {
        blurred += mean(i + n % 3 - 1, j + n / 3 - 1) * across.weight(x, i + n % 3 - 1) *
                   down.weight(y, j + n / 3 - 1);
      }
      channel.at(x, y) = method == "fill" ? color : method == "blur" ? blurred : mean(i, j);
    }
  }
  return channel;
}

}  // namespace

Picture redact(const Video& video, const Picture& picture, const Redaction& how) {
  const Strip columns(how.x, how.width, how.margin_x, how.cell, video.width, 1);
  const Strip rows(how.y, how.height, how.margin_y, how.cell, video.height, 1);
  if (columns.end <= columns.begin || rows.end <= rows.begin) return picture;
  Picture result;
  for (int c = 0; c < video.channels(); ++c) {
    result.push_back(hide(picture[c],
                          {how.x, how.width, how.margin_x, how.cell, video.width, video.span_x(c)},
                          {how.y, how.height, how.margin_y, how.cell, video.height, video.span_y(c)},
                          how.method, color_samples(video, how.color | 0xff000000)[c]));
  }
  return result;
}

bool polygon_touches(const std::vector<double>& corners, int x, int y, double slack) {
  const double half = 0.5 + slack;
  double turn = 0;
  for (std::size_t i = 0; i < corners.size(); i += 2) {
    const std::size_t next = (i + 2) % corners.size();
    const double x1 = corners[i] - x - 0.5;
    const double y1 = corners[i + 1] - y - 0.5;
    const double x2 = corners[next] - x - 0.5;
    const double y2 = corners[next + 1] - y - 0.5;
    const double cross = x1 * y2 - x2 * y1;
    const bool is_apart = std::min(x1, x2) > half || std::max(x1, x2) < -half || std::min(y1, y2) > half ||
                          std::max(y1, y2) < -half ||
                          std::abs(cross) > half * (std::abs(x2 - x1) + std::abs(y2 - y1));
    if (!is_apart) return true;
    turn += std::atan2(cross, x1 * x2 + y1 * y2);
  }
  return std::abs(turn) > 1;
}

}  // namespace reference

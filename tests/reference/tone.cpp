#include "tests/reference/tone.hpp"

#include <cmath>
#include <numbers>
#include <numeric>

#include "tests/reference/color.hpp"

namespace reference {
namespace {

using Counts = std::vector<int>;

/// For three channels of one pixel.
Rgb converted(Video from, Video to, const Rgb& color) {
  from.width = from.height = to.width = to.height = 1;
  Picture pixel = from.filled(0);
  for (int c = 0; c < from.colors(); ++c) pixel[c].at(0, 0) = color[c];
  pixel = recolor(from, to, pixel);
  Rgb result{};
  for (int c = 0; c < to.colors(); ++c) result[c] = pixel[c].at(0, 0);
  return result;
}

Rgb times(Rgb color, double factor) {
  for (double& value : color) value *= factor;
  return color;
}

Counts counts_of(const Channel& channel, int most) {
  Counts counts(most + 1);
  for (const double value : channel.values) ++counts[static_cast<int>(value)];
  return counts;
}

std::vector<double> clipped_curve(const Channel& tile, int most, double clip_limit) {
  Counts counts = counts_of(tile, most);
  const int area = tile.width * tile.height;
  const int bins = most + 1;
  const int limit = clip_limit > 0 ? std::max(static_cast<int>(clip_limit * area / bins), 1) : area;
  for (int& count : counts) count = std::min(count, limit);
  const int excess = area - std::accumulate(counts.begin(), counts.end(), 0);
  for (int& count : counts) count += excess / bins;
  for (int i = 0; i < excess % bins; ++i) ++counts[i * (bins / (excess % bins))];
  std::partial_sum(counts.begin(), counts.end(), counts.begin());
  std::vector<double> curve;
  for (const int sum : counts) curve.push_back(1.0 * sum * most / area);
  return curve;
}

}  // namespace

Picture graded(const Video& video, const Picture& picture, const Grade& grade) {
  const Video rgb{"RGB", 1, 1, video.kr, video.kb};
  Picture result = picture;
  Picture shares = video.filled(0);
  for (int c = 0; c < video.colors(); ++c) result[c] = shares[c];
  for (int i = 0; i < video.width * video.height; ++i) {
    const auto sample = [&](auto& of, int c) -> decltype(auto) {
      return of[c].at(i % video.width / video.span_x(c), i / video.width / video.span_y(c));
    };
    Rgb color{};
    for (int c = 0; c < video.colors(); ++c) color[c] = sample(picture, c);
    color = converted(rgb, video, times(grade(times(converted(video, rgb, color), 1 / 255.0)), 255));
    for (int c = 0; c < video.colors(); ++c) {
      sample(result, c) += color[c];
      sample(shares, c) += 1;
    }
  }
  for (int c = 0; c < video.colors(); ++c) {
    const double most = video.limited && video.is_yuv() && c > 0 ? video.white() * 240 / 235 : video.white();
    for (std::size_t i = 0; i < result[c].values.size(); ++i) {
      result[c].values[i] = std::clamp(result[c].values[i] / shares[c].values[i], video.black(), most);
    }
  }
  return result;
}

Rgb balanced(const Video& video, const Rgb& color, double brightness, double contrast, double saturation,
             double hue) {
  const Video rgb{"RGB"};
  const Video yuv{"Y444", 1, 1, video.kr, video.kb, true};
  const auto [luma, blue, red] = converted(rgb, yuv, times(color, 255));
  const double angle = std::atan2(red - 128, blue - 128) - hue * std::numbers::pi;
  const double length = std::hypot(red - 128, blue - 128) * saturation;
  return times(converted(yuv, rgb,
                         {16 + (luma - 16) * contrast + 255 * brightness, 128 + length * std::cos(angle),
                          128 + length * std::sin(angle)}),
               1 / 255.0);
}

Rgb along_curves(const std::vector<Rgb>& nodes, const Rgb& color) {
  const double last = static_cast<double>(nodes.size()) - 1;
  Rgb result{};
  for (int c = 0; c < 3; ++c) {
    const double position = std::clamp(color[c], 0.0, 1.0) * last;
    const auto node = [&](double index) { return nodes[static_cast<std::size_t>(index)][c]; };
    result[c] =
        std::lerp(node(std::floor(position)), node(std::ceil(position)), position - std::floor(position));
  }
  return result;
}

Rgb in_lattice(const std::vector<Rgb>& nodes, const Rgb& color) {
  const int size = static_cast<int>(std::lrint(std::cbrt(nodes.size())));
  std::array<std::pair<double, int>, 3> steps;  // Each axis's fraction and stride
  int corner = 0;
  for (int axis = 0, stride = 1; axis < 3; ++axis, stride *= size) {
    const double position = std::clamp(color[axis], 0.0, 1.0) * (size - 1);
    const int node = std::min(static_cast<int>(position), size - 2);
    corner += node * stride;
    steps[axis] = {position - node, stride};
  }
  std::ranges::sort(steps, std::greater());
  Rgb result = nodes[corner];
  for (const auto& [fraction, stride] : steps) {
    for (int c = 0; c < 3; ++c) result[c] += fraction * (nodes[corner + stride][c] - nodes[corner][c]);
    corner += stride;
  }
  return result;
}

Channel equalized(const Channel& channel, int most) {
  Counts sums = counts_of(channel, most);
  std::partial_sum(sums.begin(), sums.end(), sums.begin());
  const int darkest = sums[static_cast<int>(std::ranges::min(channel.values))];
  Channel result = channel;
  if (darkest == sums.back()) return result;
  for (double& value : result.values) {
    value = 1.0 * (sums[static_cast<int>(value)] - darkest) * most / (sums.back() - darkest);
  }
  return result;
}

Channel clahe(const Channel& channel, int most, int tiles, double clip_limit) {
  const Sheet sheet{channel, 0, 1, 1, "reflect101"};
  const bool fits = channel.width % tiles == 0 && channel.height % tiles == 0;
  Channel tile(channel.width / tiles + (fits ? 0 : 1), channel.height / tiles + (fits ? 0 : 1));
  std::vector<std::vector<double>> curves;
  for (int t = 0; t < tiles * tiles; ++t) {
    for (int i = 0; i < tile.width * tile.height; ++i) {
      tile.values[i] =
          sheet.at(t % tiles * tile.width + i % tile.width, t / tiles * tile.height + i / tile.width);
    }
    curves.push_back(clipped_curve(tile, most, clip_limit));
  }
  return sheet.map([&](int x, int y) {
    const double across = std::clamp(1.0 * x / tile.width - 0.5, 0.0, tiles - 1.0);
    const double down = std::clamp(1.0 * y / tile.height - 0.5, 0.0, tiles - 1.0);
    const auto along = [&](double row) {
      const auto value = [&](double column) {
        return curves[static_cast<int>(row * tiles + column)][static_cast<int>(channel.at(x, y))];
      };
      return std::lerp(value(std::floor(across)), value(std::ceil(across)), across - std::floor(across));
    };
    return std::lerp(along(std::floor(down)), along(std::ceil(down)), down - std::floor(down));
  });
}

int otsu_level(const Channel& channel, int most) {
  const Counts counts = counts_of(channel, most);
  const auto all = static_cast<double>(channel.values.size());
  const double total = std::accumulate(channel.values.begin(), channel.values.end(), 0.0);
  double dark = 0;
  double dark_total = 0;
  std::pair best{0.0, 0};
  for (int level = 0; level <= most; ++level) {
    dark += counts[level];
    dark_total += 1.0 * level * counts[level];
    if (dark == 0 || dark == all) continue;
    const double variance =
        dark * (all - dark) * std::pow(dark_total / dark - (total - dark_total) / (all - dark), 2);
    if (variance > best.first * (1 + 1e-12)) best = {variance, level};
  }
  return best.second;
}

double thresholded(const std::string& type, double value, double level, double bright) {
  const bool is_above = value > level;
  if (type == "trunc") return is_above ? std::floor(level) : value;
  const double kept = type.starts_with("binary") ? bright : value;
  return is_above != type.ends_with("-inv") ? kept : 0;
}

}  // namespace reference

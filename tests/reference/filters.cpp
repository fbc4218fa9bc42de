#include "tests/reference/filters.hpp"

#include <cmath>
#include <map>
#include <numeric>

namespace reference {
namespace {

using Taps = std::vector<double>;

Matrix outer(const Taps& down, const Taps& across) {
  Matrix kernel;
  for (const double row : down) {
    kernel.emplace_back();
    for (const double column : across) kernel.back().push_back(row * column);
  }
  return kernel;
}

Sheet with_samples(Sheet sheet, Channel samples) {
  sheet.samples = std::move(samples);
  return sheet;
}

/// `weight` takes a distance in luma pixels.
Channel weighted_mean(const Sheet& sheet, int size, const std::function<double(int)>& weight) {
  const auto taps = [&](int span) {
    Taps all;
    for (int i = -(size / 2 / span); i <= size / 2 / span; ++i) all.push_back(weight(i * span));
    const double total = std::accumulate(all.begin(), all.end(), 0.0);
    for (double& tap : all) tap /= total;
    return all;
  };
  const Sheet rows = with_samples(sheet, correlate(sheet, outer({1}, taps(sheet.span_x))));
  return correlate(rows, outer(taps(sheet.span_y), {1}));
}

bool covers(const std::string& shape, int reach, int dx, int dy) {
  if (shape == "ellipse") return std::abs(dx) <= std::round(std::sqrt(reach * reach - dy * dy));
  return shape == "rect" || dx == 0 || dy == 0;
}

Sheet extremes(Sheet sheet, double sign, const std::string& shape, int size, int iterations) {
  std::vector<std::pair<int, int>> offsets;
  for (int i = 0; i < size * size; ++i) {
    const std::pair offset{i % size - size / 2, i / size - size / 2};
    if (covers(shape, size / 2, offset.first, offset.second)) offsets.push_back(offset);
  }
  for (int round = 0; round < iterations; ++round) {
    sheet.samples = sheet.map([&](int x, int y) {
      double most = -HUGE_VAL;
      for (const auto& [dx, dy] : offsets) most = std::max(most, sign * sheet.at(x + dx, y + dy));
      return sign * most;
    });
  }
  return sheet;
}

/// The channels whose differences make up the colour distance of channel `c`.
std::vector<int> companions(const Video& video, int c) {
  const std::size_t planes = pack(video, video.filled(0)).size();
  if (planes == 2 && c > 0) return {1, 2};
  if (planes > 1 || video.colors() == 1) return {c};
  return video.has_alpha() ? std::vector{0, 1, 2, 3} : std::vector{0, 1, 2};
}

}  // namespace

Channel correlate(const Sheet& sheet, const Matrix& kernel) {
  const int height = static_cast<int>(kernel.size());
  const int width = static_cast<int>(kernel[0].size());
  return sheet.map([&](int x, int y) {
    double sum = 0;
    for (int j = 0; j < height; ++j) {
      for (int i = 0; i < width; ++i) sum += kernel[j][i] * sheet.at(x + i - width / 2, y + j - height / 2);
    }
    return sum;
  });
}

Channel box_mean(const Sheet& sheet, int size) {
  return weighted_mean(sheet, size, [](int /*distance*/) { return 1.0; });
}

Channel gaussian_mean(const Sheet& sheet, int size, double sigma) {
  return weighted_mean(sheet, size,
                       [=](int distance) { return std::exp(-distance * distance / (2 * sigma * sigma)); });
}

Channel median(const Sheet& sheet, int size) {
  const int across = size / 2 / sheet.span_x;
  const int down = size / 2 / sheet.span_y;
  return sheet.map([&](int x, int y) {
    Taps window;
    for (int dy = -down; dy <= down; ++dy) {
      for (int dx = -across; dx <= across; ++dx) window.push_back(sheet.at(x + dx, y + dy));
    }
    const auto middle = window.begin() + std::ssize(window) / 2;
    std::nth_element(window.begin(), middle, window.end());
    return *middle;
  });
}

Channel morphology(const Sheet& sheet, const std::string& operation, const std::string& shape, int size,
                   int iterations) {
  const auto eroded = [&](const Sheet& in) { return extremes(in, -1, shape, size, iterations); };
  const auto dilated = [&](const Sheet& in) { return extremes(in, 1, shape, size, iterations); };
  const auto less = [](const Sheet& a, const Sheet& b) {
    return a.map([&](int x, int y) { return a.at(x, y) - b.at(x, y); });
  };
  if (operation == "erode") return eroded(sheet).samples;
  if (operation == "dilate") return dilated(sheet).samples;
  if (operation == "open") return dilated(eroded(sheet)).samples;
  if (operation == "close") return eroded(dilated(sheet)).samples;
  if (operation == "gradient") return less(dilated(sheet), eroded(sheet));
  return operation == "tophat" ? less(sheet, dilated(eroded(sheet))) : less(eroded(dilated(sheet)), sheet);
}

Channel edges(const Sheet& sheet, const std::string& method, const std::string& direction, int size) {
  const std::map<int, Taps> smoothing{{3, {1, 2, 1}}, {5, {1, 4, 6, 4, 1}}, {7, {1, 6, 15, 20, 15, 6, 1}}};
  const std::map<int, Taps> first{{3, {-1, 0, 1}}, {5, {-1, -2, 0, 2, 1}}, {7, {-1, -4, -5, 0, 5, 4, 1}}};
  const std::map<int, Taps> second{{3, {1, -2, 1}}, {5, {1, 0, -2, 0, 1}}, {7, {1, 2, -1, -4, -1, 2, 1}}};
  const Taps smooth = method == "scharr" ? Taps{3, 10, 3} : smoothing.at(size);
  const Taps slope = (method == "laplacian" ? second : first).at(size);
  const Channel along_x = correlate(sheet, outer(smooth, slope));
  const Channel along_y = correlate(sheet, outer(slope, smooth));
  return sheet.map([&](int x, int y) {
    const double gx = direction == "y" ? 0 : along_x.at(x, y);
    const double gy = direction == "x" ? 0 : along_y.at(x, y);
    return method == "laplacian" ? std::abs(gx + gy) : std::hypot(gx, gy);
  });
}

Matrix emboss_kernel(int size) {
  // clang-format off
  const std::map<int, Matrix> kernels{
      {3, {{2, 1, 0}, {1, 1, -1}, {0, -1, -2}}},
      {5, {{3, 3, 2, 1, 0}, {3, 2, 1, 0, -1}, {2, 1, 1, -1, -2}, {1, 0, -1, -2, -3}, {0, -1, -2, -3, -3}}},
      {7, {{4, 5, 4, 3, 2, 1, 0}, {5, 3, 3, 2, 1, 0, -1}, {4, 3, 2, 1, 0, -1, -2}, {3, 2, 1, 1, -1, -2, -3},
           {2, 1, 0, -1, -2, -3, -4}, {1, 0, -1, -2, -3, -3, -5}, {0, -1, -2, -3, -4, -5, -4}}},
      {9, {{5, 7, 6, 5, 4, 3, 2, 1, 0}, {7, 4, 5, 4, 3, 2, 1, 0, -1}, {6, 5, 3, 3, 2, 1, 0, -1, -2},
           {5, 4, 3, 2, 1, 0, -1, -2, -3}, {4, 3, 2, 1, 1, -1, -2, -3, -4}, {3, 2, 1, 0, -1, -2, -3, -4, -5},
           {2, 1, 0, -1, -2, -3, -3, -5, -6}, {1, 0, -1, -2, -3, -4, -5, -4, -7},
           {0, -1, -2, -3, -4, -5, -6, -7, -5}}}};
  // clang-format on
  return kernels.at(size);
}

Picture bilateral(const Video& video, const Picture& picture, const Outside& outside, int diameter,
                  double sigma_color, double sigma_space) {
  std::map<std::pair<int, int>, Sheet> sheets;
  planewise(video, picture, Scope::everything, outside, [&](const Sheet& sheet) {
    return sheets.emplace(std::pair{sheet.channel, sheet.field}, sheet).first->second.samples;
  });
  const int radius = diameter / 2;
  const double color_spread = 2 * std::pow(sigma_color * video.level(), 2);
  return planewise(video, picture, Scope::everything, outside, [&](const Sheet& sheet) {
    std::vector<const Sheet*> guides;
    for (const int c : companions(video, sheet.channel)) guides.push_back(&sheets.at({c, sheet.field}));
    return sheet.map([&](int x, int y) {
      double sum = 0;
      double total = 0;
      for (int i = 0; i < diameter * diameter; ++i) {
        const int dx = i % diameter - radius;
        const int dy = i / diameter - radius;
        const double square = std::pow(dx * sheet.span_x, 2) + std::pow(dy * sheet.span_y, 2);
        if (square > radius * radius) continue;
        double distance = 0;
        for (const Sheet* guide : guides) distance += std::abs(guide->at(x + dx, y + dy) - guide->at(x, y));
        const double weight =
            std::exp(-square / (2 * sigma_space * sigma_space) - distance * distance / color_spread);
        sum += weight * sheet.at(x + dx, y + dy);
        total += weight;
      }
      return sum / total;
    });
  });
}

}  // namespace reference

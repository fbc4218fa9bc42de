#include "tests/reference/draw/joint.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "tests/reference/color.hpp"

namespace reference {
namespace {

double combined(const Video& video, bool is_chroma, double a, double b, const std::string& operation) {
  const auto [first, second] = std::pair(static_cast<int>(a), static_cast<int>(b));
  if (operation == "and") return first & second;
  if (operation == "or") return first | second;
  if (operation == "xor") return first ^ second;
  if (operation == "min") return std::min(a, b);
  if (operation == "max") return std::max(a, b);

  const double zero = is_chroma ? (video.max_value() + 1) / 2.0 : video.black();
  const auto result = [&](double amount) {
    return std::clamp(zero + amount, is_chroma ? 0 : zero, is_chroma ? video.max_value() : video.white());
  };
  if (operation == "add") return result(a - zero + b - zero);
  if (operation == "subtract") return result(a - b);
  if (is_chroma) return zero;
  if (operation == "absdiff") return result(std::abs(a - b));
  const double x = std::max(a - zero, 0.0);
  const double y = std::max(b - zero, 0.0);
  if (operation == "magnitude") return result(std::hypot(x, y));
  return result(operation == "multiply" ? x * y : x * y / (video.white() - zero));
}

/// Makes each sample the mean of `blended(channel, sample, x, y)` over its pixels.
Picture mean_over_pixels(const Video& video, const Picture& below,
                         const std::function<double(int, double, int, int)>& blended) {
  Picture result = below;
  for (int c = 0; c < video.channels(); ++c) {
    for (int y = 0; y < below[c].height; ++y) {
      for (int x = 0; x < below[c].width; ++x) {
        const std::vector pixels = video.pixels_of(c, x, y);
        double sum = 0;
        for (const auto& [column, row] : pixels) sum += blended(c, below[c].at(x, y), column, row);
        result[c].at(x, y) = sum / static_cast<double>(pixels.size());
      }
    }
  }
  return result;
}

}  // namespace

Picture combine(const Video& video, const Picture& a, const Picture& b, const std::string& operation) {
  Picture result = a;
  for (int c = 0; c < video.colors(); ++c) {
    for (std::size_t i = 0; i < a[c].values.size(); ++i) {
      result[c].values[i] =
          combined(video, video.is_yuv() && c > 0, a[c].values[i], b[c].values[i], operation);
    }
  }
  return result;
}

Picture composite(const Video& video, const Picture& below, const Picture& over, const Channel& opacity,
                  int left, int top) {
  const auto blended = [&](int c, double value, int x, int y) {
    const bool is_inside = x >= left && x < left + opacity.width && y >= top && y < top + opacity.height;
    const double front = is_inside ? opacity.at(x - left, y - top) : 0;
    if (front == 0) return value;
    const double back = (1 - front) * (video.has_alpha() && c != 3 ? below[3].at(x, y) / 255 : 1);
    return ((c == 3 ? 255 : over[c].at(x - left, y - top)) * front + value * back) / (front + back);
  };
  return mean_over_pixels(video, below, blended);
}

Picture composite_premultiplied(const Video& video, const Picture& below, const Picture& over,
                                const Channel& alpha, const Channel& fade, int left, int top) {
  const auto blended = [&](int c, double value, int x, int y) {
    if (x < left || x >= left + alpha.width || y < top || y >= top + alpha.height) return value;
    const double front = fade.at(x - left, y - top) * alpha.at(x - left, y - top);
    if (c == 3) return 255 * front + value * (1 - front);
    // Porter and Duff's "over" adds light, so each colour counts from black. The sum is then made straight.
    const double back = (1 - front) * (video.has_alpha() ? below[3].at(x, y) / 255 : 1);
    const double black = video.is_yuv() && c > 0 ? (video.max_value() + 1) / 2.0 : video.black();
    const double light =
        fade.at(x - left, y - top) * (over[c].at(x - left, y - top) - black) + back * (value - black);
    return front + back == 0 ? value : black + light / (front + back);
  };
  return clipped(video, mean_over_pixels(video, below, blended));
}

}  // namespace reference

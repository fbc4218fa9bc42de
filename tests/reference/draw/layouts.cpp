#include "tests/reference/draw/layouts.hpp"

#include <algorithm>
#include <cmath>
#include <complex>

#include "tests/reference/color.hpp"

namespace reference {
namespace {

using Samples = std::array<double, 4>;

/// Returns BT.709's Cb and Cr, as the real and imaginary parts.
std::complex<double> chroma_of(const Video& video, const Samples& samples) {
  Video pixel = video;
  pixel.width = pixel.height = 1;
  const Picture yuv =
      recolor(pixel, {.format = "Y444", .width = 1, .height = 1, .kr = 0.2126, .kb = 0.0722},
              {{1, 1, samples[0]}, {1, 1, samples[1]}, {1, 1, samples[2]}, {1, 1, samples[3]}});
  return {yuv[1].at(0, 0) - 128, yuv[2].at(0, 0) - 128};
}

/// Interpolates a channel linearly at a pixel.
double value_at_pixel(const Video& video, const Picture& picture, int c, int x, int y) {
  const auto position = [](int pixel, int span, bool is_cosited, int samples) {
    return std::clamp(span == 1 ? pixel : (pixel - (is_cosited ? 0 : 0.5)) / 2, 0.0, samples - 1.0);
  };
  const Channel& channel = picture[c];
  const double across = position(x, video.span_x(c), video.cosited_x, channel.width);
  const double down = position(y, video.span_y(c), video.cosited_y, channel.height);
  const auto in_row = [&](double row) {
    return std::lerp(channel.at(static_cast<int>(across), static_cast<int>(row)),
                     channel.at(static_cast<int>(std::ceil(across)), static_cast<int>(row)),
                     across - std::floor(across));
  };
  return std::lerp(in_row(down), in_row(std::ceil(down)), down - std::floor(down));
}

Samples keyed_pixel(const Video& video, Samples samples, const Keying& how) {
  const Samples key = color_samples(video, how.argb);
  const Samples black = color_samples(video, 0xff000000);
  const std::complex<double> relative = chroma_of(video, samples) / chroma_of(video, key);
  const double share = std::max(relative.real() - std::abs(relative.imag()), 0.0);
  const double clear = std::max(1 - how.similarity, 1.0 / 256);
  const double solid = std::clamp(clear - how.smoothness, 0.0, clear - 1.0 / 256);
  const double removed = how.spill * std::min(share, 1.0);
  for (int c = 0; c < 3; ++c) {
    samples[c] = black[c] + (samples[c] - black[c] - removed * (key[c] - black[c])) /
                                (1 - std::min({removed, clear, 0.75}));
  }
  samples[3] *= std::clamp((clear - share) / (clear - solid), 0.0, 1.0);
  return samples;
}

}  // namespace

Channel rounded_rectangle(int width, int height, int radius, int inset) {
  Channel coverage(width, height);
  for (int y = inset; y < height - inset; ++y) {
    for (int x = inset; x < width - inset; ++x) {
      const double across = std::abs(x + 0.5 - width / 2.0) - (width / 2.0 - radius);
      const double down = std::abs(y + 0.5 - height / 2.0) - (height / 2.0 - radius);
      coverage.at(x, y) =
          across > 0 && down > 0 ? std::clamp(radius - inset - std::hypot(across, down) + 0.5, 0.0, 1.0) : 1;
    }
  }
  return coverage;
}

Picture chroma_key(const Video& video, const Picture& picture, const Keying& how) {
  Picture result = picture;
  for (int c = 0; c < 4; ++c) {
    for (int y = 0; y < picture[c].height; ++y) {
      for (int x = 0; x < picture[c].width; ++x) {
        Samples samples{};
        for (int from = 0; from < 4; ++from) {
          samples[from] =
              video.span_x(c) == 1 ? value_at_pixel(video, picture, from, x, y) : picture[from].at(x, y);
        }
        result[c].at(x, y) = keyed_pixel(video, samples, how)[c];
      }
    }
  }
  return clipped(video, result);
}

}  // namespace reference

// Pictures as plain numbers. Nothing under tests/reference uses the product's code, not even its format
// table.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace reference {

struct Channel {
  int width = 0;
  int height = 0;
  std::vector<double> values;

  Channel() = default;
  Channel(int width, int height, double value = 0)
      : width(width), height(height), values(static_cast<std::size_t>(width) * height, value) {}

  double& at(int x, int y) { return values[static_cast<std::size_t>(y) * width + x]; }
  double at(int x, int y) const { return values[static_cast<std::size_t>(y) * width + x]; }
};

/// Y; Y, U, V; or R, G, B; then alpha or padding, if the format has it.
using Picture = std::vector<Channel>;

enum class Number : std::uint8_t { pixel, int8, float16, float32 };

/// What the caps say.
struct Video {
  std::string format;
  int width = 0;
  int height = 0;
  double kr = 0.299;
  double kb = 0.114;
  bool limited = false;
  bool cosited_x = false;
  bool cosited_y = false;
  bool interlaced = false;
  Number number = Number::pixel;

  bool is_yuv() const;
  int colors() const;
  int channels() const;
  bool has_alpha() const;
  int depth() const;

  /// Returns the planar YUV format of this depth with no subsampling or alpha, or a format that is not YUV
  /// itself.
  std::string format_at_444() const;

  int max_value() const { return (1 << depth()) - 1; }

  /// Of luma, grey or RGB.
  double black() const { return limited ? 16 << (depth() - 8) : 0; }
  double white() const { return limited ? 235 << (depth() - 8) : max_value(); }

  /// The value of an 8-bit level, counted from black.
  double level() const { return (white() - black()) / 255; }

  /// How many pixels a sample of this channel spans.
  int span_x(int channel) const;
  int span_y(int channel) const;

  /// The pixels that a sample stands for, as x and y.
  std::vector<std::pair<int, int>> pixels_of(int channel, int x, int y) const;

  Picture filled(double value) const;
};

/// The bytes of each plane's rows, with nothing between them.
struct Plane {
  int row_bytes = 0;
  int rows = 0;
  std::vector<std::uint8_t> bytes;

  bool operator==(const Plane&) const = default;
};

using Planes = std::vector<Plane>;

/// The picture holds whole numbers.
Planes pack(const Video& video, const Picture& picture);
Picture unpack(const Video& video, Planes planes);

}  // namespace reference

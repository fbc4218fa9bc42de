#include "tests/reference/picture.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>
#include <string_view>

namespace reference {
namespace {

/// Each plane is spelled as the samples that repeat along its rows.
struct Spelling {
  std::vector<std::string> planes;
  int chroma_x = 1;
  int chroma_y = 1;
  int depth = 8;
  int scale = 1;
};

const Spelling& spelling(const Video& video) {
  static const std::map<std::string, Spelling> known{
      {"GRAY8", {{"Y"}}},
      {"GRAY16_LE", {{"Y"}, 1, 1, 16}},
      {"RGB", {{"RGB"}}},
      {"BGR", {{"BGR"}}},
      {"RGBA", {{"RGBA"}}},
      {"BGRA", {{"BGRA"}}},
      {"ARGB", {{"ARGB"}}},
      {"ABGR", {{"ABGR"}}},
      {"RGBx", {{"RGBx"}}},
      {"BGRx", {{"BGRx"}}},
      {"xRGB", {{"xRGB"}}},
      {"xBGR", {{"xBGR"}}},
      {"RGBP", {{"R", "G", "B"}}},
      {"BGRP", {{"B", "G", "R"}}},
      {"GBR", {{"G", "B", "R"}}},
      {"NV12", {{"Y", "UV"}, 2, 2}},
      {"NV21", {{"Y", "VU"}, 2, 2}},
      {"I420", {{"Y", "U", "V"}, 2, 2}},
      {"YV12", {{"Y", "V", "U"}, 2, 2}},
      {"Y42B", {{"Y", "U", "V"}, 2, 1}},
      {"Y444", {{"Y", "U", "V"}}},
      {"Y444_10LE", {{"Y", "U", "V"}, 1, 1, 10}},
      {"P010_10LE", {{"Y", "UV"}, 2, 2, 10, 64}},
      {"I420_10LE", {{"Y", "U", "V"}, 2, 2, 10}},
      {"YUY2", {{"YUYV"}, 2, 1}},
      {"UYVY", {{"UYVY"}, 2, 1}},
  };
  return known.at(video.format);
}

bool spells(const Video& video, const char* letters) {
  return std::ranges::any_of(spelling(video).planes, [&](const std::string& plane) {
    return plane.find_first_of(letters) != std::string::npos;
  });
}

int channel_of(char letter) { return static_cast<int>(std::string_view("YRUGVBAx").find(letter) / 2); }

int sample_bytes(const Video& video) {
  if (video.number == Number::float32) return 4;
  return video.number == Number::float16 || video.depth() > 8 ? 2 : 1;
}

/// Calls visit(plane, byte offset, channel, x, y) for every sample, and returns planes of the right size.
template <class Visit>
Planes for_each_sample(const Video& video, const Picture& picture, const Visit& visit) {
  const int bytes = sample_bytes(video);
  Planes planes;
  for (const std::string& letters : spelling(video).planes) {
    const bool pairs = letters.size() == 4 && video.is_yuv();
    const Channel& shape = picture[pairs ? 1 : channel_of(letters[0])];
    std::size_t offset = 0;
    for (int y = 0; y < shape.height; ++y) {
      for (int x = 0; x < shape.width; ++x) {
        for (std::size_t i = 0; i < letters.size(); ++i, offset += bytes) {
          const int column = pairs && letters[i] == 'Y' ? 2 * x + static_cast<int>(i / 2) : x;
          visit(planes.size(), offset, channel_of(letters[i]), column, y);
        }
      }
    }
    planes.push_back(
        {static_cast<int>(offset / shape.height), shape.height, std::vector<std::uint8_t>(offset)});
  }
  return planes;
}

double half_value(int bits) {
  const int exponent = bits >> 10 & 31;
  const int fraction = bits & 1023;
  const double size = exponent == 31  ? HUGE_VAL
                      : exponent == 0 ? std::ldexp(fraction, -24)
                                      : std::ldexp(1024 + fraction, exponent - 25);
  return (bits & 0x8000) != 0 ? -size : size;
}

double read_sample(const Video& video, const Spelling& format, const std::uint8_t* bytes) {
  if (video.number == Number::int8) return static_cast<std::int8_t>(bytes[0]);
  if (video.number == Number::float32) {
    float value = 0;
    std::memcpy(&value, bytes, sizeof value);
    return value;
  }
  if (video.number == Number::pixel && format.depth == 8) return bytes[0];
  const int word = bytes[0] | bytes[1] << 8;
  return video.number == Number::float16 ? half_value(word) : static_cast<double>(word) / format.scale;
}

}  // namespace

bool Video::is_yuv() const { return spells(*this, "U"); }
int Video::colors() const { return spells(*this, "UG") ? 3 : 1; }
int Video::channels() const { return spells(*this, "Ax") ? 4 : colors(); }
bool Video::has_alpha() const { return spells(*this, "A"); }
int Video::depth() const { return spelling(*this).depth; }
int Video::span_x(int channel) const { return channel == 1 || channel == 2 ? spelling(*this).chroma_x : 1; }
int Video::span_y(int channel) const { return channel == 1 || channel == 2 ? spelling(*this).chroma_y : 1; }

std::vector<std::pair<int, int>> Video::pixels_of(int channel, int x, int y) const {
  const int across = span_x(channel);
  const int down = span_y(channel);
  std::vector<std::pair<int, int>> pixels;
  for (int i = 0; i < across * down; ++i) {
    const int column = x * across + i % across;
    const int row = interlaced ? (y / 2 * down + i / across) * 2 + y % 2 : y * down + i / across;
    if (column < width && row < height) pixels.emplace_back(column, row);
  }
  return pixels;
}

Picture Video::filled(double value) const {
  Picture picture;
  for (int c = 0; c < channels(); ++c) {
    picture.emplace_back((width + span_x(c) - 1) / span_x(c), (height + span_y(c) - 1) / span_y(c), value);
  }
  return picture;
}

Planes pack(const Video& video, const Picture& picture) {
  Planes planes = for_each_sample(video, picture, [](auto... /*sample*/) {});
  const int scale = spelling(video).scale;
  const int bytes = sample_bytes(video);
  for_each_sample(video, picture, [&](std::size_t plane, std::size_t offset, int c, int x, int y) {
    const int word = x < picture[c].width ? static_cast<int>(picture[c].at(x, y)) * scale : 0;
    std::memcpy(&planes[plane].bytes[offset], &word, bytes);
  });
  return planes;
}

Picture unpack(const Video& video, const Planes& planes) {
  const Spelling& format = spelling(video);
  Picture picture = video.filled(0);
  for_each_sample(video, picture, [&](std::size_t plane, std::size_t offset, int c, int x, int y) {
    if (x < picture[c].width) picture[c].at(x, y) = read_sample(video, format, &planes[plane].bytes[offset]);
  });
  return picture;
}

}  // namespace reference

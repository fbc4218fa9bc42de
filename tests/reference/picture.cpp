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
  int fields = 0;  ///< If not 0, this many 10-bit fields share each 32-bit word. A fourth has 2 bits.
};

using Spellings = std::map<std::string, Spelling>;

/// Adds the planar formats whose names state their depth.
Spellings with_deep_planar(Spellings known) {
  for (const int depth : {10, 12, 16}) {
    const std::string suffix = "_" + std::to_string(depth) + "LE";
    for (const auto& [name, shallow] : std::map<std::string, std::string>{{"I420", "I420"},
                                                                          {"I422", "Y42B"},
                                                                          {"Y444", "Y444"},
                                                                          {"GBR", "GBR"},
                                                                          {"A420", "A420"},
                                                                          {"A422", "A422"},
                                                                          {"A444", "A444"},
                                                                          {"GBRA", "GBRA"}}) {
      (known[name + suffix] = known.at(shallow)).depth = depth;
    }
  }
  return known;
}

const Spelling& spelling(const Video& video) {
  static const Spellings known = with_deep_planar({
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
      {"P010_10LE", {{"Y", "UV"}, 2, 2, 10, 64}},
      {"P012_LE", {{"Y", "UV"}, 2, 2, 12, 16}},
      {"P016_LE", {{"Y", "UV"}, 2, 2, 16}},
      {"NV16", {{"Y", "UV"}, 2, 1}},
      {"NV24", {{"Y", "UV"}}},
      {"A420", {{"Y", "U", "V", "A"}, 2, 2}},
      {"A422", {{"Y", "U", "V", "A"}, 2, 1}},
      {"A444", {{"Y", "U", "V", "A"}}},
      {"GBRA", {{"G", "B", "R", "A"}}},
      {"AYUV", {{"AYUV"}}},
      {"VUYA", {{"VUYA"}}},
      {"AYUV64", {{"AYUV"}, 1, 1, 16}},
      {"ARGB64", {{"ARGB"}, 1, 1, 16}},
      {"ARGB64_LE", {{"ARGB"}, 1, 1, 16}},
      {"ABGR64_LE", {{"ABGR"}, 1, 1, 16}},
      {"RGBA64_LE", {{"RGBA"}, 1, 1, 16}},
      {"BGRA64_LE", {{"BGRA"}, 1, 1, 16}},
      {"RGB10A2_LE", {{"RGBA"}, 1, 1, 10, 1, 4}},
      {"BGR10A2_LE", {{"BGRA"}, 1, 1, 10, 1, 4}},
      {"v210", {{"UYVY"}, 2, 1, 10, 1, 3}},
      {"Y210", {{"YUYV"}, 2, 1, 10, 64}},
      {"YVYU", {{"YVYU"}, 2, 1}},
      {"YUY2", {{"YUYV"}, 2, 1}},
      {"UYVY", {{"UYVY"}, 2, 1}},
  });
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
    const bool pairs = std::ranges::count(letters, 'Y') == 2;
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

/// Moves each row's samples between 16-bit words and the fields of 32-bit words.
Plane refolded(const Plane& from, const Video& video, bool to_fields) {
  const int fields = spelling(video).fields;
  const int samples = fields == 4 ? 4 * video.width : (video.width + 1) / 2 * 4;
  const int row_bytes = !to_fields ? 2 * samples : fields == 4 ? samples : (samples + 11) / 12 * 16;
  Plane to{row_bytes, from.rows, std::vector<std::uint8_t>(static_cast<std::size_t>(row_bytes) * from.rows)};
  for (int y = 0; y < from.rows; ++y) {
    const std::uint8_t* in = &from.bytes[static_cast<std::size_t>(y) * from.row_bytes];
    std::uint8_t* out = &to.bytes[static_cast<std::size_t>(y) * row_bytes];
    for (int i = 0; i < samples; ++i) {
      const int first_bit = i % fields * 10;
      const double step = first_bit == 30 ? 341 : 1;
      std::uint32_t word = 0;
      std::uint16_t sample = 0;
      std::memcpy(&word, (to_fields ? out : in) + i / fields * 4, sizeof word);
      if (to_fields) {
        std::memcpy(&sample, in + 2 * i, sizeof sample);
        word |= static_cast<std::uint32_t>(std::lround(sample / step)) << first_bit;
        std::memcpy(out + i / fields * 4, &word, sizeof word);
      } else {
        sample = static_cast<std::uint16_t>((word >> first_bit & 1023) * step);
        std::memcpy(out + 2 * i, &sample, sizeof sample);
      }
    }
  }
  return to;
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
std::string Video::format_at_444() const {
  return is_yuv() ? (depth() == 8 ? "Y444" : "Y444_" + std::to_string(depth()) + "LE") : format;
}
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
  return spelling(video).fields != 0 ? Planes{refolded(planes[0], video, true)} : planes;
}

Picture unpack(const Video& video, Planes planes) {
  const Spelling& format = spelling(video);
  if (format.fields != 0) planes[0] = refolded(planes[0], video, false);
  Picture picture = video.filled(0);
  for_each_sample(video, picture, [&](std::size_t plane, std::size_t offset, int c, int x, int y) {
    if (x < picture[c].width) picture[c].at(x, y) = read_sample(video, format, &planes[plane].bytes[offset]);
  });
  return picture;
}

}  // namespace reference

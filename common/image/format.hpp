// Pixel formats, described as data so that kernels need no case for each.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace hipcv {

// clang-format off
enum class Format : std::uint8_t {
  nv12, nv21, i420, yv12, y42b, y444, p010, i420_10,
  rgb, bgr, rgba, bgra, argb, abgr, rgbx, bgrx, xrgb, xbgr, rgbp, bgrp, gbr,
  gray8, gray16,
  yuy2, uyvy,
  y444_10,  // Only for intermediate frames inside kernels
};
// clang-format on

enum class Family : std::uint8_t { gray, rgb, yuv };

inline constexpr int kMaxPlanes = 3;
inline constexpr int kMaxComponents = 4;
inline constexpr int kAlpha = 3;  ///< Components are R, G, B or Y, U, V, then alpha or padding.

/// Where one component's samples lie: sample x of a row is number `offset + x * step` in its plane.
struct Component {
  int plane = 0;
  int offset = 0;
  int step = 0;  ///< 0 if the format lacks this component
};

/// One pixel of a plane covers 2^shift_x by 2^shift_y pixels of the frame.
struct Subsampling {
  int shift_x = 0;
  int shift_y = 0;
  bool operator==(const Subsampling&) const = default;
};

struct FormatInfo {
  std::string_view name;  ///< As GStreamer spells it
  Family family;
  std::array<Component, kMaxComponents> components;
  Subsampling chroma{};
  bool has_alpha = false;  ///< Otherwise a fourth component is padding
  int depth = 8;           ///< Significant bits of a sample
  int low_padding = 0;     ///< Unused bits below the significant ones

  constexpr int colors() const { return family == Family::gray ? 1 : 3; }
  constexpr bool has(int component) const { return components[component].step != 0; }
  constexpr int max_value() const { return (1 << depth) - 1; }
  constexpr bool is_subsampled() const { return chroma.shift_x != 0; }
  constexpr bool is_packed_422() const { return is_subsampled() && components[1].plane == 0; }

  constexpr Subsampling subsampling(int component) const {
    return component == 1 || component == 2 ? chroma : Subsampling{};
  }

  constexpr Subsampling plane_subsampling(int plane) const { return subsampling(shaping_component(plane)); }

  constexpr int planes() const {
    int last = 0;
    for (const Component& component : components) last = component.plane > last ? component.plane : last;
    return last + 1;
  }

  /// The component that sets a plane's shape. In packed 4:2:2 that is chroma: a plane pixel is a pair.
  constexpr int shaping_component(int plane) const {
    int found = 0;
    for (int c = 0; c < colors(); ++c) found = components[c].plane == plane ? c : found;
    return found;
  }
};

namespace detail {

constexpr FormatInfo planar(std::string_view name, Family family, std::array<int, 3> planes,
                            Subsampling chroma = {}) {
  return {name, family, {{{planes[0], 0, 1}, {planes[1], 0, 1}, {planes[2], 0, 1}, {}}}, chroma};
}

constexpr FormatInfo semi_planar(std::string_view name, int u_offset) {
  return {name, Family::yuv, {{{0, 0, 1}, {1, u_offset, 2}, {1, 1 - u_offset, 2}, {}}}, {1, 1}};
}

constexpr FormatInfo packed_422(std::string_view name, int y_offset) {
  return {name, Family::yuv, {{{0, y_offset, 2}, {0, 1 - y_offset, 4}, {0, 3 - y_offset, 4}, {}}}, {1, 0}};
}

/// A packed RGB format, whose name spells its byte order.
constexpr FormatInfo packed(std::string_view name) {
  FormatInfo info{name, Family::rgb, {}};
  const int step = static_cast<int>(name.size());
  for (int offset = 0; offset < step; ++offset) {
    const char letter = name[offset];
    const int component = letter == 'R' ? 0 : letter == 'G' ? 1 : letter == 'B' ? 2 : kAlpha;
    info.components[component] = {0, offset, step};
    info.has_alpha = info.has_alpha || letter == 'A';
  }
  return info;
}

constexpr FormatInfo gray(std::string_view name) { return {name, Family::gray, {{{0, 0, 1}, {}, {}, {}}}}; }

constexpr FormatInfo deep(FormatInfo info, int depth, int low_padding = 0) {
  info.depth = depth;
  info.low_padding = low_padding;
  return info;
}

/// In the order of Format.
inline constexpr std::array kFormatTable{
    semi_planar("NV12", 0),
    semi_planar("NV21", 1),
    planar("I420", Family::yuv, {0, 1, 2}, {1, 1}),
    planar("YV12", Family::yuv, {0, 2, 1}, {1, 1}),
    planar("Y42B", Family::yuv, {0, 1, 2}, {1, 0}),
    planar("Y444", Family::yuv, {0, 1, 2}),
    deep(semi_planar("P010_10LE", 0), 10, 6),
    deep(planar("I420_10LE", Family::yuv, {0, 1, 2}, {1, 1}), 10),
    packed("RGB"),
    packed("BGR"),
    packed("RGBA"),
    packed("BGRA"),
    packed("ARGB"),
    packed("ABGR"),
    packed("RGBx"),
    packed("BGRx"),
    packed("xRGB"),
    packed("xBGR"),
    planar("RGBP", Family::rgb, {0, 1, 2}),
    planar("BGRP", Family::rgb, {2, 1, 0}),
    planar("GBR", Family::rgb, {2, 0, 1}),
    gray("GRAY8"),
    deep(gray("GRAY16_LE"), 16),
    packed_422("YUY2", 0),
    packed_422("UYVY", 1),
    deep(planar("Y444_10LE", Family::yuv, {0, 1, 2}), 10),
};

inline constexpr auto kFormatValues = [] {
  std::array<Format, static_cast<std::size_t>(Format::y444_10)> formats{};
  for (std::size_t i = 0; i < formats.size(); ++i) formats[i] = static_cast<Format>(i);
  return formats;
}();

}  // namespace detail

constexpr const FormatInfo& describe(Format format) {
  return detail::kFormatTable[static_cast<std::size_t>(format)];
}

/// Consecutive planes of the same shape, which can share a GPU launch and its coordinates.
struct PlaneGroup {
  int first = 0;
  int count = 0;
};

/// Returns one group of all planes or, with subsampling, a luma and a chroma group. Not for packed 4:2:2.
inline std::span<const PlaneGroup> plane_groups(const FormatInfo& format) {
  static constexpr std::array<PlaneGroup, 5> kGroups{{{0, 3}, {0, 1}, {1, 1}, {0, 1}, {1, 2}}};
  const std::span<const PlaneGroup> all = kGroups;
  if (!format.is_subsampled()) return all.subspan(format.planes() == 1 ? 1 : 0, 1);
  return all.subspan(format.planes() == 2 ? 1 : 3, 2);
}

using FormatList = std::span<const Format>;

inline constexpr FormatList kAllFormats{detail::kFormatValues};

/// All but packed 4:2:2: the formats whose planes are each an image in their own right.
inline constexpr FormatList kPlanewiseFormats{detail::kFormatValues.data(),
                                              static_cast<std::size_t>(Format::yuy2)};

}  // namespace hipcv

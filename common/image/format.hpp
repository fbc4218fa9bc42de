// Pixel formats, described as data so that kernels need no case for each.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace hipcv {

/// A row of the table of formats. Only the common formats have names here: format_named() and planar_format()
/// find the others.
// clang-format off
enum class Format : std::uint8_t {
  nv12, nv21, i420, yv12, y42b, y444, p010, i420_10,
  rgb, bgr, rgba, bgra, argb, abgr, rgbx, bgrx, xrgb, xbgr, rgbp, bgrp, gbr,
  gray8, gray16,
  yuy2, uyvy,
};
// clang-format on

enum class Family : std::uint8_t { gray, rgb, yuv };

/// How a format stores its samples. Only `planewise` suits every kernel, and the others are unpacked to it.
enum class Storage : std::uint8_t {
  planewise,    ///< Each plane is an image in its own right, with one of the pixel kinds in view.hpp.
  interleaved,  ///< Samples are whole bytes or 16-bit words, in some other arrangement.
  words,  ///< A pixel is a 32-bit word of 10-bit colours and 2-bit alpha. Offsets count fields, from bit 0.
  v210,   ///< Six pixels of 4:2:2 fill four 32-bit words.
};

inline constexpr int kV210Pixels = 6;
inline constexpr int kMaxPlanes = 4;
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
  Storage storage = Storage::planewise;

  constexpr int colors() const { return family == Family::gray ? 1 : 3; }
  constexpr bool has(int component) const { return components[component].step != 0; }
  constexpr int max_value() const { return (1 << depth) - 1; }
  constexpr bool is_subsampled() const { return chroma.shift_x != 0; }
  constexpr bool is_planewise() const { return storage == Storage::planewise; }
  constexpr bool has_alpha_plane() const { return components[kAlpha].plane != 0; }
  constexpr bool has_fourth_channel() const { return has(kAlpha) && !has_alpha_plane(); }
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
    int found = kAlpha;
    for (int c = 0; c < colors(); ++c) found = components[c].plane == plane ? c : found;
    return found;
  }
};

namespace detail {

constexpr FormatInfo planar(std::string_view name, Family family, std::array<int, 3> planes,
                            Subsampling chroma = {}) {
  return {name, family, {{{planes[0], 0, 1}, {planes[1], 0, 1}, {planes[2], 0, 1}, {}}}, chroma};
}

constexpr FormatInfo stored_as(Storage storage, FormatInfo info) {
  info.storage = storage;
  return info;
}

constexpr FormatInfo semi_planar(std::string_view name, int u_offset, Subsampling chroma = {1, 1}) {
  return stored_as(chroma.shift_y != 0 ? Storage::planewise : Storage::interleaved,
                   {name, Family::yuv, {{{0, 0, 1}, {1, u_offset, 2}, {1, 1 - u_offset, 2}, {}}}, chroma});
}

/// Describes a format of one plane. `order` spells its samples as they lie in memory, if the name does not.
constexpr FormatInfo packed(std::string_view name, std::string_view order = {}) {
  if (order.empty()) order = name;
  FormatInfo info{name, order.find('Y') != std::string_view::npos ? Family::yuv : Family::rgb, {}};
  const int step = static_cast<int>(order.size());
  for (int offset = step - 1; offset >= 0; --offset) {
    info.components[std::string_view("RYGUBVAx").find(order[offset]) / 2] = {0, offset, step};
    info.has_alpha = info.has_alpha || order[offset] == 'A';
  }
  if (order.find('Y') != order.rfind('Y')) {
    info.components[0].step = 2;
    info.chroma = {1, 0};
  }
  return stored_as(info.family == Family::rgb ? Storage::planewise : Storage::interleaved, info);
}

constexpr FormatInfo gray(std::string_view name) { return {name, Family::gray, {{{0, 0, 1}, {}, {}, {}}}}; }

constexpr FormatInfo deep(FormatInfo info, int depth, int low_padding = 0) {
  info.depth = depth;
  info.low_padding = low_padding;
  return info.components[0].step > 1 && info.is_planewise() ? stored_as(Storage::interleaved, info) : info;
}

constexpr FormatInfo yuv(std::string_view name, Subsampling chroma, int depth) {
  return deep(planar(name, Family::yuv, {0, 1, 2}, chroma), depth);
}

constexpr FormatInfo gbr(std::string_view name, int depth) {
  return deep(planar(name, Family::rgb, {2, 0, 1}), depth);
}

constexpr FormatInfo with_alpha(FormatInfo info) {
  info.components[kAlpha] = {kAlpha, 0, 1};
  info.has_alpha = true;
  return info;
}

inline constexpr Subsampling k420{1, 1};
inline constexpr Subsampling k422{1, 0};
inline constexpr Subsampling k444{0, 0};

/// The first rows are in the order of Format. There is a planar format of every kind at 8, 10, 12, 14 and 16
/// bits. Those that GStreamer lacks serve as frames inside kernels.
inline constexpr std::array kFormatTable{
    semi_planar("NV12", 0),
    semi_planar("NV21", 1),
    yuv("I420", k420, 8),
    planar("YV12", Family::yuv, {0, 2, 1}, k420),
    yuv("Y42B", k422, 8),
    yuv("Y444", k444, 8),
    deep(semi_planar("P010_10LE", 0), 10, 6),
    yuv("I420_10LE", k420, 10),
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
    gbr("GBR", 8),
    gray("GRAY8"),
    deep(gray("GRAY16_LE"), 16),
    packed("YUY2", "YUYV"),
    packed("UYVY"),

    deep(semi_planar("P012_LE", 0), 12, 4),
    deep(semi_planar("P016_LE", 0), 16),
    semi_planar("NV16", 0, k422),
    semi_planar("NV24", 0, k444),
    packed("YVYU"),
    deep(packed("Y210", "YUYV"), 10, 6),
    stored_as(Storage::v210, deep(packed("v210", "UYVY"), 10)),
    packed("AYUV"),
    packed("VUYA"),
    deep(packed("AYUV64", "AYUV"), 16),
    deep(packed("ARGB64", "ARGB"), 16),
    deep(packed("ARGB64_LE", "ARGB"), 16),
    deep(packed("ABGR64_LE", "ABGR"), 16),
    deep(packed("RGBA64_LE", "RGBA"), 16),
    deep(packed("BGRA64_LE", "BGRA"), 16),
    stored_as(Storage::words, deep(packed("RGB10A2_LE", "RGBA"), 10)),
    stored_as(Storage::words, deep(packed("BGR10A2_LE", "BGRA"), 10)),

    with_alpha(yuv("A420", k420, 8)),
    with_alpha(yuv("A422", k422, 8)),
    with_alpha(yuv("A444", k444, 8)),
    with_alpha(gbr("GBRA", 8)),
    deep(gray("GRAY10_LE16"), 10),
    yuv("I422_10LE", k422, 10),
    yuv("Y444_10LE", k444, 10),
    gbr("GBR_10LE", 10),
    with_alpha(yuv("A420_10LE", k420, 10)),
    with_alpha(yuv("A422_10LE", k422, 10)),
    with_alpha(yuv("A444_10LE", k444, 10)),
    with_alpha(gbr("GBRA_10LE", 10)),
    deep(gray("GRAY12_LE16"), 12),
    yuv("I420_12LE", k420, 12),
    yuv("I422_12LE", k422, 12),
    yuv("Y444_12LE", k444, 12),
    gbr("GBR_12LE", 12),
    with_alpha(yuv("A420_12LE", k420, 12)),
    with_alpha(yuv("A422_12LE", k422, 12)),
    with_alpha(yuv("A444_12LE", k444, 12)),
    with_alpha(gbr("GBRA_12LE", 12)),
    deep(gray("GRAY14_LE16"), 14),
    yuv("I420_14LE", k420, 14),
    yuv("I422_14LE", k422, 14),
    yuv("Y444_14LE", k444, 14),
    gbr("GBR_14LE", 14),
    with_alpha(yuv("A420_14LE", k420, 14)),
    with_alpha(yuv("A422_14LE", k422, 14)),
    with_alpha(yuv("A444_14LE", k444, 14)),
    with_alpha(gbr("GBRA_14LE", 14)),
    yuv("I420_16LE", k420, 16),
    yuv("I422_16LE", k422, 16),
    yuv("Y444_16LE", k444, 16),
    gbr("GBR_16LE", 16),
    with_alpha(yuv("A420_16LE", k420, 16)),
    with_alpha(yuv("A422_16LE", k422, 16)),
    with_alpha(yuv("A444_16LE", k444, 16)),
    with_alpha(gbr("GBRA_16LE", 16)),
};

/// Returns the formats whose rows pass `Test`, in the table's order.
template <auto Test>
constexpr auto formats_where() {
  std::array<Format, std::ranges::count_if(kFormatTable, Test)> formats{};
  for (std::size_t row = 0, count = 0; row < kFormatTable.size(); ++row) {
    if (Test(kFormatTable[row])) formats[count++] = static_cast<Format>(row);
  }
  return formats;
}

constexpr bool is_any(const FormatInfo& /*format*/) { return true; }
constexpr bool is_planewise(const FormatInfo& format) { return format.is_planewise(); }

inline constexpr auto kAll = formats_where<is_any>();
inline constexpr auto kPlanewise = formats_where<is_planewise>();

}  // namespace detail

constexpr const FormatInfo& describe(Format format) {
  return detail::kFormatTable[static_cast<std::size_t>(format)];
}

/// Returns whether the format has a name in Format. Negotiation prefers these formats.
constexpr bool is_common(Format format) { return format <= Format::uyvy; }

std::optional<Format> format_named(std::string_view name);

/// Returns the format with one plane for each component. `depth` is 8, 10, 12, 14 or 16. Only YUV is ever
/// subsampled, and grey never has alpha.
Format planar_format(Family family, Subsampling chroma, bool has_alpha, int depth);

/// Consecutive planes of the same shape, which can share a GPU launch and its coordinates.
struct PlaneGroup {
  int first = 0;
  int count = 0;
};

/// Returns one group of all planes or, with subsampling, groups for luma, chroma and any alpha. The format
/// must be planewise.
std::span<const PlaneGroup> plane_groups(const FormatInfo& format);

using FormatList = std::span<const Format>;

inline constexpr FormatList kAllFormats{detail::kAll};
inline constexpr FormatList kPlanewiseFormats{detail::kPlanewise};

}  // namespace hipcv

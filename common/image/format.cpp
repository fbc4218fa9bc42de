#include "common/image/format.hpp"

namespace hipcv {

std::optional<Format> format_named(std::string_view name) {
  const auto found =
      std::ranges::find(kAllFormats, name, [](Format format) { return describe(format).name; });
  return found != kAllFormats.end() ? std::optional(*found) : std::nullopt;
}

Format planar_format(Family family, Subsampling chroma, bool has_alpha, int depth) {
  return *std::ranges::find_if(kPlanewiseFormats, [&](Format format) {
    const FormatInfo& info = describe(format);
    return info.family == family && info.chroma == chroma && info.has_alpha == has_alpha &&
           info.depth == depth && format != Format::rgbp &&
           format != Format::bgrp &&  // All planar RGB then has GBR's order of planes.
           info.planes() == info.colors() + (has_alpha ? 1 : 0);
  });
}

std::span<const PlaneGroup> plane_groups(const FormatInfo& format) {
  static constexpr std::array<PlaneGroup, 3> kAlike{{{0, 1}, {0, 3}, {0, 4}}};
  static constexpr std::array<PlaneGroup, 2> kSemiPlanar{{{0, 1}, {1, 1}}};
  static constexpr std::array<PlaneGroup, 3> kPlanar{{{0, 1}, {1, 2}, {3, 1}}};
  if (!format.is_subsampled()) return {&kAlike[std::max(format.planes() - 2, 0)], 1};
  if (format.planes() == 2) return kSemiPlanar;
  return std::span(kPlanar).first(format.planes() - 1);
}

}  // namespace hipcv

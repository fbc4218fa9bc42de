// A repacking is one job for each plane of the packed format. The code for a job depends only on the size and
// number of its samples, so a new order of components needs none.
#pragma once

#include <vector>

#include "common/exec/chain.hpp"

namespace hipcv::repack {

/// What one pixel of the packed plane holds.
enum class Group : std::uint8_t {
  one,   ///< One sample
  two,   ///< Two samples
  four,  ///< Four samples
  yuyv,  ///< Two luma samples, at offsets 0 and 2, and two of chroma
  uyvy,  ///< The same, with luma at offsets 1 and 3
  word,  ///< See Storage::words.
  v210,  ///< See Storage::v210.
};

constexpr int channels_of(Group group) { return group == Group::one ? 1 : group == Group::two ? 2 : 4; }
constexpr bool is_pair_of_pixels(Group group) { return group == Group::yuyv || group == Group::uyvy; }

/// 2-bit alpha times this is 10-bit alpha.
inline constexpr int kAlphaStep = 1023 / 3;

/// These divide a number up to 1193 by kAlphaStep.
inline constexpr int kPerAlphaStep = 769;
inline constexpr int kPerAlphaStepBits = 18;

/// Rounds 10-bit alpha to 2 bits.
constexpr int alpha_in_two_bits(int alpha) {
  return (alpha + kAlphaStep / 2) * kPerAlphaStep >> kPerAlphaStepBits;
}

/// The views of one job. `parts` are the unpacked planes in the order of the packed samples or, for 4:2:2,
/// luma and then chroma in that order.
struct Job {
  View packed;
  std::array<View, kMaxComponents> parts;
  int low_padding;
};

struct Recipe {
  struct Plane {
    Group group;
    std::array<int, kMaxComponents> parts;  ///< The indexes of the unpacked planes
  };

  Layout layout;  ///< The packed side's
  bool packs;
  std::vector<Plane> planes;

  Job job(int plane, const Frame& in, const Frame& out) const {
    const Frame& parts = packs ? in : out;
    const auto [a, b, c, d] = planes[plane].parts;
    return {(packs ? out : in)[plane], {parts[a], parts[b], parts[c], parts[d]}, layout.info().low_padding};
  }

  /// Returns `choose(group, sample, packs)`, with constants for a plane's group and the direction.
  template <class Choose>
  auto choose_for(int plane, const Choose& choose) const {
    const auto with = [&]<Group Kind>(std::integral_constant<Group, Kind> group) {
      const auto directed = [&](auto sample) {
        return packs ? choose(group, sample, std::true_type()) : choose(group, sample, std::false_type());
      };
      if constexpr (Kind < Group::word) {
        if (layout.info().depth == 8) return directed(std::uint8_t());
      }
      return directed(std::uint16_t());
    };
    switch (planes[plane].group) {
      case Group::one: return with(std::integral_constant<Group, Group::one>());
      case Group::two: return with(std::integral_constant<Group, Group::two>());
      case Group::four: return with(std::integral_constant<Group, Group::four>());
      case Group::yuyv: return with(std::integral_constant<Group, Group::yuyv>());
      case Group::uyvy: return with(std::integral_constant<Group, Group::uyvy>());
      case Group::word: return with(std::integral_constant<Group, Group::word>());
      default: return with(std::integral_constant<Group, Group::v210>());
    }
  }
};

inline simd::Dispatch<OwnedStage(const Recipe& recipe)> host_stage;
HIPCV_DEVICE_FACTORY Planned device_kernel(const Recipe& recipe, gpu::Stream& stream);

}  // namespace hipcv::repack

// A resampling worked out down to its integers. Both back ends follow it, and so give the same bytes.
//
// Between steps a sample is a "fine" value: a signed 16-bit number in which full scale is about 2^14,
// which leaves room for any filter's overshoot. Each filter pass, and the matrix, rounds to that once.
// Where 14 bits are too few (16-bit output, a tensor of 16-bit input, or hundreds of taps) values are floats
// on the same scale, except that 16-bit samples keep theirs. They sum differences from the first tap, which
// keeps flat areas flat, with Kahan's compensation and no fused multiply-add: the same bytes everywhere.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "common/exec/chain.hpp"
#include "kernels/geometry/resample/taps.hpp"

namespace hipcv::resample {

inline constexpr int kFineBits = 14;
inline constexpr int kByteToFine = kFineBits - 8;
inline constexpr int kFactorBits = 13;

/// How a 16-bit word of the input becomes a value: `min(word >> down, limit) << up`.
struct WordCoding {
  int down = 0;
  int limit = 0;
  int up = 0;

  constexpr int operator()(int word) const { return clamped(word >> down, 0, limit) << up; }
};

/// One output component from the pass's first three slots.
struct MixRow {
  std::array<int, 3> factors{};
  int offset = 0;  ///< With the rounding
  std::array<float, 3> float_factors{};
  float float_offset = 0;

  constexpr int operator()(int a, int b, int c) const {
    return clamped((factors[0] * a + factors[1] * b + factors[2] * c + offset) >> kFactorBits, -32768, 32767);
  }
  constexpr float operator()(float a, float b, float c) const {
    return float_factors[0] * a + float_factors[1] * b + float_factors[2] * c + float_offset;
  }
};

/// From a value to a tensor's number.
struct Normalizer {
  static constexpr float kWhite = 255 << kByteToFine;

  float gain = 0;
  float bias = 0;

  constexpr float operator()(float value) const { return clamped(value, 0.0F, float{kWhite}) * gain + bias; }
};

/// A plane of the input, read as pixels of `channels` samples.
struct Source {
  static constexpr int kUnused = -1;

  int plane = 0;
  int channels = 0;
  int group = 0;
  std::array<int, kMaxComponents> slots{kUnused, kUnused, kUnused, kUnused};  ///< Where each channel goes
};

/// Input components that lie on one grid, and so share their taps. Their slots are adjacent.
struct Group {
  int first_slot = 0;
  int slots = 0;
  Taps rows;  ///< These two cover the picture, not the border
  Taps columns;
};

/// The making of the output components that lie on one grid. Filtered inputs go into numbered slots.
/// Component `first + i` is then `mix[i]` of them, or with no mix just slot i. Slot 3 is alpha.
struct Pass {
  int first = 0;
  int colors = 0;
  Size grid;
  int shift_y = 0;
  Rect picture;  ///< The part of the grid that is not border
  int slots = 0;
  std::vector<Source> sources;
  std::vector<Group> groups;
  std::vector<MixRow> mix;

  bool filters_alpha() const { return slots > kAlpha; }
};

struct Recipe {
  Layout in;
  Layout out;
  bool uses_floats = false;
  WordCoding input_words;
  int output_shift = 0;  ///< The fractional bits of a value, as an output sample sees it
  bool normalizes = false;
  std::array<Normalizer, 3> normalizers;
  std::array<int, kMaxComponents> border{};  ///< Values
  std::vector<Pass> passes;

  /// Whether each plane of bytes goes to its like, with no border, by pairs of taps.
  bool is_plane_to_plane() const;

  // These two are for such a recipe.
  const Pass& pass_of_plane(int plane) const { return plane == 0 ? passes.front() : passes.back(); }
  std::uint32_t padding_bits() const;  ///< Those of a pixel that are always set

  // These two are for the host's stages.
  Stage::Traits stage_traits() const;
  Rows input_rows(Rows rows) const;
};

/// An opaque alpha's value.
inline constexpr int kOpaque = 255 << kByteToFine;

Recipe make_recipe(const Params& params, const Layout& in, const Layout& out);

OwnedStage host_stage(const Recipe& recipe, simd::Target target);
HIPCV_DEVICE_FACTORY Planned device_kernel(const Recipe& recipe, gpu::Stream& stream);

}  // namespace hipcv::resample

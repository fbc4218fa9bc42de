// The exact arithmetic of a resampling. Both back ends follow it, and so give the same bytes.
//
// Between steps a sample is a "fine" value, or just "value": signed 16-bit fixed point with full scale at
// about 2^14, which leaves room for any filter's overshoot. Each filter pass, and the matrix, rounds to that
// once. Where 14 bits are too few (16-bit output, a tensor of 16-bit input, or hundreds of taps), values are
// floats on the same scale, except that 16-bit samples keep their own scale. Float filters sum differences
// from the first tap, which keeps flat areas flat. They use Kahan summation and no fused multiply-add, so
// every processor gives the same bytes.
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

/// A row of the colour matrix, which computes one output component from the pass's first three slots.
struct MixRow {
  std::array<int, 3> factors{};
  int offset = 0;  ///< Includes the rounding term
  std::array<float, 3> float_factors{};
  float float_offset = 0;

  constexpr int operator()(int a, int b, int c) const {
    return clamped((factors[0] * a + factors[1] * b + factors[2] * c + offset) >> kFactorBits, -32768, 32767);
  }
  constexpr float operator()(float a, float b, float c) const {
    return float_factors[0] * a + float_factors[1] * b + float_factors[2] * c + float_offset;
  }
};

/// Converts a fine value to a tensor element.
struct Normalizer {
  static constexpr float kWhite = 255 << kByteToFine;

  float gain = 0;
  float bias = 0;

  constexpr float operator()(float value) const { return clamped(value, 0.0F, float{kWhite}) * gain + bias; }
};

/// Returns what ordered dithering adds to a value before `shift` bits of it are rounded off, for a shift from
/// 1 to 6. It is an 8x8 Bayer matrix, and changes no value that has no fraction.
constexpr int dither_offset(int x, int y, int shift) {
  int rank = 0;
  for (int bit = 0; bit < 3; ++bit) rank = rank << 2 | ((x ^ y) >> bit & 1) << 1 | (y >> bit & 1);
  return (rank >> (kByteToFine - shift)) - (1 << shift >> 1);
}

/// A plane of the input, read as pixels of `channels` samples.
struct Source {
  static constexpr int kUnused = -1;

  int plane = 0;
  int channels = 0;
  int group = 0;
  std::array<int, kMaxComponents> slots{kUnused, kUnused, kUnused, kUnused};  ///< Each channel's slot
};

/// Input components that lie on one grid, and so share their taps. Their slots are adjacent.
struct Group {
  int first_slot = 0;
  int slots = 0;
  Taps rows;  ///< `rows` and `columns` cover the picture, but not the border.
  Taps columns;
};

/// A pass computes the output components that lie on one grid. Filtered inputs go into numbered slots.
/// Component `first + i` is then `mix[i]` applied to the slots, or slot i if `mix` is empty. Slot 3 is alpha.
/// Unless both sides are packed RGB, alpha has a pass of its own, which comes last.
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
  Frame in_shape;  ///< This is the shape of `in`, unless keep_only_tapped_samples() has changed it.
  bool uses_floats = false;
  WordCoding input_words;
  int output_shift = 0;  ///< The right shift that converts a value to an output sample
  bool normalizes = false;
  bool dithers = false;
  /// The weights are coarse, and the vertical filter's results are rounded to bytes, so that the host can
  /// work in 8-bit lanes. It is set only for 8-bit YUV or grey on both sides, with no alpha, mix or border.
  bool is_coarse = false;
  std::array<Normalizer, 3> normalizers;
  std::array<int, kMaxComponents> border{};  ///< The border colour, as fine values
  std::vector<Pass> passes;

  /// Returns whether input and output have one 8-bit format, with no mix, no border and at most two taps.
  bool is_plane_to_plane() const;

  // The next two functions require is_plane_to_plane().
  const Pass& pass_of_plane(int plane) const { return plane == 0 ? passes.front() : passes.back(); }
  std::uint32_t padding_bits() const;  ///< Returns the bits of an output pixel that are always set.

  // The host's stages take their traits and input rows from the next two functions.
  Stage::Traits stage_traits() const;
  Rows input_rows(Rows rows) const;
};

/// The fine value of opaque alpha.
inline constexpr int kOpaque = 255 << kByteToFine;

Recipe make_recipe(const Params& params, const Layout& in, const Layout& out);

/// Returns the fine value of the nearest byte. A tie goes down, which offsets the later roundings, whose ties
/// go up.
constexpr int rounded_to_byte(int value) {
  return clamped(round_shift(value - 1, kByteToFine), 0, 255) << kByteToFine;
}

/// Changes a recipe so that its input holds only the samples that its taps read, and returns those. It does
/// nothing, and returns nothing, unless the taps skip enough of the input.
std::optional<SampleMap> keep_only_tapped_samples(Recipe& recipe);

/// The base of the host's stages.
class ResamplingStage : public Stage {
 public:
  Rows input_rows(Rows rows, int /*input_height*/) const final { return recipe_.input_rows(rows); }
  std::optional<Narrowed> narrowed(const SampleMap& wanted) const final;
  std::optional<DeviceStep> on_device() const final;

 protected:
  ResamplingStage(const Recipe& recipe, simd::Target target)
      : Stage(recipe.stage_traits()), recipe_(recipe), target_(target) {}

  const Recipe& recipe() const { return recipe_; }

 private:
  Recipe recipe_;
  simd::Target target_;
};

OwnedStage host_stage(const Recipe& recipe, simd::Target target);
HIPCV_DEVICE_FACTORY Planned device_kernel(const Recipe& recipe, gpu::Stream& stream);

}  // namespace hipcv::resample

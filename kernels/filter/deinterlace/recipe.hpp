// What both back ends follow to deinterlace one plane.
#pragma once

#include "common/exec/stage.hpp"
#include "kernels/filter/deinterlace/deinterlace.hpp"

namespace hipcv::deinterlace {

// A tap is a row that an output row is made from. These are their indices.
inline constexpr int kAbove = 0;  ///< The first four are the field's own, at 1 and 3 rows from the output's.
inline constexpr int kBelow = 1;
inline constexpr int kFarAbove = 2;
inline constexpr int kFarBelow = 3;
inline constexpr int kEarlier = 4;  ///< This field and the next each have two taps, at rows -1 and 1.
inline constexpr int kLater = 6;
inline constexpr int kBefore = 8;  ///< This field and the next each have five, at rows -4, -2, 0, 2 and 4.
inline constexpr int kAfter = 13;

inline constexpr int kSimpleTaps = 4;  ///< `bob` and `blend` use only these.
inline constexpr int kAdaptiveTaps = 18;

// Weights are in 64ths, which keeps a sum of 8-bit samples within 16 bits. Each applies to a pair of rows.
inline constexpr int kWeightBits = 6;
inline constexpr int kBlendWeight = 16;
inline constexpr int kBobNear = 40;
inline constexpr int kBobFar = -8;
inline constexpr int kCoarseNear = 34;  ///< The three-field filter takes coarse detail from the field itself.
inline constexpr int kCoarseFar = -2;
inline constexpr int kFineMiddle = 11;  ///< It takes fine detail from the mean of the adjacent fields.
inline constexpr int kFineNear = -15;
inline constexpr int kFineFar = 4;

struct Recipe {
  Method method;
  View earlier;  ///< These four planes hold the fields that Fields describes.
  View before;
  View after;
  View later;
  int height;         ///< This is the output's height.
  int parity;         ///< The field has the output's even rows (0) or its odd rows (1).
  int row_shift;      ///< This is 1 if a plane holds a single field, and 0 if it holds two.
  bool is_one_sided;  ///< `before` and `after` are one field, so their difference says nothing about motion.
  int low_padding;    ///< PlaneSpec explains this and `max_value`.
  int max_value;

  constexpr int near_weight() const { return method == Method::blend ? kBlendWeight : kBobNear; }
  constexpr int far_weight() const { return method == Method::blend ? kBlendWeight : kBobFar; }

  constexpr bool copies_row(int y) const {
    return height == 1 || (method != Method::blend && (y & 1) == parity);
  }

  /// Returns the index in an input plane of frame row `y`, or of the nearest row of the same field.
  constexpr int stored_row(int y) const {
    const int last = height - 1;
    return (y < 0 ? y & 1 : y > last ? last - ((y - last) & 1) : y) >> row_shift;
  }

  /// Returns a tap of output row `y`. `own` is the plane that holds the field. For `blend`, both far taps are
  /// row `y` itself.
  constexpr const std::uint8_t* tap_row(const View& own, int tap, int y) const {
    if (tap >= kAfter) return after.row(stored_row(y + 2 * (tap - kAfter) - 4));
    if (tap >= kBefore) return before.row(stored_row(y + 2 * (tap - kBefore) - 4));
    const int side = tap % 2 == 0 ? -1 : 1;
    if (tap >= kLater) return later.row(stored_row(y + side));
    if (tap >= kEarlier) return earlier.row(stored_row(y + side));
    const int row = y + side * (tap < kFarAbove ? 1 : method == Method::blend ? 0 : 3);
    return (row & 1) == parity ? own.row(stored_row(row)) : after.row(stored_row(row));
  }
};

/// The stage refers to the recipe, and so lasts for only one frame.
inline simd::Dispatch<OwnedStage(const Recipe& recipe, const View& shape)> host_stage;

using PlaneKernel = std::shared_ptr<const KernelWith<const Recipe&>>;
HIPCV_DEVICE_FACTORY PlaneKernel device_kernel(gpu::Stream& stream);

}  // namespace hipcv::deinterlace

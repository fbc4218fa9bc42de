// Makes a whole frame from one field of interlaced video and the fields around it in time.
//
// `bob` and `adaptive` keep the field's rows, and estimate the rows between them. `bob` interpolates
// vertically. `adaptive` follows the method of FFmpeg's bwdif. It adds fine vertical detail from the adjacent
// fields, as in Weston's three-field filter. It then holds the estimate near the mean of those two fields:
// the less the picture moves, the nearer. `blend` weaves the field with the next one, and smooths that
// vertically.
//
// Beyond the top or bottom, a field repeats its nearest row. A plane with only one row is copied.
#pragma once

#include "common/exec/kernel.hpp"

namespace hipcv::deinterlace {

inline constexpr FormatList kFormats = kPlanewiseFormats;

enum class Method : std::uint8_t { adaptive, bob, blend };

struct Params {
  Method method = Method::adaptive;
};

/// Returns how many fields a method may read on each side of the one that it completes.
constexpr int field_reach(Method method) {
  return method == Method::adaptive ? 2 : method == Method::blend ? 1 : 0;
}

/// Says which field the kernel's input holds, and where the fields around it are. Each frame has the input's
/// layout, and may be the input itself. A frame is empty if there is no such field. The field on the other
/// side then stands in for it, and if both are absent the method is `bob`.
struct Fields {
  bool is_bottom = false;
  Frame earlier{};  ///< This holds the field two before, which has the same rows.
  Frame before{};   ///< This holds the previous field, which has the other rows.
  Frame after{};
  Frame later{};
};

/// An input frame has two interleaved fields, or, if `in` is half as high as `out` (rounded up), one field.
PlannedWith<const Fields&> plan(const Params& params, const Layout& in, const Layout& out,
                                const Executor& executor);

}  // namespace hipcv::deinterlace

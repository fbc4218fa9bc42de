// Chooses the kernels that take a frame from any format, size and light to any other, and chains them:
//
//     unpack -> resample -> convert the light -> resample to the output's format -> pack
//
// Most conversions need only one of these. Light is converted at the output's size and subsampling.
#pragma once

#include "kernels/color/convert/convert.hpp"
#include "kernels/geometry/resample/resample.hpp"

namespace hipcv::convert {

/// Returns whether resample::plan() takes this format as it is.
inline bool resampler_takes(Format format) { return describe(format).is_planewise() || is_common(format); }

/// Does what resample::plan() does, for any formats and light, and weighs colour by alpha. `params` has the
/// last word on dithering. Its chroma interpolation is not used.
Planned plan_route(const Params& params, resample::Params job, const Layout& in, const Layout& out,
                   const Executor& executor);

}  // namespace hipcv::convert

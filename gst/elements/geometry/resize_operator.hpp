// The operator behind hipcvresize and hipcvconvertscale, which differ only in their defaults.
#pragma once

#include "gst/base/filter.hpp"
#include "gst/elements/geometry/resize_properties.hpp"

namespace hipcv::gst {

struct ResizeOperator : Operator, resize::Params {
  bool adds_borders = true;  ///< Without this, a letterbox is stretched to fill the output.

  resize::Params params() const {
    resize::Params chosen = *this;
    if (!adds_borders && fit == resize::Fit::letterbox) chosen.fit = resize::Fit::stretch;
    return chosen;
  }

  std::string warning() const override { return resize_warning(*this); }

  Output describe_output(const Layout& in, const Layout* out) const override {
    Output output{resize::kFormats,
                  {.any_format = true,
                   .sizing = Sizing::scaled,
                   .prefers_square_pixels = is_for_viewing || fit != resize::Fit::stretch,
                   .is_for_viewing = is_for_viewing}};
    if (out == nullptr) return output;
    const Rect place = resize::placement(params(), in, *out);
    output.is_identity =
        same_pixels(convert::as_converted(in, *out, tone_mapping), *out) && place == out->bounds();
    output.geometry = Matrix3::placing(in.size(), place);
    return output;
  }

  PlannedProcessor plan(const Layout& in, const Layout& out, const Executor& executor) const override {
    return make_processor(resize::plan(params(), in, out, executor));
  }
};

}  // namespace hipcv::gst

// gst-launch-1.0 videotestsrc ! hipcvrotate angle=15 ! fakesink
#include "kernels/geometry/rotate/rotate.hpp"

#include "gst/base/filter.hpp"
#include "gst/elements/border_properties.hpp"

namespace hipcv::gst {
namespace {

struct Rotate final : Operator, rotate::Params {
  using Params = rotate::Params;

  static constexpr About kAbout{"hipcvrotate", "GstHipCvRotate", "Rotate", "Filter/Effect/Video",
                                "Rotates video by any angle about its centre"};

  static Properties properties() {
    return Properties{number("angle", &Params::angle, -G_MAXFLOAT, G_MAXFLOAT,
                             "Angle of rotation, in degrees anticlockwise"),
                      number("shift-x", &Params::shift_x, -warp::kFarthest, warp::kFarthest,
                             "Output pixels to move the picture right, after rotating it"),
                      number("shift-y", &Params::shift_y, -warp::kFarthest, warp::kFarthest,
                             "Output pixels to move the picture down, after rotating it"),
                      flag("expand", &Params::expand,
                           "Enlarge the output to hold the whole rotated picture. Its size then changes with "
                           "the angle")} +
           sampling_properties();
  }

  Output describe_output(const Layout& in, const Layout* out) const override {
    const std::optional flip = rotate::as_flip(*this);
    Output output{.formats = rotate::kFormats,
                  .caps = {.sizing = expand && !flip ? Sizing::at_least : Sizing::kept,
                           .only_progressive = true,
                           .transposes = flip && flip->transposes},
                  .border = border,
                  .size = rotate::output_size(*this, in.size(), in.pixel_aspect)};
    if (out == nullptr) return output;
    output.geometry = rotate::geometry(*this, in, out->size());
    output.is_identity = in.size() == out->size() && output.geometry == Matrix3{};
    return output;
  }

  PlannedProcessor plan(const Layout& in, const Layout& out, const Executor& executor) const override {
    return make_processor(rotate::plan(*this, in, out, executor));
  }
};

const Registration kRotateElement(register_element<Rotate>);

}  // namespace
}  // namespace hipcv::gst

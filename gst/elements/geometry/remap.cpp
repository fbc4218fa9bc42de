// gst-launch-1.0 videotestsrc ! hipcvremap calibration=camera.yml alpha=1 ! fakesink
#include "kernels/geometry/remap/remap.hpp"

#include "gst/base/filter.hpp"
#include "gst/elements/border_properties.hpp"

namespace hipcv::gst {
namespace {

struct Remap final : Operator, warp::Params, remap::Source {
  static constexpr About kAbout{"hipcvremap", "GstHipCvRemap", "Remap", "Filter/Effect/Video",
                                "Corrects a lens from its calibration, or applies any map; boxes follow"};

  std::shared_ptr<const remap::Built> built;  ///< Only the copy from loaded() has this

  static Properties properties() {
    const GType model = enum_type("GstHipCvLensModel", {{"auto", "What the file says, or else pinhole"},
                                                        {"pinhole", "OpenCV's usual model"},
                                                        {"fisheye", "OpenCV's fisheye model"}});
    const GType type =
        enum_type("GstHipCvMapType", {{"absolute", "Input pixels"},
                                      {"absolute-normalized", "From -1 to 1 across the input"},
                                      {"relative-normalized", "Offsets, in input widths and heights"}});
    return Properties{
               text("calibration", &Source::calibration,
                    "A camera's calibration file: YAML, JSON or XML, from OpenCV, ROS, Kalibr or Gyroflow"),
               text("camera", &Source::camera,
                    "Which of the file's cameras, if it has several: such as cam0, left or 1"),
               choice("model", &Source::model, model, "The calibration's lens model"),
               number("alpha", &Source::alpha, -1, 1,
                      "From 0 (no empty margins) to 1 (the whole picture), as in OpenCV; -1 keeps the camera "
                      "matrix"),
               text("map", &Source::map,
                    "In place of a calibration, a .npy file of H x W x 2 float32: where each output pixel "
                    "looks"),
               choice("map-type", &Source::map_type, type, "What the map's numbers mean"),
               flag("align-corners", &Source::align_corners,
                    "A normalised map reaches to the centres of the edge pixels, not their outer edges")} +
           sampling_properties();
  }

  Status check() const override { return remap::check(*this); }

  Output describe_output(const Layout& in, const Layout* /*out*/) const override {
    return {.formats = remap::kFormats,
            .caps = {.sizing = is_empty() ? Sizing::kept : Sizing::suggested, .only_progressive = true},
            .border = border,
            .size = in.width > 0 ? remap::natural_size(*this, built.get(), in.size()) : Size{},
            .is_identity = is_empty(),
            .pixel_map = built ? built->positions : nullptr};
  }

  Result<std::shared_ptr<const Operator>> loaded(const Layout& in, const Layout& out) const override {
    if (is_empty()) return nullptr;
    const auto next = remap::load(*this, built.get(), in, out);
    HIPCV_TRY(next);
    auto ready = std::make_shared<Remap>(*this);
    ready->built = *next;
    return ready;
  }

  PlannedProcessor plan(const Layout& in, const Layout& out, const Executor& executor) const override {
    return make_processor(warp::plan(*this, built->positions, in, out, executor));
  }
};

const Registration kRemapElement(register_element<Remap>);

}  // namespace
}  // namespace hipcv::gst

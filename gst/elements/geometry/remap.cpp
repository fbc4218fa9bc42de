// gst-launch-1.0 videotestsrc ! hipcvremap calibration=camera.yml alpha=1 ! fakesink
#include "kernels/geometry/remap/remap.hpp"

#include "gst/base/filter.hpp"
#include "gst/elements/border_properties.hpp"

namespace hipcv::gst {
namespace {

struct Remap final : Operator, warp::Params, remap::Source {
  static constexpr About kAbout{"hipcvremap", "GstHipCvRemap", "Remap", "Filter/Effect/Video",
                                "Corrects a lens from its calibration, or applies any map; boxes follow"};

  std::shared_ptr<const remap::Built> built;  ///< Only once loaded()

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
  FormatList formats() const override { return remap::kFormats; }
  CapsRule caps_rule() const override {
    return {.sizing = is_empty() ? Sizing::kept : Sizing::suggested, .only_progressive = true};
  }
  Size output_size(Size in, double /*pixel_aspect*/) const override {
    return remap::natural_size(*this, built.get(), in);
  }

  Result<std::shared_ptr<const Operator>> loaded(const Layout& in, const Layout& out) const override {
    if (is_empty()) return nullptr;
    const auto next = remap::load(*this, built.get(), in, out);
    HIPCV_TRY(next);
    auto ready = std::make_shared<Remap>(*this);
    ready->built = *next;
    return ready;
  }

  bool is_identity(const Layout& /*in*/, const Layout& /*out*/) const override { return is_empty(); }
  std::shared_ptr<const PixelMap> pixel_map() const override { return built ? built->positions : nullptr; }

  Planned plan(const Layout& in, const Layout& out, const Executor& executor) const override {
    return warp::plan(*this, built->positions, in, out, executor);
  }
};

const Registration kRemapElement(register_element<Remap>);

}  // namespace
}  // namespace hipcv::gst

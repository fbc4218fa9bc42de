// gst-launch-1.0 videotestsrc ! hipcvremap calibration=camera.yml alpha=1 ! fakesink
#include "kernels/geometry/remap/remap.hpp"

#include "gst/base/filter.hpp"
#include "gst/elements/border_properties.hpp"

namespace hipcv::gst {
namespace {

struct Remap final : Operator, warp::Params, remap::Source {
  static constexpr About kAbout{
      "hipcvremap", "GstHipCvRemap", "Remap", "Filter/Effect/Video",
      "Corrects lens distortion from a calibration file, or moves pixels as a map file says"};

  std::shared_ptr<const remap::Built> built;  ///< Only the copy from loaded() has this

  static Properties properties() {
    const GType model = enum_type(
        "GstHipCvLensModel", {{"auto", "The model that the file names, or else pinhole"},
                              {"pinhole", "OpenCV's standard model, with radial and tangential distortion"},
                              {"fisheye", "OpenCV's fisheye model"}});
    const GType type = enum_type(
        "GstHipCvMapType", {{"absolute", "Positions in the input, in pixels"},
                            {"absolute-normalized", "Positions from -1 to 1 across the input"},
                            {"relative-normalized",
                             "Offsets from each pixel's own position, as fractions of the input's size"}});
    return Properties{
               text("calibration", &Source::calibration,
                    "Path of a camera calibration file: YAML, JSON or XML, from OpenCV, ROS, Kalibr or "
                    "Gyroflow"),
               text("camera", &Source::camera,
                    "Which camera to use if the calibration file has several, such as cam0, left or 1"),
               choice("model", &Source::model, model, "Lens model of the calibration"),
               number("alpha", &Source::alpha, -1, 1,
                      "How much of the corrected picture to show, from 0 (zoom in until no margin is empty) "
                      "to 1 (all of it), as OpenCV's alpha or fisheye balance (-1 = keep the camera matrix)"),
               text("map", &Source::map,
                    "Instead of a calibration: the path of a .npy file of H x W x 2 float32, with the input "
                    "position (x, y) of each output pixel"),
               choice("map-type", &Source::map_type, type, "What the numbers in the map file mean"),
               flag("align-corners", &Source::align_corners,
                    "With a normalised map-type: the ends of the range are the centres of the edge pixels, "
                    "not their outer edges")} +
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

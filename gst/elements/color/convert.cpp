// gst-launch-1.0 videotestsrc ! hipcvconvert ! video/x-raw,format=GRAY8 ! fakesink
#include "kernels/color/convert/convert.hpp"

#include "gst/base/filter.hpp"
#include "gst/elements/color/convert_properties.hpp"

namespace hipcv::gst {
namespace {

struct Convert final : Operator, convert::Params {
  static constexpr About kAbout{
      "hipcvconvert", "GstHipCvConvert", "Convert", "Filter/Converter/Video",
      "Converts video to the pixel format and colorimetry that downstream asks for, as videoconvert does, "
      "and also converts between HDR and SDR and between colour gamuts"};

  static Properties properties() {
    return Properties{chroma_interpolation_property(&Params::chroma_interpolation)} +
           light_properties(&Params::tone_mapping, &Params::dither);
  }

  Output describe_output(const Layout& in, const Layout* out) const override {
    return {
        .formats = convert::kFormats,
        .caps = {.any_format = true},
        .is_identity = out != nullptr && same_pixels(convert::as_converted(in, *out, tone_mapping), *out)};
  }

  PlannedProcessor plan(const Layout& in, const Layout& out, const Executor& executor) const override {
    return make_processor(convert::plan(*this, in, out, executor));
  }
};

const Registration kConvertElement(register_element<Convert>);

}  // namespace
}  // namespace hipcv::gst

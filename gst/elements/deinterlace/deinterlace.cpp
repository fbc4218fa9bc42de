// gst-launch-1.0 videotestsrc ! hipcvdeinterlace mode=interlaced fields=first ! fakesink
#include "kernels/filter/deinterlace/deinterlace.hpp"

#include "common/exec/roi.hpp"
#include "gst/elements/deinterlace/field_filter.hpp"

namespace hipcv::gst {
namespace {

/// Passes on a mixed stream's progressive frames. Its kernel copies those that downstream could not read.
struct ProgressiveProcessor final : ProcessorWith<> {
  Effect begin(const FrameContext& /*frame*/) override { return Effect::none; }
  Status run(std::span<const Frame> in, const Frame& out) override { return kernel->run(in[0], out); }
};

struct Deinterlace final : Operator, deinterlace::Params {
  using BaseClass = FieldFilter;

  static constexpr About kAbout{"hipcvdeinterlace", "GstHipCvDeinterlace", "Deinterlace",
                                "Filter/Effect/Video/Deinterlace",
                                "Deinterlaces video, and passes progressive frames through unchanged"};

  enum class Shown : std::uint8_t { all, first };
  enum class Mode : std::uint8_t { automatic, interlaced, disabled };

  Shown fields = Shown::all;
  Mode mode = Mode::automatic;

  static Properties properties() {
    const GType methods = enum_type("GstHipCvDeinterlaceMethod",
                                    {{"adaptive",
                                      "Keep full detail where the picture is still, and interpolate where it "
                                      "moves (two fields of latency)"},
                                     {"bob", "Interpolate within each field (no latency)"},
                                     {"blend", "Mix each field with the next (one field of latency)"}});
    const GType shown = enum_type("GstHipCvDeinterlaceFields",
                                  {{"all", "Every field, which doubles the frame rate"},
                                   {"first", "The first field of each frame, which keeps the frame rate"}});
    const GType modes =
        enum_type("GstHipCvDeinterlaceMode",
                  {{"auto", "Every frame of an interlaced stream, and the flagged frames of a mixed one"},
                   {"interlaced", "Every frame, for streams that wrongly claim to be progressive"},
                   {"disabled", "No frames"}});
    return {choice("method", &Deinterlace::method, methods, "How each field's missing rows are filled in"),
            choice("fields", &Deinterlace::fields, shown, "Which fields become output frames"),
            choice("mode", &Deinterlace::mode, modes, "Which frames are deinterlaced")};
  }

  bool changes(const Layout& in) const {
    return mode == Mode::interlaced || (mode == Mode::automatic && in.interlaced);
  }

  Output describe_output(const Layout& in, const Layout* /*out*/) const override {
    const Deinterlacing which = mode == Mode::automatic    ? Deinterlacing::marked
                                : mode == Mode::interlaced ? Deinterlacing::forced
                                                           : Deinterlacing::disabled;
    return {.formats = deinterlace::kFormats,
            .caps = {.deinterlacing = which, .doubles_rate = fields == Shown::all},
            .may_forward_input = mode == Mode::automatic,
            .is_identity = !changes(in)};
  }

  PlannedProcessor plan(const Layout& in, const Layout& out, const Executor& executor) const override {
    if (!changes(in)) return make_processor<ProgressiveProcessor>(Planned(copy_kernel(in, executor)));
    return FieldFilter::processor_for(deinterlace::plan(*this, in, out, executor));
  }
};

const Registration kDeinterlaceElement(register_element<Deinterlace>);

}  // namespace
}  // namespace hipcv::gst

// gst-launch-1.0 videotestsrc ! imagefreeze num-buffers=2 ! hipcvcomposite name=mix ! hipcvmotion
//     ! hipcvboxes ! identity drop-buffer-flags=discont ! fakesink
//     videotestsrc num-buffers=2 pattern=ball background-color=0
//     ! video/x-raw,format=BGRA,framerate=25/1 ! mix.
#include "kernels/analysis/motion/motion.hpp"

#include "common/exec/roi.hpp"
#include "gst/base/detections/details.hpp"
#include "gst/base/detections/selection.hpp"
#include "gst/base/filter.hpp"

namespace hipcv::gst {
namespace {

struct MotionSettings : motion::Params {
  std::string label = "motion";
};

/// Counts the breaks in the stream, after each of which a background is of no use.
struct StreamBreaks final : StreamState {
  std::uint64_t count = 0;

  void interrupt(GstEventType /*cause*/) override { ++count; }
};

class MotionProcessor final : public Processor {
 public:
  MotionProcessor(std::unique_ptr<motion::Detector> detector, SharedKernel copy)
      : detector_(std::move(detector)), copy_(std::move(copy)) {}

  Effect begin(const FrameContext& frame) override {
    const std::uint64_t breaks = frame.element.state<StreamBreaks>().count;
    if (std::exchange(breaks_, breaks) != breaks) detector_->restart();
    params_ = frame.settings.as<motion::Params>();
    return Effect::read_only;
  }

  Status run(std::span<const Frame> in, const Frame& out) override {
    Result<std::vector<RectF>> boxes = detector_->detect(in[0], params_);
    HIPCV_TRY(boxes);
    boxes_ = std::move(*boxes);
    return copy_->run(in[0], out);
  }

  void end(const FrameContext& frame, GstBuffer* output) override {
    if (boxes_.empty()) return;
    const Size size = frame.layout().size();
    const std::string& label = frame.settings.as<MotionSettings>().label;
    Detections all = received_detections(frame.element, output, size);
    for (const RectF& box : boxes_) {
      if (std::optional<Region> region =
              add_detection(output, RectF::of(box.pixels()), label, std::nullopt)) {
        region->uncut = guess_uncut(region->exact, size);
        all.regions.push_back(*region);
      }
    }
    record_detections(all, output, size);
  }

 private:
  std::unique_ptr<motion::Detector> detector_;
  SharedKernel copy_;
  std::uint64_t breaks_ = 0;
  motion::Params params_;
  std::vector<RectF> boxes_;
};

struct MotionDetection final : Operator, MotionSettings {
  static constexpr About kAbout{
      "hipcvmotion", "GstHipCvMotion", "Motion detection", "Filter/Analyzer/Video",
      "Finds moving areas in the video of a fixed camera, and attaches a detection for each"};

  static Properties properties() {
    return {number("threshold", &Params::threshold, 1, 255,
                   "How much a pixel's brightness must differ from the background to count as moving, in "
                   "8-bit levels. Noisy areas raise their own threshold"),
            number("history", &Params::history, 2, motion::kMaxHistory,
                   "Length of the background's memory, in frames. An object that stays still becomes "
                   "background within this time"),
            number("min-area", &Params::min_area, 0, kMaxFrameSide * kMaxFrameSide,
                   "Smallest moving area that gives a detection, in pixels of the input frame"),
            text("label", &MotionSettings::label, "Label to give the detections")};
  }

  bool reuses_kernels() const override { return true; }

  Output describe_output(const Layout& /*in*/, const Layout* /*out*/) const override {
    return {.formats = motion::kFormats, .may_forward_input = true};
  }

  PlannedProcessor plan(const Layout& in, const Layout& /*out*/, const Executor& executor) const override {
    Result<std::unique_ptr<motion::Detector>> detector = motion::plan(in, executor);
    HIPCV_TRY(detector);
    return std::unique_ptr<Processor>(
        std::make_unique<MotionProcessor>(std::move(*detector), copy_kernel(in, executor)));
  }
};

const Registration kMotionElement(register_element<MotionDetection>);

}  // namespace
}  // namespace hipcv::gst

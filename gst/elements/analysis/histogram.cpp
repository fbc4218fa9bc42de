// gst-launch-1.0 videotestsrc ! hipcvhistogram bins=32 draw=true ! fakesink
#include "gst/base/roi_operator.hpp"
#include "kernels/analysis/statistics/statistics.hpp"

namespace hipcv::gst {
namespace {

GstStructure* structure_of(const statistics::Channel& channel) {
  GstStructure* fields = gst_structure_new(
      "channel", "name", G_TYPE_STRING, std::string(1, channel.name).c_str(), "samples", G_TYPE_UINT,
      channel.samples, "min", G_TYPE_INT, channel.min, "max", G_TYPE_INT, channel.max, "mean", G_TYPE_DOUBLE,
      channel.mean, "deviation", G_TYPE_DOUBLE, channel.deviation, nullptr);
  GValue counts = G_VALUE_INIT;
  gst_value_array_init(&counts, channel.counts.size());
  for (const std::uint32_t count : channel.counts) {
    GValue item = G_VALUE_INIT;
    g_value_set_uint(g_value_init(&item, G_TYPE_UINT), count);
    gst_value_array_append_and_take_value(&counts, &item);
  }
  gst_structure_take_value(fields, "counts", &counts);
  return fields;
}

struct HistogramSettings : RoiSettings, statistics::Params {
  bool posts_messages = true;
};

struct HistogramProcessor final : ProcessorWith<std::span<const Rect>, std::vector<statistics::Channel>&> {
  std::vector<Rect> rois;
  std::vector<statistics::Channel> channels;

  Effect begin(const FrameContext& frame) override {
    const auto& settings = frame.settings.as<HistogramSettings>();
    rois = settings.rois_in(frame);
    return settings.draw ? Effect::in_place : Effect::read_only;
  }

  Status run(std::span<const Frame> in, const Frame& out) override {
    return kernel->run(in[0], out, rois, channels);
  }

  void end(const FrameContext& frame, GstBuffer* output) override {
    const auto& settings = frame.settings.as<HistogramSettings>();
    GValue list = G_VALUE_INIT;
    gst_value_array_init(&list, kMaxComponents);
    for (const statistics::Channel& channel : channels) append_structure(&list, structure_of(channel));
    GstStructure* fields = replace_custom_meta(output, kHistogramMeta);
    gst_structure_set(fields, "bins", G_TYPE_INT, settings.bins, "pts", G_TYPE_UINT64, output->pts, nullptr);
    gst_structure_take_value(fields, "channels", &list);
    if (!settings.posts_messages) return;
    GstStructure* report = gst_structure_copy(fields);
    gst_structure_set_name(report, "hipcvhistogram");
    GstElement* element = frame.element.element();
    gst_element_post_message(element, gst_message_new_element(GST_OBJECT(element), report));
  }
};

struct Histogram final : Operator, HistogramSettings {
  static constexpr About kAbout{
      "hipcvhistogram", "GstHipCvHistogram", "Histogram", "Filter/Analyzer/Video",
      "Measures each channel's histogram, minimum, maximum, mean and standard deviation"};

  static Properties properties() {
    return Properties{
               number("bins", &Params::bins, 1, statistics::kMaxBins,
                      "Number of bins, which together cover every value that the format can hold"),
               flag("post-messages", &Histogram::posts_messages,
                    "Post each frame's results on the bus, as an element message named hipcvhistogram"),
               flag("draw", &Params::draw,
                    "Draw the histograms in the frame's bottom left corner. A bar's height follows the "
                    "square root of its count")} +
           roi_properties();
  }

  Status check() const override { return check_roi(); }

  Output describe_output(const Layout& /*in*/, const Layout* /*out*/) const override {
    return {.formats = statistics::kFormats, .may_forward_input = true};
  }

  PlannedProcessor plan(const Layout& in, const Layout& /*out*/, const Executor& executor) const override {
    return make_processor<HistogramProcessor>(statistics::plan(*this, in, executor));
  }
};

const Registration kHistogramElement(register_element<Histogram>);

}  // namespace
}  // namespace hipcv::gst

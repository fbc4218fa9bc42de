// gst-launch-1.0 videotestsrc ! hipcvhistogram bins=32 draw=true ! fakesink
#include "gst/base/area_settings.hpp"
#include "gst/base/filter.hpp"
#include "gst/base/meta/metas.hpp"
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

struct Histogram final : Operator, AreaSettings, statistics::Params {
  static constexpr About kAbout{"hipcvhistogram", "GstHipCvHistogram", "Histogram", "Filter/Analyzer/Video",
                                "Measures each channel's histogram, range, mean and deviation"};

  bool posts_messages = true;

  static Properties properties() {
    return Properties{
               number("bins", &Params::bins, 1, statistics::kMaxBins,
                      "How many bins share out a sample's values"),
               flag("post-messages", &Histogram::posts_messages, "Post each frame's results on the bus"),
               flag("draw", &Params::draw, "Draw the histograms on the frame")} +
           area_properties();
  }

  Status check() const override { return check_areas(); }
  FormatList formats() const override { return statistics::kFormats; }
  bool may_pass_buffers_on() const override { return true; }

  Planned plan(const Layout& in, const Layout& /*out*/, const Executor& executor) const override {
    return as_kernel(statistics::Survey::plan(*this, in, executor));
  }

  Effect begin_frame(Kernel& kernel, const Passage& input) const override {
    static_cast<statistics::Survey&>(kernel).select(areas_in(input));
    return draw ? Effect::in_place : Effect::inspect;
  }

  void end_frame(Kernel& kernel, const Passage& output) const override {
    GValue channels = G_VALUE_INIT;
    gst_value_array_init(&channels, kMaxComponents);
    for (const statistics::Channel& channel : static_cast<statistics::Survey&>(kernel).channels()) {
      append_structure(&channels, structure_of(channel));
    }
    GstStructure* fields = replace_custom_meta(output.buffer, kHistogramMeta);
    gst_structure_set(fields, "bins", G_TYPE_INT, bins, "pts", G_TYPE_UINT64, output.buffer->pts, nullptr);
    gst_structure_take_value(fields, "channels", &channels);
    if (!posts_messages) return;
    GstStructure* report = gst_structure_copy(fields);
    gst_structure_set_name(report, kAbout.name);
    GstElement* element = output.element.element();
    gst_element_post_message(element, gst_message_new_element(GST_OBJECT(element), report));
  }
};

const Registration kHistogramElement(register_element<Histogram>);

}  // namespace
}  // namespace hipcv::gst

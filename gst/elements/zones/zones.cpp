// gst-launch-1.0 videotestsrc ! hipcvregions boxes="<108,44,64,76>" ! hipcvtrack
//     ! hipcvzones line="<20,215,300,170>" polygon="<70,14,230,30,210,150,90,140>" draw=true ! fakesink
#include "gst/base/filter.hpp"
#include "gst/elements/draw/typeface.hpp"
#include "gst/elements/zones/zone_scene.hpp"
#include "gst/elements/zones/zone_watch.hpp"

namespace hipcv::gst {
namespace {

/// Counts before the kernel draws, so that frames pass through untouched when there is nothing to draw.
class ZoneFilter final : public Filter {
 public:
  using Filter::Filter;

 private:
  ZoneWatch& watch() { return state<ZoneWatch>(); }

  Status prepare(const SharedSettings& next, GstCaps* caps) override {
    return watch().configure(next->as<ZoneSettings>(), *this, [&] { return Filter::prepare(next, caps); });
  }

  GstFlowReturn generate_output(GstBuffer** output) override {
    GstBuffer*& queued = base()->queued_buf;
    if (queued != nullptr && plan() != nullptr && !is_empty_gap(queued)) {
      Owned<GstBuffer> buffer(std::exchange(queued, nullptr));
      const CapsInfo& in = plan()->in();
      const Status status = watch().watch(buffer, in.layout.size(), in.video, *this);
      if (!status) return flow_of(status, ErrorKind::resource);
      queued = buffer.release();
    }
    return Filter::generate_output(output);
  }

  bool sink_event(Owned<GstEvent> event) override {
    const GstEventType type = GST_EVENT_TYPE(event.get());
    if (type == GST_EVENT_EOS) end_tracks(zones::Reason::end);
    if (type == GST_EVENT_FLUSH_STOP || type == GST_EVENT_STREAM_START) end_tracks(zones::Reason::reset);
    return Filter::sink_event(std::move(event));
  }

  void reset() override {
    if (watch().counter().size() > 0) end_tracks(zones::Reason::end);
    Filter::reset();
  }

  void end_tracks(zones::Reason reason) { succeeded(watch().end_tracks(reason, *this), ErrorKind::resource); }
};

struct ZoneStyle {
  Argb color{0xffffd60a};
  double thickness = 3;
  std::string font = "Sans Bold 11";
};

struct ZonesProcessor final : ProcessorWith<const boxes::Drawing&> {
  boxes::DrawingBuilder builder;
  const boxes::Drawing* drawing = nullptr;

  explicit ZonesProcessor(const Layout& layout) : builder(layout) {}

  Effect begin(const FrameContext& frame) override {
    const auto& style = frame.settings.as<ZoneStyle>();
    const zones::Counter& counter = frame.element.state<ZoneWatch>().counter();
    const boxes::Typeface typeface = typeface_for(style.font);
    drawing = &builder.build(scene_of_zones(counter, style.color, style.thickness), typeface);
    if (!typeface.render) frame.element.warn_once("counts are not drawn: this build has no Pango");
    if (builder.lacks_captions()) {
      frame.element.warn_once("there is too much text, and some counts are not drawn");
    }
    return drawing->shapes.empty() ? Effect::none : Effect::in_place;
  }

  Status run(std::span<const Frame> in, const Frame& out) override {
    return kernel->run(in[0], out, *drawing);
  }
};

struct ZonesOperator final : Operator, ZoneSettings, ZoneStyle {
  using BaseClass = ZoneFilter;

  static constexpr About kAbout{
      "hipcvzones", "GstHipCvZones", "Count in zones", "Filter/Analyzer/Video",
      "Counts tracked objects that cross a line, or enter or leave a polygon, and reports each event"};

  static Properties properties() {
    const GType anchor =
        enum_type("GstHipCvZonesAnchor",
                  {{"center", "The centre of the box"},
                   {"bottom", "The middle of the box's bottom edge, which suits zones on the ground"}});
    constexpr double kLongestDwell = 1e7;
    constexpr double kThickest = 100;
    return {
        numbers("line", &ZoneSettings::line,
                "A line segment whose crossings are counted, as <x1,y1,x2,y2> in pixels. In events, its zone "
                "name is 'line'"),
        numbers("polygon", &ZoneSettings::polygon,
                "An area to watch, as <x1,y1, x2,y2, x3,y3, ...> in pixels. It may be concave. In events, "
                "its zone name is 'polygon'"),
        text("location", &ZoneSettings::location,
             "Path of a JSON file of named lines and polygons, instead of the line and polygon properties"),
        text("roi-label", &ZoneSettings::roi_label,
             "Watch only detections that have one of these comma-separated labels (unset or * = all)"),
        choice("anchor", &Params::anchor, anchor,
               "Which point of an object's box is tested against the zones"),
        number("max-age", &Params::max_age, 0, tracking::kLongestAge,
               "How many frames an object may go undetected before it counts as lost. It is also kept for as "
               "long as a tracker predicts it"),
        number("dwell-time", &Params::dwell_time, 0, kLongestDwell,
               "Report a dwell event when an object has been in a polygon for this many seconds (0 = never)"),
        text("events", &ZoneSettings::events,
             "Path of a JSON Lines file to overwrite, with one line for each event"),
        text("source", &ZoneSettings::source,
             "A name for this camera, which is copied into each event's source field"),
        flag("post-messages", &ZoneSettings::posts_messages,
             "Post each event on the bus, as an element message named hipcvzones"),
        flag("filter", &ZoneSettings::filter,
             "Remove watched detections whose anchor is outside every polygon. This works without a tracker"),
        flag(
            "draw", &ZoneSettings::draw,
            "Draw the zones on the frame, with their names and counts. Otherwise no pixel is read or copied"),
        gst::color("color", &ZoneStyle::color, "With draw: the colour of the zones, as 0xAARRGGBB"),
        number("thickness", &ZoneStyle::thickness, 0, kThickest,
               "With draw: the width of the lines, in pixels"),
        text("font", &ZoneStyle::font,
             "With draw: the font of the names and counts, as a Pango font description")};
  }

  Status check() const override {
    if (!location.empty() && (!line.empty() || !polygon.empty())) {
      return fail("location cannot be used with line or polygon. Put every zone in the file");
    }
    HIPCV_TRY(listed_zones());
    return check_font(font);
  }

  std::string warning() const override { return warning_of_invisible_colors({{"color", color}}); }

  Output describe_output(const Layout& /*in*/, const Layout* /*out*/) const override {
    return {.formats = boxes::kFormats,
            .may_forward_input = true,
            .needs_every_detection = has_zones() && (posts_messages || !events.empty()),
            .is_identity = !draw || !has_zones()};
  }

  PlannedProcessor plan(const Layout& in, const Layout& /*out*/, const Executor& executor) const override {
    return make_processor<ZonesProcessor>(boxes::plan(in, executor), in);
  }
};

const Registration kZonesElement(register_element<ZonesOperator>);

}  // namespace
}  // namespace hipcv::gst

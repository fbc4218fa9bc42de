// gst-launch-1.0 videotestsrc ! hipcvflip video-direction=horiz ! fakesink
#include "kernels/geometry/flip/flip.hpp"

#include "gst/base/filter.hpp"

namespace hipcv::gst {
namespace {

using Direction = GstVideoOrientationMethod;

/// The rows are in the order of GstVideoOrientationMethod.
constexpr std::array<flip::Params, 8> kMoves{{
    {},
    {.transposes = true, .reverses_columns = true},
    {.reverses_columns = true, .reverses_rows = true},
    {.transposes = true, .reverses_rows = true},
    {.reverses_columns = true},
    {.reverses_rows = true},
    {.transposes = true},
    {.transposes = true, .reverses_columns = true, .reverses_rows = true},
}};

struct Flip final : Operator {
  static constexpr About kAbout{"hipcvflip",
                                "GstHipCvFlip",
                                "Flip",
                                "Filter/Effect/Video",
                                "Flips video, or rotates it by a multiple of 90 degrees",
                                gst_video_direction_get_type};

  Direction direction = GST_VIDEO_ORIENTATION_IDENTITY;
  Direction global_tag = GST_VIDEO_ORIENTATION_IDENTITY;
  std::optional<Direction> stream_tag;

  static Properties properties() {
    // The values of `method` have the numbers of the directions that they stand for.
    const GType method = enum_type("GstHipCvFlipMethod",
                                   {{"none", "No change"},
                                    {"clockwise", "Rotate 90 degrees clockwise"},
                                    {"rotate-180", "Rotate 180 degrees"},
                                    {"counterclockwise", "Rotate 90 degrees anticlockwise"},
                                    {"horizontal-flip", "Swap left and right"},
                                    {"vertical-flip", "Swap top and bottom"},
                                    {"upper-left-diagonal", "Flip about the diagonal from the top left"},
                                    {"upper-right-diagonal", "Flip about the diagonal from the top right"},
                                    {"automatic", "Follow the stream's image-orientation tag"}});
    return {choice("video-direction", &Flip::direction, GST_TYPE_VIDEO_ORIENTATION_METHOD,
                   "How to flip or rotate, as in videoflip (auto = follow the stream's image-orientation "
                   "tag; custom is not supported)"),
            choice("method", &Flip::direction, method,
                   "Another name for video-direction, with the values of videoflip's method property")};
  }

  flip::Params move() const {
    const Direction chosen =
        direction == GST_VIDEO_ORIENTATION_AUTO ? stream_tag.value_or(global_tag) : direction;
    return chosen < GST_VIDEO_ORIENTATION_AUTO ? kMoves[chosen] : flip::Params{};
  }

  Status check() const override {
    if (direction == GST_VIDEO_ORIENTATION_CUSTOM) {
      return fail("video-direction=custom names no direction. Choose another, such as horiz or 90r");
    }
    return {};
  }

  Output describe_output(const Layout& /*in*/, const Layout* out) const override {
    const flip::Params params = move();
    const bool follows_tag = direction == GST_VIDEO_ORIENTATION_AUTO;
    return {.formats = flip::kFormats,
            .caps = {.only_progressive = params.transposes && !follows_tag,
                     .blends_fields = params.transposes && follows_tag,
                     .transposes = params.transposes,
                     .reverses_rows = params.reverses_rows && !params.transposes},
            .is_identity = params == flip::Params{},
            .geometry = out != nullptr ? flip::geometry(params, out->size()) : Matrix3{}};
  }

  PlannedProcessor plan(const Layout& in, const Layout& out, const Executor& executor) const override {
    return make_processor(flip::plan(move(), in, out, executor));
  }

  void observe(Owned<GstEvent>& event, SettingsCell& settings) const override {
    if (GST_EVENT_TYPE(event.get()) == GST_EVENT_STREAM_START &&
        (stream_tag || global_tag != GST_VIDEO_ORIENTATION_IDENTITY)) {
      settings.update([](Settings& next) {
        static_cast<Flip&>(next).stream_tag.reset();
        static_cast<Flip&>(next).global_tag = GST_VIDEO_ORIENTATION_IDENTITY;
      });
    }
    GstTagList* tags = nullptr;
    if (GST_EVENT_TYPE(event.get()) == GST_EVENT_TAG) gst_event_parse_tag(event.get(), &tags);
    Direction tagged{};
    if (tags == nullptr || !gst_video_orientation_from_tag(tags, &tagged)) return;

    const bool is_global = gst_tag_list_get_scope(tags) == GST_TAG_SCOPE_GLOBAL;
    if (is_global && global_tag != tagged) {
      settings.update([&](Settings& next) { static_cast<Flip&>(next).global_tag = tagged; });
    }
    if (!is_global && stream_tag != tagged) {
      settings.update([&](Settings& next) { static_cast<Flip&>(next).stream_tag = tagged; });
    }
    if (direction != GST_VIDEO_ORIENTATION_AUTO) return;

    // The picture will be upright, and must not be turned again.
    GstTagList* upright = gst_tag_list_copy(tags);
    gst_tag_list_add(upright, GST_TAG_MERGE_REPLACE, GST_TAG_IMAGE_ORIENTATION, "rotate-0", nullptr);
    event.reset(gst_event_new_tag(upright));
  }
};

const Registration kFlipElement(register_element<Flip>);

}  // namespace
}  // namespace hipcv::gst

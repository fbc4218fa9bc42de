// What hipcvboxes draws of a detection's track, keypoints, attributes and mask.
#include <algorithm>

#include "tests/elements/support/support.hpp"

namespace elements {
namespace {

constexpr int kCanvasWidth = 160;
const std::string kCanvas = video("GRAY8", kCanvasWidth, 120);

/// Returns a black frame with one detection, which has these params.
Buffer black_with(int x, int y, const Strings& params) {
  Buffer buffer = frame(kCanvas, flat(kCanvas, {0}));
  GstVideoRegionOfInterestMeta* region = add_region(buffer, x, y, 40, 40);
  for (const std::string& param : params) add_param(region, param.c_str());
  return buffer;
}

int level_at(const Bytes& pixels, int x, int y) { return pixels[y * kCanvasWidth + x]; }

std::string track_param(int id) { return printed("object_id,id=%d", id); }

GST_START_TEST(colours_follow_labels_or_tracks) {
  const Rig rig("hipcvboxes labels=false", kCanvas);
  const auto color_of = [&](const Strings& params) {
    return level_at(rig.pixels(black_with(10, 10, params)), 10, 10);
  };
  const int of_label = color_of({});
  EXPECT_EQ(color_of({track_param(1)}), of_label);
  EXPECT_EQ(color_of({track_param(2)}), of_label);
  rig.set("color-by=track");
  EXPECT(color_of({track_param(1)}) != color_of({track_param(2)}));
  EXPECT_EQ(color_of({}), of_label);
}
GST_END_TEST

GST_START_TEST(sure_keypoints_are_dots_and_seventeen_are_a_skeleton) {
  // Only the shoulders and one elbow have a place, and the elbow is unsure.
  const auto keypoints = [](int count) {
    std::string points;
    std::string confidences;
    for (int i = 0; i < count; ++i) {
      points += i == 5 ? ",70.0,80.0" : i == 6 ? ",130.0,80.0" : i == 7 ? ",70.0,110.0" : ",-1.0,-1.0";
      confidences += i == 5 || i == 6 ? ",0.9" : ",0.1";
    }
    return "keypoints,points=<" + points.substr(1) + ">,confidences=<" + confidences.substr(1) + ">";
  };
  for (const std::string& backend : kBackends) {
    const Rig rig("hipcvboxes labels=false color=0xffffffff" + backend, kCanvas);
    for (const int count : {16, 17}) {
      const Bytes pixels = rig.pixels(black_with(10, 10, {keypoints(count)}));
      EXPECT_EQ(level_at(pixels, 70, 81), 255);
      EXPECT_EQ(level_at(pixels, 100, 80), count == 17 ? 255 : 0);
      EXPECT_EQ(level_at(pixels, 70, 100) + level_at(pixels, 70, 110), 0);
    }
    rig.set("keypoints=false");
    EXPECT(rig.pixels(black_with(10, 10, {keypoints(17)})) == rig.pixels(black_with(10, 10, {})));
  }
}
GST_END_TEST

GST_START_TEST(a_mask_is_tinted) {
  const std::string mask = "mask,columns=2,rows=1,x=10.0,y=10.0,width=40.0,height=40.0,data=(buffer)ff00";
  for (const std::string& backend : kBackends) {
    const Rig rig("hipcvboxes labels=false color=0xffffffff" + backend, kCanvas);
    const Bytes pixels = rig.pixels(black_with(10, 10, {mask}));
    EXPECT_EQ(level_at(pixels, 15, 30), 102);
    EXPECT_NEAR(level_at(pixels, 30, 30), 51, 3);
    EXPECT_EQ(level_at(pixels, 45, 30), 0);
    rig.set("masks=false");
    EXPECT(rig.pixels(black_with(10, 10, {mask})) == rig.pixels(black_with(10, 10, {})));
  }
}
GST_END_TEST

GST_START_TEST(attributes_lengthen_the_caption_and_stay_text) {
  const Rig rig("hipcvboxes color=0xffffffff font=6", kCanvas);
  const auto caption_width = [&](const std::string& value) {
    const Bytes pixels =
        rig.pixels(black_with(0, 40, {R"(attributes,names=<"a">,values=<")" + value + "\">"}));
    int width = kCanvasWidth;
    while (width > 0 && level_at(pixels, width - 1, 39) == 0) --width;
    return width;
  };
  const int plain = caption_width("x");
  if (is_one_with(rig.take_complaints().warnings, "no Pango")) return;
  EXPECT(caption_width("<b>x</b>") > plain + 20);
  rig.set("attributes=false");
  EXPECT(caption_width("x") < plain);
}
GST_END_TEST

GST_START_TEST(a_prediction_has_a_thinner_outline) {
  const Rig rig("hipcvboxes labels=false thickness=4 color=0xffffffff", kCanvas);
  const Bytes predicted = rig.pixels(black_with(10, 10, {"predicted,x=0.0,y=0.0,width=60.0,height=60.0"}));
  rig.set("thickness=2");
  EXPECT(predicted == rig.pixels(black_with(10, 10, {})));
}
GST_END_TEST

GST_START_TEST(a_trail_lasts_for_its_frames_and_ends_at_a_seek) {
  for (const bool flushes : {true, false}) {
    const Rig rig("hipcvboxes labels=false color=0xffffffff trail=3", kCanvas);
    Bytes pixels;
    for (int x = 0; x <= 100; x += 25) pixels = rig.pixels(black_with(x, 10, {track_param(1)}));
    EXPECT_EQ(level_at(pixels, 50, 30), 255);
    EXPECT_EQ(level_at(pixels, 40, 30), 0);
    EXPECT_EQ(level_at(rig.pixels(black_with(100, 70, {track_param(2)})), 120, 60), 0);

    if (flushes) {
      rig.send(gst_event_new_flush_start());
      rig.send(gst_event_new_flush_stop(TRUE));
    }
    GstSegment segment;
    gst_segment_init(&segment, GST_FORMAT_TIME);
    segment.base = flushes ? 0 : GST_SECOND;
    rig.send(gst_event_new_segment(&segment));
    EXPECT(rig.pixels(black_with(0, 70, {track_param(1)})) == rig.pixels(black_with(0, 70, {})));
  }
}
GST_END_TEST

void add_drawing_tests(TCase* tests) {
  tcase_add_test(tests, colours_follow_labels_or_tracks);
  tcase_add_test(tests, sure_keypoints_are_dots_and_seventeen_are_a_skeleton);
  tcase_add_test(tests, a_mask_is_tinted);
  tcase_add_test(tests, attributes_lengthen_the_caption_and_stay_text);
  tcase_add_test(tests, a_prediction_has_a_thinner_outline);
  tcase_add_test(tests, a_trail_lasts_for_its_frames_and_ends_at_a_seek);
}

const TestGroup kDrawingTests({.name = "drawing", .add_tests = add_drawing_tests});

}  // namespace
}  // namespace elements

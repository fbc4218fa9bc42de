// hipcvredact's masks, polygons, predictions and lead.
#include <algorithm>

#include "tests/elements/support/support.hpp"

namespace elements {
namespace {

constexpr int kSceneWidth = 320;
constexpr int kSceneHeight = 96;
constexpr GstClockTime kScenePeriod = 40 * GST_MSECOND;
const std::string kScene = video("GRAY8", kSceneWidth, kSceneHeight);
const std::string kBlackOut = "hipcvredact name=it method=fill margin=0 hold=0 ";
const std::string kLeftHalfMask =
    "mask,columns=8,rows=1,x=100.0,y=20.0,width=80.0,height=40.0,data=(buffer)ffffffff00000000";

Buffer timed(Buffer buffer, int number) {
  buffer->pts = number * kScenePeriod;
  buffer->duration = kScenePeriod;
  return buffer;
}

Buffer white_scene(int number = 0) { return timed(frame(kScene, flat(kScene, {255})), number); }

/// Returns a white frame with one detection, which may have a param.
Buffer detected_scene(const std::string& param = "", int number = 0) {
  Buffer buffer = white_scene(number);
  GstVideoRegionOfInterestMeta* region = add_region(buffer, 100, 20, 80, 40);
  if (!param.empty()) add_param(region, param.c_str());
  return buffer;
}

Buffer skipped(Buffer buffer) {
  gst_buffer_add_custom_meta(buffer.get(), "HipCvSkippedMeta");
  return buffer;
}

int seen_at(const Bytes& pixels, int x, int y) { return pixels[y * kSceneWidth + x]; }
std::ptrdiff_t count_black(const Bytes& pixels) { return std::ranges::count(pixels, 0); }

/// Returns a letter for each frame that has come out: whether All, Some or None of it is hidden.
std::string how_hidden(const Rig& rig) {
  std::string letters;
  for (const Buffer& output : rig.take_outputs()) {
    const std::ptrdiff_t black = count_black(pixels_of(output.get(), kScene));
    letters += black == 0 ? 'N' : black == kSceneWidth * kSceneHeight ? 'A' : 'S';
  }
  return letters;
}

/// Pushes a frame for each letter: Detected, examined and Empty, or Skipped.
void push_scenes(const Rig& rig, const std::string& letters) {
  for (int i = 0; i < std::ssize(letters); ++i) {
    Buffer scene = letters[i] == 'D' ? detected_scene("", i) : white_scene(i);
    EXPECT_EQ(rig.push(letters[i] == 'S' ? skipped(std::move(scene)) : std::move(scene)), GST_FLOW_OK);
  }
}

GstEvent* fresh_segment() {
  GstSegment segment;
  gst_segment_init(&segment, GST_FORMAT_TIME);
  return gst_event_new_segment(&segment);
}

void flush_and_restart(const Rig& rig) {
  rig.send(gst_event_new_flush_start());
  rig.send(gst_event_new_flush_stop(TRUE));
  rig.send(fresh_segment());
}

GST_START_TEST(a_mask_is_hidden_and_a_missing_one_hides_its_box) {
  for (const std::string& backend : kBackends) {
    const Rig rig(printed("%sshape=mask%s", kBlackOut.c_str(), backend.c_str()), kScene);
    const Bytes pixels = rig.pixels(detected_scene(kLeftHalfMask));
    EXPECT_EQ(seen_at(pixels, 100, 20) + seen_at(pixels, 141, 59), 0);
    EXPECT_EQ(seen_at(pixels, 170, 40), 255);
    EXPECT(std::ranges::any_of(pixels, [](int value) { return value > 60 && value < 200; }));
    for (const char* param :
         {"", "mask,columns=8,rows=2,x=100.0,y=20.0,width=80.0,height=40.0,data=(buffer)00",
          "mask,columns=1,rows=1,x=0.0,y=0.0,width=9.0,height=9.0,data=(buffer)ff"}) {
      EXPECT_EQ(count_black(rig.pixels(detected_scene(param))), 80 * 40);
    }
    rig.set("hold=1");
    rig.process(white_scene());
    EXPECT(rig.pixels(detected_scene(kLeftHalfMask)) == pixels);
    EXPECT(rig.pixels(white_scene()) == pixels);
    EXPECT_EQ(count_black(rig.pixels(white_scene())), 0);
  }
}
GST_END_TEST

GST_START_TEST(with_invert_only_a_mask_reveals_anything) {
  for (const std::string& backend : kBackends) {
    const Rig rig(printed("%sshape=mask invert=true%s", kBlackOut.c_str(), backend.c_str()), kScene);
    const Bytes pixels = rig.pixels(detected_scene(kLeftHalfMask));
    EXPECT_EQ(seen_at(pixels, 100, 20), 255);
    EXPECT_NEAR(seen_at(pixels, 140, 40), 115, 2);
    EXPECT_EQ(seen_at(pixels, 99, 20) + seen_at(pixels, 145, 40), 0);
    EXPECT_EQ(count_black(rig.pixels(detected_scene())), kSceneWidth * kSceneHeight);
    rig.set("margin=0.2");
    EXPECT_EQ(seen_at(rig.pixels(detected_scene(kLeftHalfMask)), 93, 40), 255);
  }
}
GST_END_TEST

GST_START_TEST(a_prediction_hides_its_possible_box_and_reveals_only_its_own) {
  const std::string predicted = "predicted,x=90.0,y=10.0,width=100.0,height=60.0";
  const Rig rig(kBlackOut, kScene);
  EXPECT_EQ(count_black(rig.pixels(detected_scene(predicted))), 100 * 60);
  rig.set("shape=mask");
  Buffer masked = detected_scene(predicted);
  add_param(gst_buffer_get_video_region_of_interest_meta_id(masked.get(), 0), kLeftHalfMask.c_str());
  EXPECT_EQ(count_black(rig.pixels(std::move(masked))), 100 * 60);
  rig.set("shape=rect");
  rig.set("invert=true");
  EXPECT_EQ(count_black(rig.pixels(detected_scene(predicted))), kSceneWidth * kSceneHeight - 80 * 40);
}
GST_END_TEST

GST_START_TEST(a_polygon_is_hidden_on_every_frame) {
  constexpr int kArea = 30 * 10 + 10 * 20;
  for (const std::string& backend : kBackends) {
    const Rig rig(
        printed("%spolygon=<0,0,30,0,30,10,10,10,10,30,0,30>%s", kBlackOut.c_str(), backend.c_str()), kScene);
    EXPECT_EQ(count_black(rig.pixels(white_scene())), kArea);
    EXPECT_EQ(count_black(rig.pixels(detected_scene())), kArea + 80 * 40);
    rig.set("polygon=<100,20,110,20,110,30,100,30>");
    rig.set("invert=true");
    EXPECT_EQ(count_black(rig.pixels(detected_scene())), kSceneWidth * kSceneHeight - 80 * 40 + 100);
  }
}
GST_END_TEST

GST_START_TEST(a_polygon_that_cannot_hide_what_was_meant_says_so) {
  for (const auto& [list, words] :
       {std::pair("<0,0,9,9>", "has 4 numbers"), std::pair("<0,0,9,0,9,9,0>", "has 7 numbers"),
        std::pair("<0,0,9,0,9,x>", "item 6"), std::pair("<0,0,5,5,9,9>", "no area"),
        std::pair("<0.1,0.1,0.9,0.1,0.5,0.9>", "in pixels")}) {
    EXPECT(is_one_with(
        launch(printed("videotestsrc num-buffers=1 ! hipcvredact polygon=%s ! fakesink", list)).errors,
        words));
  }
  const Rig rig(kBlackOut + "polygon=<400,0,500,0,500,50>", kScene);
  rig.process(white_scene());
  EXPECT(is_one_with(rig.take_complaints().warnings, "outside the 320x96 frame"));
  const std::string wider = video("GRAY8", 640, 96);
  rig.set_input(wider);
  rig.process(frame(wider, noise(wider)));
  EXPECT(is_one_with(rig.take_complaints().warnings, "size has changed"));
}
GST_END_TEST

GST_START_TEST(lead_covers_earlier_frames_and_says_what_it_holds) {
  const Rig rig(kBlackOut + "lead=2", kScene);
  EXPECT_EQ(gst_harness_query_latency(rig.harness()), 2 * kScenePeriod);
  const Owned<GstQuery> query(
      gst_query_new_allocation(Owned<GstCaps>(gst_caps_from_string(kScene.c_str())).get(), TRUE));
  EXPECT(gst_pad_peer_query(rig.harness()->srcpad, query.get()));
  guint asked = 0;
  gst_query_parse_nth_allocation_pool(query.get(), 0, nullptr, nullptr, &asked, nullptr);
  EXPECT_EQ(asked, 2);
  push_scenes(rig, "EEEEDEEE");
  EXPECT_TEXT(how_hidden(rig), "NNSSSN");
}
GST_END_TEST

GST_START_TEST(held_frames_come_out_redacted_before_whatever_ends_their_run) {
  const Owned<GstCaps> other(gst_caps_from_string(kSmall.c_str()));
  for (GstEvent* event : {gst_event_new_eos(), gst_event_new_gap(GST_SECOND, GST_SECOND), fresh_segment(),
                          gst_event_new_stream_start("next"), gst_event_new_caps(other.get())}) {
    const Rig rig(kBlackOut + "lead=5", kScene);
    note(GST_EVENT_TYPE_NAME(event));
    push_scenes(rig, "EDE");
    EXPECT_TEXT(how_hidden(rig), "");
    rig.send(event);
    EXPECT_TEXT(how_hidden(rig), "SSN");
  }
  const Rig rig(kBlackOut + "lead=5", kScene);
  push_scenes(rig, "EDE");
  gst_pad_peer_query(rig.harness()->srcpad, Owned<GstQuery>(gst_query_new_drain()).get());
  EXPECT_TEXT(how_hidden(rig), "SSN");
  push_scenes(rig, "EDE");
  rig.set("lead=1");
  push_scenes(rig, "EED");
  EXPECT_TEXT(how_hidden(rig), "SSNNS");
  EXPECT_EQ(gst_harness_query_latency(rig.harness()), kScenePeriod);
  flush_and_restart(rig);
  push_scenes(rig, "EE");
  EXPECT_TEXT(how_hidden(rig), "N");
}
GST_END_TEST

GST_START_TEST(events_and_settings_keep_their_place_among_held_frames) {
  const Rig rig(kBlackOut + "lead=2", kScene);
  std::string order;
  const auto log = [](GstPad* /*pad*/, GstPadProbeInfo* info, gpointer data) {
    *static_cast<std::string*>(data) += GST_IS_BUFFER(info->data) ? 'b' : 'e';
    return GST_PAD_PROBE_OK;
  };
  push_scenes(rig, "E");
  gst_pad_add_probe(rig.harness()->sinkpad, GST_PAD_PROBE_TYPE_DATA_DOWNSTREAM, log, &order, nullptr);
  for (const char* polygon : {"polygon=<0,0,9,0,9,9>", "polygon=<>"}) {
    rig.send(gst_event_new_custom(GST_EVENT_CUSTOM_DOWNSTREAM, gst_structure_new_empty("mark")));
    rig.set(polygon);
    push_scenes(rig, "EE");
  }
  rig.send(gst_event_new_eos());
  EXPECT_TEXT(order, "bebbebbe");
  EXPECT_TEXT(how_hidden(rig), "NSSNN");
}
GST_END_TEST

GST_START_TEST(frames_that_the_detector_has_not_looked_around_are_wholly_hidden) {
  for (const auto& [settings, expected] :
       {std::pair("lead=0", "AAANNNNNN"), std::pair("lead=2", "ANNNNNNAA")}) {
    const Rig rig(kBlackOut + settings, kScene);
    for (int run = 0; run < 2; ++run) {
      push_scenes(rig, "SSSESSESS");
      rig.send(gst_event_new_eos());
      EXPECT_TEXT(how_hidden(rig), expected);
      flush_and_restart(rig);
    }
  }
}
GST_END_TEST

GST_START_TEST(a_skipped_frame_that_nothing_covers_gives_a_warning) {
  const Rig rig(kBlackOut + "hold=1", kScene);
  push_scenes(rig, "DSDS");
  EXPECT(is_one_with(rig.take_complaints().warnings, "a held box stays still"));
  push_scenes(rig, "S");
  EXPECT(is_one_with(rig.take_complaints().warnings, "skips more frames than hold covers"));
}
GST_END_TEST

/// Returns in how many frames a marker shows. It appears at frame `first`, and moves 12 pixels a frame,
/// turning back at the far side. The detector examines one frame in `interval`.
int frames_showing_marker(const std::string& line, int first, int interval) {
  constexpr int kSide = 48;
  constexpr int kFrames = 41;
  const Rig rig(line, kScene);
  for (int number = 0; number < kFrames; ++number) {
    const int x = 264 - std::abs(264 - 12 * (number - first));
    Bytes pixels = flat(kScene, {60});
    for (int y = 20; y < 20 + kSide && number >= first; ++y) {
      std::fill_n(&pixels[y * kSceneWidth + x], kSide, 255);
    }
    Buffer scene = timed(frame(kScene, pixels), number);
    const bool is_examined = number % interval == 0;
    if (is_examined && number >= first) {
      add_param(add_region(scene, x, 20, kSide, kSide), "detection,confidence=0.9");
    }
    EXPECT_EQ(rig.push(is_examined ? std::move(scene) : skipped(std::move(scene))), GST_FLOW_OK);
  }
  rig.send(gst_event_new_eos());
  const std::vector<Buffer> outputs = rig.take_outputs();
  EXPECT_EQ(outputs.size(), kFrames);
  // Only the frames after the last examined one may be wholly hidden.
  for (int number = 0; number <= (kFrames - 1) / interval * interval; ++number) {
    EXPECT(count_black(pixels_of(outputs[number].get(), kScene)) < kSceneWidth * kSceneHeight);
  }
  const auto showing = static_cast<int>(std::ranges::count_if(outputs, [](const Buffer& output) {
    return std::ranges::max(pixels_of(output.get(), kScene)) == 255;
  }));
  EXPECT_EQ(rig.take_complaints().warnings.size(), showing > 0 ? 2 : 0);
  return showing;
}

GST_START_TEST(a_moving_marker_never_shows_between_or_before_its_detections) {
  EXPECT(frames_showing_marker("hipcvredact method=fill", 1, 3) > 20);
  for (const char* tracker : {"", "hipcvtrack ! "}) {
    for (const int interval : {2, 3, 6}) {
      for (const int first : {0, 1, 5}) {
        EXPECT_EQ(
            frames_showing_marker(printed("%shipcvredact method=fill lead=5", tracker), first, interval), 0);
      }
    }
  }
}
GST_END_TEST

GST_START_TEST(a_box_elsewhere_does_not_silence_that_warning) {
  const Rig rig("hipcvregions boxes=<0,0,8,8> ! " + kBlackOut, kScene);
  push_scenes(rig, "DS");
  EXPECT(is_one_with(rig.take_complaints().warnings, "skips more frames than hold covers"));
}
GST_END_TEST

GST_START_TEST(an_object_that_appears_after_more_skips_than_lead_gives_a_warning) {
  for (const int lead : {1, 2, 5}) {
    const Rig rig(printed("hipcvtrack ! hipcvredact lead=%d", lead), kScene);
    push_scenes(rig, "ESSDSSDSSESSE");
    rig.send(gst_event_new_eos());
    const Strings warnings = rig.take_complaints().warnings;
    EXPECT(lead == 1 ? is_one_with(warnings, "more skipped frames than lead covers") : warnings.empty());
  }
}
GST_END_TEST

void add_hiding_tests(TCase* tests) {
  tcase_add_test(tests, a_mask_is_hidden_and_a_missing_one_hides_its_box);
  tcase_add_test(tests, with_invert_only_a_mask_reveals_anything);
  tcase_add_test(tests, a_prediction_hides_its_possible_box_and_reveals_only_its_own);
  tcase_add_test(tests, a_polygon_is_hidden_on_every_frame);
  tcase_add_test(tests, a_polygon_that_cannot_hide_what_was_meant_says_so);
  tcase_add_test(tests, lead_covers_earlier_frames_and_says_what_it_holds);
  tcase_add_test(tests, held_frames_come_out_redacted_before_whatever_ends_their_run);
  tcase_add_test(tests, events_and_settings_keep_their_place_among_held_frames);
  tcase_add_test(tests, frames_that_the_detector_has_not_looked_around_are_wholly_hidden);
  tcase_add_test(tests, a_skipped_frame_that_nothing_covers_gives_a_warning);
  tcase_add_test(tests, a_moving_marker_never_shows_between_or_before_its_detections);
  tcase_add_test(tests, a_box_elsewhere_does_not_silence_that_warning);
  tcase_add_test(tests, an_object_that_appears_after_more_skips_than_lead_gives_a_warning);
}

const TestGroup kHidingTests({.name = "hiding", .add_tests = add_hiding_tests});

}  // namespace
}  // namespace elements

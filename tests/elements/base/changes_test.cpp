// After any change, a running element does what a new one would.
#include <gst/controller/controller.h>

#include "tests/elements/support/meddler.hpp"

namespace elements {
namespace {

void expect_like_new(const Rig& rig, const std::string& line, const std::string& caps,
                     const std::string& out = "") {
  const Outcome expected = Rig(line, caps, out).outcome(busy_frame(caps));
  EXPECT(rig.outcome(busy_frame(caps)) == expected);
}

GST_START_TEST(caps_change_while_playing) {
  const Subject& it = subject(__i__);
  for (const std::string& line : it.lines()) {
    const Rig rig(line, "", it.output);
    for (const std::string& caps :
         {kSmall, video("NV12", 40, 30), video("RGB", 7, 5), video("NV12", 18, 10, ",colorimetry=bt709"),
          video("NV12", 23, 9), video("Y444", 18, 10, ",colorimetry=1:3:5:1"), kSmall}) {
      rig.set_input(caps);
      expect_like_new(rig, line, caps, it.output);
    }
  }
}
GST_END_TEST

GST_START_TEST(a_property_changes_at_the_next_frame) {
  const Subject& it = subject(__i__);
  for (const std::string& line : it.lines()) {
    const Rig rig(line, kSmall, it.output);
    const Outcome before = rig.outcome(busy_frame(kSmall));
    rig.set(it.change);
    EXPECT(rig.outcome(busy_frame(kSmall)) != before);
    expect_like_new(rig, line + " " + it.change, kSmall, it.output);
  }
}
GST_END_TEST

GST_START_TEST(a_property_and_the_caps_change_together) {
  const Subject& it = subject(__i__);
  for (const std::string& line : it.lines()) {
    const Rig rig(line, kSmall, it.output);
    rig.process(busy_frame(kSmall));
    rig.set(it.change);
    rig.set_input(video("I420", 10, 18));
    expect_like_new(rig, line + " " + it.change, video("I420", 10, 18), it.output);
  }
}
GST_END_TEST

GST_START_TEST(flip_turns_while_playing_and_then_takes_a_new_size) {
  for (const std::string& backend : kBackends) {
    for (const std::string& caps : {kSmall, video("NV12", 12, 12)}) {
      const Rig rig("hipcvflip" + backend, caps);
      for (const std::string direction : {"identity", "90r", "180", "identity", "horiz", "90l", "90r"}) {
        rig.set("video-direction=" + direction);
        expect_like_new(rig, "hipcvflip video-direction=" + direction, caps);
      }
      rig.set_input(video("NV12", 30, 20));
      expect_like_new(rig, "hipcvflip video-direction=90r", video("NV12", 30, 20));
    }
  }
}
GST_END_TEST

GST_START_TEST(new_caps_are_judged_by_the_new_settings) {
  const std::string interlaced = video("NV12", 18, 12, ",interlace-mode=interleaved");
  const Rig rig("hipcvflip video-direction=90r", kSmall);
  rig.process(busy_frame(kSmall));
  rig.set("video-direction=horiz");
  rig.set_input(interlaced);
  expect_like_new(rig, "hipcvflip video-direction=horiz", interlaced);
}
GST_END_TEST

GST_START_TEST(resize_follows_downstream_in_and_out_of_passthrough) {
  for (const std::string& backend : kBackends) {
    const Rig rig("hipcvresize" + backend, kSmall);
    for (const std::string& out : {video("RGB", 9, 5), kSmall, video("NV12", 36, 20), kSmall}) {
      gst_harness_set_sink_caps_str(rig.harness(), out.c_str());
      expect_like_new(rig, "hipcvresize", kSmall, out);
    }
  }
}
GST_END_TEST

GST_START_TEST(an_element_starts_afresh_after_each_stop) {
  const Subject& it = subject(__i__);
  for (const std::string& line : it.lines()) {
    const Rig rig(line, kSmall, it.output);
    for (const GstState state : {GST_STATE_READY, GST_STATE_NULL, GST_STATE_NULL}) {
      const Buffer held = rig.process(busy_frame(kSmall));
      const std::string caps = rig.output_caps();
      ASSERT_SET_STATE(rig.element(), state, GST_STATE_CHANGE_SUCCESS);
      EXPECT(pixels_of(held.get(), caps) == Rig(line, kSmall, it.output).pixels(busy_frame(kSmall)));
      ASSERT_SET_STATE(rig.element(), GST_STATE_PLAYING, GST_STATE_CHANGE_SUCCESS);
      rig.send(gst_event_new_stream_start("again"));
      rig.set_input(kSmall);
      expect_like_new(rig, line, kSmall, it.output);
    }
  }
}
GST_END_TEST

GST_START_TEST(controllers_run_on_stream_time) {
  const Rig rig("hipcvboxes", kSmall);
  const Owned<GstControlSource> source(gst_interpolation_control_source_new());
  g_object_set(source.get(), "mode", GST_INTERPOLATION_MODE_LINEAR, nullptr);
  gst_timed_value_control_source_set(GST_TIMED_VALUE_CONTROL_SOURCE(source.get()), 0, 0);
  gst_timed_value_control_source_set(GST_TIMED_VALUE_CONTROL_SOURCE(source.get()), 100 * GST_SECOND, 100);
  GstObject* element = GST_OBJECT(rig.element());
  gst_object_add_control_binding(element,
                                 gst_direct_control_binding_new_absolute(element, "thickness", source.get()));

  GstSegment segment;
  gst_segment_init(&segment, GST_FORMAT_TIME);
  segment.start = 50 * GST_SECOND;
  segment.time = GST_SECOND;
  segment.base = 20 * GST_SECOND;
  rig.send(gst_event_new_segment(&segment));
  for (int second = 0; second < 3; ++second) {
    Buffer input = busy_frame(kSmall);
    input->pts = segment.start + second * GST_SECOND;
    EXPECT(rig.pixels(std::move(input)) ==
           Rig(printed("hipcvboxes thickness=%d", second + 1), kSmall).pixels(busy_frame(kSmall)));
  }
}
GST_END_TEST

GST_START_TEST(changes_from_another_thread_land_between_frames) {
  const Outcome turned = Rig("hipcvflip video-direction=90r", kSmall).outcome(busy_frame(kSmall));
  const Outcome upright = Rig("hipcvflip", kSmall).outcome(busy_frame(kSmall));
  const Rig rig("hipcvflip", kSmall);
  const auto flicker = std::make_unique<Flicker>(rig.element(), "video-direction=90r", true, 0);
  constexpr int kFrames = 200;
  int turned_frames = 0;
  for (int i = 0; i < kFrames; ++i) {
    const Outcome outcome = rig.outcome(busy_frame(kSmall));
    EXPECT(outcome == turned || outcome == upright);
    turned_frames += outcome == turned ? 1 : 0;
  }
  EXPECT(turned_frames > 0 && turned_frames < kFrames);
}
GST_END_TEST

void add_change_tests(TCase* tests) {
  // When the caps change, the mixer keeps its output's format and the tracker keeps its tracks.
  const Strings unlike_new{"hipcvmix", "hipcvtrack"};
  ADD_FOR_EACH_ELEMENT_BUT(tests, caps_change_while_playing, unlike_new);
  ADD_FOR_EACH_ELEMENT_BUT(tests, a_property_changes_at_the_next_frame, kStashPair, kFrameComparers);
  ADD_FOR_EACH_ELEMENT_BUT(tests, a_property_and_the_caps_change_together, kStashPair, unlike_new);
  ADD_FOR_EACH_ELEMENT(tests, an_element_starts_afresh_after_each_stop);
  tcase_add_test(tests, flip_turns_while_playing_and_then_takes_a_new_size);
  tcase_add_test(tests, new_caps_are_judged_by_the_new_settings);
  tcase_add_test(tests, resize_follows_downstream_in_and_out_of_passthrough);
  tcase_add_test(tests, controllers_run_on_stream_time);
  tcase_add_test(tests, changes_from_another_thread_land_between_frames);
}

const TestGroup kChangeTests({.name = "changes", .add_tests = add_change_tests});

}  // namespace
}  // namespace elements

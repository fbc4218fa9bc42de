// hipcvmotion.
#include <algorithm>

#include "tests/elements/support/support.hpp"

namespace elements {
namespace {

/// Returns a grey picture with a white square of 16 pixels at `left`, or with none if that is negative.
Bytes square_at(int left, const std::string& caps = kGray) {
  Bytes pixels = flat(caps, {100});
  const int width = info_of(caps).width;
  for (int y = 8; left >= 0 && y < 24; ++y) std::fill_n(&pixels[y * width + left], 16, 240);
  return pixels;
}

std::string motion_of(const Rig& rig, int left, const std::string& caps = kGray) {
  return regions_of(rig.process(frame(caps, square_at(left, caps))));
}

GST_START_TEST(a_moving_area_becomes_a_detection_on_the_frame_itself) {
  for (const std::string& backend : kBackends) {
    const Rig rig("hipcvmotion" + backend, kGray);
    EXPECT_TEXT(motion_of(rig, -1), "");
    Buffer input = frame(kGray, square_at(20));
    add_region(input, 1, 2, 3, 4);
    const GstBuffer* itself = input.get();
    const Buffer output = rig.process(std::move(input));
    EXPECT(output.get() == itself && pixels_of(output.get(), kGray) == square_at(20));
    EXPECT_TEXT(regions_of(output), "(1,2,3,4)(20,8,16,16)");

    const Buffer held = frame(kGray, square_at(40), Packing::padded);
    const Outcome outcome = rig.outcome(shared(held));
    EXPECT(outcome.pixels == square_at(40));
    EXPECT_TEXT(outcome.regions + "," + regions_of(held), "(40,8,16,16),");
  }
}
GST_END_TEST

GST_START_TEST(motion_is_found_in_every_format) {
  const Strings formats = Subject{"hipcvmotion", "", "", "", nullptr, false}.formats();
  for (const std::string& backend : kBackends) {
    for (const std::string& format : formats) {
      note(format + backend);
      const Rig rig(printed("videoconvert dither=none ! video/x-raw,format=%s ! hipcvmotion%s",
                            format.c_str(), backend.c_str()),
                    kGray);
      EXPECT_TEXT(motion_of(rig, -1), "");
      EXPECT_TEXT(motion_of(rig, 20), "(20,8,16,16)");
    }
  }
}
GST_END_TEST

GST_START_TEST(motion_settings_change_live_and_keep_the_background) {
  const Rig rig("hipcvmotion name=it ! hipcvregions dump=motion.jsonl", kGray);
  motion_of(rig, -1);
  for (const auto& [setting, expected] : {std::pair{"min-area=257", ""},
                                          {"min-area=256", "(20,8,16,16)"},
                                          {"label=moving", "(20,8,16,16)"},
                                          {"history=2", ""}}) {
    note(setting);
    rig.set(setting);
    EXPECT_TEXT(motion_of(rig, 20), expected);
  }
  const std::string text = read_file("motion.jsonl");
  EXPECT(text.find(R"("label":"motion","id":0})") < text.find(R"("label":"moving","id":0})"));
  EXPECT_EQ(std::ranges::count(text, '{'), 5 + 2);

  const Rig numb("hipcvmotion threshold=140", kGray);
  motion_of(numb, -1);
  EXPECT_TEXT(motion_of(numb, 20), "");
  numb.set("threshold=60");
  EXPECT_TEXT(motion_of(numb, 40), "(40,8,16,16)");
}
GST_END_TEST

GST_START_TEST(the_background_starts_afresh_at_a_seek_and_at_a_new_size) {
  for (const std::string& backend : kBackends) {
    const Rig rig("hipcvmotion" + backend, kGray);
    motion_of(rig, -1);
    rig.send(gst_event_new_flush_start());
    rig.send(gst_event_new_flush_stop(TRUE));
    GstSegment segment;
    gst_segment_init(&segment, GST_FORMAT_TIME);
    rig.send(gst_event_new_segment(&segment));
    EXPECT_TEXT(motion_of(rig, 20), "");
    EXPECT_TEXT(motion_of(rig, -1), "(20,8,16,16)");

    const std::string larger = video("GRAY8", 80, 60);
    rig.set_input(larger);
    EXPECT_TEXT(motion_of(rig, -1, larger), "");
    rig.send(gst_event_new_gap(0, GST_MSECOND));
    gst_harness_push_upstream_event(rig.harness(), gst_event_new_reconfigure());
    EXPECT_TEXT(motion_of(rig, 60, larger), "(60,8,16,16)");
  }
}
GST_END_TEST

void add_motion_tests(TCase* tests) {
  tcase_add_test(tests, a_moving_area_becomes_a_detection_on_the_frame_itself);
  tcase_add_test(tests, motion_is_found_in_every_format);
  tcase_add_test(tests, motion_settings_change_live_and_keep_the_background);
  tcase_add_test(tests, the_background_starts_afresh_at_a_seek_and_at_a_new_size);
}

const TestGroup kMotionTests({.name = "motion", .add_tests = add_motion_tests});

}  // namespace
}  // namespace elements

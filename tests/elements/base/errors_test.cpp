// What cannot work gives one message that names the cause.
#include "tests/elements/support/support.hpp"

namespace elements {
namespace {

void expect_error(const Rig& rig, Buffer input, const std::string& words) {
  EXPECT(rig.push(std::move(input)) < GST_FLOW_EOS);
  EXPECT(is_one_with(rig.take_complaints().errors, words));
  EXPECT_EQ(gst_harness_buffers_in_queue(rig.harness()), 0);
}

void expect_refusal(const std::string& line, const std::string& in, const std::string& out,
                    const std::string& words) {
  expect_error(Rig(line, in, out), Buffer(gst_buffer_new_allocate(nullptr, 4096, nullptr)), words);
}

void expect_no_start(const std::string& line, const std::string& words) {
  EXPECT(is_one_with(launch("videotestsrc num-buffers=2 ! " + line + " ! fakesink").errors, words));
}

/// The warning comes once, and frames stay as they were.
void expect_change_refused(const Rig& rig, const std::string& caps, const std::string& change,
                           const std::string& words) {
  const Outcome before = rig.outcome(busy_frame(caps));
  note(change);
  rig.set(change);
  for (int i = 0; i < 3; ++i) EXPECT(rig.outcome(busy_frame(caps)) == before);
  const Complaints complaints = rig.take_complaints();
  EXPECT(complaints.errors.empty() && is_one_with(complaints.warnings, words));
}

GST_START_TEST(a_buffer_that_does_not_hold_its_frame_is_an_error) {
  const Subject& it = subject(__i__);
  Strings lines = it.lines();
  if (it.identity != nullptr) lines.push_back(it.name + " " + it.identity);
  for (const std::string& line : lines) {
    const auto expect_bad = [&](Packing packing, const char* words, void (*spoil)(GstBuffer*)) {
      Buffer input = busy_frame(kSmall, 1, packing);
      spoil(input.get());
      const Rig rig(line, kSmall, it.output);
      if (it.touches_pixels()) return expect_error(rig, std::move(input), words);
      EXPECT_EQ(rig.push(std::move(input)), GST_FLOW_OK);
    };
    expect_bad(Packing::usual, "has 299 bytes", [](GstBuffer* b) { gst_buffer_set_size(b, 299); });
    expect_bad(Packing::usual, "has 0 bytes", [](GstBuffer* b) { gst_buffer_remove_all_memory(b); });
    expect_bad(Packing::tight, "plane 1", [](GstBuffer* b) { gst_buffer_set_size(b, 269); });
    expect_bad(Packing::tight, "stride 17",
               [](GstBuffer* b) { gst_buffer_get_video_meta(b)->stride[0] = 17; });
    expect_bad(Packing::tight, "stride -18",
               [](GstBuffer* b) { gst_buffer_get_video_meta(b)->stride[0] = -18; });
    expect_bad(Packing::tight, "offset", [](GstBuffer* b) { gst_buffer_get_video_meta(b)->offset[1] = -1; });
    expect_bad(Packing::tight, "at 18x8", [](GstBuffer* b) { gst_buffer_get_video_meta(b)->height = 8; });
    expect_bad(Packing::tight, "NV21",
               [](GstBuffer* b) { gst_buffer_get_video_meta(b)->format = GST_VIDEO_FORMAT_NV21; });
    expect_bad(Packing::cropped, "video meta",
               [](GstBuffer* b) { gst_buffer_get_video_crop_meta(b)->x = -1; });
  }
}
GST_END_TEST

GST_START_TEST(unsupported_caps_are_an_error) {
  const Subject& it = subject(__i__);
  for (const auto& [caps, words] : {
           std::pair{video("ENCODED", 48, 2), "ENCODED"},
           {video("GRAY8", 16385, 1), "16384"},
           {video("GRAY8", 8, 8, ",interlace-mode=fields"), "interlace-mode"},
           {"video/x-raw(memory:GLMemory),format=RGBA,width=8,height=8", "memory:GLMemory"},
       }) {
    if (it.touches_pixels()) expect_refusal(it.lines()[0], caps, it.output, words);
  }
  expect_refusal(it.lines()[0], "image/jpeg,width=8,height=8", it.output, "image/jpeg");
}
GST_END_TEST

GST_START_TEST(a_buffer_before_any_caps_is_not_negotiated) {
  const Subject& it = subject(__i__);
  const Rig rig(it.lines()[0], "", it.output);
  GstSegment segment;
  gst_segment_init(&segment, GST_FORMAT_TIME);
  rig.send(gst_event_new_segment(&segment));
  EXPECT_EQ(rig.push(busy_frame(kSmall)), GST_FLOW_NOT_NEGOTIATED);
}
GST_END_TEST

GST_START_TEST(caps_that_the_settings_cannot_serve_are_an_error) {
  expect_refusal("hipcvmedian size=7", video("v210", 48, 2), "", "v210");
  expect_refusal("hipcvflip video-direction=90r", video("I420", 8, 8, ",interlace-mode=interleaved"), "",
                 "progressive");
  expect_refusal("hipcvtensor", kSmall, "other/tensors,dimensions=(string)224:224:3:1",
                 "18:10:3:1, which downstream does not take");
  expect_refusal("hipcvtensor width=16384 height=16384", kSmall, "", "the limit is 1024 MiB");
}
GST_END_TEST

GST_START_TEST(good_caps_work_after_refused_ones) {
  const Rig rig("hipcvflip video-direction=horiz", kSmall);
  const Outcome expected = rig.outcome(busy_frame(kSmall));
  for (int i = 0; i < 2; ++i) {
    rig.set_input(video("NV12", 18, 10, ",interlace-mode=fields"));
    expect_error(rig, busy_frame(kSmall), "interlace-mode");
    rig.set_input(kSmall);
    EXPECT(rig.outcome(busy_frame(kSmall)) == expected);
  }
}
GST_END_TEST

GST_START_TEST(a_missing_device_is_an_error_or_while_playing_a_warning) {
  const Subject& it = subject(__i__);
  const Rig rig(it.lines().back(), kSmall, it.output);
  EXPECT(!rig.pixels(busy_frame(kSmall)).empty());
  if (!it.touches_pixels()) return;
  expect_no_start(it.lines().back() + " device-id=99", "it: backend=hip cannot be used: device-id is 99");
  expect_change_refused(rig, kSmall, "device-id=99", "device-id is 99");
  EXPECT_TEXT(rig.get("active-backend"), "hip");
}
GST_END_TEST

GST_START_TEST(bad_settings_are_an_error_or_while_playing_a_warning) {
  struct Case {
    const char* element;
    const char* setting;
    const char* words;
  };
  for (const Case& bad : {
           Case{"hipcvtensor", "std=<1,0,1>", "std holds a zero"},
           Case{"hipcvtensor", "std=<>", "std has 0 numbers"},
           Case{"hipcvtensor", "mean=<1,2>", "mean has 2 numbers"},
           Case{"hipcvtensor", "mean=<red>", "mean holds something that is not a finite number"},
           Case{"hipcvflip", "video-direction=custom", "video-direction"},
           Case{"hipcvregions", "boxes=<1,2,3>", "boxes has 3 numbers"},
           Case{"hipcvregions", "boxes=<1,2,-3,4>", "negative"},
           Case{"hipcvregions", "boxes=<0.1,0.2,0.3,0.4>", "whole pixels"},
       }) {
    const std::string element = bad.element;
    expect_no_start(element + " " + bad.setting, bad.words);
    expect_change_refused(Rig(element, kSmall), kSmall, bad.setting, bad.words);

    const Rig started(element, "");
    started.set(bad.setting);
    started.set_input(kSmall);
    expect_error(started, busy_frame(kSmall), bad.words);
  }
}
GST_END_TEST

GST_START_TEST(a_change_that_the_stream_cannot_take_waits_for_one_that_can) {
  expect_change_refused(Rig("hipcvflip", kSmall, kSmall), kSmall, "video-direction=90r",
                        "downstream does not take");
  expect_change_refused(Rig("hipcvtensor width=16384 height=1", kSmall), kSmall, "height=16384", "the limit");

  const std::string interlaced = video("NV12", 18, 12, ",interlace-mode=interleaved");
  const Rig rig("hipcvflip video-direction=horiz", interlaced);
  expect_change_refused(rig, interlaced, "video-direction=90r", "interleaved");
  rig.set_input(kSmall);
  EXPECT(rig.outcome(busy_frame(kSmall)) ==
         Rig("hipcvflip video-direction=90r", kSmall).outcome(busy_frame(kSmall)));
}
GST_END_TEST

GST_START_TEST(a_color_with_no_alpha_is_warned_of_once) {
  const Complaints complaints = launch("videotestsrc num-buffers=3 ! hipcvboxes color=0xff0000 ! fakesink");
  EXPECT(complaints.errors.empty() && is_one_with(complaints.warnings, "try 0xffff0000"));
}
GST_END_TEST

GST_START_TEST(a_border_color_with_no_alpha_is_warned_of_where_it_is_transparent) {
  const Subject& it = subject(__i__);
  if (!it.has_property("border-color")) return;
  for (const std::string format : {"RGBA", "NV12"}) {
    const std::string caps = video(format, 18, 10);
    const Rig rig(it.lines()[0] + " border-color=0xff0000", caps, it.output);
    for (int i = 0; i < 2; ++i) rig.process(busy_frame(caps));
    const Strings warnings = rig.take_complaints().warnings;
    EXPECT(rig.output_field("format") == "RGBA" && !it.only_reads()
               ? is_one_with(warnings, "border-color has an alpha of 0")
               : warnings.empty());
  }
}
GST_END_TEST

GST_START_TEST(a_list_of_lists_is_named_in_every_list_property) {
  const Subject& it = subject(__i__);
  const Rig rig(it.lines()[0], kSmall, it.output);
  for (GParamSpec* spec : own_properties(rig.element())) {
    if (spec->value_type != GST_TYPE_ARRAY) continue;
    const std::string name = spec->name;
    const std::string good = rig.get(spec->name);
    const std::string words = name + " holds a list inside a list. Write one flat list";
    expect_no_start(printed("%s %s=<<1,2,3,4>,<5,6,7,8>>", it.name.c_str(), spec->name), words);
    expect_change_refused(rig, kSmall, name + "=<<1,2,1>,<2,4,2>,<1,2,1>>", words);
    rig.set(printed("%s=%s", spec->name, good.c_str()));
  }
}
GST_END_TEST

GST_START_TEST(a_refused_change_gives_its_cause_and_then_the_way_out) {
  const std::string stay = ". The last good settings stay in force";
  const std::string fields = video("NV12", 18, 12, ",interlace-mode=interleaved");
  expect_change_refused(Rig("hipcvflip name=it", fields), fields, "video-direction=90r",
                        "it: the input's interlace-mode is interleaved, but must be progressive. Put "
                        "hipcvdeinterlace before this element" +
                            stay);
  expect_change_refused(Rig("hipcvcrop name=it", kSmall, kSmall), kSmall, "width=8",
                        "it: the output's width would be 8, which downstream does not take. Put hipcvresize "
                        "after this element; downstream wants 18" +
                            stay);
  expect_change_refused(Rig("hipcvcrop name=it", kSmall), kSmall, "width=80",
                        "it: width=80 is wider than the 18x10 frame. Lower width");
}
GST_END_TEST

GST_START_TEST(only_recent_warnings_are_remembered) {
  const std::string caps = video("RGBA", 2, 2);
  const Rig rig("hipcvborder left=1", caps);
  const auto warnings_for = [&](int color) {
    rig.set(printed("border-color=%d", color));
    rig.process(busy_frame(caps));
    return rig.take_complaints().warnings.size();
  };
  for (int color = 1; color <= 300; ++color) EXPECT_EQ(warnings_for(color), 1);
  EXPECT_EQ(warnings_for(299), 0);
  EXPECT_EQ(warnings_for(1), 1);
}
GST_END_TEST

GST_START_TEST(too_many_regions_are_warned_of_once) {
  const std::string caps = video("GRAY8", 2, 1);
  const Buffer input = frame(caps, {0, 0});
  for (int i = 0; i < 10000; ++i) add_region(input, 0, 0, 1, 1);
  add_region(input, 1, 0, 1, 1);
  const Rig rig("hipcvboxes labels=false color=0xffffffff", caps);
  for (int i = 0; i < 2; ++i) EXPECT(rig.pixels(shared(input)) == Bytes{255, 0});
  EXPECT(is_one_with(rig.take_complaints().warnings, "more than 10000 regions"));
}
GST_END_TEST

void add_error_tests(TCase* tests) {
  ADD_FOR_EACH_ELEMENT_BUT(tests, a_buffer_that_does_not_hold_its_frame_is_an_error, kAggregators,
                           kStashPair);
  ADD_FOR_EACH_ELEMENT_BUT(tests, unsupported_caps_are_an_error, kAggregators);
  ADD_FOR_EACH_ELEMENT_BUT(tests, a_buffer_before_any_caps_is_not_negotiated, kAggregators);
  ADD_FOR_EACH_ELEMENT(tests, a_missing_device_is_an_error_or_while_playing_a_warning);
  tcase_add_test(tests, caps_that_the_settings_cannot_serve_are_an_error);
  tcase_add_test(tests, good_caps_work_after_refused_ones);
  tcase_add_test(tests, bad_settings_are_an_error_or_while_playing_a_warning);
  tcase_add_test(tests, a_change_that_the_stream_cannot_take_waits_for_one_that_can);
  tcase_add_test(tests, a_color_with_no_alpha_is_warned_of_once);
  ADD_FOR_EACH_ELEMENT(tests, a_border_color_with_no_alpha_is_warned_of_where_it_is_transparent);
  ADD_FOR_EACH_ELEMENT(tests, a_list_of_lists_is_named_in_every_list_property);
  tcase_add_test(tests, a_refused_change_gives_its_cause_and_then_the_way_out);
  tcase_add_test(tests, only_recent_warnings_are_remembered);
  tcase_add_test(tests, too_many_regions_are_warned_of_once);
}

const TestGroup kErrorTests({.name = "errors", .add_tests = add_error_tests});

}  // namespace
}  // namespace elements

// hipcvdeinterlace: which field each output shows and when, through everything that can happen to a stream.
#include <algorithm>
#include <cmath>
#include <utility>

#include "tests/elements/support/support.hpp"

namespace elements {
namespace {

constexpr guint kTopFirst = GST_VIDEO_BUFFER_FLAG_TFF;
constexpr guint kHasFields = GST_VIDEO_BUFFER_FLAG_INTERLACED;
constexpr guint kOneField = GST_VIDEO_BUFFER_FLAG_ONEFIELD;
constexpr guint kRepeatsField = GST_VIDEO_BUFFER_FLAG_RFF;

std::string in_mode(const std::string& mode, const std::string& caps = video("GRAY8", 4, 8)) {
  const std::string features = mode.starts_with("alternate") ? "(format:Interlaced)" : "";
  return "video/x-raw" + features + caps.substr(caps.find(',')) + ",interlace-mode=" + mode;
}

const std::string kInterleaved = in_mode("interleaved");

Buffer timed(Buffer buffer, int start, int duration, guint flags) {
  buffer->pts = start < 0 ? GST_CLOCK_TIME_NONE : start * GST_MSECOND;
  buffer->duration = duration < 0 ? GST_CLOCK_TIME_NONE : duration * GST_MSECOND;
  GST_BUFFER_FLAG_SET(buffer.get(), flags);
  return buffer;
}

/// Returns a frame whose top field is flat at `top`, and whose bottom field is flat at 10 more.
Buffer two_fields(int top, int start, guint flags = kTopFirst, int duration = 40) {
  Bytes pixels(4 * 8);
  for (std::size_t i = 0; i < pixels.size(); ++i) pixels[i] = top + i / 4 % 2 * 10;
  return timed(frame(kInterleaved, pixels), start, duration, flags);
}

/// Lists the new outputs as "level@start+duration", in milliseconds. The level is that of a middle row, and
/// "!" marks a discontinuity.
std::string shown(const Rig& rig) {
  const auto time = [](GstClockTime value) {
    return GST_CLOCK_TIME_IS_VALID(value) ? printed("%g", static_cast<double>(value) / GST_MSECOND) : "?";
  };
  std::string text;
  for (const Buffer& output : rig.take_outputs()) {
    std::uint8_t level = 0;
    gst_buffer_extract(output.get(), 4 * 4, &level, 1);
    text += printed("%s%s%d@%s+%s", text.empty() ? "" : " ", GST_BUFFER_IS_DISCONT(output.get()) ? "!" : "",
                    level, time(output->pts).c_str(), time(output->duration).c_str());
  }
  return text;
}

std::string shown_after(const Rig& rig, Buffer input) {
  EXPECT_EQ(rig.push(std::move(input)), GST_FLOW_OK);
  return shown(rig);
}

GstEvent* segment_at_rate(double rate) {
  GstSegment segment;
  gst_segment_init(&segment, GST_FORMAT_TIME);
  segment.rate = rate;
  segment.stop = GST_SECOND;
  return gst_event_new_segment(&segment);
}

std::vector<Bytes> pixels_to_the_end(const Rig& rig, std::vector<Buffer> inputs) {
  for (Buffer& input : inputs) EXPECT_EQ(rig.push(std::move(input)), GST_FLOW_OK);
  rig.send(gst_event_new_eos());
  std::vector<Bytes> pictures;
  for (const Buffer& output : rig.take_outputs()) {
    EXPECT_EQ(GST_BUFFER_FLAGS(output.get()) & (kTopFirst | kHasFields | kOneField | kRepeatsField), 0);
    pictures.push_back(pixels_of(output.get(), rig.output_caps()));
  }
  return pictures;
}

std::vector<Buffer> noisy_frames(const std::string& caps, int count) {
  std::vector<Buffer> frames(count);
  for (int i = 0; i < count; ++i) {
    frames[i] = timed(busy_frame(caps, i + 1, i % 2 == 0 ? Packing::padded : Packing::usual), 40 * i, 40,
                      kTopFirst | kHasFields);
  }
  return frames;
}

GST_START_TEST(deinterlaced_caps_are_progressive_at_the_right_rate) {
  const auto output = [](const std::string& settings, const std::string& in, const std::string& out = "") {
    const Rig rig("hipcvdeinterlace " + settings, in, out);
    return rig.output_field("interlace-mode") + " " + rig.output_field("framerate") +
           rig.output_field("field-order");
  };
  for (const char* mode :
       {"interleaved", "interleaved,field-order=bottom-field-first", "mixed", "alternate"}) {
    EXPECT_TEXT(output("", in_mode(mode)), "progressive 50/1");
    EXPECT_TEXT(output("", in_mode(mode), "video/x-raw,framerate={25/1,50/1}"), "progressive 50/1");
    EXPECT_TEXT(output("fields=first", in_mode(mode)), "progressive 25/1");
  }
  for (const std::string& caps : {kGray, in_mode("progressive")}) {
    EXPECT_TEXT(output("", caps, "video/x-raw,framerate={50/1,25/1}"), "progressive 25/1");
    EXPECT_TEXT(output("mode=interlaced", caps), "progressive 50/1");
  }
  EXPECT_TEXT(output("mode=disabled", kInterleaved), "interleaved 25/1");
  EXPECT_TEXT(output("mode=disabled", in_mode("alternate")), "alternate 25/1");
  const std::string open = "video/x-raw,format=GRAY8,width=4,height=8,interlace-mode=mixed,framerate=";
  EXPECT_TEXT(output("", open + "30000/1001"), "progressive 60000/1001");
  EXPECT_TEXT(output("", open + "0/1"), "progressive 0/1");
  EXPECT_TEXT(output("", open + "2147483646/1"), "progressive 2147483647/1");
}
GST_END_TEST

GST_START_TEST(a_source_is_asked_for_the_rate_that_downstream_needs) {
  for (const auto& [mode, rate] : {std::pair{"interleaved", 30}, {"progressive", 60}}) {
    Pipeline pipeline(
        printed("videotestsrc num-buffers=3 ! video/x-raw,format=I420,width=16,height=16,interlace-mode=%s ! "
                "hipcvdeinterlace ! video/x-raw,framerate=60/1 ! OUT",
                mode));
    const std::vector<Pipeline::Output> outputs = pipeline.pull_all();
    EXPECT_EQ(outputs.size(), 3 * 60.0 / rate);
    EXPECT_EQ(outputs.back().milliseconds(), std::floor((outputs.size() - 1) * 1000.0 / 60));
  }
  const Rig rig("hipcvdeinterlace", kGray, "video/x-raw,framerate=50/1");
  EXPECT_EQ(rig.push(busy_frame(kGray)), GST_FLOW_NOT_NEGOTIATED);
  EXPECT(is_one_with(rig.take_complaints().errors, "framerate would be 25/1"));
}
GST_END_TEST

GST_START_TEST(fields_are_shown_in_their_order_and_share_the_frames_time) {
  const auto first = [](const std::string& settings, const std::string& caps, Buffer input) {
    return shown_after(Rig("hipcvdeinterlace method=bob " + settings, caps), std::move(input));
  };
  EXPECT_TEXT(first("", kInterleaved, two_fields(10, 80)), "10@80+20 20@100+20");
  EXPECT_TEXT(first("", kInterleaved, two_fields(10, 80, 0)), "20@80+20 10@100+20");
  EXPECT_TEXT(first("", in_mode("interleaved,field-order=top-field-first"), two_fields(10, 80, 0)),
              "10@80+20 20@100+20");
  EXPECT_TEXT(first("mode=interlaced", in_mode("progressive"), two_fields(10, 80, 0)), "10@80+20 20@100+20");
  EXPECT_TEXT(first("fields=first", kInterleaved, two_fields(10, 80, 0)), "20@80+40");
  EXPECT_TEXT(first("", kInterleaved, two_fields(10, 0, kTopFirst | kRepeatsField, 60)),
              "10@0+20 20@20+20 10@40+20");
  EXPECT_TEXT(first("", kInterleaved, two_fields(10, 0, kOneField, 20)), "20@0+20");
  EXPECT_TEXT(first("", kInterleaved, two_fields(10, 0, kTopFirst, 15)), "10@0+7.5 20@7.5+7.5");
  EXPECT_TEXT(first("", kInterleaved, two_fields(10, 0, kTopFirst, -1)), "10@0+20 20@20+20");
  EXPECT_TEXT(first("", kInterleaved, two_fields(10, -1, kTopFirst, -1)), "10@?+20 20@?+20");
  EXPECT_TEXT(first("", kInterleaved + ",framerate=0/1", two_fields(10, 0, kTopFirst, -1)), "10@0+? 20@20+?");
}
GST_END_TEST

GST_START_TEST(each_method_waits_as_long_as_its_latency_says) {
  struct Case {
    const char* settings;
    int milliseconds;
    const char* first;
    const char* second;
  };
  for (const Case& it : {Case{"", 40, "", "10@0+20 20@20+20"}, Case{"fields=first", 40, "", "10@0+40"},
                         Case{"method=blend", 20, "15@0+20", "25@20+20 35@40+20"},
                         Case{"method=blend fields=first", 0, "15@0+40", "35@40+40"},
                         Case{"method=bob", 0, "10@0+20 20@20+20", "30@40+20 40@60+20"},
                         Case{"mode=disabled", 0, "10@0+40", "30@40+40"}}) {
    const Rig rig(printed("hipcvdeinterlace %s", it.settings), kInterleaved);
    gst_harness_set_upstream_latency(rig.harness(), 7 * GST_MSECOND);
    EXPECT_EQ(gst_harness_query_latency(rig.harness()), (7 + it.milliseconds) * GST_MSECOND);
    EXPECT_TEXT(shown_after(rig, two_fields(10, 0)), it.first);
    EXPECT_TEXT(shown_after(rig, two_fields(30, 40)), it.second);
  }
  const Rig rig("hipcvdeinterlace", kGray);
  EXPECT_EQ(gst_harness_query_latency(rig.harness()), 0);
  rig.set_input(kInterleaved);
  GstMessage* message = gst_bus_pop_filtered(GST_ELEMENT_BUS(rig.element()), GST_MESSAGE_LATENCY);
  EXPECT(message != nullptr);
  gst_message_unref(message);
}
GST_END_TEST

GST_START_TEST(held_fields_come_out_before_whatever_ends_their_run) {
  const Owned<GstCaps> other(gst_caps_from_string(kSmall.c_str()));
  for (GstEvent* event :
       {gst_event_new_eos(), gst_event_new_gap(40 * GST_MSECOND, GST_SECOND), segment_at_rate(2),
        gst_event_new_segment_done(GST_FORMAT_TIME, 0), gst_event_new_stream_start("next"),
        gst_event_new_caps(other.get()), gst_video_event_new_still_frame(TRUE)}) {
    const Rig rig("hipcvdeinterlace", kInterleaved);
    note(GST_EVENT_TYPE_NAME(event));
    EXPECT_TEXT(shown_after(rig, two_fields(10, 0)), "");
    rig.send(event);
    EXPECT_TEXT(shown(rig), "10@0+20 20@20+20");
  }

  const Rig rig("hipcvdeinterlace", kInterleaved);
  EXPECT_TEXT(shown_after(rig, two_fields(10, 0)), "");
  EXPECT_TEXT(shown_after(rig, two_fields(30, 400, kTopFirst | GST_BUFFER_FLAG_DISCONT)), "10@0+20 20@20+20");
  EXPECT_TEXT(shown_after(rig, two_fields(50, 440, 0)), "!30@400+20 40@420+20");  // The field order changes
  EXPECT_TEXT(
      shown_after(rig, timed(Buffer(gst_buffer_new()), 480, 40, GST_BUFFER_FLAG_GAP)),
      "60@440+20 50@460+20 !0@480+40");  // The base class marks its own first output after a discontinuity.
  const Buffer held = two_fields(70, 520);
  EXPECT_TEXT(shown_after(rig, shared(held)), "");
  gst_pad_peer_query(rig.harness()->srcpad, Owned<GstQuery>(gst_query_new_drain()).get());
  EXPECT_TEXT(shown(rig), "70@520+20 80@540+20");
  EXPECT(gst_buffer_is_writable(held.get()));
}
GST_END_TEST

Strings event_names(const Rig& rig) {
  Strings names;
  while (const Owned<GstEvent> event{gst_harness_try_pull_event(rig.harness())}) {
    names.emplace_back(GST_EVENT_TYPE_NAME(event.get()));
  }
  return names;
}

GST_START_TEST(events_keep_their_place_and_a_flush_drops_the_held_fields) {
  const Rig rig("hipcvdeinterlace", kInterleaved);
  const auto send_events = [&] {
    rig.send(gst_event_new_tag(gst_tag_list_new(GST_TAG_TITLE, "next", nullptr)));
    rig.send(gst_event_new_custom(GST_EVENT_CUSTOM_DOWNSTREAM, gst_structure_new_empty("mark")));
  };
  EXPECT_TEXT(shown_after(rig, two_fields(10, 0)), "");
  event_names(rig);
  send_events();
  EXPECT_TEXT(joined(event_names(rig)) + shown(rig), "");
  EXPECT_TEXT(shown_after(rig, two_fields(30, 40)), "10@0+20 20@20+20");
  EXPECT_TEXT(joined(event_names(rig)), "[tag][custom-downstream]");

  send_events();
  rig.send(gst_event_new_flush_start());
  rig.send(gst_event_new_flush_stop(TRUE));
  rig.send(segment_at_rate(1));
  EXPECT_TEXT(joined(event_names(rig)), "[flush-start][flush-stop][tag][segment]");
  EXPECT_TEXT(shown_after(rig, two_fields(100, 400)), "");
  rig.send(gst_event_new_eos());
  EXPECT_TEXT(shown(rig), "100@400+20 110@420+20");
}
GST_END_TEST

GST_START_TEST(progressive_frames_pass_the_deinterlacer_themselves) {
  for (const std::string& backend : kBackends) {
    const Rig rig("hipcvdeinterlace" + backend, in_mode("mixed"));
    const Buffer progressive = two_fields(30, 40, 0);
    EXPECT(rig.process(shared(progressive)) == progressive);
    EXPECT(gst_buffer_is_writable(progressive.get()));
    EXPECT_TEXT(shown_after(rig, two_fields(50, 80, kHasFields)), "");
    EXPECT_TEXT(shown_after(rig, two_fields(70, 120, 0)), "60@80+20 50@100+20 70@120+40");

    const std::string caps = in_mode("mixed");
    const Owned<GstQuery> query(
        gst_query_new_allocation(Owned<GstCaps>(gst_caps_from_string(caps.c_str())).get(), TRUE));
    EXPECT(gst_pad_peer_query(rig.harness()->srcpad, query.get()));
    const Buffer copied = rig.process(frame(caps, noise(caps), Packing::padded));
    EXPECT(gst_buffer_get_video_meta(copied.get()) == nullptr &&
           pixels_of(copied.get(), caps) == noise(caps));
  }
}
GST_END_TEST

GST_START_TEST(a_still_scene_is_woven_and_a_moving_one_is_the_same_on_each_back_end) {
  for (const std::string& format : Subject{"hipcvdeinterlace", {}, {}, {}, nullptr, false}.formats()) {
    const std::string caps = in_mode("interleaved", video(format, 37, 11));
    std::vector<Buffer> still(3);
    Bytes scene = noise(caps);
    if (const GstVideoInfo info = info_of(caps); GST_VIDEO_INFO_HAS_ALPHA(&info)) {
      std::ranges::replace(scene, 0, 1);  // An invisible pixel does not keep its colour.
    }
    for (Buffer& input : still) input = frame(caps, scene);
    EXPECT(pixels_to_the_end(Rig("hipcvdeinterlace", caps), std::move(still)) == std::vector(6, scene));
    const auto moving = [&](const std::string& line) {
      return pixels_to_the_end(Rig(line, caps), noisy_frames(caps, 5));
    };
    const std::vector<Bytes> expected = moving("hipcvdeinterlace backend=host");
    EXPECT(expected.size() == 10 && moving("hipcvdeinterlace backend=hip") == expected);
    EXPECT(moving("hipcvconvert backend=hip ! hipcvflip video-direction=horiz backend=hip ! "
                  "hipcvflip video-direction=horiz ! hipcvdeinterlace") == expected);
  }
}
GST_END_TEST

GST_START_TEST(alternate_fields_give_the_frames_that_interleaved_ones_do) {
  const std::string plain = video("GRAY8", 4, 8);
  const auto split = [&](bool is_top_first) {
    std::vector<Buffer> fields;
    for (int i = 0; i < 8; ++i) {
      const Bytes whole = noise(plain, i / 2 + 1);
      const bool is_top = (i % 2 == 0) == is_top_first;
      Bytes rows;
      for (int y = is_top ? 0 : 1; y < 8; y += 2) std::copy_n(&whole[4 * y], 4, std::back_inserter(rows));
      fields.push_back(
          timed(frame(video("GRAY8", 4, 4), rows), 20 * i, 20, kOneField | (is_top ? kTopFirst : 0)));
    }
    return fields;
  };
  for (const char* settings : {"", "method=bob", "method=blend", "fields=first", "backend=hip"}) {
    for (const std::string order : {",field-order=top-field-first", ",field-order=bottom-field-first"}) {
      const std::string line = printed("hipcvdeinterlace %s", settings);
      std::vector<Buffer> frames = noisy_frames(plain, 4);
      for (const Buffer& input : frames) GST_BUFFER_FLAG_UNSET(input.get(), kTopFirst);
      EXPECT(pixels_to_the_end(Rig(line, in_mode("alternate" + order)),
                               split(order.find("top") != std::string::npos)) ==
             pixels_to_the_end(Rig(line, in_mode("interleaved" + order)), std::move(frames)));
    }
  }
  const Rig rig("hipcvdeinterlace method=bob fields=first", in_mode("alternate"));
  const auto field = [](int start, guint flags) {
    return timed(frame(video("GRAY8", 4, 4), Bytes(16, 9)), start, 20, flags);
  };
  EXPECT_TEXT(shown_after(rig, field(0, kOneField | kTopFirst)), "9@0+40");
  EXPECT_TEXT(shown_after(rig, field(20, kOneField)), "");
}
GST_END_TEST

GST_START_TEST(reverse_play_gives_the_same_frames_backwards) {
  for (const char* settings : {"", "method=blend", "fields=first", "method=blend fields=first"}) {
    const std::string line = printed("hipcvdeinterlace %s", settings);
    const Rig backwards(line, kInterleaved);
    backwards.send(segment_at_rate(-1));
    std::vector<Buffer> inputs = noisy_frames(kInterleaved, 4);
    std::ranges::reverse(inputs);
    std::vector<Bytes> pictures = pixels_to_the_end(backwards, std::move(inputs));
    std::ranges::reverse(pictures);
    EXPECT(pictures == pixels_to_the_end(Rig(line, kInterleaved), noisy_frames(kInterleaved, 4)));
  }
  const Rig rig("hipcvdeinterlace method=bob", kInterleaved);
  rig.send(segment_at_rate(-2));
  EXPECT_TEXT(shown_after(rig, two_fields(10, 80, kTopFirst | GST_BUFFER_FLAG_DISCONT)),
              "!20@100+20 10@80+20");
}
GST_END_TEST

GST_START_TEST(no_field_is_lost_when_the_deinterlacer_is_changed) {
  const Rig rig("hipcvdeinterlace", kInterleaved);
  const auto after = [&](const char* change, int top, int start) {
    rig.set(change);
    const std::string frames = shown_after(rig, two_fields(top, start));
    return frames + " at " + rig.output_field("framerate");
  };
  EXPECT_TEXT(shown_after(rig, two_fields(10, 0)), "");
  EXPECT_TEXT(after("backend=hip", 30, 40), "10@0+20 20@20+20 at 50/1");
  EXPECT_TEXT(after("method=bob", 50, 80), "30@40+20 40@60+20 50@80+20 60@100+20 at 50/1");
  EXPECT_TEXT(after("method=adaptive", 70, 120), " at 50/1");
  EXPECT_TEXT(after("fields=first", 90, 160), "70@120+20 80@140+20 at 25/1");
  EXPECT_TEXT(after("mode=disabled", 110, 200), "90@160+40 110@200+40 at 25/1");
  EXPECT_TEXT(after("mode=auto", 130, 240), " at 25/1");
  rig.send(gst_event_new_eos());
  EXPECT_TEXT(shown(rig), "130@240+40");
}
GST_END_TEST

GST_START_TEST(both_fields_get_the_detections_and_only_the_first_the_captions) {
  const Rig rig("hipcvdeinterlace", kInterleaved);
  for (int i = 0; i < 2; ++i) {
    Buffer input = two_fields(10, 40 * i);
    add_region(input, i, 1, 2, 3);
    const Bytes caption{0x80, 0x80};
    gst_buffer_add_video_caption_meta(input.get(), GST_VIDEO_CAPTION_TYPE_CEA608_RAW, caption.data(), 2);
    EXPECT_EQ(rig.push(std::move(input)), GST_FLOW_OK);
  }
  rig.send(gst_event_new_eos());
  std::string metas;
  for (const Buffer& output : rig.take_outputs()) {
    metas += regions_of(output) +
             printed("%u", gst_buffer_get_n_meta(output.get(), GST_VIDEO_CAPTION_META_API_TYPE));
  }
  EXPECT_TEXT(metas, "(0,1,2,3)1(0,1,2,3)0(1,1,2,3)1(1,1,2,3)0");
}
GST_END_TEST

GST_START_TEST(the_deinterlacer_holds_no_more_buffers_than_it_asks_for) {
  const Rig rig("hipcvdeinterlace", kInterleaved);
  const Owned<GstQuery> query(
      gst_query_new_allocation(Owned<GstCaps>(gst_caps_from_string(kInterleaved.c_str())).get(), TRUE));
  EXPECT(gst_pad_peer_query(rig.harness()->srcpad, query.get()));
  guint asked = 0;
  gst_query_parse_nth_allocation_pool(query.get(), 0, nullptr, nullptr, &asked, nullptr);
  EXPECT_EQ(asked, 3);

  const std::vector<Buffer> inputs = noisy_frames(kInterleaved, 12);
  const auto is_held = [](const Buffer& input) { return !gst_buffer_is_writable(input.get()); };
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (i == 4) gst_pad_unlink(GST_PAD_PEER(rig.harness()->sinkpad), rig.harness()->sinkpad);
    EXPECT_EQ(rig.push(shared(inputs[i])), i < 4 ? GST_FLOW_OK : GST_FLOW_NOT_LINKED);
    EXPECT(std::ranges::count_if(inputs, is_held) <= asked);
  }
  ASSERT_SET_STATE(rig.element(), GST_STATE_READY, GST_STATE_CHANGE_SUCCESS);
  EXPECT(std::ranges::none_of(inputs, is_held));
}
GST_END_TEST

GST_START_TEST(an_interlaced_clip_is_stood_upright_through_a_seek) {
  Pipeline pipeline("videotestsrc num-buffers=50 ! " + in_mode("interleaved", kGray) +
                    " ! taginject tags=image-orientation=rotate-90 ! hipcvdeinterlace ! "
                    "hipcvflip video-direction=auto ! OUT");
  pipeline.seek(1000);
  const std::vector<Pipeline::Output> outputs = pipeline.pull_all();
  EXPECT(outputs.size() > 40);
  for (int time = 1000; const Pipeline::Output& output : outputs) {
    EXPECT_EQ(info_of(output.caps).height, 64);
    EXPECT_EQ(output.milliseconds(), std::exchange(time, time + 20));
  }
}
GST_END_TEST

void add_deinterlace_tests(TCase* tests) {
  tcase_add_test(tests, deinterlaced_caps_are_progressive_at_the_right_rate);
  tcase_add_test(tests, a_source_is_asked_for_the_rate_that_downstream_needs);
  tcase_add_test(tests, fields_are_shown_in_their_order_and_share_the_frames_time);
  tcase_add_test(tests, each_method_waits_as_long_as_its_latency_says);
  tcase_add_test(tests, held_fields_come_out_before_whatever_ends_their_run);
  tcase_add_test(tests, events_keep_their_place_and_a_flush_drops_the_held_fields);
  tcase_add_test(tests, progressive_frames_pass_the_deinterlacer_themselves);
  tcase_add_test(tests, a_still_scene_is_woven_and_a_moving_one_is_the_same_on_each_back_end);
  tcase_add_test(tests, alternate_fields_give_the_frames_that_interleaved_ones_do);
  tcase_add_test(tests, reverse_play_gives_the_same_frames_backwards);
  tcase_add_test(tests, no_field_is_lost_when_the_deinterlacer_is_changed);
  tcase_add_test(tests, both_fields_get_the_detections_and_only_the_first_the_captions);
  tcase_add_test(tests, the_deinterlacer_holds_no_more_buffers_than_it_asks_for);
  tcase_add_test(tests, an_interlaced_clip_is_stood_upright_through_a_seek);
}

const TestGroup kDeinterlaceTests({.name = "deinterlace", .add_tests = add_deinterlace_tests});

}  // namespace
}  // namespace elements

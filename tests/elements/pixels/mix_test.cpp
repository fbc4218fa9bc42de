// hipcvmix, beside compositor where the two should agree.
#include <gst/check/gsttestclock.h>
#include <gst/controller/controller.h>

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "tests/elements/support/support.hpp"

namespace elements {
namespace {

std::string gray_at(int rate, int width = 1, int height = 1) {
  return printed("video/x-raw,format=GRAY8,width=%d,height=%d,framerate=%d/1", width, height, rate);
}

Buffer gray_frame(const std::string& caps, int value) {
  return frame(caps, flat(caps, {static_cast<std::uint8_t>(value)}));
}

Owned<GstPad> mix_pad(const Pipeline& pipeline, const char* name) {
  return Owned<GstPad>(gst_element_get_static_pad(pipeline.element("it"), name));
}

/// An input of `count` frames whose pixels count up from 1, with times in milliseconds.
struct Feed {
  int rate;
  int count;
  int start = 0;
  bool has_durations = true;
};

/// Returns the time and the two pixels of each output, for two inputs side by side.
std::string timeline(const std::string& mixer, const Feed& a, const Feed& b) {
  const auto caps = [](const Feed& feed) {
    return printed("video/x-raw,format=RGBx,width=1,height=1,framerate=%d/1", feed.rate);
  };
  Pipeline pipeline(mixer + " name=it background=black sink_1::xpos=1 ! OUT" +
                    Pipeline::source("a", caps(a)) + "it.sink_0" + Pipeline::source("b", caps(b)) +
                    "it.sink_1");
  for (const auto& [name, feed] : {std::pair{"a", a}, {"b", b}}) {
    const int period = 1000 / feed.rate;
    for (int i = 0; i < feed.count; ++i) {
      pipeline.push(name, gray_frame(caps(feed), i + 1), feed.start + i * period,
                    feed.has_durations ? period : -1);
    }
    pipeline.end(name);
  }
  std::string text;
  for (const Pipeline::Output& output : pipeline.pull_all()) {
    text += printed("%d:%d,%d ", output.milliseconds(), output.pixels()[0], output.pixels()[4]);
  }
  return text;
}

GST_START_TEST(mix_times_its_frames_as_compositor_does) {
  for (const char* settings : {"", " sink_1::repeat-after-eos=true"}) {
    for (const auto& [a, b] : {std::pair{Feed{25, 6}, Feed{25, 6}},
                               {{25, 8}, {10, 2}},
                               {{10, 3}, {50, 7}},
                               {{25, 6}, {25, 3, 90}},
                               {{20, 3, 100}, {25, 2, 40}}}) {
      EXPECT_TEXT(timeline(std::string("hipcvmix") + settings, a, b),
                  timeline(std::string("compositor") + settings, a, b));
    }
  }
  EXPECT_TEXT(timeline("hipcvmix", {25, 4}, {10, 1}), "0:1,1 40:2,1 80:3,1 120:4,0 ");
  EXPECT_TEXT(timeline("hipcvmix", {25, 3, 0, false}, {25, 2, 0, false}), "0:1,1 40:2,2 80:3,0 ");
}
GST_END_TEST

GST_START_TEST(mix_draws_what_compositor_draws) {
  const auto source = [](const char* pattern, const char* format, int rate, int width, int height) {
    return printed(
        " videotestsrc num-buffers=%d pattern=%s ! video/x-raw,format=%s,framerate=%d/1,width=%d,height=%d ! "
        "it.",
        rate / 5, pattern, format, rate, width, height);
  };
  const std::string two = source("smpte75", "AYUV", 10, 40, 30) + source("circular", "AYUV", 5, 64, 24);
  const Strings lines{"sink_0::alpha=0.7 sink_1::alpha=0.5 ! OUT" + two,
                      "sink_0::zorder=9 sink_1::xpos=-10 sink_1::ypos=20 ! OUT" + two,
                      "sink_1::xpos=6 sink_1::ypos=4 ! OUT" + source("smpte75", "I420", 5, 40, 30) +
                          source("red", "I420", 10, 16, 8),
                      "sink_0::width=60 sink_0::height=20 sink_0::sizing-policy=keep-aspect-ratio ! OUT" +
                          source("blue", "BGRA", 5, 30, 30),
                      "sink_0::width=0 sink_0::height=10 ! OUT" + source("green", "RGB", 5, 30, 30)};
  for (const std::string& line : lines) {
    const std::vector ours = Pipeline("hipcvmix name=it background=white " + line).pull_all();
    const std::vector theirs = Pipeline("compositor name=it background=white " + line).pull_all();
    EXPECT(!ours.empty() && ours.size() == theirs.size());
    for (std::size_t i = 0; i < ours.size(); ++i) {
      const GstVideoInfo info = info_of(ours[i].caps);
      const GstVideoInfo expected = info_of(theirs[i].caps);
      EXPECT(info.finfo == expected.finfo && info.width == expected.width && info.height == expected.height);
      EXPECT(info.fps_n == expected.fps_n && ours[i].buffer->pts == theirs[i].buffer->pts);
      const Bytes a = ours[i].pixels();
      const Bytes b = theirs[i].pixels();
      for (std::size_t at = 0; at < a.size(); ++at) EXPECT_NEAR(a[at], b[at], 2);
    }
  }
}
GST_END_TEST

/// A live source that is linked to a new pad of the mixer, and whose frames the test pushes itself.
class Guest {
 public:
  Guest(GstElement* mixer, int number)
      : mixer_(mixer),
        source_(GST_PAD(gst_object_ref_sink(gst_pad_new("src", GST_PAD_SRC)))),
        sink_(gst_element_request_pad_simple(mixer, printed("sink_%d", number).c_str())) {
    const auto answer = [](GstPad* pad, GstObject* parent, GstQuery* query) -> gboolean {
      if (GST_QUERY_TYPE(query) != GST_QUERY_LATENCY) return gst_pad_query_default(pad, parent, query);
      gst_query_set_latency(query, TRUE, 0, GST_CLOCK_TIME_NONE);
      return TRUE;
    };
    gst_pad_set_query_function(source_.get(), answer);
    gst_pad_set_active(source_.get(), TRUE);
    EXPECT(gst_pad_link(source_.get(), sink_.get()) == GST_PAD_LINK_OK);
    send(gst_event_new_stream_start("guest"));
    set_caps(gray_at(25, 32, 18));
    GstSegment segment;
    gst_segment_init(&segment, GST_FORMAT_TIME);
    send(gst_event_new_segment(&segment));
  }
  Guest(const Guest&) = delete;
  Guest& operator=(const Guest&) = delete;
  ~Guest() { gst_element_release_request_pad(mixer_, sink_.get()); }

  void send(GstEvent* event) const { EXPECT(gst_pad_push_event(source_.get(), event)); }

  void set_caps(const std::string& caps) {
    caps_ = caps;
    send(gst_event_new_caps(Owned<GstCaps>(gst_caps_from_string(caps.c_str())).get()));
  }

  void push(int value, int frame_number) const {
    Buffer buffer = gray_frame(caps_, value);
    buffer->duration = 40 * GST_MSECOND;
    buffer->pts = frame_number * buffer->duration;
    EXPECT_EQ(gst_pad_push(source_.get(), buffer.release()), GST_FLOW_OK);
  }

 private:
  GstElement* mixer_;
  Owned<GstPad> source_;
  Owned<GstPad> sink_;
  std::string caps_;
};

/// Nine guests in a grid of 48x30 cells, by a clock that only the test moves.
class Conference {
 public:
  static constexpr int kGuests = 9;
  std::array<std::optional<Guest>, kGuests> guests;

  explicit Conference(const std::string& settings)
      : mixer_(GST_ELEMENT(
            gst_object_ref_sink(gst_parse_launch(("hipcvmix layout=grid " + settings).c_str(), nullptr)))),
        harness_(gst_harness_new_with_element(mixer_.get(), nullptr, "src")),
        clock_(gst_harness_get_testclock(harness_)) {
    gst_harness_set_sink_caps_str(harness_, caps_.c_str());
    for (int i = 0; i < kGuests; ++i) join(i);
  }
  Conference(const Conference&) = delete;
  Conference& operator=(const Conference&) = delete;
  ~Conference() {
    gst_harness_teardown(harness_);
    for (std::optional<Guest>& guest : guests) guest.reset();
  }

  Guest& join(int number) { return guests.at(number).emplace(mixer_.get(), number); }

  /// The guests whose digits are in `sending` each send a frame, and the clock moves on by one frame. Exactly
  /// one output must then come. The result has the guest at the centre of each cell of a full grid, or a dot.
  std::string step(const std::string& sending) {
    for (const char digit : sending) {
      if (const std::optional<Guest>& guest = guests.at(digit - '0')) {
        guest->push(10 * (digit - '0' + 1), frames_);
      }
    }
    gst_test_clock_set_time(clock_.get(), 40 * GST_MSECOND * (frames_ + 1));
    while (gst_harness_buffers_in_queue(harness_) == 0) {
      if (GstClockID due = gst_test_clock_process_next_clock_id(clock_.get())) gst_clock_id_unref(due);
      g_usleep(200);
    }
    const Buffer output(gst_harness_pull(harness_));
    EXPECT(output->duration == 40 * GST_MSECOND && output->pts == output->duration * frames_++);
    const Bytes pixels = pixels_of(output.get(), caps_);
    std::string cells;
    for (int cell = 0; cell < kGuests; ++cell) {
      const int value = pixels[(cell / 3 * 28 + 14) * 144 + cell % 3 * 48 + 20];
      cells += value == 0 ? '.' : static_cast<char>('0' + value / 10 - 1);
    }
    return cells;
  }

 private:
  std::string caps_ = gray_at(25, 144, 84);
  Owned<GstElement> mixer_;
  GstHarness* harness_;
  Owned<GstTestClock> clock_;
  int frames_ = 0;
};

GST_START_TEST(a_live_nine_way_grid_keeps_its_rate_while_guests_stall_leave_rejoin_and_change_size) {
  Conference call("max-last-buffer-repeat=50000000" + kBackends[__i__]);
  EXPECT_TEXT(call.step("01234567"), "01234567.");  // The last guest is slow to start.
  EXPECT_TEXT(call.step("012345678"), "012345678");

  // A guest stalls, and stays for as long as the limit allows.
  for (const char* cells : {"012345678", "012345678", "0123.5678", "0123.5678"}) {
    EXPECT_TEXT(call.step("01235678"), cells);
  }
  EXPECT_TEXT(call.step("012345678"), "012345678");

  // One guest's stream ends and another's pad is released. The seventh is then alone in the middle of its
  // row.
  call.guests[1]->send(gst_event_new_eos());  // NOLINT(bugprone-unchecked-optional-access)
  call.guests[5].reset();
  for (int i = 0; i < 2; ++i) EXPECT_TEXT(call.step("0234678"), "023467.8.");

  call.guests[1].reset();
  call.join(1).set_caps(gray_at(25, 160, 90));
  call.join(5);
  call.guests[0]->set_caps(gray_at(25, 16, 20));  // NOLINT(bugprone-unchecked-optional-access)
  for (int i = 0; i < 2; ++i) EXPECT_TEXT(call.step("012345678"), "012345678");

  for (const char* cells : {"012345678", "012345678", "........."}) EXPECT_TEXT(call.step(""), cells);
  EXPECT_TEXT(call.step("012345678"), "012345678");
}
GST_END_TEST

GST_START_TEST(a_mix_that_is_forced_live_goes_on_with_no_guests) {
  Conference call("force-live=true ignore-inactive-pads=true");
  EXPECT_TEXT(call.step("4"), "....4....");
  for (std::optional<Guest>& guest : call.guests) guest.reset();
  for (int i = 0; i < 2; ++i) EXPECT_TEXT(call.step(""), ".........");
  call.join(7);
  EXPECT_TEXT(call.step("7"), "777777777");
}
GST_END_TEST

GST_START_TEST(mix_seeks_forwards_and_backwards_and_answers_for_its_inputs) {
  Pipeline pipeline("hipcvmix name=it ! OUT videotestsrc num-buffers=50 ! " + gray_at(10, 8, 8) +
                    " ! it. videotestsrc num-buffers=70 ! " + gray_at(10, 8, 8) + " ! it.");
  EXPECT_EQ(pipeline.pull().milliseconds(), 0);
  gint64 duration = 0;
  EXPECT(gst_element_query_duration(pipeline.element("it"), GST_FORMAT_TIME, &duration) &&
         duration == 7 * GST_SECOND);
  for (const auto& [rate, expected] : {std::pair{1.0, "2000 2100 2200 "}, {-1.0, "2200 2100 2000 "}}) {
    gst_element_get_state(pipeline.element(), nullptr, nullptr, GST_CLOCK_TIME_NONE);
    EXPECT(gst_element_seek(pipeline.element("out"), rate, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH,
                            GST_SEEK_TYPE_SET, 2 * GST_SECOND, GST_SEEK_TYPE_SET, 2300 * GST_MSECOND));
    std::string times;
    for (const Pipeline::Output& output : pipeline.pull_all()) {
      times += printed("%d ", output.milliseconds());
      EXPECT(output.pixels()[0] > 200);
    }
    EXPECT_TEXT(times, expected);
  }
}
GST_END_TEST

GST_START_TEST(pad_properties_follow_a_controller) {
  const std::string caps = gray_at(25, 2, 1);
  Pipeline pipeline(Pipeline::source("a", caps) + "hipcvmix name=it ! video/x-raw,width=6 ! OUT");
  const Owned<GstPad> pad = mix_pad(pipeline, "sink_0");
  for (const auto& [property, from, to] : {std::tuple{"alpha", 1.0, 0.0}, {"xpos", 0.0, 4.0}}) {
    const Owned<GstControlSource> ramp(gst_interpolation_control_source_new());
    g_object_set(ramp.get(), "mode", GST_INTERPOLATION_MODE_LINEAR, nullptr);
    gst_timed_value_control_source_set(GST_TIMED_VALUE_CONTROL_SOURCE(ramp.get()), 0, from);
    gst_timed_value_control_source_set(GST_TIMED_VALUE_CONTROL_SOURCE(ramp.get()), 160 * GST_MSECOND, to);
    gst_object_add_control_binding(GST_OBJECT(pad.get()), gst_direct_control_binding_new_absolute(
                                                              GST_OBJECT(pad.get()), property, ramp.get()));
  }
  for (int i = 0; i < 5; ++i) {
    pipeline.push("a", gray_frame(caps, 200), 40 * i, 40);
    Bytes expected(6);
    std::fill_n(&expected[i], 2, 200 - 50 * i);
    EXPECT(pipeline.pull().pixels() == expected);
  }
}
GST_END_TEST

GST_START_TEST(pad_properties_wait_for_a_link_that_is_made_later) {
  Pipeline pipeline("hipcvmix name=it sink_0::xpos=10 ! OUT videotestsrc num-buffers=1 ! " + kGray +
                    " ! decodebin ! it.sink_0");
  EXPECT_EQ(info_of(pipeline.pull().caps).width, 74);
}
GST_END_TEST

GST_START_TEST(no_pad_property_stops_a_mix) {
  const std::string caps = video("BGRA", 18, 10);
  Pipeline pipeline(Pipeline::source("a", caps) + "hipcvmix name=it" + kBackends[__i__] + " ! " + kSmall +
                    " ! OUT");
  const Owned<GstPad> pad = mix_pad(pipeline, "sink_0");
  int time = 0;
  const auto mix_with = [&](const char* property, const std::string& value) {
    note(property + ("=" + value));
    gst_util_set_object_arg(G_OBJECT(pad.get()), property, value.c_str());
    pipeline.push("a", busy_frame(caps), std::exchange(time, time + 40), 40);
    EXPECT(pipeline.pull().buffer);
  };
  // Each property is left at its last extreme in the first round, and at its first in the second.
  for (const bool is_reversed : {false, true}) {
    for (GParamSpec* spec : own_properties(pad.get())) {
      Strings values = extreme_values(spec);
      if (is_reversed) std::ranges::reverse(values);
      for (const std::string& value : values) mix_with(spec->name, value);
      if (g_str_has_suffix(spec->name, "pos")) mix_with(spec->name, is_reversed ? "3" : "-1000");
      if (spec->name == std::string_view("alpha")) mix_with(spec->name, "0.5");
    }
  }
  EXPECT_TEXT(joined(pipeline.take_complaints().errors), "");
}
GST_END_TEST

GST_START_TEST(mix_takes_256_inputs_and_no_more) {
  const auto line = [](int inputs) {
    std::string text =
        "videotestsrc num-buffers=1 ! " + video("I420", 4, 4) +
        " ! tee name=t hipcvmix name=it layout=grid ! video/x-raw,width=64,height=64 ! fakesink";
    for (int i = 0; i < inputs; ++i) text += printed(" t. ! it.sink_%d", i);
    return text;
  };
  EXPECT_TEXT(joined(launch(line(256)).errors), "");
  EXPECT(is_one_with(launch(line(257)).errors, "257 inputs were asked for, and the limit is 256"));
  EXPECT(
      is_one_with(launch("videotestsrc ! hipcvmix sink_0::xpos=20000 ! fakesink").errors, "at most 16384"));

  Pipeline running("hipcvmix name=it ! OUT");
  for (int i = 0; i <= 256; ++i) {
    EXPECT_EQ(Owned<GstPad>(gst_element_request_pad_simple(running.element("it"), "sink_%u")) != nullptr,
              i < 256);
  }
  EXPECT(is_one_with(running.take_complaints().warnings, "the limit is 256"));
}
GST_END_TEST

GST_START_TEST(a_grid_keeps_its_caps_and_a_still_picture_stays) {
  Pipeline pipeline("hipcvmix name=it layout=grid ! OUT" + Pipeline::source("a", kSmall) + "it.sink_0" +
                    Pipeline::source("b", gray_at(0, 4, 4)) + "it.sink_1");
  pipeline.push("b", gray_frame(gray_at(0, 4, 4), 255), -1, -1);
  pipeline.end("b");
  std::string first;
  for (int time = 0; const std::string& caps : {kSmall, video("RGB", 1400, 800), kSmall}) {
    gst_util_set_object_arg(G_OBJECT(pipeline.element("a")), "caps", caps.c_str());
    pipeline.push("a", frame(caps, flat(caps, {0, 0})), std::exchange(time, time + 40), 40);
    const Pipeline::Output output = pipeline.pull();
    if (first.empty()) first = output.caps;
    EXPECT_TEXT(output.caps, first);
    EXPECT(info_of(first).width == 1280 && output.pixels()[360 * 1280 + 960] == 235);
  }
  pipeline.end("a");
  EXPECT(!pipeline.pull().buffer);
}
GST_END_TEST

GST_START_TEST(each_inputs_detections_land_where_its_pixels_do) {
  Pipeline pipeline(
      "hipcvmix name=it sink_0::width=32 sink_0::height=24 sink_1::xpos=40 sink_1::ypos=-10 sink_2::alpha=0 "
      "! OUT" +
      Pipeline::source("a", kGray) + "it.sink_0" + Pipeline::source("b", kGray) + "it.sink_1" +
      Pipeline::source("c", kGray) + "it.sink_2");
  for (const char* source : {"a", "b", "c"}) {
    Buffer input = frame(kGray, noise(kGray));
    add_param(add_region(input, 8, 4, 16, 20), "object_id,id=7");
    pipeline.push(source, std::move(input), 0, 40);
  }
  const Buffer output = pipeline.pull().buffer;
  EXPECT_TEXT(regions_of(output), "(4,2,8,10)(48,0,16,14)");
  gpointer state = nullptr;
  for (const int track : {7, 1000007}) {
    GstMeta* meta =
        gst_buffer_iterate_meta_filtered(output.get(), &state, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE);
    EXPECT_EQ(number_in(gst_video_region_of_interest_meta_get_param(
                            reinterpret_cast<GstVideoRegionOfInterestMeta*>(meta), "object_id"),
                        "id"),
              track);
  }
}
GST_END_TEST

GST_START_TEST(the_detections_of_a_frame_that_the_mix_passes_over_are_still_hidden) {
  const std::string caps = gray_at(50, 16, 2);
  Pipeline pipeline(Pipeline::source("a", caps) +
                    "hipcvmix name=it ! video/x-raw,framerate=25/1 ! hipcvredact method=fill margin=0 ! OUT");
  for (int i = 0; i < 4; ++i) {
    Buffer input = gray_frame(caps, 200);
    if (i == 1) add_region(input, 2, 0, 2, 2);
    if (i == 1 || i == 2) add_region(input, 8 + i, 0, 4, 2);
    pipeline.push("a", std::move(input), 20 * i, 20);
  }
  pipeline.end("a");
  const std::vector outputs = pipeline.pull_all();
  EXPECT_TEXT(regions_of(outputs.at(1).buffer), "(10,0,4,2)(2,0,2,2)");
  EXPECT(outputs[1].pixels()[2] == 0 && outputs[1].pixels()[6] == 200);
}
GST_END_TEST

GST_START_TEST(redaction_after_a_mix_hears_of_lost_boxes_and_skipped_frames) {
  EXPECT(is_one_with(launch("videotestsrc num-buffers=3 ! hipcvregions boxes=<9,9,20,20> ! gaussianblur ! "
                            "hipcvmix ! hipcvredact ! fakesink")
                         .warnings,
                     "have been lost on the way"));

  Pipeline pipeline("hipcvmix name=it sink_1::xpos=64 ! hipcvredact ! OUT" + Pipeline::source("a", kGray) +
                    "it.sink_0" + Pipeline::source("b", kGray) + "it.sink_1");
  const auto is_marked = [&](int time, bool skips_a, bool skips_b) {
    for (const auto& [source, skips] : {std::pair{"a", skips_a}, {"b", skips_b}}) {
      Buffer input = busy_frame(kGray);
      if (skips) gst_buffer_add_custom_meta(input.get(), "HipCvSkippedMeta");
      pipeline.push(source, std::move(input), time, 40);
    }
    return gst_buffer_get_custom_meta(pipeline.pull().buffer.get(), "HipCvSkippedMeta") != nullptr;
  };
  EXPECT(!is_marked(0, false, false) && is_marked(40, true, true) &&
         pipeline.take_complaints().warnings.empty());
  EXPECT(!is_marked(80, true, false));
  EXPECT(is_one_with(pipeline.take_complaints().warnings, "skip different frames"));
}
GST_END_TEST

GST_START_TEST(the_pointer_goes_to_the_input_under_it_and_late_frames_are_skipped) {
  Pipeline pipeline(Pipeline::source("a", kGray) + "hipcvmix name=it sink_0::xpos=10 sink_0::width=32 ! OUT");
  std::string seen;
  const auto watch = [](GstPad* /*pad*/, GstPadProbeInfo* info, gpointer text) {
    std::array<double, 2> at{};
    if (GST_EVENT_TYPE(info->data) == GST_EVENT_NAVIGATION &&
        gst_navigation_event_get_coordinates(GST_PAD_PROBE_INFO_EVENT(info), at.data(), &at[1])) {
      *static_cast<std::string*>(text) += printed("(%g,%g)", at[0], at[1]);
    }
    return GST_PAD_PROBE_OK;
  };
  gst_pad_add_probe(mix_pad(pipeline, "sink_0").get(), GST_PAD_PROBE_TYPE_EVENT_UPSTREAM, watch, &seen,
                    nullptr);
  pipeline.push("a", busy_frame(kGray), 0, 40);
  pipeline.pull();
  const Owned<GstPad> source = mix_pad(pipeline, "src");
  for (const double x : {5, 20}) {
    gst_pad_send_event(source.get(), gst_navigation_event_new_mouse_move(x, 7, GST_NAVIGATION_MODIFIER_NONE));
  }
  EXPECT_TEXT(seen, "(20,7)");

  gst_pad_send_event(source.get(), gst_event_new_qos(GST_QOS_TYPE_UNDERFLOW, 2, 30 * GST_MSECOND, 0));
  for (int i = 1; i < 4; ++i) pipeline.push("a", busy_frame(kGray), 40 * i, 40);
  EXPECT_EQ(pipeline.pull().milliseconds(), 120);
}
GST_END_TEST

GST_START_TEST(mix_follows_its_inputs_to_the_gpu_and_foreign_memory) {
  const std::string caps = video("NV12", 64, 48);
  const auto pixels = [&](const std::string& before, const std::string& after) {
    const std::string source = " videotestsrc num-buffers=3 pattern=smpte75 ! " + caps + before + " ! it.";
    Pipeline pipeline("hipcvmix name=it layout=grid gap=2 sink_1::corner-radius=5 sink_1::label=B" + after +
                      " ! " + caps + " ! OUT" + source + source + source);
    const Bytes last = pipeline.pull_all().back().pixels();
    int backend = 0;
    g_object_get(pipeline.element("it"), "active-backend", &backend, nullptr);
    EXPECT_EQ(backend, before.empty() ? 1 : 2);
    return last;
  };
  const Bytes expected = pixels("", "");
  for (const std::string& memory : foreign_memories()) {
    const std::string upload = " ! hipcvconvert backend=hip ! " + memory;
    EXPECT(pixels(upload, "") == expected);
    EXPECT(pixels(upload, " ! " + memory + ",format=NV12,width=64,height=48 ! hipcvconvert") == expected);
  }
}
GST_END_TEST

GST_START_TEST(device_inputs_are_not_copied_and_a_still_one_is_uploaded_once) {
  const std::string caps = video("NV12", 320, 240);
  const auto moved = [&](int frames) {
    const StandinTraffic before = traffic();
    const std::string moving =
        printed("videotestsrc num-buffers=%d ! ", frames) + caps + " ! hipcvgamma gamma=2 backend=hip ! it. ";
    const std::string still = "videotestsrc num-buffers=1 ! " + caps + " ! it. ";
    EXPECT(launch(moving + still +
                  "hipcvmix name=it layout=grid sink_1::repeat-after-eos=true ! "
                  "video/x-raw,width=64,height=32 ! fakesink")
               .errors.empty());
    EXPECT_EQ(traffic().downloads, before.downloads);
    return traffic().uploads - before.uploads;
  };
  EXPECT_EQ(moved(6) - moved(2), 4);
}
GST_END_TEST

void add_mix_tests(TCase* tests) {
  tcase_add_test(tests, mix_times_its_frames_as_compositor_does);
  tcase_add_test(tests, mix_draws_what_compositor_draws);
  tcase_add_loop_test(
      tests, a_live_nine_way_grid_keeps_its_rate_while_guests_stall_leave_rejoin_and_change_size, 0, 2);
  tcase_add_test(tests, a_mix_that_is_forced_live_goes_on_with_no_guests);
  tcase_add_test(tests, mix_seeks_forwards_and_backwards_and_answers_for_its_inputs);
  tcase_add_test(tests, pad_properties_follow_a_controller);
  tcase_add_test(tests, pad_properties_wait_for_a_link_that_is_made_later);
  tcase_add_loop_test(tests, no_pad_property_stops_a_mix, 0, 2);
  tcase_add_test(tests, mix_takes_256_inputs_and_no_more);
  tcase_add_test(tests, a_grid_keeps_its_caps_and_a_still_picture_stays);
  tcase_add_test(tests, each_inputs_detections_land_where_its_pixels_do);
  tcase_add_test(tests, the_detections_of_a_frame_that_the_mix_passes_over_are_still_hidden);
  tcase_add_test(tests, redaction_after_a_mix_hears_of_lost_boxes_and_skipped_frames);
  tcase_add_test(tests, the_pointer_goes_to_the_input_under_it_and_late_frames_are_skipped);
  if (!foreign_memories().empty()) {
    tcase_add_test(tests, mix_follows_its_inputs_to_the_gpu_and_foreign_memory);
  }
  if (traffic_counter() != nullptr) {
    tcase_add_test(tests, device_inputs_are_not_copied_and_a_still_one_is_uploaded_once);
  }
}

const TestGroup kMixTests({.name = "mix", .add_tests = add_mix_tests});

}  // namespace
}  // namespace elements

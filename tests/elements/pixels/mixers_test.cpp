// hipcvcomposite and hipcvcombine.
#include "tests/elements/support/support.hpp"

namespace elements {
namespace {

const std::string kDot = video("GRAY8", 1, 1);

Buffer dot(int value) { return frame(kDot, {static_cast<std::uint8_t>(value)}); }

/// With the sources "a" and "b".
std::string adder(const std::string& settings = "", const std::string& second = kDot, bool live = false) {
  return "hipcvcombine name=it operation=add " + settings + " ! OUT" + Pipeline::source("a", kDot, live) +
         "it.sink_0" + Pipeline::source("b", second, live) + "it.sink_1";
}

/// The first input is six frames of 100, 40 ms each. The second is 1, 2, 3 and so on.
std::string sums(const std::string& line, int count, int start, int step, int duration) {
  Pipeline pipeline(line);
  for (int i = 0; i < 6; ++i) pipeline.push("a", dot(100), start < 0 ? -1 : 40 * i, 40);
  for (int i = 0; i < count; ++i) pipeline.push("b", dot(i + 1), start + step * i, duration);
  pipeline.end("a");
  pipeline.end("b");
  std::string text;
  for (const Pipeline::Output& output : pipeline.pull_all()) text += printed("%d ", output.pixels()[0] - 100);
  return text;
}

GST_START_TEST(each_leading_frame_meets_the_others_frame_of_that_moment) {
  for (const std::string& backend : kBackends) {
    EXPECT_TEXT(sums(adder(backend), 9, 0, 40, 40), "1 2 3 4 5 6 ");
    EXPECT_TEXT(sums(adder(backend), 9, 0, 100, 100), "1 1 1 2 2 3 ");
  }
  EXPECT_TEXT(sums(adder(), 30, 0, 20, 20), "1 3 5 7 9 11 ");
  EXPECT_TEXT(sums(adder(), 9, 1, 40, 40), "1 2 3 4 5 6 ");
  EXPECT_TEXT(sums(adder(), 9, 70, 40, 40), "0 0 1 2 3 4 ");
  EXPECT_TEXT(sums(adder(), 9, -1, 0, -1), "1 2 3 4 5 6 ");
}
GST_END_TEST

GST_START_TEST(an_input_that_ends_early_goes_or_stays) {
  EXPECT_TEXT(sums(adder(), 2, 0, 40, 40), "1 2 0 0 0 0 ");
  EXPECT_TEXT(sums(adder(), 0, 0, 40, 40), "0 0 0 0 0 0 ");
  EXPECT_TEXT(sums(adder("repeat-after-eos=true"), 2, 0, 40, 40), "1 2 2 2 2 2 ");
  EXPECT_TEXT(sums(adder("", "video/x-raw,format=GRAY8,width=1,height=1,framerate=0/1"), 1, 0, 0, -1),
              "1 1 1 1 1 1 ");
  EXPECT(launch("videotestsrc num-buffers=3 ! hipcvcomposite name=it ! fakesink videotestsrc ! it.foreground")
             .errors.empty());
}
GST_END_TEST

GST_START_TEST(a_silent_live_input_is_not_waited_for) {
  Pipeline pipeline(adder("", kDot, true));
  pipeline.push("a", dot(100), 0, 40);
  EXPECT_EQ(pipeline.pull().pixels()[0], 100);
  pipeline.end("a");
  EXPECT(!pipeline.pull().buffer);
}
GST_END_TEST

GST_START_TEST(the_output_has_the_leading_frames_caps_times_and_metas) {
  for (const std::string& backend : kBackends) {
    Pipeline pipeline("hipcvcomposite name=it x=2 y=2" + backend + " ! OUT" + Pipeline::source("a", kSmall) +
                      "it.background" + Pipeline::source("b", video("RGB", 2, 2)) + "it.foreground");
    pipeline.push("b", frame(video("RGB", 2, 2), Bytes(12, 255)), 0, 9000);
    int time = 1000;
    for (const std::string& caps : {kSmall, video("GRAY8", 7, 5), video("I420", 6, 6)}) {
      for (const Packing packing : {Packing::usual, Packing::padded, Packing::cropped}) {
        gst_util_set_object_arg(G_OBJECT(pipeline.element("a")), "caps", caps.c_str());
        const Buffer input = busy_frame(caps, 1, packing);
        pipeline.push("a", shared(input), time += 40, 40);
        const Pipeline::Output output = pipeline.pull();
        const int width = info_of(caps).width;
        EXPECT(output.milliseconds() == time && regions_of(output.buffer) == regions_of(input));
        EXPECT(output.pixels()[2 * width + 2] == (width == 7 ? 255 : 235) &&
               output.pixels()[width] == noise(caps)[width]);
        EXPECT(pixels_of(input.get(), caps) == noise(caps));
      }
    }
  }
}
GST_END_TEST

GST_START_TEST(a_sender_that_changes_its_size_gives_a_warning_and_the_stream_goes_on) {
  const std::string large = video("GRAY8", 8, 2);
  const std::string small = video("GRAY8", 4, 1);
  for (const bool is_masked : {true, false}) {
    Pipeline pipeline(Pipeline::source("a", large) +
                      (is_masked ? "hipcvcomposite" : "hipcvcombine operation=add") + " name=it ! OUT" +
                      Pipeline::source("b", large) +
                      (is_masked ? "it.foreground" + Pipeline::source("m", large) + "it.mask" : "it.sink_1"));
    if (is_masked) {
      pipeline.push("m", frame(large, repeated({255, 255, 255, 255, 0, 0, 0, 0}, 2)), 0, 40);
      pipeline.end("m");
    }
    for (int i = 0; i < 2; ++i) {
      const std::string& caps = i == 0 ? large : small;
      gst_util_set_object_arg(G_OBJECT(pipeline.element("b")), "caps", caps.c_str());
      pipeline.push("a", frame(large, flat(large, {10})), 40 * i, 40);
      pipeline.push("b", frame(caps, flat(caps, {90})), 40 * i, 40);
      Bytes expected = flat(large, {static_cast<std::uint8_t>(is_masked ? 10 : 100)});
      for (int row = 0; is_masked && row < 2 - i; ++row) std::fill_n(&expected[8 * row], i == 0 ? 4 : 2, 90);
      EXPECT(pipeline.pull().pixels() == expected);
    }
    EXPECT(is_one_with(pipeline.take_complaints().warnings, "One is stretched to fit the other"));
  }
}
GST_END_TEST

GST_START_TEST(a_mask_takes_the_place_of_alpha_and_settings_change_between_frames) {
  const std::string back = video("GRAY8", 4, 1);
  const std::string front = video("RGBA", 2, 1);
  const std::string mask = video("GRAY8", 2, 1);
  for (const std::string& backend : kBackends) {
    Pipeline pipeline("hipcvcomposite name=it" + backend + " ! OUT" + Pipeline::source("a", back) +
                      "it.background" + Pipeline::source("b", front) + "it.foreground" +
                      Pipeline::source("m", mask) + "it.mask");
    pipeline.push("b", frame(front, {200, 200, 200, 0, 200, 200, 200, 0}), 0, 9000);
    pipeline.push("m", frame(mask, {255, 51}), 0, 40);
    pipeline.end("m");
    pipeline.push("a", frame(back, Bytes(4, 100)), 0, 40);
    EXPECT(pipeline.pull().pixels() == Bytes{200, 120, 100, 100});
    g_object_set(pipeline.element("it"), "x", 2, "alpha", 0.5, nullptr);
    pipeline.push("a", frame(back, Bytes(4, 100)), 40, 40);
    EXPECT(pipeline.pull().pixels() == Bytes{100, 100, 150, 110});
  }
}
GST_END_TEST

GST_START_TEST(premultiplied_graphics_keep_their_brightness) {
  const std::string front = video("BGRA", 2, 2);
  struct Case {
    std::string caps;
    Bytes below;
    Bytes premultiplied;
    Bytes straight;
  };
  for (const std::string& backend : kBackends) {
    for (const Case& test : {
             Case{video("RGB", 2, 2), Bytes(12, 0x28), Bytes(12, 126), Bytes(12, 65)},
             Case{video("NV12", 2, 2),
                  {50, 50, 50, 50, 28, 228},
                  {124, 124, 124, 124, 68, 188},
                  {72, 72, 72, 72, 68, 188}},
             Case{video("RGBA", 2, 2), Bytes(16), repeated({255, 255, 255, 0x66}, 4), Bytes(16, 0x66)},
         }) {
      note(test.caps + backend);
      Pipeline pipeline("hipcvcomposite name=it premultiplied=true" + backend + " ! OUT" +
                        Pipeline::source("a", test.caps) + "it.background" + Pipeline::source("b", front) +
                        "it.foreground");
      pipeline.push("b", frame(front, Bytes(16, 0x66)), 0, 9000);
      pipeline.push("a", frame(test.caps, test.below), 0, 40);
      EXPECT(pipeline.pull().pixels() == test.premultiplied);
      g_object_set(pipeline.element("it"), "premultiplied", FALSE, nullptr);
      pipeline.push("a", frame(test.caps, test.below), 40, 40);
      EXPECT(pipeline.pull().pixels() == test.straight);
    }
  }
}
GST_END_TEST

GST_START_TEST(unlike_formats_are_combined_after_a_seek) {
  Pipeline pipeline(
      "hipcvcombine name=it operation=xor backend=hip ! OUT videotestsrc pattern=white ! " + kGray +
      " ! it.sink_0 videotestsrc pattern=white ! video/x-raw,format=RGB,width=64,height=48 ! it.sink_1");
  for (const int time : {2000, 400}) {
    pipeline.seek(time);
    const Pipeline::Output output = pipeline.pull();
    EXPECT(output.milliseconds() == time && output.pixels()[0] < 64);
  }
}
GST_END_TEST

GST_START_TEST(inputs_that_do_not_fit_are_an_error) {
  const auto errors = [](const std::string& element,
                         const std::vector<std::pair<std::string, std::string>>& inputs) {
    std::string line = element + " name=it ! OUT";
    for (const auto& [pad, caps] : inputs) line += Pipeline::source(pad, caps) + "it." + pad;
    Pipeline pipeline(line);
    for (const auto& [pad, caps] : inputs) {
      pipeline.push(pad.c_str(), Buffer(gst_buffer_new_allocate(nullptr, 4000, nullptr)), 0, 40);
    }
    EXPECT(!pipeline.pull().buffer);
    return pipeline.take_complaints().errors;
  };
  EXPECT(is_one_with(errors("hipcvcombine", {{"sink_0", kGray}, {"sink_1", kSmall}}),
                     "the inputs are 64x48 and 18x10"));
  EXPECT(is_one_with(errors("hipcvcombine", {{"sink_0", kGray}, {"sink_1", video("RGB", 64, 48)}}),
                     "a buffer has 4000 bytes"));
  EXPECT(
      is_one_with(errors("hipcvcomposite", {{"background", kGray}, {"foreground", kSmall}, {"mask", kGray}}),
                  "the mask is 64x48"));
  EXPECT(is_one_with(errors("hipcvbatch", {{"sink_0", video("RGB", 64, 48)}}), "a buffer has 4000 bytes"));
  EXPECT(is_one_with(launch("videotestsrc ! hipcvbatch backend=hip device-id=99 ! fakesink").errors,
                     "device-id is 99"));
}
GST_END_TEST

GST_START_TEST(aggregators_start_afresh_after_each_stop) {
  for (const std::string element : {"hipcvcomposite alpha=0.5", "hipcvcombine", "hipcvbatch"}) {
    const std::string source = " videotestsrc pattern=smpte75 num-buffers=3 ! " + kSmall + " ! it.";
    Pipeline pipeline(
        printed("%s name=it backend=hip ! OUT%s%s", element.c_str(), source.c_str(), source.c_str()));
    const Bytes first = pipeline.pull_all().at(0).pixels();
    gst_element_set_state(pipeline.element(), GST_STATE_NULL);
    gst_element_set_state(pipeline.element(), GST_STATE_PLAYING);
    const std::vector outputs = pipeline.pull_all();
    EXPECT(outputs.size() == 3 && outputs[0].pixels() == first);
  }
}
GST_END_TEST

/// A tee that feeds both inputs sends nothing more until it has its answer.
GST_START_TEST(a_query_does_not_wait_behind_the_frame_that_is_shown) {
  Pipeline pipeline(adder());
  pipeline.push("a", dot(100), 0, 40);
  pipeline.push("b", dot(1), 0, 80);
  EXPECT_EQ(pipeline.pull().pixels().at(0), 101);
  const Owned<GstPad> pad(gst_element_get_static_pad(pipeline.element("it"), "sink_1"));
  const Owned<GstCaps> caps(gst_caps_from_string(kGray.c_str()));
  const Owned<GstQuery> allocation(gst_query_new_allocation(caps.get(), TRUE));
  EXPECT(gst_pad_query(pad.get(), allocation.get()));
  EXPECT_EQ(gst_query_get_n_allocation_pools(allocation.get()), 1);
  EXPECT(gst_pad_query(pad.get(), Owned<GstQuery>(gst_query_new_drain()).get()));
}
GST_END_TEST

void add_mixer_tests(TCase* tests) {
  tcase_add_test(tests, each_leading_frame_meets_the_others_frame_of_that_moment);
  tcase_add_test(tests, an_input_that_ends_early_goes_or_stays);
  tcase_add_test(tests, a_silent_live_input_is_not_waited_for);
  tcase_add_test(tests, the_output_has_the_leading_frames_caps_times_and_metas);
  tcase_add_test(tests, a_sender_that_changes_its_size_gives_a_warning_and_the_stream_goes_on);
  tcase_add_test(tests, a_mask_takes_the_place_of_alpha_and_settings_change_between_frames);
  tcase_add_test(tests, premultiplied_graphics_keep_their_brightness);
  tcase_add_test(tests, unlike_formats_are_combined_after_a_seek);
  tcase_add_test(tests, inputs_that_do_not_fit_are_an_error);
  tcase_add_test(tests, aggregators_start_afresh_after_each_stop);
  tcase_add_test(tests, a_query_does_not_wait_behind_the_frame_that_is_shown);
}

const TestGroup kMixerTests({.name = "mixers", .add_tests = add_mixer_tests});

}  // namespace
}  // namespace elements

// hipcvtext and hipcvkey.
#include <algorithm>
#include <array>

#include "tests/elements/support/meddler.hpp"

namespace elements {
namespace {

const std::string kCard = video("GRAY8", 320, 48);

Buffer card_at(GstClockTime time) {
  Buffer card = frame(kCard, flat(kCard, {0}));
  card->pts = time;
  return card;
}

Bytes written(const char* text, Buffer input, const std::string& settings = "") {
  const Rig rig("hipcvtext x=0 y=0 font=\"Sans 9\" " + settings, kCard);
  g_object_set(rig.element(), "text", text, nullptr);
  return rig.pixels(std::move(input));
}

/// Returns the columns and rows that have ink, as left, top, right and bottom.
std::array<int, 4> inked_part(const Bytes& pixels) {
  std::array part{320, 48, 0, 0};
  for (int i = 0; i < std::ssize(pixels); ++i) {
    if (pixels[i] == 0) continue;
    part = {std::min(part[0], i % 320), std::min(part[1], i / 320), std::max(part[2], i % 320 + 1),
            std::max(part[3], i / 320 + 1)};
  }
  return part;
}

GST_START_TEST(placeholders_are_replaced_and_all_else_stays_text) {
  constexpr GstClockTime kTime = 3723 * GST_SECOND + 480 * GST_MSECOND;
  const auto looks_like = [](const char* text, const char* literal) {
    return written(text, card_at(kTime)) == written(literal, card_at(0));
  };
  EXPECT(looks_like("{time} {frame} {timecode}", "1:02:03.480 93087 01:02:03:12"));
  EXPECT(looks_like("{{time}} {other} %s%n {", "{{time}} {other} %s%n {") && !looks_like("{time}", "{time}"));
  EXPECT(!looks_like("<b>x</b>", "x") && !looks_like("&amp;", "&") && !looks_like("{clock}", "{{clock}}"));

  Buffer coded = card_at(0);
  gst_buffer_add_video_time_code_meta_full(coded.get(), 25, 1, nullptr, GST_VIDEO_TIME_CODE_FLAGS_NONE, 10,
                                           20, 30, 4, 0);
  EXPECT(written("{timecode}", std::move(coded)) == written("10:20:30:04", card_at(0)));

  const std::string source = "videotestsrc num-buffers=1 ! hipcvtext text=";
  EXPECT(is_one_with(launch(source + std::string(4097, 'a') + " ! fakesink").errors, "the limit is 4096"));
  const Rig rig("hipcvtext", kCard);
  rig.process(card_at(0));
  g_object_set(rig.element(), "text", "a\xff", nullptr);
  rig.process(card_at(0));
  EXPECT(is_one_with(rig.take_complaints().warnings, "text is not UTF-8"));
}
GST_END_TEST

GST_START_TEST(text_is_aligned_and_long_text_wraps) {
  const auto plate = [](const char* text, const std::string& settings) {
    return inked_part(written(text, card_at(0), "background-color=0xff808080 " + settings));
  };
  const auto [left, top, width, height] = plate("word", "");
  EXPECT(left == 0 && top == 0 && width > 10 && height > 8);
  EXPECT(plate("word", "x=7 y=3") == std::array{7, 3, 7 + width, 3 + height});
  EXPECT(plate("word", "x=7 y=3 halignment=right valignment=bottom") ==
         std::array{313 - width, 45 - height, 313, 45});
  EXPECT_EQ(plate("word", "x=7 halignment=center")[0], (320 - width) / 2.0 - width % 2 / 2.0);
  EXPECT_NEAR(plate("word\nword", "")[3], 2 * height, 2);
  std::string words;
  for (int i = 0; i < 16; ++i) words += "word ";
  EXPECT(plate(words.c_str(), "")[3] > height + 8);
}
GST_END_TEST

GST_START_TEST(a_running_clock_takes_no_more_memory) {
  const Rig rig("hipcvtext text={time}" + kBackends[__i__], kCard);
  const auto play = [&](int from, int to) {
    for (int i = from; i < to; ++i) rig.process(card_at(40 * GST_MSECOND * i));
  };
  play(0, 50);
  const std::int64_t heap = heap_bytes();
  const int allocations = traffic_counter() != nullptr ? traffic().allocations : 0;
  play(50, 350);
  EXPECT(heap_bytes() < heap + 100000);  // Each text is over a kilobyte.
  EXPECT(traffic_counter() == nullptr || traffic().allocations == allocations);
}
GST_END_TEST

GST_START_TEST(overlays_are_burnt_in_and_taken_off_the_frame) {
  const std::string white = video("BGRA", 4, 2);
  for (const std::string& backend : kBackends) {
    const Buffer pixels = frame(white, flat(white, {255}), Packing::padded);
    GstVideoOverlayRectangle* rectangle =
        gst_video_overlay_rectangle_new_raw(pixels.get(), 10, 20, 8, 6, GST_VIDEO_OVERLAY_FORMAT_FLAG_NONE);
    gst_video_overlay_rectangle_set_global_alpha(rectangle, 0.4F);
    GstVideoOverlayComposition* overlay = gst_video_overlay_composition_new(rectangle);
    const Rig rig("hipcvtext" + backend, kCard);
    for (int i = 0; i < 2; ++i) {
      const Buffer input = card_at(0);
      gst_buffer_add_video_overlay_composition_meta(input.get(), overlay);
      const Buffer output = rig.process(i == 0 ? shared(input) : Buffer(gst_buffer_copy_deep(input.get())));
      const Bytes burnt = pixels_of(output.get(), kCard);
      EXPECT(inked_part(burnt) == std::array{10, 20, 18, 26} && burnt[22 * 320 + 12] == 102);
      EXPECT(gst_buffer_get_video_overlay_composition_meta(output.get()) == nullptr);
    }
    gst_video_overlay_composition_unref(overlay);
    gst_video_overlay_rectangle_unref(rectangle);
  }
}
GST_END_TEST

GST_START_TEST(an_element_upstream_is_asked_to_attach_its_overlays) {
  const Rig rig("hipcvtext", "");
  const Owned<GstCaps> caps(gst_caps_from_string(kCard.c_str()));
  gst_caps_features_add(gst_caps_get_features(caps.get(), 0),
                        GST_CAPS_FEATURE_META_GST_VIDEO_OVERLAY_COMPOSITION);
  GstPad* upstream = rig.harness()->srcpad;
  EXPECT(!gst_caps_is_empty(Owned<GstCaps>(gst_pad_peer_query_caps(upstream, caps.get())).get()));
  rig.set_input(Owned<gchar>(gst_caps_to_string(caps.get())).get());
  const Owned<GstQuery> query(gst_query_new_allocation(caps.get(), FALSE));
  EXPECT(gst_pad_peer_query(upstream, query.get()) &&
         gst_query_find_allocation_meta(query.get(), GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE, nullptr));
  rig.set("text=a");
  EXPECT(rig.outcome(card_at(0)) == Rig("hipcvtext text=a", kCard).outcome(card_at(0)));
}
GST_END_TEST

GST_START_TEST(a_keyed_screen_shows_what_is_mixed_under_it) {
  for (const auto& [in, out] : {std::pair{"NV12", "A420"}, {"BGRx", "RGBA"}, {"P010_10LE", "A420_10LE"}}) {
    EXPECT_TEXT(Rig("hipcvkey", video(in, 8, 8)).output_field("format"), out);
  }
  for (const std::string& backend : kBackends) {
    const std::string caps = video("RGB", 2, 1);
    Pipeline pipeline(Pipeline::source("a", caps) + "hipcvkey" + backend +
                      " ! hipcvmix background-color=0xff0000ff ! video/x-raw,format=RGB ! OUT");
    pipeline.push("a", frame(caps, {70, 160, 80, 224, 172, 144}), 0, 40);
    EXPECT(pipeline.pull().pixels() == Bytes{0, 0, 255, 224, 172, 144});
  }
  const std::string source = "videotestsrc num-buffers=1 ! hipcvkey ";
  EXPECT(is_one_with(launch(source + "key-color=0xff808080 ! fakesink").errors, "key-color is grey"));
  EXPECT(is_one_with(launch(source + "! video/x-raw,format=I420 ! fakesink").errors, "I420, has no alpha"));
}
GST_END_TEST

void add_studio_tests(TCase* tests) {
  tcase_add_test(tests, placeholders_are_replaced_and_all_else_stays_text);
  tcase_add_test(tests, text_is_aligned_and_long_text_wraps);
  tcase_add_loop_test(tests, a_running_clock_takes_no_more_memory, 0, 2);
  tcase_add_test(tests, overlays_are_burnt_in_and_taken_off_the_frame);
  tcase_add_test(tests, an_element_upstream_is_asked_to_attach_its_overlays);
  tcase_add_test(tests, a_keyed_screen_shows_what_is_mixed_under_it);
}

const TestGroup kStudioTests({.name = "studio", .add_tests = add_studio_tests});

}  // namespace
}  // namespace elements

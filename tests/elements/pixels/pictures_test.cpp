// Known pictures in, known numbers out: what the caps and properties say reaches the kernels.
#include <algorithm>
#include <array>

#include "tests/elements/support/support.hpp"

namespace elements {
namespace {

const std::string kRgb = "video/x-raw,format=RGB";

void expect_color(const Bytes& pixels, const Bytes& color, int limit) {
  const Bytes expected = repeated(color, static_cast<int>(pixels.size() / color.size()));
  EXPECT(!pixels.empty() &&
         std::ranges::equal(pixels, expected, [&](int a, int b) { return abs(a - b) <= limit; }));
}

/// Runs `line` on each back end, and returns what both gave.
Bytes run(const std::string& line, const std::string& caps, const Bytes& pixels,
          const std::string& out = "") {
  Bytes on_host = Rig(line + kBackends[0], caps, out).pixels(frame(caps, pixels));
  EXPECT(Rig(line + kBackends[1], caps, out).pixels(frame(caps, pixels)) == on_host);
  return on_host;
}

Bytes rgb_of_flat(const std::string& caps, const Bytes& planes) {
  return run("hipcvconvert", caps, flat(caps, planes), kRgb);
}

std::vector<float> floats(const Bytes& bytes) {
  std::vector<float> values(bytes.size() / sizeof(float));
  memcpy(values.data(), bytes.data(), bytes.size());
  return values;
}

GST_START_TEST(formats_mean_what_they_mean_to_gstreamer) {
  constexpr int kVideoconvertError = 4;  // It decodes orange's exact YUV, (132,81,169), as (197,116,38)
  const Bytes orange{200, 120, 40};
  const std::string caps = video("RGB", 6, 4);
  for (const std::string& format : Subject{"hipcvconvert", "", "", "", "", false}.formats()) {
    const std::string between = " ! video/x-raw,format=" + format + " ! ";
    const Bytes color = format.starts_with("GRAY") ? Bytes{90, 90, 90} : orange;
    for (const std::string& line : {"videoconvert dither=none" + between + "hipcvconvert",
                                    "hipcvconvert" + between + "videoconvert dither=none"}) {
      expect_color(Rig(line, caps, kRgb).pixels(frame(caps, repeated(color, 6 * 4))), color,
                   kVideoconvertError);
    }
  }
}
GST_END_TEST

GST_START_TEST(every_chroma_sample_is_written_at_odd_sizes) {
  for (const auto& [width, height] : {std::array{321, 241}, {3, 3}, {1, 1}}) {
    const std::string caps = video("RGB", width, height);
    const Bytes red = repeated({255, 0, 0}, width * height);
    const std::string planar = video("I420", width, height, ",colorimetry=bt601");
    EXPECT(run("hipcvconvert", caps, red, planar) == flat(planar, {81, 90, 240}));

    Bytes expected = repeated({81}, width * height);
    const Bytes chroma = repeated({90, 240}, ((width + 1) / 2) * ((height + 1) / 2));
    expected.insert(expected.end(), chroma.begin(), chroma.end());
    EXPECT(run("hipcvconvert", caps, red, video("NV12", width, height, ",colorimetry=bt601")) == expected);
  }
}
GST_END_TEST

GST_START_TEST(range_comes_from_the_caps) {
  const std::string limited = video("NV12", 8, 8, ",colorimetry=bt709");
  const std::string full = video("NV12", 8, 8, ",colorimetry=1:3:5:1");
  expect_color(rgb_of_flat(limited, {16, 128}), {0}, 0);
  expect_color(rgb_of_flat(limited, {235, 128}), {255}, 0);
  expect_color(rgb_of_flat(full, {16, 128}), {16}, 0);
  expect_color(rgb_of_flat(full, {235, 128}), {235}, 0);
  EXPECT(run("hipcvconvert", limited, flat(limited, {235, 128}), full) == flat(full, {255, 128}));
}
GST_END_TEST

GST_START_TEST(matrix_comes_from_the_caps_or_the_height) {
  const Bytes red{63, 102, 240};
  expect_color(rgb_of_flat(video("I420", 8, 8, ",colorimetry=bt709"), red), {255, 1, 0}, 1);
  expect_color(rgb_of_flat(video("I420", 8, 578, ",colorimetry=bt601"), red), {233, 0, 2}, 1);
  expect_color(rgb_of_flat(video("I420", 8, 8, ",colorimetry=bt2020"), red), {243, 0, 0}, 1);
  expect_color(rgb_of_flat(video("I420", 8, 578), red), {255, 1, 0}, 1);
  expect_color(rgb_of_flat(video("I420", 8, 576), red), {233, 0, 2}, 1);

  const std::string tall = video("I420", 8, 1080);
  const std::string small = "video/x-raw,width=4,height=360";
  EXPECT(run("hipcvresize", tall, flat(tall, red), small) == flat(video("I420", 4, 360), red));
}
GST_END_TEST

Bytes striped(int width, int height) {
  Bytes pixels = flat(video("I420", width, height), {16, 128, 128});
  for (std::ptrdiff_t y = 0; y < height; y += 2) std::fill_n(pixels.begin() + y * width, width, 235);
  return pixels;
}

GST_START_TEST(fields_stay_apart) {
  const std::string half = "video/x-raw,width=64,height=24";
  EXPECT(run("hipcvresize", video("I420", 64, 48, ",interlace-mode=interleaved"), striped(64, 48), half) ==
         striped(64, 24));

  const std::string mixed = video("I420", 64, 48, ",interlace-mode=mixed");
  for (const std::string& backend : kBackends) {
    const Rig rig("hipcvresize" + backend, mixed, half);
    for (const bool has_fields : {true, false, true}) {
      Buffer input = frame(mixed, striped(64, 48));
      if (has_fields) GST_BUFFER_FLAG_SET(input.get(), GST_VIDEO_BUFFER_FLAG_INTERLACED);
      EXPECT_EQ(rig.pixels(std::move(input)) == striped(64, 24), has_fields);
    }
    EXPECT_TEXT(rig.output_field("interlace-mode"), "mixed");
  }
}
GST_END_TEST

GST_START_TEST(a_letterbox_honours_the_pixel_aspect_ratio) {
  const std::string pal = video("GRAY8", 720, 576, ",pixel-aspect-ratio=64/45");
  Bytes expected(std::size_t{640} * 640);
  std::fill_n(&expected[std::size_t{640} * 140], 640 * 360, 200);
  EXPECT(run("hipcvresize fit=letterbox", pal, flat(pal, {200}), "video/x-raw,width=640,height=640") ==
         expected);
}
GST_END_TEST

GST_START_TEST(the_last_column_counts) {
  EXPECT(run("hipcvresize", video("GRAY8", 2, 1), {0, 100}, video("GRAY8", 4, 1)) == Bytes{0, 25, 75, 100});
  EXPECT(run("hipcvresize", video("GRAY8", 1, 2), {0, 100}, video("GRAY8", 1, 4)) == Bytes{0, 25, 75, 100});
  EXPECT(run("hipcvresize interpolation=nearest", video("GRAY8", 5, 1), {0, 1, 2, 3, 4},
             video("GRAY8", 3, 1)) == Bytes{0, 2, 4});
}
GST_END_TEST

GST_START_TEST(a_rows_tail_is_rounded_like_the_rest) {
  for (int width = 1; width <= 67; ++width) {
    EXPECT(run("hipcvlinear gain=0.75", video("GRAY8", width, 2), Bytes(width * 2L, 101)) ==
           Bytes(width * 2L, 76));
  }
}
GST_END_TEST

GST_START_TEST(directions_are_videoflips) {
  const std::string caps = video("GRAY8", 5, 3);
  for (const std::string direction : {"identity", "90r", "180", "90l", "horiz", "vert", "ul-lr", "ur-ll"}) {
    EXPECT(run("hipcvflip video-direction=" + direction, caps, noise(caps)) ==
           Rig("videoflip video-direction=" + direction, caps).pixels(frame(caps, noise(caps))));
  }
}
GST_END_TEST

GST_START_TEST(methods_are_videoflips_and_set_the_direction) {
  const std::string caps = video("GRAY8", 5, 3);
  for (int number = 0; number <= GST_VIDEO_ORIENTATION_AUTO; ++number) {
    const Rig stock(printed("videoflip method=%d", number), caps);
    const Rig ours("hipcvflip video-direction=vert method=" + stock.get("method"), caps);
    EXPECT_TEXT(ours.get("video-direction"), stock.get("video-direction"));
    EXPECT(ours.pixels(frame(caps, noise(caps))) == stock.pixels(frame(caps, noise(caps))));
    ours.set("video-direction=90l");
    EXPECT_TEXT(ours.get("method"), "counterclockwise");
  }
}
GST_END_TEST

GST_START_TEST(a_tensors_letterbox_has_the_border_color) {
  constexpr std::size_t kSide = 640;
  const std::string caps = video("NV12", 1920, 1080);
  for (const std::size_t top : {140, 0}) {
    const Rig rig(printed("hipcvtensor width=640 height=640 fit=letterbox border-color=0xff727272 anchor=%s",
                          top == 0 ? "top-left" : "center"),
                  caps);
    const std::vector<float> tensor = floats(rig.pixels(frame(caps, flat(caps, {235, 128}))));
    EXPECT_EQ(tensor.size(), 3 * kSide * kSide);
    for (std::size_t row = 0; row < 3 * kSide; ++row) {
      const auto [low, high] = std::minmax_element(&tensor[row * kSide], &tensor[row * kSide] + kSide);
      const double expected = row % kSide >= top && row % kSide < top + 360 ? 1 : 0.44706;
      EXPECT_NEAR(*low, expected, 1e-5);
      EXPECT_NEAR(*high, expected, 1e-5);
    }
  }
}
GST_END_TEST

GST_START_TEST(tensors_are_normalised_as_for_imagenet) {
  const std::vector<float> tensor = floats(run("hipcvtensor mean=<0.485,0.456,0.406> std=<0.229,0.224,0.225>",
                                               video("RGB", 2, 1), {255, 255, 255, 0, 0, 0}));
  const std::array expected{2.2489, -2.1179, 2.4286, -2.0357, 2.6400, -1.8044};
  EXPECT_EQ(tensor.size(), expected.size());
  for (std::size_t i = 0; i < expected.size(); ++i) EXPECT_NEAR(tensor[i], expected[i], 1e-4);
}
GST_END_TEST

GST_START_TEST(tensors_are_dense) {
  const std::string caps = video("NV12", 642, 481);
  EXPECT_EQ(run("hipcvtensor width=299 height=299", caps, noise(caps)).size(), 1072812);
}
GST_END_TEST

GST_START_TEST(boxes_are_drawn_in_place_and_nowhere_else) {
  const std::string caps = video("NV12", 1280, 720);
  Bytes expected = flat(caps, {50, 128});
  Buffer input = frame(caps, expected);
  for (int left = 10; left < 1200; left += 120) {
    add_region(input, left, 300, 100, 100);
    for (std::size_t y = 300; y < 400; ++y) {
      std::fill_n(&expected[y * 1280 + left], y < 302 || y >= 398 ? 100 : 2, 235);
      std::fill_n(&expected[y * 1280 + left + 98], 2, 235);
    }
  }
  const GstMemory* memory = gst_buffer_peek_memory(input.get(), 0);
  const Buffer output = Rig("hipcvboxes labels=false color=0xffffffff", caps).process(std::move(input));
  EXPECT(gst_buffer_peek_memory(output.get(), 0) == memory);
  EXPECT(pixels_of(output.get(), caps) == expected);
}
GST_END_TEST

/// Four regions of one pixel on a black row. `params` are the second one's.
Bytes drawn(const std::string& settings, const char* params) {
  const std::string caps = video("GRAY8", 4, 1);
  Buffer input = frame(caps, Bytes(4));
  for (int x = 0; x < 4; ++x) {
    GstVideoRegionOfInterestMeta* region = add_region(input, x, 0, 1, 1, x < 2 ? "car" : "person");
    if (x == 1) {
      gst_video_region_of_interest_meta_add_param(region, gst_structure_from_string(params, nullptr));
    }
  }
  return Rig("hipcvboxes labels=false thickness=1 " + settings, caps).pixels(std::move(input));
}

GST_START_TEST(labels_confidence_and_params_choose_what_is_drawn) {
  const std::string white = "color=0xffffffff ";
  EXPECT(drawn(white + "roi-label=car", "none") == Bytes{255, 255, 0, 0});
  EXPECT(drawn(white + "roi-label=*", "none") == Bytes{255, 255, 255, 255});
  EXPECT(drawn(white + "min-confidence=0.5", "detection,confidence=0.4") == Bytes{255, 0, 255, 255});
  EXPECT(drawn(white + "min-confidence=0.5", "detection,confidence=(float)0.4") == Bytes{255, 0, 255, 255});
  EXPECT(drawn(white + "min-confidence=0.5", "detection,confidence=0.5") == Bytes{255, 255, 255, 255});
  EXPECT(drawn(white, "draw,color=(uint)0xff404040") == Bytes{255, 64, 255, 255});
  EXPECT(drawn(white, "draw,color=0xff404040") == Bytes{255, 64, 255, 255});
  EXPECT(drawn(white, "draw,thickness=0,fill-color=(uint)0xff202020") == Bytes{255, 32, 255, 255});
  const Bytes by_label = drawn("", "none");
  EXPECT(by_label[0] == by_label[1] && by_label[2] == by_label[3] && by_label[0] != by_label[2]);
}
GST_END_TEST

void add_picture_tests(TCase* tests) {
  tcase_add_test(tests, formats_mean_what_they_mean_to_gstreamer);
  tcase_add_test(tests, every_chroma_sample_is_written_at_odd_sizes);
  tcase_add_test(tests, range_comes_from_the_caps);
  tcase_add_test(tests, matrix_comes_from_the_caps_or_the_height);
  tcase_add_test(tests, fields_stay_apart);
  tcase_add_test(tests, a_letterbox_honours_the_pixel_aspect_ratio);
  tcase_add_test(tests, the_last_column_counts);
  tcase_add_test(tests, a_rows_tail_is_rounded_like_the_rest);
  tcase_add_test(tests, directions_are_videoflips);
  tcase_add_test(tests, methods_are_videoflips_and_set_the_direction);
  tcase_add_test(tests, a_tensors_letterbox_has_the_border_color);
  tcase_add_test(tests, tensors_are_normalised_as_for_imagenet);
  tcase_add_test(tests, tensors_are_dense);
  tcase_add_test(tests, boxes_are_drawn_in_place_and_nowhere_else);
  tcase_add_test(tests, labels_confidence_and_params_choose_what_is_drawn);
}

const TestGroup kPictureTests({.name = "pictures", .add_tests = add_picture_tests});

}  // namespace
}  // namespace elements

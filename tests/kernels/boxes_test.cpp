#include "kernels/draw/boxes/boxes.hpp"

#include "tests/reference/draw/boxes.hpp"
#include "tests/support/harness.hpp"

namespace hipcv::boxes {
namespace {

using namespace support;
using reference::Picture;

Picture drawn(const Layout& layout, const Picture& input, const std::vector<Box>& boxes,
              const Typeface& typeface = {}) {
  DrawingBuilder builder(layout);
  const auto planner = [&](const Executor& on) {
    return with_data(plan(layout, on), builder.build(boxes, typeface));
  };
  return run_everywhere({layout, layout, planner, true}, input);
}

Argb random_color(Random& random) {
  return {random.bits() >> 8 | random.one_of(std::array<std::uint32_t, 4>{0, 255, 255, random.bits()}) << 24};
}

Box random_box(Random& random, Size frame) {
  return {{random.between(-9, frame.width), random.between(-9, frame.height),
           random.between(0, frame.width + 9), random.between(0, frame.height + 9)},
          random_color(random),
          random_color(random),
          random.between(kSolid, 7)};
}

TEST(Boxes, OneBoxOnEveryFormat) {
  Random random(1);
  for (const Format format : tested_without_alpha_planes(kFormats)) {
    for (int i = 0; i < 16; ++i) {
      Layout layout = random_layout(random, format, {random_size(random).width, random.between(1, 40)});
      layout.interlaced = i % 4 == 0;
      const Box box = random_box(random, layout.size());
      const auto [x, y, width, height] = box.rect;
      SCOPED_TRACE(testing::Message() << text_of(layout) << ", box " << x << ',' << y << ' ' << width << 'x'
                                      << height << ", thickness " << box.thickness);
      const Picture input = random.picture(video_of(layout));
      const Picture expected = draw_box(
          video_of(layout), input, {x, y, width, height, box.thickness, box.color.value, box.fill.value});
      // A fill that falls on a tie may round either way, and a translucent outline shows that through.
      const bool two_roundings = box.thickness > 0 && box.fill.alpha() != 0;
      EXPECT_TRUE(is_within(two_roundings ? 1.51 : 0.51, drawn(layout, input, {box}), expected));
    }
  }
}

TEST(Boxes, ManyBoxesKeepTheirOrder) {
  Random random(2);
  for (const Format format : {Format::nv12, Format::bgra}) {
    const Layout layout = usual_layout(format, 90, 70);
    std::vector<Box> boxes;
    const Picture input = random.picture(video_of(layout));
    Picture in_batches = input;
    for (int batch = 0; batch < 10; ++batch) {
      std::vector<Box> some(40);
      for (Box& box : some) box = random_box(random, layout.size());
      in_batches = drawn(layout, in_batches, some);
      boxes.insert(boxes.end(), some.begin(), some.end());
    }
    EXPECT_TRUE(is_within(0, drawn(layout, input, boxes), in_batches));
  }
}

TEST(Boxes, AnOutlineCoversExactlyItsPixels) {
  const Layout layout = usual_layout(Format::gray8, 7, 6);
  const Picture actual = drawn(layout, video_of(layout).filled(0), {{{-3, 1, 9, 9}, {0xff010101}, {}, 3}});
  const std::vector<double> expected{1, 1, 1, 1, 1, 1, 1,  //
                                     1, 1, 1, 1, 1, 1, 1,  //
                                     1, 1, 1, 1, 1, 1, 1,  //
                                     0, 0, 0, 0, 1, 1, 1,  //
                                     0, 0, 0, 0, 1, 1, 1,  //
                                     0, 0, 0, 0, 1, 1, 1};
  EXPECT_EQ(actual[0].values, expected);
}

/// Each letter is a block of 3x5 pixels, whose coverage is its code.
Bitmap blocks_for(const std::string& text, Size room) {
  Bitmap bitmap{{std::min(3 * static_cast<int>(text.size()), room.width), std::min(5, room.height)}, {}};
  for (int i = 0; i < bitmap.size.width * bitmap.size.height; ++i) {
    bitmap.coverage.push_back(text[i % bitmap.size.width / 3]);
  }
  return bitmap;
}

Picture captioned(const Layout& layout, const Picture& input, const std::vector<Box>& boxes) {
  return drawn(layout, input, boxes, {"blocks", blocks_for});
}

TEST(Boxes, ACaptionStandsOnItsBoxOrMovesIntoTheFrame) {
  const Layout layout = usual_layout(Format::gray8, 30, 20);
  for (const auto& [corner, place] :
       std::array<std::pair<Size, Size>, 3>{{{{4, 9}, {4, 4}}, {{-3, 2}, {0, 0}}, {{28, 19}, {24, 14}}}}) {
    const Box box{{corner.width, corner.height, 5, 5}, {0xff000000}, {}, 0, {"A", "", "z"}};
    Picture expected = video_of(layout).filled(9);
    for (int i = 0; i < 30; ++i) {
      expected[0].at(place.width + i % 6, place.height + i / 6) = i % 6 < 3 ? 'A' : 'z';
    }
    EXPECT_TRUE(is_within(0, captioned(layout, video_of(layout).filled(9), {box}), expected));
  }
}

TEST(Boxes, BackEndsAgreeOnCaptions) {
  Random random(3);
  for (const Format format : tested_without_alpha_planes(kFormats)) {
    for (int i = 0; i < 4; ++i) {
      Layout layout = random_layout(random, format, random_size(random));
      layout.interlaced = i == 0;
      std::vector<Box> boxes(5);
      for (Box& box : boxes) {
        box = random_box(random, layout.size());
        box.caption = {std::string(random.between(0, 9), '\xff'), "ab", std::to_string(random.bits())};
      }
      boxes.push_back({layout.bounds(), {0xff808080}, {}, 0, {"\xff"}});
      SCOPED_TRACE(text_of(layout));
      const Picture result = captioned(layout, random.picture(video_of(layout)), boxes);
      EXPECT_EQ(result[0].at(0, 0), video_of(layout).white());
    }
  }
}

TEST(Boxes, TextIsShapedOnce) {
  int shaped = 0;
  const Typeface counting{
      "counting", [&](const std::string& text, Size room) { return ++shaped, blocks_for(text, room); }};
  DrawingBuilder builder(usual_layout(Format::nv12, 64, 48));
  for (const char* confidence : {"0.9", "0.8", "0.9"}) {
    builder.build(std::vector<Box>(2, {{9, 9, 9, 9}, kOpaqueBlack, {}, 2, {"car", confidence}}), counting);
  }
  EXPECT_EQ(shaped, 3);
}

TEST(Boxes, WhatCannotShowIsNotDrawn) {
  DrawingBuilder builder(usual_layout(Format::nv12, 64, 48));
  const auto shows = [&](std::span<const Box> boxes) { return !builder.build(boxes).shapes.empty(); };
  const Argb red{0xffff0000};
  EXPECT_FALSE(shows(std::array<Box, 4>{{{{100, 0, 9, 9}, red, red},
                                         {{3, 3, 0, 9}, red, red},
                                         {{3, 3, 9, 9}, {0x00ff0000}, {}},
                                         {bounded_box(-1e12, -1e12, 1e13, 1e13), red, {}}}}));
  EXPECT_TRUE(shows(std::array<Box, 1>{{{{63, 47, 1, 1}, red, {}}}}));
}

}  // namespace
}  // namespace hipcv::boxes

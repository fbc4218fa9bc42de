#include "kernels/geometry/resize/resize.hpp"

#include "kernels/color/convert/convert.hpp"
#include "kernels/geometry/resample/recipe.hpp"
#include "tests/reference/geometry/resample.hpp"
#include "tests/support/harness.hpp"

namespace hipcv::resize {
namespace {

using namespace support;
using reference::Picture;
using resample::Interpolation;

constexpr std::array kInterpolationNames{"nearest", "linear", "cubic", "area", "lanczos"};

Picture resized(const Layout& in, const Layout& out, const Picture& input, Params params = {}) {
  return run_everywhere({in, out, [&](const Executor& on) { return plan(params, in, out, on); }}, input);
}

void expect_reference(Random& random, const Layout& in, const Layout& out, const Params& params) {
  const Rect place = placement(params, in, out);
  const reference::Resizing how{kInterpolationNames[static_cast<int>(params.interpolation)],
                                params.antialias,
                                place.x,
                                place.y,
                                place.width,
                                place.height,
                                params.border_color.value,
                                params.chroma_interpolation == convert::ChromaInterpolation::linear};
  SCOPED_TRACE(testing::Message() << text_of(in) << " to " << text_of(out) << ", " << how.interpolation
                                  << ", antialias " << how.antialias << ", at " << how.x << ',' << how.y
                                  << ' ' << how.width << 'x' << how.height);
  const Picture input =
      random.picture(video_of(in), random.between(0, 3) == 0 ? Content::extremes : Content::noise);
  const Picture actual = resized(in, out, input, params);
  const Picture exact = reference::resize(video_of(in), video_of(out), input, how);
  // A stretched column repeats each error along its row, so one near-tie can decide the mean.
  if (in.width == 1 && is_within(0.52, actual, exact)) return;
  EXPECT_TRUE(is_accurate(actual, exact, resampling_leeway(out)));
}

Params random_filter(Random& random) {
  return {static_cast<Interpolation>(random.between(0, 4)), random.coin()};
}

Picture gray_row(const std::vector<double>& values) {
  Picture picture{{static_cast<int>(values.size()), 1}};
  picture[0].values = values;
  return picture;
}

TEST(Resize, EveryFormatWithEveryFilter) {
  Random random(1);
  for (const Format format : tested(kFormats)) {
    for (int filter = 0; filter < 10; ++filter) {
      const Size from = random_size(random);
      const Size to = random_size(random);
      expect_reference(random, usual_layout(format, from.width, from.height),
                       usual_layout(format, to.width, to.height),
                       {static_cast<Interpolation>(filter / 2), filter % 2 != 0});
    }
  }
}

TEST(Resize, EveryPairOfFormatsWithAnySettings) {
  Random random(2);
  for (const Format from : tested(kFormats)) {
    for (const Format to : tested(kFormats)) {
      if (!(is_common(from) && is_common(to)) && from != to && random.between(0, 3) != 0) continue;
      Layout in = random_layout(random, from, random_size(random));
      Layout out = random_layout(random, to, random_size(random));
      in.interlaced = out.interlaced = random.between(0, 4) == 0;
      Params params = random_filter(random);
      params.fit = static_cast<Fit>(random.between(0, 2));
      params.anchor = static_cast<Anchor>(random.between(0, 1));
      params.border_color = {random.bits()};
      expect_reference(random, in, out, params);
    }
  }
}

TEST(Resize, LinearChromaOnEitherSide) {
  Random random(8);
  for (const Format yuv : {Format::nv12, Format::i420, Format::y42b, Format::p010, Format::uyvy}) {
    for (int round = 0; round < 20; ++round) {
      const Format other = random.one_of(std::array{Format::rgb, Format::bgra, Format::gbr, Format::y444});
      Layout in = random_layout(random, yuv, random_size(random));
      Layout out = random_layout(random, other, round < 4 ? in.size() : random_size(random));
      if (round % 2 == 1) std::swap(in, out);
      in.interlaced = out.interlaced = random.between(0, 3) == 0;
      Params params = random_filter(random);
      params.fit = static_cast<Fit>(random.between(0, 2));
      params.chroma_interpolation = convert::ChromaInterpolation::linear;
      expect_reference(random, in, out, params);
    }
  }
}

TEST(Resize, ShrinkingForViewingIsCloseToThePreciseResult) {
  Random random(77);
  const std::array formats{Format::nv12, Format::i420, Format::nv21,  Format::yv12,
                           Format::y42b, Format::y444, Format::gray8, named("NV24")};
  int coarse = 0;
  for (int round = 0; round < 80; ++round) {
    const int width = random.between(2, 420);
    Layout in = usual_layout(formats[round % formats.size()], width, random.between(2, 40));
    Layout out = round % 3 == 0 ? usual_layout(formats[random.between(0, 4)], 1, 1) : in;
    in.interlaced = out.interlaced = round % 5 == 0;
    out.width = random.between(divide_up(in.width, 4), in.width / 2);
    out.height = random.between(divide_up(in.height, 4), in.height / 2);
    Params params = Params::for_viewing();
    params.fit = Fit::stretch;
    if (round % 7 == 0) params.interpolation = static_cast<Interpolation>(random.between(0, 4));
    SCOPED_TRACE(text_of(in) + " to " + text_of(out));
    coarse += resample::make_recipe(resampling(params, in, out), in, out).is_coarse ? 1 : 0;
    resized(in, out, random.picture(video_of(in), Content::extremes), params);

    Picture input = random.picture(video_of(in));
    for (reference::Channel& channel : input) {
      for (double& value : channel.values) value = 64 + std::floor(value / 2);  // Nothing is clipped.
    }
    Layout deep = out;
    deep.format = planar_format(out.info().family, out.info().chroma, false, 16);
    Picture precise = resized(in, deep, input, params);
    const double scale = video_of(out).white() / video_of(deep).white();
    for (reference::Channel& channel : precise) {
      for (double& value : channel.values) value *= scale;
    }
    EXPECT_TRUE(is_within(2.5, resized(in, out, input, params), precise));
  }
  EXPECT_GT(coarse, 50);
}

/// The host takes these through tables whose shape depends on the ratio.
TEST(Resize, LinearOnWideRowsAtAnyRatio) {
  Random random(7);
  for (const Format format : tested(kFormats)) {
    for (const double ratio : {0.4, 1.02, 1.5, 1.97, 2.6, 4.7, 19.0}) {
      const int width = random.between(130, 500);
      for (const Format to : {format, Format::rgbp}) {
        const Layout in = usual_layout(format, width, random.between(5, 6));
        expect_reference(random, in, usual_layout(to, static_cast<int>(width / ratio), random.between(2, 4)),
                         {});
      }
    }
  }
}

TEST(Resize, ExtremeRatios) {
  Random random(3);
  for (const Format format : {Format::nv12, Format::rgba, Format::gray16}) {
    for (const Params& params :
         {Params{}, Params{Interpolation::area}, Params{Interpolation::lanczos, true}}) {
      expect_reference(random, usual_layout(format, kMaxFrameSide, 3), usual_layout(format, 2, 5), params);
      expect_reference(random, usual_layout(format, 2, 3000), usual_layout(format, 3, 1), params);
      expect_reference(random, usual_layout(format, 1, 1), usual_layout(format, 1000, 2), params);
    }
  }
}

TEST(Resize, FlatAreasStayFlat) {
  Random random(4);
  for (const Format format : tested(kFormats)) {
    const std::array widths{random.between(1, 900), random.between(1, 90)};
    const Layout in = usual_layout(format, widths[0], random.between(1, 30));
    const Layout out = usual_layout(format, widths[1], random.between(1, 30));
    const int level =
        describe(format).has_fourth_channel() ? 255 : random.between(0, describe(format).max_value());
    EXPECT_TRUE(is_within(0, resized(in, out, video_of(in).filled(level), random_filter(random)),
                          video_of(out).filled(level)))
        << text_of(in);
  }
}

TEST(Resize, FromYuvMatchesConvertingFirst) {
  Random random(5);
  const Layout yuv = usual_layout(Format::nv12, 192, 40);
  const Layout rgb = usual_layout(Format::rgb, 192, 40);
  const Layout small = usual_layout(Format::rgb, 53, 17);
  Picture input = random.picture(video_of(yuv));
  for (auto& channel : input) {
    for (double& value : channel.values) value = 98 + std::floor(value / 4.25);  // Inside RGB
  }
  const Picture converted =
      run_everywhere({yuv, rgb, [&](const Executor& on) { return convert::plan({}, yuv, rgb, on); }}, input);
  for (int filter = 0; filter < 10; ++filter) {
    const Params params{static_cast<Interpolation>(filter / 2), filter % 2 != 0};
    const Picture direct = resized(yuv, small, input, params);
    EXPECT_TRUE(is_within(2, direct, resized(rgb, small, converted, params))) << filter;
  }
}

TEST(Resize, Placement) {
  const Layout wide = usual_layout(Format::nv12, 1920, 1080);
  const Layout square = usual_layout(Format::rgb, 640, 640);
  EXPECT_EQ(placement({.fit = Fit::letterbox}, wide, square), (Rect{0, 140, 640, 360}));
  EXPECT_EQ(placement({.fit = Fit::letterbox, .anchor = Anchor::top_left}, wide, square),
            (Rect{0, 0, 640, 360}));
  EXPECT_EQ(placement({.fit = Fit::cover}, wide, square), (Rect{-249, 0, 1138, 640}));
  EXPECT_EQ(placement({.fit = Fit::letterbox}, wide, usual_layout(Format::rgb, 416, 416)),
            (Rect{0, 91, 416, 234}));
  EXPECT_EQ(placement({.fit = Fit::letterbox}, wide, usual_layout(Format::nv12, 416, 416)),
            (Rect{0, 90, 416, 234}));
  Layout pal = usual_layout(Format::i420, 720, 576);
  pal.pixel_aspect = 64.0 / 45;
  EXPECT_EQ(placement({.fit = Fit::letterbox}, pal, square), (Rect{0, 140, 640, 360}));
}

TEST(Resize, CenterCropHasTorchvisionsSizesAndOffsets) {
  const auto placed = [](Size in, int resize_to, Size out, Format format = Format::rgb) {
    return placement({.fit = Fit::center_crop, .resize_to = resize_to},
                     usual_layout(Format::nv12, in.width, in.height),
                     usual_layout(format, out.width, out.height));
  };
  EXPECT_EQ(placed({1920, 1080}, 256, {224, 224}), (Rect{-116, -16, 455, 256}));  // 115.5 goes up.
  EXPECT_EQ(placed({480, 640}, 256, {224, 224}), (Rect{-16, -58, 256, 341}));     // 58.5 goes down.
  EXPECT_EQ(placed({640, 480}, 0, {224, 224}), (Rect{-37, 0, 298, 224}));         // 298.67 is cut short.
  EXPECT_EQ(placed({640, 480}, 0, {301, 100}), (Rect{0, -63, 301, 226}));
  EXPECT_EQ(placed({640, 480}, 201, {224, 224}), (Rect{-22, 11, 268, 201}));
  EXPECT_EQ(placed({640, 480}, 201, {224, 224}, Format::nv12), (Rect{-22, 10, 268, 202}));
  Layout pal = usual_layout(Format::i420, 720, 576);
  pal.pixel_aspect = 64.0 / 45;
  EXPECT_EQ(placement({.fit = Fit::center_crop, .anchor = Anchor::top_left}, pal,
                      usual_layout(Format::rgb, 288, 288)),
            (Rect{0, 0, 512, 288}));
}

TEST(Resize, CenterCropCutsOrAddsBordersOnEachAxis) {
  Random random(9);
  for (const Format format : tested(kFormats)) {
    for (const int resize_to : {0, 1, 7, 30, kMaxFrameSide}) {
      const Format from = random.coin() ? format : random.one_of(tested(kFormats));
      Layout in = random_layout(random, from, random_size(random));
      Layout out = random_layout(random, format, random_size(random));
      in.interlaced = out.interlaced = random.between(0, 4) == 0;
      Params params = random_filter(random);
      params.fit = Fit::center_crop;
      params.border_color = {random.bits()};
      params.resize_to = resize_to;
      expect_reference(random, in, out, params);
    }
  }
}

TEST(ResizeFieldCase, LastRowAndColumn) {
  const auto gray = [](int width) { return usual_layout(Format::gray8, width, 1); };
  EXPECT_TRUE(is_within(0, resized(gray(2), gray(4), gray_row({0, 100})), gray_row({0, 25, 75, 100})));
  EXPECT_TRUE(is_within(0, resized(gray(5), gray(3), gray_row({0, 1, 2, 3, 4}), {Interpolation::nearest}),
                        gray_row({0, 2, 4})));
}

TEST(ResizeFieldCase, FieldsStayApart) {
  const auto striped = [](const Layout& layout) {
    Picture picture = video_of(layout).filled(0);
    for (auto& channel : picture) {
      for (int y = 0; y < channel.height; ++y) {
        std::fill_n(&channel.at(0, y), channel.width, y % 2 == 0 ? 235 : 16);
      }
    }
    return picture;
  };
  Layout in = usual_layout(Format::i420, 64, 48);
  Layout out = usual_layout(Format::i420, 64, 24);
  in.interlaced = out.interlaced = true;
  EXPECT_TRUE(is_within(0, resized(in, out, striped(in), {Interpolation::lanczos, true}), striped(out)));
}

}  // namespace
}  // namespace hipcv::resize

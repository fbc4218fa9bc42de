#include "kernels/color/convert/convert.hpp"

#include "tests/reference/geometry/resample.hpp"
#include "tests/support/harness.hpp"

namespace hipcv::convert {
namespace {

using namespace support;
using reference::Picture;

Picture converted(const Layout& in, const Layout& out, const Picture& input, Params params = {}) {
  return run_everywhere({in, out, [&](const Executor& on) { return plan(params, in, out, on); }}, input);
}

void expect_reference(Random& random, const Layout& in, const Layout& out, bool linear = false) {
  SCOPED_TRACE(text_of(in) + " to " + text_of(out) + (linear ? ", linear" : ""));
  const Picture input =
      random.picture(video_of(in), random.between(0, 3) == 0 ? Content::extremes : Content::noise);
  const Params params{linear ? ChromaInterpolation::linear : ChromaInterpolation::nearest};
  EXPECT_TRUE(is_accurate(converted(in, out, input, params),
                          reference::convert(video_of(in), video_of(out), input, linear),
                          resampling_leeway(out)));
}

Picture flat(const Layout& layout, const std::vector<double>& samples) {
  Picture picture = video_of(layout).filled(0);
  for (std::size_t c = 0; c < picture.size(); ++c) std::ranges::fill(picture[c].values, samples.at(c));
  return picture;
}

TEST(Convert, EveryPairOfFormats) {
  Random random(1);
  for (const Format from : tested(kFormats)) {
    for (const Format to : tested(kFormats)) {
      if (!(is_common(from) && is_common(to)) && from != to && random.between(0, 3) != 0) continue;
      const auto [width, height] = random_size(random);
      expect_reference(random, usual_layout(from, width, height), usual_layout(to, width, height));
    }
  }
}

TEST(Convert, AnyColorimetrySitingAndFields) {
  Random random(2);
  for (int i = 0; i < 700; ++i) {
    const Size size = random_size(random);
    Layout in = random_layout(random, random.one_of(tested(kFormats)), size);
    Layout out = random_layout(random, random.one_of(tested(kFormats)), size);
    in.interlaced = out.interlaced = random.between(0, 3) == 0;
    expect_reference(random, in, out, random.coin());
  }
}

TEST(Convert, RowsWiderThanOneGpuBlock) {
  Random random(3);
  for (const int width : {2048, 4099}) {
    for (const Format format : {Format::rgb, Format::bgra, Format::yuy2}) {
      expect_reference(random, usual_layout(Format::nv12, width, 3), usual_layout(format, width, 3));
      expect_reference(random, usual_layout(format, width, 3), usual_layout(Format::i420, width, 3));
    }
  }
}

TEST(Convert, MovingSamplesIsExact) {
  Random random(4);
  for (const auto& [from, to] : {std::pair{Format::nv12, Format::yv12},
                                 {Format::argb, Format::bgra},
                                 {Format::rgb, Format::gbr},
                                 {Format::yuy2, Format::y42b},
                                 {Format::p010, Format::i420_10}}) {
    const Layout in = usual_layout(from, 131, 7);
    const Picture input = random.picture(video_of(in));
    EXPECT_TRUE(is_within(0, converted(in, usual_layout(to, 131, 7), input), input)) << text_of(in);
  }
}

TEST(Convert, DeepeningAndBackIsLossless) {
  Random random(5);
  for (const auto& [shallow, deep] :
       {std::pair{Format::nv12, Format::p010}, {Format::gray8, Format::gray16}}) {
    const Layout a = usual_layout(shallow, 99, 9);
    const Layout b = usual_layout(deep, 99, 9);
    const Picture input = random.picture(video_of(a));
    EXPECT_TRUE(is_within(0, converted(b, a, converted(a, b, input)), input)) << text_of(b);
  }
}

TEST(ConvertFieldCase, OddSizesWriteEveryChromaSample) {
  for (const Format format : {Format::i420, Format::nv12}) {
    for (const auto [width, height] : {Size{321, 241}, Size{3, 3}, Size{1, 1}}) {
      const Layout in = usual_layout(Format::rgb, width, height);
      const Layout out = usual_layout(format, width, height);
      EXPECT_TRUE(is_within(0, converted(in, out, flat(in, {255, 0, 0})), flat(out, {63, 102, 240})))
          << text_of(out);
    }
  }
}

TEST(ConvertFieldCase, Range) {
  const Layout out = usual_layout(Format::rgb, 70, 2);
  Layout in = usual_layout(Format::nv12, 70, 2);
  EXPECT_TRUE(is_within(0, converted(in, out, flat(in, {16, 128, 128})), flat(out, {0, 0, 0})));
  EXPECT_TRUE(is_within(0, converted(in, out, flat(in, {235, 128, 128})), flat(out, {255, 255, 255})));
  in.range = Range::full;
  EXPECT_TRUE(is_within(0, converted(in, out, flat(in, {16, 128, 128})), flat(out, {16, 16, 16})));
  EXPECT_TRUE(is_within(0, converted(in, out, flat(in, {235, 128, 128})), flat(out, {235, 235, 235})));
}

TEST(ConvertFieldCase, Matrix) {
  const Layout out = usual_layout(Format::rgb, 70, 2);
  Layout in = usual_layout(Format::nv12, 70, 2);
  EXPECT_TRUE(is_within(1, converted(in, out, flat(in, {63, 102, 240})), flat(out, {255, 1, 0})));
  in.matrix = kBt601;
  EXPECT_TRUE(is_within(1, converted(in, out, flat(in, {63, 102, 240})), flat(out, {233, 0, 2})));
}

}  // namespace
}  // namespace hipcv::convert

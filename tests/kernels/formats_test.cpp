// The table of formats, packing and unpacking, and dithering.
#include <numeric>

#include "kernels/color/convert/convert.hpp"
#include "tests/support/harness.hpp"

namespace hipcv::formats {
namespace {

using namespace support;
using reference::Picture;

Picture converted(const Layout& in, const Layout& out, const Picture& input, convert::Params params = {}) {
  return run_everywhere({in, out, [&](const Executor& on) { return convert::plan(params, in, out, on); }},
                        input);
}

TEST(Formats, EveryKindHasAPlanarFormatAtEveryDepth) {
  for (const int depth : {8, 10, 12, 14, 16}) {
    for (const Format format : kAllFormats) {
      const FormatInfo& like = describe(format);
      const FormatInfo& planar = describe(planar_format(like.family, like.chroma, like.has_alpha, depth));
      EXPECT_EQ(std::tuple(planar.depth, planar.planes()),
                std::tuple(depth, like.colors() + (like.has_alpha ? 1 : 0)));
      EXPECT_EQ(format_named(like.name), format);
    }
  }
}

TEST(Repack, EveryPackedFormatKeepsEverySampleBothWays) {
  Random random(1);
  for (const Format format : kAllFormats) {
    if (describe(format).is_planewise()) continue;
    for (const int width : {1, 2, 5, 6, 7, 12, 13, random.between(14, 300), 1031}) {
      const Layout packed = usual_layout(format, width, 3);
      SCOPED_TRACE(text_of(packed));
      const Picture input =
          unpack(video_of(packed), pack(video_of(packed), random.picture(video_of(packed))));
      EXPECT_TRUE(is_within(0, converted(packed, unpacked(packed), input), input));
      EXPECT_TRUE(is_within(0, converted(unpacked(packed), packed, input), input));
    }
  }
}

TEST(Repack, AlphaOfTwoBitsIsRoundedToTheNearest) {
  const Layout packed = usual_layout(named("RGB10A2_LE"), 1024, 1);
  Picture input = video_of(packed).filled(7);
  std::iota(input[kAlpha].values.begin(), input[kAlpha].values.end(), 0);
  EXPECT_TRUE(is_within(170, converted(unpacked(packed), packed, input), input));
}

TEST(Dither, KeepsTheMeanOfALevelThatTheOutputCannotHold) {
  for (const auto& [from, to] :
       {std::pair{"I420_10LE", "NV12"}, {"P016_LE", "I420_10LE"}, {"A444_10LE", "A444"}}) {
    const Layout in = usual_layout(named(from), 144, 16);
    const Layout out = usual_layout(named(to), 144, 16);
    const double step = 1 << (in.info().depth - out.info().depth);
    for (const double level : {100.0, 100.25, 100.5, 100.75}) {
      const Picture actual =
          converted(in, out, video_of(in).filled(level * step), {.dither = convert::Dither::ordered});
      for (const reference::Channel& channel : std::span(actual).first(3)) {
        const auto [lowest, highest] = std::ranges::minmax(channel.values);
        EXPECT_EQ(std::pair(lowest, highest), std::pair(std::floor(level), std::ceil(level))) << from;
        EXPECT_EQ(std::reduce(channel.values.begin(), channel.values.end()),
                  level * channel.width * channel.height)
            << from;
      }
      EXPECT_TRUE(!out.info().has_alpha ||
                  std::ranges::min(actual[kAlpha].values) == std::ranges::max(actual[kAlpha].values));
    }
  }
}

TEST(Dither, DoesNothingUnlessDepthIsLost) {
  Random random(2);
  const Layout in = usual_layout(Format::nv12, 70, 10);
  const Picture input = random.picture(video_of(in));
  for (const Format format : {Format::rgb, Format::p010}) {
    const Layout out = usual_layout(format, 70, 10);
    const auto linear = convert::ChromaInterpolation::linear;
    EXPECT_TRUE(is_within(
        0, converted(in, out, input, {.chroma_interpolation = linear, .dither = convert::Dither::ordered}),
        converted(in, out, input, {linear})));
  }
}

}  // namespace
}  // namespace hipcv::formats

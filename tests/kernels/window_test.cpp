#include "kernels/geometry/window/window.hpp"

#include "tests/reference/geometry/warp.hpp"
#include "tests/support/harness.hpp"

namespace hipcv::window {
namespace {

using namespace support;

void expect_reference(Random& random, const Layout& in, const Rect& area, int border) {
  Layout out = in;
  out.width = area.width;
  out.height = area.height;
  const Params params{{static_cast<Border>(border), {random.bits()}}, area.x, area.y};
  SCOPED_TRACE(text_of(in) + " to " + text_of(out) + " at " + std::to_string(area.x) + "," +
               std::to_string(area.y) + ", " + kBorderNames[border]);
  const reference::Picture input = random.picture(video_of(in));
  const reference::Picture actual =
      run_everywhere({in, out, [&](const Executor& on) { return plan(params, in, out, on); }}, input);
  reference::Picture expected = reference::window(video_of(in), video_of(out), input, area.x, area.y,
                                                  {kBorderNames[border], params.border_color.value});
  for (reference::Channel& channel : expected) {
    for (double& value : channel.values) value = std::floor(value + 0.5);
  }
  EXPECT_TRUE(is_within(0, actual, expected));
}

TEST(Window, CropsEveryFormatAtAnyOrigin) {
  Random random(1);
  for (const Format format : tested(kFormats)) {
    for (int round = 0; round < 8; ++round) {
      Layout in = random_layout(random, format, random_size(random));
      in.interlaced = round >= 6;
      const int x = random.between(0, in.width / 2 - 1 + in.width % 2);
      const int y = random.between(0, in.height / 2 - 1 + in.height % 2);
      expect_reference(random, in, {x, y, random.between(1, in.width - x), random.between(1, in.height - y)},
                       0);
    }
  }
}

TEST(Window, EveryBorderRoundEveryFormat) {
  Random random(2);
  for (const Format format : tested(kFormats)) {
    for (int round = 0; round < 20; ++round) {
      Layout in = random_layout(random, format, random_size(random));
      in.interlaced = round >= 15;
      const int left = random.between(0, random.one_of(std::array{1, 9, 150}));
      const int top = random.between(0, 9);
      expect_reference(
          random, in,
          {-left, -top, left + in.width + random.between(0, random.one_of(std::array{1, 9, 150})),
           top + in.height + random.between(0, 9)},
          round % 5);
    }
  }
}

TEST(Window, RowsWiderThanOneGpuBlock) {
  Random random(3);
  for (const Format format : {Format::nv12, Format::rgb, Format::p010}) {
    expect_reference(random, usual_layout(format, 4101, 5), {-7, 1, 4120, 4}, 3);
  }
}

}  // namespace
}  // namespace hipcv::window

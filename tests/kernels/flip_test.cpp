#include "kernels/geometry/flip/flip.hpp"

#include "tests/reference/geometry/flip.hpp"
#include "tests/support/harness.hpp"

namespace hipcv::flip {
namespace {

using namespace support;

struct Direction {
  const char* name;
  Params params;
};

constexpr std::array<Direction, 8> kDirections{{{"identity", {}},
                                                {"90r", {true, true, false}},
                                                {"180", {false, true, true}},
                                                {"90l", {true, false, true}},
                                                {"horiz", {false, true, false}},
                                                {"vert", {false, false, true}},
                                                {"ul-lr", {true, false, false}},
                                                {"ur-ll", {true, true, true}}}};

void expect_reference(Random& random, Format format, Size size, const Direction& direction) {
  const Layout in = usual_layout(format, size.width, size.height);
  const Layout out = direction.params.transposes ? usual_layout(format, size.height, size.width) : in;
  const reference::Picture input = random.picture(video_of(in));
  SCOPED_TRACE(text_of(in) + ", " + direction.name);
  const reference::Picture actual = run_everywhere(
      {in, out, [&](const Executor& on) { return plan(direction.params, in, out, on); }}, input);
  const double rounding = in.info().chroma == Subsampling{1, 0} && direction.params.transposes ? 0.5 : 0;
  EXPECT_TRUE(is_within(rounding, actual, reference::flip(video_of(out), input, direction.name)));
}

TEST(Flip, EveryFormatInEveryDirection) {
  Random random(1);
  for (const Format format : tested(kFormats)) {
    for (const Direction& direction : kDirections) {
      expect_reference(random, format, random_size(random), direction);
      if (direction.params.transposes) {
        expect_reference(random, format, {random.between(60, 300), random.between(60, 150)}, direction);
      }
    }
  }
}

TEST(Flip, RowsWiderThanOneGpuBlock) {
  Random random(2);
  for (const Format format : {Format::nv12, Format::rgb, Format::bgra}) {
    for (const int width : {2064, 4101}) {
      expect_reference(random, format, {width, 3}, kDirections[2]);
      expect_reference(random, format, {width, 3}, kDirections[5]);
    }
  }
}

TEST(Flip, GeometryFollowsThePixels) {
  const reference::Video wide{"GRAY8", 9, 5};
  for (const Direction& direction : kDirections) {
    reference::Picture dot = wide.filled(0);
    dot[0].at(2, 1) = 1;
    const Size out = direction.params.transposes ? Size{5, 9} : Size{9, 5};
    const Point moved = geometry(direction.params, out)({2.5, 1.5});
    const reference::Picture flipped = reference::flip({"GRAY8", out.width, out.height}, dot, direction.name);
    EXPECT_EQ(flipped[0].at(static_cast<int>(moved.x), static_cast<int>(moved.y)), 1) << direction.name;
  }
}

}  // namespace
}  // namespace hipcv::flip

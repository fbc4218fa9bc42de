#include "common/exec/chain.hpp"

#include "kernels/color/convert/convert.hpp"
#include "kernels/filter/combine/combine.hpp"
#include "kernels/filter/gaussian/gaussian.hpp"
#include "kernels/geometry/flip/flip.hpp"
#include "kernels/geometry/resize/resize.hpp"
#include "kernels/geometry/window/window.hpp"
#include "tests/support/harness.hpp"

namespace hipcv {
namespace {

using namespace support;
using reference::Picture;

/// Returns a random operator on frames of this layout.
Case random_step(Random& random, const Layout& in) {
  constexpr std::array kFormats{Format::nv12, Format::i420, Format::y42b,
                                Format::p010, Format::rgb,  Format::bgra};
  Layout out = usual_layout(random.one_of(kFormats), in.width, in.height);
  const Size size{random.between(1, 80), random.between(1, 80)};
  const int kind = random.between(0, 3);
  if (kind == 0) return {in, out, [=](const Executor& on) { return convert::plan({}, in, out, on); }};
  if (kind != 1) out = in;
  if (kind == 2) {
    const flip::Params params{random.between(0, 3) == 0, random.coin(), random.coin()};
    if (params.transposes) std::swap(out.width, out.height);
    return {in, out, [=](const Executor& on) { return flip::plan(params, in, out, on); }};
  }
  out.width = size.width;
  out.height = size.height;
  if (kind == 1) {
    const resize::Params params{static_cast<resample::Interpolation>(random.between(0, 4)), random.coin(),
                                static_cast<resize::Fit>(random.between(0, 2))};
    return {in, out, [=](const Executor& on) { return resize::plan(params, in, out, on); }};
  }
  const window::Params params{
      {static_cast<Border>(random.between(0, 4))}, random.between(-9, 9), random.between(-19, 19)};
  return {in, out, [=](const Executor& on) { return window::plan(params, in, out, on); }};
}

TEST(Chain, GivesTheBytesOfItsStagesRunOneByOne) {
  Random random(1);
  for (int round = 0; round < 60; ++round) {
    const int width = random.between(1, 80);
    const Layout in = usual_layout(Format::nv12, width, random.between(1, 80));
    const Picture input = random.picture(video_of(in));
    Picture expected = input;
    std::vector<Case> steps;
    for (int i = 0; i < 4; ++i) {
      steps.push_back(random_step(random, i == 0 ? in : steps.back().out));
      expected = run_everywhere(steps.back(), expected);
    }
    const auto planner = [&](const Executor& on) {
      Planned chain = nullptr;
      for (const Case& step : steps) chain = then(chain, step.plan(on), on);
      return chain;
    };
    EXPECT_TRUE(is_within(0, run_on_host({in, steps.back().out, planner}, input), expected))
        << "round " << round;
  }
}

TEST(Chain, AnOutputThatTwoLinksReadLastsForBoth) {
  const Layout layout = usual_layout(Format::gray8, 70, 40);
  const PlaneSpec plane = spec_of({}, layout, 0);
  const auto blur = [&](const Executor& on) { return gaussian::plan_plane({}, plane, on); };
  const auto detail = [&](const Executor& on) {
    return join(nullptr, blur(on), combine::plan({combine::Operation::distance}, plane, on), on);
  };
  const auto both = [&](const Executor& on) { return then(blur(on), detail(on), on); };
  const Picture input = Random(2).picture(video_of(layout));
  EXPECT_TRUE(
      is_within(0, run_everywhere({layout, layout, both}, input),
                run_everywhere({layout, layout, detail}, run_everywhere({layout, layout, blur}, input))));
}

TEST(Chain, ComputesEachRowThatIsNeededOnceAndNoOther) {
  const Layout in = usual_layout(Format::gray8, 50, 400);
  const Layout out = usual_layout(Format::gray8, 50, 100);
  const Executor executor{.threads = 1, .strip_bytes = 2000};
  std::vector<int> fills(in.height);
  const Planned counting = chain_of(rowwise_stage({},
                                                  [&](const Band& band) {
                                                    for (int y = band.rows.begin; y < band.rows.end; ++y) {
                                                      ++fills[y];
                                                    }
                                                  }),
                                    executor);
  const Planned chain = then(counting, window::plan({{}, 0, 30}, in, out, executor), executor);
  std::vector<std::uint8_t> bytes(dense_bytes(in) + dense_bytes(out));
  ASSERT_TRUE((*chain)->run(dense_frame(in, bytes.data()), dense_frame(out, &bytes[dense_bytes(in)])));
  for (int y = 0; y < in.height; ++y) EXPECT_EQ(fills[y], y >= 30 && y < 130 ? 1 : 0) << "row " << y;
}

}  // namespace
}  // namespace hipcv

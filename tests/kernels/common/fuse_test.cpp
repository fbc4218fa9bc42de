#include "common/fusion/fuse.hpp"

#include <set>

#include "kernels/color/convert/convert.hpp"
#include "kernels/color/curves/curves.hpp"
#include "kernels/color/grade/grade.hpp"
#include "kernels/color/recolor/recolor.hpp"
#include "kernels/filter/boxblur/boxblur.hpp"
#include "kernels/filter/median/median.hpp"
#include "kernels/filter/morphology/morphology.hpp"
#include "kernels/filter/sharpen/sharpen.hpp"
#include "kernels/geometry/flip/flip.hpp"
#include "kernels/geometry/rotate/rotate.hpp"
#include "kernels/geometry/tensor/tensor.hpp"
#include "kernels/geometry/warp/position_map.hpp"
#include "kernels/geometry/window/window.hpp"
#include "tests/support/guarded_frame.hpp"
#include "tests/support/harness.hpp"

namespace hipcv {
namespace {

using namespace support;

/// An operator that can be run alone, and can give its stages.
struct Fusable {
  Case alone;
  std::function<StageList(const Executor&)> stages;
};

template <class Plan>
Fusable on_frames(const Layout& in, const Layout& out, Plan plan) {
  return {{in, out, plan}, [=](const Executor& on) { return (*plan(on))->stages(); }};
}

template <class Params>
Fusable on_all_of(const Layout& layout, const Params& params) {
  return {{layout, layout, [=](const Executor& on) { return on_whole_frame(plan(params, layout, on)); }},
          [=](const Executor& on) { return (*plan(params, layout, on))->stages(layout.bounds()); }};
}

Fusable converted(const Layout& in, Format format) {
  const Layout out = usual_layout(format, in.width, in.height);
  return on_frames(in, out, [=](const Executor& on) { return convert::plan({}, in, out, on); });
}

Fusable cut(const Layout& in, const Rect& area, Border border = Border::constant) {
  Layout out = in;
  out.width = area.width;
  out.height = area.height;
  return on_frames(in, out,
                   [=](const Executor& on) { return window::plan({{border}, area.x, area.y}, in, out, on); });
}

Fusable flipped(const Layout& in, const flip::Params& params) {
  Layout out = in;
  if (params.transposes) std::swap(out.width, out.height);
  return on_frames(in, out, [=](const Executor& on) { return flip::plan(params, in, out, on); });
}

Fusable as_tensor(const Layout& in, Size size, resize::Fit fit = resize::Fit::stretch) {
  tensor::Params params;
  params.width = size.width;
  params.height = size.height;
  params.fit = fit;
  const Layout out = tensor::output_layout(params, {});
  return on_frames(in, out, [=](const Executor& on) { return tensor::plan(params, in, out, on); });
}

Format any_format(Random& random) {
  return random.one_of(std::array{Format::nv12, Format::nv12, Format::nv21, Format::i420, Format::yv12,
                                  Format::y42b, Format::y444, Format::p010, Format::rgb, Format::bgrx,
                                  Format::gbr, Format::gray8, Format::gray16, Format::bgra, named("A420")});
}

Size smaller_size(Random& random, const Layout& in) {
  const int divisor = random.between(1, 9);
  return {in.width / divisor + random.between(1, 2), in.height / divisor + random.between(1, 2)};
}

Fusable any_cut(Random& random, const Layout& in) {
  const int even = random.between(0, 3) == 0 ? ~0 : ~1;
  const int beyond = random.between(0, 5) == 0 ? 6 : 0;
  const int x = random.between(0, in.width / 3) & even;
  const int y = random.between(0, in.height / 3) & even;
  const Rect area{x, y, in.width - x - random.between(0, in.width / 4) + beyond,
                  in.height - y - random.between(0, in.height / 4) + beyond};
  return cut(in, area, static_cast<Border>(random.between(0, 4)));
}

Fusable any_resize(Random& random, const Layout& in) {
  const Size size = smaller_size(random, in);
  const Layout out = usual_layout(random.coin() ? in.format : any_format(random), size.width, size.height);
  const resize::Params params{
      static_cast<resample::Interpolation>(random.one_of(std::array{0, 1, 1, 1, 2, 3})), false,
      static_cast<resize::Fit>(random.between(0, 2))};
  return on_frames(in, out, [=](const Executor& on) { return resize::plan(params, in, out, on); });
}

Fusable any_remap(const Layout& in) {
  const auto map = std::make_shared<const warp::PositionMap>(
      warp::Mapping([](Point point) { return Point{point.x + point.y / 9, point.y * 0.9}; }), in);
  return on_frames(in, in, [=](const Executor& on) { return warp::plan({}, map, in, in, on); });
}

Fusable any_look(Random& random, const Layout& in) {
  const auto table = [&](int nodes) {
    recolor::Table made{.size = 3, .nodes = std::vector<recolor::Table::Node>(nodes)};
    for (recolor::Table::Node& node : made.nodes) {
      for (float& value : node) value = static_cast<float>(random.between(0, 100)) / 100;
    }
    return made;
  };
  const auto lut = std::make_shared<const recolor::Lut>(recolor::Lut{table(3), table(27)});
  const auto plan = [=](const Executor& on) { return recolor::plan({.lut = lut.get()}, in, on); };
  return {{in, in, [=](const Executor& on) { return on_whole_frame(plan(on)); }},
          [=](const Executor& on) { return (*plan(on))->stages(in.bounds()); }};
}

Fusable any_filter(Random& random, const Layout& in) {
  FilterBorderParams edges;
  edges.border = static_cast<Border>(random.between(0, 4));
  switch (random.between(0, 6)) {
    case 0: return on_all_of(in, sharpen::Params{edges});
    case 1: return on_all_of(in, boxblur::Params{edges, 5});
    case 2: return on_all_of(in, median::Params{edges});
    case 3:
      return on_all_of(in,
                       morphology::Params{edges, static_cast<morphology::Operation>(random.between(0, 6))});
    case 4: return any_remap(in);
    case 5: return any_look(random, in);
    default: return on_frames(in, in, [=](const Executor& on) { return rotate::plan({{}, 7}, in, in, on); });
  }
}

Fusable any_operator(Random& random, const Layout& in) {
  switch (random.between(0, 8)) {
    case 0: return converted(in, any_format(random));
    case 1: return any_cut(random, in);
    case 2: return flipped(in, {random.between(0, 7) == 0, random.coin(), random.coin()});
    case 3: return on_all_of(in, curves::Gamma{random.between(3, 30) / 10.0});
    case 4: return on_all_of(in, grade::Linear{1, 9, {1.2, 1, 0.7}, {}});
    case 5: return on_all_of(in, grade::Balance{0.1, 1.2, 0.8, random.between(0, 1) / 4.0, 0, {}});
    case 6: return any_filter(random, in);
    default: return any_resize(random, in);
  }
}

Planned fused(const std::vector<Fusable>& operators, const Executor& on) {
  Executor host = on;
  host.stream = nullptr;
  StageList all;
  for (const Fusable& one : operators) std::ranges::copy(one.stages(host), std::back_inserter(all));
  return fuse(all, operators[0].alone.in.shape(), on);
}

/// Returns whether the operators give the same bytes as one kernel, in every variant, as they do one by one.
testing::AssertionResult fuse_exactly(Random& random, const std::vector<Fusable>& operators) {
  const Layout& in = operators.front().alone.in;
  const Layout& out = operators.back().alone.out;
  const reference::Picture input = random.picture(video_of(in));
  const auto in_turn = [&](const Executor& on) {
    Planned chain = nullptr;
    for (const Fusable& one : operators) {
      // The wrapper hides the stages, so each operator gets whole frames.
      const SharedKernel hidden =
          kernel_from([kernel = *one.alone.plan(on)](const Frame& from, const Frame& to) {
            return kernel->run(from, to);
          });
      chain = then(chain, hidden, on, one.alone.in);
    }
    return chain;
  };
  // The first variant runs them one by one, and the harness compares the others with it.
  bool is_first = true;
  const auto plan = [&](const Executor& on) {
    return std::exchange(is_first, false) ? in_turn(on) : fused(operators, on);
  };
  const reference::Picture expected = run_everywhere({in, out, plan}, input);
  return is_within(0, run_on_host({in, out, plan}, input), expected);
}

TEST(Fuse, RandomChainsGiveTheBytesOfTheirOperators) {
  Random random(20);
  for (int round = 0; round < (std::getenv("HIPCV_TEST_THOROUGH") != nullptr ? 20000 : 250); ++round) {
    const Size size{random.between(1, 150), random.between(1, 70)};
    Layout layout = usual_layout(any_format(random), size.width, size.height);
    std::string story = text_of(layout);
    std::vector<Fusable> operators;
    for (const int count = random.between(2, 5); std::ssize(operators) < count;) {
      const bool ends_in_tensor = std::ssize(operators) + 1 == count && random.between(0, 2) == 0;
      const auto fit = static_cast<resize::Fit>(random.between(0, 2));
      const Fusable next = ends_in_tensor ? as_tensor(layout, smaller_size(random, layout), fit)
                                          : any_operator(random, layout);
      if (next.stages({.weighs_by_alpha = false}).empty()) continue;
      layout = operators.emplace_back(next).alone.out;
      story += " ! " + text_of(layout);
    }
    SCOPED_TRACE("round " + std::to_string(round) + ": " + story);
    ASSERT_TRUE(fuse_exactly(random, operators) && !HasFailure());
  }
}

/// Counts the samples that a fused kernel's stages write, and the stages.
struct WorkDone {
  static inline std::size_t samples = 0;
  static inline std::set<const Stage*> stages;

  static void measure(const std::vector<Fusable>& operators) {
    const auto count = [](const Stage& stage, const Band& band) {
      stages.insert(&stage);
      for (int p = 0; p < kMaxPlanes; ++p) {
        samples += std::size_t{1} * band.rows.in_plane(band.out, p).size() * band.out[p].width *
                   band.out[p].channels;
      }
      stage.fill(band);
    };
    samples = 0;
    stages.clear();
    const GuardedFrame in(operators.front().alone.in, Spacing::tight);
    const GuardedFrame out(operators.back().alone.out, Spacing::tight);
    ASSERT_TRUE((*fused(operators, {.threads = 1, .checked_fill = count}))->run(in.on_host(), out.on_host()));
  }
};

TEST(Fuse, ACropIsAViewAndTablesAreComposed) {
  const Layout in = usual_layout(Format::nv12, 64, 48);
  const std::vector operators{on_all_of(in, curves::Gamma{2}), on_all_of(in, curves::Gamma{0.8}),
                              cut(in, {8, 4, 20, 10})};
  WorkDone::measure(operators);
  EXPECT_EQ(WorkDone::stages.size(), 1);
  EXPECT_EQ(WorkDone::samples, 20 * 10 * 3 / 2);
}

TEST(Fuse, OnlyTheSamplesThatATensorReadsAreComputed) {
  std::vector operators{converted(usual_layout(Format::nv12, 384, 216), Format::rgb)};
  operators.push_back(cut(operators.back().alone.out, {48, 0, 288, 216}));
  operators.push_back(flipped(operators.back().alone.out, {.reverses_columns = true}));
  operators.push_back(on_all_of(operators.back().alone.out, curves::Gamma{2}));
  operators.push_back(as_tensor(operators.back().alone.out, {32, 32}));
  WorkDone::measure(operators);
  EXPECT_EQ(WorkDone::stages.size(), 4);  // The gather, the conversion, the look-up and the tensor
  constexpr int kTaps = 2 * 2;
  EXPECT_LE(WorkDone::samples, 32 * 32 * 3 * (3 * kTaps + 1));
  Random random(1);
  EXPECT_TRUE(fuse_exactly(random, operators));
}

TEST(Fuse, AConversionToRgbReadsThroughACropAndAMirror) {
  Random random(22);
  for (const Format from : {Format::nv12, Format::nv21, Format::yv12, Format::y42b, Format::y444}) {
    for (const Format to : {Format::rgb, Format::bgr, Format::bgra, Format::xrgb, Format::gbr}) {
      const int width = random.between(20, 300);
      std::vector operators{converted(usual_layout(from, width, random.between(9, 20)), to)};
      operators.push_back(cut(operators.back().alone.out, {random.between(0, 3), random.between(0, 3),
                                                           operators.back().alone.out.width - 3, 6}));
      operators.push_back(flipped(operators.back().alone.out, {false, random.coin(), random.coin()}));
      if (random.coin()) {
        operators.push_back(on_all_of(operators.back().alone.out, grade::Linear{1, 9, {1.2, 1, 0.7}, {}}));
      }
      EXPECT_TRUE(fuse_exactly(random, operators)) << text_of(operators[0].alone.in);
    }
  }
}

TEST(Fuse, AFilterComputesOnlyTheRowsThatATensorReads) {
  for (const Format format : {Format::nv12, Format::i420, Format::rgb}) {
    std::vector operators{on_all_of(usual_layout(format, 64, 240), sharpen::Params{})};
    operators.push_back(as_tensor(operators.back().alone.out, {64, 20}));
    WorkDone::measure(operators);
    // With all their rows, the blur and the unsharp mask would each write a whole frame.
    EXPECT_LT(WorkDone::samples, dense_bytes(operators[0].alone.out));
    Random random(1);
    EXPECT_TRUE(fuse_exactly(random, operators));
  }
}

}  // namespace
}  // namespace hipcv

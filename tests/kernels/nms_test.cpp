#include "kernels/analysis/nms/nms.hpp"

#include <cmath>
#include <numeric>

#include "tests/support/harness.hpp"

namespace hipcv::nms {
namespace {

using support::Random;

double overlap_of(const Rect& a, const Rect& b, Metric metric) {
  const double across = std::min(a.x + a.width, b.x + b.width) - std::max(a.x, b.x);
  const double down = std::min(a.y + a.height, b.y + b.height) - std::max(a.y, b.y);
  if (across <= 0 || down <= 0) return 0;
  const double first = 1.0 * a.width * a.height;
  const double second = 1.0 * b.width * b.height;
  return across * down / (metric == Metric::iou ? first + second - across * down : std::min(first, second));
}

std::vector<bool> by_definition(const Params& params, const std::vector<Candidate>& all) {
  std::vector<std::size_t> order(all.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t i) { return std::pair(-all[i].score, i); });
  std::vector<bool> stays(all.size());
  std::vector<Candidate> kept;
  for (const std::size_t i : order) {
    const auto beats = [&](const Candidate& other) {
      return other.group == all[i].group &&
             overlap_of(other.box, all[i].box, params.metric) > params.iou_threshold;
    };
    if (params.max_boxes != 0 && std::ssize(kept) == params.max_boxes) break;
    if ((params.min_confidence != 0 && all[i].score < params.min_confidence) ||
        std::ranges::any_of(kept, beats)) {
      continue;
    }
    stays[i] = true;
    kept.push_back(all[i]);
  }
  return stays;
}

TEST(Nms, IsGreedySuppressionOnEveryTarget) {
  Random random(1);
  for (int round = 0; round < 240; ++round) {
    const int room = random.one_of(std::array{12, 300, 4000, 1 << 27});
    const int largest = std::max(room / random.one_of(std::array{1, 4, 30}), 3);
    std::vector<Candidate> all(random.one_of(std::array{1, 30, 700}));
    for (Candidate& one : all) {
      one = {{random.between(-room, room), random.between(-room, room), random.between(0, largest),
              random.between(0, largest)},
             random.between(-2, round % 2 == 0 ? 10 : 1000) / 10.0,
             random.between(0, round % 3)};
    }
    const Params params{random.one_of(std::array{0.0, 0.1, 1.0 / 3, 0.5, 0.8, 1.0}), random.coin() ? 0 : 0.3,
                        round % 5 == 0 ? 9 : 0, round < 120 ? Metric::iou : Metric::ios};
    for (const simd::Target target : simd::supported_targets()) {
      ASSERT_EQ(suppress(params, all, target), by_definition(params, all)) << "round " << round;
    }
  }
}

TEST(Nms, OnlyABoxThatStaysSuppresses) {
  const std::array<Candidate, 3> chain{{{{0, 0, 10, 10}, 0.9}, {{3, 0, 10, 10}, 0.8}, {{6, 0, 10, 10}, 0.7}}};
  EXPECT_EQ(suppress({}, chain), (std::vector{true, false, true}));
}

TEST(Nms, IosRemovesAPartOfASurerBoxAndABoxRoundOne) {
  const std::array<Candidate, 3> nested{
      {{{0, 0, 40, 40}, 0.9}, {{1, 1, 8, 8}, 0.8}, {{0, 0, 400, 400}, 0.7}}};
  EXPECT_EQ(suppress({}, nested), (std::vector{true, true, true}));
  EXPECT_EQ(suppress({.metric = Metric::ios}, nested), (std::vector{true, false, false}));
}

TEST(Nms, TakesTiesNothingEmptyBoxesAndNaN) {
  const Rect box{5, 5, 10, 10};
  EXPECT_EQ(suppress({}, std::vector<Candidate>(3, {box, 0.5})), (std::vector{true, false, false}));
  EXPECT_EQ(suppress({}, std::vector<Candidate>(3, {box, NAN})), (std::vector{true, false, false}));
  EXPECT_EQ(suppress({}, std::vector<Candidate>{{box, NAN}, {box, -HUGE_VAL}}), (std::vector{false, true}));
  EXPECT_EQ(suppress({}, std::vector<Candidate>{{box, -0.0}, {box, 0.0}}), (std::vector{true, false}));
  EXPECT_EQ(suppress({0.5, 0.1}, std::vector<Candidate>{{box, NAN}}), std::vector{false});
  EXPECT_EQ(suppress({}, std::vector<Candidate>(2, {{5, 5, 0, 0}, 1})), (std::vector{true, true}));
  EXPECT_TRUE(suppress({}, {}).empty());
}

}  // namespace
}  // namespace hipcv::nms

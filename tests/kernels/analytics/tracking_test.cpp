#include "kernels/analysis/tracking/tracking.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <set>

#include "common/result.hpp"
#include "kernels/analysis/tracking/assignment.hpp"
#include "kernels/analysis/tracking/point_tree.hpp"
#include "tests/support/content.hpp"

namespace hipcv::tracking {
namespace {

using support::Random;
using Ids = std::vector<std::int64_t>;

constexpr Size kScene{1280, 720};
constexpr Step kLooked{kScene};
constexpr Step kSkipped{.frame = kScene, .was_skipped = true};

/// Returns each detection's id: 0 if its track has none yet, and -1 if it is ignored.
Ids ids_of(Tracker& tracker, const std::vector<Detection>& detections, const Step& step = kLooked,
           const Params& params = {}) {
  Ids ids;
  for (const Track* track : tracker.advance(params, step, detections)) {
    ids.push_back(track != nullptr ? track->id : -1);
  }
  return ids;
}

/// Returns a tracker that has seen these detections stand still for five frames.
Tracker settled_on(const std::vector<Detection>& detections) {
  Tracker tracker;
  for (int i = 0; i < 5; ++i) ids_of(tracker, detections);
  return tracker;
}

bool holds(const RectF& outer, const RectF& inner) {
  return outer.x <= inner.x + 1e-9 && outer.y <= inner.y + 1e-9 && outer.right() + 1e-9 >= inner.right() &&
         outer.bottom() + 1e-9 >= inner.bottom();
}

double best_gain(std::span<const Pairing> pairings, int last_row, unsigned taken) {
  if (pairings.empty()) return 0;
  const Pairing& first = pairings[0];
  const double without = best_gain(pairings.subspan(1), last_row, taken);
  if (first.row == last_row || (taken >> first.column & 1) != 0) return without;
  return std::max(without,
                  first.gain + best_gain(pairings.subspan(1), first.row, taken | 1U << first.column));
}

TEST(Assignment, GainsAsMuchAsAnExhaustiveSearch) {
  Random random(1);
  for (int round = 0; round < 500; ++round) {
    const int rows = random.between(1, 6);
    const int columns = random.between(1, 6);
    const int levels = random.one_of(std::array{2, 1000});  // Few levels make ties
    std::vector<Pairing> pairings;
    for (int i = 0; i < rows * columns; ++i) {
      if (random.between(0, 2) > 0) {
        pairings.push_back({i / columns, i % columns, random.between(1, levels) / 7.0});
      }
    }
    const std::vector<int> chosen = assign(pairings, rows, columns);
    double gain = 0;
    std::set<int> used;
    for (const Pairing& pairing : pairings) {
      if (chosen[pairing.row] != pairing.column) continue;
      gain += pairing.gain;
      ASSERT_TRUE(used.insert(pairing.column).second);
    }
    ASSERT_EQ(std::ssize(used), rows - std::ranges::count(chosen, kUnassigned));
    ASSERT_NEAR(gain, best_gain(pairings, -1, 0), 1e-9) << round;
  }
}

TEST(Assignment, UsesNoColumnTwiceInAComponentPastTheLimit) {
  constexpr int kRows = 5000;
  Random random(2);
  std::vector<Pairing> pairings;
  pairings.reserve(8 * kRows);
  for (int i = 0; i < 8 * kRows; ++i) {
    pairings.push_back({i / 8, random.between(0, kRows - 1), 1 + random.between(0, 99) / 1e4});
  }
  std::vector<int> chosen = assign(pairings, kRows, kRows);
  std::erase(chosen, kUnassigned);
  EXPECT_GT(chosen.size(), 0.98 * kRows);
  EXPECT_EQ(std::set(chosen.begin(), chosen.end()).size(), chosen.size());
}

TEST(PointTree, FindsEveryPointInASmallWindowAndStopsInACrowd) {
  Random random(3);
  const auto anywhere = [&] { return Point{1.0 * random.between(0, 300), 1.0 * random.between(0, 300)}; };
  std::vector<PointTree::Entry> entries(1000);
  for (int i = 0; i < std::ssize(entries); ++i) entries[i] = {anywhere(), i};
  const PointTree tree(entries);
  for (int round = 0; round < 100; ++round) {
    const Point centre = anywhere();
    std::set<int> found;
    tree.search(centre, {20, 9}, [&](int index) { found.insert(index); });
    for (const auto& [place, index] : entries) {
      ASSERT_EQ(found.contains(index),
                std::abs(place.x - centre.x) <= 20 && std::abs(place.y - centre.y) <= 9);
    }
  }
  int count = 0;
  tree.search({150, 150}, {999, 999}, [&](int /*index*/) { ++count; });
  EXPECT_GE(count, PointTree::kMaxVisits);
  EXPECT_LT(count, 2 * PointTree::kMaxVisits);
}

TEST(Tracker, GivesAnIdAfterMinHitsDetectionsIfTheLastIsSure) {
  Tracker tracker;
  const std::vector<Detection> found{{{10, 10, 50, 50}},        {{200, 10, 50, 50}, 0.3},
                                     {{400, 10, 50, 50}, 0.05}, {{600, 10, 0, 50}, 0.9},
                                     {{800, 10, 50, 50}, NAN},  {{NAN, 10, 50, 50}}};
  EXPECT_EQ(ids_of(tracker, found), (Ids{1, 0, -1, -1, 0, -1}));  // The first frame needs no more
  tracker.reset();
  ids_of(tracker, {});
  for (const int id : {0, 0, 2, 2}) {
    EXPECT_EQ(ids_of(tracker, found, kLooked, {.min_hits = 3}), (Ids{id, 0, -1, -1, 0, -1}));
  }
}

TEST(Tracker, AnUnsureDetectionContinuesATrackButASureOneComesFirst) {
  const RectF box{100, 100, 50, 50};
  Tracker tracker = settled_on({{box}});
  EXPECT_EQ(ids_of(tracker, {{box, 0.2}}), Ids{1});
  EXPECT_EQ(ids_of(tracker, {{box, 0.2}, {{108, 100, 50, 50}, 0.9}}), (Ids{0, 1}));
}

TEST(Tracker, ATrackOutlastsMaxAgeMissesAndAnyNumberOfSkippedFrames) {
  const std::vector<Detection> still{{{100, 100, 50, 50}}};
  const auto id_after = [&](int frames, const Step& step) {
    Tracker tracker = settled_on(still);
    for (int i = 0; i < frames; ++i) ids_of(tracker, {}, step, {.max_age = 7});
    EXPECT_EQ(tracker.predictions().size(), step.was_skipped || frames <= 7 ? 1 : 0);
    return ids_of(tracker, still)[0];
  };
  EXPECT_EQ(id_after(7, kLooked), 1);
  EXPECT_EQ(id_after(8, kLooked), 0);
  EXPECT_EQ(id_after(500, kSkipped), 1);
}

TEST(Tracker, ObjectsThatPassEachOtherKeepTheirIdsThoughFramesAreDropped) {
  for (unsigned seed = 0; seed < 30; ++seed) {
    Random random(seed);
    Tracker tracker;
    const auto jitter = [&] { return random.between(-10, 10) / 10.0; };
    for (int frame = 0, gap = 1; frame < 100; gap = frame < 5 ? 1 : random.between(1, 8), frame += gap) {
      const Ids ids = ids_of(tracker,
                             {{{50 + 10 * frame + jitter(), 300 + jitter(), 50, 80}},
                              {{1100 - 10 * frame + jitter(), 310 + jitter(), 50, 80}}},
                             {kScene, gap / 30.0});
      ASSERT_EQ(ids, (Ids{1, 2})) << seed << ", frame " << frame;
    }
  }
}

/// A face moves 12 pixels a frame from its first. An erratic one also stops, starts and turns at random.
void follow_a_face(Random& random, int interval, bool is_erratic) {
  const double side = random.one_of(std::array{16, 24, 40, 64, 150});
  const double period = 1.0 / random.one_of(std::array{5, 25, 30, 60});
  const bool marks_skips = random.coin();
  const double confidence = is_erratic && random.coin() ? 0.3 : 0.9;
  SCOPED_TRACE(
      fail("side ", side, ", period ", period, ", interval ", interval, ", marks ", marks_skips).message);
  RectF face{random.between(600, 700) * 1.0, random.between(600, 700) * 1.0, side, side};
  Point velocity;
  Tracker tracker = settled_on({});
  for (int frame = 0; frame < 45; ++frame) {
    if (frame == 0 || (is_erratic && random.between(0, 7) == 0)) {
      const double angle = random.between(0, 359) * std::numbers::pi / 180;
      const double speed = frame > 0 && random.coin() ? 0 : 12;
      velocity = {speed * std::cos(angle), speed * std::sin(angle)};
    }
    face = {face.x + velocity.x, face.y + velocity.y, side, side};
    const Step step{{1500, 1500}, period, period, marks_skips && frame % interval != 0};
    if (frame % interval == 0) {
      const Ids ids = ids_of(tracker, {{face, confidence}}, step);
      ASSERT_TRUE(is_erratic || ids == Ids{frame > 0 ? 1 : 0}) << "frame " << frame;
      continue;
    }
    ids_of(tracker, {}, step);
    ASSERT_TRUE(std::ranges::any_of(
        tracker.predictions(),
        [&](const Prediction& one) { return holds(one.possible, face) && holds(one.possible, one.box); }))
        << "frame " << frame;
  }
}

TEST(Tracker, AMovingFaceIsCoveredInEveryFrameBetweenDetections) {
  Random random(4);
  for (int round = 0; round < 400 && !HasFailure(); ++round) {
    const bool is_erratic = random.coin();
    follow_a_face(random, is_erratic ? random.between(2, 6) : random.one_of(std::array{2, 3, 5, 10}),
                  is_erratic);
  }
}

TEST(Tracker, APredictionFollowsTheObjectAndItsDoubtGrows) {
  Tracker tracker;
  for (int frame = 0; frame < 20; ++frame) {
    const double x = 300 + 6 * frame;
    Details details{{{{x + 10, 320}}}, {}, {}, Mask{{1, 1}, {255}, {x, 300, 60, 60}}};
    if (frame == 3) details.attributes = {{"age", "30"}};
    ids_of(tracker, {{.box = {x, 300, 60, 60}, .details = details}});
  }
  double width = 60;
  for (int frame = 20; frame < 30; ++frame) {
    ids_of(tracker, {}, kSkipped);
    const Prediction prediction = tracker.predictions().at(0);
    EXPECT_NEAR(prediction.box.x, 300 + 6 * frame, 1);
    EXPECT_GT(prediction.possible.width, std::exchange(width, prediction.possible.width));
    EXPECT_LE(width, 60 + 2 * 14 * (frame - 19));
    const Details details = prediction.details();
    EXPECT_NEAR(details.keypoints.at(0).place.x, 310 + 6 * frame, 1);
    EXPECT_NEAR(details.mask.value_or(Mask{}).place.x, 300 + 6 * frame, 1);
    EXPECT_EQ(details.attributes.at(0).value, "30");
  }
}

TEST(Tracker, ALabelMayFlickerAndASecondLabelOnOneObjectGetsNoId) {
  const RectF box{100, 100, 80, 50};
  Tracker tracker = settled_on({{box, 0.9, 1}});
  EXPECT_EQ(ids_of(tracker, {{box, 0.9, 2}}), Ids{1});
  for (int i = 0; i < 5; ++i) EXPECT_EQ(ids_of(tracker, {{box, 0.9, 1}, {box, 0.9, 2}}), (Ids{0, 1}));
  for (int i = 0; i < 2; ++i) ids_of(tracker, {{box, 0.9, 2}, {{120, 110, 20, 20}, 0.9, 3}});
  EXPECT_EQ(ids_of(tracker, {{{120, 110, 20, 20}, 0.9, 3}}), Ids{2});
}

TEST(Tracker, ATrackIsPredictedUnderItsUsualLabelWhileAnotherMatchesIt) {
  const RectF box{100, 100, 80, 50};
  Tracker tracker = settled_on({{box, 0.9, 1}});
  EXPECT_EQ(ids_of(tracker, {{box, 0.9, 2}}), Ids{1});
  for (int i = 0; i < 2; ++i) {
    ASSERT_EQ(tracker.predictions().size(), 1U);
    EXPECT_EQ(tracker.predictions()[0].track->label, 1U);
    ids_of(tracker, {});
  }
}

TEST(Tracker, ABoxFromAnotherSourceNeverTakesATrack) {
  const RectF box{100, 100, 80, 50};
  Tracker tracker = settled_on({{box, 0.9, 1}});
  EXPECT_EQ(ids_of(tracker, {{box, 0.9, 2}}, kSkipped), Ids{0});
  EXPECT_EQ(ids_of(tracker, {{box, std::nullopt, 3}}), Ids{0});
}

TEST(Tracker, AnObjectThatIsFirstFoundUnderTwoLabelsGetsOneIdOnTheSurer) {
  Tracker tracker;
  for (int i = 0; i < 4; ++i) {
    EXPECT_EQ(ids_of(tracker, {{{100, 100, 81, 50}, 0.6, 2}, {{100, 100, 80, 50}, 0.9, 1}}), (Ids{0, 1}));
  }
}

TEST(Tracker, AppearanceTellsApartObjectsThatSwapPlaces) {
  const auto pair = [](bool is_swapped, std::vector<float> first, std::vector<float> second) {
    return std::vector<Detection>{
        {.box = {is_swapped ? 125.0 : 100, 100, 60, 90}, .details = {.embedding = std::move(first)}},
        {.box = {is_swapped ? 100.0 : 125, 100, 60, 90}, .details = {.embedding = std::move(second)}}};
  };
  const auto ids_after_swap = [&](const std::vector<float>& first, const std::vector<float>& second) {
    Tracker tracker = settled_on(pair(false, first, second));
    return ids_of(tracker, pair(true, first, second));
  };
  EXPECT_EQ(ids_after_swap({5, 2, 1}, {2, 5, 1}), (Ids{1, 2}));
  EXPECT_EQ(ids_after_swap({}, {}), (Ids{2, 1}));
  EXPECT_EQ(ids_after_swap({0, 0}, {NAN, 1}), (Ids{2, 1}));
}

TEST(Tracker, TracksFollowAChangeOfSize) {
  Tracker tracker;
  for (int frame = 0; frame < 10; ++frame) ids_of(tracker, {{{600.0 + 10 * frame, 400, 40, 40}}});
  ids_of(tracker, {}, {{640, 180}});
  EXPECT_NEAR(tracker.predictions().at(0).box.x, 350, 1);
  EXPECT_NEAR(tracker.predictions().at(0).box.height, 10, 0.1);
  EXPECT_EQ(ids_of(tracker, {{{355, 100, 20, 10}}}, {{640, 180}}), Ids{1});
}

TEST(Tracker, TenThousandObjectsKeepTheirIdsAndTracksStayWithinTheLimit) {
  constexpr Step kLarge{{4096, 4096}};
  std::vector<Detection> grid(10000);
  Tracker tracker;
  for (int frame = 0; frame < 4; ++frame) {
    for (int i = 0; i < std::ssize(grid); ++i) {
      const int row = i / 100;
      grid[i].box = {30.0 * (i % 100) + 3 * frame, 30.0 * row, 36, 36};
    }
    const Ids ids = ids_of(tracker, grid, kLarge);
    for (int i = 0; i < std::ssize(ids); ++i) ASSERT_EQ(ids[i], i + 1);
  }
  const std::vector<Detection> pile(10000, {{3500, 3500, 50, 50}});
  for (int frame = 0; frame < 3; ++frame) {
    ids_of(tracker, pile, kLarge);
    EXPECT_LE(tracker.size(), kMaxTracks);
  }
  EXPECT_TRUE(tracker.has_overflowed());
}

TEST(Tracker, WildBoxesAndTimesGiveOnlySoundPredictions) {
  Random random(5);
  Tracker tracker;
  const auto length = [&] { return random.one_of(std::array{0.0, 1e-5, 1.0, 40.0, 700.0, 2e8}); };
  const auto place = [&] { return random.coin() ? length() : -length(); };
  const auto time = [&] { return random.one_of(std::array{1e-9, 0.04, 2.0, 2e9}); };
  std::size_t count = 0;
  for (int frame = 0; frame < 2000; ++frame) {
    std::vector<Detection> found(random.between(0, 3));
    for (Detection& one : found) one.box = {place(), place(), length(), length()};
    const Size size{random.one_of(std::array{1, 640}), random.one_of(std::array{1, 480})};
    ids_of(tracker, found, {size, time(), time(), random.coin()});
    for (const Prediction& one : tracker.predictions()) {
      ++count;
      ASSERT_FALSE(one.box.empty());
      ASSERT_TRUE(holds(one.possible, one.box) &&
                  holds(RectF::of({0, 0, size.width, size.height}), one.possible));
    }
  }
  EXPECT_GT(count, 1000);
}

}  // namespace
}  // namespace hipcv::tracking

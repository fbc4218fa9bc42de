#include "kernels/draw/redact/redact.hpp"

#include <cmath>

#include "kernels/draw/redact/held_boxes.hpp"
#include "kernels/draw/redact/lead_boxes.hpp"
#include "kernels/draw/redact/silhouette.hpp"
#include "tests/reference/draw/redact.hpp"
#include "tests/reference/draw/strokes.hpp"
#include "tests/support/filter_cases.hpp"

namespace hipcv::redact {
namespace {

using namespace support;
using reference::Picture;

constexpr std::array kMethodNames{"pixelate", "blur", "fill"};

Picture hidden(const Layout& layout, const Picture& input, const Params& params,
               const std::vector<Rect>& boxes, bool in_place = true, const Extras& extras = {}) {
  const Work work = work_for(params, boxes, layout, extras).value_or(Work());
  const auto planner = [&](const Executor& on) { return with_data(plan(layout, on), work); };
  return run_everywhere({layout, layout, planner, in_place}, input);
}

Rect random_rect(Random& random, Size frame) {
  return {random.between(-9, frame.width), random.between(-9, frame.height),
          random.between(1, frame.width + 9), random.between(1, frame.height + 9)};
}

TEST(Redact, OneBoxOnEveryFormat) {
  Random random(1);
  for (const Format format : tested(kFormats)) {
    for (int i = 0; i < 9; ++i) {
      const Layout layout = random_layout(random, format, {random_size(random).width, random.between(1, 50)});
      const Rect box = random_rect(random, layout.size());
      const Params params{static_cast<Method>(i % 3),
                          Shape::rect,
                          random.one_of(std::array{0.125, 0.5, 1.0, 4.0}),
                          random.between(0, 2) / 4.0,
                          {random.bits()}};
      SCOPED_TRACE(testing::Message() << text_of(layout) << ", round " << i);
      const auto up = [](double value) { return static_cast<int>(std::ceil(value)); };
      const Picture input = random.picture(video_of(layout));
      const Picture expected = reference::redact(
          video_of(layout), input,
          {box.x, box.y, box.width, box.height, up(box.width * params.margin), up(box.height * params.margin),
           std::max(up(std::max(box.width, box.height) * params.strength / 4), 2), kMethodNames[i % 3],
           params.color.value});
      EXPECT_TRUE(is_within(0.52, hidden(layout, input, params, {box}, i % 2 == 0), expected));
    }
  }
}

/// Where the point of a pixel that is nearest to the ellipse's middle, or furthest from it, lies: inside is
/// below 1.
double radius_of(const Rect& box, int x, int y, bool furthest) {
  const auto along = [&](int pixel, int start, int length) {
    const double middle = std::abs(pixel + 0.5 - start - length / 2.0);
    return std::max(middle + (furthest ? 0.5 : -0.5), 0.0) / (length / 2.0);
  };
  return std::hypot(along(x, box.x, box.width), along(y, box.y, box.height));
}

/// 1 if the pixel must be hidden, -1 if it must not, and 0 if it is too close to say.
int duty_at(const Params& params, const std::vector<Rect>& boxes, int x, int y) {
  double radius = HUGE_VAL;
  for (const Rect& box : boxes) {
    if (box.contains(x, y)) {
      radius = std::min(radius, params.shape == Shape::rect ? 0 : radius_of(box, x, y, params.invert));
    }
  }
  return std::abs(radius - 1) < 1e-3 ? 0 : (radius < 1) != params.invert ? 1 : -1;
}

TEST(Redact, HidesEverySampleThatItsShapesTouchAndNoOther) {
  for_each_trial(2, kUnlikeFormats, 12, [](const Trial& trial) {
    const Params params{Method::fill,        static_cast<Shape>(trial.round % 2), 1, 0, {0xff808080},
                        trial.round % 4 >= 2};
    std::vector<Rect> boxes(params.invert ? 1 : 3);
    for (Rect& box : boxes) box = random_rect(trial.random, trial.layout.size());
    const Picture result = hidden(trial.layout, trial.video.filled(0), params, boxes);
    for (int c = 0; c < trial.video.colors(); ++c) {
      for (int i = 0; i < std::ssize(result[c].values); ++i) {
        int duty = -1;
        for (const auto& [x, y] : trial.video.pixels_of(c, i % result[c].width, i / result[c].width)) {
          duty = std::max(duty, duty_at(params, boxes, x, y));
        }
        ASSERT_TRUE(duty == 0 || (result[c].values[i] != 0) == (duty == 1))
            << "channel " << c << ", sample " << i;
      }
    }
  });
}

TEST(Redact, BackEndsAgreeOnManyOverlappingShapes) {
  for_each_trial(3, kUnlikeFormats, 8, [](const Trial& trial) {
    const Params params{static_cast<Method>(trial.round % 2),
                        static_cast<Shape>(trial.round / 2 % 2),
                        0.7,
                        0.1,
                        {},
                        trial.round >= 4};
    std::vector<Rect> boxes(params.invert ? 2 : 5);
    for (Rect& box : boxes) box = random_rect(trial.random, trial.layout.size());
    EXPECT_TRUE(is_within(0, hidden(trial.layout, trial.input, params, boxes),
                          hidden(trial.layout, trial.input, params, boxes, false)));
  });
}

TEST(Redact, BackEndsAgreeOnLargeCells) {
  Random random(4);
  const Layout layout = usual_layout(Format::nv12, 210, 130);
  const Picture input = random.picture(video_of(layout), Content::noise);
  const Picture result = hidden(layout, input, {.strength = 2, .margin = 0}, {{0, 0, 200, 130}});
  double sum = 0;
  for (int i = 0; i < 100 * 100; ++i) sum += input[0].at(i % 100, i / 100);
  EXPECT_NEAR(result[0].at(99, 99), sum / (100 * 100), 0.5);
}

TEST(Redact, LeavesUnderATwentiethOfTheContrastAtAnySize) {
  for (const int side : {32, 512}) {
    const Layout layout = usual_layout(Format::gray8, side + 9, side + 9);
    Picture board = video_of(layout).filled(0);
    for (int y = 0; y < layout.height; ++y) {
      for (int x = 0; x < layout.width; ++x) {
        board[0].at(x, y) = ((x + 123) * 16 / side + (y + 123) * 16 / side) % 2 * 255;
      }
    }
    for (const Method method : {Method::pixelate, Method::blur}) {
      const Work work = work_for({method}, std::array{Rect{5, 5, side, side}}, layout).value_or(Work());
      const Picture result = run_once(layout, with_data(plan(layout, {}), work), board);
      for (int i = 0; i < side * side; ++i) {
        ASSERT_NEAR(result[0].at(5 + i % side, 5 + i / side), 127.5, 0.025 * 255);
      }
    }
  }
}

TEST(Redact, ASmallBoxShowsNoMoreOfALargeOne) {
  const Layout layout = usual_layout(Format::nv12, 80, 60);
  const Picture input = Random(4).picture(video_of(layout));
  const Rect large{10, 5, 60, 50};
  EXPECT_TRUE(
      is_within(0, hidden(layout, input, {}, {large, {30, 20, 9, 9}}), hidden(layout, input, {}, {large})));
}

TEST(Redact, TooManyCellsHideTheWholeFrame) {
  const Layout layout = usual_layout(Format::gray8, 400, 400);
  const Params params{.strength = 0.1};
  EXPECT_FALSE(work_for(params, std::vector(5000, Rect{0, 0, 80, 80}), layout));
  const Picture result = run_once(layout, with_data(plan(layout, {}), whole_frame_work(params, layout)),
                                  Random(5).picture(video_of(layout)));
  EXPECT_EQ(result[0].at(399, 399), result[0].at(390, 390));
}

/// A few blobs of 255 with noisy edges, on 0.
Mask blobs(Random& random, const RectF& place) {
  Mask mask{{random.between(1, 30), random.between(1, 30)}, {}, place};
  const Rect blob = random_rect(random, mask.size);
  for (int i = 0; i < mask.size.width * mask.size.height; ++i) {
    const int x = i % mask.size.width;
    const int y = i / mask.size.width;
    const bool is_noisy = x == blob.x - 1 || random.between(0, 60) == 0;
    mask.coverage.push_back(is_noisy ? random.between(0, 255) : blob.contains(x, y) ? 255 : 0);
  }
  return mask;
}

reference::StretchedMask stretched(const Mask& mask) {
  const auto [x, y, width, height] = mask.place;
  reference::StretchedMask result{{mask.size.width, mask.size.height}, x, y, width, height};
  std::ranges::copy(mask.coverage, result.values.values.begin());
  return result;
}

/// Calls `visit(channel, x, y)` for each sample.
void for_each_sample(const Picture& picture, const std::function<void(int, int, int)>& visit) {
  for (int c = 0; c < std::ssize(picture); ++c) {
    for (int i = 0; i < std::ssize(picture[c].values); ++i) {
      visit(c, i % picture[c].width, i / picture[c].width);
    }
  }
}

TEST(RedactMasks, BlendTheHiddenPictureOnEveryFormat) {
  for_each_trial(6, tested(kFormats), 6, [](const Trial& trial) {
    const bool invert = trial.round >= 3;
    const Params params{static_cast<Method>(trial.round % 3), Shape::mask, 1, 0, {0xff30c080}, invert};
    const Rect frame = trial.layout.bounds();
    const std::array masks{std::make_shared<const Mask>(blobs(trial.random, RectF::of(frame)))};
    // Without its mask the box is wholly hidden, and so is the frame around it.
    const Picture all_hidden = hidden(trial.layout, trial.input, params, {frame});
    const reference::StretchedMask mask = stretched(*masks[0]);
    Picture expected = trial.input;
    for_each_sample(expected, [&](int c, int x, int y) {
      const double share = mask.at_sample(trial.video, c, x, y);
      expected[c].at(x, y) =
          std::lerp(expected[c].at(x, y), all_hidden[c].at(x, y), invert ? 1 - share : share);
    });
    EXPECT_TRUE(is_within(0.51 + trial.video.max_value() * 1e-5,
                          hidden(trial.layout, trial.input, params, {frame}, trial.round % 2 == 0, {masks}),
                          expected));
  });
}

TEST(RedactMasks, AMissingMaskHidesEverything) {
  const Layout layout = usual_layout(Format::nv12, 80, 60);
  const Picture input = Random(7).picture(video_of(layout));
  const Rect box{10, 5, 40, 30};
  EXPECT_TRUE(
      is_within(0, hidden(layout, input, {.shape = Shape::mask}, {box}), hidden(layout, input, {}, {box})));
  EXPECT_TRUE(is_within(0, hidden(layout, input, {.shape = Shape::mask, .invert = true}, {box}),
                        hidden(layout, input, {.invert = true}, {})));
}

TEST(RedactMasks, TheSoftEdgeLiesOutsideTheObject) {
  for_each_trial(8, kUnlikeFormats, 8, [](const Trial& trial) {
    const Params params{Method::fill, Shape::mask, 1, trial.round % 2 * 0.1, {0xff808080}};
    const Rect place = random_rect(trial.random, trial.layout.size());
    const Mask mask = blobs(trial.random, RectF::of(place));
    const Silhouette grown =
        grown_silhouette(mask, params.margin, trial.layout.size()).value_or(Silhouette());
    const Picture result =
        hidden(trial.layout, trial.input, params, {grown.box}, true, {{&grown.weights, 1}});
    const Picture filled = hidden(trial.layout, trial.input, params, {trial.layout.bounds()});
    const reference::StretchedMask object = stretched(mask);
    for_each_sample(result, [&](int c, int x, int y) {
      for (const auto& [column, row] : trial.video.pixels_of(c, x, y)) {
        if (!place.contains(column, row) ||
            object.at_sample(trial.video, 0, column, row) < kFaintestObject / 255.0) {
          continue;
        }
        ASSERT_EQ(result[c].at(x, y), filled[c].at(x, y)) << "channel " << c << " at " << x << ',' << y;
      }
    });
  });
}

TEST(RedactMasks, AMarginIsAShareOfTheObject) {
  const Layout layout = usual_layout(Format::gray8, 300, 300);
  Mask mask{{150, 150}, std::vector<std::uint8_t>(150 * 150), RectF::of(layout.bounds())};
  for (int y = 50; y < 100; ++y) std::fill_n(&mask.coverage[y * 150 + 50], 50, 255);
  const Silhouette grown = grown_silhouette(mask, 0.3, layout.size()).value_or(Silhouette());
  const Picture result =
      hidden(layout, video_of(layout).filled(0), {Method::fill, Shape::mask, 1, 0.3, {0xffffffff}},
             {grown.box}, true, {{&grown.weights, 1}});
  EXPECT_EQ(result[0].at(70, 150), 255);
  EXPECT_EQ(result[0].at(79, 79), 255);
  EXPECT_EQ(result[0].at(50, 150), 0);
  EXPECT_GE(std::ranges::count_if(std::span(&result[0].values[150 * 300], 150),
                                  [](double v) { return v > 0 && v < 255; }),
            5);
}

TEST(RedactMasks, AFaintMaskRevealsNothing) {
  const Layout layout = usual_layout(Format::nv12, 80, 60);
  const Picture input = Random(9).picture(video_of(layout));
  const Params params{Method::blur, Shape::mask, 1, 0, {}, true};
  const Silhouette faint =
      exact_silhouette({{1, 1}, {60}, RectF::of(layout.bounds())}, layout.size()).value_or(Silhouette());
  EXPECT_TRUE(is_within(0, hidden(layout, input, params, {faint.box}, true, {{&faint.weights, 1}}),
                        hidden(layout, input, params, {})));
}

TEST(RedactMasks, InvisiblePixelsLendNoColour) {
  for (const Format format : {Format::rgba, named("GBRA")}) {
    const Layout layout = usual_layout(format, 40, 24);
    Picture input = video_of(layout).filled(0);
    for_each_sample(input, [&](int c, int x, int y) {
      input[c].at(x, y) = x % 2 == 0 ? 0 : c == 3 ? 255 : 200;
    });
    const std::array masks{std::make_shared<const Mask>(Mask{{2, 1}, {255, 0}, RectF::of(layout.bounds())})};
    const Work work =
        work_for({Method::blur, Shape::mask}, std::array{layout.bounds()}, layout, {masks}).value_or(Work());
    const auto planner = [&](const Executor& on) { return with_data(plan(layout, on), work); };
    const Picture result = run_everywhere({layout, layout, planner, true, nullptr, true}, input);
    for (const int x : {2, 3, 18, 19, 37}) EXPECT_NEAR(result[0].at(x, 9), 200, 1);
    EXPECT_NEAR(result[3].at(2, 9), 127.5, 1);
    EXPECT_EQ(result[3].at(38, 9), 0);
  }
}

std::vector<double> random_polygon(Random& random, Size frame) {
  std::vector<double> coordinates(2 * random.between(3, 7));
  for (std::size_t i = 0; i < coordinates.size(); ++i) {
    coordinates[i] = random.between(-20, 4 * (i % 2 == 0 ? frame.width : frame.height) + 20) / 4.0;
  }
  return coordinates;
}

TEST(RedactPolygons, HideEverySampleThatTheyTouchAndNoOther) {
  for_each_trial(10, kUnlikeFormats, 6, [](const Trial& trial) {
    // With invert, the one box reveals all but the polygon.
    const Params params{Method::fill, Shape::rect, 1, 0, {0xff808080}, trial.round % 2 == 0};
    const std::vector<Rect> boxes(params.invert ? 1 : 0, trial.layout.bounds());
    const std::vector<double> corners = random_polygon(trial.random, trial.layout.size());
    const Picture result =
        hidden(trial.layout, trial.video.filled(0), params, boxes, true,
               {{}, std::make_shared<const Polygon>(Polygon::of(corners, trial.layout.size()))});
    for_each_sample(result, [&](int c, int x, int y) {
      const auto is_touched = [&](double slack) {
        return std::ranges::any_of(trial.video.pixels_of(c, x, y), [&](auto pixel) {
          return reference::polygon_touches(corners, pixel.first, pixel.second, slack);
        });
      };
      const bool is_hidden = result[c].at(x, y) != 0;
      ASSERT_EQ(is_hidden, is_touched(is_hidden ? 1e-4 : -1e-4))
          << "channel " << c << " at " << x << ',' << y;
    });
  });
}

TEST(RedactPolygons, BackEndsAgreeOnThemAmongMasksAndBoxes) {
  for_each_trial(11, kUnlikeFormats, 4, [](const Trial& trial) {
    const Params params{static_cast<Method>(trial.round % 2), Shape::mask, 0.7, 0.1, {}, trial.round >= 2};
    std::vector<Rect> boxes(4);
    std::vector<std::shared_ptr<const Mask>> masks;
    for (Rect& box : boxes) {
      box = random_rect(trial.random, trial.layout.size());
      if (masks.size() < 3) {
        masks.push_back(std::make_shared<const Mask>(blobs(trial.random, RectF::of(box))));
      }
    }
    const Extras extras{masks, std::make_shared<const Polygon>(Polygon::of(
                                   random_polygon(trial.random, trial.layout.size()), trial.layout.size()))};
    EXPECT_TRUE(is_within(0, hidden(trial.layout, trial.input, params, boxes, true, extras),
                          hidden(trial.layout, trial.input, params, boxes, false, extras)));
  });
}

TEST(Redact, AnEllipseForAnyPlaceHoldsThoseInTheCorners) {
  const Rect room{100, 50, 90, 70};
  const Rect outer = ellipse_for_any_place(room, {30, 60});
  for (const Rect& corner : {Rect{100, 50, 30, 60}, Rect{160, 60, 30, 60}}) {
    for (int i = 0; i < 30 * 60; ++i) {
      const int x = corner.x + i % 30;
      const int y = corner.y + i / 30;
      ASSERT_TRUE(radius_of(corner, x, y, false) >= 1 || radius_of(outer, x, y, false) < 1);
    }
  }
}

/// Returns the boxes that lead gives each frame.
std::vector<std::vector<Rect>> led(const std::vector<std::vector<LeadBoxes::Sighting>>& frames, int lead) {
  LeadBoxes queue;
  std::vector<std::vector<Rect>> result(frames.size());
  for (int i = 0; i < std::ssize(frames) + lead; ++i) {
    if (i < std::ssize(frames)) queue.push(frames[i], {640, 480}, lead);
    if (i < lead) continue;
    for (const auto& room : queue.pop(100).value_or(std::vector<LeadBoxes::Room>())) {
      result[i - lead].push_back(room.box);
    }
  }
  return result;
}

TEST(LeadBoxes, ANewObjectGetsLargerBoxesTheEarlierTheyAre) {
  const Rect box{200, 100, 40, 40};
  const std::vector<std::vector<Rect>> expected{{}, {{180, 80, 80, 80}}, {{190, 90, 60, 60}}, {}, {}};
  EXPECT_EQ(led({{}, {}, {}, {{box}}, {{box}}}, 2), expected);
}

TEST(LeadBoxes, AGapGetsItsEndsAndAnyDetourAtTheObjectsSpeed) {
  const LeadBoxes::Sighting start{{0, 100, 40, 40}, 7};
  const LeadBoxes::Sighting end{{30, 100, 40, 40}, 7};
  const Rect moving{0, 90, 70, 60};
  const Rect turning{20, 90, 60, 60};
  const std::vector<std::vector<Rect>> expected{{}, {moving}, {moving}, {}, {turning}, {}, {end.box}, {}};
  EXPECT_EQ(led({{start}, {}, {}, {end}, {}, {end}, {}, {end}}, 2), expected);
}

TEST(LeadBoxes, AnObjectBesideAnotherIsStillNew) {
  const Rect first{200, 100, 40, 40};
  const Rect second{205, 100, 40, 40};
  EXPECT_EQ(led({{{first}}, {{first}, {second}}}, 1)[0], (std::vector<Rect>{{195, 90, 60, 60}}));
  EXPECT_EQ(led({{{first, 1}}, {{second, 2}}}, 1)[0], (std::vector<Rect>{{195, 90, 60, 60}}));
}

TEST(LeadBoxes, ACrowdWithNoTracksIsNotNewInEveryFrame) {
  LeadBoxes queue;
  std::vector<LeadBoxes::Sighting> crowd(10000);
  for (int frame = 0; frame < 2; ++frame) {
    for (int i = 0; i < 10000; ++i) crowd[i].box = {i % 100 * 30 + frame, i / 100 * 30, 20, 20};
    queue.push(crowd, {3000, 3000}, 1);
  }
  EXPECT_TRUE(queue.pop(0).has_value());
}

TEST(LeadBoxes, AFastObjectIsFollowedBackAlongItsPath) {
  const auto boxes = led({{}, {}, {{{300, 100, 20, 20}, 1}}, {{{360, 100, 20, 20}, 1}}}, 3);
  ASSERT_EQ(boxes[0].size(), 1);
  EXPECT_TRUE(boxes[0][0].contains({180, 100, 20, 20}));
}

TEST(HeldBoxes, KeepTheirMasksUntilTheSizeChanges) {
  const std::array masks{std::make_shared<const Mask>(Mask{{1, 1}, {255}, {10, 10, 20, 20}})};
  HeldBoxes held;
  held.advance(std::array{Rect{10, 10, 20, 20}}, {640, 480}, 3, 0, masks);
  held.advance(std::array{Rect{90, 10, 20, 20}}, {640, 480}, 3, 0);
  EXPECT_EQ(held.masks(), (std::vector<std::shared_ptr<const Mask>>{masks[0], nullptr}));
  held.advance({}, {320, 240}, 3, 0);
  EXPECT_EQ(held.masks(), std::vector<std::shared_ptr<const Mask>>(2));
}

TEST(HeldBoxes, ALostBoxStaysWhileOthersComeAndGo) {
  const Rect lost{10, 10, 20, 20};
  HeldBoxes held;
  held.advance(std::array{lost}, {640, 480}, 3, 0.1);
  for (int frame = 1; frame <= 4; ++frame) {
    held.advance(std::array{Rect{100 + frame, 10, 20, 20}, Rect{0, 0, 90, 90}}, {640, 480}, 3, 0.1);
    EXPECT_EQ(std::ranges::count(held.boxes(), lost), frame <= 3 ? 1 : 0);
    EXPECT_EQ(held.boxes().size(), frame <= 3 ? 3 : 2)
        << "a box that moves within its margin leaves no trail";
  }
}

TEST(HeldBoxes, FollowAChangeOfSize) {
  HeldBoxes held;
  held.advance(std::array{Rect{10, 10, 20, 20}}, {640, 480}, 3, 0);
  held.advance({}, {1280, 480}, 3, 0);
  EXPECT_EQ(held.boxes(), (std::vector<Rect>{{20, 10, 40, 20}}));
}

TEST(HeldBoxes, HidingEverythingIsHeldToo) {
  HeldBoxes held;
  held.advance_past_limit(2);
  for (const bool expected : {true, true, false}) {
    held.advance({}, {640, 480}, 2, 0);
    EXPECT_EQ(held.hides_everything(), expected);
  }
}

}  // namespace
}  // namespace hipcv::redact

#include "kernels/draw/redact/redact.hpp"

#include <cmath>

#include "kernels/draw/redact/held_boxes.hpp"
#include "tests/reference/draw/redact.hpp"
#include "tests/support/filter_cases.hpp"

namespace hipcv::redact {
namespace {

using namespace support;
using reference::Picture;

constexpr std::array kMethodNames{"pixelate", "blur", "fill"};

Picture hidden(const Layout& layout, const Picture& input, const Params& params,
               const std::vector<Rect>& boxes, bool in_place = true) {
  const Work work = work_for(params, boxes, layout).value_or(Work());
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

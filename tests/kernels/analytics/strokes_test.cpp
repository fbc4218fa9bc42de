// Strokes, notes, tinted masks and trails.
#include "tests/reference/draw/strokes.hpp"

#include <limits>
#include <numeric>

#include "kernels/draw/boxes/trails.hpp"
#include "tests/support/harness.hpp"

namespace hipcv::boxes {
namespace {

using namespace support;
using reference::Picture;

Picture scene_on(const Layout& layout, const Picture& input, const Scene& scene,
                 const Typeface& typeface = {}) {
  DrawingBuilder builder(layout);
  const auto planner = [&](const Executor& on) {
    return with_data(plan(layout, on), builder.build(scene, typeface));
  };
  return run_everywhere({layout, layout, planner, true}, input);
}

Argb visible_color(Random& random) {
  const std::uint32_t alpha = random.coin() ? 255 : random.between(1, 255);
  return {alpha << 24 | random.bits() >> 8};
}

Point point_near(Random& random, Size frame) {
  return {random.between(-90, 10 * frame.width + 90) / 10.0,
          random.between(-90, 10 * frame.height + 90) / 10.0};
}

Stroke random_stroke(Random& random, Size frame) {
  Stroke stroke{point_near(random, frame), point_near(random, frame), random.between(3, 90) / 10.0,
                visible_color(random)};
  const int kind = random.between(0, 7);  // Some are dots, and some are level or upright
  if (kind == 0 || kind == 1) stroke.to.x = stroke.from.x;
  if (kind == 0 || kind == 2) stroke.to.y = stroke.from.y;
  return stroke;
}

Tint random_tint(Random& random, Size frame) {
  const Point corner = point_near(random, {frame.width / 2, frame.height / 2});
  Mask mask{{random.between(1, 40), random.between(1, 20)},
            {},
            {corner.x + 0.01, corner.y + 0.01, random.between(1, frame.width + 9) * 1.0,
             random.between(1, frame.height + 9) * 1.0}};
  mask.coverage.resize(mask.size.width * mask.size.height);
  for (std::uint8_t& value : mask.coverage) value = random.between(0, 255);
  return {mask, visible_color(random)};
}

/// Allows for rounding, and for the error of positions in floats, which shows only at 16 bits.
double rounding_limit(const Layout& layout) { return 0.51 + video_of(layout).max_value() * 2e-5; }

/// Calls `check(layout, input)` for pictures of every kind of format, some of them interlaced.
template <class Check>
void on_every_format(Random& random, const Check& check) {
  for (const Format format : tested_without_alpha_planes(kFormats)) {
    for (int i = 0; i < 8; ++i) {
      const Size size{random_size(random).width, random.between(1, 40)};
      Layout layout = random_layout(random, format, size);
      layout.interlaced = i % 4 == 0;
      SCOPED_TRACE(text_of(layout));
      Picture input = random.picture(video_of(layout));
      if (video_of(layout).has_alpha()) {  // A colour with no alpha under it is too sensitive to compare
        for (double& alpha : input[3].values) alpha = std::max(alpha, 16.0);
      }
      check(layout, input);
    }
  }
}

TEST(Strokes, OneOnEveryFormat) {
  Random random(1);
  on_every_format(random, [&](const Layout& layout, const Picture& input) {
    const Stroke stroke = random_stroke(random, layout.size());
    const auto [from, to, width, color] = stroke;
    EXPECT_TRUE(
        is_within(rounding_limit(layout) + 0.03, scene_on(layout, input, {.strokes = {stroke}}),
                  draw_stroke(video_of(layout), input, {from.x, from.y, to.x, to.y, width, color.value})));
  });
}

TEST(Strokes, AreLaidOverAnAlphaPlane) {
  Random random(2);
  for (const Format format : {named("GBRA"), named("A444")}) {
    const Layout layout = usual_layout(format, 50, 20);
    const Picture input = random.picture(video_of(layout));
    EXPECT_TRUE(is_within(2, scene_on(layout, input, {.strokes = {{{3, 4}, {44, 15}, 5, {0xc0ff4000}}}}),
                          draw_stroke(video_of(layout), input, {3, 4, 44, 15, 5, 0xc0ff4000})));
  }
}

TEST(Strokes, InkFollowsTheAreaAtAnyAngle) {
  const Layout layout = usual_layout(Format::gray8, 100, 100);
  for (int degrees = 0; degrees < 180; degrees += 13) {
    const double angle = degrees * std::numbers::pi / 180;
    const Point arm{40 * std::cos(angle), 40 * std::sin(angle)};
    const Stroke stroke{{50 - arm.x, 50 - arm.y}, {50 + arm.x, 50 + arm.y}, 4, {0xffffffff}};
    const Picture result = scene_on(layout, video_of(layout).filled(0), {.strokes = {stroke}});
    EXPECT_NEAR(std::reduce(result[0].values.begin(), result[0].values.end()) / 255,
                80 * 4 + 4 * std::numbers::pi, 4);
  }
}

TEST(Strokes, BackEndsAgreeOnAWholeScene) {
  Random random(3);
  for (const Format format : {Format::nv12, Format::bgra, named("A420")}) {
    const Layout layout = usual_layout(format, 150, 90);
    Scene scene{{{{9, 9, 60, 40}, {0xff00ff00}, {0x40ff0000}}}};
    for (int i = 0; i < 300; ++i) scene.strokes.push_back(random_stroke(random, layout.size()));
    for (int i = 0; i < 5; ++i) scene.tints.push_back(random_tint(random, layout.size()));
    scene.strokes.push_back({{20, 20}, {20, 20}, 9, {0xffffffff}});
    const Picture result = scene_on(layout, random.picture(video_of(layout)), scene);
    EXPECT_NEAR(result[0].at(20, 20), video_of(layout).white(), 1);
  }
}

TEST(Strokes, WildCoordinatesAreCutOrLeftOut) {
  const Layout layout = usual_layout(Format::gray8, 40, 30);
  const auto drawn = [&](Point from, Point to, double width = 3) {
    return scene_on(layout, video_of(layout).filled(0), {.strokes = {{from, to, width, {0xffffffff}}}});
  };
  EXPECT_TRUE(is_within(1, drawn({1e300, 1e300}, {5, 5}), drawn({99, 99}, {5, 5})));
  EXPECT_TRUE(is_within(1, drawn({-1e18, 7}, {1e18, 7}), drawn({-9, 7}, {99, 7})));
  EXPECT_TRUE(is_within(0, drawn({5, 5}, {6, 6}, 1e300), video_of(layout).filled(255)));
  for (const double wild :
       {std::numeric_limits<double>::quiet_NaN(), std::numeric_limits<double>::infinity()}) {
    EXPECT_TRUE(is_within(0, drawn({wild, 5}, {9, 9}), video_of(layout).filled(0)));
    EXPECT_TRUE(is_within(0, drawn({5, 5}, {9, 9}, -wild), video_of(layout).filled(0)));
  }
}

TEST(Notes, StayInsideTheFrame) {
  const Layout layout = usual_layout(Format::gray8, 30, 20);
  const Typeface block{"block", [](const std::string& /*text*/, Size /*room*/) {
                         return Bitmap{{6, 5}, std::vector<std::uint8_t>(30, 77)};
                       }};
  for (const auto& [corner, place] : std::array<std::pair<Point, Size>, 3>{
           {{{4.2, 8.8}, {4, 9}}, {{-3, -1e300}, {0, 0}}, {{1e300, 19}, {24, 15}}}}) {
    Picture expected = video_of(layout).filled(9);
    for (int i = 0; i < 30; ++i) expected[0].at(place.width + i % 6, place.height + i / 6) = 77;
    EXPECT_TRUE(is_within(
        0, scene_on(layout, video_of(layout).filled(9), {.notes = {{corner, "x", kOpaqueBlack}}}, block),
        expected));
  }
}

TEST(Tints, OneOnEveryFormat) {
  Random random(4);
  on_every_format(random, [&](const Layout& layout, const Picture& input) {
    const Tint tint = random_tint(random, layout.size());
    const auto [x, y, width, height] = tint.mask.place;
    reference::StretchedMask mask{{tint.mask.size.width, tint.mask.size.height}, x, y, width, height};
    std::ranges::copy(tint.mask.coverage, mask.values.values.begin());
    EXPECT_TRUE(is_within(rounding_limit(layout) + 0.03, scene_on(layout, input, {.tints = {tint}}),
                          draw_tint(video_of(layout), input, mask, tint.color.value)));
  });
}

TEST(Tints, WildMasksAreCutOrLeftOut) {
  const Layout layout = usual_layout(Format::gray8, 40, 30);
  const auto is_all = [&](double value, const Mask& mask) {
    return is_within(0, scene_on(layout, video_of(layout).filled(0), {.tints = {{mask, {0xffffffff}}}}),
                     video_of(layout).filled(value));
  };
  EXPECT_TRUE(is_all(50, {{2, 1}, {0, 100}, {-1e300, -1e300, 2e300, 2e300}}));
  EXPECT_TRUE(is_all(0, {{2, 2}, {255}, {0, 0, 40, 30}}));
  EXPECT_TRUE(is_all(0, {{1, 1}, {255}, {std::numeric_limits<double>::quiet_NaN(), 0, 40, 30}}));
}

TEST(Trails, StayBoundedWhileTracksKeepComing) {
  for (const int at_once : {10, 10000}) {
    Trails trails;
    for (int frame = 0; frame < 400000 / at_once; ++frame) {
      trails.advance(20);
      for (int i = 0; i < at_once; ++i) {
        trails.extend(frame / 2 * at_once + i, {frame % 2 * 9.0, 0}, 2, kOpaqueBlack);
      }
    }
    std::vector<Stroke> strokes;
    trails.append_to(strokes);
    EXPECT_EQ(strokes.size(), std::min<std::size_t>(10 * at_once, Trails::kMostStrokes));
    EXPECT_LE(trails.tracks(), 11 * at_once);
  }
}

}  // namespace
}  // namespace hipcv::boxes

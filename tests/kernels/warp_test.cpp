#include "kernels/geometry/warp/warp.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "kernels/geometry/remap/lens.hpp"
#include "kernels/geometry/rotate/rotate.hpp"
#include "kernels/geometry/warp/position_map.hpp"
#include "tests/reference/geometry/warp.hpp"
#include "tests/support/harness.hpp"

namespace hipcv::warp {
namespace {

using namespace support;
using reference::Picture;

constexpr std::array kFilterNames{"nearest", "linear", "cubic"};

/// A band is at least two tiles high, so an output needs this many rows before threads can share it.
constexpr int kTwoBands = 2 * kTileHeight + 1;

Layout resized(Layout layout, Size size) {
  layout.width = size.width;
  layout.height = size.height;
  return layout;
}

/// Each of the 15 is a border and a filter.
Params params_of(int kind, Random& random) {
  return {{static_cast<Border>(kind % 5), {random.bits()}}, static_cast<Interpolation>(kind % 3)};
}

Picture warped(const Params& params, const Matrix3& map, const Layout& in, const Layout& out,
               const Picture& input) {
  return run_everywhere({in, out, [&](const Executor& on) { return plan(params, map, in, out, on); }}, input);
}

Picture remapped(const Params& params, const Mapping& mapping, const Layout& in, const Layout& out,
                 const Picture& input) {
  const auto map = std::make_shared<PositionMap>(mapping, out);
  return run_everywhere({in, out, [&](const Executor& on) { return plan(params, map, in, out, on); }}, input);
}

/// Takes the samples of `other` as expected, where they are the actual ones.
void allow(const Picture& other, const Picture& actual, Picture& expected) {
  for (std::size_t c = 0; c < other.size(); ++c) {
    for (std::size_t i = 0; i < other[c].values.size(); ++i) {
      if (other[c].values[i] == actual[c].values[i]) expected[c].values[i] = other[c].values[i];
    }
  }
}

/// In levels of 1/255 of full scale. Within 1/1024 pixel of a tie, `nearest` may take either neighbour.
testing::AssertionResult matches(Picture actual, const Params& params, const reference::Look& look,
                                 const Layout& in, const Layout& out, const Picture& input) {
  const auto exact = [&](double nudge_x, double nudge_y) {
    const auto nudged = [&](double x, double y) {
      return std::array{look(x, y)[0] + nudge_x, look(x, y)[1] + nudge_y};
    };
    return reference::warp(video_of(in), video_of(out), input, nudged,
                           kFilterNames[static_cast<int>(params.interpolation)],
                           {kBorderNames[static_cast<int>(params.border)], params.border_color.value});
  };
  Picture expected = exact(0, 0);
  if (params.interpolation == Interpolation::nearest) {
    for (int corner = 0; corner < 4 && distance(actual, expected).largest > 0; ++corner) {
      const Picture other = exact((corner % 2 == 0 ? 1 : -1) / 1024.0, (corner < 2 ? 1 : -1) / 1024.0);
      allow(other, actual, expected);
    }
    return is_within(0, actual, expected);
  }
  for (Picture* picture : {&actual, &expected}) {
    for (reference::Channel& channel : *picture) {
      for (double& value : channel.values) value *= 255.0 / in.info().max_value();
    }
  }
  return is_accurate(actual, expected);
}

/// It takes the middle of the output to near that of the input.
Matrix3 random_map(Random& random, Size in, Size out, bool perspective) {
  const auto about = [&](double reach) { return random.between(-10007, 10007) / 10007.0 * reach; };
  const double angle = about(random.coin() ? 0.2 : 3.2);
  const double scale = std::exp(about(0.7));
  const double tilt = perspective ? 0.7 / (out.width + out.height) : 0;
  const Matrix3 turn{{scale * std::cos(angle), -scale * std::sin(angle) + about(0.1), 0,
                      scale * std::sin(angle), scale * std::cos(angle), 0, about(tilt), about(tilt), 1}};
  const std::array middle{in.width / 2.0 + about(3), in.height / 2.0 + about(3)};
  return Matrix3::shift(middle[0], middle[1]) * turn * Matrix3::shift(-out.width / 2.0, -out.height / 2.0);
}

TEST(Warp, EveryFormatBorderAndFilter) {
  Random random(1);
  for (const Format format : tested(kFormats)) {
    for (int kind = 0; kind < 15; ++kind) {
      const Params params = params_of(kind, random);
      const Size roomy{random.between(50, 120), random.between(30, 60)};
      const Layout in =
          random_layout(random, format, random.between(0, 3) == 0 ? random_size(random) : roomy);
      const Layout out =
          resized(in, {random.between(1, 100), random.between(0, 19) + (kind % 2 == 0 ? kTwoBands : 1)});
      const Matrix3 map = random_map(random, in.size(), out.size(), random.coin());
      const Picture input = random.picture(video_of(in), random.coin() ? Content::noise : Content::extremes);
      SCOPED_TRACE(text_of(in) + " to " + text_of(out) + ", kind " + std::to_string(kind));
      const Picture actual = random.between(0, 2) == 0 ? remapped(params, map, in, out, input)
                                                       : warped(params, map, in, out, input);
      EXPECT_TRUE(matches(actual, params, reference::through_matrix(map.m), in, out, input));
    }
  }
}

TEST(Warp, BandsOfATallFrameJoinUp) {
  Random random(2);
  for (const bool perspective : {false, true}) {
    const Layout layout = usual_layout(Format::i420, 131, 203);
    const Matrix3 map = random_map(random, layout.size(), layout.size(), perspective);
    const Picture input = random.picture(video_of(layout));
    const Picture actual =
        perspective ? warped({}, map, layout, layout, input) : remapped({}, map, layout, layout, input);
    EXPECT_TRUE(matches(actual, {}, reference::through_matrix(map.m), layout, layout, input));
  }
}

/// Tiles that need no border take the host's fast paths, which must give the GPU's bytes at every slope.
TEST(Warp, InnerTilesAtAnyAngleAndScale) {
  Random random(21);
  for (int round = 0; round < 48; ++round) {
    const Format format = std::array{Format::nv12, Format::gray8, Format::rgb, Format::bgrx}[round % 4];
    const int width = random.between(150, 260);
    const Layout in = usual_layout(format, width, random.between(90, 260));
    const Layout out = resized(in, {2 * kTileWidth + random.between(0, 9), random.between(20, 36)});
    const double angle = (round % 8 < 4 ? random.between(-10, 10) : random.between(-180, 180)) / 57.3;
    const double cos = std::cos(angle) * random.between(3, 21) / 10;
    const double sin = std::sin(angle) * random.between(3, 15) / 10;
    const Matrix3 map = Matrix3::shift(in.width / 2.01, in.height / 2.01) *
                        Matrix3{{cos, -sin, 0, sin, cos, 0, 0, 0, 1}} *
                        Matrix3::shift(-out.width / 2.0, -out.height / 2.0);
    const Picture input = random.picture(video_of(in));
    SCOPED_TRACE("round " + std::to_string(round) + ": " + text_of(in));
    for (const Interpolation interpolation : {Interpolation::linear, Interpolation::nearest}) {
      const Params params{{}, interpolation};
      EXPECT_TRUE(matches(warped(params, map, in, out, input), params, reference::through_matrix(map.m), in,
                          out, input));
    }
  }
}

TEST(Warp, IdentityKeepsEveryByteAndFlatStaysFlat) {
  Random random(3);
  for (const Format format : {Format::nv12, Format::p010, Format::gray16, Format::rgb}) {
    for (const Interpolation filter : {Interpolation::nearest, Interpolation::linear, Interpolation::cubic}) {
      const Layout layout = random_layout(random, format, {69, kTwoBands + 2});
      const Picture input = random.picture(video_of(layout));
      EXPECT_TRUE(is_within(0, warped({{}, filter}, {}, layout, layout, input), input));
      const Picture flat = video_of(layout).filled(layout.info().max_value() - 1);
      const Matrix3 map = random_map(random, layout.size(), layout.size(), true);
      EXPECT_TRUE(is_within(0, warped({{Border::reflect}, filter}, map, layout, layout, flat), flat));
    }
  }
}

/// Stripes of full contrast show an error of 1/1024 pixel as 64 in 65535.
TEST(Warp, CoordinatesStayAccurateAcrossTheWidestFrame) {
  const Layout layout = usual_layout(Format::gray16, kMaxFrameSide, 2);
  Picture stripes = video_of(layout).filled(0);
  for (std::size_t i = 1; i < stripes[0].values.size(); i += 2) stripes[0].values[i] = 65535;
  const Params params{{Border::replicate}};
  for (const double tilt : {0.0, 3.1e-6, -1.7e-5}) {
    const Matrix3 map{{0.7000123, 0.31, 0.123, 0, 1, 0, tilt, 0, 1}};
    const Picture exact = reference::warp(video_of(layout), video_of(layout), stripes,
                                          reference::through_matrix(map.m), "linear", {"replicate"});
    EXPECT_TRUE(is_within(16, warped(params, map, layout, layout, stripes), exact)) << tilt;
    EXPECT_TRUE(is_within(16, remapped(params, map, layout, layout, stripes), exact)) << tilt;
  }
}

/// Guard pages and the sanitisers see any stray read.
TEST(Warp, WildMatricesAreSafeAndTheSameEverywhere) {
  Random random(4);
  constexpr std::array kNumbers{0.0,       0.0, 1.0,   -1.0,  0.125, -20.0, 65000.0,
                                -131072.0, 3e9, 1e-30, -1e30, 1e300, 1e-300};
  for (int round = 0; round < 90; ++round) {
    Matrix3 map;
    for (int i = 0; i < (round % 2 == 0 ? 6 : 9); ++i) map.m[i] = random.one_of(kNumbers);
    const Format format = random.one_of(tested(kFormats));
    const Layout in = random_layout(random, format, random_size(random));
    const Layout out = resized(in, {70, round % 3 == 0 ? kTwoBands : 5});
    const Params params = params_of(round, random);
    SCOPED_TRACE("round " + std::to_string(round));
    const Picture flat = video_of(in).filled(77);
    const Picture actual = warped(params, map, in, out, random.coin() ? flat : random.picture(video_of(in)));
    EXPECT_LE(distance(actual, video_of(out).filled(0)).largest, in.info().max_value());
  }
}

TEST(Warp, TheHorizonAndWhatLiesBeyondItFollowTheFormula) {
  Random random(5);
  const Layout in = usual_layout(Format::rgb, 40, 30);
  const Layout out = resized(in, {100, kTwoBands + 3});
  const Picture input = random.picture(video_of(in));
  const Matrix3 map{{0.5, 0, -30, 0.25, 0.5, -20, 0.03125, 0, -1}};  // Column 32 looks at infinity
  const Params params{{Border::replicate, {0xff123456}}};
  EXPECT_TRUE(
      matches(warped(params, map, in, out, input), params, reference::through_matrix(map.m), in, out, input));
}

TEST(Warp, AMapMayHoldAnything) {
  Random random(6);
  const Layout in = usual_layout(Format::bgra, 33, 21);
  const Layout out = resized(in, {75, kTwoBands});
  const Picture input = random.picture(video_of(in));
  const auto look = [](double x, double y) {
    const std::array<double, 9> values{NAN,  HUGE_VAL, -HUGE_VAL, 60000.25, -60000.75,
                                       3.25, -0.25,    20.25,     32.25};
    return std::array{values[static_cast<int>(x) % 9], values[static_cast<int>(x / 9 + y) % 9]};
  };
  for (int kind = 0; kind < 15; ++kind) {
    const Params params = params_of(kind, random);
    const Mapping mapping = [&](Point at) { return Point{look(at.x, at.y)[0], look(at.x, at.y)[1]}; };
    EXPECT_TRUE(matches(remapped(params, mapping, in, out, input), params, look, in, out, input)) << kind;
  }
  const Picture corner = video_of(out).filled(9);
  const Mapping far = [](Point at) { return Point{1e300, -3e9 * (at.x + 1)}; };
  EXPECT_TRUE(is_within(0, remapped({{Border::replicate}}, far, in, out, video_of(in).filled(9)), corner));
}

TEST(Warp, CornersLandOnTheOutputsCornerPixels) {
  const std::array<Point, 4> corners{{{10, 5}, {90, 20}, {70, 80}, {-3, 60}}};
  const Matrix3 map = to_corners({31, 21}, corners).value_or(Matrix3{});
  for (int i = 0; const Point pixel : {Point{0, 0}, {30, 0}, {30, 20}, {0, 20}}) {
    EXPECT_NEAR(map(pixel).x, corners[i].x, 1e-9);
    EXPECT_NEAR(map(pixel).y, corners[i++].y, 1e-9);
  }
  EXPECT_TRUE(to_corners({9, 9}, {corners[1], corners[0], corners[3], corners[2]}));
  EXPECT_FALSE(to_corners({9, 9}, {corners[0], corners[1], corners[3], corners[2]}));
  EXPECT_FALSE(to_corners({9, 9}, {Point{0, 0}, {5, 0}, {10, 0}, {0, 5}}));
}

TEST(Rotate, TurnsAnticlockwiseAboutTheCentreAndKeepsShapes) {
  Layout in = usual_layout(Format::gray8, 100, 60);
  rotate::Params params;
  params.angle = 30;
  params.shift_x = 3;
  const auto moved = [&](Point point) { return rotate::geometry(params, in, in.size())(point); };
  EXPECT_NEAR(moved({50, 30}).x, 53, 1e-9);
  EXPECT_NEAR(moved({70, 30}).y, 20, 1e-9);
  in.pixel_aspect = 2;  // So 20 pixels across are as long as 40 down
  EXPECT_NEAR(moved({70, 30}).y, 10, 1e-9);
  params.expand = true;
  EXPECT_EQ(rotate::output_size(params, in.size(), 1), (Size{117, 102}));
}

TEST(PositionMap, BoxesAndPointsGoWhereTheMatrixWouldTakeThem) {
  Random random(7);
  const Layout layout = usual_layout(Format::gray8, 150, 100);
  for (int round = 0; round < 20; ++round) {
    const Matrix3 map =
        round == 0 ? Matrix3::shift(4, -7) : random_map(random, layout.size(), layout.size(), true);
    const PointMap exact{geometry(map), layout.size(), layout.size()};
    const PointMap mapped{{}, layout.size(), layout.size(), std::make_shared<PositionMap>(map, layout)};
    const Rect box{random.between(60, 75), random.between(40, 50), random.between(1, 70),
                   random.between(1, 50)};
    const Rect tight = exact.follow(box).value_or(Rect{});
    const Rect found = mapped.follow(box).value_or(Rect{});
    const int slack = round == 0 ? 0 : 2;
    EXPECT_EQ(enclose(found, tight), found) << round;
    EXPECT_EQ(intersect(found, {tight.x - slack, tight.y - slack, tight.width + 2 * slack,
                                tight.height + 2 * slack}),
              found)
        << round;
    EXPECT_NEAR(mapped.source_of({20.3, 70.9}).value_or(Point{}).x,
                exact.source_of({20.3, 70.9}).value_or(Point{}).x, 0.02);
  }
}

/// Pointers see each pixel's own position and slopes, so they give the pixels that show some of a box.
Rect pixels_showing(const Rect& box, const PositionMap& map, Size size) {
  constexpr double kTouching = 1.0 / 1024;
  constexpr double kJustInside = 0.5 - 1e-9;
  Rect found;
  for (int i = 0; i < size.width * size.height; ++i) {
    const Point middle{i % size.width + 0.5, std::floor(1.0 * i / size.width) + 0.5};
    if (!map.source_of(middle)) continue;
    const auto corner = [&](int across, int down) {
      return map.source_of({middle.x + across * kJustInside, middle.y + down * kJustInside})
          .value_or(Point{});
    };
    const std::array corners{corner(-1, -1), corner(1, -1), corner(-1, 1), corner(1, 1)};
    const auto [left, right] = std::ranges::minmax(corners, {}, &Point::x);
    const auto [top, bottom] = std::ranges::minmax(corners, {}, &Point::y);
    if (left.x < box.right() - kTouching && right.x > box.x + kTouching && top.y < box.bottom() - kTouching &&
        bottom.y > box.y + kTouching) {
      found = enclose(found, {i % size.width, i / size.width, 1, 1});
    }
  }
  return found;
}

TEST(PositionMap, ASearchByCellsMissesNoPixel) {
  Random random(8);
  const Mapping wavy = [](Point at) {
    return Point{at.x == 20 && at.y < 9 ? NAN : 3 * at.x + 9 * std::sin(at.y / 2),
                 2 * at.y + (at.x > 40 ? 30 : 0)};
  };
  for (const Size size : {Size{65, 33}, Size{82, 50}}) {
    const PositionMap map(wavy, usual_layout(Format::gray8, size.width, size.height));
    for (int round = 0; round < 60; ++round) {
      const Rect box{random.between(-10, 240), random.between(-5, 130), random.between(1, 40),
                     random.between(1, 40)};
      EXPECT_EQ(map.image_of(box), pixels_showing(box, map, size)) << round;
    }
  }
}

TEST(PositionMap, EveryTargetGivesALensTheSamePositions) {
  const Layout layout = usual_layout(Format::nv12, 150, 70);
  const remap::Calibration plain{{{60, 0.5, 74, 0, 61, 33, 0, 0, 1}}, {-0.27, 0.09, 0.002, -0.001}, {}};
  remap::Calibration full = plain;
  full.distortion = {-0.27, 0.09,  0.002,  -0.001, -0.02, 0.03, -0.01,
                     0.004, 0.003, -0.001, -0.002, 0.001, 0.02, -0.015};
  remap::Calibration wild = plain;  // Some of its positions are far away, and the rest overflow.
  wild.distortion[4] = 1e302;
  for (const auto& [calibration, model] : {std::pair{plain, remap::Model::fisheye},
                                           {plain, remap::Model::pinhole},
                                           {full, remap::Model::pinhole},
                                           {wild, remap::Model::pinhole}}) {
    const remap::Undistortion lens = *undistortion(calibration, model, -1, layout.size());
    const PositionMap best(mapping_of(lens), layout);
    for (const simd::Target target : simd::supported_targets()) {
      const PositionMap map(mapping_of(lens, target), layout, target);
      for (const auto& [group, tiles] : {std::pair{0, 3 * 5}, {1, 2 * 3}}) {
        EXPECT_EQ(std::memcmp(*map.tiles(group, nullptr), *best.tiles(group, nullptr),
                              tiles * sizeof(TilePositions)),
                  0)
            << name_of(target);
      }
      EXPECT_EQ(map.image_of({30, 20, 50, 25}), best.image_of({30, 20, 50, 25})) << name_of(target);
    }
  }
}

TEST(PositionMap, ASeamOrAHoleDoesNotSpreadABox) {
  const Layout layout = usual_layout(Format::gray8, 64, 32);
  const Mapping swap_halves = [](Point at) {
    return Point{at.y < 16 ? std::fmod(at.x + 32, 64) : NAN, at.y};
  };
  const PointMap motion{{}, layout.size(), layout.size(), std::make_shared<PositionMap>(swap_halves, layout)};
  EXPECT_EQ(motion.follow({5, 10, 10, 20}), (Rect{37, 10, 10, 6}));
  EXPECT_EQ(motion.follow({5, 20, 10, 5}), std::nullopt);
  EXPECT_FALSE(motion.source_of({3, 20}));
}

}  // namespace
}  // namespace hipcv::warp

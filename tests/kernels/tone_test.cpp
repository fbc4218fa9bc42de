#include "tests/reference/tone.hpp"

#include "kernels/analysis/histogram/histogram.hpp"
#include "kernels/color/curves/curves.hpp"
#include "kernels/color/grade/grade.hpp"
#include "kernels/color/recolor/recolor.hpp"
#include "kernels/filter/boxblur/boxblur.hpp"
#include "kernels/filter/gaussian/gaussian.hpp"
#include "kernels/filter/threshold/threshold.hpp"
#include "tests/support/files.hpp"
#include "tests/support/filter_cases.hpp"

namespace hipcv::tone {
namespace {

using namespace support;
using reference::Channel;
using reference::Picture;
using reference::Rgb;
using reference::Scope;
using reference::Sheet;

/// For formulas that take no notice of fields.
Trial progressive(Trial trial) {
  trial.video.interlaced = false;
  return trial;
}

/// The same, for kernels that do.
Trial wholly_progressive(const Trial& trial) {
  Trial copy = progressive(trial);
  copy.layout.interlaced = false;
  return copy;
}

Channel from_black(const Trial& trial, const Sheet& sheet) {
  return sheet.map([&](int x, int y) {
    return std::clamp(sheet.at(x, y), trial.video.black(), trial.video.white()) - trial.video.black();
  });
}

int span_of(const Trial& trial) { return static_cast<int>(trial.video.white() - trial.video.black()); }

Rgb clipped(Rgb color) {
  for (double& value : color) value = std::clamp(value, 0.0, 1.0);
  return color;
}

TEST(Gamma, EveryFormat) {
  for_each_trial(1, tested(kPlanewiseFormats), 2, [](const Trial& trial) {
    const double gamma = trial.round == 0 ? 2.2 : 0.4;
    const Picture exact = trial.expected(Scope::brightness, [&](const Sheet& sheet) {
      const Channel values = from_black(trial, sheet);
      return trial.above_black(sheet, [&](int x, int y) {
        return span_of(trial) * std::pow(values.at(x, y) / span_of(trial), 1 / gamma);
      });
    });
    EXPECT_TRUE(is_within(0.5, trial.result(curves::Gamma{gamma}, trial.round == 1), exact));
  });
}

void expect_linear(const Trial& trial) {
  grade::Linear params{trial.random.coin() ? 1.37 : -0.9, 0, {}, {}};
  params.offset = params.gain > 0 ? -21 : 240;
  if (trial.round > 0) params = {params.gain, params.offset, {0.5, 1, 1.7}, {30, -8, 0}};
  const Picture exact = graded(trial.video, trial.input, [&](Rgb color) {
    for (int c = 0; c < 3; ++c) {
      color[c] *= params.gain * (trial.round > 0 ? params.channel_gain[c] : 1);
      color[c] += (params.offset + (trial.round > 0 ? params.channel_offset[c] : 0)) / 255;
    }
    return clipped(color);
  });
  EXPECT_TRUE(is_within(0.52, trial.result(params, trial.random.coin()), exact));
}

TEST(Linear, IsDefinedOnRgbInEveryFormat) {
  for_each_trial(1, tested(kPlanewiseFormats), 3,
                 [](const Trial& trial) { expect_linear(wholly_progressive(trial)); });
  Random random(1);
  for (const Format format : {Format::nv12, Format::rgb}) {
    expect_linear(Trial(random, 1, usual_layout(format, 1101, 19)));
  }
}

TEST(Balance, EveryControlInEveryFormat) {
  for_each_trial(1, tested(kPlanewiseFormats), 4, [](const Trial& any) {
    const Trial trial = wholly_progressive(any);
    grade::Balance params{0.1, 0.8, 1.4, trial.round > 0 ? -0.3 : 0, trial.round > 1 ? 25.0 : 0, {}};
    if (trial.round > 2) params.matrix = {0.4, 0.7, 0.2, 0, 0.3, 0.7, -0.2, 9, 0, 0, -1, 255};
    const Picture exact = graded(trial.video, trial.input, [&](const Rgb& old) {
      Rgb color =
          balanced(trial.video, old, params.brightness, params.contrast, params.saturation, params.hue);
      color = {color[0] + params.temperature / 255, color[1], color[2] - params.temperature / 255};
      const auto row = [&](const double* m) {
        return m[0] * color[0] + m[1] * color[1] + m[2] * color[2] + m[3] / 255;
      };
      if (!params.matrix.empty()) {
        color = {row(params.matrix.data()), row(&params.matrix[4]), row(&params.matrix[8])};
      }
      return trial.round > 1 ? clipped(color) : color;
    });
    EXPECT_TRUE(is_within(0.55, trial.result(params, trial.random.coin()), exact));
  });
}

TEST(Balance, BrightnessLeavesChromaAlone) {
  Random random(1);
  const Trial trial(random, 0, usual_layout(Format::nv12, 40, 20));
  const Picture result = trial.result(grade::Balance{.brightness = 0.2, .matrix = {}});
  EXPECT_NE(result[0].values, trial.input[0].values);
  EXPECT_TRUE(is_within(0, {result[1], result[2]}, {trial.input[1], trial.input[2]}));
}

TEST(Recolor, EachFieldHasItsOwnChroma) {
  Random random(1);
  const grade::Linear params{1.3, 5, {0.5, 1, 1.7}, {}};
  for (const int height : {8, 9, 10, 11}) {
    Layout layout = usual_layout(Format::i420, 14, height);
    layout.interlaced = true;
    const Trial both(random, 0, layout);
    const Picture result = both.result(params, true);
    for (const int field : {0, 1}) {
      Trial alone(random, 0, usual_layout(Format::i420, 14, 4));
      const auto field_of = [&](const Picture& picture) {
        Picture part = alone.video.filled(0);
        for (int c = 0; c < 3; ++c) {
          part[c] = Sheet{part[c]}.map([&](int x, int y) { return picture[c].at(x, 2 * y + field); });
        }
        return part;
      };
      alone.input = field_of(both.input);
      EXPECT_TRUE(is_within(0, field_of(result), alone.result(params))) << height;
    }
  }
}

recolor::Table random_table(Random& random, int size, int count, std::vector<Rgb>& nodes) {
  recolor::Table table{size, {-0.25, 0, 0.125}, {1, 1.5, 0.875}, {}};
  for (int i = 0; i < count; ++i) {
    const auto value = [&] { return static_cast<float>(random.between(-20, 276)) / 256; };
    const auto [red, green, blue, padding] =
        table.nodes.emplace_back(recolor::Table::Node{value(), value(), value(), 0});
    nodes.push_back({red, green, blue});
  }
  return table;
}

TEST(Lut, CurvesLatticesAndBothInEveryFormat) {
  for_each_trial(1, tested(kPlanewiseFormats), 3, [](const Trial& any) {
    const Trial trial = wholly_progressive(any);
    recolor::Lut lut;
    std::vector<Rgb> curves;
    std::vector<Rgb> lattice;
    const int size = trial.random.between(2, 5);
    if (trial.round != 0) lut.curves = random_table(trial.random, size + 1, size + 1, curves);
    if (trial.round != 1) lut.lattice = random_table(trial.random, size, size * size * size, lattice);
    const double strength = trial.random.coin() ? 1 : 0.6;
    const auto in_domain = [](const recolor::Table& table, Rgb color) {
      for (int c = 0; c < 3; ++c) color[c] = (color[c] - table.low[c]) / (table.high[c] - table.low[c]);
      return color;
    };
    const Picture exact = graded(trial.video, trial.input, [&](const Rgb& old) {
      Rgb color = curves.empty() ? old : reference::along_curves(curves, in_domain(lut.curves, old));
      if (!lattice.empty()) color = reference::in_lattice(lattice, in_domain(lut.lattice, color));
      for (int c = 0; c < 3; ++c) color[c] = std::lerp(old[c], color[c], strength);
      return clipped(color);
    });
    EXPECT_TRUE(is_accurate(
        trial.result(recolor::Change{.lut = &lut, .strength = strength}, trial.random.coin()), exact));
  });
}

constexpr std::array kTypes{"binary", "binary-inv", "trunc", "tozero", "tozero-inv"};

/// `levels` has each sample's own limit, as a value of the stream.
Picture thresholded(const Trial& trial, const threshold::Params& params, const Picture& levels) {
  const double black = trial.video.black();
  return progressive(trial).expected(Scope::to_gray, [&](const Sheet& sheet) {
    return sheet.map([&](int x, int y) {
      const double level = levels[sheet.channel].at(x, y);
      const double result =
          black + reference::thresholded(kTypes[static_cast<int>(params.type)], sheet.at(x, y) - black,
                                         level - black, std::round(params.max_value * trial.video.level()));
      return params.type == threshold::Type::trunc && sheet.at(x, y) > level
                 ? std::clamp(result, black, trial.video.white())
                 : result;
    });
  });
}

TEST(Threshold, EveryTypeAtAFixedLevel) {
  for_each_trial(1, tested(kPlanewiseFormats), 5, [](const Trial& trial) {
    const threshold::Params params{{},
                                   static_cast<threshold::Type>(trial.round),
                                   {},
                                   trial.random.one_of(std::array{0.0, 99.5, 127.0, 255.0}),
                                   201};
    const Picture levels =
        trial.video.filled(trial.video.black() + params.threshold * trial.video.level() + 1e-9);
    EXPECT_TRUE(is_within(0, trial.result(params, trial.random.coin()), thresholded(trial, params, levels)));
  });
}

TEST(Threshold, EveryTypeAtOtsusLevel) {
  for_each_trial(1, kUnlikeFormats, 5, [](const Trial& trial) {
    const threshold::Params params{{}, static_cast<threshold::Type>(trial.round), threshold::Method::otsu};
    const Picture levels = progressive(trial).expected(Scope::brightness, [&](const Sheet& sheet) {
      return Channel(sheet.samples.width, sheet.samples.height,
                     trial.video.black() + otsu_level(from_black(trial, sheet), span_of(trial)));
    });
    EXPECT_TRUE(is_within(0, trial.result(params, trial.random.coin()), thresholded(trial, params, levels)));
  });
}

TEST(Threshold, OtsusLevelFollowsEachFrame) {
  const Layout layout = usual_layout(Format::gray8, 2, 1);
  const auto pair_of = [&](double dark, double light) {
    Picture picture = video_of(layout).filled(dark);
    picture[0].at(1, 0) = light;
    return picture;
  };
  const auto kernel = on_whole_frame(plan(threshold::Params{{}, {}, threshold::Method::otsu}, layout, {}));
  for (const double dark : {200, 10, 254, 0}) {
    EXPECT_TRUE(is_within(0, run_once(layout, kernel, pair_of(dark, dark + 1)), pair_of(0, 255))) << dark;
  }
}

TEST(Threshold, EveryTypeUnderALocalMean) {
  for_each_trial(1, kUnlikeFormats, 10, [](const Trial& trial) {
    const bool is_box = trial.round < 5;
    const threshold::Params params{trial.surroundings,
                                   static_cast<threshold::Type>(trial.round % 5),
                                   is_box ? threshold::Method::mean : threshold::Method::gaussian,
                                   0,
                                   255,
                                   trial.random.one_of(std::array{1, 3, 11}),
                                   trial.random.one_of(std::array{-255.0, -7.5, 0.0, 2.0, 255.0})};
    Picture levels = is_box ? trial.result(boxblur::Params{trial.surroundings, params.size})
                            : trial.result(gaussian::Params{trial.surroundings, 0, params.size});
    for (Channel& channel : levels) {
      for (double& level : channel.values) level += 1e-9 - params.offset * trial.video.level();
    }
    EXPECT_TRUE(is_within(0, trial.result(params), thresholded(trial, params, levels)));
  });
}

using histogram::Equalize;

/// A curve is rounded, and then so is the blend of four.
void expect_equalized(const Trial& trial, const Equalize& params) {
  const bool is_global = params.method == Equalize::Method::global;
  const Picture exact = progressive(trial).expected(Scope::brightness, [&](const Sheet& sheet) {
    const Channel values = from_black(trial, sheet);
    const Channel spread = is_global ? equalized(values, span_of(trial))
                                     : clahe(values, span_of(trial), params.tiles, params.clip_limit);
    return trial.above_black(sheet, [&](int x, int y) { return spread.at(x, y); });
  });
  EXPECT_TRUE(is_within(is_global ? 0.51 : 1.01, trial.result(params, trial.random.coin()), exact))
      << params.tiles << " tiles, limit " << params.clip_limit;
}

TEST(Equalize, EveryFormat) {
  for_each_trial(1, tested(kPlanewiseFormats), 2, [](const Trial& trial) {
    expect_equalized(trial, {static_cast<Equalize::Method>(trial.round),
                             trial.random.one_of(std::array{0.0, 2.0, 40.0}), trial.random.between(1, 3)});
  });
}

TEST(Equalize, LargeFramesAndManyTiles) {
  Random random(1);
  expect_equalized(Trial(random, 2, usual_layout(Format::rgb, 400, 140)), {Equalize::Method::clahe, 3, 2});
  expect_equalized(Trial(random, 2, usual_layout(Format::nv12, 611, 70)), {Equalize::Method::global});
  for (const Size size : {Size{64, 48}, {64, 45}, {5, 3}}) {
    expect_equalized(Trial(random, 0, usual_layout(Format::gray8, size.width, size.height)),
                     {Equalize::Method::clahe});
  }
  EXPECT_TRUE(
      fails_with(plan(Equalize{Equalize::Method::clahe, 2, 17}, usual_layout(Format::gray16, 8, 8), {}),
                 "with 16 bits its limit is 16"));
}

}  // namespace
}  // namespace hipcv::tone

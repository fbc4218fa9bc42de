// Kernels with several inputs: combine and composite.
#include "tests/reference/draw/joint.hpp"
#include "kernels/draw/composite/composite.hpp"
#include "kernels/filter/combine/frames.hpp"
#include "tests/reference/geometry/resample.hpp"
#include "tests/support/filter_cases.hpp"

namespace hipcv::composite {
namespace {

using namespace support;
using reference::Picture;

TEST(Combine, EveryOperationOnEveryKindOfPlane) {
  static constexpr std::array kNames{"and",      "or",  "xor", "add",       "subtract", "absdiff",
                                     "multiply", "min", "max", "magnitude", "modulate"};
  for_each_trial(1, kUnlikeFormats, 2 * kNames.size(), [](const Trial& trial) {
    const std::size_t operation = trial.round % kNames.size();
    const Picture second =
        trial.random.picture(trial.video, trial.round % 2 == 0 ? Content::noise : Content::extremes);
    OtherInputs others{{{trial.layout, second}}};
    const auto planner = [&](const Executor& on) {
      return with_data(
          combine::plan(static_cast<combine::FrameOperation>(operation), trial.layout, trial.layout, on),
          {others.frames[0]});
    };
    const Picture actual =
        run_everywhere({trial.layout, trial.layout, planner, trial.random.coin(), &others}, trial.input);
    EXPECT_TRUE(
        is_within(0.52, actual, reference::combine(trial.video, trial.input, second, kNames[operation])))
        << kNames[operation];
  });
}

Picture laid_over(const Layout& layout, const Picture& below, const Params& params,
                  const std::vector<std::pair<Layout, Picture>>& others, bool in_place = false) {
  OtherInputs inputs{others};
  const bool has_mask = others.size() > 1;
  const auto planner = [&](const Executor& on) {
    return with_data(
        plan(layout, others[0].first, has_mask ? std::optional(others[1].first) : std::nullopt, on),
        {params, inputs.frames[0], 1, has_mask ? inputs.frames[1] : Frame()});
  };
  return run_everywhere({layout, layout, planner, in_place, &inputs}, below);
}

/// With the background's colours and no subsampling.
Picture in_colors_of(const reference::Video& background, const reference::Video& from,
                     const Picture& picture) {
  reference::Video to = background;
  to.width = from.width;
  to.height = from.height;
  to.interlaced = from.interlaced;
  to.format = to.format_at_444();
  return reference::convert(from, to, picture);
}

TEST(Composite, AnyForegroundAnywhereOnEveryFormat) {
  for_each_trial(2, tested_without_alpha_planes(kFormats), 12, [](const Trial& trial) {
    Random& random = trial.random;
    const Size size = trial.round == 0 ? trial.layout.size() : random_size(random);
    Layout front = trial.layout;
    front.width = size.width;
    front.height = size.height;
    if (trial.round % 2 == 1) {
      front = usual_layout(random.one_of(std::array{Format::bgra, Format::argb, Format::rgb}), size.width,
                           size.height);
    }
    const int grain = trial.round % 4 == 2 ? 2 : 1;
    const auto place = [&](int length, int room) {
      return trial.round == 0 ? 0 : random.between(-length, room) / grain * grain;
    };
    const Params params{place(size.width, trial.layout.width), place(size.height, trial.layout.height),
                        random.coin() ? 1 : 0.6};

    std::vector others{std::pair(front, random.picture(video_of(front)))};
    reference::Channel opacity =
        front.info().has_alpha ? others[0].second[kAlpha] : reference::Channel(size.width, size.height, 255);
    if (random.coin()) {
      const Layout mask = usual_layout(Format::gray8, size.width, size.height);
      others.emplace_back(
          mask, random.picture(video_of(mask), trial.round % 3 == 0 ? Content::extremes : Content::noise));
      opacity = others[1].second[0];
    }
    for (double& value : opacity.values) value *= params.alpha / 255;
    const Picture expected = reference::composite(
        trial.video, trial.input, in_colors_of(trial.video, video_of(front), others[0].second), opacity,
        params.x, params.y);
    // A foreground that is converted is rounded on the way.
    EXPECT_TRUE(is_within(trial.round % 2 == 1 ? 1.15 : 0.52,
                          laid_over(trial.layout, trial.input, params, others, random.coin()), expected))
        << text_of(front) << " at " << params.x << ',' << params.y;
  });
}

/// Odd rounds have a foreground of RGB with alpha.
Layout premultiplied_layout(const Trial& trial, Size size) {
  Layout front = trial.layout;
  front.width = size.width;
  front.height = size.height;
  if (trial.round % 2 == 0) return front;
  if (!front.info().has_alpha) {
    return usual_layout(trial.random.coin() ? Format::bgra : Format::argb, size.width, size.height);
  }
  // A background's alpha would magnify the rounding of a conversion, so there the range is the same.
  front.format = Format::abgr;
  return front;
}

/// Colours are random, so many exceed their alpha. Rounds vary what has alpha, and whether there is a mask.
TEST(Composite, PremultipliedOnEveryFormat) {
  for_each_trial(4, tested_without_alpha_planes(kFormats), 12, [](const Trial& trial) {
    Random& random = trial.random;
    const Size size = trial.round < 4 ? trial.layout.size() : random_size(random);
    const Layout front = premultiplied_layout(trial, size);
    const bool is_converted = trial.round % 2 == 1 && !trial.layout.info().has_alpha;
    const int grain = trial.round % 3 == 0 ? 1 : 2;
    const auto place = [&](int length, int room) {
      return trial.round < 3 ? 0 : random.between(-length, room) / grain * grain;
    };
    const Params params{place(size.width, trial.layout.width), place(size.height, trial.layout.height),
                        random.coin() ? 1 : 0.6, true};

    const Content content = random.between(0, 2) == 0 ? Content::extremes : Content::noise;
    std::vector others{std::pair(front, random.picture(video_of(front), content))};
    reference::Channel fade(size.width, size.height, 255);
    reference::Channel alpha = front.info().has_alpha ? others[0].second[kAlpha] : fade;
    if (trial.round % 4 != 1 && trial.round != 10) {
      const Layout mask = usual_layout(Format::gray8, size.width, size.height);
      others.emplace_back(mask, random.picture(video_of(mask), content));
      (front.info().has_alpha ? fade : alpha) = others[1].second[0];
    }
    for (double& value : alpha.values) value /= 255;
    for (double& value : fade.values) value *= params.alpha / 255;
    const Picture expected = reference::composite_premultiplied(
        trial.video, trial.input, in_colors_of(trial.video, video_of(front), others[0].second), alpha, fade,
        params.x, params.y);
    EXPECT_TRUE(is_within(is_converted ? 1.15 : 0.52,
                          laid_over(trial.layout, trial.input, params, others, random.coin()), expected))
        << text_of(front) << " at " << params.x << ',' << params.y;
  });
}

TEST(Composite, ClearPremultipliedPixelsChangeNothing) {
  for_each_trial(5, tested(kFormats), 3, [](const Trial& trial) {
    const Layout clear = usual_layout(Format::bgra, trial.layout.width, trial.layout.height);
    const Picture actual = laid_over(trial.layout, trial.input, {.x = -trial.round, .premultiplied = true},
                                     {{clear, video_of(clear).filled(0)}});
    EXPECT_TRUE(is_within(0, actual, trial.input));
  });
}

TEST(Composite, TheColourOfAClearPixelNeverShows) {
  const Layout layout = usual_layout(Format::nv12, 40, 12);
  const Layout logo = usual_layout(Format::rgba, 21, 7);
  Random random(3);
  const Picture below = random.picture(video_of(layout));
  Picture one = random.picture(video_of(logo));
  Picture other = one;
  for (std::size_t i = 0; i < one[0].values.size(); i += 3) {
    one[kAlpha].values[i] = other[kAlpha].values[i] = 0;
    other[1].values[i] = 255 - one[1].values[i];
  }
  EXPECT_TRUE(is_within(0, laid_over(layout, below, {3, 2}, {{logo, one}}),
                        laid_over(layout, below, {3, 2}, {{logo, other}})));
}

}  // namespace
}  // namespace hipcv::composite

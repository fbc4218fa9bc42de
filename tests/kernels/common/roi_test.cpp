#include "kernels/analysis/histogram/histogram.hpp"
#include "kernels/color/curves/curves.hpp"
#include "kernels/color/grade/grade.hpp"
#include "kernels/filter/bilateral/bilateral.hpp"
#include "kernels/filter/boxblur/boxblur.hpp"
#include "kernels/filter/convolve/convolve.hpp"
#include "kernels/filter/median/median.hpp"
#include "kernels/filter/morphology/morphology.hpp"
#include "kernels/filter/sharpen/sharpen.hpp"
#include "tests/support/filter_cases.hpp"

namespace hipcv {
namespace {

using namespace support;
using reference::Picture;

/// The samples of channel `c` that any pixel of the area has.
Rect shared_by(const reference::Video& video, const Rect& area, int c) {
  const int left = area.x / video.span_x(c);
  const int top = area.y / video.span_y(c);
  return {left, top, (area.right() - 1) / video.span_x(c) + 1 - left,
          (area.bottom() - 1) / video.span_y(c) + 1 - top};
}

/// What the filter makes of channel `c`, in a frame of its own whose channel `c` is just these samples.
template <class Params>
reference::Channel filtered_alone(const Trial& trial, const Params& params, const Rect& area, int c) {
  const reference::Video& video = trial.video;
  const Rect samples = shared_by(video, area, c);
  Layout layout = trial.layout;
  layout.width = samples.width * video.span_x(c);
  layout.height = samples.height * video.span_y(c);
  Picture alone = video_of(layout).filled(0);
  for (int k = 0; k < video.channels(); ++k) {
    if (video.span_x(k) != video.span_x(c)) continue;
    alone[k] = reference::Sheet{alone[k]}.map(
        [&](int x, int y) { return trial.input[k].at(samples.x + x, samples.y + y); });
  }
  return run_once(layout, on_whole_frame(plan(params, layout, {.weighs_by_alpha = false})), alone)[c];
}

/// `filtered(area, c)` is what those samples become.
template <class Params, class Filtered>
void expect_areas(const Trial& trial, const Params& params, bool can_be_in_place, const Filtered& filtered) {
  Random& random = trial.random;
  std::vector<Rect> areas(random.between(1, 3));
  for (Rect& area : areas) {
    area = {random.between(-5, trial.layout.width), random.between(-5, trial.layout.height),
            random.between(0, 70), random.between(0, 14)};
  }
  const Selection selection(areas, trial.layout);
  const auto planner = [&](const Executor& on) {
    return with_data(on_selection(plan(params, trial.layout, on), trial.layout, on), selection);
  };
  Picture expected = trial.input;
  for (const Rect& anywhere : areas) {
    const Rect area = intersect(anywhere, trial.layout.bounds());
    for (int c = 0; c < trial.video.channels() && !area.empty(); ++c) {
      const Rect samples = shared_by(trial.video, area, c);
      const reference::Channel part = filtered(area, c);
      for (int i = 0; i < samples.width * samples.height; ++i) {
        expected[c].at(samples.x + i % samples.width, samples.y + i / samples.width) = part.values[i];
      }
    }
  }
  const bool in_place = can_be_in_place && selection.are_apart();
  EXPECT_TRUE(
      is_within(0, run_everywhere({trial.layout, trial.layout, planner, in_place}, trial.input), expected));
}

template <class Test>
void for_each_scene(const Test& test) {
  Random random(1);
  for (const Format format : {Format::nv12, Format::y42b, Format::i420_10, Format::rgb, Format::bgra}) {
    for (int round = 0; round < 4; ++round) {
      const Trial trial(random, round, usual_layout(format, 90 + round, 20 + round / 2));
      SCOPED_TRACE(text_of(trial.layout) + ", " + trial.outside.rule);
      test(trial);
    }
  }
}

template <class Params>
void expect_whole_images(Params params, bool can_be_in_place = false) {
  for_each_scene([&](const Trial& trial) {
    if constexpr (std::is_base_of_v<FilterBorderParams, Params>) {
      static_cast<FilterBorderParams&>(params) = trial.surroundings;
    }
    expect_areas(trial, params, can_be_in_place,
                 [&](const Rect& area, int c) { return filtered_alone(trial, params, area, c); });
  });
}

TEST(Areas, EachIsAWholeImageToEveryEngine) {
  expect_whole_images(boxblur::Params{{}, 5});
  expect_whole_images(boxblur::Params{{}, 21});
  expect_whole_images(gaussian::Params{});
  expect_whole_images(median::Params{{}, 5});
  expect_whole_images(bilateral::Params{});
  expect_whole_images(sharpen::Params{});
  expect_whole_images(convolve::Emboss{{}, 9});
  expect_whole_images(convolve::Edges{});
  expect_whole_images(
      morphology::Params{{}, morphology::Operation::gradient, 5, morphology::Shape::ellipse, 2});
  expect_whole_images(curves::Gamma{2}, true);
  expect_whole_images(histogram::Equalize{histogram::Equalize::Method::clahe, 2, 2}, true);
}

TEST(Areas, RecoloredPixelsAreThoseOfTheWholeFrame) {
  const grade::Balance params{0.1, 1, 1, 0.4, 20, {}};
  for_each_scene([&](const Trial& trial) {
    const Picture whole = trial.result(params);
    expect_areas(trial, params, true, [&](const Rect& area, int c) {
      const Rect samples = shared_by(trial.video, area, c);
      return reference::Sheet{{samples.width, samples.height}}.map(
          [&](int x, int y) { return whole[c].at(samples.x + x, samples.y + y); });
    });
  });
}

}  // namespace
}  // namespace hipcv

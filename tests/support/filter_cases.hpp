// What the tests of filters and tone share.
#pragma once

#include "common/exec/roi.hpp"
#include "common/image/border.hpp"
#include "tests/reference/planewise.hpp"
#include "tests/support/harness.hpp"

namespace support {

/// A random picture, and a random border for it.
struct Trial {
  Random& random;
  int round;
  hipcv::Layout layout;
  reference::Video video;
  reference::Picture input;
  hipcv::FilterBorderParams surroundings;
  reference::Outside outside;

  Trial(Random& random, int round, const hipcv::Layout& layout)
      : random(random),
        round(round),
        layout(layout),
        video(video_of(layout)),
        input(random.picture(video, round % 3 == 2 ? Content::extremes : Content::noise)) {
    const int border = random.between(0, 4);
    outside = {kBorderNames[border], random.bits()};
    surroundings.border = static_cast<hipcv::Border>(border);
    surroundings.border_color = {outside.argb};
  }

  /// What every variant makes of the input, with the plan() that goes with these parameters.
  template <class Params>
  reference::Picture result(const Params& params, bool in_place = false) const {
    const auto planner = [&](const hipcv::Executor& on) {
      return hipcv::on_whole_frame(plan(params, layout, on));
    };
    return run_everywhere({layout, layout, planner, in_place}, input);
  }

  reference::Picture expected(
      reference::Scope scope,
      const std::function<reference::Channel(const reference::Sheet&)>& formula) const {
    return planewise(video, input, scope, outside, formula);
  }

  /// `black + formula(x, y)`, held between black and white.
  reference::Channel above_black(const reference::Sheet& sheet,
                                 const std::function<double(int x, int y)>& formula) const {
    return sheet.map([&](int x, int y) {
      return std::clamp(video.black() + formula(x, y), video.black(), video.white());
    });
  }
};

/// One for each kind of plane, and for each way of subsampling.
inline constexpr std::array kUnlikeFormats{hipcv::Format::nv12,    hipcv::Format::y42b,  hipcv::Format::p010,
                                           hipcv::Format::i420_10, hipcv::Format::rgb,   hipcv::Format::argb,
                                           hipcv::Format::bgrx,    hipcv::Format::gray16};

/// Calls `test(trial)` for each format and round, at sizes from 1x1 up. Every fourth is interlaced.
template <class Test>
void for_each_trial(unsigned seed, hipcv::FormatList formats, int rounds, const Test& test) {
  Random random(seed);
  for (const hipcv::Format format : formats) {
    for (int round = 0; round < rounds; ++round) {
      hipcv::Layout layout = random_layout(random, format, random_size(random));
      layout.interlaced = random.between(0, 3) == 0;
      const Trial trial(random, round, layout);
      SCOPED_TRACE(text_of(layout) + ", " + trial.outside.rule + ", round " + std::to_string(round));
      test(trial);
    }
  }
}

}  // namespace support

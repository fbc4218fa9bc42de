#include "kernels/analysis/statistics/statistics.hpp"

#include <cmath>

#include "tests/support/filter_cases.hpp"

namespace hipcv::statistics {
namespace {

using namespace support;

std::vector<double> values_within(const Trial& trial, int c, const std::vector<Rect>& rectangles) {
  const reference::Channel& channel = trial.input[c];
  std::vector<double> values;
  for (int i = 0; i < std::ssize(channel.values); ++i) {
    bool counts = false;
    for (const auto& [x, y] : trial.video.pixels_of(c, i % channel.width, i / channel.width)) {
      for (const Rect& rectangle : rectangles) counts = counts || rectangle.contains(x, y);
    }
    if (counts) values.push_back(channel.values[i]);
  }
  return values;
}

void expect_summary(const Channel& actual, const std::vector<double>& values, int bins, int max_value) {
  std::vector<std::uint32_t> counts(bins);
  double sum = 0;
  double squares = 0;
  for (const double value : values) {
    ++counts[static_cast<int>(value * bins / (max_value + 1))];
    sum += value;
    squares += value * value;
  }
  EXPECT_EQ(actual.counts, counts);
  EXPECT_EQ(actual.samples, values.size());
  const double count = std::max(static_cast<double>(values.size()), 1.0);
  EXPECT_EQ(actual.min, values.empty() ? 0 : std::ranges::min(values));
  EXPECT_EQ(actual.max, values.empty() ? 0 : std::ranges::max(values));
  EXPECT_NEAR(actual.mean, sum / count, 1e-6);
  EXPECT_NEAR(actual.deviation, std::sqrt(squares / count - sum * sum / count / count), 1e-3);
}

TEST(Statistics, CountsEachSampleOfSomeRectanglesOnce) {
  for_each_trial(1, tested(kFormats), 4, [](const Trial& trial) {
    Random& random = trial.random;
    const Layout& layout = trial.layout;
    std::vector<Rect> rectangles(trial.round + (trial.round == 3 ? 4 : 0));
    for (Rect& rectangle : rectangles) {
      // A region's interlaced chroma is that of both fields, so there it keeps to whole groups of rows.
      const int grain = layout.interlaced ? 4 : 1;
      rectangle = {random.between(-3, layout.width), random.between(-3, layout.height) / grain * grain,
                   random.between(0, layout.width), random.between(0, layout.height) * grain};
    }
    if (trial.round == 1) rectangles = {layout.bounds()};
    const Params params{random.one_of(std::array{1, 7, 256, 1000})};
    std::vector<std::vector<Channel>> reports;
    const auto planner = [&](const Executor& on) -> Planned {
      const auto survey = plan(params, layout, on);
      HIPCV_TRY(survey);
      return kernel_from([&, kernel = *survey](const Frame& in, const Frame& out) -> Status {
        reports.emplace_back();
        for (int again = 0; again < 2; ++again) HIPCV_TRY(kernel->run(in, out, rectangles, reports.back()));
        return {};
      });
    };
    EXPECT_TRUE(
        is_within(0, run_everywhere({layout, layout, planner, random.coin()}, trial.input), trial.input));
    for (int c = 0; c < trial.video.colors() + (trial.video.has_alpha() ? 1 : 0); ++c) {
      const std::vector values = values_within(trial, c, rectangles);
      for (const std::vector<Channel>& report : reports) {
        expect_summary(report.at(c), values, params.bins, trial.video.max_value());
      }
    }
  });
}

}  // namespace
}  // namespace hipcv::statistics

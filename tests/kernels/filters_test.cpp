#include "tests/reference/filters.hpp"

#include "kernels/filter/bilateral/bilateral.hpp"
#include "kernels/filter/boxblur/boxblur.hpp"
#include "kernels/filter/convolve/convolve.hpp"
#include "kernels/filter/median/median.hpp"
#include "kernels/filter/morphology/morphology.hpp"
#include "kernels/filter/sharpen/sharpen.hpp"
#include "tests/support/files.hpp"
#include "tests/support/filter_cases.hpp"

namespace hipcv::filters {
namespace {

using namespace support;
using reference::Channel;
using reference::Picture;
using reference::Scope;
using reference::Sheet;

/// Wider and taller than any GPU block's tile, or any stripe on the host.
template <class Test>
void on_a_large_frame(Format format, Size size, const Test& test) {
  Random random(9);
  test(Trial(random, 0, usual_layout(format, size.width, size.height)));
}

void expect_box(const Trial& trial, int size) {
  const Picture exact =
      trial.expected(Scope::everything, [&](const Sheet& sheet) { return box_mean(sheet, size); });
  EXPECT_TRUE(is_within(0.51, trial.result(boxblur::Params{trial.surroundings, size}), exact))
      << "size " << size;
}

TEST(BoxBlur, EveryFormatAndSize) {
  constexpr std::array kSizes{3, 9, 5, 7, 11, 13, 33, 255};
  for_each_trial(1, tested(kPlanewiseFormats), 2,
                 [&](const Trial& trial) { expect_box(trial, kSizes[trial.round]); });
  for_each_trial(2, kUnlikeFormats, 6,
                 [&](const Trial& trial) { expect_box(trial, kSizes[2 + trial.round]); });
  for (const int size : {3, 9, 41}) {
    on_a_large_frame(Format::rgb, {1100, 37}, [&](const Trial& trial) { expect_box(trial, size); });
  }
}

void expect_gaussian(const Trial& trial, const gaussian::Params& params, int size, double sigma) {
  const Picture exact = trial.expected(Scope::everything,
                                       [&](const Sheet& sheet) { return gaussian_mean(sheet, size, sigma); });
  EXPECT_TRUE(is_accurate(trial.result(params), exact)) << "size " << size << ", sigma " << sigma;
}

TEST(Gaussian, EveryFormatAndSize) {
  for_each_trial(1, tested(kPlanewiseFormats), 2, [](const Trial& trial) {
    const int size = 3 + 2 * trial.round;
    expect_gaussian(trial, {trial.surroundings, 1.3, size}, size, 1.3);
  });
  for_each_trial(2, kUnlikeFormats, 6, [](const Trial& trial) {
    const auto [sigma, size] = std::array<std::pair<double, int>, 6>{
        {{0.2, 3}, {1, 7}, {2.5, 17}, {16, 97}, {17, 103}, {64, 385}}}[trial.round];
    expect_gaussian(trial, {trial.surroundings, sigma}, size, sigma);
  });
  for (const int size : {5, 21}) {
    on_a_large_frame(Format::bgra, {300, 37}, [&](const Trial& trial) {
      expect_gaussian(trial, {trial.surroundings, 0, size}, size, size == 5 ? 1.1 : 3.5);
    });
  }
}

TEST(Smoothing, FlatAreasStayFlat) {
  Random random(1);
  for (const Format format : {Format::gray8, Format::gray16}) {
    for (const double share : {0.0, 0.004, 0.3, 0.5, 0.996, 1.0}) {
      Trial trial(random, 0, usual_layout(format, 9, 3));
      trial.input = trial.video.filled(std::round(share * trial.video.max_value()));
      for (const double sigma : {0.3, 1.0, 5.0, 16.0, 64.0}) {
        EXPECT_TRUE(is_within(0, trial.result(gaussian::Params{{}, sigma}), trial.input));
      }
      for (const int size : {3, 11, 255}) {
        EXPECT_TRUE(is_within(0, trial.result(boxblur::Params{{}, size}), trial.input));
      }
      EXPECT_TRUE(is_within(0, trial.result(bilateral::Params{{}, 9}), trial.input));
    }
  }
}

void expect_median(const Trial& trial, int size) {
  const Picture exact =
      trial.expected(Scope::everything, [&](const Sheet& sheet) { return reference::median(sheet, size); });
  EXPECT_TRUE(is_within(0, trial.result(median::Params{trial.surroundings, size}), exact)) << "size " << size;
}

TEST(Median, EveryFormatAndSize) {
  for_each_trial(1, tested(kPlanewiseFormats), 2,
                 [](const Trial& trial) { expect_median(trial, 3 + 2 * trial.round); });
  for_each_trial(
      2, std::array{Format::nv12, Format::y42b, Format::rgb, Format::abgr}, 6,
      [](const Trial& trial) { expect_median(trial, std::array{5, 7, 7, 9, 15, 31}[trial.round]); });
  for (const int size : {5, 7, 9}) {
    on_a_large_frame(Format::nv12, {301, 53}, [&](const Trial& trial) { expect_median(trial, size); });
  }
  EXPECT_TRUE(fails_with(median::plan({{}, 7}, usual_layout(Format::p010, 8, 8), {}),
                         "P010_10LE has more than 8 bits"));
}

void expect_bilateral(const Trial& trial, int diameter) {
  const bilateral::Params params{trial.surroundings, diameter,
                                 trial.random.one_of(std::array{2.0, 50.0, 400.0}),
                                 trial.random.one_of(std::array{0.7, 3.0, 50.0})};
  EXPECT_TRUE(is_accurate(trial.result(params),
                          reference::bilateral(trial.video, trial.input, trial.outside, diameter,
                                               params.sigma_color, params.sigma_space)))
      << "diameter " << diameter << ", sigmas " << params.sigma_color << " and " << params.sigma_space;
}

TEST(Bilateral, EveryFormatAndSize) {
  for_each_trial(1, tested(kPlanewiseFormats), 2,
                 [](const Trial& trial) { expect_bilateral(trial, 3 + 2 * trial.round); });
  for_each_trial(2, kUnlikeFormats, 1, [](const Trial& trial) { expect_bilateral(trial, 11); });
  on_a_large_frame(Format::bgra, {35, 18}, [](const Trial& trial) { expect_bilateral(trial, 31); });
}

TEST(Sharpen, AddsWhatTheBlurTakes) {
  for_each_trial(1, tested(kPlanewiseFormats), 2, [](const Trial& trial) {
    const sharpen::Params params{trial.surroundings, trial.random.between(1, 40) / 7.0, 1.2,
                                 20.0 * trial.round};
    const Picture blurred = trial.result(gaussian::Params{trial.surroundings, params.sigma});
    Picture exact = trial.input;
    for (int c = 0; c < (trial.video.is_yuv() ? 1 : trial.video.colors()); ++c) {
      std::ranges::transform(exact[c].values, blurred[c].values, exact[c].values.begin(),
                             [&](double value, double blur) {
                               if (std::abs(value - blur) < params.threshold * trial.video.level()) {
                                 return value;
                               }
                               return std::clamp(value + params.amount * (value - blur), trial.video.black(),
                                                 trial.video.white());
                             });
    }
    EXPECT_TRUE(is_within(0.51, trial.result(params), exact));
  });
}

Picture convolved(const Trial& trial, const reference::Matrix& kernel, double scale, double offset) {
  return trial.expected(Scope::brightness, [&](Sheet sheet) {
    for (double& value : sheet.samples.values) value -= trial.video.black();
    sheet.border_color -= trial.video.black();
    const Channel sums = correlate(sheet, kernel);
    return trial.above_black(
        sheet, [&](int x, int y) { return scale * sums.at(x, y) + offset * trial.video.level(); });
  });
}

void expect_convolution(const Trial& trial, Size size, double unit, double scale) {
  convolve::Params params{trial.surroundings, {}, size.width, scale, 1.0 * trial.random.between(-20, 200)};
  reference::Matrix kernel(size.height);
  for (std::vector<double>& row : kernel) {
    for (int x = 0; x < size.width; ++x) {
      params.kernel.push_back(row.emplace_back(trial.random.between(-1, 1) * unit));
    }
  }
  EXPECT_TRUE(is_accurate(trial.result(params), convolved(trial, kernel, scale, params.offset)))
      << size.width << 'x' << size.height << " of " << unit;
}

TEST(Convolve, WholeAndFractionalKernels) {
  for_each_trial(1, tested(kPlanewiseFormats), 4, [](const Trial& trial) {
    const auto side = [&] { return trial.random.one_of(std::array{1, 3, 3, 5, 15}); };
    expect_convolution(trial, {side(), side()}, std::array{1.0, 1.0, 0.137, 63.0}[trial.round],
                       std::array{1.0, -0.37, 1.0, 0.01}[trial.round]);
  });
  on_a_large_frame(Format::rgb, {190, 37},
                   [](const Trial& trial) { expect_convolution(trial, {5, 3}, 1, 1); });
}

TEST(Emboss, HasRppsKernels) {
  for_each_trial(1, kUnlikeFormats, 8, [](const Trial& trial) {
    const convolve::Emboss params{trial.surroundings, 3 + trial.round % 4 * 2, trial.round < 4 ? 1 : 0.3};
    EXPECT_TRUE(is_within(trial.round < 4 ? 0 : 0.55, trial.result(params),
                          convolved(trial, reference::emboss_kernel(params.size), params.strength, 0)));
  });
}

TEST(Edges, EveryMethodDirectionAndSize) {
  using convolve::Edges;
  for_each_trial(1, std::array{Format::nv12, Format::p010, Format::bgra}, 27, [](const Trial& trial) {
    const int method = trial.round % 3;
    const int direction = trial.round / 3 % 3;
    const int size = method == 1 ? 3 : 3 + trial.round / 9 * 2;
    const Edges params{trial.surroundings, static_cast<Edges::Method>(method),
                       static_cast<Edges::Direction>(direction), size,
                       trial.random.coin() ? 1 : std::pow(0.2, size - 2)};
    const Picture exact = trial.expected(Scope::to_gray, [&](const Sheet& sheet) {
      const Channel slopes = edges(sheet, std::array{"sobel", "scharr", "laplacian"}[method],
                                   std::array{"magnitude", "x", "y"}[direction], size);
      return trial.above_black(sheet, [&](int x, int y) { return params.scale * slopes.at(x, y); });
    });
    EXPECT_TRUE(is_within(0.55, trial.result(params), exact));
  });
}

void expect_morphology(const Trial& trial, int operation, int shape, int size, int iterations) {
  const std::string name =
      std::array{"erode", "dilate", "open", "close", "gradient", "tophat", "blackhat"}[operation];
  const bool subtracts = operation >= 4;
  const Picture exact =
      trial.expected(subtracts ? Scope::to_gray : Scope::brightness, [&](const Sheet& sheet) {
        const Channel values = reference::morphology(
            sheet, name, std::array{"rect", "cross", "ellipse"}[shape], size, iterations);
        return subtracts ? trial.above_black(sheet, [&](int x, int y) { return values.at(x, y); }) : values;
      });
  const morphology::Params params{trial.surroundings, static_cast<morphology::Operation>(operation), size,
                                  static_cast<morphology::Shape>(shape), iterations};
  EXPECT_TRUE(is_within(0, trial.result(params), exact))
      << name << ", shape " << shape << ", size " << size << " times " << iterations;
}

TEST(Morphology, EveryOperationAndFormat) {
  for_each_trial(1, tested(kPlanewiseFormats), 7, [](const Trial& trial) {
    Random& random = trial.random;
    const int shape = random.between(0, 2);
    const int size = random.between(0, 5) * 2 + 1;
    expect_morphology(trial, trial.round, shape, size, random.one_of(std::array{0, 1, 1, 2, 3}));
  });
}

/// Noise would leave only its extreme. A lone dot grows into the very shape.
TEST(Morphology, ADotGrowsIntoEveryShape) {
  Random random(1);
  Trial trial(random, 0, usual_layout(Format::gray8, 70, 66));
  trial.surroundings = {};
  trial.outside.rule = "replicate";
  trial.input = trial.video.filled(0);
  trial.input[0].at(36, 32) = 200;
  for (const int size : {3, 5, 7, 9, 13, 15, 27, 29, 45, 63}) {
    for (int shape = 0; shape < 3; ++shape) expect_morphology(trial, 1, shape, size, 1);
  }
  expect_morphology(trial, 1, 0, 5, 17);
}

TEST(Morphology, NothingCreepsInFromTheEdge) {
  Random random(1);
  Trial trial(random, 0, usual_layout(Format::gray8, 70, 9));
  for (const auto& [operation, level] :
       {std::pair{morphology::Operation::dilate, 0}, {morphology::Operation::erode, 255}}) {
    trial.input = trial.video.filled(level);
    for (const int size : {3, 5, 31}) {
      EXPECT_TRUE(is_within(0, trial.result(morphology::Params{{}, operation, size}), trial.input));
    }
  }
}

TEST(Morphology, LargeFrames) {
  on_a_large_frame(Format::bgra, {260, 11}, [](Trial trial) {
    for (Channel& channel : trial.input) {  // Slopes, so that the farthest pixel is the one that counts
      channel = Sheet{channel}.map([](int x, int y) { return (x + 3 * y) % 256; });
    }
    expect_morphology(trial, 2, 0, 63, 1);
  });
  on_a_large_frame(Format::rgb, {700, 45}, [](const Trial& trial) { expect_morphology(trial, 0, 0, 9, 1); });
  on_a_large_frame(Format::gray16, {1100, 19},
                   [](const Trial& trial) { expect_morphology(trial, 3, 2, 7, 1); });
}

}  // namespace
}  // namespace hipcv::filters

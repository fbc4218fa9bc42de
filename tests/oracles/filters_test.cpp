// Holds the filters and tone curves to OpenCV: both the kernels themselves, and the reference.
#include <gtest/gtest.h>

#include <opencv2/imgproc.hpp>

#include "kernels/analysis/histogram/histogram.hpp"
#include "kernels/color/grade/grade.hpp"
#include "kernels/filter/bilateral/bilateral.hpp"
#include "kernels/filter/boxblur/boxblur.hpp"
#include "kernels/filter/convolve/convolve.hpp"
#include "kernels/filter/gaussian/gaussian.hpp"
#include "kernels/filter/median/median.hpp"
#include "kernels/filter/morphology/morphology.hpp"
#include "kernels/filter/sharpen/sharpen.hpp"
#include "kernels/filter/threshold/threshold.hpp"
#include "tests/reference/filters.hpp"
#include "tests/reference/tone.hpp"

namespace hipcv::oracle {
namespace {

constexpr int kReplicate = cv::BORDER_REPLICATE;

/// Soft blobs under noise, which give histograms and edges some shape.
cv::Mat scene(int channels, cv::Size size = {67, 45}) {
  cv::RNG random(1);
  cv::Mat blobs(5, 7, CV_8UC(channels));
  cv::Mat noise(size, CV_8UC(channels));
  random.fill(blobs, cv::RNG::UNIFORM, 10, 200);
  random.fill(noise, cv::RNG::UNIFORM, 0, 40);
  cv::resize(blobs, blobs, size);
  return blobs + noise;
}

template <class Params>
cv::Mat ours(const Params& params, const cv::Mat& in) {
  const Layout layout{in.channels() == 1 ? Format::gray8 : Format::rgb, in.cols, in.rows};
  cv::Mat out(in.size(), in.type());
  EXPECT_TRUE((*plan(params, layout, {}))
                  ->run(dense_frame(layout, in.data), dense_frame(layout, out.data), layout.bounds()));
  return out;
}

reference::Sheet sheet_of(const cv::Mat& gray) {
  reference::Sheet sheet{{gray.cols, gray.rows}};
  std::copy_n(gray.data, gray.total(), sheet.samples.values.begin());
  return sheet;
}

double gap(const cv::Mat& a, const cv::Mat& b) { return cv::norm(a, b, cv::NORM_INF); }

/// The reference is rounded first.
double gap(reference::Channel exact, const cv::Mat& b) {
  cv::Mat rounded;
  cv::Mat(b.size(), CV_64F, exact.values.data()).convertTo(rounded, CV_8U);
  return gap(rounded, b);
}

TEST(AsOpenCv, BlursWithEveryBorderThatItHas) {
  cv::Mat theirs;
  for (const auto& [border, flag] : {std::pair{Border::constant, cv::BORDER_CONSTANT},
                                     {Border::replicate, cv::BORDER_REPLICATE},
                                     {Border::reflect, cv::BORDER_REFLECT},
                                     {Border::reflect101, cv::BORDER_REFLECT_101}}) {
    FilterBorderParams outside;
    outside.border = border;
    for (const int size : {3, 9, 31}) {
      cv::blur(scene(3), theirs, {size, size}, {-1, -1}, flag);
      EXPECT_LE(gap(ours(boxblur::Params{outside, size}, scene(3)), theirs), 1);
    }
    for (const double sigma : {0.6, 1.0, 2.5}) {
      cv::GaussianBlur(scene(3), theirs, {}, sigma, 0, flag);
      EXPECT_LE(gap(ours(gaussian::Params{outside, sigma}, scene(3)), theirs), 1) << sigma;
    }
  }
  cv::GaussianBlur(scene(1), theirs, {9, 9}, 2, 0, kReplicate);
  EXPECT_LE(gap(gaussian_mean(sheet_of(scene(1)), 9, 2), theirs), 1);
  cv::GaussianBlur(scene(1), theirs, {}, 1, 0, kReplicate);
  cv::addWeighted(scene(1), 2, theirs, -1, 0, theirs);
  EXPECT_LE(gap(ours(sharpen::Params{}, scene(1)), theirs), 1);
}

TEST(AsOpenCv, MedianAndBilateral) {
  cv::Mat theirs;
  for (const int size : {3, 5, 7, 15}) {
    cv::medianBlur(scene(3), theirs, size);
    EXPECT_EQ(gap(ours(median::Params{{}, size}, scene(3)), theirs), 0);
    for (const int channels : {1, 3}) {
      cv::bilateralFilter(scene(channels), theirs, size, 30, 3, kReplicate);
      EXPECT_LE(gap(ours(bilateral::Params{{}, size, 30, 3}, scene(channels)), theirs), 1);
    }
  }
}

TEST(AsOpenCv, Kernels) {
  cv::Mat theirs;
  const std::vector<double> weights{0.1, -0.4, 0.9,  0.3, 0.2, 0,    -0.2, 0.05,
                                    0.1, 0.2,  -0.1, 0,   0.3, -0.3, 0.1};
  cv::filter2D(scene(3), theirs, -1, cv::Mat(weights).reshape(1, 3) * 0.7, {-1, -1}, 12, kReplicate);
  EXPECT_LE(gap(ours(convolve::Params{{}, weights, 5, 0.7, 12}, scene(3)), theirs), 1);
  cv::filter2D(scene(3), theirs, -1, cv::Matx33f(2, 1, 0, 1, 1, -1, 0, -1, -2), {-1, -1}, 0, kReplicate);
  EXPECT_EQ(gap(ours(convolve::Emboss{}, scene(3)), theirs), 0);
}

TEST(AsOpenCv, Edges) {
  using Method = convolve::Edges::Method;
  for (const auto& [method, size] : {std::pair{Method::sobel, 3},
                                     {Method::sobel, 5},
                                     {Method::sobel, 7},
                                     {Method::scharr, 3},
                                     {Method::laplacian, 3},
                                     {Method::laplacian, 5},
                                     {Method::laplacian, 7}}) {
    const double scale = std::pow(0.25, size - 3);
    cv::Mat along_x;
    cv::Mat along_y;
    cv::Sobel(scene(1), along_x, CV_32F, 1, 0, method == Method::scharr ? cv::FILTER_SCHARR : size, scale, 0,
              kReplicate);
    cv::Sobel(scene(1), along_y, CV_32F, 0, 1, method == Method::scharr ? cv::FILTER_SCHARR : size, scale, 0,
              kReplicate);
    cv::magnitude(along_x, along_y, along_x);
    if (method == Method::laplacian) cv::Laplacian(scene(1), along_x, CV_32F, size, scale, 0, kReplicate);
    cv::convertScaleAbs(along_x, along_x);
    EXPECT_LE(gap(ours(convolve::Edges{{}, method, {}, size, scale}, scene(1)), along_x), 1) << size;
  }
}

TEST(AsOpenCv, Morphology) {
  cv::Mat theirs;
  for (int i = 0; i < 7 * 3 * 4; ++i) {
    const int size = std::array{3, 5, 11, 27}[i / 21];
    const int iterations = 1 + i % 2;
    cv::morphologyEx(scene(3), theirs, i % 7, cv::getStructuringElement(i % 3, {size, size}), {-1, -1},
                     iterations);
    const morphology::Params params{{},
                                    static_cast<morphology::Operation>(i % 7),
                                    size,
                                    static_cast<morphology::Shape>(i % 3),
                                    iterations};
    EXPECT_EQ(gap(ours(params, scene(3)), theirs), 0) << i;
  }
}

TEST(AsOpenCv, Thresholds) {
  using namespace threshold;
  cv::Mat theirs;
  for (int type = 0; type < 5; ++type) {
    cv::threshold(scene(3), theirs, 120, 200, type);
    EXPECT_EQ(gap(ours(Params{{}, static_cast<Type>(type), Method::fixed, 120, 200}, scene(3)), theirs), 0);
    const double level = cv::threshold(scene(1), theirs, 0, 255, type | cv::THRESH_OTSU);
    EXPECT_EQ(gap(ours(Params{{}, static_cast<Type>(type), Method::otsu}, scene(1)), theirs), 0);
    EXPECT_EQ(otsu_level(sheet_of(scene(1)).samples, 255), level);
  }
  // The two means may round a value apart, and then a sample on the limit goes the other way.
  for (const Method method : {Method::mean, Method::gaussian}) {
    cv::adaptiveThreshold(
        scene(1), theirs, 255,
        method == Method::mean ? cv::ADAPTIVE_THRESH_MEAN_C : cv::ADAPTIVE_THRESH_GAUSSIAN_C,
        cv::THRESH_BINARY, 11, 2);
    EXPECT_LE(cv::countNonZero(ours(Params{{}, {}, method}, scene(1)) != theirs), theirs.total() / 500);
  }
}

TEST(AsOpenCv, Equalizes) {
  using histogram::Equalize;
  cv::Mat theirs;
  for (const cv::Size size : {cv::Size(160, 120), {160, 117}, {67, 45}}) {
    const cv::Mat in = scene(1, size);
    cv::equalizeHist(in, theirs);
    EXPECT_EQ(gap(ours(Equalize{}, in), theirs), 0);
    EXPECT_LE(gap(equalized(sheet_of(in).samples, 255), theirs), 1);
    for (const auto& [limit, tiles] : {std::pair{2.0, 8}, {4.0, 3}, {0.0, 2}}) {
      cv::createCLAHE(limit, {tiles, tiles})->apply(in, theirs);
      EXPECT_LE(gap(ours(Equalize{Equalize::Method::clahe, limit, tiles}, in), theirs), 1);
      EXPECT_LE(gap(clahe(sheet_of(in).samples, 255, tiles, limit), theirs), 1);
    }
  }
}

TEST(AsOpenCv, LinearAndMatrix) {
  cv::Mat theirs;
  scene(3).convertTo(theirs, -1, 1.37, -21);
  EXPECT_LE(gap(ours(grade::Linear{1.37, -21, {}, {}}, scene(3)), theirs), 1);
  const std::vector<double> matrix{0.4, 0.7, 0.2, 0, 0.3, 0.7, -0.2, 9, 0, 0, -1, 255};
  cv::transform(scene(3), theirs, cv::Mat(matrix).reshape(1, 3));
  EXPECT_LE(gap(ours(grade::Balance{.matrix = matrix}, scene(3)), theirs), 1);
}

}  // namespace
}  // namespace hipcv::oracle

// Holds the reference, which the kernels are held to, to OpenCV.
#include <gtest/gtest.h>

#include <opencv2/imgproc.hpp>

#include "kernels/geometry/resize/resize.hpp"
#include "tests/reference/geometry/resample.hpp"
#include "tests/reference/geometry/warp.hpp"
#include "tests/support/content.hpp"

namespace {

using reference::Picture;
using reference::Video;

/// OpenCV's 8-bit conversions round, and use coefficients of three digits.
constexpr double kOpenCvRounding = 1;

/// One row of all the frame's bytes.
cv::Mat bytes_of(const Video& video, const Picture& picture) {
  std::vector<std::uint8_t> bytes;
  for (const reference::Plane& plane : pack(video, picture)) {
    bytes.insert(bytes.end(), plane.bytes.begin(), plane.bytes.end());
  }
  return cv::Mat(bytes, true).reshape(1, 1);
}

Picture picture_of(const Video& video, const cv::Mat& bytes) {
  reference::Planes planes = pack(video, video.filled(0));
  const std::uint8_t* next = bytes.data;
  for (reference::Plane& plane : planes) {
    std::copy_n(next, plane.bytes.size(), plane.bytes.begin());
    next += plane.bytes.size();
  }
  return unpack(video, planes);
}

/// In doubles, so that OpenCV's fixed point does not hide a difference of formula.
void expect_resize(const char* name, int flag, cv::Size from, cv::Size to) {
  const Video in{"GRAY8", from.width, from.height};
  const Video out{"GRAY8", to.width, to.height};
  Picture input = support::Random(1).picture(in);
  Picture theirs = out.filled(0);
  cv::Mat result(to, CV_64F, theirs[0].values.data());
  cv::resize(cv::Mat(from, CV_64F, input[0].values.data()), result, to, 0, 0, flag);
  for (double& value : theirs[0].values) value = std::clamp(value, 0.0, 255.0);
  EXPECT_LT(support::distance(reference::resize(in, out, input, {name}), theirs).largest, 0.01)
      << name << ' ' << from << " to " << to;
}

TEST(Reference, ResizesAsOpenCv) {
  for (const auto& [name, flag] : {std::pair{"nearest", cv::INTER_NEAREST_EXACT},
                                   {"linear", cv::INTER_LINEAR},
                                   {"cubic", cv::INTER_CUBIC},
                                   {"area", cv::INTER_AREA},
                                   {"lanczos", cv::INTER_LANCZOS4}}) {
    // In none of these does an output's centre fall between two inputs, where OpenCV's `nearest` goes either
    // way.
    expect_resize(name, flag, {97, 61}, {40, 23});
    expect_resize(name, flag, {63, 45}, {21, 9});
    expect_resize(name, flag, {13, 9}, {50, 31});
    expect_resize(name, flag, {1, 1}, {4, 3});
  }
}

TEST(Reference, DecodesYuvAsOpenCv) {
  const Video rgb{"RGB", 64, 48};
  for (const auto& [format, code] : {std::pair{"NV12", cv::COLOR_YUV2RGB_NV12},
                                     {"NV21", cv::COLOR_YUV2RGB_NV21},
                                     {"I420", cv::COLOR_YUV2RGB_I420},
                                     {"YV12", cv::COLOR_YUV2RGB_YV12},
                                     {"YUY2", cv::COLOR_YUV2RGB_YUY2},
                                     {"UYVY", cv::COLOR_YUV2RGB_UYVY}}) {
    const Video yuv{.format = format, .width = rgb.width, .height = rgb.height, .limited = true};
    Picture input = support::Random(2).picture(yuv);
    for (double& luma : input[0].values) luma = std::max(luma, 16.0);  // OpenCV raises it to black first
    const cv::Mat bytes = bytes_of(yuv, input);
    cv::Mat theirs;
    cv::cvtColor(yuv.span_y(1) == 2 ? bytes.reshape(1, yuv.height * 3 / 2) : bytes.reshape(2, yuv.height),
                 theirs, code);
    EXPECT_LT(support::distance(reference::convert(yuv, rgb, input), picture_of(rgb, theirs)).largest,
              kOpenCvRounding)
        << format;
  }
}

TEST(Reference, EncodesRgbAsOpenCv) {
  // OpenCV takes the chroma of each block's first pixel, so the blocks are flat.
  const Video blocks{"RGB", 32, 24};
  const Video rgb{"RGB", 64, 48};
  const Picture input = reference::resize(blocks, rgb, support::Random(3).picture(blocks), {"nearest"});
  for (const auto& [format, code] : {std::pair{"I420", cv::COLOR_RGB2YUV_I420},
                                     {"YV12", cv::COLOR_RGB2YUV_YV12},
                                     {"GRAY8", cv::COLOR_RGB2GRAY},
                                     {"BGRA", cv::COLOR_RGB2BGRA}}) {
    Video out{format, rgb.width, rgb.height};
    out.limited = out.is_yuv();
    cv::Mat theirs;
    cv::cvtColor(bytes_of(rgb, input).reshape(3, rgb.height), theirs, code);
    EXPECT_LT(support::distance(reference::convert(rgb, out, input), picture_of(out, theirs)).largest,
              kOpenCvRounding)
        << format;
  }
}

TEST(Kernel, ResizesFullHdNoiseTo224AsOpenCv) {
  using namespace hipcv;
  const Layout in{Format::rgb, 1920, 1080};
  const Layout out{Format::rgb, 224, 224};
  cv::Mat input(in.height, in.width, CV_8UC3);
  cv::RNG(4).fill(input, cv::RNG::UNIFORM, 0, 256);
  for (const auto& [interpolation, flag] : {std::pair{resample::Interpolation::linear, cv::INTER_LINEAR},
                                            {resample::Interpolation::cubic, cv::INTER_CUBIC},
                                            {resample::Interpolation::area, cv::INTER_AREA},
                                            {resample::Interpolation::lanczos, cv::INTER_LANCZOS4}}) {
    const cv::Mat ours(out.height, out.width, CV_8UC3);
    const Planned kernel = resize::plan({interpolation}, in, out, {});
    ASSERT_TRUE(kernel && (*kernel)->run(dense_frame(in, input.data), dense_frame(out, ours.data)));
    cv::Mat theirs;
    cv::resize(input, theirs, ours.size(), 0, 0, flag);
    EXPECT_LE(cv::norm(ours, theirs, cv::NORM_INF), 1) << flag;
  }
}

constexpr std::array<std::pair<const char*, cv::BorderTypes>, 5> kBorders{
    {{"constant", cv::BORDER_CONSTANT},
     {"replicate", cv::BORDER_REPLICATE},
     {"reflect", cv::BORDER_REFLECT},
     {"reflect101", cv::BORDER_REFLECT_101},
     {"wrap", cv::BORDER_WRAP}}};

TEST(OpenCv, Borders) {
  const Video from{"RGB", 7, 5};
  const Video to{"RGB", 7 + 17 + 3, 5 + 2 + 12};
  const Picture input = support::Random(11).picture(from);
  for (const auto& [rule, border] : kBorders) {
    cv::Mat theirs;
    cv::copyMakeBorder(bytes_of(from, input).reshape(3, from.height), theirs, 2, 12, 17, 3, border,
                       {1, 2, 3});
    EXPECT_EQ(support::distance(reference::window(from, to, input, -17, -2, {rule, 0xff010203}),
                                picture_of(to, theirs))
                  .largest,
              0)
        << rule;
  }
}

/// OpenCV snaps positions to 1/32 pixel, so this map keeps to that grid, and away from ties.
TEST(OpenCv, Warps) {
  const Video video{"RGB", 41, 29};
  const Picture input = support::Random(12).picture(video);
  const std::array<double, 9> map{1.25, 0.4375, -14.03125, -0.3125, 1.125, 2.15625, 0, 0, 1};
  for (const auto& [rule, border] : kBorders) {
    for (const auto& [filter, flag] : {std::pair{"nearest", cv::INTER_NEAREST},
                                       {"linear", cv::INTER_LINEAR},
                                       {"cubic", cv::INTER_CUBIC}}) {
      cv::Mat theirs;
      cv::warpPerspective(bytes_of(video, input).reshape(3, video.height), theirs, cv::Matx33d(map.data()),
                          {video.width, video.height}, flag | cv::WARP_INVERSE_MAP, border, {1, 2, 3});
      const Picture exact =
          reference::warp(video, video, input, reference::through_matrix(map), filter, {rule, 0xff010203});
      EXPECT_LE(support::distance(exact, picture_of(video, theirs)).largest, kOpenCvRounding)
          << rule << ' ' << filter;
    }
  }
}

}  // namespace

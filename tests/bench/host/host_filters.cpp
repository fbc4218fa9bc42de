// Filters and morphology, beside OpenCV, which takes YUV plane by plane.
#include "tests/bench/host/host_rows.hpp"

namespace bench {
namespace {

constexpr int kReplicate = cv::BORDER_REPLICATE;
constexpr int kEveryPlane = 3;

Race box(const Image& in, int size) {
  return beside_opencv(cv::format("hipcvboxblur size=%d", size), in, kEveryPlane,
                       [=](const cv::Mat& from, cv::Mat& to, int p) {
                         cv::blur(from, to, {size_in(p, size), size_in(p, size)}, {-1, -1}, kReplicate);
                       });
}

Race gaussian(const Image& in, int size, double sigma) {
  return beside_opencv(cv::format("hipcvgaussian size=%d sigma=%g", size, sigma), in, kEveryPlane,
                       [=](const cv::Mat& from, cv::Mat& to, int p) {
                         gaussian_blur(from, to, {size_in(p, size), size_in(p, size)},
                                       p == 0 ? sigma : sigma / 2);
                       });
}

Race median(const Image& in, int size) {
  return beside_opencv(
      cv::format("hipcvmedian size=%d", size), in, kEveryPlane,
      [=](const cv::Mat& from, cv::Mat& to, int p) { cv::medianBlur(from, to, size_in(p, size)); });
}

Race bilateral(const Image& in, int diameter) {
  return beside_opencv(cv::format("hipcvbilateral diameter=%d", diameter), in, kEveryPlane,
                       [=](const cv::Mat& from, cv::Mat& to, int p) {
                         cv::bilateralFilter(from, to, size_in(p, diameter), 50, p == 0 ? 3 : 1.5,
                                             kReplicate);
                       });
}

/// Ours holds luma between black and white, and OpenCV does not, so the input is held there first.
Race sharpen(const Image& footage) {
  const Image in(footage.format, footage.size);
  footage.bytes.copyTo(in.bytes);
  if (in.is_420()) cv::min(cv::max(in.plane(0), 16), 235, in.plane(0));
  return beside_opencv("hipcvsharpen", in, 1, [](const cv::Mat& from, cv::Mat& to, int /*plane*/) {
    gaussian_blur(from, to, {}, 1);
    cv::addWeighted(from, 2, to, -1, 0, to);
  });
}

Race convolution(const std::string& ours, const Image& in, const cv::Mat& kernel) {
  return beside_opencv(ours, in, 1, [=](const cv::Mat& from, cv::Mat& to, int /*plane*/) {
    cv::filter2D(from, to, -1, kernel, {-1, -1}, 0, kReplicate);
  });
}

Race emboss(const Image& in) {
  return convolution("hipcvemboss", in, cv::Mat(cv::Matx33f(2, 1, 0, 1, 1, -1, 0, -1, -2)));
}

Race convolve(const Image& in, int size) {
  cv::Mat_<float> kernel(size, size);
  cv::RNG(1).fill(kernel, cv::RNG::UNIFORM, 0, 2.0 / (size * size));
  std::string list;
  for (const float weight : kernel) list += cv::format(",%.7f", weight);
  return convolution("hipcvconvolve kernel=<" + list.substr(1) + ">", in, kernel);
}

Race sobel(const Image& in) {
  const auto spare = std::make_shared<std::array<cv::Mat, 2>>();
  return beside_opencv("hipcvedges", in, 1, [=](const cv::Mat& from, cv::Mat& to, int /*plane*/) {
    auto& [along_x, along_y] = *spare;
    cv::Sobel(from, along_x, CV_32F, 1, 0, 3, 1, 0, kReplicate);
    cv::Sobel(from, along_y, CV_32F, 0, 1, 3, 1, 0, kReplicate);
    cv::magnitude(along_x, along_y, along_x);
    along_x.convertTo(to, CV_8U);
  });
}

Race laplacian(const Image& in) {
  const auto spare = std::make_shared<cv::Mat>();
  return beside_opencv("hipcvedges method=laplacian", in, 1,
                       [=](const cv::Mat& from, cv::Mat& to, int /*plane*/) {
                         cv::Laplacian(from, *spare, CV_16S, 3, 1, 0, kReplicate);
                         cv::convertScaleAbs(*spare, to);
                       });
}

Race morphology(const Image& in, cv::MorphTypes operation, cv::MorphShapes shape, int size) {
  const cv::Mat element = cv::getStructuringElement(shape, {size, size});
  return beside_opencv(cv::format("hipcvmorphology operation=%d shape=%d size=%d", operation, shape, size),
                       in, 1, [=](const cv::Mat& from, cv::Mat& to, int /*plane*/) {
                         cv::morphologyEx(from, to, operation, element);
                       });
}

}  // namespace

std::vector<Row> filter_rows(const Sources& in) {
  return {
      {"Filter: Gaussian 5×5, RGB", kHeadline, [&] { return gaussian(in.rgb, 5, 1); }},
      {"Filter: Gaussian 5×5, NV12", {1}, [&] { return gaussian(in.nv12, 5, 1); }},
      {"Filter: Gaussian 31×31, RGB", {1}, [&] { return gaussian(in.rgb, 31, 5); }},
      {"Filter: Gaussian 121×121, NV12", {1}, [&] { return gaussian(in.nv12, 121, 20); }},
      {"Filter: box 3×3, NV12", {1}, [&] { return box(in.nv12, 3); }},
      {"Filter: box 9×9, RGB", kHeadline, [&] { return box(in.rgb, 9); }},
      {"Filter: box 31×31, RGB", {1}, [&] { return box(in.rgb, 31); }},
      {"Filter: box 255×255, RGB", {1}, [&] { return box(in.rgb, 255); }},
      {"Filter: median 3×3, NV12", {1}, [&] { return median(in.nv12, 3); }},
      {"Filter: median 5×5, RGB", kHeadline, [&] { return median(in.rgb, 5); }},
      {"Filter: median 7×7, GRAY8", {1}, [&] { return median(in.gray, 7); }},
      {"Filter: median 31×31, GRAY8", {1}, [&] { return median(in.gray, 31); }},
      {"Filter: bilateral, diameter 5, RGB", kHeadline, [&] { return bilateral(in.rgb, 5); }},
      {"Filter: bilateral, diameter 9, I420", {1}, [&] { return bilateral(in.i420, 9); }},
      {"Filter: sharpen, RGB", {1}, [&] { return sharpen(in.rgb); }},
      {"Filter: sharpen, NV12", {1}, [&] { return sharpen(in.nv12); }},
      {"Filter: emboss 3×3, RGB", kHeadline, [&] { return emboss(in.rgb); }},
      {"Filter: convolve 5×5, fractions, RGB", {1}, [&] { return convolve(in.rgb, 5); }},
      {"Filter: convolve 15×15, fractions, GRAY8", {1}, [&] { return convolve(in.gray, 15); }},
      {"Filter: edges, Sobel 3×3, GRAY8", {1}, [&] { return sobel(in.gray); }},
      {"Filter: edges, Laplacian 3×3, GRAY8", {1}, [&] { return laplacian(in.gray); }},
      {"Filter: erode 3×3, GRAY8",
       {1, true},
       [&] { return morphology(in.gray, cv::MORPH_ERODE, cv::MORPH_RECT, 3); }},
      {"Filter: erode 5×5, RGB", kHeadline,
       [&] { return morphology(in.rgb, cv::MORPH_ERODE, cv::MORPH_RECT, 5); }},
      {"Filter: erode 63×63, RGB",
       {1},
       [&] { return morphology(in.rgb, cv::MORPH_ERODE, cv::MORPH_RECT, 63); }},
      {"Filter: open, disc of 15, NV12",
       {1},
       [&] { return morphology(in.nv12, cv::MORPH_OPEN, cv::MORPH_ELLIPSE, 15); }},
      {"Filter: gradient, cross of 5, GRAY8",
       {1},
       [&] { return morphology(in.gray, cv::MORPH_GRADIENT, cv::MORPH_CROSS, 5); }},
  };
}

}  // namespace bench

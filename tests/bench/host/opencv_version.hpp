// What differs between the versions of OpenCV that the rows are compiled against.
#pragma once

#include <opencv2/imgproc.hpp>

#include <string>

namespace bench {

/// The name of every peer that uses OpenCV contains this.
inline const std::string kOpenCv = "OpenCV " CVAUX_STR(CV_VERSION_MAJOR) "." CVAUX_STR(CV_VERSION_MINOR);

#if CV_VERSION_MAJOR * 100 + CV_VERSION_MINOR >= 411
/// A call may approximate whenever IPP may.
inline cv::AlgorithmHint accuracy() {
  return cv::ipp::useIPP_NotExact() ? cv::ALGO_HINT_APPROX : cv::ALGO_HINT_DEFAULT;
}

inline void gaussian_blur(const cv::Mat& from, cv::Mat& to, cv::Size size, double sigma) {
  cv::GaussianBlur(from, to, size, sigma, 0, cv::BORDER_REPLICATE, accuracy());
}

inline void convert_color(const cv::Mat& from, cv::OutputArray to, cv::ColorConversionCodes code) {
  cv::cvtColor(from, to, code, 0, accuracy());
}
#else
inline void gaussian_blur(const cv::Mat& from, cv::Mat& to, cv::Size size, double sigma) {
  cv::GaussianBlur(from, to, size, sigma, 0, cv::BORDER_REPLICATE);
}

inline void convert_color(const cv::Mat& from, cv::OutputArray to, cv::ColorConversionCodes code) {
  cv::cvtColor(from, to, code);
}
#endif

}  // namespace bench

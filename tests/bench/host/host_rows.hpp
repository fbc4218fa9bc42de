// What the host's rows share.
#pragma once

#include "tests/bench/host/element.hpp"
#include "tests/bench/host/opencv_version.hpp"

namespace bench {

inline const cv::Size kFullHd(kFootageWidth, kFootageHeight);

/// The footage, in each format that a row starts from.
struct Sources {
  Image nv12{"NV12", kFullHd};
  Image i420{"I420", kFullHd};
  Image rgb{"RGB", kFullHd};
  Image bgra{"BGRA", kFullHd};
  Image gray{"GRAY8", kFullHd};

  explicit Sources(const std::vector<std::uint8_t>& footage) {
    std::ranges::copy(footage, nv12.bytes.data);
    cv::cvtColor(nv12.bytes, rgb.bytes, cv::COLOR_YUV2RGB_NV12);
    cv::cvtColor(nv12.bytes, bgra.bytes, cv::COLOR_YUV2BGRA_NV12);
    cv::cvtColor(rgb.bytes, i420.bytes, cv::COLOR_RGB2YUV_I420);
    cv::cvtColor(rgb.bytes, gray.bytes, cv::COLOR_RGB2GRAY);
  }
};

inline int stride(const cv::Mat& mat) { return static_cast<int>(mat.step); }

/// Ours, the copy, and the stock element if there is one.
inline Race elements(const std::string& ours, const std::string& stock, const Image& in, const Image& out) {
  Race race{
      element("ours", ours + " backend=host n-threads=1", in, out.caps()), {}, copy_of(in.bytes, out.bytes)};
  if (!stock.empty()) race.peers.push_back(element(stock.substr(0, stock.find(' ')), stock, in, out.caps()));
  return race;
}

/// Ours, beside OpenCV's `filter(from, to, plane)` on each of the first `planes`. Any others are copied.
template <class Filter>
Race beside_opencv(const std::string& ours, const Image& in, int planes, const Filter& filter) {
  const Image out(in.format, in.size);
  Race race = elements(ours, "", in, out);
  race.peers.push_back(library(kOpenCv, out.bytes, [=] {
    for (int p = 0; p < in.planes(); ++p) {
      // Each its own header: OpenCV would take a plane's border from the plane next to it.
      const cv::Mat plane = in.plane(p);
      const cv::Mat from(plane.size(), plane.type(), plane.data, plane.step);
      cv::Mat to = out.plane(p);
      p < planes ? static_cast<void>(filter(from, to, p)) : from.copyTo(to);
    }
  }));
  return race;
}

/// From a plane's samples to the frame's pixels.
inline cv::Matx33d site_of(int plane) {
  return plane == 0 ? cv::Matx33d::eye() : cv::Matx33d(2, 0, 0.5, 0, 2, 0.5, 0, 0, 1);
}

/// Turns a plane of `in` about the frame's centre.
inline cv::Matx23d rotation_of(const Image& in, int plane, double angle) {
  const cv::Matx23d turn = cv::getRotationMatrix2D(cv::Point2f(in.size - cv::Size(1, 1)) / 2, angle, 1);
  const cv::Matx33d forward = cv::Matx32d::eye() * turn + cv::Matx33d::diag({0, 0, 1});
  return (site_of(plane).inv() * forward * site_of(plane)).get_minor<2, 3>(0, 0);
}

inline cv::Scalar black_in(const Image& image, int plane) {
  return !image.is_420() ? cv::Scalar(0, 0, 0, 255) : cv::Scalar::all(plane == 0 ? 16 : 128);
}

/// A filter's size in luma pixels, for a plane.
inline int size_in(int plane, int size) { return plane == 0 ? size : size / 4 * 2 + 1; }

/// The table of `hipcvgamma gamma=1.05`, for luma or for each of R, G and B.
cv::Mat gamma_table(const Image& in);

inline Image mirrored(const Image& in) {
  Image other(in.format, in.size);
  for (int p = 0; p < in.planes(); ++p) cv::flip(in.plane(p), other.plane(p), 1);
  return other;
}

// The sources must outlive the rows.
std::vector<Table> host_tables(const Sources& in);
std::vector<Row> transcoding_rows(const Sources& in);
std::vector<Row> geometry_rows(const Sources& in);
std::vector<Row> filter_rows(const Sources& in);
std::vector<Row> tone_rows(const Sources& in);
std::vector<Row> analytics_rows(const Sources& in);
std::vector<Row> drawing_rows(const Sources& in);
std::vector<Row> tracking_rows(const Sources& in);
std::vector<Row> motion_rows(const Sources& in);

}  // namespace bench

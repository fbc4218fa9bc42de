// Tone and colour, beside OpenCV and the stock elements. The stock elements work in place, so
// everything in their rows does. The other rows write to a new frame.

#include "tests/bench/host/host_rows.hpp"
#include "tests/bench/host/sample_files.hpp"

namespace bench {
namespace {

Race in_place(const std::string& ours, const std::string& stock, const std::string& settings,
              const Image& in) {
  return {element_in_place("ours", ours + settings + " backend=host n-threads=1", in),
          {element_in_place(stock, stock + settings, in)},
          copy_of(in.bytes, in.bytes)};
}

Race gamma(const Image& in) {
  Race race = in_place("hipcvgamma", "gamma", " gamma=1.05", in);
  race.peers.push_back(library_in_place(kOpenCv, in, [table = gamma_table(in)](const Image& frame) {
    cv::LUT(frame.plane(0).reshape(1), table, frame.plane(0).reshape(1));
  }));
  return race;
}

Race linear(const Image& in) {
  const Image out(in.format, in.size);
  Race race = elements("hipcvlinear gain=1.2 offset=-10", "", in, out);
  const auto rgb = std::make_shared<cv::Mat>();
  race.peers.push_back(library(kOpenCv, out.bytes, [=] {
    if (!in.is_420()) return in.bytes.convertTo(out.bytes, -1, 1.2, -10);
    convert_color(in.bytes, *rgb, cv::COLOR_YUV2RGB_I420);
    rgb->convertTo(*rgb, -1, 1.2, -10);
    convert_color(*rgb, out.bytes, cv::COLOR_RGB2YUV_I420);
  }));
  return race;
}

Race balance(const Image& in) {
  return in_place("hipcvbalance", "videobalance", " brightness=0.02 contrast=0.9 saturation=1.2 hue=0.05",
                  in);
}

Race sepia(const Image& in) {
  const cv::Matx34f matrix(0.39F, 0.77F, 0.19F, 0, 0.35F, 0.69F, 0.17F, 0, 0.27F, 0.53F, 0.13F, 0);
  return beside_opencv(
      "hipcvbalance matrix=<0.39,0.77,0.19,0,0.35,0.69,0.17,0,0.27,0.53,0.13,0>", in, 1,
      [=](const cv::Mat& from, cv::Mat& to, int /*plane*/) { cv::transform(from, to, matrix); });
}

/// No library here has lattices. OpenCV's peer is for the same look as three curves.
Race lut(const Image& in, int dimensions) {
  const SampleFile file = SampleFile::cube(dimensions);
  cv::Mat_<cv::Vec3b> table(1, 256);
  for (int i = 0; i < 3 * 256; ++i) {
    table(i % 256)[i / 256] =
        cv::saturate_cast<std::uint8_t>(255 * SampleFile::look(i % 256 / 255.0, i / 256));
  }
  const std::string ours = "hipcvlut location=" + file.quoted();
  Race race = dimensions == 3
                  ? elements(ours, "", in, in)
                  : beside_opencv(ours, in, 1, [=](const cv::Mat& from, cv::Mat& to, int /*plane*/) {
                      cv::LUT(from, table, to);
                    });
  race.ours.run();
  return race;
}

Race threshold(const Image& in, const std::string& method) {
  return beside_opencv(
      "hipcvthreshold method=" + method, in, 1, [=](const cv::Mat& from, cv::Mat& to, int /*plane*/) {
        if (method == "mean") {
          return cv::adaptiveThreshold(from, to, 255, cv::ADAPTIVE_THRESH_MEAN_C, cv::THRESH_BINARY, 11, 2);
        }
        cv::threshold(from, to, 127, 255, method == "otsu" ? cv::THRESH_OTSU : cv::THRESH_BINARY);
      });
}

Race equalize(const Image& in, const std::string& method) {
  const cv::Ptr<cv::CLAHE> clahe = cv::createCLAHE(2);
  return beside_opencv("hipcvequalize method=" + method, in, 1,
                       [=](const cv::Mat& from, cv::Mat& to, int /*plane*/) {
                         method == "clahe" ? clahe->apply(from, to) : cv::equalizeHist(from, to);
                       });
}

}  // namespace

cv::Mat gamma_table(const Image& in) {
  const double black = in.is_420() ? 16 : 0;
  const double range = in.is_420() ? 219 : 255;
  cv::Mat_<std::uint8_t> table(1, 256);
  for (int i = 0; i < 256; ++i) {
    table(i) =
        cv::saturate_cast<std::uint8_t>(black + range * std::pow(std::max(i - black, 0.0) / range, 1 / 1.05));
  }
  return table;
}

std::vector<Row> tone_rows(const Sources& in) {
  return {
      {"Tone: gamma, RGB", kHeadline, [&] { return gamma(in.rgb); }},
      {"Tone: gamma, NV12", {1, true}, [&] { return gamma(in.nv12); }},
      {"Tone: linear, RGB", {1, true}, [&] { return linear(in.rgb); }},
      {"Tone: linear, I420", {1}, [&] { return linear(in.i420); }},
      {"Tone: balance, NV12", {1}, [&] { return balance(in.nv12); }},
      {"Tone: balance, BGRA", {1}, [&] { return balance(in.bgra); }},
      {"Tone: balance by a matrix, RGB", {1}, [&] { return sepia(in.rgb); }},
      {"Tone: 1D LUT, RGB", {1}, [&] { return lut(in.rgb, 1); }},
      {"Tone: 3D LUT of 33, RGB", {}, [&] { return lut(in.rgb, 3); }},
      {"Tone: 3D LUT of 33, NV12", {}, [&] { return lut(in.nv12, 3); }},
      {"Tone: threshold, GRAY8", {1, true}, [&] { return threshold(in.gray, "fixed"); }},
      {"Tone: threshold by Otsu, GRAY8", {1}, [&] { return threshold(in.gray, "otsu"); }},
      {"Tone: threshold by local mean, GRAY8", {1}, [&] { return threshold(in.gray, "mean"); }},
      {"Tone: equalise, GRAY8", {1}, [&] { return equalize(in.gray, "global"); }},
      {"Tone: CLAHE, GRAY8", kHeadline, [&] { return equalize(in.gray, "clahe"); }},
  };
}

}  // namespace bench

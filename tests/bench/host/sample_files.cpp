#include "tests/bench/host/sample_files.hpp"

#include <array>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <sstream>

namespace bench {

SampleFile::SampleFile(const std::string& suffix, const std::string& text)
    : path_(cv::tempfile(suffix.c_str())) {
  std::ofstream(path_) << text;
}

SampleFile::~SampleFile() { static_cast<void>(std::remove(path_.c_str())); }

double SampleFile::look(double value, int channel) { return std::pow(value, 0.8 + 0.2 * channel); }

SampleFile SampleFile::cube(int dimensions) {
  constexpr int kSize = 33;
  std::ostringstream text;
  text << "LUT_" << dimensions << "D_SIZE " << kSize << '\n';
  for (int i = 0; i < (dimensions == 1 ? kSize : kSize * kSize * kSize); ++i) {
    const std::array place =
        dimensions == 1 ? std::array{i, i, i} : std::array{i % kSize, i / kSize % kSize, i / kSize / kSize};
    for (int c = 0; c < 3; ++c) text << look(place[c] / (kSize - 1.0), c) << (c < 2 ? ' ' : '\n');
  }
  return {".cube", text.str()};
}

SampleFile SampleFile::calibration() {
  cv::FileStorage text(".yml", cv::FileStorage::WRITE | cv::FileStorage::MEMORY);
  text << "camera_matrix" << cv::Mat(kCamera) << "distortion_coefficients" << cv::Mat(kDistortion);
  text << "image_size" << kCalibratedSize;
  return {".yml", text.releaseAndGetString()};
}

}  // namespace bench

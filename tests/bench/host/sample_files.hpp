// The files that some elements need. Each is removed with its object.
#pragma once

#include <opencv2/core.hpp>

#include <string>

namespace bench {

class SampleFile {
 public:
  /// Of 33 nodes a side, which hold look().
  static SampleFile cube(int dimensions);
  static double look(double value, int channel);

  /// Of kCamera and kDistortion.
  static SampleFile calibration();
  static inline const cv::Size kCalibratedSize{1920, 1080};
  static inline const cv::Matx33d kCamera{1200, 0, 950, 0, 1200, 550, 0, 0, 1};
  static inline const cv::Matx<double, 5, 1> kDistortion{-0.27, 0.09, 0.002, -0.001, -0.02};

  SampleFile(const SampleFile&) = delete;
  SampleFile& operator=(const SampleFile&) = delete;
  ~SampleFile();

  /// Its path, for a launch line.
  std::string quoted() const { return '"' + path_ + '"'; }

 private:
  SampleFile(const std::string& suffix, const std::string& text);

  std::string path_;
};

}  // namespace bench

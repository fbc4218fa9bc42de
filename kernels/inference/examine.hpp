// Takes one frame through a model: preprocessing, the run, decoding, and the way back to the frame's pixels.
#pragma once

#include "kernels/inference/preprocessor.hpp"
#include "kernels/inference/setup.hpp"
#include "kernels/inference/tiling.hpp"

namespace hipcv::inference {

/// An area to examine: the frame, or one of its detections.
struct Crop {
  Rect area;  ///< It lies inside the frame, and is not empty
  std::vector<Keypoint> landmarks{};
};

/// The outputs for one window, for Task::raw.
struct RawResult {
  int crop;
  Matrix3 to_frame;
  Outputs outputs;
};

struct Examination {
  std::vector<Sighting> sightings;
  std::vector<RawResult> raw;
  bool had_invalid = false;
  bool had_too_many = false;
  bool lacked_landmarks = false;  ///< A face could not be aligned, and its plain box was used
};

/// `frame` is in the memory of the preprocessor's executor. It fails soon after `is_cancelled` returns true.
Result<Examination> examine(const Setup& setup, Preprocessor& preprocessor, const Layout& layout,
                            const Frame& frame, std::span<const Crop> crops,
                            const std::function<bool()>& is_cancelled);

}  // namespace hipcv::inference

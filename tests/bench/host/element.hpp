// Runners on the host: an element in a pipeline, a library's function, and a copy.
#pragma once

#include <opencv2/core.hpp>

#include <string>

#include "tests/bench/host/pipeline.hpp"

namespace bench {

/// A dense frame. The planes of 4:2:0 lie one below the other, as OpenCV has them.
struct Image {
  std::string format;
  cv::Size size;
  cv::Mat bytes;

  /// Of zeros. The format is NV12, I420, GRAY8, RGB or BGRA.
  Image(std::string format, cv::Size size);

  bool is_420() const { return format == "NV12" || format == "I420"; }

  int planes() const { return format == "NV12" ? 2 : format == "I420" ? 3 : 1; }

  /// BT.601, the one matrix that every peer has.
  std::string caps() const;

  cv::Mat plane(int index) const;
  Video video() const;
};

/// Each run pushes `in` through the launch line, and pulls a buffer with `out_caps`.
/// Floats in the output are taken to run from 0 to 1.
Runner element(const std::string& name, const std::string& launch_line, const Image& in,
               const std::string& out_caps);

/// Like element(), but each run gets a writable frame, which is filled from `in` outside the timing.
Runner element_in_place(const std::string& name, const std::string& launch_line, const Image& in);

/// Like element(), but each run first gives `property`, as "element::name", the value of `next_value()`.
Runner changing_element(const std::string& launch_line, const Image& in, const char* property,
                        const std::function<double()>& next_value);

struct Detection {
  cv::Rect box;
  float confidence = 1;
};

/// Before each run a writable frame is given new regions, `detect()`, which is not timed. The run pushes it
/// through the launch line. The output is the pixels; or with `reports_boxes`, the numbers of the boxes that
/// are left.
Runner element_on_regions(const std::string& launch_line, const Image& in, const std::string& out_caps,
                          const std::function<std::vector<Detection>()>& detect, bool reports_boxes = false);

/// Each run pushes a frame into each of these pads of an aggregator, and pulls what it makes of them.
Runner aggregator(const std::string& launch_line, const std::vector<std::pair<std::string, Image>>& inputs);

/// Does the same for a mixer that needs timestamps, and has these output caps. `set_up` sees each sink pad.
Runner video_mixer(const std::string& launch_line, const std::vector<Image>& inputs,
                   const std::string& out_caps, const std::function<void(GstPad* pad, int index)>& set_up);

/// `run` fills `out`. The run that is checked starts from what `out` holds now, so that no peer can pass on
/// the output of another.
Runner library(const std::string& name, const cv::Mat& out, const std::function<void()>& run);

/// `run` changes a frame of its own, which is filled from `in` outside the timing.
Runner library_in_place(const std::string& name, const Image& in,
                        const std::function<void(const Image&)>& run);

/// Floats are taken to run from 0 to 1.
Levels levels_of(const cv::Mat& mat);

Runner copy_of(const cv::Mat& in, const cv::Mat& out);

}  // namespace bench

#include "tests/bench/element.hpp"

#include <gst/check/gstharness.h>
#include <gst/video/gstvideometa.h>

#include <cstring>
#include <memory>
#include <stdexcept>
#include <utility>

#include "gst/base/handle.hpp"

namespace bench {
namespace {

using hipcv::gst::Owned;

std::size_t bytes_of(const cv::Mat& mat) { return mat.total() * mat.elemSize(); }

Levels levels_of(const cv::Mat& mat) {
  Levels levels;
  mat.reshape(1, 1).convertTo(levels, CV_32F, mat.depth() == CV_32F ? 255 : 1);
  return levels;
}

class Pipeline {
 public:
  Pipeline(const std::string& launch_line, const Image& in, const std::string& out_caps)
      : launch_line_(launch_line),
        harness_(gst_harness_new_parse(launch_line.c_str()), gst_harness_teardown) {
    gst_harness_set_caps_str(harness_.get(), in.caps().c_str(), out_caps.c_str());
    GstAllocationParams params;
    gst_allocation_params_init(&params);
    params.align = 63;  // As OpenCV's own
    input.reset(gst_buffer_new_allocate(nullptr, bytes_of(in.bytes), &params));
    gst_buffer_fill(input.get(), 0, in.bytes.data, bytes_of(in.bytes));
  }

  Owned<GstBuffer> pass(GstBuffer* buffer) {
    if (gst_harness_push(harness_.get(), buffer) != GST_FLOW_OK) {
      throw std::runtime_error(launch_line_ + " failed");
    }
    return Owned<GstBuffer>(gst_harness_pull(harness_.get()));
  }

  Owned<GstBuffer> input;

 private:
  std::string launch_line_;
  std::unique_ptr<GstHarness, decltype(&gst_harness_teardown)> harness_;
};

}  // namespace

Image::Image(std::string format, cv::Size size) : format(std::move(format)), size(size) {
  const int channels = this->format == "GRAY8" ? 1 : static_cast<int>(this->format.size());
  bytes = is_420() ? cv::Mat::zeros(size.height * 3 / 2, size.width, CV_8UC1)
                   : cv::Mat::zeros(size, CV_8UC(channels));
}

std::string Image::caps() const {
  return cv::format("video/x-raw,format=%s,width=%d,height=%d,framerate=30/1%s", format.c_str(), size.width,
                    size.height, is_420() ? ",colorimetry=bt601,chroma-site=jpeg" : "");
}

cv::Mat Image::plane(int index) const {
  if (index == 0) return bytes.rowRange(0, size.height);
  return {size / 2, format == "NV12" ? CV_8UC2 : CV_8UC1,
          bytes.data + size.area() + (index - 1) * size.area() / 4};
}

Runner element(const std::string& name, const std::string& launch_line, const Image& in,
               const std::string& out_caps) {
  const auto pipeline = std::make_shared<Pipeline>(launch_line, in, out_caps);
  const auto next = [=] { return pipeline->pass(gst_buffer_ref(pipeline->input.get())); };
  const int type = out_caps.starts_with("other/tensors") ? CV_32F : CV_8U;
  return {name, next, [=] {
            const Owned<GstBuffer> buffer = next();
            const cv::Mat samples(1, static_cast<int>(gst_buffer_get_size(buffer.get())) / CV_ELEM_SIZE(type),
                                  type);
            gst_buffer_extract(buffer.get(), 0, samples.data, bytes_of(samples));
            return levels_of(samples);
          }};
}

Runner element_in_place(const std::string& launch_line, const Image& in,
                        const std::vector<cv::Rect>& regions) {
  const auto pipeline = std::make_shared<Pipeline>(launch_line, in, in.caps());
  for (const cv::Rect& box : regions) {
    gst_buffer_add_video_region_of_interest_meta(pipeline->input.get(), "object", box.x, box.y, box.width,
                                                 box.height);
  }
  return {"ours", [=] { pipeline->input = pipeline->pass(pipeline->input.release()); }, nullptr};
}

Runner library(const std::string& name, const cv::Mat& out, std::function<void()> run) {
  return {name, std::move(run), [=] { return levels_of(out); }};
}

Runner copy_of(const cv::Mat& in, const cv::Mat& out) {
  const cv::Mat from(1, static_cast<int>((bytes_of(in) + bytes_of(out)) / 2), CV_8U, cv::Scalar(1));
  return {"copy", [from, to = from.clone()] { std::memcpy(to.data, from.data, bytes_of(from)); }, nullptr};
}

}  // namespace bench

#include "tests/bench/host/pipeline.hpp"

#include <stdexcept>

namespace bench {

Video Video::as(const std::string& format, int width, int height) const {
  const std::string wanted = "video/x-raw,framerate=30/1,pixel-aspect-ratio=1/1,format=" + format +
                             ",width=" + std::to_string(width) + ",height=" + std::to_string(height);
  return {wanted,
          Owned<GstBuffer>(gst_buffer_copy_deep(Pipeline("hipcvresize", *this, wanted).next().get()))};
}

Pipeline::Pipeline(const std::string& launch_line, const Video& in, const std::string& out_caps)
    : input(gst_buffer_ref(in.buffer.get())),
      launch_line_(launch_line),
      harness_(gst_harness_new_parse(launch_line.c_str()), gst_harness_teardown) {
  if (!out_caps.empty()) gst_harness_set_sink_caps_str(harness_.get(), out_caps.c_str());
  gst_harness_set_live(harness_.get(), FALSE);
  gst_harness_set_src_caps_str(harness_.get(), in.caps.c_str());
}

Owned<GstBuffer> Pipeline::pass(GstBuffer* buffer) {
  Owned<GstBuffer> output(
      gst_harness_push(harness_.get(), buffer) == GST_FLOW_OK ? gst_harness_pull(harness_.get()) : nullptr);
  if (!output) throw std::runtime_error(launch_line_ + " failed");
  return output;
}

Owned<GstBuffer> Pipeline::pass_all(GstBuffer* buffer) {
  if (gst_harness_push(harness_.get(), buffer) != GST_FLOW_OK) {
    throw std::runtime_error(launch_line_ + " failed");
  }
  Owned<GstBuffer> last;
  while (GstBuffer* output = gst_harness_try_pull(harness_.get())) last.reset(output);
  return last;
}

void Pipeline::set(const char* property, double value) {
  gst_child_proxy_set(GST_CHILD_PROXY(harness_->element), property, value, nullptr);
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

}  // namespace bench

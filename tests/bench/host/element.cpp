#include "tests/bench/host/element.hpp"

#include <gst/check/gstharness.h>
#include <gst/video/gstvideometa.h>

#include <cstring>
#include <memory>
#include <stdexcept>
#include <utility>

#include "tests/bench/host/pipeline.hpp"

namespace bench {
namespace {

std::size_t bytes_of(const cv::Mat& mat) { return mat.total() * mat.elemSize(); }

Levels levels_in(GstBuffer* buffer, int type) {
  const cv::Mat samples(1, static_cast<int>(gst_buffer_get_size(buffer)) / CV_ELEM_SIZE(type), type);
  gst_buffer_extract(buffer, 0, samples.data, bytes_of(samples));
  return levels_of(samples);
}

std::function<Levels()> input_of(const Image& in) {
  return [=] { return levels_of(in.bytes); };
}

int type_in(const std::string& caps) { return caps.starts_with("other/tensors") ? CV_32F : CV_8U; }

Owned<GstBuffer> buffer_of(const Image& image) {
  GstAllocationParams params;
  gst_allocation_params_init(&params);
  params.align = 63;  // As OpenCV's own
  Owned<GstBuffer> buffer(gst_buffer_new_allocate(nullptr, bytes_of(image.bytes), &params));
  gst_buffer_fill(buffer.get(), 0, image.bytes.data, bytes_of(image.bytes));
  return buffer;
}

void set_regions(GstBuffer* buffer, const std::vector<Detection>& detections) {
  const auto remove = [](GstBuffer* /*buffer*/, GstMeta** meta, gpointer /*data*/) -> gboolean {
    *meta = nullptr;
    return TRUE;
  };
  gst_buffer_foreach_meta(buffer, remove, nullptr);
  int id = 0;
  for (const auto& [box, confidence] : detections) {
    auto* region =
        gst_buffer_add_video_region_of_interest_meta(buffer, "person", box.x, box.y, box.width, box.height);
    region->id = ++id;
    gst_video_region_of_interest_meta_add_param(
        region, gst_structure_new("detection", "confidence", G_TYPE_DOUBLE, double{confidence}, nullptr));
  }
}

Levels boxes_on(GstBuffer* buffer) {
  Levels numbers;
  gpointer state = nullptr;
  while (GstMeta* meta =
             gst_buffer_iterate_meta_filtered(buffer, &state, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE)) {
    numbers.push_back(static_cast<float>(reinterpret_cast<GstVideoRegionOfInterestMeta*>(meta)->id - 1));
  }
  return numbers;
}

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

Video Image::video() const { return {caps(), buffer_of(*this)}; }

Runner element(const std::string& name, const std::string& launch_line, const Image& in,
               const std::string& out_caps) {
  const auto pipeline = std::make_shared<Pipeline>(launch_line, in.video(), out_caps);
  const auto next = [=] { return pipeline->next(); };
  return {.name = name,
          .run = next,
          .output = [=] { return levels_in(next().get(), type_in(out_caps)); },
          .input = input_of(in)};
}

Runner element_in_place(const std::string& name, const std::string& launch_line, const Image& in) {
  const cv::Mat frame = in.bytes.clone();
  const auto pipeline = std::make_shared<Pipeline>(launch_line, in.video(), in.caps());
  const auto last = std::make_shared<Owned<GstBuffer>>();
  const auto refill = [=] {
    *last = nullptr;
    in.bytes.copyTo(frame);
    pipeline->input.reset(
        gst_buffer_new_wrapped_full({}, frame.data, bytes_of(frame), 0, bytes_of(frame), nullptr, nullptr));
  };
  return {name, [=] { *last = pipeline->pass(pipeline->input.release()); },
          [=] { return levels_in(last->get(), CV_8U); }, refill, input_of(in)};
}

Runner changing_element(const std::string& launch_line, const Image& in, const char* property,
                        const std::function<double()>& next_value) {
  const auto pipeline = std::make_shared<Pipeline>(launch_line, in.video(), in.caps());
  const auto next = [=] {
    pipeline->set(property, next_value());
    return pipeline->next();
  };
  return {.name = "ours",
          .run = next,
          .output = [=] { return levels_in(next().get(), CV_8U); },
          .input = input_of(in)};
}

Runner element_on_regions(const std::string& launch_line, const Image& in, const std::string& out_caps,
                          const std::function<std::vector<Detection>()>& detect, bool reports_boxes) {
  const auto pipeline = std::make_shared<Pipeline>(launch_line, in.video(), out_caps);
  const auto last = std::make_shared<Owned<GstBuffer>>();
  const bool in_place = type_in(out_caps) == CV_8U;
  return {"ours", [=] { *last = in_place ? pipeline->pass(pipeline->input.release()) : pipeline->next(); },
          [=] { return reports_boxes ? boxes_on(last->get()) : levels_in(last->get(), type_in(out_caps)); },
          [=] {
            if (!pipeline->input) pipeline->input = std::move(*last);
            *last = nullptr;
            set_regions(pipeline->input.get(), detect());
          }};
}

Runner aggregator(const std::string& launch_line, const std::vector<std::pair<std::string, Image>>& inputs) {
  const Owned<GstElement> element(
      GST_ELEMENT(gst_object_ref_sink(gst_parse_launch(launch_line.c_str(), nullptr))));
  std::vector<std::pair<std::shared_ptr<GstHarness>, std::shared_ptr<GstBuffer>>> feeds;
  for (const auto& [pad, image] : inputs) {
    GstHarness* harness =
        gst_harness_new_with_element(element.get(), pad.c_str(), feeds.empty() ? "src" : nullptr);
    gst_harness_set_live(harness, FALSE);
    gst_harness_set_src_caps_str(harness, image.caps().c_str());
    feeds.emplace_back(std::shared_ptr<GstHarness>(harness, gst_harness_teardown), buffer_of(image));
  }
  const auto next = [=] {
    for (const auto& [harness, buffer] : feeds) gst_harness_push(harness.get(), gst_buffer_ref(buffer.get()));
    Owned<GstBuffer> output(gst_harness_pull(feeds[0].first.get()));
    if (!output) throw std::runtime_error(launch_line + " failed");
    return output;
  };
  return {.name = "ours",
          .run = next,
          .output = [=] { return levels_in(next().get(), CV_8U); },
          .input = input_of(inputs.front().second)};
}

Runner video_mixer(const std::string& launch_line, const std::vector<Image>& inputs,
                   const std::string& out_caps, const std::function<void(GstPad* pad, int index)>& set_up) {
  const Owned<GstElement> element(
      GST_ELEMENT(gst_object_ref_sink(gst_parse_launch(launch_line.c_str(), nullptr))));
  // Each input has two buffers in turn. One that came again would be taken for a still picture.
  std::vector<std::pair<std::shared_ptr<GstHarness>, std::array<std::shared_ptr<GstBuffer>, 2>>> feeds;
  for (const Image& image : inputs) {
    const int index = static_cast<int>(feeds.size());
    GstHarness* harness = gst_harness_new_with_element(element.get(), cv::format("sink_%d", index).c_str(),
                                                       index == 0 ? "src" : nullptr);
    if (index == 0) gst_harness_set_sink_caps_str(harness, out_caps.c_str());
    set_up(GST_PAD_PEER(harness->srcpad), index);
    gst_harness_set_live(harness, FALSE);
    gst_harness_set_src_caps_str(harness, image.caps().c_str());
    feeds.push_back({{harness, gst_harness_teardown}, {buffer_of(image), buffer_of(image)}});
  }
  const auto next = [=, frames = std::make_shared<guint64>()] {
    const guint64 number = (*frames)++;
    for (const auto& [harness, buffers] : feeds) {
      GstBuffer* frame = gst_buffer_copy(buffers[number % 2].get());
      frame->pts = gst_util_uint64_scale(number, GST_SECOND, 30);
      frame->duration = gst_util_uint64_scale(number + 1, GST_SECOND, 30) - frame->pts;
      gst_harness_push(harness.get(), frame);
    }
    Owned<GstBuffer> output(gst_harness_pull(feeds[0].first.get()));
    if (!output) throw std::runtime_error(launch_line + " failed");
    return output;
  };
  const std::string name = launch_line.substr(0, launch_line.find(' '));
  return {name.starts_with("hipcv") ? "ours" : name, next, [=] { return levels_in(next().get(), CV_8U); }};
}

Runner library(const std::string& name, const cv::Mat& out, const std::function<void()>& run) {
  return {name, run, [=, before = out.clone()] {
            before.copyTo(out);
            run();
            return levels_of(out);
          }};
}

Runner library_in_place(const std::string& name, const Image& in,
                        const std::function<void(const Image&)>& run) {
  const Image frame(in.format, in.size);
  return {name, [=] { run(frame); }, [=] { return levels_of(frame.bytes); },
          [=] { in.bytes.copyTo(frame.bytes); }};
}

Levels levels_of(const cv::Mat& mat) {
  Levels levels;
  mat.reshape(1, 1).convertTo(levels, CV_32F, mat.depth() == CV_32F ? 255 : 1);
  return levels;
}

Runner copy_of(const cv::Mat& in, const cv::Mat& out) {
  const cv::Mat from(1, static_cast<int>((bytes_of(in) + bytes_of(out)) / 2), CV_8U, cv::Scalar(1));
  return {"copy", [from, to = from.clone()] { std::memcpy(to.data, from.data, bytes_of(from)); }, nullptr};
}

}  // namespace bench

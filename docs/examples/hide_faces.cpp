// hide_faces IN OUT.mp4
//
// Runs OpenCV's face detector on a small grey tensor, and hides what it finds on the full-size frame.
// It prints each box as: frame x y width height.
#include <gst/app/app.h>
#include <gst/video/video.h>

#include <cstdio>
#include <memory>
#include <opencv2/objdetect.hpp>
#include <stdexcept>

namespace {

constexpr int kSide = 960;
constexpr const char* kModel = "/usr/share/opencv4/haarcascades/haarcascade_frontalface_alt2.xml";
constexpr const char* kLine =
    "filesrc name=in ! decodebin ! tee name=t ! queue ! appsink name=frames sync=false async=false "
    "max-buffers=2 "
    "t. ! queue ! hipcvtensor width=960 height=960 fit=letterbox order=gray type=uint8 "
    "! appsink name=tensors sync=false async=false max-buffers=2 "
    "appsrc name=boxed format=time ! hipcvredact name=redact hold=60 margin=0.3 ! hipcvconvert "
    "! x264enc speed-preset=veryfast ! mp4mux ! filesink name=out async=false";

using Sample = std::unique_ptr<GstSample, decltype(&gst_sample_unref)>;

/// It takes the message, which may be null.
void throw_if_error(GstMessage* message) {
  if (message == nullptr) return;
  GError* error = nullptr;
  gchar* detail = nullptr;
  if (GST_MESSAGE_TYPE(message) == GST_MESSAGE_ERROR) gst_message_parse_error(message, &error, &detail);
  gst_message_unref(message);
  if (error != nullptr) throw std::runtime_error(g_strjoin("\n", error->message, detail, nullptr));
}

/// Null at the end.
Sample pull(GstAppSink* sink, GstBus* bus) {
  GstSample* sample = nullptr;
  while (sample == nullptr && !gst_app_sink_is_eos(sink)) {
    sample = gst_app_sink_try_pull_sample(sink, GST_SECOND / 10);
    throw_if_error(gst_bus_pop_filtered(bus, GST_MESSAGE_ERROR));
  }
  return {sample, gst_sample_unref};
}

std::vector<cv::Rect> detect(cv::CascadeClassifier& model, GstBuffer* tensor) {
  GstMapInfo map;
  if (!gst_buffer_map(tensor, &map, GST_MAP_READ)) throw std::runtime_error("a tensor cannot be read");
  std::vector<cv::Rect> faces;
  model.detectMultiScale(cv::Mat(kSide, kSide, CV_8UC1, map.data), faces, 1.1, 1, 0, {30, 30});
  gst_buffer_unmap(tensor, &map);
  return faces;
}

cv::Rect box_on_frame(const cv::Rect& box, GstBuffer* tensor) {
  const GstStructure* geometry =
      gst_custom_meta_get_structure(gst_buffer_get_custom_meta(tensor, "HipCvGeometryMeta"));
  const GValue* numbers = gst_structure_get_value(geometry, "input-matrix");
  cv::Matx23d matrix;
  for (int i = 0; i < 6; ++i) matrix.val[i] = g_value_get_double(gst_value_array_get_value(numbers, i));
  cv::Rect frame;
  gst_structure_get(geometry, "input-width", G_TYPE_INT, &frame.width, "input-height", G_TYPE_INT,
                    &frame.height, nullptr);
  const cv::Vec2d start = matrix * cv::Vec3d(box.x, box.y, 1);
  const cv::Vec2d end = matrix * cv::Vec3d(box.br().x, box.br().y, 1);
  return frame &
         cv::Rect(cv::Point(cvFloor(start[0]), cvFloor(start[1])), cv::Point(cvCeil(end[0]), cvCeil(end[1])));
}

void run(GstElement* pipeline, const char* in, const char* out) {
  cv::CascadeClassifier model(kModel);
  if (model.empty()) throw std::runtime_error("the detector's model is missing: install opencv-data");
  const auto child = [&](const char* name) {
    GstElement* element = gst_bin_get_by_name(GST_BIN(pipeline), name);
    gst_object_unref(element);  // The pipeline keeps it
    return element;
  };
  g_object_set(child("in"), "location", in, nullptr);
  g_object_set(child("out"), "location", out, nullptr);
  GstBus* bus = GST_ELEMENT_BUS(pipeline);
  GstAppSrc* boxed = GST_APP_SRC(child("boxed"));
  gst_element_set_state(pipeline, GST_STATE_PLAYING);
  throw_if_error(gst_bus_pop_filtered(bus, GST_MESSAGE_ERROR));

  for (int number = 0;; ++number) {
    const Sample frame = pull(GST_APP_SINK(child("frames")), bus);
    const Sample sample = pull(GST_APP_SINK(child("tensors")), bus);
    if (!frame || !sample) break;
    GstBuffer* tensor = gst_sample_get_buffer(sample.get());

    // Metas need a buffer that nobody else holds. The pixels are not copied.
    GstBuffer* buffer = gst_buffer_copy(gst_sample_get_buffer(frame.get()));
    for (const cv::Rect& face : detect(model, tensor)) {
      const cv::Rect box = box_on_frame(face, tensor);
      gst_buffer_add_video_region_of_interest_meta(buffer, "face", box.x, box.y, box.width, box.height);
      std::printf("%d %d %d %d %d\n", number, box.x, box.y, box.width, box.height);
    }
    gst_app_src_set_caps(boxed, gst_sample_get_caps(frame.get()));
    gst_app_src_push_buffer(boxed, buffer);

    // Any property can change while playing.
    if (number == 5) gst_util_set_object_arg(G_OBJECT(child("redact")), "method", "fill");
  }
  gst_app_src_end_of_stream(boxed);
  throw_if_error(gst_bus_timed_pop_filtered(
      bus, GST_CLOCK_TIME_NONE, static_cast<GstMessageType>(GST_MESSAGE_EOS | GST_MESSAGE_ERROR)));
}

}  // namespace

int main(int argc, char** argv) try {
  gst_init(&argc, &argv);
  if (argc != 3) throw std::runtime_error("usage: hide_faces IN OUT.mp4");
  GError* error = nullptr;
  GstElement* pipeline = gst_parse_launch(kLine, &error);
  if (error != nullptr) throw std::runtime_error(error->message);
  run(pipeline, argv[1], argv[2]);
  gst_element_set_state(pipeline, GST_STATE_NULL);
  gst_object_unref(pipeline);
} catch (const std::exception& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 1;
}

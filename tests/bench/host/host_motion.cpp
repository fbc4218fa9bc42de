// Motion detection, beside OpenCV's MOG2 and connected components on a copy of the same size.
#include <gst/video/gstvideometa.h>
#include <opencv2/video/background_segm.hpp>

#include "kernels/analysis/motion/motion.hpp"
#include "tests/bench/host/host_rows.hpp"

namespace bench {
namespace {

constexpr int kSceneFrames = 16;

/// A still picture with a camera's noise. Six chequered squares cross it, and are each in a new place in
/// every frame.
std::vector<Image> moving_scene(const Image& still) {
  std::vector<Image> frames;
  cv::RNG random(1);
  for (int number = 0; number < kSceneFrames; ++number) {
    cv::Mat noise(still.bytes.size(), CV_16SC(still.bytes.channels()));
    random.fill(noise, cv::RNG::NORMAL, 0, 3);
    Image& frame = frames.emplace_back(still.format, still.size);
    cv::add(still.bytes, noise, frame.bytes, cv::noArray(), CV_8U);
    for (int object = 0; object < 6; ++object) {
      for (int check = 0; check < 24 * 24; ++check) {
        const cv::Rect place(64 + 112 * ((number + 3 * object) % kSceneFrames) + 4 * (check % 24),
                             48 + 160 * object + 4 * (check / 24), 4, 4);
        frame.bytes(place) = cv::Scalar::all((check + check / 24) % 2 == 0 ? 0 : 255);
      }
    }
  }
  return frames;
}

/// Each run calls `detect` for the next frame of the scene. The output is the edges of the boxes in its first
/// frame, once the background has had time to settle.
Runner on_scene(const std::string& name, const std::function<std::vector<cv::Rect>(int frame)>& detect) {
  const auto count = std::make_shared<int>(0);
  const auto next = [=] { return detect((*count)++ % kSceneFrames); };
  const auto edges = [=] {
    while (*count < 20 * kSceneFrames || *count % kSceneFrames != 0) next();
    std::vector<cv::Rect> boxes = next();
    std::ranges::sort(boxes, {}, &cv::Rect::y);
    Levels levels;
    for (const cv::Rect& box : boxes) {
      for (const int edge : {box.x, box.y, box.br().x, box.br().y}) {
        levels.push_back(static_cast<float>(edge));
      }
    }
    return levels;
  };
  edges();
  return {name, next, edges};
}

Runner our_motion(const std::vector<Image>& scene) {
  const auto frames = std::make_shared<std::vector<Video>>();
  for (const Image& frame : scene) frames->push_back(frame.video());
  const auto pipeline = std::make_shared<Pipeline>("hipcvmotion backend=host n-threads=1", frames->front());
  return on_scene("ours", [=](int frame) {
    const Owned<GstBuffer> output = pipeline->pass(gst_buffer_ref((*frames)[frame].buffer.get()));
    std::vector<cv::Rect> boxes;
    gpointer state = nullptr;
    while (GstMeta* meta = gst_buffer_iterate_meta_filtered(output.get(), &state,
                                                            GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE)) {
      const auto* region = reinterpret_cast<GstVideoRegionOfInterestMeta*>(meta);
      boxes.emplace_back(region->x, region->y, region->w, region->h);
    }
    return boxes;
  });
}

/// MOG2 gets its best case: one channel, no search for shadows, and no cleaning of its mask.
Runner mog2(const std::vector<Image>& scene) {
  const hipcv::Size size = hipcv::motion::working_size({kFullHd.width, kFullHd.height});
  const int scale = kFullHd.width / size.width;
  const cv::Ptr<cv::BackgroundSubtractor> model = cv::createBackgroundSubtractorMOG2(150, 16, false);
  const auto scratch = std::make_shared<std::array<cv::Mat, 6>>();
  return on_scene(kOpenCv, [=](int frame) {
    auto& [small, gray, moving, labels, stats, centres] = *scratch;
    cv::resize(scene[frame].plane(0), small, {size.width, size.height}, 0, 0, cv::INTER_AREA);
    if (small.channels() == 3) cv::cvtColor(small, gray, cv::COLOR_RGB2GRAY);
    model->apply(small.channels() == 3 ? gray : small, moving);
    const int count = cv::connectedComponentsWithStats(moving, labels, stats, centres, 8, CV_16U);
    std::vector<cv::Rect> boxes;
    for (int label = 1; label < count; ++label) {
      const int* area = stats.ptr<int>(label);
      if (area[cv::CC_STAT_AREA] * scale * scale < hipcv::motion::Params().min_area) continue;
      boxes.emplace_back(scale * area[cv::CC_STAT_LEFT], scale * area[cv::CC_STAT_TOP],
                         scale * area[cv::CC_STAT_WIDTH], scale * area[cv::CC_STAT_HEIGHT]);
    }
    return boxes;
  });
}

Race motion_race(const Image& still) {
  const std::vector<Image> scene = moving_scene(still);
  return {our_motion(scene), {mog2(scene)}, copy_of(still.plane(0), cv::Mat(1, 1, CV_8U))};
}

}  // namespace

std::vector<Row> motion_rows(const Sources& in) {
  return {{"Motion, NV12", {3}, [&] { return motion_race(in.nv12); }},
          {"Motion, RGB", {3}, [&] { return motion_race(in.rgb); }}};
}

}  // namespace bench

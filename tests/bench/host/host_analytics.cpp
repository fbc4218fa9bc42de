// Detections and several inputs, beside OpenCV and libyuv.
#include <gst/gst.h>
#include <libyuv.h>
#include <opencv2/dnn.hpp>

#include <chrono>

#include "gst/base/object/handle.hpp"
#include "kernels/analysis/nms/nms.hpp"
#include "tests/bench/host/host_rows.hpp"

namespace bench {
namespace {

const std::string kOnOneThread = " backend=host n-threads=1";
constexpr int kCrops = 16;

std::vector<Detection> ten_boxes() {
  std::vector<Detection> boxes(10);
  for (int i = 0; i < 10; ++i) {
    boxes[i] = {{20 + 116 * i, 30 + 56 * i, 100, 100}, 0.5F + 0.04F * static_cast<float>(i)};
  }
  return boxes;
}

/// The mean time that one thread takes to decode a frame of the footage, in microseconds.
double decoding_time() {
  using Clock = std::chrono::steady_clock;
  Clock::duration best = Clock::duration::max();
  for (int round = 0; round < 3; ++round) {
    const hipcv::gst::Owned<GstElement> pipeline(gst_parse_launch(
        "filesrc location=/usr/share/forensics-samples/original-files/movie1/VID_20191220_170832.mp4 ! "
        "qtdemux ! "
        "video/x-h264 ! avdec_h264 max-threads=1 ! fakesink name=sink",
        nullptr));
    gst_element_set_state(pipeline.get(), GST_STATE_PAUSED);
    gst_element_get_state(pipeline.get(), nullptr, nullptr, GST_CLOCK_TIME_NONE);
    const Clock::time_point start = Clock::now();
    gst_element_set_state(pipeline.get(), GST_STATE_PLAYING);
    gst_message_unref(gst_bus_poll(GST_ELEMENT_BUS(pipeline.get()),
                                   static_cast<GstMessageType>(GST_MESSAGE_EOS | GST_MESSAGE_ERROR),
                                   GST_CLOCK_TIME_NONE));
    const Clock::duration taken = Clock::now() - start;
    GstStructure* stats = nullptr;
    g_object_get(hipcv::gst::Owned<GstElement>(gst_bin_get_by_name(GST_BIN(pipeline.get()), "sink")).get(),
                 "stats", &stats, nullptr);
    guint64 frames = 0;
    gst_structure_get_uint64(hipcv::gst::Owned<GstStructure>(stats).get(), "rendered", &frames);
    gst_element_set_state(pipeline.get(), GST_STATE_NULL);
    if (frames == 0) throw std::runtime_error("the footage could not be decoded");
    best = std::min(best, taken / static_cast<int>(frames));
  }
  return std::chrono::duration<double, std::micro>(best).count();
}

Race on_ten_boxes(const std::string& element, const Image& in, bool beside_decoding) {
  Race race{
      element_on_regions(element + kOnOneThread, in, in.caps(), ten_boxes), {}, copy_of(in.bytes, in.bytes)};
  if (!beside_decoding) return race;
  race.decoding = decoding_time();
  race.ours.set_up = [set_up = race.ours.set_up, copy = race.copy.run] {
    set_up();
    copy();  // Which empties the core's own caches, as decoding would
  };
  return race;
}

Runner bare_suppression(const std::vector<Detection>& detections) {
  std::vector<hipcv::nms::Candidate> candidates(detections.size());
  std::ranges::transform(detections, candidates.begin(), [](const Detection& one) {
    return hipcv::nms::Candidate{{one.box.x, one.box.y, one.box.width, one.box.height}, one.confidence};
  });
  const auto run = [=] { return hipcv::nms::suppress({}, candidates); };
  const auto numbers = [=] {
    const std::vector<bool> stays = run();
    Levels kept;
    for (std::size_t i = 0; i < stays.size(); ++i) {
      if (stays[i]) kept.push_back(static_cast<float>(i));
    }
    return kept;
  };
  return {"ours", run, numbers};
}

/// With `objects`, the boxes crowd round that many places, as a detector's do. With none they lie anywhere.
Race suppression(int objects, bool as_element = true) {
  cv::RNG random(1);
  const auto anywhere = [&] {
    return cv::Rect(random.uniform(20, 1700), random.uniform(20, 860), random.uniform(20, 200),
                    random.uniform(20, 200));
  };
  std::vector<cv::Rect> boxes(10000);
  std::vector<float> scores(boxes.size());
  std::vector<Detection> detections;
  for (int i = 0; i < std::ssize(boxes); ++i) {
    const auto jitter = [&] { return random.uniform(-8, 9); };
    boxes[i] = objects == 0 || i < objects
                   ? anywhere()
                   : boxes[i % objects] + cv::Point(jitter(), jitter()) + cv::Size(jitter(), jitter());
    scores[i] = random.uniform(0.01F, 1.0F);
    detections.push_back({boxes[i], scores[i]});
  }
  const Image tiny("GRAY8", {16, 16});
  const auto kept = std::make_shared<std::vector<int>>();
  const auto in_order = [=] {
    std::ranges::sort(*kept);
    return Levels(kept->begin(), kept->end());
  };
  return {as_element ? element_on_regions(
                           "hipcvnms", tiny, tiny.caps(), [=] { return detections; }, true)
                     : bare_suppression(detections),
          {{kOpenCv, [=] { cv::dnn::NMSBoxes(boxes, scores, 0, 0.5, *kept); }, in_order}},
          copy_of(tiny.bytes, tiny.bytes)};
}

std::vector<Detection> crop_boxes(int turn) {
  std::vector<Detection> found(kCrops);
  for (int i = 0; i < kCrops; ++i) found[i].box = {100 * i, 40 * i, 120 + 2 * (turn % 40), 260 + 8 * i};
  return found;
}

/// Counts the runner's turns in `turn`. The run that is checked is that of the first turn.
Runner counting_turns(Runner runner, const std::shared_ptr<int>& turn) {
  runner.output = [=] {
    *turn = 0;
    runner.set_up();
    runner.run();
    return runner.output();
  };
  runner.set_up = [=, set_up = runner.set_up] {
    ++*turn;
    set_up();
  };
  return runner;
}

/// The boxes change size with every frame, so nothing that was planned is used again.
Race crops(const Image& in) {
  constexpr int kSide = 224;
  const auto our_turn = std::make_shared<int>();
  const auto their_turn = std::make_shared<int>();
  const Runner ours = element_on_regions("hipcvtensor roi-label=* width=224 height=224" + kOnOneThread, in,
                                         "other/tensors", [=] { return crop_boxes(*our_turn); });
  const cv::Mat tensor = cv::Mat::zeros(kCrops * 3 * kSide, kSide, CV_32FC1);
  cv::Mat rgb;
  cv::Mat resized;
  std::array<cv::Mat, 3> planes;
  const auto in_turn = [=]() mutable {
    int row = 0;
    for (const auto& [box, confidence] : crop_boxes(*their_turn)) {
      cv::cvtColorTwoPlane(in.plane(0)(box), in.plane(1)(cv::Rect(box.tl() / 2, box.size() / 2)), rgb,
                           cv::COLOR_YUV2RGB_NV12);
      cv::resize(rgb, resized, {kSide, kSide});
      cv::split(resized, planes.data());
      for (const cv::Mat& plane : planes) {
        plane.convertTo(tensor.rowRange(row, row + kSide), CV_32F, 1.0 / 255);
        row += kSide;
      }
    }
  };
  return {counting_turns(ours, our_turn),
          {counting_turns(library(kOpenCv, tensor, in_turn), their_turn)},
          copy_of(cv::Mat(), tensor)};
}

/// Every channel's counts, from the meta of hipcvhistogram.
Levels counts_on(GstBuffer* buffer) {
  GstCustomMeta* meta = gst_buffer_get_custom_meta(buffer, "HipCvHistogramMeta");
  if (meta == nullptr) return {};
  const GValue* channels = gst_structure_get_value(gst_custom_meta_get_structure(meta), "channels");
  Levels all;
  for (guint c = 0; c < gst_value_array_get_size(channels); ++c) {
    const GValue* counts =
        gst_structure_get_value(gst_value_get_structure(gst_value_array_get_value(channels, c)), "counts");
    for (guint bin = 0; bin < gst_value_array_get_size(counts); ++bin) {
      all.push_back(static_cast<float>(g_value_get_uint(gst_value_array_get_value(counts, bin))));
    }
  }
  return all;
}

Race histogram(const Image& in) {
  const auto pipeline = std::make_shared<Pipeline>("hipcvhistogram" + kOnOneThread, in.video(), in.caps());
  const auto counts = std::make_shared<std::vector<cv::Mat>>(in.bytes.channels());
  const auto count = [=] {
    for (int c = 0; c < in.bytes.channels(); ++c) {
      cv::calcHist(std::vector{in.bytes}, {c}, cv::noArray(), (*counts)[c], {256}, {0, 256});
    }
  };
  const auto their_counts = [=] {
    Levels all;
    for (const cv::Mat& one : *counts) all.insert(all.end(), one.begin<float>(), one.end<float>());
    return all;
  };
  return {{"ours", [=] { pipeline->next(); }, [=] { return counts_on(pipeline->next().get()); }},
          {{kOpenCv, count, their_counts}},
          copy_of(in.bytes, in.bytes)};
}

Race combine(const Image& in) {
  const Image other = mirrored(in);
  const Image out(in.format, in.size);
  return {aggregator("hipcvcombine operation=absdiff" + kOnOneThread, {{"sink_0", in}, {"sink_1", other}}),
          {library(kOpenCv, out.bytes, [=] { cv::absdiff(in.bytes, other.bytes, out.bytes); })},
          copy_of(cv::repeat(in.bytes, 2, 1), out.bytes)};
}

/// The peers are given their weights ready for each plane: OpenCV as floats, and libyuv as a byte for each
/// sample.
Race composite(const Image& in, const Image& mask) {
  const Image other = mirrored(in);
  const Image out(in.format, in.size);
  std::vector<std::array<cv::Mat, 2>> weights(in.is_420() ? 2 : 1);
  std::vector<cv::Mat> alphas(weights.size());
  for (int p = 0; p < std::ssize(weights); ++p) {
    cv::Mat sized;
    cv::resize(mask.bytes, sized, in.plane(p).size(), 0, 0, cv::INTER_AREA);
    sized.convertTo(weights[p][0], CV_32F, 1.0 / 255);
    weights[p][1] = 1 - weights[p][0];
    cv::merge(std::vector<cv::Mat>(in.plane(p).channels(), sized), alphas[p]);
  }
  const auto blend = [=] {
    for (int p = 0; p < std::ssize(weights); ++p) {
      cv::blendLinear(other.plane(p), in.plane(p), weights[p][0], weights[p][1], out.plane(p));
    }
  };
  const auto blend_bytes = [=] {
    for (int p = 0; p < std::ssize(alphas); ++p) {
      const int width = stride(alphas[p]);
      libyuv::BlendPlane(other.plane(p).data, width, in.plane(p).data, width, alphas[p].data, width,
                         out.plane(p).data, width, width, alphas[p].rows);
    }
  };
  return {aggregator("hipcvcomposite" + kOnOneThread,
                     {{"background", in}, {"foreground", other}, {"mask", mask}}),
          {library(kOpenCv, out.bytes, blend), library("libyuv", out.bytes, blend_bytes)},
          copy_of(cv::repeat(in.bytes, 2, 1), out.bytes)};
}

}  // namespace

std::vector<Row> analytics_rows(const Sources& in) {
  return {
      {"Ten boxes with labels, NV12",
       {.share_of_decoding = 0.02},
       [&] { return on_ten_boxes("hipcvboxes", in.nv12, true); }},
      {"Ten boxes with labels, 720p NV12",
       {},
       [&] { return on_ten_boxes("hipcvboxes", {"NV12", {1280, 720}}, false); }},
      {"Ten boxes with labels, 2160p NV12",
       {},
       [&] { return on_ten_boxes("hipcvboxes", {"NV12", {3840, 2160}}, false); }},
      {"Ten boxes pixelated, NV12",
       {.share_of_decoding = 0.02},
       [&] { return on_ten_boxes("hipcvredact", in.nv12, true); }},
      {"Ten boxes blurred, NV12", {}, [&] { return on_ten_boxes("hipcvredact method=blur", in.nv12, true); }},
      {"All but ten boxes blurred, NV12",
       {},
       [&] { return on_ten_boxes("hipcvredact method=blur invert=true", in.nv12, false); }},
      {"Suppress 10,000 scattered boxes", {10}, [] { return suppression(0); }},
      {"Suppress 10,000 boxes on 100 objects", {10}, [] { return suppression(100); }},
      {"Suppress 10,000 boxes on 100 objects, with no metas", {10}, [] { return suppression(100, false); }},
      {"Sixteen crops of NV12 to 224×224 float tensors", {3}, [&] { return crops(in.nv12); }},
      {"Histogram, RGB", {1}, [&] { return histogram(in.rgb); }},
      {"Combine by absolute difference, RGB", {1, true}, [&] { return combine(in.rgb); }},
      {"Composite through a mask, RGB", {1}, [&] { return composite(in.rgb, in.gray); }},
      {"Composite through a mask, NV12", {1}, [&] { return composite(in.nv12, in.gray); }},
  };
}

}  // namespace bench

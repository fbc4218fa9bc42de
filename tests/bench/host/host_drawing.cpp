// Strokes and masks, beside OpenCV: ours are the kernels, with the work that prepares each frame's data.
// Layouts, beside the stock elements.
#include <gst/video/video.h>
#include <libyuv.h>

#include "tests/bench/drawing_scenes.hpp"
#include "tests/bench/host/host_rows.hpp"

namespace bench {
namespace {

/// A copy of an image, as a frame for our kernels.
struct Sheet {
  Image image;
  hipcv::Layout layout;
  hipcv::Frame frame;

  explicit Sheet(const Image& in)
      : image(in.format, in.size),
        layout(in.is_420() ? hipcv::Layout{hipcv::Format::nv12, in.size.width, in.size.height, hipcv::kBt601,
                                           hipcv::Range::limited}
                           : hipcv::Layout{hipcv::Format::rgb, in.size.width, in.size.height}),
        frame(hipcv::dense_frame(layout, image.bytes.data)) {
    in.bytes.copyTo(image.bytes);
  }
};

template <class Kernel>
Kernel planned(const hipcv::Result<Kernel>& kernel) {
  if (!kernel) throw std::runtime_error(kernel.error().message);
  return *kernel;
}

Runner painting(const Image& in, const hipcv::boxes::Scene& scene) {
  const Sheet sheet(in);
  const auto painter = planned(hipcv::boxes::plan(sheet.layout, {.threads = 1}));
  const auto builder = std::make_shared<hipcv::boxes::DrawingBuilder>(sheet.layout);
  Runner ours = library("ours", sheet.image.bytes, [=] {
    static_cast<void>(painter->run(sheet.frame, sheet.frame, builder->build(scene)));
  });
  ours.input = [=] { return levels_of(in.bytes); };
  return ours;
}

Race strokes(const Image& in) {
  const hipcv::boxes::Scene scene = spread_strokes(100, {in.size.width, in.size.height});
  const Image out = Sheet(in).image;
  const auto lines = [=] {
    for (int p = 0; p < (in.is_420() ? 2 : 1); ++p) {
      const cv::Scalar white = cv::Scalar::all(!in.is_420() ? 255 : p == 0 ? 235 : 128);
      const auto at = [](hipcv::Point point) {
        return cv::Point(static_cast<int>(point.x), static_cast<int>(point.y));
      };
      for (const hipcv::boxes::Stroke& stroke : scene.strokes) {
        // OpenCV's smooth lines are a pixel wider than their thickness. `p` is also the fractional bits.
        cv::line(out.plane(p), at(stroke.from), at(stroke.to), white, 2 - p, cv::LINE_AA, p);
      }
    }
  };
  return {painting(in, scene), {library(kOpenCv, out.bytes, lines)}, copy_of(in.bytes, in.bytes)};
}

Race tinted_mask(const Image& in) {
  const hipcv::Mask mask = portrait_mask({in.size.width, in.size.height});
  return {painting(in, {.tints = {{mask, {0x662f8cff}}}}), {}, copy_of(in.bytes, in.bytes)};
}

/// The peer takes the same steps: OpenCV shrinks the frame to the cells and enlarges those and the mask, and
/// libyuv blends. OpenCV has no B-spline, so its cubic filter passes through the B-spline's values at the
/// cells.
Race masked_blur(const Image& in, bool invert) {
  const Sheet from(in);
  const Sheet to(in);
  const hipcv::Mask mask = portrait_mask(from.layout.size());
  const auto redactor = planned(hipcv::redact::plan(from.layout, {.threads = 1}));
  const auto ours = [=] {
    static_cast<void>(redactor->run(from.frame, to.frame, blur_by_mask(mask, invert, from.layout)));
  };
  Race race{library("ours", to.image.bytes, ours), {}, copy_of(in.bytes, in.bytes)};
  if (!invert) return race;

  const cv::Mat grey = cv::Mat(mask.coverage, true).reshape(1, mask.size.height);
  const cv::Matx13f spline(1.0F / 6, 4.0F / 6, 1.0F / 6);
  std::array<std::array<cv::Mat, 4>, 2> steps;
  const auto theirs = [=]() mutable {
    for (int p = 0; p < in.planes(); ++p) {
      auto& [cells, blurred, small, person] = steps[p];
      const cv::Mat plane = in.plane(p);
      cv::resize(plane, cells, {16, 9}, 0, 0, cv::INTER_AREA);
      cv::sepFilter2D(cells, cells, -1, spline, spline, {-1, -1}, 0, cv::BORDER_REPLICATE);
      cv::resize(cells, blurred, plane.size(), 0, 0, cv::INTER_CUBIC);
      cv::merge(std::vector<cv::Mat>(plane.channels(), grey), small);
      cv::resize(small, person, plane.size());
      const int width = stride(plane);
      libyuv::BlendPlane(plane.data, width, blurred.data, width, person.data, width, to.image.plane(p).data,
                         width, width, plane.rows);
    }
  };
  race.ours.input = [=] { return levels_of(in.bytes); };
  race.peers.push_back(library(kOpenCv + "+libyuv", to.image.bytes, theirs));
  return race;
}

Image shrunk(const Image& in, cv::Size size) {
  Image small(in.format, size);
  for (int p = 0; p < in.planes(); ++p) {
    cv::resize(in.plane(p), small.plane(p), small.plane(p).size(), 0, 0, cv::INTER_AREA);
  }
  return small;
}

/// compositor's scaler is a cubic that widens as it shrinks, like ours. With a `name`, the pictures are
/// decorated, and there is no peer.
Race grid_of_nine(const Image& in, const std::string& name = "") {
  const std::vector inputs(9, shrunk(in, {1280, 720}));
  const auto ours = [&](GstPad* pad, int /*index*/) {
    if (name.empty()) return;
    g_object_set(pad, "corner-radius", 16, "border-width", 2, "label", name.c_str(), nullptr);
  };
  const auto theirs = [](GstPad* pad, int index) {
    const Owned<GstStructure> scaler(gst_structure_from_string(
        "GstVideoConverter,GstVideoConverter.resampler-method=(GstVideoResamplerMethod)cubic,"
        "GstVideoConverter.chroma-resampler-method=(GstVideoResamplerMethod)cubic,"
        "GstVideoConverter.threads=(uint)1",
        nullptr));
    g_object_set(pad, "xpos", index % 3 * 640, "ypos", index / 3 * 360, "width", 640, "height", 360,
                 "converter-config", scaler.get(), nullptr);
  };
  g_type_ensure(GST_TYPE_VIDEO_RESAMPLER_METHOD);
  Race race{video_mixer("hipcvmix layout=grid backend=host n-threads=1", inputs, in.caps(), ours),
            {},
            copy_of(cv::repeat(inputs[0].bytes, 9, 1), in.bytes)};
  if (name.empty()) {
    race.peers.push_back(video_mixer("compositor max-threads=1 background=black", inputs, in.caps(), theirs));
  }
  return race;
}

/// The two keys have formulas of their own, so their outputs are not compared.
Race chroma_key(const Image& in, const std::string& ours, const std::string& theirs) {
  const auto caps = [&](const std::string& format) { return "video/x-raw,format=" + format; };
  Race race{element("ours", "hipcvkey backend=host n-threads=1", in, caps(ours)),
            {element("alpha", "alpha method=green", in, caps(theirs))},
            copy_of(in.bytes, in.bytes)};
  race.peers[0].output = nullptr;
  return race;
}

Race running_clock(const Image& in) {
  return {element_in_place("ours", "hipcvtext text={frame} backend=host n-threads=1", in),
          {},
          copy_of(in.bytes, in.bytes)};
}

}  // namespace

std::vector<Row> drawing_rows(const Sources& in) {
  return {
      {"A hundred smooth strokes, RGB", {1}, [&] { return strokes(in.rgb); }},
      {"A hundred smooth strokes, NV12", {1}, [&] { return strokes(in.nv12); }},
      {"A person's mask tinted, NV12", {}, [&] { return tinted_mask(in.nv12); }},
      {"A person's mask blurred, NV12", {}, [&] { return masked_blur(in.nv12, false); }},
      {"Background blurred behind a mask, NV12", {1}, [&] { return masked_blur(in.nv12, true); }},
      {"Background blurred behind a mask, RGB", {1}, [&] { return masked_blur(in.rgb, true); }},
      {"Mix nine 720p inputs to a grid, I420", {3}, [&] { return grid_of_nine(in.i420); }},
      {"Mix nine 720p inputs to a grid, NV12", {3}, [&] { return grid_of_nine(in.nv12); }},
      {"Mix those with corners, borders and names, NV12", {}, [&] { return grid_of_nine(in.nv12, "Guest"); }},
      {"Chroma key, I420", {1}, [&] { return chroma_key(in.i420, "A420", "AYUV"); }},
      {"Chroma key, BGRA", {1}, [&] { return chroma_key(in.bgra, "BGRA", "BGRA"); }},
      {"Text that changes with each frame, NV12", {}, [&] { return running_clock(in.nv12); }},
  };
}

}  // namespace bench

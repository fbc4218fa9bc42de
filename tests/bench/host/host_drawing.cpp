// Strokes and masks, beside OpenCV. Ours are the kernels, with the work that prepares each frame's data.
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
  return library("ours", sheet.image.bytes,
                 [=] { static_cast<void>(painter->run(sheet.frame, sheet.frame, builder->build(scene))); });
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
  return {painting(in, scene), {library("OpenCV", out.bytes, lines)}, copy_of(in.bytes, in.bytes)};
}

Race tinted_mask(const Image& in) {
  const hipcv::Mask mask = portrait_mask({in.size.width, in.size.height});
  return {painting(in, {.tints = {{mask, {0x662f8cff}}}}), {}, copy_of(in.bytes, in.bytes)};
}

/// OpenCV takes the same steps: it shrinks the frame to the cells, enlarges those and the mask, and blends.
/// It has no B-spline, so its picture is not compared.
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
  std::array<std::array<cv::Mat, 5>, 2> steps;
  const auto theirs = [=]() mutable {
    for (int p = 0; p < (in.is_420() ? 2 : 1); ++p) {
      auto& [cells, blurred, small, person, background] = steps[p];
      cv::resize(in.plane(p), cells, {16, 9}, 0, 0, cv::INTER_AREA);
      cv::resize(cells, blurred, in.plane(p).size(), 0, 0, cv::INTER_CUBIC);
      grey.convertTo(small, CV_32F, 1.0 / 255);
      cv::resize(small, person, in.plane(p).size());
      cv::subtract(1, person, background);
      cv::blendLinear(in.plane(p), blurred, person, background, to.image.plane(p));
    }
  };
  race.peers.push_back({"OpenCV", theirs, nullptr});
  return race;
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
  };
}

}  // namespace bench

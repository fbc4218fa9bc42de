// Peers from the Simd library. It takes YUV plane by plane, and converts colour only from and to I420.
#include <Simd/SimdLib.h>

#include "tests/bench/host/host_rows.hpp"
#include "tests/bench/host/optional_peers.hpp"

namespace bench {
namespace simd_library {
namespace {

using Peers = std::vector<Runner>;
using Step = std::function<void()>;

std::shared_ptr<void> context(void* pointer) {
  if (pointer == nullptr) throw std::runtime_error("the Simd library refused a row's settings");
  return {pointer, SimdRelease};
}

Step in_turn(const std::vector<Step>& steps) {
  return [=] {
    for (const Step& step : steps) step();
  };
}

/// `plan(from, to, plane)` returns the step for one plane.
template <class Plan>
Step by_plane(const Image& in, const Image& out, const Plan& plan) {
  std::vector<Step> steps(in.planes());
  for (int p = 0; p < in.planes(); ++p) steps[p] = plan(in.plane(p), out.plane(p), p);
  // A chroma plane's header does not keep its frame alive, so the step holds the frames.
  return [frames = std::pair(in, out), all = in_turn(steps)] { all(); };
}

template <class Plan>
Peers planewise(const Image& in, cv::Size size, const Plan& plan) {
  const Image out(in.format, size);
  return {library("Simd", out.bytes, by_plane(in, out, plan))};
}

Step resizing(const Image& in, const Image& out, SimdResizeMethodType method) {
  return by_plane(in, out, [=](const cv::Mat& from, const cv::Mat& to, int /*plane*/) -> Step {
    const auto resizer = context(SimdResizerInit(from.cols, from.rows, to.cols, to.rows, from.channels(),
                                                 SimdResizeChannelByte, method));
    return [=] { SimdResizerRun(resizer.get(), from.data, from.step, to.data, to.step); };
  });
}

/// From NV12 to RGB or BGRA.
Step converting(const Image& in, const Image& out) {
  const cv::Mat u(in.size / 2, CV_8U);
  const cv::Mat v(in.size / 2, CV_8U);
  return [=, uv = in.plane(1), is_rgb = out.format == "RGB"] {
    const auto [width, height] = in.size;
    SimdDeinterleaveUv(uv.data, uv.step, uv.cols, uv.rows, u.data, u.step, v.data, v.step);
    if (is_rgb) {
      SimdYuv420pToRgbV2(in.bytes.data, width, u.data, u.step, v.data, v.step, width, height, out.bytes.data,
                         out.bytes.step, SimdYuvBt601);
    } else {
      SimdYuv420pToBgraV2(in.bytes.data, width, u.data, u.step, v.data, v.step, width, height, out.bytes.data,
                          out.bytes.step, 255, SimdYuvBt601);
    }
  };
}

/// SimdSynetSetInput writes whole planes. For a letterbox it gets one channel at a time, so that the bars,
/// which are already black, cost nothing.
Step making_floats(const Image& picture, const cv::Mat& tensor) {
  const cv::Mat rgb = picture.bytes;
  const cv::Mat channels(3, picture.size.area(), CV_8U);
  return [=, tensor = cv::Mat(tensor), channels = cv::Mat(channels)]() mutable {
    const std::array<float, 3> lower{0, 0, 0};
    const std::array<float, 3> upper{1, 1, 1};
    const int side = tensor.cols;
    if (rgb.rows == side) {
      // Calling the pixels BGR keeps the order of their channels.
      return SimdSynetSetInput(rgb.data, side, side, rgb.step, SimdPixelFormatBgr24, lower.data(),
                               upper.data(), tensor.ptr<float>(), 3, SimdTensorFormatNchw);
    }
    SimdDeinterleaveBgr(rgb.data, rgb.step, side, rgb.rows, channels.ptr(0), side, channels.ptr(1), side,
                        channels.ptr(2), side);
    for (int c = 0; c < 3; ++c) {
      SimdSynetSetInput(channels.ptr(c), side, rgb.rows, side, SimdPixelFormatGray8, lower.data(),
                        upper.data(), tensor.ptr<float>(c * side + (side - rgb.rows) / 2), 1,
                        SimdTensorFormatNchw);
    }
  };
}

Peers to_tensor(const Image& in, int side, int picture_height) {
  const Image rgb("RGB", in.size);
  const Image small("NV12", {side, picture_height});
  const Image picture("RGB", small.size);
  const cv::Mat tensor = cv::Mat::zeros(3 * side, side, CV_32F);
  const Step floats = making_floats(picture, tensor);
  return {
      library("Simd", tensor,
              in_turn({converting(in, rgb), resizing(rgb, picture, SimdResizeMethodBilinear), floats})),
      library("Simd (scaling first)", tensor,
              in_turn({resizing(in, small, SimdResizeMethodBilinear), converting(small, picture), floats}))};
}

Peers convert_nv12(const Image& in, const std::string& format) {
  const Image out(format, in.size);
  return {library("Simd", out.bytes, converting(in, out))};
}

Peers convert_bgra(const Image& in) {
  const Image out("NV12", in.size);
  const cv::Mat u(in.size / 2, CV_8U);
  const cv::Mat v(in.size / 2, CV_8U);
  return {library("Simd", out.bytes, [=, uv = out.plane(1)] {
    SimdBgraToYuv420pV2(in.bytes.data, in.bytes.step, in.size.width, in.size.height, out.bytes.data,
                        out.bytes.step, u.data, u.step, v.data, v.step, SimdYuvBt601);
    SimdInterleaveUv(u.data, u.step, v.data, v.step, uv.cols, uv.rows, uv.data, uv.step);
  })};
}

Peers resize_linearly(const Image& in, cv::Size size) {
  const Image out(in.format, size);
  return {library("Simd", out.bytes, resizing(in, out, SimdResizeMethodBilinear)),
          library("Simd (finer weights)", out.bytes, resizing(in, out, SimdResizeMethodBilinearOpenCv))};
}

Peers resize_by_area(const Image& in, cv::Size size) {
  const Image out(in.format, size);
  return {library("Simd", out.bytes, resizing(in, out, SimdResizeMethodArea)),
          library("Simd (approximate)", out.bytes, resizing(in, out, SimdResizeMethodAreaFast))};
}

Peers flip(const Image& in, cv::Size size, SimdTransformType transform) {
  return planewise(in, size, [=](const cv::Mat& from, const cv::Mat& to, int /*plane*/) -> Step {
    return [=] {
      SimdTransformImage(from.data, from.step, from.cols, from.rows, from.channels(), transform, to.data,
                         to.step);
    };
  });
}

Peers rotate(const Image& in, double angle, SimdWarpAffineFlags filter = SimdWarpAffineInterpBilinear) {
  return planewise(in, in.size, [&](const cv::Mat& from, const cv::Mat& to, int p) -> Step {
    const cv::Matx23f forward = rotation_of(in, p, angle);
    const cv::Vec4b black = black_in(in, p);
    const auto warp = context(SimdWarpAffineInit(from.cols, from.rows, from.step, to.cols, to.rows, to.step,
                                                 from.channels(), forward.val, filter, black.val));
    return [=] { SimdWarpAffineRun(warp.get(), from.data, to.data); };
  });
}

Peers gaussian(const Image& in, int size, float luma_sigma) {
  return planewise(in, in.size, [=](const cv::Mat& from, const cv::Mat& to, int p) -> Step {
    const float sigma = p == 0 ? luma_sigma : luma_sigma / 2;
    // The library takes no size. It derives one from this tolerance.
    const float reach = static_cast<float>(size_in(p, size)) / 2 / sigma;
    const float epsilon = std::exp(-reach * reach);
    const auto blur = context(SimdGaussianBlurInit(from.cols, from.rows, from.channels(), &sigma, &epsilon));
    return [=] { SimdGaussianBlurRun(blur.get(), from.data, from.step, to.data, to.step); };
  });
}

/// `function` filters the first plane. At 3×3 the chroma's window is one sample, so chroma is copied.
template <class Function, class... Settings>
Peers filter(const Image& in, Function function, Settings... settings) {
  return planewise(in, in.size, [=](const cv::Mat& from, const cv::Mat& to, int p) -> Step {
    if (p > 0) return [=] { from.copyTo(to); };
    return [=] {
      function(from.data, from.step, from.cols, from.rows, from.channels(), to.data, to.step, settings...);
    };
  });
}

Peers gamma(const Image& in) {
  return {library_in_place("Simd", in, [table = gamma_table(in)](const Image& frame) {
    const cv::Mat plane = frame.plane(0).reshape(1);
    SimdChangeColors(plane.data, plane.step, plane.cols, plane.rows, table.data, plane.data, plane.step);
  })};
}

Peers threshold(const Image& in) {
  return planewise(in, in.size, [](const cv::Mat& from, const cv::Mat& to, int /*plane*/) -> Step {
    return [=] {
      SimdBinarization(from.data, from.step, from.cols, from.rows, 127, 255, 0, to.data, to.step,
                       SimdCompareGreater);
    };
  });
}

Peers equalize(const Image& in) {
  return planewise(in, in.size, [](const cv::Mat& from, const cv::Mat& to, int /*plane*/) -> Step {
    return [=] { SimdNormalizeHistogram(from.data, from.step, from.cols, from.rows, to.data, to.step); };
  });
}

Peers difference(const Image& in) {
  return planewise(in, in.size, [&](const cv::Mat& from, const cv::Mat& to, int /*plane*/) -> Step {
    return [=, other = mirrored(in).bytes] {
      SimdAbsDifference(from.data, from.step, other.data, other.step, to.data, to.step, from.step, from.rows);
    };
  });
}

/// The library blends onto its output, so the background is copied there, a few rows at a time to stay in
/// cache.
Peers composite(const Image& in, const Image& mask) {
  constexpr int kRows = 4;
  const Image other = mirrored(in);
  return planewise(in, in.size, [&](const cv::Mat& from, const cv::Mat& to, int p) -> Step {
    cv::Mat alpha;
    cv::resize(mask.bytes, alpha, from.size(), 0, 0, cv::INTER_AREA);
    return [=] {
      const cv::Mat front = other.plane(p);
      for (int y = 0; y < from.rows; y += kRows) {
        const int rows = std::min(kRows, from.rows - y);
        std::uint8_t* band = to.data + y * to.step;
        std::copy_n(from.ptr(y), rows * from.step, band);
        SimdAlphaBlending(front.ptr(y), front.step, from.cols, rows, from.channels(), alpha.ptr(y),
                          alpha.step, band, to.step);
      }
    };
  });
}

std::vector<Entry> entries(const Sources& in) {
  static const cv::Size kUpright(kFootageHeight, kFootageWidth);
  return {
      {"NV12 to a 640×640 letterboxed float tensor", [&] { return to_tensor(in.nv12, 640, 360); }},
      {"NV12 to a 416×416 stretched float tensor", [&] { return to_tensor(in.nv12, 416, 416); }},
      {"Convert NV12 to BGRA", [&] { return convert_nv12(in.nv12, "BGRA"); }},
      {"Convert NV12 to RGB", [&] { return convert_nv12(in.nv12, "RGB"); }},
      {"Convert BGRA to NV12", [&] { return convert_bgra(in.bgra); }},
      {"Linear resize to 720p, NV12", [&] { return resize_linearly(in.nv12, {1280, 720}); }},
      {"Linear resize to 1000×562, NV12", [&] { return resize_linearly(in.nv12, {1000, 562}); }},
      {"Linear resize to 720p, RGB", [&] { return resize_linearly(in.rgb, {1280, 720}); }},
      {"Linear resize to 1000×562, RGB", [&] { return resize_linearly(in.rgb, {1000, 562}); }},
      {"Area resize to 224×224, RGB", [&] { return resize_by_area(in.rgb, {224, 224}); }},
      {"Mirror, RGB", [&] { return flip(in.rgb, in.rgb.size, SimdTransformTransposeRotate90); }},
      {"Quarter turn, BGRA", [&] { return flip(in.bgra, kUpright, SimdTransformRotate270); }},
      {"Quarter turn, I420", [&] { return flip(in.i420, kUpright, SimdTransformRotate270); }},
      {"Rotate 7°, linear, RGB", [&] { return rotate(in.rgb, 7); }},
      {"Rotate 7°, linear, BGRA", [&] { return rotate(in.bgra, 7); }},
      {"Rotate 7°, linear, NV12", [&] { return rotate(in.nv12, 7); }},
      {"Rotate 7°, linear, I420", [&] { return rotate(in.i420, 7); }},
      {"Rotate 7°, nearest, RGB", [&] { return rotate(in.rgb, 7, SimdWarpAffineInterpNearest); }},
      {"Rotate 45°, linear, RGB", [&] { return rotate(in.rgb, 45); }},
      {"Filter: Gaussian 5×5, RGB", [&] { return gaussian(in.rgb, 5, 1); }},
      {"Filter: Gaussian 5×5, NV12", [&] { return gaussian(in.nv12, 5, 1); }},
      {"Filter: Gaussian 31×31, RGB", [&] { return gaussian(in.rgb, 31, 5); }},
      {"Filter: Gaussian 121×121, NV12", [&] { return gaussian(in.nv12, 121, 20); }},
      {"Filter: box 3×3, NV12", [&] { return filter(in.nv12, SimdMeanFilter3x3); }},
      {"Filter: median 3×3, NV12", [&] { return filter(in.nv12, SimdMedianFilterSquare3x3); }},
      {"Filter: median 5×5, RGB", [&] { return filter(in.rgb, SimdMedianFilterSquare5x5); }},
      {"Filter: erode 3×3, GRAY8", [&] { return filter(in.gray, SimdMinFilterSquare3x3, 1); }},
      {"Filter: erode 5×5, RGB", [&] { return filter(in.rgb, SimdMinFilterSquare5x5, 1); }},
      {"Tone: gamma, RGB", [&] { return gamma(in.rgb); }},
      {"Tone: gamma, NV12", [&] { return gamma(in.nv12); }},
      {"Tone: threshold, GRAY8", [&] { return threshold(in.gray); }},
      {"Tone: equalise, GRAY8", [&] { return equalize(in.gray); }},
      {"Combine by absolute difference, RGB", [&] { return difference(in.rgb); }},
      {"Composite through a mask, RGB", [&] { return composite(in.rgb, in.gray); }},
      {"Composite through a mask, NV12", [&] { return composite(in.nv12, in.gray); }},
  };
}

}  // namespace
}  // namespace simd_library

std::vector<Entry> simd_entries(const Sources& in) {
  SimdSetThreadNumber(1);
  return simd_library::entries(in);
}

}  // namespace bench

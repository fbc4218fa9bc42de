// Filters and tone, beside NPP.
#include <cmath>
#include <numeric>

#include "kernels/analysis/histogram/histogram.hpp"
#include "kernels/color/curves/curves.hpp"
#include "kernels/color/grade/grade.hpp"
#include "kernels/color/recolor/recolor.hpp"
#include "kernels/filter/bilateral/bilateral.hpp"
#include "kernels/filter/boxblur/boxblur.hpp"
#include "kernels/filter/convolve/convolve.hpp"
#include "kernels/filter/median/median.hpp"
#include "kernels/filter/morphology/morphology.hpp"
#include "kernels/filter/sharpen/sharpen.hpp"
#include "kernels/filter/threshold/threshold.hpp"
#include "tests/bench/gpu/gpu_rows.hpp"

namespace bench {
namespace {

using namespace hipcv;
using Kind = NppFilter::Kind;

template <class Params>
Work filtering(const Params& params, Format format, const std::optional<NppFilter>& peer = {}) {
  const auto planner = [=](const Layout& in, const Layout& /*out*/, const Executor& executor) -> Planned {
    return on_whole_frame(plan(params, in, executor));
  };
  return {planner, uhd(format), uhd(format), peer ? npp(npp_filter, *peer) : nullptr};
}

Work also(const NppFilter& peer, Work work) {
  work.second_peer = npp(npp_filter, peer);
  return work;
}

Work boxing(int size) {
  return also({Kind::large_box, size},
              filtering(boxblur::Params{{}, size}, Format::rgb, NppFilter{Kind::box, size}));
}

Work blurring(Format format, int size, double sigma) {
  NppFilter peer{Kind::gaussian, size};
  for (int i = -size / 2; i <= size / 2; ++i) {
    peer.numbers.push_back(static_cast<float>(std::exp(-i * i / (2 * sigma * sigma))));
  }
  const float total = std::accumulate(peer.numbers.begin(), peer.numbers.end(), 0.0F);
  for (float& weight : peer.numbers) weight /= total;
  return filtering(gaussian::Params{{}, sigma, size}, format,
                   format == Format::rgb ? std::optional(peer) : std::nullopt);
}

Work convolving(int size) {
  NppFilter peer{Kind::convolve, size};
  for (int i = 0; i < size * size; ++i) {
    peer.numbers.push_back(static_cast<float>((i + 1) / (size * size * (size * size + 1) / 2.0)));
  }
  return filtering(convolve::Params{{}, {peer.numbers.begin(), peer.numbers.end()}}, Format::rgb, peer);
}

Work eroding(int size, morphology::Shape shape = {}) {
  NppFilter peer{Kind::erode, size};
  for (int i = 0, reach = size / 2; i < size * size; ++i) {
    const double half_width = std::round(std::sqrt(reach * reach - std::pow(i / size - reach, 2)));
    peer.numbers.push_back(shape == morphology::Shape::rect || std::abs(i % size - reach) <= half_width ? 1
                                                                                                        : 0);
  }
  return filtering(morphology::Params{{}, {}, size, shape}, Format::rgb, peer);
}

Work curving(Format format) {
  NppFilter peer{Kind::table};
  for (int i = 0; i < 256; ++i) {
    peer.numbers.push_back(static_cast<float>(std::round(255 * std::pow(i / 255.0, 1 / 1.8))));
  }
  return filtering(curves::Gamma{1.8}, format, format == Format::rgb ? std::optional(peer) : std::nullopt);
}

Work twisting(const auto& params, const std::vector<float>& matrix) {
  return filtering(params, Format::rgb, NppFilter{Kind::twist, 0, matrix});
}

Work grading(Format format) {
  constexpr int kSize = 33;
  const auto lut = std::make_shared<recolor::Lut>();
  lut->lattice.size = kSize;
  for (int i = 0; i < kSize * kSize * kSize; ++i) {
    const auto look = [](int place, float power) {
      return std::pow(static_cast<float>(place % kSize) / (kSize - 1), power);
    };
    lut->lattice.nodes.push_back({look(i, 0.8F), look(i / kSize, 1), look(i / kSize / kSize, 1.2F), 0});
  }
  const auto planner = [=](const Layout& in, const Layout& /*out*/, const Executor& executor) -> Planned {
    return on_whole_frame(recolor::plan({.lut = lut.get()}, in, executor));
  };
  NppFilter peer{Kind::lattice, kSize};
  for (const recolor::Table::Node& node : lut->lattice.nodes) {
    for (const float value : node) peer.numbers.push_back(std::round(255 * value));
  }
  return {planner, uhd(format), uhd(format), format == Format::rgba ? npp(npp_filter, peer) : nullptr};
}

}  // namespace

std::vector<GpuRow> filter_gpu_rows() {
  using enum Format;
  using histogram::Equalize;
  const std::vector<float> sepia{0.39F, 0.77F, 0.19F, 0, 0.35F, 0.69F, 0.17F, 0, 0.27F, 0.53F, 0.13F, 0};
  const std::vector<float> relief{2, 1, 0, 1, 1, -1, 0, -1, -2};
  const grade::Balance balance{0.02, 0.9, 1.2, 0.05, 0, {}};
  return {
      {"Filter: Gaussian 5×5, RGB", 2.5, also({Kind::gaussian_5x5}, blurring(rgb, 5, 1))},
      {"Filter: Gaussian 5×5, NV12", 0, blurring(nv12, 5, 1)},
      {"Filter: Gaussian 31×31, RGB", 1, blurring(rgb, 31, 5)},
      {"Filter: box 9×9, RGB", 8, boxing(9)},
      {"Filter: box 31×31, RGB", 1, boxing(31)},
      {"Filter: box 255×255, RGB", 1,
       filtering(boxblur::Params{{}, 255}, rgb, NppFilter{Kind::large_box, 255})},
      {"Filter: median 3×3, RGB", 1, filtering(median::Params{{}, 3}, rgb, NppFilter{Kind::median, 3})},
      {"Filter: median 5×5, RGB", 2, filtering(median::Params{{}, 5}, rgb, NppFilter{Kind::median, 5})},
      {"Filter: median 9×9, GRAY8", 1, filtering(median::Params{{}, 9}, gray8, NppFilter{Kind::median, 9})},
      // NPP's bilateral filter gives other results, and so is no peer.
      {"Filter: bilateral, diameter 5, RGB", 0, filtering(bilateral::Params{}, rgb)},
      {"Filter: sharpen, RGB", 1, filtering(sharpen::Params{}, rgb, NppFilter{Kind::unsharp})},
      {"Filter: emboss 3×3, RGB", 1,
       also({Kind::convolve_whole, 3, relief},
            filtering(convolve::Emboss{}, rgb, NppFilter{Kind::convolve, 3, relief}))},
      {"Filter: convolve 5×5, fractions, RGB", 1, convolving(5)},
      {"Filter: edges, Sobel 3×3, GRAY8", 1, filtering(convolve::Edges{}, gray8, NppFilter{Kind::sobel})},
      {"Filter: erode 3×3, RGB", 1, eroding(3)},
      {"Filter: erode 5×5, RGB", 1, eroding(5)},
      {"Filter: erode 15×15, RGB", 1, eroding(15)},
      {"Filter: erode 63×63, RGB", 0, filtering(morphology::Params{{}, {}, 63}, rgb)},
      {"Filter: erode, disc of 15, RGB", 1, eroding(15, morphology::Shape::ellipse)},
      {"Tone: gamma, RGB", 1, curving(rgb)},
      {"Tone: gamma, NV12", 0, curving(nv12)},
      {"Tone: linear, RGB", 1,
       twisting(grade::Linear{1.2, -10, {}, {}}, {1.2F, 0, 0, -10, 0, 1.2F, 0, -10, 0, 0, 1.2F, -10})},
      {"Tone: balance by a matrix, RGB", 1,
       twisting(grade::Balance{.matrix = {sepia.begin(), sepia.end()}}, sepia)},
      {"Tone: balance, NV12", 0, filtering(balance, nv12)},
      {"Tone: 3D LUT of 33, RGBA", 1, grading(rgba)},
      {"Tone: 3D LUT of 33, NV12", 0, grading(nv12)},
      {"Tone: threshold, GRAY8", 1, filtering(threshold::Params{}, gray8, NppFilter{Kind::compare})},
      {"Tone: threshold by Otsu, GRAY8", 0,
       filtering(threshold::Params{{}, {}, threshold::Method::otsu}, gray8)},
      {"Tone: equalise, GRAY8", 1, filtering(Equalize{}, gray8, NppFilter{Kind::equalize})},
      {"Tone: CLAHE, GRAY8", 0, filtering(Equalize{Equalize::Method::clahe}, gray8)},
  };
}

}  // namespace bench

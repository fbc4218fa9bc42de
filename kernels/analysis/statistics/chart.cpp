#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/analysis/statistics/statistics.hpp"

namespace hipcv::statistics {
namespace {

constexpr Argb kBackdrop{0xa0000000};

Argb color_for(char channel) {
  switch (channel) {
    case 'R':
    case 'V': return {0xffff5a50};
    case 'G': return {0xff50e070};
    case 'B':
    case 'U': return {0xff5aa0ff};
    default: return {0xfff0f0f0};
  }
}

}  // namespace

std::vector<boxes::Box> chart_of(std::span<const Channel> channels, Size frame) {
  constexpr int kMostBars = 256;
  const int width = std::min(std::max(frame.width / 3 / kMostBars, 1) * kMostBars, frame.width);
  const int height = std::max(frame.height / 10, 1);
  const int top = frame.height - height * static_cast<int>(channels.size());
  std::vector<boxes::Box> chart{{{0, top, width, frame.height - top}, kBackdrop, {}, boxes::kSolid}};

  int floor = top;
  for (const Channel& channel : channels) {
    floor += height;
    const auto bins = static_cast<int>(channel.counts.size());
    std::vector<double> bars(std::min({bins, kMostBars, width}));
    const auto count = static_cast<int>(bars.size());
    for (int i = 0; i < count; ++i) {
      const std::span part =
          std::span(channel.counts).first((i + 1) * bins / count).subspan(i * bins / count);
      bars[i] = std::accumulate(part.begin(), part.end(), 0.0) / static_cast<double>(part.size());
    }
    const double tallest = std::ranges::max(bars);
    for (int i = 0; i < count && tallest > 0; ++i) {
      const auto rise = static_cast<int>(std::ceil(std::sqrt(bars[i] / tallest) * std::max(height - 2, 1)));
      const int left = i * width / count;
      chart.push_back({{left, floor - rise, (i + 1) * width / count - left, rise},
                       color_for(channel.name),
                       {},
                       boxes::kSolid});
    }
  }
  return chart;
}

}  // namespace hipcv::statistics

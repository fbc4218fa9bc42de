#include "kernels/geometry/window/runs.hpp"

#include <cstdlib>

namespace hipcv::window {
namespace {

bool takes(const Run& run, int source) {
  if (source == kUseBorderColor || run.source == kUseBorderColor) return source == run.source;
  return run.count == 1 ? std::abs(source - run.source) <= 1 : source == run.source + run.count * run.step;
}

}  // namespace

Runs runs_of(const Axis& columns, int pixel) {
  Runs runs;
  const int samples = subsampled(columns.out_pixels, columns.shift);
  for (int x = 0; x < samples; ++x) {
    const int source = columns.source(x, pixel);
    if (x == columns.inner_begin() && x < columns.inner_end()) {
      runs.push_back({columns.inner_end() - x, source, 1});
      x = columns.inner_end() - 1;
    } else if (!runs.empty() && takes(runs.back(), source)) {
      Run& run = runs.back();
      if (run.count++ == 1) run.step = source - run.source;
    } else {
      runs.push_back({1, source, 0});
    }
  }
  return runs;
}

}  // namespace hipcv::window

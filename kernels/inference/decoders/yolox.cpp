// YOLOX. Each cell of its grids has a box relative to the cell, an objectness, and a score for each class.
#include <cmath>

#include "kernels/inference/decoders/candidates.hpp"
#include "kernels/inference/decoders/decoders.hpp"

namespace hipcv::inference {
namespace yolox {
namespace {

constexpr int kFirstClass = 5;

/// Returns the strides whose grids have as many cells as the output has rows, or none. P6 models have four.
std::vector<int> strides_of(const ModelFacts& facts) {
  std::vector<int> strides;
  std::int64_t cells = 0;
  for (const int stride : {8, 16, 32, 64}) {
    cells += cells_of(facts.input, stride);
    strides.push_back(stride);
    if (stride >= 32 && cells == facts.output(0).shape[1]) return strides;
  }
  return {};
}

Match match(const ModelFacts& facts) {
  const Port& output = facts.output(0);
  if (facts.model.outputs.size() != 1 || !output.has_rank(3) || output.shape[2] <= kFirstClass ||
      output.shape[0] == 0 || strides_of(facts).empty()) {
    return Match::no;
  }
  return facts.model.says("names").empty() ? Match::likely : Match::possible;
}

Profile profile(const ModelFacts& facts) {
  return {.preprocessing = Preprocessing::top_left_bgr({0xff727272}),
          .threshold = 0.3,
          .iou_threshold = 0.45,
          .classes = static_cast<int>(facts.output(0).shape[2]) - kFirstClass};
}

Findings decode(const DecodeJob& job) {
  const auto columns = static_cast<int>(job.outputs[0].shape[2]);
  const float* row = job.outputs[0].floats().data();
  Candidates candidates(job);
  for (const int stride : strides_of(job.facts)) {
    const Size grid = grid_of(job.facts.input, stride);
    for (int cell = 0; cell < grid.width * grid.height; ++cell, row += columns) {
      if (!candidates.may_pass(row[4])) continue;
      const int best = best_of(row + kFirstClass, columns - kFirstClass);
      const int y = cell / grid.width;
      candidates.add(box_around((cell % grid.width + double{row[0]}) * stride, (y + double{row[1]}) * stride,
                                std::exp(double{row[2]}) * stride, std::exp(double{row[3]}) * stride),
                     row[4] * row[kFirstClass + best], best, 0);
    }
  }
  return candidates.finish();
}

}  // namespace
}  // namespace yolox

const Decoder kYolox{"yolox",
                     "YOLOX: boxes",
                     "one output [batch,cells,5+classes], with the cells of strides 8, 16 and 32",
                     yolox::match,
                     yolox::profile,
                     yolox::decode};

}  // namespace hipcv::inference

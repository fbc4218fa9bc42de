// YuNet, a face detector. It has a score, a box and five landmarks for each cell of three grids.
#include <cmath>

#include "kernels/inference/decoders/candidates.hpp"
#include "kernels/inference/decoders/decoders.hpp"

namespace hipcv::inference {
namespace yunet {
namespace {

constexpr std::array kStrides{8, 16, 32};
constexpr int kLandmarks = 5;

int output_index(const ModelFacts& facts, const char* kind, int stride) {
  return facts.model.output_named(kind + std::to_string(stride));
}

Match match(const ModelFacts& facts) {
  for (const int stride : kStrides) {
    for (const auto& [kind, values] :
         {std::pair{"cls_", 1}, {"obj_", 1}, {"bbox_", 4}, {"kps_", 2 * kLandmarks}}) {
      const int index = output_index(facts, kind, stride);
      if (index < 0 ||
          std::cmp_not_equal(facts.output(index).count(), cells_of(facts.input, stride) * values)) {
        return Match::no;
      }
    }
  }
  return Match::likely;
}

Profile profile(const ModelFacts& /*facts*/) {
  // OpenCV's usual threshold is 0.6, on the square root of this score.
  return {.preprocessing = Preprocessing::top_left_bgr(kOpaqueBlack),
          .threshold = 0.36,
          .iou_threshold = 0.3,
          .classes = 1,
          .labels = {"face"}};
}

Findings decode(const DecodeJob& job) {
  const auto values = [&](const char* kind, int stride) {
    return job.outputs[output_index(job.facts, kind, stride)].floats();
  };
  const auto place = [&](int cell, int stride, const float* offset) {
    const int columns = grid_of(job.facts.input, stride).width;
    const int row = cell / columns;
    return Point{(cell % columns + double{offset[0]}) * stride, (row + double{offset[1]}) * stride};
  };
  constexpr int kLevels = kStrides.size();
  Candidates candidates(job);
  for (int level = 0; level < kLevels; ++level) {
    const int stride = kStrides[level];
    const std::span face = values("cls_", stride);
    const std::span object = values("obj_", stride);
    const std::span boxes = values("bbox_", stride);
    for (int cell = 0; cell < std::ssize(face); ++cell) {
      if (!candidates.may_pass(face[cell] * object[cell])) continue;
      const float* box = &boxes[4 * cell];
      const Point middle = place(cell, stride, box);
      candidates.add(box_around(middle.x, middle.y, std::exp(double{box[2]}) * stride,
                                std::exp(double{box[3]}) * stride),
                     face[cell] * object[cell], 0, cell * kLevels + level);
    }
  }
  return candidates.finish([&](Finding& finding, int row) {
    const int stride = kStrides[row % kLevels];
    const int cell = row / kLevels;
    const float* offsets = &values("kps_", stride)[2 * kLandmarks * cell];
    for (int i = 0; i < kLandmarks; ++i) {
      finding.details.keypoints.push_back({place(cell, stride, offsets + 2 * i)});
    }
  });
}

}  // namespace
}  // namespace yunet

const Decoder kYunet{"yunet",
                     "YuNet: faces, with five landmarks",
                     "cls_S, obj_S, bbox_S and kps_S for strides S of 8, 16 and 32",
                     yunet::match,
                     yunet::profile,
                     yunet::decode};

}  // namespace hipcv::inference

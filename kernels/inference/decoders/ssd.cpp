// Single-shot detectors, whose boxes are corners from 0 to 1. UltraFace and pytorch-ssd give a score for each
// class of each box. TensorFlow's models and the ONNX Model Zoo's give a list that is already suppressed.
#include "kernels/inference/decoders/candidates.hpp"
#include "kernels/inference/decoders/decoders.hpp"
#include "kernels/inference/decoders/scores.hpp"
#include "kernels/inference/labels.hpp"

namespace hipcv::inference {
namespace ssd {
namespace {

struct Roles {
  int boxes = -1;
  int scores = -1;
  int classes = -1;  ///< Only a suppressed list has this
  int count = -1;    ///< Only TensorFlow's has this
  bool is_tensorflow = false;

  explicit Roles(const ModelInfo& model) : count(model.output_named("num_detections")) {
    // TensorFlow 2 has further outputs, whose names hold the same words.
    const auto find = [&](std::string_view word) {
      const auto whole = std::ranges::find(model.outputs, "detection_" + std::string(word), &Port::name);
      return whole != model.outputs.end() ? static_cast<int>(whole - model.outputs.begin())
                                          : model.output_named(word);
    };
    boxes = find("boxes");
    scores = find("scores");
    classes = std::max(find("classes"), find("labels"));
    is_tensorflow = model.output_named("detection_boxes") >= 0;
  }
};

Match match(const ModelFacts& facts) {
  const Roles roles(facts.model);
  if (roles.boxes < 0 || roles.scores < 0) return Match::no;
  const Port& boxes = facts.output(roles.boxes);
  const Port& scores = facts.output(roles.scores);
  if (!boxes.has_rank(3) || boxes.shape[2] != 4) return Match::no;
  const std::size_t count = boxes.count() / 4;
  const bool fits =
      roles.classes >= 0
          ? scores.count() == count && facts.output(roles.classes).count() == count
          : scores.has_rank(3) && scores.shape[2] > 1 && scores.count() == count * scores.shape[2];
  return fits ? Match::likely : Match::no;
}

Profile profile(const ModelFacts& facts) {
  const Roles roles(facts.model);
  Profile own{.threshold = 0.5, .has_background = true};
  if (roles.is_tensorflow) {
    own.preprocessing.scale = 1;
    own.labels = coco_labels(kCocoIds - 1);
  } else if (roles.classes >= 0) {
    own.preprocessing = Preprocessing::imagenet();
    own.labels = coco_labels(kCocoClasses);
  } else {
    own.preprocessing.scale = 1;
    own.preprocessing.mean = {127};
    own.preprocessing.deviation = {128};
    own.classes = static_cast<int>(facts.output(roles.scores).shape[2]) - 1;
    own.iou_threshold = own.classes == 1 ? 0.3 : 0.45;
    own.threshold = own.classes == 1 ? 0.7 : 0.4;
    if (own.classes == 1) own.labels = {"face"};
  }
  own.preprocessing.shorter_side = 300;
  return own;
}

Findings decode(const DecodeJob& job) {
  const Roles roles(job.facts.model);
  const std::span boxes = job.outputs[roles.boxes].floats();
  const std::span scores = job.outputs[roles.scores].floats();
  auto count = static_cast<int>(boxes.size() / 4);
  const int scores_each = count > 0 ? static_cast<int>(scores.size()) / count : 0;
  if (roles.count >= 0 && job.outputs[roles.count].count() == 1) {
    const float used = job.outputs[roles.count].floats()[0];
    if (used >= 0 && used < static_cast<float>(count)) count = static_cast<int>(used);
  }
  const auto box_of = [&](int i) {
    const int x = roles.is_tensorflow ? 1 : 0;
    const auto corner = [&](const float* pair) {
      return Point{double{pair[x]} * job.facts.input.width, double{pair[1 - x]} * job.facts.input.height};
    };
    return RectF::between(corner(&boxes[4 * i]), corner(&boxes[4 * i + 2]));
  };
  Candidates candidates(job);
  for (int i = 0; i < count; ++i) {
    // In both forms, class 0 is the background.
    if (roles.classes >= 0) {
      candidates.add(box_of(i), scores[i], to_class(job.outputs[roles.classes].floats()[i] - 1), i);
    }
    for (int c = 1; c < scores_each; ++c) {
      const float score = scores[i * scores_each + c];
      if (candidates.may_pass(score)) candidates.add(box_of(i), score, c - 1, i);
    }
  }
  return candidates.finish();
}

}  // namespace
}  // namespace ssd

const Decoder kSsd{"ssd",
                   "SSD and UltraFace: boxes",
                   "boxes [batch,N,4], with scores [batch,N,classes] or with scores and classes [batch,N]",
                   ssd::match,
                   ssd::profile,
                   ssd::decode};

}  // namespace hipcv::inference

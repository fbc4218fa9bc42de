// Ultralytics' YOLO: boxes, poses and masks. Its first output is a table of candidates in one of three forms.
// After a candidate's scores come its keypoints, or its weights for the mask prototypes in a second output.
#include <cmath>

#include "kernels/inference/decoders/candidates.hpp"
#include "kernels/inference/decoders/decoders.hpp"
#include "kernels/inference/decoders/scores.hpp"
#include "kernels/inference/labels.hpp"

namespace hipcv::inference {
namespace yolo {
namespace {

/// A mask costs a pass over the prototypes.
constexpr std::size_t kMaxMasks = 1000;

enum class Form : std::uint8_t {
  with_objectness,  ///< v5: a row for each candidate, with its centre, size, objectness and class scores
  by_columns,       ///< v8 to v12: a column for each, with its centre, size and class scores
  end_to_end,  ///< v10, 26, and exports with suppression: a row for each, with its corners, score and class
};

struct Table {
  Form form = Form::by_columns;
  int candidates = 0;
  int fields = 0;
  int classes = 0;
  int keypoints = 0;
  int keypoint_fields = 0;
  int mask_weights = 0;

  int extras() const { return keypoints * keypoint_fields + mask_weights; }
  std::ptrdiff_t field_step() const { return form == Form::by_columns ? candidates : 1; }
  std::ptrdiff_t candidate_step() const { return form == Form::by_columns ? 1 : fields; }
};

int all_cells_of(Size input) { return cells_of(input, 8) + cells_of(input, 16) + cells_of(input, 32); }

/// An export with no metadata is taken for a pose model if it has the fields of COCO's 17 keypoints.
void find_keypoints(const ModelFacts& facts, Table& table) {
  constexpr int kCocoPoseFields = 4 + 1 + 17 * 3;
  constexpr int kMostKeypoints = 1000;
  std::vector<int> shape = numbers_in(facts.model.says("kpt_shape"));
  if (facts.model.metadata.empty() && facts.output(0).shape[1] == kCocoPoseFields) shape = {17, 3};
  if (shape.size() != 2 || shape[0] > kMostKeypoints || shape[1] < 2 || shape[1] > 3) return;
  table.keypoints = shape[0];
  table.keypoint_fields = shape[1];
}

std::optional<Table> table_of(const ModelFacts& facts) {
  const std::vector<Port>& outputs = facts.model.outputs;
  const bool has_masks = outputs.size() == 2 && outputs[1].has_rank(4) && outputs[1].count() != 0;
  if (!outputs[0].has_rank(3) || outputs[0].shape[0] == 0) return std::nullopt;
  Table table;
  table.mask_weights = has_masks ? static_cast<int>(outputs[1].shape[1]) : 0;
  if (!has_masks) find_keypoints(facts, table);
  const auto rows = static_cast<int>(outputs[0].shape[1]);
  const auto columns = static_cast<int>(outputs[0].shape[2]);

  // A table of all candidates has three for each cell of the finest grid, and more.
  constexpr int kUsualEndToEndRows = 300;
  const bool is_end_to_end =
      columns == 6 + table.extras() && rows <= std::max(kUsualEndToEndRows, 3 * cells_of(facts.input, 8));
  const bool has_column_for_each_cell = columns == all_cells_of(facts.input);
  table.form = is_end_to_end                                ? Form::end_to_end
               : rows < columns || has_column_for_each_cell ? Form::by_columns
                                                            : Form::with_objectness;
  table.candidates = table.form == Form::by_columns ? columns : rows;
  table.fields = table.form == Form::by_columns ? rows : columns;
  if (is_end_to_end) return table;
  table.classes = table.fields - table.extras() - (table.form == Form::by_columns ? 4 : 5);
  return table.classes > 0 ? std::optional(table) : std::nullopt;
}

Match match(const ModelFacts& facts) {
  // Rotated boxes, and Ultralytics' RT-DETR, have tables of the same shapes with other meanings.
  const std::string_view task = facts.model.says("task");
  const std::string_view about = facts.model.says("description");
  const std::optional<Table> table = table_of(facts);
  if (!table || !(task.empty() || task == "detect" || task == "pose" || task == "segment") ||
      about.find("DETR") != std::string_view::npos || about.find("detr") != std::string_view::npos ||
      (facts.model.outputs.size() > 1 && table->mask_weights == 0 && facts.output(1).shape.size() != 5)) {
    return Match::no;
  }
  const bool is_named_so = !facts.model.says("names").empty() || facts.output(0).name == "output0";
  return is_named_so || table->candidates == 3 * all_cells_of(facts.input) ? Match::likely : Match::possible;
}

Profile profile(const ModelFacts& facts) {
  const Table table = table_of(facts).value_or(Table());
  Preprocessing steps;
  steps.fit = resize::Fit::letterbox;
  steps.border_color = {0xff727272};
  steps.longer_side = steps.shorter_side = side_in(facts.model.says("imgsz"), 640);
  steps.stride = side_in(facts.model.says("stride"), 32);
  return {.preprocessing = steps,
          .threshold = 0.25,
          .iou_threshold = table.form == Form::end_to_end   ? 1
                           : table.form == Form::by_columns ? 0.7
                                                            : 0.45,
          .classes = table.classes,
          .labels = table.keypoints == 17 ? std::vector<std::string>{"person"} : std::vector<std::string>()};
}

/// Returns the weighted sum of the prototypes in some of their cells, row by row.
std::vector<float> logits_in(const Rect& cells, const Tensor& prototypes, const float* weights,
                             std::ptrdiff_t step) {
  std::vector<float> sums(static_cast<std::size_t>(cells.width) * cells.height);
  for (int p = 0; p < prototypes.shape[1]; ++p) {
    const float* plane = &prototypes.floats()[p * prototypes.shape[2] * prototypes.shape[3]];
    for (int y = 0; y < cells.height; ++y) {
      const float* row = plane + (cells.y + y) * prototypes.shape[3] + cells.x;
      for (int x = 0; x < cells.width; ++x) sums[y * cells.width + x] += weights[p * step] * row[x];
    }
  }
  return sums;
}

/// The logits are interpolated before they are cut off, as Ultralytics does, which puts an edge between
/// cells. An empty mask is left out, since it would hide nothing.
std::optional<Mask> mask_in(const RectF& whole_box, const float* weights, std::ptrdiff_t step,
                            const DecodeJob& job) {
  constexpr int kSamplesInACell = 4;
  constexpr int kLongestSide = 320;
  const Size input = job.facts.input;
  const Rect grid{0, 0, static_cast<int>(job.outputs[1].shape[3]), static_cast<int>(job.outputs[1].shape[2])};
  const RectF box = intersect(whole_box, RectF::of({0, 0, input.width, input.height}));
  const RectF area = transformed(box, Matrix3::placing(input, grid));
  const Rect touched = area.pixels();
  if (touched.empty()) return std::nullopt;
  const Rect cells = intersect({touched.x - 1, touched.y - 1, touched.width + 2, touched.height + 2}, grid);
  const std::vector<float> logits = logits_in(cells, job.outputs[1], weights, step);

  const auto samples = [](double length) {
    return clamped(static_cast<int>(std::ceil(length * kSamplesInACell)), 1, kLongestSide);
  };
  Mask mask{{samples(area.width), samples(area.height)}, {}, box};
  mask.coverage.reserve(static_cast<std::size_t>(mask.size.width) * mask.size.height);
  const auto between = [](double place, int count, const auto& value_at) {
    const double inside = std::clamp<double>(place - 0.5, 0, count - 1);
    const auto first = static_cast<int>(inside);
    const float low = value_at(first);
    return low + (value_at(std::min(first + 1, count - 1)) - low) * static_cast<float>(inside - first);
  };
  std::vector<float> row(cells.width);
  for (int y = 0; y < mask.size.height; ++y) {
    const double down = area.y - cells.y + (y + 0.5) * area.height / mask.size.height;
    for (int x = 0; x < cells.width; ++x) {
      row[x] = between(down, cells.height, [&](int i) { return logits[i * cells.width + x]; });
    }
    for (int x = 0; x < mask.size.width; ++x) {
      const double across = area.x - cells.x + (x + 0.5) * area.width / mask.size.width;
      // This is the sigmoid's tangent at 0.
      mask.coverage.push_back(
          to_coverage(0.5F + between(across, cells.width, [&](int i) { return row[i]; }) / 4));
    }
  }
  return std::ranges::max(mask.coverage) > 255 / 2 ? std::optional(std::move(mask)) : std::nullopt;
}

/// Returns whether each candidate has a class score that may pass. It reads the table in memory order.
std::vector<char> passing_columns(const Table& table, const float* values, const Candidates& candidates) {
  std::vector<char> passes(table.candidates);
  for (int c = 0; c < table.classes; ++c) {
    const float* scores = values + (4 + c) * table.field_step();
    for (int i = 0; i < table.candidates; ++i) {
      if (candidates.may_pass(scores[i])) passes[i] = 1;
    }
  }
  return passes;
}

Findings decode(const DecodeJob& job) {
  const Table table = table_of(job.facts).value_or(Table());
  const float* values = job.outputs[0].floats().data();
  const std::ptrdiff_t step = table.field_step();
  Candidates candidates(job);
  const bool by_columns = table.form == Form::by_columns;
  const std::vector<char> passes =
      by_columns ? passing_columns(table, values, candidates) : std::vector<char>();
  for (int i = 0; i < table.candidates; ++i) {
    const float* own = values + i * table.candidate_step();
    if (by_columns ? passes[i] == 0 : !candidates.may_pass(own[4])) continue;
    if (table.form == Form::end_to_end) {
      candidates.add(RectF::between({own[0], own[1]}, {own[2], own[3]}), own[4], to_class(own[5]), i);
      continue;
    }
    const float* scores = own + (by_columns ? 4 : 5) * step;
    const int best = best_of(scores, table.classes, step);
    candidates.add(box_around(own[0], own[step], own[2 * step], own[3 * step]),
                   scores[best * step] * (by_columns ? 1 : own[4]), best, i);
  }
  const auto complete = [&](Finding& finding, int i) {
    const float* extras = values + i * table.candidate_step() + (table.fields - table.extras()) * step;
    if (table.mask_weights > 0) finding.details.mask = mask_in(finding.box, extras, step, job);
    for (int k = 0; k < table.keypoints; ++k, extras += table.keypoint_fields * step) {
      finding.details.keypoints.push_back(
          {{extras[0], extras[step]},
           table.keypoint_fields == 3 ? std::optional(extras[2 * step]) : std::nullopt});
    }
  };
  return candidates.finish(complete, table.mask_weights > 0 ? kMaxMasks : kMaxFindings);
}

}  // namespace
}  // namespace yolo

const Decoder kYolo{
    "yolo",
    "Ultralytics' YOLO, from v5 on: boxes, poses and masks",
    "a YOLO for detection, pose or segmentation, with an output [batch,4+classes,candidates], "
    "[batch,candidates,5+classes] or [batch,detections,6]",
    yolo::match,
    yolo::profile,
    yolo::decode};

}  // namespace hipcv::inference

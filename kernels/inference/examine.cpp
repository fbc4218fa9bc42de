#include "kernels/inference/examine.hpp"

#include <cmath>

#include "kernels/inference/decoders/candidates.hpp"
#include "kernels/inference/face_alignment.hpp"

namespace hipcv::inference {
namespace {

struct Windows {
  std::vector<Window> windows;
  std::vector<int> crops;  ///< The crop that each window is part of
};

/// Returns the layout of the input. Its batch is the number of pictures to preprocess at once.
Layout input_layout(const Setup& setup, const Layout& frame) {
  constexpr int kUsualPictures = 16;
  constexpr std::size_t kUsualBytes = std::size_t{64} << 20;
  const Preprocessing& steps = setup.profile.preprocessing;
  const bool is_whole = setup.params.roi_label.empty() && setup.params.tile == 0;
  const RectF shown{0, 0, frame.width * frame.pixel_aspect, 1.0 * frame.height};
  Layout out = tensor::output_layout(steps, steps.input_size(is_whole ? shown : RectF()));
  const auto fitting = [&](std::size_t bytes) {
    return static_cast<int>(std::max<std::size_t>(bytes / dense_bytes(out), 1));
  };
  const int wanted = std::max(setup.params.batch_size, setup.model->scheduler().input().batch);
  if (!is_whole) {
    out.batch = std::max(std::min(kUsualPictures, fitting(kUsualBytes)),
                         std::min(wanted, fitting(tensor::kMaxBytes)));
  }
  return out;
}

Result<Windows> windows_of(const Params& params, std::span<const Crop> crops, const Layout& frame,
                           Size input) {
  Windows all;
  for (int i = 0; i < std::ssize(crops); ++i) {
    const Crop& crop = crops[i];
    const Result<std::vector<Rect>> areas =
        params.tile != 0 ? tiles_of(crop.area, params.tile, params.tile_overlap) : std::vector{crop.area};
    HIPCV_TRY(areas);
    for (const Rect& area : *areas) {
      all.windows.push_back({area, params.align == Align::face
                                       ? face_alignment(crop.landmarks, input, frame.pixel_aspect)
                                       : std::nullopt});
      all.crops.push_back(i);
    }
  }
  return all;
}

/// The digits that this drops are a model's rounding errors, which would add a pixel to a whole-pixel box.
Point in_fine_steps(Point place) {
  constexpr double kSteps = 256;
  return {std::round(place.x * kSteps) / kSteps, std::round(place.y * kSteps) / kSteps};
}

void move_to_frame(Finding& finding, const Matrix3& to_frame) {
  const RectF box = transformed(finding.box, to_frame);
  finding.box = RectF::between(in_fine_steps({box.x, box.y}), in_fine_steps({box.right(), box.bottom()}));
  for (Keypoint& point : finding.details.keypoints) point.place = in_fine_steps(to_frame(point.place));
  if (finding.details.mask) finding.details.mask->place = transformed(finding.details.mask->place, to_frame);
}

Status add_sightings(const Setup& setup, const Outputs& outputs, Size input, const Matrix3& to_frame,
                     const Origin& origin, Examination& found) {
  const Profile& profile = setup.profile;
  Result<Findings> findings =
      decode(*setup.decoder, outputs, setup.facts(input), profile.threshold, profile.iou_threshold);
  HIPCV_TRY(findings);
  found.had_invalid = found.had_invalid || findings->had_invalid;
  found.had_too_many = found.had_too_many || findings->had_too_many;
  for (Finding& finding : findings->items) {
    move_to_frame(finding, to_frame);
    finding.box = profile.task == Task::describe ? origin.window : intersect(finding.box, origin.window);
    if (!finding.box.empty()) found.sightings.push_back({std::move(finding), origin});
  }
  if (profile.task == Task::detect && found.sightings.size() > kMaxFindings) {
    std::ranges::sort(found.sightings, std::ranges::greater(),
                      [](const Sighting& one) { return one.finding.confidence; });
    found.sightings.resize(kMaxFindings);
    found.had_too_many = true;
  }
  return {};
}

}  // namespace

Result<Examination> examine(const Setup& setup, Preprocessor& preprocessor, const Layout& layout,
                            const Frame& frame, std::span<const Crop> crops,
                            const std::function<bool()>& is_cancelled) {
  const Preprocessing& steps = setup.profile.preprocessing;
  const Layout out = input_layout(setup, layout);
  HIPCV_TRY(tensor::check_size(out));
  const Result<Windows> all = windows_of(setup.params, crops, layout, out.size());
  HIPCV_TRY(all);
  const std::chrono::duration<double, std::milli> max_wait(setup.params.max_wait);
  const Batching batching{setup.params.batch_size, std::chrono::ceil<std::chrono::nanoseconds>(max_wait)};

  Examination found;
  const auto total = static_cast<int>(all->windows.size());
  for (int first = 0; first < total; first += out.batch) {
    if (is_cancelled()) return fail("it was cancelled");
    const int count = std::min(out.batch, total - first);
    const auto pictures =
        preprocessor.run(steps, layout, frame, std::span(all->windows).subspan(first, count), out);
    HIPCV_TRY(pictures);
    auto results = setup.model->scheduler().run({*pictures, out.size(), count}, batching, is_cancelled);
    if (!results) return fail("the model failed (", results.error().message, ")");
    for (int i = first; i < first + count; ++i) {
      const Window& window = all->windows[i];
      const Matrix3 to_frame = map_to_frame(steps, layout, window, out);
      Outputs& outputs = (*results)[i - first];
      found.lacked_landmarks =
          found.lacked_landmarks || (setup.params.align == Align::face && !window.alignment);
      if (setup.profile.task == Task::raw) {
        found.raw.push_back({all->crops[i], to_frame, std::move(outputs)});
      } else {
        HIPCV_TRY(add_sightings(setup, outputs, out.size(), to_frame,
                                {RectF::of(window.area), i, all->crops[i]}, found));
      }
    }
  }
  if (setup.profile.task == Task::detect && total > 1) {
    merge_sightings(found.sightings, layout.size(), setup.profile.iou_threshold);
  }
  return found;
}

}  // namespace hipcv::inference

#include "kernels/analysis/tracking/track.hpp"

#include <cmath>
#include <numeric>

namespace hipcv::tracking {
namespace {

/// Any object may set off at this many pixels a frame, or at a share of its size, which is larger while its
/// velocity is unknown.
constexpr double kSuddenPixels = 13;
constexpr double kSuddenShare = 0.1;
constexpr double kUnknownShare = 0.3;

/// A moving object may turn any way, and speed up by this factor.
constexpr double kSuddenFactor = 1.25;

/// A possible box allows for those surprises until the object has been missed for this many frames. From then
/// on it grows only with the filter's uncertainty.
constexpr int kFramesOfSurprise = 5;
constexpr double kPossibleDeviations = 2;

/// The standard deviation of a new track's speed, in sizes a second.
constexpr double kFirstSpeed = 2;

/// The weight of a new embedding in a track's appearance.
constexpr double kAppearanceWeight = 0.1;

double size_of(const RectF& box) { return std::sqrt(box.width * box.height); }

RectF grown(const RectF& box, Point by) {
  return {box.x - by.x, box.y - by.y, box.width + 2 * by.x, box.height + 2 * by.y};
}

double dot(const std::vector<float>& a, const std::vector<float>& b) {
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0F);
}

/// Returns 0 for an embedding that cannot be used.
double length_of(const std::vector<float>& embedding) {
  const double length = std::sqrt(dot(embedding, embedding));
  return std::isfinite(length) ? length : 0;
}

/// Blends an embedding into a mean of unit length.
void blend_appearance(std::vector<float>& mean, const std::vector<float>& embedding) {
  const double length = length_of(embedding);
  if (length == 0) return;
  if (mean.size() != embedding.size()) mean.assign(embedding.size(), 0);
  for (std::size_t i = 0; i < mean.size(); ++i) {
    mean[i] += static_cast<float>(kAppearanceWeight * (embedding[i] / length - mean[i]));
  }
  const double factor = 1 / length_of(mean);
  for (float& value : mean) value = static_cast<float>(value * factor);
}

/// Moves keypoints and a mask as their box moves.
void move_details(Details& details, const RectF& from, const RectF& to) {
  const double across = to.width / from.width;
  const double down = to.height / from.height;
  const Matrix3 map{{across, 0, to.x - from.x * across, 0, down, to.y - from.y * down, 0, 0, 1}};
  for (Keypoint& keypoint : details.keypoints) keypoint.place = map(keypoint.place);
  if (details.mask) details.mask->place = transformed(details.mask->place, map);
}

}  // namespace

Track::Track(const Detection& first, const Step& step)
    : filter(first.box, std::max(kFirstSpeed * size_of(first.box), kSuddenPixels / 2 / step.period)) {
  remember(first);
}

void Track::predict(const Step& step, Point stretch) {
  if (stretch.x != 1 || stretch.y != 1) {
    filter.scale(stretch);
    const RectF box = transformed(last.box, {{stretch.x, 0, 0, 0, stretch.y, 0, 0, 0, 1}});
    move_details(last.details, last.box, box);
    last.box = box;
  }
  filter.predict(step.seconds);
  const double frames = std::max(step.frames(), 1.0);  // Frames may arrive in bursts, and be stamped so
  seconds_unseen += step.seconds;
  frames_unseen += frames;
  if (!has_velocity || absence.frames() < kFramesOfSurprise) frames_of_surprise += frames;
}

void Track::update(const Detection& detection) {
  filter.correct(detection.box);
  has_velocity = true;
  absence = {};
  seconds_unseen = frames_unseen = frames_of_surprise = 0;
  remember(detection);
}

void Track::miss(const Step& step) {
  absence.add(step);
  if (!step.was_skipped) filter.stop_growing();
}

void Track::remember(const Detection& detection) {
  last.box = detection.box;
  last.confidence = detection.confidence;
  last.label = detection.label;
  // This is Boyer and Moore's vote, which finds any majority in fixed memory.
  if (label_lead == 0) label = detection.label;
  label_lead += label == detection.label ? 1 : -1;
  last.details.keypoints = detection.details.keypoints;
  last.details.mask = detection.details.mask;
  blend_appearance(last.details.embedding, detection.details.embedding);
  for (const Attribute& attribute : detection.details.attributes) {
    set_attribute(last.details.attributes, attribute);
  }
}

std::optional<double> Track::likeness(const std::vector<float>& embedding) const {
  const std::vector<float>& mean = last.details.embedding;
  const double length = !mean.empty() && mean.size() == embedding.size() ? length_of(embedding) : 0;
  return length > 0 ? std::optional(dot(mean, embedding) / length) : std::nullopt;
}

RectF Track::possible_box() const {
  const Point velocity = filter.velocity();
  const double period = frames_unseen > 0 ? seconds_unseen / frames_unseen : 0;
  const double sudden =
      frames_of_surprise *
      std::max({kSuddenPixels, (has_velocity ? kSuddenShare : kUnknownShare) * size_of(last.box),
                kSuddenFactor * std::hypot(velocity.x, velocity.y) * period});
  const Point deviation = filter.deviation();
  return enclose(grown(last.box, {sudden, sudden}),
                 grown(filter.box(), {kPossibleDeviations * deviation.x, kPossibleDeviations * deviation.y}));
}

Details Prediction::details() const {
  const Details& known = track->last.details;
  Details moved{known.keypoints, known.attributes, {}, known.mask};
  move_details(moved, track->last.box, track->filter.box());
  return moved;
}

}  // namespace hipcv::tracking

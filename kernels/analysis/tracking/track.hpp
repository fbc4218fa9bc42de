// One object that is being followed.
#pragma once

#include <cstdint>
#include <optional>

#include "common/detections/details.hpp"
#include "kernels/analysis/tracking/box_filter.hpp"
#include "kernels/analysis/tracking/step.hpp"

namespace hipcv::tracking {

/// A track with no id yet ends after it has been missed for this many frames, or for max_age if that is less.
inline constexpr int kMaxAgeUnconfirmed = 10;

struct Detection {
  RectF box;
  std::optional<double> confidence{};  ///< A missing one counts as 1
  std::uint32_t label = 0;
  bool needs_id = false;  ///< It has another tracker's id, which could clash with ours if it stayed
  Details details{};
};

struct Track {
  Track(const Detection& first, const Step& step);

  /// Moves the track on to the next frame, which has been stretched by `stretch`.
  void predict(const Step& step, Point stretch);

  void update(const Detection& detection);
  void miss(const Step& step);

  /// Returns the cosine between the track's appearance and an embedding, if the two can be compared.
  std::optional<double> likeness(const std::vector<float>& embedding) const;

  /// Returns a box that very probably holds the object, and is not cut to the frame.
  RectF possible_box() const;

  bool is_confirmed() const { return id != 0; }

  std::int64_t id = 0;    ///< This is 0 until the track is confirmed
  std::int64_t hits = 0;  ///< The detections that count towards that
  BoxFilter filter;
  bool has_velocity = false;

  /// The last detection. Its attributes are the latest of each name, and its embedding is a running mean.
  Detection last;
  std::uint32_t label = 0;      ///< The label that most of its detections have had
  std::int64_t label_lead = 0;  ///< That label's lead in the vote
  Absence absence;
  bool has_ended = false;

  // These count from the last detection.
  double seconds_unseen = 0;
  double frames_unseen = 0;  ///< Frames that were dropped count too
  double frames_of_surprise = 0;

 private:
  void remember(const Detection& detection);
};

struct Prediction {
  const Track* track;
  RectF box;       ///< This is inside the frame
  RectF possible;  ///< This holds `box`

  /// Returns the track's attributes, and its keypoints and mask moved along with it.
  Details details() const;
};

}  // namespace hipcv::tracking

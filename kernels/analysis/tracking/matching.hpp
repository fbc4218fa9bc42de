// Decides which detection continues which track.
#pragma once

#include <span>
#include <vector>

#include "kernels/analysis/tracking/assignment.hpp"
#include "kernels/analysis/tracking/track.hpp"

namespace hipcv::tracking {

enum class Certainty : std::uint8_t { ignored, unsure, sure };

/// A track chooses among this many detections, those that fit it best.
inline constexpr std::size_t kMaxCandidates = 8;

struct Match {
  int track = kUnassigned;

  /// A confirmed track has nearly the same box under another label, as when a car is also called a truck.
  bool is_duplicate = false;
};

/// Returns a match for each detection. The tracks must have been moved on to the detections' frame.
std::vector<Match> match(std::span<const Track> tracks, std::span<const Detection> detections,
                         std::span<const Certainty> certainties, const Step& step);

enum class IdClaim : std::uint8_t { none, earned, held };

/// Settles each earned claim, from the surest down. It is held, unless a detection with another label and
/// nearly the same box holds an id.
void settle_claims(std::span<const Detection> detections, std::span<IdClaim> claims);

}  // namespace hipcv::tracking

#include "kernels/analysis/tracking/matching.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/analysis/tracking/point_tree.hpp"

namespace hipcv::tracking {
namespace {

// These are intersections over unions.
constexpr double kLeastOverlap = 0.2;
constexpr double kLeastOverlapIfUnsure = 0.4;
constexpr double kLeastOverlapAcrossLabels = 0.4;
constexpr double kDuplicateOverlap = 0.7;
constexpr double kLeastShapeOverlap = 0.6;  ///< This is for two boxes that are moved to one centre

/// Boxes that hardly overlap may still match within this many standard deviations of the prediction,
/// until the track has been missed for this many frames.
constexpr double kGate = 2.5;
constexpr double kNearFrames = 15;

constexpr double kNearnessWeight = 0.2;
constexpr double kWeightAcrossLabels = 0.6;

/// A track that has been missed for this many seconds has half the claim to a detection.
constexpr double kHalfClaimSeconds = 0.7;

// These are cosines between embeddings: the least for any match, and the least that stands in for overlap.
constexpr double kLeastLikeness = 0.15;
constexpr double kStrongLikeness = 0.7;
constexpr double kPlaceWeightBesideLikeness = 0.2;

double overlap_of(const RectF& a, const RectF& b) {
  const double across = std::min(a.right(), b.right()) - std::max(a.x, b.x);
  const double down = std::min(a.bottom(), b.bottom()) - std::max(a.y, b.y);
  if (across <= 0 || down <= 0) return 0;
  return across * down / (a.width * a.height + b.width * b.height - across * down);
}

/// A box with a confidence and one without come from different sources, such as a model and hipcvmotion.
bool may_share_a_source(const Detection& a, const Detection& b) {
  return a.confidence.has_value() == b.confidence.has_value();
}

bool are_duplicates(const Detection& a, const Detection& b) {
  return a.label != b.label && may_share_a_source(a, b) && overlap_of(a.box, b.box) >= kDuplicateOverlap;
}

/// How well a detection fits a track.
struct Candidate : Pairing {
  double overlap;
  bool overlaps_enough;  ///< If it does not, it waits for the last pass
};

/// Finds the candidates of one track after another.
class CandidateFinder {
 public:
  CandidateFinder(std::span<const Detection> detections, std::span<const Certainty> certainties,
                  const Step& step)
      : detections_(detections),
        certainties_(certainties),
        was_skipped_(step.was_skipped),
        tree_(centres()) {}

  void add_candidates(const Track& track, int row, std::vector<Candidate>& all) const {
    const RectF& box = track.filter.box();
    const Point deviation = track.filter.deviation();
    const Point centre = centre_of(box);
    // The window also holds the place where the object was last seen, in case it has stopped or turned.
    const Point last = centre_of(track.last.box);
    const Point reach{std::max(kGate * deviation.x, box.width) + std::abs(centre.x - last.x),
                      std::max(kGate * deviation.y, box.height) + std::abs(centre.y - last.y)};
    const std::ptrdiff_t first = std::ssize(all);
    tree_.search(centre, reach, [&](int column) {
      if (const auto candidate = fit(track, deviation, row, column)) all.push_back(*candidate);
    });
    if (all.size() > first + kMaxCandidates) {
      const auto end = all.begin() + first + kMaxCandidates;
      std::ranges::nth_element(all.begin() + first, end, all.end(), std::greater(), &Candidate::gain);
      all.erase(end, all.end());
    }
    if (track.last.details.embedding.empty()) return;
    for (Candidate& candidate : std::span(all).subspan(first)) weigh_appearance(track, candidate);
  }

 private:
  std::vector<PointTree::Entry> centres() const {
    std::vector<PointTree::Entry> entries;
    entries.reserve(detections_.size());
    for (int i = 0; i < std::ssize(detections_); ++i) {
      if (certainties_[i] != Certainty::ignored) entries.push_back({centre_of(detections_[i].box), i});
    }
    return entries;
  }

  /// A candidate with no gain can be matched only by its appearance.
  std::optional<Candidate> fit(const Track& track, Point deviation, int row, int column) const {
    const Detection& detection = detections_[column];
    const RectF& seen = detection.box;
    const RectF& box = track.filter.box();
    const bool has_same_label = detection.label == track.last.label || detection.label == track.label;
    if (!has_same_label && (was_skipped_ || !may_share_a_source(detection, track.last))) return std::nullopt;
    const double overlap = overlap_of(box, seen);
    const bool overlaps_enough =
        overlap >= (!has_same_label                           ? kLeastOverlapAcrossLabels
                    : certainties_[column] == Certainty::sure ? kLeastOverlap
                                                              : kLeastOverlapIfUnsure);
    const double across = (centre_of(seen).x - centre_of(box).x) / deviation.x;
    const double down = (centre_of(seen).y - centre_of(box).y) / deviation.y;
    const double distance = (across * across + down * down) / (kGate * kGate);
    const double shape = overlap_of({0, 0, box.width, box.height}, {0, 0, seen.width, seen.height});
    const bool may_have_turned = track.absence.frames() == 0 && overlap_of(track.last.box, seen) > 0;
    const bool is_near = has_same_label && shape >= kLeastShapeOverlap &&
                         (distance <= 1 || may_have_turned) && track.absence.frames() <= kNearFrames;
    if (!overlaps_enough && !is_near) {
      if (!has_same_label || detection.details.embedding.empty()) return std::nullopt;
      return Candidate{{row, column, 0}, overlap, false};
    }
    const double claim = 1 / (1 + track.seconds_unseen / kHalfClaimSeconds);
    const double gain = (overlap + kNearnessWeight * shape / (1 + 4 * distance)) * claim * std::sqrt(shape);
    const double weight = detection.label == track.last.label ? 1 : kWeightAcrossLabels;
    return Candidate{{row, column, gain * weight}, overlap, overlaps_enough};
  }

  void weigh_appearance(const Track& track, Candidate& candidate) const {
    const std::optional<double> likeness = track.likeness(detections_[candidate.column].details.embedding);
    if (!likeness) return;
    const bool is_strong = *likeness >= kStrongLikeness;
    const bool is_possible = is_strong || (candidate.gain > 0 && *likeness >= kLeastLikeness);
    candidate.gain = is_possible ? kPlaceWeightBesideLikeness * candidate.gain + *likeness : 0;
    candidate.overlaps_enough = candidate.overlaps_enough || is_strong;
  }

  std::span<const Detection> detections_;
  std::span<const Certainty> certainties_;
  bool was_skipped_;
  PointTree tree_;
};

}  // namespace

std::vector<Match> match(std::span<const Track> tracks, std::span<const Detection> detections,
                         std::span<const Certainty> certainties, const Step& step) {
  std::vector<Match> matches(detections.size());
  if (detections.empty()) return matches;
  const int rows = static_cast<int>(tracks.size());
  const CandidateFinder finder(detections, certainties, step);
  std::vector<Candidate> candidates;
  candidates.reserve(2 * tracks.size());
  for (int row = 0; row < rows; ++row) finder.add_candidates(tracks[row], row, candidates);

  std::vector<int> columns(rows, kUnassigned);
  std::vector<Pairing> pairings;
  pairings.reserve(candidates.size());
  const auto run_pass = [&](const auto& takes_part) {
    pairings.clear();
    for (const Candidate& one : candidates) {
      const bool is_free = columns[one.row] == kUnassigned && matches[one.column].track == kUnassigned;
      if (is_free && one.gain > 0 && takes_part(one)) pairings.push_back(one);
    }
    if (pairings.empty()) return;
    const std::vector<int> chosen = assign(pairings, rows, static_cast<int>(detections.size()));
    for (int row = 0; row < rows; ++row) {
      if (chosen[row] == kUnassigned) continue;
      columns[row] = chosen[row];
      matches[chosen[row]].track = row;
    }
  };
  const auto is_firm = [&](const Candidate& one) {
    return one.overlaps_enough && tracks[one.row].is_confirmed();
  };
  run_pass([&](const Candidate& one) { return is_firm(one) && certainties[one.column] == Certainty::sure; });
  run_pass(is_firm);
  run_pass([](const Candidate& /*one*/) { return true; });

  for (const Candidate& one : candidates) {
    if (columns[one.row] == kUnassigned || !tracks[one.row].is_confirmed()) continue;
    if (are_duplicates(detections[columns[one.row]], detections[one.column])) {
      matches[one.column].is_duplicate = true;
    }
  }
  return matches;
}

void settle_claims(std::span<const Detection> detections, std::span<IdClaim> claims) {
  std::vector<std::pair<double, int>> earners;  // Each has its confidence, negated, and its index
  for (int i = 0; i < std::ssize(claims); ++i) {
    if (claims[i] == IdClaim::earned) earners.emplace_back(-detections[i].confidence.value_or(1), i);
  }
  if (earners.empty()) return;
  std::ranges::sort(earners);
  std::vector<PointTree::Entry> rivals;
  for (int i = 0; i < std::ssize(claims); ++i) {
    if (claims[i] != IdClaim::none) rivals.push_back({centre_of(detections[i].box), i});
  }
  const PointTree tree(std::move(rivals));
  for (const auto& earner : earners) {
    const Detection& detection = detections[earner.second];
    bool is_taken = false;
    tree.search(
        centre_of(detection.box), {detection.box.width / 2, detection.box.height / 2}, [&](int rival) {
          is_taken =
              is_taken || (claims[rival] == IdClaim::held && are_duplicates(detection, detections[rival]));
        });
    claims[earner.second] = is_taken ? IdClaim::none : IdClaim::held;
  }
}

}  // namespace hipcv::tracking

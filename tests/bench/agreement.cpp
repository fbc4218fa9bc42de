#include "tests/bench/agreement.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace bench {
namespace {

/// In mean levels. Peers round, site chroma and centre their samples in their own ways.
constexpr double kMostDifference = 3;

/// A mild filter changes smooth footage by less than rounding does, so the comparison with doing nothing
/// counts only what lies beyond this many levels.
constexpr double kRounding = 1;

/// A peer's difference from ours must be under this share of the difference that doing nothing leaves.
constexpr double kShareOfNothing = 0.5;

double mean_difference(const Levels& a, const Levels& b, double ignored) {
  const auto gap = [=](float x, float y) { return std::max(std::abs(double{x} - y) - ignored, 0.0); };
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0, std::plus(), gap) /
         static_cast<double>(a.size());
}

}  // namespace

Agreement compare_outputs(const Levels& ours, const Levels& theirs, const Levels& input) {
  if (ours.empty() || ours.size() != theirs.size()) {
    return {INFINITY,
            "gives " + std::to_string(theirs.size()) + " samples, and ours " + std::to_string(ours.size())};
  }
  const double mean = mean_difference(ours, theirs, 0);
  if (!(mean <= kMostDifference)) {
    return {mean, "differs from ours by " + std::to_string(mean) + " levels on average"};
  }

  double nothing = mean_difference(ours, Levels(ours.size()), kRounding);
  if (input.size() == ours.size()) nothing = std::min(nothing, mean_difference(ours, input, kRounding));
  const double beyond_rounding = mean_difference(ours, theirs, kRounding);
  if (beyond_rounding < kShareOfNothing * nothing) return {mean, ""};
  return {mean, "differs from ours by " + std::to_string(beyond_rounding) +
                    " levels beyond rounding, and doing nothing by " + std::to_string(nothing)};
}

}  // namespace bench

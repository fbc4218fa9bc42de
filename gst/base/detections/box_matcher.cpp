#include "gst/base/detections/box_matcher.hpp"

#include <map>
#include <numeric>
#include <tuple>

namespace hipcv::gst {
namespace {

int largest_gap(const Rect& a, const Rect& b) {
  return std::max({std::abs(a.x - b.x), std::abs(a.y - b.y), std::abs(a.right() - b.right()),
                   std::abs(a.bottom() - b.bottom())});
}

/// Maps a label and a top-left corner to a box's index.
using CornerIndex = std::multimap<std::tuple<GQuark, int, int>, int>;

CornerIndex::const_iterator best_match(const LabelledBox& one, std::span<const LabelledBox> offered,
                                       const CornerIndex& index, int slack) {
  constexpr int kMaxTries = 256;  // This keeps many boxes in one place from taking quadratic time
  const Rect& box = one.box;
  auto best = index.end();
  std::pair<bool, int> least{true, slack + 1};
  auto next = index.lower_bound({one.type, box.x - slack, box.y - slack});
  for (int tries = 0; tries < kMaxTries && next != index.end() && least != std::pair(false, 0); ++tries) {
    const auto [type, x, y] = next->first;
    if (type != one.type || x > box.x + slack) break;
    if (std::abs(y - box.y) > slack) {
      next = index.lower_bound({type, y < box.y ? x : x + 1, box.y - slack});
      continue;
    }
    const LabelledBox& other = offered[next->second];
    const std::pair distance(other.id != one.id, largest_gap(box, other.box));
    if (distance.second <= slack && distance < least) std::tie(least, best) = std::pair(distance, next);
    ++next;
  }
  return best;
}

}  // namespace

std::vector<int> match_boxes(std::span<const LabelledBox> wanted, std::span<const LabelledBox> offered,
                             int slack) {
  std::vector<int> matches(wanted.size(), kNoMatch);
  const auto agree = [&](const LabelledBox& a, const LabelledBox& b) {
    return a.type == b.type && a.id == b.id && largest_gap(a.box, b.box) <= slack;
  };
  if (std::ranges::equal(wanted, offered, agree)) {  // Usually the two lists are the same
    std::iota(matches.begin(), matches.end(), 0);
    return matches;
  }
  if (wanted.empty()) return matches;
  CornerIndex index;
  for (int i = 0; i < std::ssize(offered); ++i) {
    index.emplace(std::tuple(offered[i].type, offered[i].box.x, offered[i].box.y), i);
  }
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    const auto found = best_match(wanted[i], offered, index, slack);
    if (found == index.end()) continue;
    matches[i] = found->second;
    index.erase(found);
  }
  return matches;
}

}  // namespace hipcv::gst

#include "kernels/draw/boxes/skeleton.hpp"

namespace hipcv::boxes {
namespace {

// COCO has the nose, and then the left and right eye, ear, shoulder, elbow, wrist, hip, knee and ankle.
constexpr std::size_t kCocoPoints = 17;
constexpr std::array<std::pair<int, int>, 19> kCocoLimbs{{
    {0, 1},   {0, 2},   {1, 2},   {1, 3},   {2, 4}, {3, 5}, {4, 6},  // Head
    {5, 7},   {7, 9},   {6, 8},   {8, 10},                           // Arms
    {5, 6},   {5, 11},  {6, 12},  {11, 12},                          // Trunk
    {11, 13}, {13, 15}, {12, 14}, {14, 16},                          // Legs
}};

}  // namespace

void add_skeleton(std::span<const Keypoint> keypoints, double width, Argb color,
                  std::vector<Stroke>& strokes) {
  const auto join = [&](const Keypoint& from, const Keypoint& to, double stroke_width) {
    const auto is_sure = [](const Keypoint& point) {
      return point.confidence.value_or(1) >= kLeastKeypointConfidence;
    };
    if (is_sure(from) && is_sure(to)) strokes.push_back({from.place, to.place, stroke_width, color});
  };
  if (keypoints.size() == kCocoPoints) {
    for (const auto& [from, to] : kCocoLimbs) join(keypoints[from], keypoints[to], width);
  }
  for (const Keypoint& keypoint : keypoints) join(keypoint, keypoint, 2 * width + 2);
}

}  // namespace hipcv::boxes

#include "common/simd/ops.hpp"
#include "kernels/analysis/nms/kept_boxes.hpp"

HIPCV_SIMD_BEGIN(nms)

bool search(const KeptBoxes* blocks, int first, const Candidate& candidate, const Params& params) {
  constexpr double kSlack = 1e-5;  // For the rounding of floats
  const Rect& box = candidate.box;
  // The overlap is compared with a share of the sum of the two areas, or of the smaller one.
  const bool is_over_union = params.metric == Metric::iou;
  const double share = params.iou_threshold / (is_over_union ? 1 + params.iou_threshold : 1);
  const F32 least_share = hn::Set(kF32, static_cast<float>(share * (1 - kSlack)));
  const F32 sure_share = hn::Set(kF32, static_cast<float>(share * (1 + kSlack)));
  const F32 own_area = hn::Set(kF32, static_cast<float>(box.width) * static_cast<float>(box.height));
  for (int index = first; index != KeptBoxes::kEnd; index = blocks[index].next) {
    const KeptBoxes& kept = blocks[index];
    for (int at = 0; at < kept.count; at += kLanes<std::int32_t>) {
      const I32 left = load(kI32, &kept.left[at]);
      const I32 top = load(kI32, &kept.top[at]);
      const I32 right = load(kI32, &kept.right[at]);
      const I32 bottom = load(kI32, &kept.bottom[at]);
      const auto shared = [](I32 begin, I32 end, int own_begin, int own_end) HIPCV_INLINE {
        const I32 length = hn::Min(end, hn::Set(kI32, own_end)) - hn::Max(begin, hn::Set(kI32, own_begin));
        return hn::ConvertTo(kF32, hn::Max(length, hn::Zero(kI32)));
      };
      const F32 overlap = shared(left, right, box.x, box.right()) * shared(top, bottom, box.y, box.bottom());
      const F32 area = hn::ConvertTo(kF32, right - left) * hn::ConvertTo(kF32, bottom - top);
      const F32 areas = is_over_union ? own_area + area : hn::Min(own_area, area);
      const auto same_group = load(kI32, &kept.group[at]) == hn::Set(kI32, candidate.group);
      const auto likely = hn::And(overlap > least_share * areas, hn::RebindMask(kF32, same_group));
      if (hn::AllFalse(kF32, likely)) continue;
      if (!hn::AllFalse(kF32, hn::And(likely, overlap > sure_share * areas))) return true;
      for (auto i = at + static_cast<int>(hn::FindFirstTrue(kF32, likely)); i < at + kLanes<std::int32_t>;
           ++i) {
        const Rect other{kept.left[i], kept.top[i], kept.right[i] - kept.left[i],
                         kept.bottom[i] - kept.top[i]};
        if (kept.group[i] == candidate.group && overlaps_too_much(box, other, params)) return true;
      }
    }
  }
  return false;
}

HIPCV_SIMD_END
HIPCV_SIMD_EXPORT(nms, search)

// gst-launch-1.0 videotestsrc ! hipcvstash ! hipcvresize ! video/x-raw,width=80 ! hipcvregions
// boxes="<27,11,16,19>" ! hipcvrestore ! hipcvboxes ! fakesink
#include <algorithm>
#include <map>

#include "gst/base/detections/box_matcher.hpp"
#include "gst/base/detections/regions.hpp"
#include "gst/base/meta/metas.hpp"
#include "gst/base/meta/stash_meta.hpp"
#include "gst/elements/analysis/restorer.hpp"

namespace hipcv::gst {
namespace {

/// Stock elements that scale a region leave out its params.
bool has_lost_data(const Region& seen, const Region& original) {
  const auto params = [](const Region& region) {
    return region.meta != nullptr ? 1 + g_list_length(region.meta->params) : 0;
  };
  return params(seen) < params(original) || (seen.relations == nullptr && original.relations != nullptr);
}

/// The frame's own regions have travelled too. Each is there once, with its exact box, and with whatever it
/// has gained on the way.
void merge_regions(GstBuffer* travelled, GstBuffer* frame, const PointMap& back) {
  if (!has_record_of_detections(travelled)) return;
  Detections own = detections_of(frame, back.to);
  Detections seen = detections_of(travelled, back.from);

  const PointMap out{back.forward.inverse().value_or(Matrix3{}), back.to, back.from};
  const auto key_of = [](const Region& region) {
    return LabelledBox{region.type, region.box, region.relations != nullptr ? 0 : region.id};
  };
  std::vector<Region*> originals;
  std::vector<LabelledBox> awaited;
  for (Region& original : own.regions) {
    Region moved = original;
    moved.follow(out);
    if (moved.is_dropped) continue;
    originals.push_back(&original);
    awaited.push_back(key_of(moved));
  }
  std::vector<LabelledBox> arrived(seen.regions.size());
  std::ranges::transform(seen.regions, arrived.begin(), key_of);
  constexpr int kRounding = 2;
  const std::vector<int> matches = match_boxes(awaited, arrived, kRounding);

  for (Region& region : seen.regions) {
    region.follow(back);
    region.reach = region.box;  // The frame itself has not been resampled
  }
  std::map<int, const Region*> pairs;
  for (const Region& original : own.regions) {
    if (original.is_paired_by_id()) pairs.emplace(original.id, &original);
  }
  std::vector<std::pair<int, const Region*>> parents;  // Of those that come back
  for (std::size_t i = 0; i < matches.size(); ++i) {
    if (matches[i] == kNoMatch || arrived[matches[i]].id != awaited[i].id) continue;
    Region& original = *originals[i];
    Region& region = seen.regions[matches[i]];
    region.move_to(original);
    region.is_dropped = has_lost_data(region, original);
    original.is_dropped = !region.is_dropped;
    const auto parent = original.is_paired_by_id() ? pairs.find(original.meta->parent_id) : pairs.end();
    if (parent != pairs.end()) parents.emplace_back(matches[i], parent->second);
  }
  prune_regions(own.regions, frame);
  const auto copies = copy_regions(seen.regions, travelled, frame, back);
  for (const auto& [child, parent] : parents) {
    // A parent that was cropped away on the journey has stayed on the frame.
    if (copies[child] != nullptr && !parent->is_dropped) copies[child]->parent_id = parent->meta->id;
  }
  own.regions.insert(own.regions.end(), seen.regions.begin(), seen.regions.end());
  own.add_warning(seen.warning);
  record_detections(own, frame, back.to);
}

struct Restore final : Restoring {
  static constexpr About kAbout{
      "hipcvrestore", "GstHipCvRestore", "Restore a frame", "Filter/Metadata/Video",
      "Gives back the frame that hipcvstash kept, with the boxes found since mapped onto it"};

  static Properties properties() { return {}; }

  void bring_back(GstBuffer* travelled, GstBuffer* frame, const PointMap& back) const override {
    merge_regions(travelled, frame, back);
    std::vector<GstMeta*> gained;
    gpointer state = nullptr;
    while (GstMeta* meta = gst_buffer_iterate_meta(travelled, &state)) {
      const GType api = meta->info->api;
      if (api != stash_meta_api() && !is_geometry_meta(meta) && is_about_no_pixels(api) &&
          gst_buffer_get_meta(frame, api) == nullptr) {
        gained.push_back(meta);
      }
    }
    for (GstMeta* meta : gained) copy_meta(meta, travelled, frame);
  }
};

const Registration kRestoreElement(register_element<Restore>);

}  // namespace
}  // namespace hipcv::gst

#include "gst/base/detections/regions.hpp"

#include <cmath>
#include <map>

#include "common/result.hpp"
#include "gst/base/detections/analytics.hpp"
#include "gst/base/detections/box_matcher.hpp"
#include "gst/base/detections/moved_params.hpp"
#include "gst/base/detections/sidecar.hpp"

namespace hipcv::gst {
namespace {

/// Two detectors' ways of rounding one box differ by no more than this many pixels.
constexpr int kRoundingSlack = 2;

Regions region_metas_of(GstBuffer* buffer) {
  Regions regions;
  const GType api = GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE;
  regions.reserve(gst_buffer_get_n_meta(buffer, api));
  gpointer state = nullptr;
  while (GstMeta* any = gst_buffer_iterate_meta(buffer, &state)) {
    if (any->info->api != api) continue;
    auto* meta = reinterpret_cast<GstVideoRegionOfInterestMeta*>(any);
    const Rect box =
        bounded_box(static_cast<gint32>(meta->x), static_cast<gint32>(meta->y), meta->w, meta->h);
    regions.push_back({box, {}, {}, meta->roi_type, meta->id, meta});
  }
  return regions;
}

std::vector<LabelledBox> boxes_of(const Regions& regions) {
  std::vector<LabelledBox> boxes;
  boxes.reserve(regions.size());
  for (const Region& region : regions) boxes.push_back({region.type, region.box, region.id});
  return boxes;
}

/// Returns as much of a box as a region meta's unsigned fields can hold.
Rect without_negative_part(const Rect& box) { return intersect(box, {0, 0, G_MAXINT, G_MAXINT}); }

/// An entry joins the region meta that has its label and box, or as much of that box as a meta can hold; or
/// else its label, its id and nearly its box. Otherwise it is a detection of its own.
void add_entries(Regions entries, Regions& regions) {
  for (const auto& [slack, cuts] : {std::pair{0, false}, {0, true}, {kRoundingSlack, false}}) {
    if (entries.empty()) return;
    std::vector<LabelledBox> wanted = boxes_of(entries);
    for (LabelledBox& entry : wanted) entry.box = cuts ? without_negative_part(entry.box) : entry.box;
    const std::vector<int> matches = match_boxes(wanted, boxes_of(regions), slack);
    for (std::size_t i = 0; i < entries.size(); ++i) {
      Region& entry = entries[i];
      Region* twin = matches[i] != kNoMatch ? &regions[matches[i]] : nullptr;
      if (twin == nullptr || twin->relations != nullptr || (slack > 0 && twin->id != entry.id)) continue;
      twin->box = enclose(twin->box, entry.box);
      twin->relations = std::exchange(entry.relations, nullptr);
      twin->entry = entry.entry;
    }
    std::erase_if(entries, [](const Region& entry) { return entry.relations == nullptr; });
  }
  regions.insert(regions.end(), entries.begin(), entries.end());
}

/// A sub-pixel box counts only while it agrees with the whole-pixel one, which somebody may have moved since.
void find_exact_box(Region& region, Size frame) {
  const RectF whole = RectF::of(region.box);
  const RectF stated = stated_subpixel_box(region.meta, frame).value_or(whole);
  const double gap =
      std::max({std::abs(stated.x - whole.x), std::abs(stated.y - whole.y),
                std::abs(stated.right() - whole.right()), std::abs(stated.bottom() - whole.bottom())});
  region.exact = gap < kRoundingSlack && !stated.empty() ? stated : whole;
  region.uncut = guess_uncut(region.exact, frame);
  region.reach = region.box;
}

void apply_sidecar(const Sidecar& sidecar, Size frame, Detections& found) {
  if (sidecar.warning) found.add_warning(*sidecar.warning);
  if (sidecar.size != frame) {
    return found.add_warning(fail("an element has changed the frame from ", sidecar.size.width, "x",
                                  sidecar.size.height, " to ", frame.width, "x", frame.height,
                                  " without moving its detections. hipcvcrop and hipcvresize move them")
                                 .message);
  }
  if (!sidecar.items) return;

  // Stock elements differ on whether they clip a box that they move.
  const bool was_moved = sidecar.slack > 0;
  const auto shown = [&](const Rect& box) {
    return was_moved ? intersect(box, {0, 0, frame.width, frame.height}) : box;
  };
  std::vector<LabelledBox> expected;
  std::vector<LabelledBox> present;
  expected.reserve(sidecar.items->size());
  present.reserve(found.regions.size());
  for (const Sidecar::Item& item : *sidecar.items) {
    expected.push_back({item.type, shown(item.box)});
  }
  for (const Region& region : found.regions) present.push_back({region.type, shown(region.box)});
  const int slack = static_cast<int>(std::min<double>(std::ceil(sidecar.slack), frame.width + frame.height));
  const std::vector<int> matches = match_boxes(expected, present, slack);
  for (std::size_t i = 0; i < matches.size(); ++i) {
    if (matches[i] != kNoMatch) {
      Region& region = found.regions[matches[i]];
      const Sidecar::Item& item = (*sidecar.items)[i];
      region.exact = item.exact;
      region.uncut = item.uncut;
      region.keeps_id = item.keeps_id;
      region.box = enclose(item.box, region.box);
      region.reach = enclose(item.reach, region.box);
    } else if (was_moved) {
      found.add_warning(
          "a stock element has lost or misplaced a detection while it moved the picture. "
          "hipcvcrop, hipcvflip and hipcvresize keep them");
    }
  }
}

/// Updates the ids in a region meta that names a GstAnalytics entry, after the entries are renumbered.
void renumber(GstVideoRegionOfInterestMeta* meta, guint entry, const std::map<int, int>& paired_ids) {
  const auto parent = paired_ids.find(meta->parent_id);
  if (parent != paired_ids.end()) meta->parent_id = parent->second;
  meta->id = static_cast<int>(entry);
}

/// Maps the old id of each region that is paired with an entry to its new id, or to -1 if it is dropped.
std::map<int, int> new_paired_ids(const Regions& regions, const std::vector<guint>& entries) {
  std::map<int, int> ids;
  for (std::size_t i = 0; i < regions.size(); ++i) {
    if (!regions[i].is_paired_by_id()) continue;
    int& id = ids.try_emplace(regions[i].id, -1).first->second;
    if (id == -1 && !regions[i].is_dropped) id = static_cast<int>(entries[i]);
  }
  return ids;
}

}  // namespace

bool holds_regions(GType api) {
  return api == GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE || api == sidecar_api() ||
         analytics::is_relation_meta(api);
}

bool has_detections(GstBuffer* buffer) {
  return gst_buffer_get_video_region_of_interest_meta(buffer) != nullptr || analytics::has_detections(buffer);
}

bool has_record_of_detections(GstBuffer* buffer) {
  return sidecar_of(buffer) != nullptr || has_detections(buffer);
}

Detections detections_of(GstBuffer* buffer, Size frame) {
  Detections found{region_metas_of(buffer), analytics::why_unreadable(buffer)};
  add_entries(analytics::detections_of(buffer), found.regions);
  for (int index = 0; Region & region : found.regions) {
    region.index = index++;
    find_exact_box(region, frame);
  }
  if (const Sidecar* sidecar = sidecar_of(buffer)) apply_sidecar(*sidecar, frame, found);
  return found;
}

std::vector<GstVideoRegionOfInterestMeta*> copy_regions(const Regions& regions, GstBuffer* from,
                                                        GstBuffer* to, const PointMap& motion) {
  const std::vector<guint> entries = analytics::copy(regions, from, to, motion);
  const std::map<int, int> paired_ids = new_paired_ids(regions, entries);
  std::vector<GstVideoRegionOfInterestMeta*> copies(regions.size());
  for (std::size_t i = 0; i < regions.size(); ++i) {
    const Region& region = regions[i];
    if (region.meta == nullptr || region.is_dropped) continue;
    const Rect& box = region.box;
    GstVideoRegionOfInterestMeta* copy =
        gst_buffer_add_video_region_of_interest_meta_id(to, region.type, box.x, box.y, box.width, box.height);
    copy->id = region.id;
    copy->parent_id = region.meta->parent_id;
    if (region.is_paired_by_id()) renumber(copy, entries[i], paired_ids);
    params::copy_moved(region, copy, region.own_motion != nullptr ? *region.own_motion : motion);
    copies[i] = copy;
  }
  return copies;
}

void add_moved_detections(GstBuffer* from, GstBuffer* to, const PointMap& motion, Detections& present) {
  Detections added = detections_of(from, motion.from);
  for (Region& region : added.regions) region.follow(motion);
  const std::vector<int> matches = match_boxes(boxes_of(added.regions), boxes_of(present.regions), 0);
  for (std::size_t i = 0; i < matches.size(); ++i) {
    if (matches[i] != kNoMatch) added.regions[i].is_dropped = true;
  }
  copy_regions(added.regions, from, to, motion);
  present.regions.insert(present.regions.end(), added.regions.begin(), added.regions.end());
  present.add_warning(added.warning);
}

void restore_params(GstBuffer* from, GstBuffer* to, const PointMap& motion, double slack) {
  Regions sources = detections_of(from, motion.from).regions;
  for (Region& region : sources) region.follow(motion);
  std::erase_if(sources, [](const Region& region) { return region.meta == nullptr || region.is_dropped; });
  Regions copies = region_metas_of(to);
  add_entries(analytics::detections_of(to), copies);
  std::vector<LabelledBox> shown = boxes_of(copies);
  for (LabelledBox& copy : shown) copy.box = intersect(copy.box, {0, 0, motion.to.width, motion.to.height});
  const int reach =
      kRoundingSlack + static_cast<int>(std::min<double>(slack, motion.to.width + motion.to.height));
  const std::vector<int> matches = match_boxes(boxes_of(sources), shown, reach);
  for (std::size_t i = 0; i < matches.size(); ++i) {
    if (matches[i] == kNoMatch) continue;
    Region& copy = copies[matches[i]];
    if (copy.meta == nullptr) {  // GStreamer drops a region meta that crosses an edge, but keeps its entry.
      const Rect box = without_negative_part(copy.box);
      copy.meta =
          gst_buffer_add_video_region_of_interest_meta_id(to, copy.type, box.x, box.y, box.width, box.height);
      copy.meta->id = sources[i].meta->id;
      copy.meta->parent_id = sources[i].meta->parent_id;
    }
    params::copy_known(sources[i], copy.meta, motion);
  }
}

void prune_regions(const Regions& regions, GstBuffer* buffer) {
  const std::vector<guint> entries = analytics::prune(regions, buffer);
  const std::map<int, int> paired_ids = new_paired_ids(regions, entries);
  for (std::size_t i = 0; i < regions.size(); ++i) {
    if (regions[i].is_paired_by_id() && !regions[i].is_dropped) {
      renumber(regions[i].meta, entries[i], paired_ids);
    }
  }

  // The metas are removed in one walk of the list, since removing each one would start from its head.
  std::span<const Region> rest = regions;
  const auto visit = [](GstBuffer* /*buffer*/, GstMeta** meta, gpointer data) -> gboolean {
    auto& next = *static_cast<std::span<const Region>*>(data);
    if (next.empty() || *meta != reinterpret_cast<GstMeta*>(next[0].meta)) return TRUE;
    if (next[0].is_dropped) *meta = nullptr;
    next = next.subspan(1);
    return TRUE;
  };
  gst_buffer_foreach_meta(buffer, visit, &rest);
}

void record_detections(const Detections& detections, GstBuffer* buffer, Size frame) {
  auto items = std::make_shared<std::vector<Sidecar::Item>>();
  items->reserve(detections.regions.size());
  for (const Region& region : detections.regions) {
    if (!region.is_dropped) {
      items->push_back({region.type, region.box, region.exact, region.uncut, region.reach, region.keeps_id});
    }
  }
  const std::string& warning = detections.warning;
  set_sidecar(buffer, {frame, 0, std::move(items),
                       warning.empty() ? nullptr : std::make_shared<const std::string>(warning)});
}

}  // namespace hipcv::gst

// A relation meta cannot lose entries, so moving or dropping a detection builds a new meta.
#include "gst/base/detections/analytics.hpp"

#include <gst/analytics/analytics.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>

#include "gst/base/meta/metas.hpp"
#include "gst/base/meta/patch.hpp"

namespace hipcv::gst::analytics {
namespace {

using Relations = GstAnalyticsRelationMeta;
using Entry = GstAnalyticsMtd;

Entry entry_of(const Region& region) {
  return {region.entry, reinterpret_cast<Relations*>(region.relations)};
}

GstAnalyticsMtdType type_of(Entry entry) { return gst_analytics_mtd_get_mtd_type(&entry); }

/// GStreamer leaves an entry with no type where it has failed to move one.
bool is_valid(Entry entry) { return type_of(entry) != 0; }

std::vector<Entry> entries_of(Relations* relations, GstAnalyticsMtdType type = GST_ANALYTICS_MTD_TYPE_ANY) {
  std::vector<Entry> entries;
  gpointer state = nullptr;
  for (Entry entry;
       relations != nullptr && gst_analytics_relation_meta_iterate(relations, &state, type, &entry);) {
    if (is_valid(entry)) entries.push_back(entry);
  }
  return entries;
}

/// Returns the entries to which `entry` has a relation.
std::vector<Entry> relatives_of(const Entry& entry, GstAnalyticsMtdType type = GST_ANALYTICS_MTD_TYPE_ANY) {
  std::vector<Entry> relatives;
  gpointer state = nullptr;
  for (Entry other; gst_analytics_relation_meta_get_direct_related(
           entry.meta, entry.id, GST_ANALYTICS_REL_TYPE_ANY, type, &state, &other);) {
    if (is_valid(other)) relatives.push_back(other);
  }
  return relatives;
}

struct Detection {
  Rect box;  ///< The box before it is rotated about its centre
  float angle = 0;
  float confidence = 0;

  explicit Detection(Entry entry) {
#if GST_CHECK_VERSION(1, 26, 0)
    gst_analytics_od_mtd_get_oriented_location(&entry, &box.x, &box.y, &box.width, &box.height, &angle,
                                               &confidence);
#else
    gst_analytics_od_mtd_get_location(&entry, &box.x, &box.y, &box.width, &box.height, &confidence);
#endif
  }

  Rect upright() const {
    if (angle == 0 || !std::isfinite(angle)) return bounded_box(box.x, box.y, box.width, box.height);
    const double cosine = std::abs(std::cos(angle));
    const double sine = std::abs(std::sin(angle));
    const double across = (box.width * cosine + box.height * sine) / 2;
    const double down = (box.width * sine + box.height * cosine) / 2;
    const Point middle{box.x + box.width / 2.0, box.y + box.height / 2.0};
    const Point corner{std::floor(middle.x - across), std::floor(middle.y - down)};
    return bounded_box(corner.x, corner.y, std::ceil(middle.x + across) - corner.x,
                       std::ceil(middle.y + down) - corner.y);
  }
};

/// A rotated box keeps its angle only if the picture is shifted or evenly scaled. `is_copy` marks a copy made
/// by a reflecting or wrapping border, which `motion` does not describe.
Entry add_detection(const Region& region, const PointMap& motion, bool is_copy, Relations* to) {
  const Detection old(entry_of(region));
  Entry entry{};
#if GST_CHECK_VERSION(1, 26, 0)
  const auto& m = motion.forward.m;
  constexpr double kAlike = 0.01;
  if (old.angle != 0 && !is_copy && !motion.map && motion.forward.is_affine() && m[1] == 0 && m[3] == 0 &&
      m[0] > 0 && std::abs(m[4] / m[0] - 1) < kAlike) {
    const Point corner = motion.forward({1.0 * old.box.x, 1.0 * old.box.y});
    const Rect box = bounded_box(std::round(corner.x), std::round(corner.y), std::round(old.box.width * m[0]),
                                 std::round(old.box.height * m[4]));
    gst_analytics_relation_meta_add_oriented_od_mtd(to, region.type, box.x, box.y, box.width, box.height,
                                                    old.angle, old.confidence, &entry);
    return entry;
  }
#else
  static_cast<void>(motion);
  static_cast<void>(is_copy);
#endif
  const Rect& box = region.box;
  gst_analytics_relation_meta_add_od_mtd(to, region.type, box.x, box.y, box.width, box.height, old.confidence,
                                         &entry);
  return entry;
}

const GstAnalyticsMtdImpl* kind_of(Entry entry) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): a type is defined as this address
  return reinterpret_cast<const GstAnalyticsMtdImpl*>(type_of(entry));
}

std::span<const std::byte> bytes_of(Entry entry) {
  return {static_cast<const std::byte*>(gst_analytics_relation_meta_get_mtd_data(entry.meta, entry.id)),
          gst_analytics_mtd_get_size(&entry)};
}

Relations* relations_for(GstBuffer* buffer, std::size_t entries) {
  if (Relations* known = gst_buffer_get_analytics_relation_meta(buffer)) return known;
  constexpr std::size_t kUsualBytes = 128;
  GstAnalyticsRelationMetaInitParams room{entries + 1, (entries + 1) * kUsualBytes};
  return gst_buffer_add_analytics_relation_meta_full(buffer, &room);
}

/// Copies an entry of any type as bytes. Its own transform function is then called, to take any references.
Entry add_twin(const Entry& entry, GstBuffer* from, GstBuffer* to) {
  const std::span bytes = bytes_of(entry);
  Entry twin{};
  std::memcpy(gst_analytics_relation_meta_add_mtd(relations_for(to, 1), kind_of(entry), bytes.size(), &twin),
              bytes.data(), bytes.size());
  GstMetaTransformCopy whole{FALSE, 0, static_cast<gsize>(-1)};
  if (const auto told = kind_of(entry)->mtd_meta_transform) {
    told(to, &twin, from, _gst_meta_transform_copy, &whole);
  }
  return twin;
}

#if GST_CHECK_VERSION(1, 26, 0)
/// GStreamer can only shift and scale a segmentation mask. This returns nothing if it has left the frame.
std::optional<Entry> add_moved_mask(Entry mask, const PointMap& motion, Relations* to) {
  gint x = 0;
  gint y = 0;
  guint width = 0;
  guint height = 0;
  const Owned<GstBuffer> picture(gst_analytics_segmentation_mtd_get_mask(&mask, &x, &y, &width, &height));
  std::optional<Patch> moved =
      move_patch(picture.get(), bounded_box(x, y, width, height), motion, Overhang::cut);
  if (!moved) return std::nullopt;

  std::vector<guint> ids(gst_analytics_segmentation_mtd_get_region_count(&mask));
  for (std::size_t i = 0; i < ids.size(); ++i) {
    ids[i] = gst_analytics_segmentation_mtd_get_region_id(&mask, i);
  }
  // GStreamer has no function that gives a mask's type. It is the first thing in the entry.
  GstSegmentationType type{};
  std::memcpy(&type, gst_analytics_relation_meta_get_mtd_data(mask.meta, mask.id), sizeof type);
  Entry added{};
  const Rect& place = moved->place;
  gst_analytics_relation_meta_add_segmentation_mtd(to, moved->picture.release(), type, ids.size(), ids.data(),
                                                   place.x, place.y, place.width, place.height, &added);
  return added;
}
#endif

/// Copies an entry that is not a detection. We move a mask, and GStreamer moves or drops any other kind.
std::optional<Entry> add_other(const Entry& entry, GstBuffer* from, GstBuffer* to, const PointMap& motion) {
  const bool moves = motion.map || motion.forward != Matrix3{} || motion.from != motion.to;
  if (!moves || kind_of(entry)->mtd_meta_transform == nullptr) return add_twin(entry, from, to);
#if GST_CHECK_VERSION(1, 26, 0)
  if (type_of(entry) == gst_analytics_segmentation_mtd_get_mtd_type()) {
    return add_moved_mask(entry, motion, relations_for(to, 1));
  }
#endif
  const Owned<GstBuffer> before(gst_buffer_new());
  const Owned<GstBuffer> after(gst_buffer_new());
  GstVideoInfo in;
  GstVideoInfo out;
  gst_video_info_set_format(&in, GST_VIDEO_FORMAT_GRAY8, motion.from.width, motion.from.height);
  gst_video_info_set_format(&out, GST_VIDEO_FORMAT_GRAY8, motion.to.width, motion.to.height);
  move_foreign_meta(reinterpret_cast<GstMeta*>(add_twin(entry, from, before.get()).meta), before.get(),
                    after.get(), in, out, motion);
  const std::vector<Entry> moved = entries_of(gst_buffer_get_analytics_relation_meta(after.get()));
  return moved.empty() ? std::nullopt : std::optional(add_twin(moved[0], after.get(), to));
}

struct EntryCopy {
  Entry entry{};
  std::vector<const Region*> detections;  ///< There are several if a border has made copies
  std::vector<Entry> relatives;
  bool has_dropped_owner = false;
  bool has_kept_owner = false;
  std::vector<guint> results;

  void note_owner(const EntryCopy& other) {
    for (const Region* owner : other.detections) {
      (owner->is_dropped ? has_dropped_owner : has_kept_owner) = true;
    }
  }
};

std::map<guint, EntryCopy> copies_for(std::span<const Region> regions, Relations* relations) {
  std::map<guint, EntryCopy> copies;
  for (const Entry& entry : entries_of(relations)) {
    copies[entry.id].entry = entry;
    copies[entry.id].relatives = relatives_of(entry);
  }
  for (const Region& region : regions) {
    if (region.relations != nullptr) copies[region.entry].detections.push_back(&region);
  }
  for (auto& [id, copied] : copies) {
    for (const Entry& relative : copied.relatives) {
      copied.note_owner(copies[relative.id]);
      copies[relative.id].note_owner(copied);
    }
  }
  return copies;
}

void copy_relations(const std::map<guint, EntryCopy>& copies, Relations* to) {
  for (const auto& [id, copied] : copies) {
    for (const Entry& relative : copied.relatives) {
      const std::vector<guint>& others = copies.at(relative.id).results;
      if (copied.results.empty() || others.empty()) continue;
      const GstAnalyticsRelTypes kind =
          gst_analytics_relation_meta_get_relation(copied.entry.meta, id, relative.id);
      for (const guint result : copied.results) {
        gst_analytics_relation_meta_set_relation(to, kind, result, others[0]);
      }
    }
  }
}

}  // namespace

bool is_relation_meta(GType api) { return api == GST_ANALYTICS_RELATION_META_API_TYPE; }

bool has_detections(GstBuffer* buffer) {
  Relations* relations = gst_buffer_get_analytics_relation_meta(buffer);
  gpointer state = nullptr;
  Entry entry{};
  return relations != nullptr &&
         gst_analytics_relation_meta_iterate(relations, &state, gst_analytics_od_mtd_get_mtd_type(), &entry);
}

std::string why_unreadable(GstBuffer* /*buffer*/) { return {}; }

Regions detections_of(GstBuffer* buffer) {
  Relations* relations = gst_buffer_get_analytics_relation_meta(buffer);
  Regions regions;
  // NOLINTNEXTLINE(misc-const-correctness): older versions take a pointer that is not const
  for (Entry entry : entries_of(relations, gst_analytics_od_mtd_get_mtd_type())) {
    regions.push_back({Detection(entry).upright(),
                       {},
                       {},
                       gst_analytics_od_mtd_get_obj_type(&entry),
                       static_cast<int>(entry.id),
                       nullptr,
                       reinterpret_cast<GstMeta*>(relations),
                       entry.id});
  }
  return regions;
}

std::optional<double> confidence_of(const Region& region) {
  const float confidence = Detection(entry_of(region)).confidence;
  return confidence != -1 ? std::optional<double>(confidence) : std::nullopt;  // A value of -1 means unknown
}

std::optional<std::int64_t> track_of(const Region& region) {
  std::vector<Entry> tracks = relatives_of(entry_of(region), gst_analytics_tracking_mtd_get_mtd_type());
  guint64 id = 0;
  if (tracks.empty() || !gst_analytics_tracking_mtd_get_info(tracks.data(), &id, nullptr, nullptr, nullptr)) {
    return std::nullopt;
  }
  return static_cast<std::int64_t>(id);
}

std::vector<guint> copy(std::span<const Region> regions, GstBuffer* from, GstBuffer* to,
                        const PointMap& motion) {
  std::map<guint, EntryCopy> copies = copies_for(regions, gst_buffer_get_analytics_relation_meta(from));
  if (copies.empty()) return {};
  std::vector<guint> ids(regions.size());
  Relations* relations = relations_for(to, copies.size());
  const std::vector<Entry> earlier = entries_of(relations);
  const auto is_there = [&](const Entry& entry) {
    return std::ranges::any_of(earlier, [&](const Entry& other) {
      return kind_of(other) == kind_of(entry) && std::ranges::equal(bytes_of(other), bytes_of(entry));
    });
  };
  for (auto& [id, copied] : copies) {
    for (const Region* detection : copied.detections) {
      if (detection->is_dropped) continue;
      copied.results.push_back(
          add_detection(*detection, motion, detection != copied.detections[0], relations).id);
      ids[detection - regions.data()] = copied.results.back();
    }
    if (copied.detections.empty() &&
        (copied.has_kept_owner || (!copied.has_dropped_owner && !is_there(copied.entry)))) {
      if (const std::optional<Entry> added = add_other(copied.entry, from, to, motion)) {
        copied.results = {added->id};
      }
    }
  }
  copy_relations(copies, relations);
  return ids;
}

std::vector<guint> prune(std::span<const Region> regions, GstBuffer* buffer) {
  const auto is_dropped = [](const Region& region) {
    return region.relations != nullptr && region.is_dropped;
  };
  std::vector<guint> ids(regions.size());
  std::ranges::transform(regions, ids.begin(), &Region::entry);
  if (std::ranges::none_of(regions, is_dropped)) return ids;
  const Owned<GstBuffer> kept(gst_buffer_new());
  ids = copy(regions, buffer, kept.get(), {});
  gst_buffer_remove_meta(buffer, reinterpret_cast<GstMeta*>(gst_buffer_get_analytics_relation_meta(buffer)));
  copy_meta(reinterpret_cast<GstMeta*>(gst_buffer_get_analytics_relation_meta(kept.get())), kept.get(),
            buffer);
  return ids;
}

}  // namespace hipcv::gst::analytics

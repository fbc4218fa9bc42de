#include "gst/base/memory/foreign_memory.hpp"

#include <algorithm>

#include "common/gpu/interop.hpp"
#include "gst/base/caps/caps.hpp"

namespace hipcv::gst {
namespace {

/// Returns the formats that both the CUDA and the HIP pools can allocate, in every version.
Owned<GstCaps> formats_of_foreign_pools() {
  std::vector<Format> formats;
  std::ranges::copy_if(kAllFormats, std::back_inserter(formats), [](Format format) {
    return is_common(format) && describe(format).family != Family::gray && format != Format::xrgb &&
           format != Format::xbgr;
  });
  return video_caps(formats);
}

/// Pools reuse memories, so each memory remembers its GPU under this quark, and the driver is asked once.
GQuark device_quark() {
  static const GQuark quark = g_quark_from_static_string("hipcv-device");
  return quark;
}

}  // namespace

const ForeignKind* foreign_kind_in(const GstCapsFeatures* features) {
  if (features == nullptr || gst_caps_features_is_any(features)) return nullptr;
  for (const ForeignKind& kind : foreign_kinds()) {
    if (gst_caps_features_contains(features, kind.feature)) return &kind;
  }
  return nullptr;
}

bool is_usable_memory(const GstCapsFeatures* features) {
  return foreign_kind_in(features) != nullptr ||
         gst_caps_features_is_equal(features, GST_CAPS_FEATURES_MEMORY_SYSTEM_MEMORY);
}

Owned<GstCaps> with_foreign_memories(Owned<GstCaps> caps) {
  if (foreign_kinds().empty()) return caps;
  const Owned<GstCaps> possible = intersect_caps(caps.get(), formats_of_foreign_pools().get());
  caps.reset(gst_caps_make_writable(caps.release()));
  for (const ForeignKind& kind : foreign_kinds()) {
    GstCaps* more = gst_caps_copy(possible.get());
    gst_caps_set_features_simple(more, gst_caps_features_from_string(kind.feature));
    gst_caps_append(caps.get(), more);
  }
  return caps;
}

Owned<GstCaps> only_in(const ForeignKind* kind, const GstCaps* caps) {
  Owned<GstCaps> kept(gst_caps_new_empty());
  for (guint i = 0; i < gst_caps_get_size(caps); ++i) {
    if (foreign_kind_in(gst_caps_get_features(caps, i)) == kind) {
      gst_caps_append(kept.get(), gst_caps_copy_nth(caps, i));
    }
  }
  return kept;
}

bool peer_asks_for(GstPad* pad, const ForeignKind& kind) {
  return !gst_caps_is_empty(
      only_in(&kind, Owned<GstCaps>(gst_pad_peer_query_caps(pad, nullptr)).get()).get());
}

Result<ForeignBytes> foreign_bytes_of(GstBuffer* buffer, GstMapFlags access) {
  if (gst_buffer_n_memory(buffer) != 1) return ForeignBytes{};
  GstMemory* memory = gst_buffer_peek_memory(buffer, 0);
  const std::span kinds = foreign_kinds();
  const auto kind = std::ranges::find_if(
      kinds, [&](const ForeignKind& one) { return gst_memory_is_type(memory, one.memory_type); });
  if (kind == kinds.end()) return ForeignBytes{};
  GstMapInfo map;
  if (!gst_memory_map(memory, &map, static_cast<GstMapFlags>(int{access} | kMapDevice))) {
    return fail("a frame in ", kind->feature, " could not be mapped");
  }
  std::uint8_t* start = map.data;
  gst_memory_unmap(memory, &map);  // The address lasts as long as the memory
  auto* device = static_cast<gpu::Device*>(gst_mini_object_get_qdata(&memory->mini_object, device_quark()));
  if (device == nullptr) {
    const Result<gpu::Device*> holder = gpu::device_holding(start);
    HIPCV_TRY(holder);
    device = *holder;
    gst_mini_object_set_qdata(&memory->mini_object, device_quark(), device, nullptr);
  }
  return ForeignBytes{&*kind, device, start};
}

gpu::Device* foreign_device_of(GstBuffer* buffer) {
  if (gst_buffer_n_memory(buffer) != 1) return nullptr;
  void* known = gst_mini_object_get_qdata(&gst_buffer_peek_memory(buffer, 0)->mini_object, device_quark());
  if (known != nullptr) return static_cast<gpu::Device*>(known);
  const Result<ForeignBytes> bytes = foreign_bytes_of(buffer);
  return bytes ? bytes->device : nullptr;
}

}  // namespace hipcv::gst

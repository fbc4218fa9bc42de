#include "gst/base/detections/sidecar.hpp"

#include <gst/video/video.h>

#include <cmath>

#include "common/geometry/tracing.hpp"
#include "gst/base/detections/regions.hpp"
#include "gst/base/meta/geometry_meta.hpp"

namespace hipcv::gst {
namespace {

struct SidecarMeta {
  GstMeta meta;
  Sidecar sidecar;
};

Sidecar& sidecar_in(GstMeta* meta) { return reinterpret_cast<SidecarMeta*>(meta)->sidecar; }

Sidecar moved_by_stock_element(const Sidecar& before, const std::optional<PointMap>& motion) {
  if (!motion || motion->from != before.size) {
    return {before.size, 0, nullptr,
            std::make_shared<const std::string>(
                "a stock element has changed the picture's shape, and may have misplaced its detections. "
                "videoscale does that when it adds borders; hipcvresize does not")};
  }
  if (motion->forward == Matrix3{} && motion->from == motion->to) return before;
  // An element may shift the picture by a pixel more or less than it says, to keep to the chroma samples.
  const int spare = motion->forward.m[2] != 0 || motion->forward.m[5] != 0 ? 1 : 0;
  auto items = std::make_shared<std::vector<Sidecar::Item>>();
  for (std::size_t i = 0; before.items && i < before.items->size(); ++i) {
    const auto& [type, box, exact, uncut, reach, keeps_id] = (*before.items)[i];
    if (const std::optional<RectF> image = follow_exactly(*motion, exact)) {
      const Rect near = motion->follow(reach).value_or(image->pixels());
      items->push_back({type,
                        image->pixels(),
                        *image,
                        transformed(uncut, motion->forward),
                        {near.x - spare, near.y - spare, near.width + 2 * spare, near.height + 2 * spare},
                        keeps_id});
    }
  }
  // GStreamer scales the whole-pixel box, and then rounds down both its corner and its size.
  const RectF pixel = transformed({0, 0, 1, 1}, motion->forward);
  const double slack = (before.slack + 1) * std::max(pixel.width, pixel.height) + 2;
  return {motion->to, slack, std::move(items), before.warning};
}

/// A stock compositor gives one frame the metas of several.
Sidecar joined(Sidecar sidecar, const Sidecar* other) {
  if (other == nullptr || other->size != sidecar.size) return sidecar;
  auto items = std::make_shared<std::vector<Sidecar::Item>>();
  for (const auto& part : {other->items, sidecar.items}) {
    if (part) items->insert(items->end(), part->begin(), part->end());
  }
  return {sidecar.size, std::max(sidecar.slack, other->slack), std::move(items),
          sidecar.warning ? sidecar.warning : other->warning};
}

gboolean transform_sidecar(GstBuffer* to, GstMeta* meta, GstBuffer* from, GQuark type,
                           gpointer data) noexcept {
  try {
    Sidecar sidecar = sidecar_in(meta);
    if (!GST_META_TRANSFORM_IS_COPY(type)) {
      const std::optional<PointMap> motion = stock_motion(type, data);
      const bool is_followed = motion && motion->from == sidecar.size;
      sidecar = moved_by_stock_element(sidecar, motion);
      if (is_followed && to != from) restore_params(from, to, *motion, sidecar.slack);
    }
    if (to == from) {
      sidecar_in(meta) = std::move(sidecar);
    } else {
      set_sidecar(to, joined(std::move(sidecar), sidecar_of(to)));
    }
    return TRUE;
  } catch (const std::exception&) {
    return FALSE;
  }
}

const GstMetaInfo* sidecar_info() {
  static const GstMetaInfo* const info = gst_meta_register(
      sidecar_api(), "HipCvSidecarMeta", sizeof(SidecarMeta),
      [](GstMeta* meta, gpointer /*params*/, GstBuffer* /*buffer*/) -> gboolean {
        std::construct_at(&sidecar_in(meta));
        return TRUE;
      },
      [](GstMeta* meta, GstBuffer* /*buffer*/) { std::destroy_at(&sidecar_in(meta)); }, transform_sidecar);
  return info;
}

}  // namespace

GType sidecar_api() {
  static std::array<const gchar*, 4> tags{GST_META_TAG_VIDEO_STR, GST_META_TAG_VIDEO_SIZE_STR,
                                          GST_META_TAG_VIDEO_ORIENTATION_STR, nullptr};
  static const GType api = gst_meta_api_type_register("HipCvSidecarMetaAPI", tags.data());
  return api;
}

const Sidecar* sidecar_of(GstBuffer* buffer) {
  GstMeta* meta = gst_buffer_get_meta(buffer, sidecar_api());
  return meta != nullptr ? &sidecar_in(meta) : nullptr;
}

void set_sidecar(GstBuffer* buffer, Sidecar sidecar) {
  GstMeta* meta = gst_buffer_get_meta(buffer, sidecar_api());
  if (meta == nullptr ||
      (!GST_META_FLAG_IS_SET(meta, GST_META_FLAG_LOCKED) && gst_buffer_remove_meta(buffer, meta))) {
    meta = gst_buffer_add_meta(buffer, sidecar_info(), nullptr);
  }
  sidecar_in(meta) = std::move(sidecar);
}

}  // namespace hipcv::gst

#include "gst/base/meta/stash_meta.hpp"

#include <array>

#include "gst/base/meta/metas.hpp"

namespace hipcv::gst {
namespace {

struct StashMeta {
  GstMeta meta;
  std::shared_ptr<Stash> stash;
  bool is_redacted;
};

StashMeta* stash_meta_of(GstBuffer* buffer) {
  return reinterpret_cast<StashMeta*>(gst_buffer_get_meta(buffer, stash_meta_api()));
}

std::shared_ptr<Stash>& stash_in(GstMeta* meta) { return reinterpret_cast<StashMeta*>(meta)->stash; }

const GstMetaInfo* stash_meta_info() {
  static const GstMetaInfo* const info = gst_meta_register(
      stash_meta_api(), "HipCvStashMeta", sizeof(StashMeta),
      [](GstMeta* meta, gpointer /*params*/, GstBuffer* /*buffer*/) -> gboolean {
        std::construct_at(&stash_in(meta));
        reinterpret_cast<StashMeta*>(meta)->is_redacted = false;
        return TRUE;
      },
      [](GstMeta* meta, GstBuffer* /*buffer*/) { std::destroy_at(&stash_in(meta)); },
      [](GstBuffer* to, GstMeta* meta, GstBuffer* /*from*/, GQuark /*type*/, gpointer /*data*/) -> gboolean {
        set_stash(to, stash_in(meta));
        if (reinterpret_cast<StashMeta*>(meta)->is_redacted) note_redaction(to);
        return TRUE;
      });
  return info;
}

}  // namespace

GType stash_meta_api() {
  static std::array<const gchar*, 1> no_tags{};
  static const GType api = gst_meta_api_type_register("HipCvStashMetaAPI", no_tags.data());
  return api;
}

void set_stash(GstBuffer* buffer, std::shared_ptr<Stash> stash) {
  remove_metas(buffer, stash_meta_api());
  stash_in(gst_buffer_add_meta(buffer, stash_meta_info(), nullptr)) = std::move(stash);
}

std::shared_ptr<Stash> stash_of(GstBuffer* buffer) {
  GstMeta* meta = gst_buffer_get_meta(buffer, stash_meta_api());
  return meta != nullptr ? stash_in(meta) : nullptr;
}

void note_redaction(GstBuffer* buffer) {
  if (StashMeta* meta = stash_meta_of(buffer)) meta->is_redacted = true;
}

bool was_redacted_since_stash(GstBuffer* buffer) {
  const StashMeta* meta = stash_meta_of(buffer);
  return meta != nullptr && meta->is_redacted;
}

}  // namespace hipcv::gst

// gst-launch-1.0 videotestsrc ! hipcvstash ! hipcvresize ! video/x-raw,width=80 ! hipcvregions
// boxes="<27,11,16,19>" ! hipcvrestore ! hipcvboxes ! fakesink
#include <algorithm>

#include "gst/base/meta/metas.hpp"
#include "gst/base/meta/regions.hpp"
#include "gst/base/meta/stash_meta.hpp"
#include "gst/base/restorer.hpp"

namespace hipcv::gst {
namespace {

/// Whether `seen` is `old` come back, as far as rounding on the way lets one tell. `old` has been moved
/// likewise.
bool is_return_of(const Region& seen, const Region& old) {
  constexpr int kRounding = 2;
  const auto near = [](int a, int b) { return std::abs(a - b) <= kRounding; };
  const bool alike = seen.meta != nullptr ? old.meta != nullptr && seen.id == old.id : old.meta == nullptr;
  return !old.is_dropped && alike && seen.type == old.type && near(seen.box.x, old.box.x) &&
         near(seen.box.y, old.box.y) && near(seen.box.right(), old.box.right()) &&
         near(seen.box.bottom(), old.box.bottom());
}

/// The frame's own regions have travelled too. Each is there once, with its exact box, and with whatever it
/// has gained on the way.
void merge_regions(GstBuffer* travelled, GstBuffer* frame, const Motion& back) {
  Regions own = regions_of(frame);
  Regions awaited = own;
  const Motion out{back.forward.inverse().value_or(Matrix3{}), back.to, back.from};
  for (Region& region : awaited) region.move_to(out.follow(region.box));

  Regions seen = regions_of(travelled);
  auto first = awaited.begin();  // They come back in order, so it is mostly the first that is left
  for (Region& region : seen) {
    first = std::find_if_not(first, awaited.end(), std::mem_fn(&Region::is_dropped));
    const auto match =
        std::find_if(first, awaited.end(), [&](const Region& old) { return is_return_of(region, old); });
    if (match == awaited.end()) {
      region.move_to(back.follow(region.box));
      continue;
    }
    match->is_dropped = true;
    Region& original = own[match - awaited.begin()];
    const bool lost_params =
        region.meta != nullptr && g_list_length(region.meta->params) < g_list_length(original.meta->params);
    region.move_to(lost_params ? std::nullopt : std::optional(original.box));
    original.is_dropped = !lost_params;
  }
  prune_regions(own, frame);
  copy_regions(seen, travelled, frame, back);
}

struct Restore final : Restoring {
  static constexpr About kAbout{
      "hipcvrestore", "GstHipCvRestore", "Restore a frame", "Filter/Metadata/Video",
      "Gives back the frame that hipcvstash kept, with the boxes found since mapped onto it"};

  static Properties properties() { return {}; }

  void bring_back(GstBuffer* travelled, GstBuffer* frame, const Motion& back) const override {
    merge_regions(travelled, frame, back);
    std::vector<GstMeta*> gained;
    gpointer state = nullptr;
    while (GstMeta* meta = gst_buffer_iterate_meta(travelled, &state)) {
      const GType api = meta->info->api;
      if (api != stash_meta_api() && is_about_no_pixels(api) && gst_buffer_get_meta(frame, api) == nullptr) {
        gained.push_back(meta);
      }
    }
    for (GstMeta* meta : gained) copy_meta(meta, travelled, frame);
  }
};

const Registration kRestoreElement(register_element<Restore>);

}  // namespace
}  // namespace hipcv::gst

#include "gst/base/object/upstream.hpp"

#include <gst/base/gstaggregator.h>

#include <algorithm>
#include <vector>

namespace hipcv::gst {
namespace {

struct UpstreamWalk {
  const VisitPad& visit;
  std::vector<Owned<GstPad>> seen{};
  std::vector<GstPad*> path{};

  bool go_on_from(GstPad* sink) {
    Owned<GstPad> peer(gst_pad_get_peer(sink));
    if (!peer || std::ranges::find(seen, peer) != seen.end()) return true;
    GstPad* source = seen.emplace_back(std::move(peer)).get();
    if (!visit(source, path)) return false;
    path.push_back(source);
    const bool goes_on = std::ranges::all_of(items_of<GstPad>(gst_pad_iterate_internal_links(source)),
                                             [&](const Owned<GstPad>& pad) { return go_on_from(pad.get()); });
    path.pop_back();
    return goes_on;
  }
};

}  // namespace

void for_each_upstream_pad(GstPad* sink, const VisitPad& visit) { UpstreamWalk{visit}.go_on_from(sink); }

bool is_pad_of(GstPad* pad, std::string_view factory) {
  const Owned<GstElement> owner(gst_pad_get_parent_element(pad));
  const GstElementFactory* made_by = owner ? gst_element_get_factory(owner.get()) : nullptr;
  return made_by != nullptr && GST_OBJECT_NAME(made_by) == factory;
}

bool passes_a_mixer(std::span<GstPad* const> pads) {
  return std::ranges::any_of(pads, [](GstPad* pad) { return GST_IS_AGGREGATOR_PAD(pad); });
}

GstClockTime running_time_of(const GstBuffer* buffer, const GstSegment& segment) {
  guint64 time = 0;
  const bool is_timed = segment.format == GST_FORMAT_TIME && GST_BUFFER_PTS_IS_VALID(buffer);
  return is_timed && gst_segment_to_running_time_full(&segment, GST_FORMAT_TIME, buffer->pts, &time) > 0
             ? time
             : 0;
}

}  // namespace hipcv::gst

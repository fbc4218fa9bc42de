// What lies upstream of a pad.
#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "gst/base/object/handle.hpp"

namespace hipcv::gst {

/// It is given a source pad, and the source pads between that and the start, nearest to the start first.
/// Returning false ends the walk.
using VisitPad = std::function<bool(GstPad* source, std::span<GstPad* const> between)>;

/// Visits each source pad whose buffers lead to `sink`, through bins and mixers.
void for_each_upstream_pad(GstPad* sink, const VisitPad& visit);

/// Whether the pad belongs to an element of the factory with this name.
bool is_pad_of(GstPad* pad, std::string_view factory);

/// Whether one of these pads is the output of a mixer, whose frames are not those of any one input.
bool passes_a_mixer(std::span<GstPad* const> pads);

/// The running time of a buffer in a segment. What has none, or lies before the segment, counts as 0.
GstClockTime running_time_of(const GstBuffer* buffer, const GstSegment& segment);

}  // namespace hipcv::gst

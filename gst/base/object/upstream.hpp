// Walks and inspects the pipeline upstream of a pad.
#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "gst/base/object/handle.hpp"

namespace hipcv::gst {

/// A visitor gets a source pad, and the source pads that the walk has passed to reach it, in the order that
/// they were passed. It returns false to end the walk.
using VisitPad = std::function<bool(GstPad* source, std::span<GstPad* const> between)>;

/// Visits each source pad whose buffers lead to `sink`, through bins and mixers.
void for_each_upstream_pad(GstPad* sink, const VisitPad& visit);

/// Returns whether the pad belongs to an element of the factory with this name.
bool is_pad_of(GstPad* pad, std::string_view factory);

/// Returns whether one of these pads is an aggregator's output, whose frames are not those of one input.
bool passes_a_mixer(std::span<GstPad* const> pads);

/// Returns a buffer's running time, or 0 if it has no timestamp or lies before the segment.
GstClockTime running_time_of(const GstBuffer* buffer, const GstSegment& segment);

}  // namespace hipcv::gst

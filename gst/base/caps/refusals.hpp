// Posts the error for a stream that an element cannot take, when its caps never reach the element.
//
// A caps event stops at a queue or a converter whose neighbour would refuse it, and decodebin's new pad is
// not even linked. The element sees only queries. Those prove nothing, since autopluggers ask about caps that
// they never send. So a query only puts a probe on the pad where the stream may be stuck, and the error is
// posted if that pad really sends. No answer to a query is changed.
#pragma once

#include <gst/gst.h>

namespace hipcv::gst {

/// Watches the queries on a sink pad of one of our elements.
void watch_for_refusals(GstPad* pad);

/// Watches the pads that the decoders beside `element` add from now on. A request pad needs this, because
/// GStreamer turns a stream down by the pad's template, with no query.
void watch_decoders_beside(GstElement* element);

}  // namespace hipcv::gst

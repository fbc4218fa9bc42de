// Words for caps that do not fit: the one field that is in the way, and the element that would mend it.
#pragma once

#include <gst/gst.h>

#include "common/result.hpp"

namespace hipcv::gst {

/// Why nothing in `offer` is among the caps that a sink pad takes. Neither is empty or ANY.
Error explain_refused_input(const GstCaps* offer, const GstCaps* taken);

/// Why the peer of `source` takes nothing in `output`, which is not empty.
Error explain_refused_output(GstPad* source, const GstCaps* output);

}  // namespace hipcv::gst

// Error messages for caps that do not fit. Each names one conflicting field, and an element to fix it.
#pragma once

#include <gst/gst.h>

#include "common/result.hpp"

namespace hipcv::gst {

/// Explains why a sink pad that takes `taken` refuses all of `offer`. Neither may be empty or ANY.
Error explain_refused_input(const GstCaps* offer, const GstCaps* taken);

/// Explains why the peer of `source` refuses all of `output`, which must not be empty.
Error explain_refused_output(GstPad* source, const GstCaps* output);

}  // namespace hipcv::gst

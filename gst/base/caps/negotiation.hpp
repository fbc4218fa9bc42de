// Which caps an operator can make of others, and which of those it likes best.
#pragma once

#include "gst/base/object/handle.hpp"
#include "gst/base/operator.hpp"

namespace hipcv::gst {

/// All that the other pad could have, when the pad of this `direction` has `caps`.
/// Fields that the operator does not change are kept, known to us or not.
Owned<GstCaps> transform_caps(const Operator& op, GstPadDirection direction, const GstCaps* caps);

/// Narrows caps to progressive video. With `or_unstated`, structures that have no interlace-mode are kept
/// too, after the rest. Such caps mean progressive, but are not a subset of those that say so.
Owned<GstCaps> only_progressive(const GstCaps* caps, bool or_unstated);

/// The output that loses least of `input`, which is fixed: its format, shape and colorimetry where they can
/// be had. `candidates` is not empty.
Owned<GstCaps> fixate_caps(const Operator& op, const GstCaps* input, const GstCaps* candidates);

/// The same for an output that is the input, where each candidate only adds fields that `input` lacks.
Owned<GstCaps> complete_caps(const GstCaps* input, const GstCaps* candidates);

}  // namespace hipcv::gst

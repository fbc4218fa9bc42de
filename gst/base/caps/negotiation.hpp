// Works out which caps an operator can make from others, and picks the best of them.
#pragma once

#include "gst/base/object/handle.hpp"
#include "gst/base/operator.hpp"

namespace hipcv::gst {

/// Returns all the caps that the other pad could have when the pad of this `direction` has `caps`. Fields
/// that the operator does not change are kept, including those that we do not know.
Owned<GstCaps> transform_caps(const Operator& op, GstPadDirection direction, const GstCaps* caps);

/// Does the same for the fixed caps of a stream, which is progressive if they have no interlace-mode.
Owned<GstCaps> transform_stream_caps(const Operator& op, GstPadDirection direction, const GstCaps* caps);

/// Narrows caps to progressive video. With `or_unstated`, structures that have no interlace-mode are kept
/// too, after the rest. Such caps mean progressive, but are not a subset of those that say so.
Owned<GstCaps> only_progressive(const GstCaps* caps, bool or_unstated);

/// Picks the candidate that best keeps the format, shape and colorimetry of `input`, which is fixed. There
/// must be at least one candidate.
Owned<GstCaps> fixate_caps(const Operator& op, const GstCaps* input, const GstCaps* candidates);

/// Does as fixate_caps() for an output that should be like `input`, as far as `rule` lets the two differ. By
/// default, candidates only add fields to `input`.
Owned<GstCaps> complete_caps(const GstCaps* input, const GstCaps* candidates, const CapsRule& rule = {});

}  // namespace hipcv::gst

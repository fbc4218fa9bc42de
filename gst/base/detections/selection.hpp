// The detections that an element's `roi-label` selects.
#pragma once

#include "gst/base/detections/regions.hpp"
#include "gst/base/object/element.hpp"

namespace hipcv::gst {

/// `roi_label` is one label, or several with commas between them. Empty or "*" selects all. A label that is
/// nearly one of them gives a warning, as do detections that may be missing or misplaced.
Regions select_regions(const Detections& detections, const std::string& roi_label, Element& element);

/// Returns the detections of a frame at an element with one input, with a warning if any were lost upstream.
Detections received_detections(Element& element, GstBuffer* frame, Size size);

/// Returns the start of a warning about `roi_label`. An element posts only one for each value.
inline std::string label_warning_topic(const std::string& roi_label) { return "roi-label=" + roi_label; }

/// Returns the first few distinct labels, in quotes, for a message.
std::string list_of_labels(const Regions& regions);

/// Keeps only the first `limit` regions, with a warning that ends "and the rest" plus `consequence`.
void cut_to_limit(Regions& regions, Element& element, const char* consequence,
                  std::size_t limit = kMaxRegions);

}  // namespace hipcv::gst

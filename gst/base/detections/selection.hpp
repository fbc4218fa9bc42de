// The detections that an element's `roi-label` selects.
#pragma once

#include "gst/base/detections/regions.hpp"
#include "gst/base/object/element.hpp"

namespace hipcv::gst {

/// `roi_label` is one label, or several with commas between them. Empty or "*" selects all. A label that is
/// nearly one of them gives a warning, as do detections that may be missing or misplaced.
Regions select_regions(const Detections& detections, const std::string& roi_label, Element& element);

/// The detections of a frame that has reached an element with one input. Any loss upstream is their warning.
Detections received_detections(Element& element, GstBuffer* frame, Size size);

/// The start of a warning about `roi_label`. An element gives only one such warning for each value.
inline std::string label_warning_topic(const std::string& roi_label) { return "roi-label=" + roi_label; }

/// For a message: some of the distinct labels, in quotes.
std::string list_of_labels(const Regions& regions);

/// Keeps the first ones, with a warning. `fate` completes "the rest".
void cut_to_limit(Regions& regions, Element& element, const char* fate, std::size_t limit = kMaxRegions);

}  // namespace hipcv::gst

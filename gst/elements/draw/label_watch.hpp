// Notices a roi-label that never matches.
#pragma once

#include "gst/base/detections/selection.hpp"

namespace hipcv::gst {

/// Warns when roi-label has matched none of the detector's labels for many frames, or by the end.
class LabelWatch {
 public:
  void note(const Regions& all, bool has_selected, const std::string& roi_label, Element& element) {
    if (std::exchange(roi_label_, roi_label) != roi_label) frames_ = 0;
    if (has_selected) frames_ = kSettled;
    if (all.empty() || frames_ == kSettled) return;
    element_ = &element;
    if (frames_++ == 0) labels_ = list_of_labels(all);
    constexpr int kPatience = 300;
    if (frames_ == kPatience) report();
  }

  void report() {
    if (frames_ <= 0) return;
    frames_ = kSettled;
    element_->warn_once(label_warning_topic(roi_label_),
                        " has matched no detection, so nothing is hidden. Labels seen: " + labels_);
  }

 private:
  static constexpr int kSettled = -1;

  Element* element_ = nullptr;
  std::string roi_label_;
  std::string labels_;
  int frames_ = 0;  ///< This counts frames that have had detections but no match
};

}  // namespace hipcv::gst

#include "gst/base/detections/selection.hpp"

#include <gst/base/gstbasetransform.h>

#include <algorithm>
#include <map>

#include "gst/base/detections/detection_history.hpp"
#include "gst/base/object/upstream.hpp"

namespace hipcv::gst {
namespace {

/// Splits a list of labels. The whole text is also a label, since a label may itself hold a comma.
std::vector<std::string> labels_in(const std::string& list) {
  std::vector<std::string> labels{list};
  if (list.find(',') == std::string::npos) return labels;
  const std::unique_ptr<gchar*, decltype(&g_strfreev)> parts(g_strsplit(list.c_str(), ",", -1), g_strfreev);
  for (gchar** part = parts.get(); *part != nullptr; ++part) {
    if (*g_strstrip(*part) != '\0') labels.emplace_back(*part);
  }
  return labels;
}

/// Returns the label without letter case, spaces, punctuation or a plural ending.
std::string stem_of(const char* label) {
  const Owned<gchar> folded(g_utf8_casefold(Owned<gchar>(g_utf8_make_valid(label, -1)).get(), -1));
  std::string stem = Owned<gchar>(g_utf8_normalize(folded.get(), -1, G_NORMALIZE_ALL)).get();
  std::erase_if(stem, [](char letter) { return g_ascii_isspace(letter) || g_ascii_ispunct(letter); });
  while (stem.size() > 1 && (stem.back() == 's' || stem.back() == 'e')) stem.pop_back();
  return stem;
}

/// Returns whether the words differ by one letter that is changed, added, left out or swapped with the next.
bool is_one_typo_from(std::string_view a, std::string_view b) {
  const auto shared = static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
  a.remove_prefix(shared);
  b.remove_prefix(shared);
  const auto after = [](std::string_view text, std::size_t count) {
    return text.substr(std::min(count, text.size()));
  };
  const bool is_swap =
      a.size() > 1 && b.size() > 1 && a[0] == b[1] && a[1] == b[0] && after(a, 2) == after(b, 2);
  return is_swap || after(a, 1) == after(b, 1) || after(a, 1) == b || a == after(b, 1);
}

/// Returns whether `label` was probably meant. Short or numbered labels often differ by one letter on
/// purpose, as "car" and "cat" or "zone1" and "zone2" do.
bool is_near_miss(const std::string& wanted, const char* label) {
  constexpr std::size_t kShortestWithTypos = 5;
  const bool may_be_typo = wanted.size() >= kShortestWithTypos && !g_ascii_isdigit(wanted.back());
  const auto words = [](const char* text) {
    std::string spaced = std::string(" ") + text + ' ';
    std::ranges::replace_if(spaced, [](char letter) { return g_ascii_ispunct(letter); }, ' ');
    return spaced;
  };
  const bool is_longer_name = wanted.find(',') == std::string::npos && *label != '\0' &&
                              words(wanted.c_str()).ends_with(words(label));
  return stem_of(wanted.c_str()) == stem_of(label) || is_longer_name ||
         (may_be_typo && is_one_typo_from(wanted, label));
}

}  // namespace

Regions select_regions(const Detections& detections, const std::string& roi_label, Element& element) {
  if (!detections.warning.empty()) element.warn_once(detections.warning);
  const std::vector<std::string> wanted = labels_in(roi_label);
  if (roi_label.empty() || std::ranges::find(wanted, "*") != wanted.end()) return detections.regions;

  Regions selected;
  std::map<GQuark, bool> is_wanted;
  for (const Region& region : detections.regions) {
    const auto [known, is_new] = is_wanted.try_emplace(region.type);
    if (is_new) known->second = std::ranges::find(wanted, region.label()) != wanted.end();
    if (known->second) selected.push_back(region);
    const auto is_near = [&](const std::string& label) { return is_near_miss(label, region.label()); };
    if (is_new && !known->second && std::ranges::any_of(wanted, is_near)) {
      element.warn_once(
          label_warning_topic(roi_label),
          " does not match \"" + region.printable_label() +
              "\", so those detections are skipped. Labels seen: " + list_of_labels(detections.regions) +
              ". Give labels exactly, with commas between them");
    }
  }
  return selected;
}

Detections received_detections(Element& element, GstBuffer* frame, Size size) {
  const GstBaseTransform* base = GST_BASE_TRANSFORM_CAST(element.element());
  Detections detections = detections_of(frame, size);
  detections.add_warning(find_lost_detections(base->sinkpad, frame, running_time_of(frame, base->segment)));
  return detections;
}

std::string list_of_labels(const Regions& regions) {
  constexpr std::size_t kMaxNamed = 8;
  std::vector<GQuark> named;
  std::string list;
  for (const Region& region : regions) {
    if (std::ranges::find(named, region.type) != named.end()) continue;
    if (named.size() == kMaxNamed) return list + " and more";
    list += (named.empty() ? "\"" : ", \"") + region.printable_label() + '"';
    named.push_back(region.type);
  }
  return list;
}

void cut_to_limit(Regions& regions, Element& element, const char* consequence, std::size_t limit) {
  if (regions.size() <= limit) return;
  regions.resize(limit);
  element.warn_once(fail("a frame has more than ", limit, " regions, and the rest ", consequence).message);
}

}  // namespace hipcv::gst

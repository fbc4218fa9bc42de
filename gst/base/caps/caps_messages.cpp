#include "gst/base/caps/caps_messages.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "gst/base/object/handle.hpp"

namespace hipcv::gst {
namespace {

constexpr const char* kMediaType = "media type";
constexpr const char* kFeatures = "kind of memory";

struct Conflict {
  std::string field;  ///< A field's name, or kMediaType or kFeatures
  std::string given;
  std::string wanted;
};

std::string text_of(const GValue* value) {
  constexpr guint kMaxListed = 24;
  if (G_VALUE_HOLDS_STRING(value) && g_value_get_string(value) != nullptr) return g_value_get_string(value);
  if (GST_VALUE_HOLDS_INT_RANGE(value) && gst_value_get_int_range_step(value) == 1) {
    return fail("from ", gst_value_get_int_range_min(value), " to ", gst_value_get_int_range_max(value))
        .message;
  }
  if (!GST_VALUE_HOLDS_LIST(value)) {
    const Owned<gchar> text(gst_value_serialize(value));
    return text ? text.get() : "unknown";
  }
  const guint count = gst_value_list_get_size(value);
  std::string text = "one of";
  for (guint i = 0; i < std::min(count, kMaxListed); ++i) {
    text += (i == 0 ? " " : ", ") + text_of(gst_value_list_get_value(value, i));
  }
  return count > kMaxListed ? text + " and others" : text;
}

std::string text_of(const GstCapsFeatures* features) {
  return Owned<gchar>(gst_caps_features_to_string(features)).get();
}

/// Lists the fields that conflict, in the order of `given`, and then any conflict of caps features.
std::vector<Conflict> conflicts_between(const GstStructure* given, const GstCapsFeatures* given_features,
                                        const GstStructure* wanted, const GstCapsFeatures* wanted_features) {
  std::vector<Conflict> conflicts;
  for (int i = 0; i < gst_structure_n_fields(given); ++i) {
    const char* field = gst_structure_nth_field_name(given, i);
    const GValue* value = gst_structure_get_value(given, field);
    const GValue* choices = gst_structure_get_value(wanted, field);
    if (choices != nullptr && !gst_value_intersect(nullptr, value, choices)) {
      conflicts.push_back({field, text_of(value), text_of(choices)});
    }
  }
  if (!gst_caps_features_is_equal(given_features, wanted_features)) {
    conflicts.push_back({kFeatures, text_of(given_features), text_of(wanted_features)});
  }
  return conflicts;
}

/// Returns the conflicts of the two structures that agree best. There are none if the caps intersect.
std::vector<Conflict> fewest_conflicts(const GstCaps* given, const GstCaps* wanted) {
  std::vector<Conflict> fewest{{kMediaType, gst_structure_get_name(gst_caps_get_structure(given, 0)),
                                gst_structure_get_name(gst_caps_get_structure(wanted, 0))}};
  for (guint i = 0; i < gst_caps_get_size(given); ++i) {
    for (guint j = 0; j < gst_caps_get_size(wanted); ++j) {
      const GstStructure* one = gst_caps_get_structure(given, i);
      const GstStructure* other = gst_caps_get_structure(wanted, j);
      if (!gst_structure_has_name(one, gst_structure_get_name(other))) continue;
      std::vector<Conflict> conflicts =
          conflicts_between(one, gst_caps_get_features(given, i), other, gst_caps_get_features(wanted, j));
      if (conflicts.empty()) return {};
      if (fewest[0].field == kMediaType || conflicts.size() < fewest.size()) fewest = std::move(conflicts);
    }
  }
  return fewest;
}

/// Returns the name of what to put before an element that cannot take its input.
const char* remedy_for_input(const Conflict& conflict) {
  const auto mentions = [&](const char* word) { return conflict.given.find(word) != std::string::npos; };
  if (conflict.field == kMediaType) {
    if (mentions("x-bayer")) return "bayer2rgb";
    return mentions("video/") || mentions("image/") ? "decodebin" : "a source of raw video";
  }
  if (conflict.field == "interlace-mode" || mentions("format:Interlaced")) return "hipcvdeinterlace";
  if (conflict.field == "width" || conflict.field == "height") return "videoscale";
  if (mentions("GLMemory")) return "gldownload";
  if (mentions("CUDAMemory")) return "cudadownload";
  if (conflict.field == kFeatures) return "an element that gives plain video/x-raw";
  return "hipcvconvert";
}

std::string advice_for_output(const Conflict& conflict, bool is_tensor) {
  const auto put = [](const char* element) { return std::string("Put ") + element + " after this element"; };
  if (conflict.field == kMediaType || conflict.field == kFeatures) {
    return "Link this element to one that takes " + conflict.given;
  }
  if (conflict.field == "framerate") {
    return is_tensor ? "Put videorate before this element" : put("videorate");
  }
  if (is_tensor) return "Set width, height, layout, order and type to match";
  if (conflict.field == "interlace-mode") return put("hipcvdeinterlace");
  if (conflict.field == "width" || conflict.field == "height" || conflict.field == "pixel-aspect-ratio") {
    return put("hipcvresize");
  }
  if (conflict.field == "format" || conflict.field == "colorimetry" || conflict.field == "chroma-site") {
    return put("hipcvconvert");
  }
  return "Take " + conflict.field + " out of the caps downstream";
}

/// Returns a short description, such as "NV12 at 640x360".
std::string summary_of(const GstCaps* caps) {
  const GstStructure* fields = gst_caps_get_structure(caps, 0);
  const auto text = [&](const char* field) {
    const GValue* value = gst_structure_get_value(fields, field);
    return value != nullptr ? text_of(value) : "any";
  };
  if (gst_structure_has_field(fields, "dimensions")) return text("types") + " of " + text("dimensions");
  return text("format") + " at " + text("width") + "x" + text("height");
}

}  // namespace

Error explain_refused_input(const GstCaps* offer, const GstCaps* taken) {
  const std::vector<Conflict> conflicts = fewest_conflicts(offer, taken);
  if (conflicts.empty()) {
    return fail("the input's caps leave a field open. Give format, width and height one value each");
  }
  const Conflict& first = conflicts[0];
  const char* remedy = remedy_for_input(first);
  if (first.field == "format") {  // The list of formats is long, so it comes last
    return fail("the input's format is ", first.given, ", which this element does not take. Put ", remedy,
                " before it, to get ", first.wanted);
  }
  return fail("the input's ", first.field, " is ", first.given, ", but must be ", first.wanted, ". Put ",
              remedy, " before this element");
}

Error explain_refused_output(GstPad* source, const GstCaps* output) {
  const Owned<GstCaps> wanted(gst_pad_peer_query_caps(source, nullptr));
  const std::vector<Conflict> conflicts =
      gst_caps_get_size(wanted.get()) != 0 ? fewest_conflicts(output, wanted.get()) : std::vector<Conflict>();
  if (conflicts.empty()) {
    return fail("the output would be ", summary_of(output),
                ", which downstream does not take. Check the caps of the elements after this one");
  }
  const Conflict& first = conflicts[0];
  const bool is_tensor = gst_structure_has_name(gst_caps_get_structure(output, 0), "other/tensors");
  return fail("the output's ", first.field, " would be ", first.given, ", which downstream does not take. ",
              advice_for_output(first, is_tensor), "; downstream wants ", first.wanted);
}

}  // namespace hipcv::gst

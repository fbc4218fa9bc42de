#include <tuple>

#include "gst/base/caps/caps.hpp"
#include "gst/base/caps/colorimetry.hpp"
#include "gst/base/caps/interlacing.hpp"
#include "gst/base/caps/negotiation.hpp"

namespace hipcv::gst {
namespace {

void copy_field(const GstStructure* from, const char* name, GstStructure* to, const char* new_name) {
  if (const GValue* value = gst_structure_get_value(from, name)) {
    gst_structure_set_value(to, new_name, value);
  } else {
    gst_structure_remove_field(to, new_name);
  }
}

/// Returns the size in a structure. A side that is not fixed is 0.
Size size_in(const GstStructure* structure) {
  Size size;
  gst_structure_get_int(structure, "width", &size.width);
  gst_structure_get_int(structure, "height", &size.height);
  return size;
}

/// Sets the other pad's size. An impossible size is clamped, so that planning can later say what is wrong.
void set_size(const Operator& op, GstPadDirection direction, GstStructure* structure) {
  const Size size = size_in(structure);
  gst_structure_remove_fields(structure, "width", "height", nullptr);
  if (size.width <= 0 || size.height <= 0) return;
  int numerator = 1;
  int denominator = 1;
  gst_structure_get_fraction(structure, "pixel-aspect-ratio", &numerator, &denominator);
  const double pixel_aspect = numerator > 0 ? 1.0 * numerator / denominator : 1;
  const Output output =
      op.output_for({.width = size.width, .height = size.height, .pixel_aspect = pixel_aspect});
  const Size input{output.added_width ? size.width - *output.added_width : 0,  // A side of 0 may be any.
                   output.added_height ? size.height - *output.added_height : 0};
  const Size other = direction == GST_PAD_SRC ? input : output.size.value_or(size);
  for (const auto& [name, side, is_open] : {std::tuple{"width", other.width, output.caps.open_width},
                                            std::tuple{"height", other.height, output.caps.open_height}}) {
    if (is_open && direction == GST_PAD_SINK) continue;
    const bool may_be_larger =
        is_open || (direction == GST_PAD_SINK && output.caps.sizing == Sizing::at_least);
    if (may_be_larger && side < kMaxFrameSide) {
      gst_structure_set(structure, name, GST_TYPE_INT_RANGE, std::max(side, 1), kMaxFrameSide, nullptr);
    } else if (side > 0 || direction == GST_PAD_SINK) {
      gst_structure_set(structure, name, G_TYPE_INT, clamped(side, 1, kMaxFrameSide), nullptr);
    }
  }
}

void transpose(const GstStructure* from, GstStructure* to) {
  copy_field(from, "width", to, "height");
  copy_field(from, "height", to, "width");
  int numerator = 0;
  int denominator = 0;
  if (gst_structure_get_fraction(from, "pixel-aspect-ratio", &numerator, &denominator) && numerator != 0) {
    gst_structure_set(to, "pixel-aspect-ratio", GST_TYPE_FRACTION, denominator, numerator, nullptr);
  } else {
    gst_structure_remove_field(to, "pixel-aspect-ratio");
  }
}

/// Narrows a structure to progressive video, or returns false if it allows only interlaced video.
bool keep_progressive(GstStructure* structure) {
  const GValue* modes = gst_structure_get_value(structure, "interlace-mode");
  if (modes == nullptr) return true;
  GValue progressive = G_VALUE_INIT;
  g_value_set_static_string(g_value_init(&progressive, G_TYPE_STRING), "progressive");
  const bool is_among_them = gst_value_intersect(nullptr, modes, &progressive) != FALSE;
  gst_structure_take_value(structure, "interlace-mode", &progressive);
  return is_among_them;
}

void reverse_rows(GstStructure* structure) {
  int height = 0;
  const char* order = gst_structure_get_string(structure, "field-order");
  if (order == nullptr || !gst_structure_get_int(structure, "height", &height)) {
    gst_structure_remove_field(structure, "field-order");
  } else if (height % 2 == 0 && gst_video_field_order_from_string(order) != GST_VIDEO_FIELD_ORDER_UNKNOWN) {
    const bool top_first = gst_video_field_order_from_string(order) == GST_VIDEO_FIELD_ORDER_TOP_FIELD_FIRST;
    gst_structure_set(structure, "field-order", G_TYPE_STRING,
                      top_first ? "bottom-field-first" : "top-field-first", nullptr);
  }
}

Owned<GstStructure> other_video(const Operator& op, const CapsRule& rule, GstPadDirection direction,
                                const GstStructure* from) {
  Owned<GstStructure> to(gst_structure_copy(from));
  if (rule.only_progressive && !keep_progressive(to.get())) return nullptr;
  if (rule.blends_fields) {
    if (direction == GST_PAD_SRC && !keep_progressive(to.get())) return nullptr;
    gst_structure_remove_fields(to.get(), "interlace-mode", "field-order", nullptr);
    if (direction == GST_PAD_SINK && gst_structure_has_field(from, "interlace-mode")) {
      gst_structure_set(to.get(), "interlace-mode", G_TYPE_STRING, "progressive", nullptr);
    }
  }
  if (rule.transposes) transpose(from, to.get());
  if (rule.sizing == Sizing::set || rule.sizing == Sizing::at_least) set_size(op, direction, to.get());
  if (rule.reverses_rows) reverse_rows(to.get());
  return to;
}

/// Removes the fields that the operator can change. Upstream is offered even sizes that the settings cannot
/// use, so that it gets an error message and not an empty answer.
Owned<GstStructure> widened(const CapsRule& rule, GstPadDirection direction, const GstStructure* from) {
  Owned<GstStructure> to(gst_structure_copy(from));
  if (rule.any_format) {
    gst_structure_remove_fields(to.get(), "format", "colorimetry", "chroma-site", kHdrFields[0],
                                kHdrFields[1], nullptr);
  }
  if (rule.sizing == Sizing::set && direction == GST_PAD_SRC) {
    gst_structure_remove_fields(to.get(), "width", "height", nullptr);
  }
  if (rule.sizing == Sizing::suggested || rule.sizing == Sizing::scaled) {
    gst_structure_remove_fields(to.get(), "width", "height", "pixel-aspect-ratio", nullptr);
  }
  return to;
}

Owned<GstStructure> across_tensor(const Operator& op, GstPadDirection direction, const GstStructure* from) {
  Owned<GstStructure> to(direction == GST_PAD_SRC
                             ? gst_structure_new_empty("video/x-raw")
                             : gst_structure_copy(gst_caps_get_structure(tensor_caps().get(), 0)));
  if (gst_structure_has_field(from, "framerate")) copy_field(from, "framerate", to.get(), "framerate");
  const Size size = size_in(from);
  const std::optional<Layout> tensor = op.output_for({.width = size.width, .height = size.height}).tensor;
  if (tensor && direction == GST_PAD_SINK) describe_tensor(*tensor, to.get());
  return to;
}

}  // namespace

Owned<GstCaps> only_progressive(const GstCaps* caps, bool or_unstated) {
  Owned<GstCaps> stated(gst_caps_new_empty());
  Owned<GstCaps> unstated(gst_caps_new_empty());
  for (guint i = 0; i < gst_caps_get_size(caps); ++i) {
    Owned<GstCaps> one(gst_caps_copy_nth(caps, i));
    GstStructure* structure = gst_caps_get_structure(one.get(), 0);
    if (or_unstated && !gst_structure_has_field(structure, "interlace-mode")) {
      gst_caps_append(unstated.get(), gst_caps_copy(one.get()));
    }
    if (!keep_progressive(structure)) continue;
    gst_structure_set(structure, "interlace-mode", G_TYPE_STRING, "progressive", nullptr);
    gst_caps_append(stated.get(), one.release());
  }
  gst_caps_append(stated.get(), unstated.release());
  return stated;
}

Owned<GstCaps> transform_caps(const Operator& op, GstPadDirection direction, const GstCaps* caps) {
  const Output output = op.output_for();
  if (output.caps.deinterlacing != Deinterlacing::none) {
    return transform_interlacing(output.caps, direction, caps);
  }
  GstCaps* closest = gst_caps_new_empty();
  GstCaps* wider = gst_caps_new_empty();
  for (guint i = 0; i < gst_caps_get_size(caps); ++i) {
    const GstStructure* from = gst_caps_get_structure(caps, i);
    if (!is_usable_memory(gst_caps_get_features(caps, i))) continue;
    Owned<GstStructure> to =
        output.tensor ? across_tensor(op, direction, from) : other_video(op, output.caps, direction, from);
    if (!to) continue;
    wider = gst_caps_merge_structure(wider, widened(output.caps, direction, to.get()).release());
    closest = gst_caps_merge_structure(closest, to.release());
  }
  // What needs no conversion comes first, so that neighbours choose it when they can.
  const Owned<GstCaps> all(gst_caps_merge(closest, wider));
  const Owned<GstCaps> supported =
      output.tensor && direction == GST_PAD_SINK ? tensor_caps() : video_caps(output.caps.only_common_deep);
  return with_foreign_memories(intersect_caps(all.get(), supported.get()));
}

Owned<GstCaps> transform_stream_caps(const Operator& op, GstPadDirection direction, const GstCaps* caps) {
  const bool needs_mode = op.output_for().caps.deinterlacing == Deinterlacing::marked &&
                          gst_caps_is_fixed(caps) &&
                          !gst_structure_has_field(gst_caps_get_structure(caps, 0), "interlace-mode");
  return transform_caps(op, direction, needs_mode ? only_progressive(caps, false).get() : caps);
}

}  // namespace hipcv::gst

#include "gst/base/caps/interlacing.hpp"

#include <algorithm>

#include "gst/base/caps/negotiation.hpp"

namespace hipcv::gst {
namespace {

constexpr const char* kInterlaceMode = "interlace-mode";

bool is_alternate(const GstCapsFeatures* features) {
  return !gst_caps_features_is_any(features) && gst_caps_features_get_size(features) == 1 &&
         gst_caps_features_contains(features, GST_CAPS_FEATURE_FORMAT_INTERLACED);
}

/// Returns a structure that allows only these interlace modes.
Owned<GstStructure> interlace_modes(const char* modes) {
  return Owned<GstStructure>(
      gst_structure_from_string((std::string("video/x-raw,interlace-mode=") + modes).c_str(), nullptr));
}

/// Multiplies a frame rate by `up / down`, as nearly as a fraction can hold it. The highest rate stands for
/// "no limit", and is kept.
void scale_fraction(const GValue* from, int up, int down, GValue* to) {
  const int numerator = gst_value_get_fraction_numerator(from);
  const int denominator = gst_value_get_fraction_denominator(from);
  int new_numerator = numerator;
  int new_denominator = denominator;
  if (numerator != G_MAXINT &&
      !gst_util_fraction_multiply(numerator, denominator, up, down, &new_numerator, &new_denominator)) {
    const double rate = 1.0 * numerator * up / denominator / down;
    gst_util_double_to_fraction(std::min<double>(rate, G_MAXINT), &new_numerator, &new_denominator);
  }
  gst_value_set_fraction(g_value_init(to, GST_TYPE_FRACTION), new_numerator, new_denominator);
}

/// Does the same for a frame rate, a range of them or a list. `to` must not have been initialised.
void scale_rates(const GValue* from, int up, int down, GValue* to) {
  if (GST_VALUE_HOLDS_FRACTION(from)) return scale_fraction(from, up, down, to);
  if (GST_VALUE_HOLDS_FRACTION_RANGE(from)) {
    GValue lowest = G_VALUE_INIT;
    GValue highest = G_VALUE_INIT;
    scale_fraction(gst_value_get_fraction_range_min(from), up, down, &lowest);
    scale_fraction(gst_value_get_fraction_range_max(from), up, down, &highest);
    if (gst_value_compare(&lowest, &highest) != GST_VALUE_LESS_THAN) {
      return gst_value_init_and_copy(to, &lowest);
    }
    return gst_value_set_fraction_range(g_value_init(to, GST_TYPE_FRACTION_RANGE), &lowest, &highest);
  }
  if (!GST_VALUE_HOLDS_LIST(from)) return gst_value_init_and_copy(to, from);
  gst_value_list_init(to, 0);
  for (guint i = 0; i < gst_value_list_get_size(from); ++i) {
    GValue item = G_VALUE_INIT;
    scale_rates(gst_value_list_get_value(from, i), up, down, &item);
    gst_value_list_append_and_take_value(to, &item);
  }
}

/// Returns the other pad's structure for frames that are deinterlaced. It has no interlace-mode.
Owned<GstStructure> across_deinterlacing(const CapsRule& rule, GstPadDirection direction,
                                         const GstStructure* from) {
  Owned<GstStructure> to(gst_structure_copy(from));
  gst_structure_remove_fields(to.get(), kInterlaceMode, "field-order", nullptr);
  const GValue* rates = gst_structure_get_value(from, "framerate");
  if (rates != nullptr && rule.doubles_rate) {
    GValue scaled = G_VALUE_INIT;
    scale_rates(rates, direction == GST_PAD_SINK ? 2 : 1, direction == GST_PAD_SINK ? 1 : 2, &scaled);
    gst_structure_take_value(to.get(), "framerate", &scaled);
  }
  return to;
}

/// Collects the other pad's structures, in the order of preference.
class OtherPadCaps {
 public:
  OtherPadCaps(const CapsRule& rule, GstPadDirection direction) : rule_(rule), direction_(direction) {}

  void add(const GstStructure* from, bool has_single_fields) {
    if (rule_.deinterlacing == Deinterlacing::disabled) {
      return merge(has_single_fields ? fields_ : frames_, gst_structure_copy(from));
    }
    const bool is_forced = rule_.deinterlacing == Deinterlacing::forced;
    const bool may_be_progressive =
        !has_single_fields && gst_structure_can_intersect(from, progressive_.get());
    if (may_be_progressive && !is_forced) merge(frames_, gst_structure_intersect(from, progressive_.get()));

    const Owned<GstStructure> to = across_deinterlacing(rule_, direction_, from);
    if (direction_ == GST_PAD_SINK) {
      if (is_forced || has_single_fields || gst_structure_can_intersect(from, interlaced_.get())) {
        merge(frames_, gst_structure_intersect(to.get(), progressive_.get()));
      }
    } else if (may_be_progressive) {
      merge(frames_,
            is_forced ? gst_structure_copy(to.get()) : gst_structure_intersect(to.get(), interlaced_.get()));
      merge(fields_, gst_structure_copy(to.get()));
    }
  }

  Owned<GstCaps> in_every_format() const {
    Owned<GstCaps> all = with_foreign_memories(intersect_caps(frames_.get(), video_caps().get()));
    const Owned<GstCaps> fields(gst_caps_copy(fields_.get()));
    gst_caps_set_features_simple(fields.get(),
                                 gst_caps_features_from_string(GST_CAPS_FEATURE_FORMAT_INTERLACED));
    return Owned<GstCaps>(
        gst_caps_merge(all.release(), intersect_caps(fields.get(), alternate_caps().get()).release()));
  }

 private:
  /// Takes the structure, which may be null.
  static void merge(Owned<GstCaps>& caps, GstStructure* structure) {
    if (structure != nullptr) caps.reset(gst_caps_merge_structure(caps.release(), structure));
  }

  CapsRule rule_;
  GstPadDirection direction_;
  Owned<GstStructure> progressive_ = interlace_modes("progressive");
  /// The mode `fields` is listed so that planning can refuse it by name.
  Owned<GstStructure> interlaced_ = interlace_modes("{interleaved,mixed,fields}");
  Owned<GstCaps> frames_{gst_caps_new_empty()};
  Owned<GstCaps> fields_{gst_caps_new_empty()};
};

}  // namespace

Owned<GstCaps> alternate_caps() {
  Owned<GstCaps> caps = video_caps();
  gst_caps_set_simple(caps.get(), kInterlaceMode, G_TYPE_STRING, "alternate", nullptr);
  gst_caps_set_features_simple(caps.get(), gst_caps_features_from_string(GST_CAPS_FEATURE_FORMAT_INTERLACED));
  return caps;
}

Result<CapsInfo> parse_caps_for(const CapsRule& rule, const GstCaps* caps) {
  GstVideoInfo video;
  if (rule.deinterlacing == Deinterlacing::none || !gst_video_info_from_caps(&video, caps) ||
      video.interlace_mode != GST_VIDEO_INTERLACE_MODE_ALTERNATE) {
    return parse_video_caps(caps);
  }
  const Owned<GstCaps> woven(gst_caps_new_full(gst_structure_copy(gst_caps_get_structure(caps, 0)), nullptr));
  gst_caps_set_simple(woven.get(), kInterlaceMode, G_TYPE_STRING, "interleaved", nullptr);
  Result<CapsInfo> info = parse_video_caps(woven.get());
  HIPCV_TRY(info);
  video.chroma_site = info->video.chroma_site;
  info->video = video;
  info->layout.height = GST_VIDEO_INFO_FIELD_HEIGHT(&video);
  return info;
}

Owned<GstCaps> transform_interlacing(const CapsRule& rule, GstPadDirection direction, const GstCaps* caps) {
  OtherPadCaps others(rule, direction);
  for (guint i = 0; i < gst_caps_get_size(caps); ++i) {
    const GstCapsFeatures* features = gst_caps_get_features(caps, i);
    if (is_alternate(features) || is_usable_memory(features)) {
      others.add(gst_caps_get_structure(caps, i), is_alternate(features));
    }
  }
  return others.in_every_format();
}

Owned<GstCaps> with_unstated_mode(Owned<GstCaps> answer, const GstCaps* filter) {
  const Owned<GstCaps> unstated(gst_caps_new_empty());
  for (guint i = 0; i < gst_caps_get_size(filter); ++i) {
    if (!gst_structure_has_field(gst_caps_get_structure(filter, i), kInterlaceMode)) {
      gst_caps_append(unstated.get(), gst_caps_copy_nth(filter, i));
    }
  }
  const Owned<GstCaps> taken = only_progressive(answer.get(), false);
  for (guint i = 0; i < gst_caps_get_size(taken.get()); ++i) {
    gst_structure_remove_field(gst_caps_get_structure(taken.get(), i), kInterlaceMode);
  }
  return Owned<GstCaps>(
      gst_caps_merge(answer.release(), intersect_caps(unstated.get(), taken.get()).release()));
}

}  // namespace hipcv::gst

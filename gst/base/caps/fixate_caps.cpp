#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>
#include <tuple>
#include <vector>

#include "gst/base/caps/caps.hpp"
#include "gst/base/caps/colorimetry.hpp"
#include "gst/base/caps/interlacing.hpp"
#include "gst/base/caps/negotiation.hpp"

namespace hipcv::gst {
namespace {

constexpr const char* kPixelAspect = "pixel-aspect-ratio";

/// A change of primaries or transfer costs more than any change of format.
constexpr int kCostOfOtherLight = 3000;

/// A format that lacks the alpha that an operator needs is a last resort, so that its plan can say what is
/// wrong.
constexpr int kCostOfNoAlpha = 10000;

/// Returns the strings that a field allows, or none if the field is absent.
std::vector<std::string> strings_of(const GstStructure* structure, const char* field) {
  const GValue* value = gst_structure_get_value(structure, field);
  if (value != nullptr && G_VALUE_HOLDS_STRING(value)) return {g_value_get_string(value)};
  std::vector<std::string> strings;
  for (guint i = 0; value != nullptr && GST_VALUE_HOLDS_LIST(value) && i < gst_value_list_get_size(value);
       ++i) {
    const GValue* item = gst_value_list_get_value(value, i);
    if (G_VALUE_HOLDS_STRING(item)) strings.emplace_back(g_value_get_string(item));
  }
  return strings;
}

/// Fixes a field to its cheapest string, and returns that cost.
template <class Cost>
int choose_string(GstStructure* structure, const char* field, const Cost& cost) {
  const std::vector<std::string> strings = strings_of(structure, field);
  if (strings.empty()) return 0;
  const std::string& best = *std::ranges::min_element(strings, {}, cost);
  gst_structure_set(structure, field, G_TYPE_STRING, best.c_str(), nullptr);
  return cost(best);
}

/// Scores a conversion. Losing colour, alpha, chroma or depth costs more than any lossless change.
int format_cost(const GstVideoFormatInfo& from, const std::string& name) {
  const GstVideoFormatInfo& to = *gst_video_format_get_info(gst_video_format_from_string(name.c_str()));
  const auto family = [](const GstVideoFormatInfo& f) {
    return f.flags & (GST_VIDEO_FORMAT_FLAG_YUV | GST_VIDEO_FORMAT_FLAG_RGB);
  };
  const auto chroma = [](const GstVideoFormatInfo& f) { return -static_cast<int>(f.w_sub[1] + f.h_sub[1]); };
  const auto cost = [](auto had, auto has, int of_loss) { return had == has ? 0 : has < had ? of_loss : 2; };
  // A palette, or alpha of two bits, is a loss that the first component's depth does not show.
  const bool is_coarse =
      GST_VIDEO_FORMAT_INFO_HAS_PALETTE(&to) || (to.depth[kAlpha] == 2 && from.depth[kAlpha] > 2);
  // Between formats that hold as much, the one that takes the least unpacking wins.
  const std::optional<Format> ours = format_named(name);
  const int effort = !ours ? 2 : is_common(*ours) ? 0 : 1;
  if (from.format == to.format) return 0;
  return effort +
         3 * (1 + (is_coarse ? 90 : 0) + cost(family(from) != 0, family(to) != 0, 400) +
              cost(GST_VIDEO_FORMAT_INFO_HAS_ALPHA(&from), GST_VIDEO_FORMAT_INFO_HAS_ALPHA(&to), 100) +
              cost(chroma(from), chroma(to), 40 - chroma(to)) + cost(from.depth[0], to.depth[0], 20) +
              (family(from) != family(to) ? 8 : 0));
}

/// Returns what encoders need each side to be a multiple of, so that each field has whole chroma samples.
Size encoder_multiples(const GstStructure* out, const GstVideoInfo& in) {
  const char* name = gst_structure_get_string(out, "format");
  const GstVideoFormatInfo& format =
      name != nullptr ? *gst_video_format_get_info(gst_video_format_from_string(name)) : *in.finfo;
  return {1 << format.w_sub[1], (GST_VIDEO_INFO_IS_INTERLACED(&in) ? 2 : 1) << format.h_sub[1]};
}

/// Returns the allowed length nearest to `wanted`. From a range it picks a multiple of `multiple` if it can.
int nearest_length(const GValue* allowed, double wanted, int multiple) {
  if (G_VALUE_HOLDS_INT(allowed)) return g_value_get_int(allowed);
  if (GST_VALUE_HOLDS_LIST(allowed)) {
    std::vector<int> lengths(gst_value_list_get_size(allowed));
    for (guint i = 0; i < lengths.size(); ++i) {
      lengths[i] = nearest_length(gst_value_list_get_value(allowed, i), wanted, multiple);
    }
    return std::ranges::min(lengths, {}, [&](int length) { return std::abs(length - wanted); });
  }
  const int step = std::lcm(gst_value_get_int_range_step(allowed), multiple);
  const int least = (gst_value_get_int_range_min(allowed) + step - 1) / step;
  const int most = gst_value_get_int_range_max(allowed) / step;
  if (least > most) return nearest_length(allowed, wanted, 1);
  return static_cast<int>(std::lround(std::clamp<double>(wanted / step, least, most))) * step;
}

Size nearest_size(const GstStructure* out, Size wanted, Size multiples) {
  return {nearest_length(gst_structure_get_value(out, "width"), wanted.width, multiples.width),
          nearest_length(gst_structure_get_value(out, "height"), wanted.height, multiples.height)};
}

/// Returns the allowed size whose width is `shape` times its height, with a height near to `height`.
Size nearest_size_of_shape(const GstStructure* out, int height, double shape, Size multiples) {
  const GValue* heights = gst_structure_get_value(out, "height");
  // The first height may give a width that is out of range, which then limits the height.
  const int first_height = nearest_length(heights, height, multiples.height);
  const int width =
      nearest_length(gst_structure_get_value(out, "width"), first_height * shape, multiples.width);
  const bool is_only_rounded = std::abs(width - first_height * shape) <= multiples.width / 2.0;
  return {width, is_only_rounded ? first_height : nearest_length(heights, width / shape, multiples.height)};
}

/// Fixes the pixel aspect ratio as near to the given one as it can be, and returns the result.
double fixate_pixel_aspect(GstStructure* structure, int numerator, int denominator) {
  if (gst_structure_has_field(structure, kPixelAspect)) {
    gst_structure_fixate_field_nearest_fraction(structure, kPixelAspect, numerator, denominator);
    gst_structure_get_fraction(structure, kPixelAspect, &numerator, &denominator);
  }
  gst_structure_set(structure, kPixelAspect, GST_TYPE_FRACTION, numerator, denominator, nullptr);
  return numerator > 0 ? static_cast<double>(numerator) / denominator : 1;
}

/// Fixes the pixel aspect ratio, and returns the size. The display aspect ratio is kept by choosing a side
/// that is open, or if both sides are fixed, by choosing the pixel aspect ratio.
Size scaled_size(const CapsRule& rule, const CapsInfo& in, GstStructure* out) {
  Size fixed;
  const bool is_fixed = gst_structure_get_int(out, "width", &fixed.width) &&
                        gst_structure_get_int(out, "height", &fixed.height);
  // An anamorphic picture that must keep its size would need bars for square pixels.
  const bool is_square = rule.prefers_square_pixels && !(rule.is_for_viewing && fixed == in.layout.size());
  int numerator = is_square ? 1 : in.video.par_n;
  int denominator = is_square ? 1 : in.video.par_d;
  if (!is_square && is_fixed) {
    gst_util_fraction_multiply(numerator, denominator, in.video.width * fixed.height,
                               in.video.height * fixed.width, &numerator, &denominator);
  }
  const double shape = in.video.width * in.layout.pixel_aspect / in.video.height /
                       fixate_pixel_aspect(out, numerator, denominator);
  const Size nearest = nearest_size_of_shape(out, in.video.height, shape, {1, 1});
  if (nearest == in.layout.size() && !rule.is_for_viewing) return nearest;
  return nearest_size_of_shape(out, in.video.height, shape, encoder_multiples(out, in.video));
}

/// A size from the input or the settings is kept exactly. A size that we choose is rounded to suit encoders.
void fixate_size(const CapsRule& rule, const CapsInfo& in, Size wanted, GstStructure* out) {
  if (rule.sizing == Sizing::kept) return;
  if (rule.sizing == Sizing::set && !rule.open_width && !rule.open_height) return;
  Size size = wanted;
  if (rule.sizing == Sizing::scaled) {
    size = scaled_size(rule, in, out);
  } else if (rule.sizing == Sizing::at_least || nearest_size(out, wanted, {1, 1}) != wanted) {
    size = nearest_size(out, wanted, encoder_multiples(out, in.video));
  }
  gst_structure_set(out, "width", G_TYPE_INT, size.width, "height", G_TYPE_INT, size.height, nullptr);
}

/// Returns the video info that these caps would have with the default colorimetry and chroma siting.
GstVideoInfo defaults_of(const GstStructure* structure) {
  const Owned<GstCaps> caps(gst_caps_new_full(gst_structure_copy(structure), nullptr));
  gst_structure_remove_fields(gst_caps_get_structure(caps.get(), 0), "colorimetry", "chroma-site", nullptr);
  gst_structure_fixate(gst_caps_get_structure(caps.get(), 0));
  GstVideoInfo info;
  gst_video_info_init(&info);
  gst_video_info_from_caps(&info, caps.get());
  return info;
}

/// The default colorimetry depends on the height, so the output may have to state what the input implied.
int fixate_colorimetry(const GstStructure* input, const GstVideoColorimetry& wanted,
                       const GstVideoInfo& defaults, GstStructure* out) {
  if (gst_structure_has_field(out, "colorimetry")) {
    return choose_string(out, "colorimetry", [&](const std::string& name) {
      GstVideoColorimetry offered{};
      gst_video_colorimetry_from_string(&offered, name.c_str());
      return looks_alike(light_of(wanted), light_of(offered))
                 ? 3 * static_cast<int>(!gst_video_colorimetry_is_equal(&offered, &wanted))
                 : kCostOfOtherLight;
    });
  }
  const Owned<gchar> name(gst_video_colorimetry_to_string(&wanted));
  if (name && (gst_structure_has_field(input, "colorimetry") ||
               !gst_video_colorimetry_is_equal(&wanted, &defaults.colorimetry))) {
    gst_structure_set(out, "colorimetry", G_TYPE_STRING, name.get(), nullptr);
  }
  return 0;
}

/// The fields that describe HDR content stay for as long as its transfer does.
void keep_hdr_fields(const GstStructure* input, const Light& light, GstStructure* out) {
  GstVideoColorimetry chosen{};
  const char* name = gst_structure_get_string(out, "colorimetry");
  if (name != nullptr) gst_video_colorimetry_from_string(&chosen, name);
  if (light_of(chosen).transfer != light.transfer) return;
  for (const char* field : kHdrFields) {
    const GValue* value = gst_structure_get_value(input, field);
    if (value != nullptr && !gst_structure_has_field(out, field)) gst_structure_set_value(out, field, value);
  }
}

void fixate_siting(const GstStructure* input, const GstVideoInfo& in, const GstVideoInfo& defaults,
                   GstStructure* out) {
  const Owned<gchar> name(gst_video_chroma_site_to_string(in.chroma_site));
  if (!name || in.finfo->w_sub[1] == 0 || defaults.finfo->w_sub[1] == 0) return;
  if (gst_structure_has_field(out, "chroma-site")) {
    gst_structure_fixate_field_string(out, "chroma-site", name.get());
  } else if (gst_structure_has_field(input, "chroma-site") || in.chroma_site != defaults.chroma_site) {
    gst_structure_set(out, "chroma-site", G_TYPE_STRING, name.get(), nullptr);
  }
}

/// Fixes one candidate, and returns its costs, with the most important first.
std::tuple<int, bool, double> fixate(const CapsRule& rule, const GstStructure* input, const CapsInfo& in,
                                     Size wanted, GstStructure* out) {
  int cost = choose_string(out, "format", [&](const std::string& name) {
    const GstVideoFormatInfo* format = gst_video_format_get_info(gst_video_format_from_string(name.c_str()));
    const bool lacks_alpha = rule.needs_alpha && !GST_VIDEO_FORMAT_INFO_HAS_ALPHA(format);
    return format_cost(*in.video.finfo, name) + (lacks_alpha ? kCostOfNoAlpha : 0);
  });
  fixate_size(rule, in, wanted, out);
  if (rule.sizing == Sizing::suggested && gst_structure_has_field(input, kPixelAspect)) {
    fixate_pixel_aspect(out, in.video.par_n, in.video.par_d);
  }
  if (!gst_structure_has_field(input, kPixelAspect) && gst_structure_has_field(out, kPixelAspect)) {
    fixate_pixel_aspect(out, 1, 1);
  }
  if (!gst_structure_has_field(input, "interlace-mode") && gst_structure_has_field(out, "interlace-mode")) {
    gst_structure_fixate_field_string(out, "interlace-mode", "progressive");
  }
  const GstVideoInfo defaults = defaults_of(out);
  cost +=
      fixate_colorimetry(input, wanted_colorimetry(in.video, defaults, rule.is_for_viewing), defaults, out);
  if (rule.any_format) keep_hdr_fields(input, in.layout.light, out);
  fixate_siting(input, in.video, defaults, out);
  const bool reshapes_pixels =
      rule.prefers_square_pixels
          ? defaults.par_n != defaults.par_d
          : gst_util_fraction_compare(defaults.par_n, defaults.par_d, in.video.par_n, in.video.par_d) != 0;
  const auto factor = [](int side, int other) {
    return 1.0 * std::max(side, other) / std::max(std::min(side, other), 1);
  };
  const double resizing = factor(defaults.width, wanted.width) * factor(defaults.height, wanted.height);
  if (!rule.is_for_viewing) return {cost, reshapes_pixels, resizing};

  // Square pixels and even sizes are worth some scaling, but not a step from SD to HD.
  constexpr double kWorthScaling = 2.5;
  const Size multiples = encoder_multiples(out, in.video);
  const bool is_odd = defaults.width % multiples.width != 0 || defaults.height % multiples.height != 0;
  return {cost, false, resizing * (reshapes_pixels ? kWorthScaling : 1) * (is_odd ? kWorthScaling : 1)};
}

Owned<GstCaps> best_candidate(const CapsRule& rule, const GstCaps* input, const CapsInfo& in, Size wanted,
                              const GstCaps* candidates) {
  Owned<GstCaps> best;
  std::tuple<int, bool, double> lowest;
  for (guint i = 0; i < gst_caps_get_size(candidates); ++i) {
    Owned<GstCaps> candidate(gst_caps_copy_nth(candidates, i));
    const auto cost = fixate(rule, gst_caps_get_structure(input, 0), in, wanted,
                             gst_caps_get_structure(candidate.get(), 0));
    if (best && cost >= lowest) continue;
    best = std::move(candidate);
    lowest = cost;
  }
  return Owned<GstCaps>(gst_caps_fixate(best.release()));
}

}  // namespace

Owned<GstCaps> complete_caps(const GstCaps* input, const GstCaps* candidates, const CapsRule& rule) {
  const Result<CapsInfo> in = parse_video_caps(input);
  return in ? best_candidate(rule, input, *in, in->layout.size(), candidates)
            : Owned<GstCaps>(gst_caps_copy(input));
}

Owned<GstCaps> fixate_caps(const Operator& op, const GstCaps* input, const GstCaps* candidates) {
  const Result<CapsInfo> in = parse_caps_for(op.output_for().caps, input);
  const Output output = in ? op.output_for(in->layout) : Output();
  if (!in || output.tensor) return Owned<GstCaps>(gst_caps_fixate(gst_caps_copy(candidates)));
  return best_candidate(output.caps, input, *in, output.size.value_or(in->layout.size()), candidates);
}

}  // namespace hipcv::gst

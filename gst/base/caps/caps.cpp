#include "gst/base/caps/caps.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "gst/base/caps/colorimetry.hpp"

namespace hipcv::gst {
namespace {

LumaWeights weights_of(const GstVideoInfo& video) {
  LumaWeights weights;
  if (gst_video_color_matrix_get_Kr_Kb(video.colorimetry.matrix, &weights.red, &weights.blue)) return weights;
  return GST_VIDEO_INFO_IS_YUV(&video) && video.height > 576 ? kBt709 : kBt601;
}

Range range_of(const GstVideoInfo& video) {
  const bool limited = video.colorimetry.range == GST_VIDEO_COLOR_RANGE_UNKNOWN
                           ? GST_VIDEO_INFO_IS_YUV(&video)
                           : video.colorimetry.range == GST_VIDEO_COLOR_RANGE_16_235;
  return limited ? Range::limited : Range::full;
}

/// Returns the format with one plane for each component that holds the samples of any format without loss.
Format planar_format_for(const GstVideoFormatInfo& format) {
  const Family family = GST_VIDEO_FORMAT_INFO_IS_GRAY(&format)  ? Family::gray
                        : GST_VIDEO_FORMAT_INFO_IS_YUV(&format) ? Family::yuv
                                                                : Family::rgb;
  const Subsampling chroma{format.w_sub[1] != 0 ? 1 : 0, format.h_sub[1] != 0 ? 1 : 0};
  const bool has_alpha = GST_VIDEO_FORMAT_INFO_HAS_ALPHA(&format) || format.n_components == kMaxComponents;
  return planar_format(family, family == Family::yuv ? chroma : Subsampling{},
                       has_alpha && family != Family::gray,
                       clamped(round_up(static_cast<int>(format.depth[0]), 2), 8, 16));
}

bool has_row_functions(const GstVideoFormatInfo& format) {
  return format.unpack_func != nullptr && format.pack_func != nullptr;
}

Owned<GstCaps> caps_of_formats(const std::vector<GstVideoFormat>& formats) {
  Owned<GstCaps> caps(gst_video_make_raw_caps(formats.data(), formats.size()));
  gst_caps_set_simple(caps.get(), "width", GST_TYPE_INT_RANGE, 1, kMaxFrameSide, "height", GST_TYPE_INT_RANGE,
                      1, kMaxFrameSide, nullptr);
  return caps;
}

GstVideoFormat video_format_of(Format format) {
  return gst_video_format_from_string(std::string(describe(format).name).c_str());
}

/// Returns the formats of our table in its order, and then the rest of this GStreamer's.
const std::vector<GstVideoFormat>& all_video_formats() {
  static const std::vector<GstVideoFormat> all = [] {
    std::vector<GstVideoFormat> formats;
    std::ranges::transform(kAllFormats, std::back_inserter(formats), video_format_of);
    std::erase(formats, GST_VIDEO_FORMAT_UNKNOWN);
    guint count = 0;
    const GstVideoFormat* raw = gst_video_formats_raw(&count);
    std::ranges::copy_if(std::span(raw, count), std::back_inserter(formats), [](GstVideoFormat format) {
      const GstVideoFormatInfo& info = *gst_video_format_get_info(format);
      return has_row_functions(info) && !format_named(info.name);
    });
    return formats;
  }();
  return all;
}

/// GStreamer 1.22 puts its default in place of the stated siting, unless the caps state a colorimetry too.
void read_chroma_site(const GstCaps* caps, GstVideoInfo& video) {
  const char* name = gst_structure_get_string(gst_caps_get_structure(caps, 0), "chroma-site");
  if (name == nullptr || !GST_VIDEO_INFO_IS_YUV(&video)) return;
  const GstVideoChromaSite stated = gst_video_chroma_site_from_string(name);
  if (stated != GST_VIDEO_CHROMA_SITE_UNKNOWN) video.chroma_site = stated;
}

const char* tensor_type_name(SampleType type) {
  switch (type) {
    case SampleType::f32: return "float32";
    case SampleType::f16: return "float16";
    case SampleType::s8: return "int8";
    default: return "uint8";
  }
}

}  // namespace

Result<CapsInfo> parse_video_caps(const GstCaps* caps) {
  CapsInfo info;
  GstVideoInfo& video = info.video;
  if (!gst_video_info_from_caps(&video, caps)) {
    return fail("the caps do not describe a video frame. Give them a format, a width and a height");
  }
  read_chroma_site(caps, video);
  const std::optional<Format> format = format_named(GST_VIDEO_INFO_NAME(&video));
  if (!format && !has_row_functions(*video.finfo)) {
    return fail("the format ", GST_VIDEO_INFO_NAME(&video),
                " has no pixels that GStreamer can unpack. Put a decoder before this element");
  }
  info.needs_row_functions = !format;
  if (video.interlace_mode == GST_VIDEO_INTERLACE_MODE_FIELDS ||
      video.interlace_mode == GST_VIDEO_INTERLACE_MODE_ALTERNATE) {
    return fail(
        "interlace-mode=", gst_video_interlace_mode_to_string(video.interlace_mode),
        " is not supported: the fields must be interleaved. Put hipcvdeinterlace before this element");
  }
  info.layout = {format ? *format : planar_format_for(*video.finfo),
                 video.width,
                 video.height,
                 weights_of(video),
                 range_of(video),
                 {(video.chroma_site & GST_VIDEO_CHROMA_SITE_H_COSITED) != 0,
                  (video.chroma_site & GST_VIDEO_CHROMA_SITE_V_COSITED) != 0},
                 video.interlace_mode == GST_VIDEO_INTERLACE_MODE_INTERLEAVED,
                 video.par_n > 0 && video.par_d > 0 ? static_cast<double>(video.par_n) / video.par_d : 1};
  info.layout.light = light_of(video.colorimetry);
  if (info.layout.light.transfer == Transfer::pq) info.layout.light.peak_nits = peak_nits_in(caps);
  info.memory = foreign_kind_in(gst_caps_get_features(caps, 0));
  return info;
}

Size frame_size_in(const GstCaps* caps) {
  Size size;
  const GstStructure* fields = gst_caps_get_structure(caps, 0);
  gst_structure_get(fields, "width", G_TYPE_INT, &size.width, "height", G_TYPE_INT, &size.height, nullptr);
  return size;
}

Owned<GstCaps> video_caps(FormatList formats) {
  std::vector<GstVideoFormat> values;
  std::ranges::transform(formats, std::back_inserter(values), video_format_of);
  std::erase(values, GST_VIDEO_FORMAT_UNKNOWN);
  return caps_of_formats(values);
}

Owned<GstCaps> video_caps(bool only_common_deep) {
  std::vector<GstVideoFormat> formats = all_video_formats();
  std::erase_if(formats, [&](GstVideoFormat format) {
    const GstVideoFormatInfo& info = *gst_video_format_get_info(format);
    if (!only_common_deep || info.depth[0] <= 8) return false;
    const std::optional<Format> ours = format_named(info.name);
    return !ours || !is_common(*ours);
  });
  return caps_of_formats(formats);
}

Owned<GstCaps> with_direct_formats_first(Owned<GstCaps> caps, FormatList direct) {
  std::vector<Format> common;
  std::ranges::copy_if(direct, std::back_inserter(common), is_common);
  const Owned<GstCaps> preferred = video_caps(common);
  gst_caps_set_features_simple(preferred.get(), gst_caps_features_new_any());
  GstCaps* first = intersect_caps(caps.get(), preferred.get()).release();
  return Owned<GstCaps>(gst_caps_merge(first, caps.release()));
}

Owned<GstCaps> pad_caps(FormatList direct) {
  return with_direct_formats_first(with_foreign_memories(video_caps()), direct);
}

Owned<GstCaps> tensor_caps() {
  return Owned<GstCaps>(
      gst_caps_from_string("other/tensors, format=static, num_tensors=1, types={float32, float16, uint8, "
                           "int8}, framerate=" GST_VIDEO_FPS_RANGE));
}

void describe_tensor(const Layout& layout, GstStructure* structure) {
  gst_structure_set(structure, "types", G_TYPE_STRING, tensor_type_name(layout.sample_type()), nullptr);
  if (layout.width == 0 || layout.height == 0) return;
  // The innermost dimension comes first.
  const Owned<gchar> dimensions(
      !layout.channels_last
          ? g_strdup_printf("%d:%d:%d:%d", layout.width, layout.height, layout.info().colors(), layout.batch)
          : g_strdup_printf("%d:%d:%d:%d", layout.info().colors(), layout.width, layout.height,
                            layout.batch));
  gst_structure_set(structure, "dimensions", G_TYPE_STRING, dimensions.get(), nullptr);
}

}  // namespace hipcv::gst

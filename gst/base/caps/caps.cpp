#include "gst/base/caps/caps.hpp"

#include <algorithm>
#include <string>
#include <vector>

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

const char* transfer_name(GstVideoTransferFunction transfer) {
  if (transfer == GST_VIDEO_TRANSFER_SMPTE2084) return "PQ";
  return transfer == GST_VIDEO_TRANSFER_ARIB_STD_B67 ? "HLG" : "SDR";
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
  const auto format =
      std::ranges::find(kAllFormats, GST_VIDEO_INFO_NAME(&video), [](Format f) { return describe(f).name; });
  if (format == kAllFormats.end()) {
    return fail("the format ", GST_VIDEO_INFO_NAME(&video),
                " is not supported. Put videoconvert before this element");
  }
  if (video.interlace_mode == GST_VIDEO_INTERLACE_MODE_FIELDS ||
      video.interlace_mode == GST_VIDEO_INTERLACE_MODE_ALTERNATE) {
    return fail("interlace-mode=", gst_video_interlace_mode_to_string(video.interlace_mode),
                " is not supported: the fields must be interleaved. Put deinterlace before this element");
  }
  info.layout = {*format,
                 video.width,
                 video.height,
                 weights_of(video),
                 range_of(video),
                 {(video.chroma_site & GST_VIDEO_CHROMA_SITE_H_COSITED) != 0,
                  (video.chroma_site & GST_VIDEO_CHROMA_SITE_V_COSITED) != 0},
                 video.interlace_mode == GST_VIDEO_INTERLACE_MODE_INTERLEAVED,
                 video.par_n > 0 && video.par_d > 0 ? static_cast<double>(video.par_n) / video.par_d : 1};
  info.memory = foreign_kind_in(gst_caps_get_features(caps, 0));
  return info;
}

Size frame_size_in(const GstCaps* caps) {
  Size size;
  const GstStructure* fields = gst_caps_get_structure(caps, 0);
  gst_structure_get(fields, "width", G_TYPE_INT, &size.width, "height", G_TYPE_INT, &size.height, nullptr);
  return size;
}

Status check_transfer(const GstVideoColorimetry& in, const GstVideoColorimetry& out) {
  const std::string_view from = transfer_name(in.transfer);
  const std::string_view to = transfer_name(out.transfer);
  if (from == to || out.transfer == GST_VIDEO_TRANSFER_UNKNOWN) return {};
  return fail("the colorimetry in the caps changes from ", from, " to ", to,
              ", which needs tone mapping. Take colorimetry out of the caps downstream");
}

Owned<GstCaps> video_caps(FormatList formats) {
  std::vector<GstVideoFormat> values;
  for (const Format format : formats) {
    values.push_back(gst_video_format_from_string(std::string(describe(format).name).c_str()));
  }
  Owned<GstCaps> caps(gst_video_make_raw_caps(values.data(), values.size()));
  gst_caps_set_simple(caps.get(), "width", GST_TYPE_INT_RANGE, 1, kMaxFrameSide, "height", GST_TYPE_INT_RANGE,
                      1, kMaxFrameSide, nullptr);
  return caps;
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

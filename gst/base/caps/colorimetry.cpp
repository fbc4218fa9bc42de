#include "gst/base/caps/colorimetry.hpp"

#include <algorithm>

namespace hipcv::gst {
namespace {

Primaries primaries_of(GstVideoColorPrimaries primaries) {
  switch (primaries) {
    case GST_VIDEO_COLOR_PRIMARIES_BT2020: return Primaries::bt2020;
    case GST_VIDEO_COLOR_PRIMARIES_SMPTEEG432: return Primaries::display_p3;
    case GST_VIDEO_COLOR_PRIMARIES_SMPTERP431: return Primaries::dci_p3;
    case GST_VIDEO_COLOR_PRIMARIES_ADOBERGB: return Primaries::adobe_rgb;
    default: return Primaries::bt709;
  }
}

Transfer transfer_of(GstVideoTransferFunction transfer) {
  switch (transfer) {
    case GST_VIDEO_TRANSFER_SRGB: return Transfer::srgb;
    case GST_VIDEO_TRANSFER_GAMMA10: return Transfer::linear;
    case GST_VIDEO_TRANSFER_SMPTE2084: return Transfer::pq;
    case GST_VIDEO_TRANSFER_ARIB_STD_B67: return Transfer::hlg;
    default: return Transfer::bt709;
  }
}

}  // namespace

Light light_of(const GstVideoColorimetry& colorimetry) {
  return {primaries_of(colorimetry.primaries), transfer_of(colorimetry.transfer)};
}

double peak_nits_in(const GstCaps* caps) {
  constexpr double kDimmest = 100;
  constexpr double kBrightest = 10000;
  constexpr double kMasteringUnits = 10000;
  GstVideoMasteringDisplayInfo display;
  GstVideoContentLightLevel content;
  const std::array stated{
      gst_video_mastering_display_info_from_caps(&display, caps)
          ? display.max_display_mastering_luminance / kMasteringUnits
          : 0,
      gst_video_content_light_level_from_caps(&content, caps) ? 1.0 * content.max_content_light_level : 0};
  double peak = 0;
  for (const double nits : stated) {
    if (nits >= kDimmest && nits <= kBrightest) peak = peak == 0 ? nits : std::min(peak, nits);
  }
  return peak != 0 ? peak : kUsualPeakNits;
}

GstVideoColorimetry wanted_colorimetry(const GstVideoInfo& in, const GstVideoInfo& defaults,
                                       bool prefers_sdr) {
  GstVideoColorimetry wanted = in.colorimetry;
  if (prefers_sdr && GST_VIDEO_INFO_COMP_DEPTH(&defaults, 0) <= 8 && !looks_alike(light_of(wanted), {})) {
    if (!GST_VIDEO_INFO_IS_YUV(&defaults)) return defaults.colorimetry;
    gst_video_colorimetry_from_string(&wanted, GST_VIDEO_COLORIMETRY_BT709);
  } else if (GST_VIDEO_INFO_IS_YUV(&in) != GST_VIDEO_INFO_IS_YUV(&defaults) ||
             GST_VIDEO_INFO_IS_RGB(&in) != GST_VIDEO_INFO_IS_RGB(&defaults)) {
    wanted.matrix = defaults.colorimetry.matrix;
    wanted.range = defaults.colorimetry.range;
  }
  return wanted;
}

}  // namespace hipcv::gst

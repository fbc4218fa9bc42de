#include "common/simd/target.hpp"
#include "gst/base/meta/metas.hpp"
#include "gst/base/object/element.hpp"

GST_DEBUG_CATEGORY(hipcv_debug);

namespace {

gboolean init_plugin(GstPlugin* plugin) noexcept {
  GST_DEBUG_CATEGORY_INIT(hipcv_debug, "hipcv", 0, "gst-hipcv");
  if (hipcv::simd::supported_targets().empty()) {
    g_warning("hipcv was built with -Dsimd_targets=native on a newer processor than this one");
    return FALSE;
  }
  hipcv::gst::register_geometry_meta();
  hipcv::gst::register_report_metas();
  return hipcv::gst::Registration::add_all(plugin);
}

}  // namespace

#define PACKAGE "gst-hipcv"

GST_PLUGIN_DEFINE(GST_VERSION_MAJOR, GST_VERSION_MINOR, hipcv,
                  "Fast video operators, on SIMD and HIP. " HIPCV_FEATURES, init_plugin, HIPCV_VERSION,
                  "MIT/X11", PACKAGE, "Unknown package origin")

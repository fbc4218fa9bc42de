#include "gst/base/element.hpp"
#include "gst/base/meta/metas.hpp"

GST_DEBUG_CATEGORY(hipcv_debug);

namespace {

gboolean init_plugin(GstPlugin* plugin) noexcept {
  GST_DEBUG_CATEGORY_INIT(hipcv_debug, "hipcv", 0, "gst-hipcv");
  hipcv::gst::register_geometry_meta();
  hipcv::gst::register_report_metas();
  return hipcv::gst::Registration::add_all(plugin);
}

}  // namespace

#define PACKAGE "gst-hipcv"

GST_PLUGIN_DEFINE(GST_VERSION_MAJOR, GST_VERSION_MINOR, hipcv,
                  "Fast video operators, on SIMD and HIP. " HIPCV_FEATURES, init_plugin, HIPCV_VERSION,
                  "MIT/X11", PACKAGE, "Unknown package origin")

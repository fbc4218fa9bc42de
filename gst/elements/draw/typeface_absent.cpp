#include "gst/elements/draw/typeface.hpp"

namespace hipcv::gst {

Status check_font(const std::string& /*font*/) { return {}; }
std::string with_default_size(const std::string& font, int /*pixels*/) { return font; }
boxes::Typeface typeface_for(const std::string& /*font*/, std::optional<Alignment> /*lines*/) { return {}; }

}  // namespace hipcv::gst

#include "gst/elements/draw/text.hpp"

namespace hipcv::gst {

Status check_font(const std::string& /*font*/) { return {}; }
boxes::Typeface typeface_for(const std::string& /*font*/) { return {}; }

}  // namespace hipcv::gst

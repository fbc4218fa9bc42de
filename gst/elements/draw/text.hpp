// Shapes text, with Pango if the build has it.
#pragma once

#include <string>

#include "kernels/draw/boxes/lettering.hpp"

namespace hipcv::gst {

/// `font` is a Pango description, such as "Sans Bold 11".
Status check_font(const std::string& font);

/// It takes valid UTF-8, as plain text on one line, and leaves a little room at each end.
/// Without Pango it has no `render`.
boxes::Typeface typeface_for(const std::string& font);

}  // namespace hipcv::gst

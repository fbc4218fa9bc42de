// Shapes text, with Pango if the build has it.
#pragma once

#include <string>

#include "kernels/draw/boxes/lettering.hpp"

namespace hipcv::gst {

/// Checks a Pango font description, such as "Sans Bold 11".
Status check_font(const std::string& font);

/// Returns a typeface that draws valid UTF-8 as one line of plain text. Without Pango, it has no `render`.
boxes::Typeface typeface_for(const std::string& font);

}  // namespace hipcv::gst

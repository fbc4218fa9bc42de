// Shapes text, with Pango if the build has it.
#pragma once

#include <optional>
#include <string>

#include "kernels/draw/boxes/lettering.hpp"

namespace hipcv::gst {

/// Checks a Pango font description, such as "Sans Bold 11".
Status check_font(const std::string& font);

/// Returns the font with a size of this many pixels, unless it has a size already.
std::string with_default_size(const std::string& font, int pixels);

enum class Alignment : std::uint8_t { left, center, right };

/// Returns a typeface that draws valid UTF-8 as plain text. That is one line, unless `lines` says how to
/// align several: it then breaks at each newline, and where it would be too wide. Without Pango, it has no
/// `render`.
boxes::Typeface typeface_for(const std::string& font, std::optional<Alignment> lines = std::nullopt);

}  // namespace hipcv::gst

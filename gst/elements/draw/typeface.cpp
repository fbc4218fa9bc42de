#include "gst/elements/draw/typeface.hpp"

#include <pango/pangocairo.h>

#include <algorithm>
#include <memory>
#include <mutex>
#include <set>

#include "gst/base/object/handle.hpp"

namespace hipcv::gst {
namespace {

constexpr int kUsualPoints = 11;
constexpr int kMaxPoints = 500;

template <auto Free>
struct FreedBy {
  template <class T>
  void operator()(T* object) const {
    Free(object);
  }
};

using Font = std::unique_ptr<PangoFontDescription, FreedBy<pango_font_description_free>>;

Font font_from(const std::string& description) {
  Font font(pango_font_description_from_string(description.c_str()));
  if (pango_font_description_get_size(font.get()) == 0) {
    pango_font_description_set_size(font.get(), kUsualPoints * PANGO_SCALE);
  }
  if (pango_font_description_get_family(font.get()) == nullptr) {
    pango_font_description_set_family(font.get(), "Sans");
  }
  return font;
}

/// A font map keeps something of every font that it has loaded, so this one is replaced after a few fonts.
class SharedFontMap {
 public:
  PangoContext* context_for(const std::string& font) {
    constexpr std::size_t kMaxFonts = 16;
    if (!context_ || (fonts_.size() == kMaxFonts && !fonts_.contains(font))) {
      const std::unique_ptr<PangoFontMap, FreedBy<g_object_unref>> map(pango_cairo_font_map_new());
      context_.reset(pango_font_map_create_context(map.get()));
      fonts_.clear();
    }
    fonts_.insert(font);
    return context_.get();
  }

 private:
  std::unique_ptr<PangoContext, FreedBy<g_object_unref>> context_;
  std::set<std::string> fonts_;
};

boxes::Bitmap render(const std::string& font, const std::string& text, Size room,
                     std::optional<Alignment> lines) {
  // Fonts take megabytes, so all elements share one map. Pango does not lock it.
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  static auto* const font_map = new SharedFontMap;  // It is never freed, as streams may outlive main().

  const std::unique_ptr<PangoLayout, FreedBy<g_object_unref>> layout(
      pango_layout_new(font_map->context_for(font)));
  pango_layout_set_font_description(layout.get(), font_from(font).get());
  pango_layout_set_single_paragraph_mode(layout.get(), lines ? FALSE : TRUE);
  pango_layout_set_text(layout.get(), text.data(), static_cast<int>(text.size()));
  PangoRectangle ink;
  PangoRectangle line;
  pango_layout_get_pixel_extents(layout.get(), &ink, &line);
  const int padding = line.height / pango_layout_get_line_count(layout.get()) / 6;
  if (lines) {
    constexpr std::array kAlignments{PANGO_ALIGN_LEFT, PANGO_ALIGN_CENTER, PANGO_ALIGN_RIGHT};
    pango_layout_set_alignment(layout.get(), kAlignments.at(static_cast<std::size_t>(*lines)));
    pango_layout_set_wrap(layout.get(), PANGO_WRAP_WORD_CHAR);
    pango_layout_set_width(layout.get(), std::max(room.width - 2 * padding, 1) * PANGO_SCALE);
    pango_layout_get_pixel_extents(layout.get(), &ink, &line);
  }
  // Stacked accents reach past the line. It grows both ways, so that centred words keep one baseline.
  const int overhang =
      std::clamp(std::max(line.y - ink.y, ink.y + ink.height - line.y - line.height), 0, line.height);
  const Size size{std::clamp(line.width + 2 * padding, 1, room.width),
                  std::clamp(line.height + 2 * overhang, 1, room.height)};

  const int stride = cairo_format_stride_for_width(CAIRO_FORMAT_A8, size.width);
  std::vector<std::uint8_t> rows(static_cast<std::size_t>(stride) * size.height);
  const std::unique_ptr<cairo_surface_t, FreedBy<cairo_surface_destroy>> surface(
      cairo_image_surface_create_for_data(rows.data(), CAIRO_FORMAT_A8, size.width, size.height, stride));
  const std::unique_ptr<cairo_t, FreedBy<cairo_destroy>> pen(cairo_create(surface.get()));
  cairo_move_to(pen.get(), padding - line.x, overhang - line.y);
  pango_cairo_show_layout(pen.get(), layout.get());
  cairo_surface_flush(surface.get());

  boxes::Bitmap bitmap{size, {}};
  for (auto row = rows.begin(); row != rows.end(); row += stride) {
    bitmap.coverage.insert(bitmap.coverage.end(), row, row + size.width);
  }
  return bitmap;
}

}  // namespace

Status check_font(const std::string& font) {
  if (!g_utf8_validate(font.c_str(), -1, nullptr)) return fail("font is not UTF-8 text");
  const int points = pango_font_description_get_size(font_from(font).get()) / PANGO_SCALE;
  if (points > kMaxPoints) return fail("font has a size of ", points, ", and the limit is ", kMaxPoints);
  return {};
}

std::string with_default_size(const std::string& font, int pixels) {
  const Font parsed(pango_font_description_from_string(font.c_str()));
  if (pango_font_description_get_size(parsed.get()) != 0) return font;
  pango_font_description_set_absolute_size(parsed.get(), std::min(pixels, kMaxPoints) * PANGO_SCALE);
  if (pango_font_description_get_family(parsed.get()) == nullptr) {
    pango_font_description_set_family(parsed.get(), "Sans");
  }
  return Owned<gchar>(pango_font_description_to_string(parsed.get())).get();
}

boxes::Typeface typeface_for(const std::string& font, std::optional<Alignment> lines) {
  return {font, [=](const std::string& text, Size room) { return render(font, text, room, lines); }};
}

}  // namespace hipcv::gst

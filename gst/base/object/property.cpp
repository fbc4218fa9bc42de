#include "gst/base/object/property.hpp"

#include <cmath>

namespace hipcv::gst {

Properties operator+(Properties first, const Properties& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

GType enum_type(const char* name, Choices choices) {
  if (const GType known = g_type_from_name(name); known != 0) return known;
  auto* values = g_new0(GEnumValue, choices.size() + 1);  // The type keeps them for good
  int index = 0;
  for (const auto& [nick, meaning] : choices) {
    values[index] = {index, meaning, nick};
    ++index;
  }
  return g_enum_register_static(name, values);
}

std::string warning_of_missing_alpha(const char* name, Argb color, const char* effect) {
  if (color.value == 0 || color.alpha() != 0) return {};
  return fail(name, " has an alpha of 0, so ", effect, ". Colours are 0xAARRGGBB: try 0x", std::hex,
              color.value | kOpaqueBlack.value)
      .message;
}

std::string doubt_about_drawing(std::initializer_list<std::pair<const char*, Argb>> colors) {
  std::string warnings;
  for (const auto& [name, color] : colors) {
    const std::string warning = warning_of_missing_alpha(name, color, "it will not show");
    warnings += (warnings.empty() || warning.empty() ? "" : ". ") + warning;
  }
  return warnings;
}

std::vector<double> read_numbers(const GValue* array) {
  std::vector<double> numbers;
  for (guint i = 0; i < gst_value_array_get_size(array); ++i) {
    GValue number = G_VALUE_INIT;
    g_value_init(&number, G_TYPE_DOUBLE);
    const bool is_number = g_value_transform(gst_value_array_get_value(array, i), &number) != FALSE;
    numbers.push_back(is_number ? g_value_get_double(&number) : NAN);
  }
  return numbers;
}

void write_numbers(std::span<const double> numbers, GValue* array) {
  for (const double number : numbers) {
    GValue item = G_VALUE_INIT;
    g_value_set_double(g_value_init(&item, G_TYPE_DOUBLE), number);
    gst_value_array_append_and_take_value(array, &item);
  }
}

bool holds_lists(const GValue* array) {
  for (guint i = 0; i < gst_value_array_get_size(array); ++i) {
    const GValue* item = gst_value_array_get_value(array, i);
    if (GST_VALUE_HOLDS_ARRAY(item) || GST_VALUE_HOLDS_LIST(item)) return true;
  }
  return false;
}

void append_structure(GValue* array, GstStructure* structure) {
  GValue item = G_VALUE_INIT;
  g_value_take_boxed(g_value_init(&item, GST_TYPE_STRUCTURE), structure);
  gst_value_array_append_and_take_value(array, &item);
}

}  // namespace hipcv::gst

// A property is declared once, as a row that points at a member. Its default is that member's initialiser.
// Every property can change while playing, and numbers can be driven by a GstController.
#pragma once

#include <gst/gst.h>

#include <functional>
#include <initializer_list>
#include <string>
#include <type_traits>
#include <vector>

#include "common/image/color.hpp"
#include "gst/base/object/settings.hpp"

namespace hipcv::gst {

struct Property {
  std::function<GParamSpec*(const Settings& defaults)> make_spec;
  std::function<void(Settings&, const GValue*)> set;
  std::function<void(const Settings&, GValue*)> get;

  /// For a stored_color(): the warning that is due if the output has alpha, or nothing.
  std::function<std::string(const Settings&)> transparency_warning{};
};

using Properties = std::vector<Property>;

Properties operator+(Properties first, const Properties& second);

/// The values of an enum, in the order of its C++ twin: each a nick and its meaning.
using Choices = std::initializer_list<std::pair<const char*, const char*>>;

/// Registers the type the first time that its name is seen.
GType enum_type(const char* name, Choices choices);

/// A list of numbers in a GstValueArray. An item that is no number becomes NaN, for check() to name.
std::vector<double> read_numbers(const GValue* array);
void write_numbers(std::span<const double> numbers, GValue* array);

bool holds_lists(const GValue* array);

/// Appends a structure to a GstValueArray, and takes it.
void append_structure(GValue* array, GstStructure* structure);

/// Settings::doubt() for properties that are drawn: a colour with no alpha was surely meant to have one.
std::string doubt_about_drawing(std::initializer_list<std::pair<const char*, Argb>> colors);

/// "NAME has an alpha of 0, so EFFECT", and the colour to try. Empty unless the colour looks like 0xRRGGBB.
std::string warning_of_missing_alpha(const char* name, Argb color, const char* effect);

namespace detail {

inline constexpr auto kLive =
    static_cast<GParamFlags>(int{G_PARAM_READWRITE} | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_PLAYING);
inline constexpr auto kControllable = static_cast<GParamFlags>(kLive | GST_PARAM_CONTROLLABLE);

template <class Owner, class T, class Spec, class Read, class Write>
Property bind(T Owner::* member, Spec spec, Read read, Write write) {
  return {[=](const Settings& defaults) { return spec(dynamic_cast<const Owner&>(defaults).*member); },
          [=](Settings& settings, const GValue* value) {
            dynamic_cast<Owner&>(settings).*member = static_cast<T>(read(value));
          },
          [=](const Settings& settings, GValue* value) {
            write(value, dynamic_cast<const Owner&>(settings).*member);
          }};
}

}  // namespace detail

template <class Owner>
Property number(const char* name, int Owner::* member, int lowest, int highest, const char* help) {
  const auto spec = [=](int first) {
    return g_param_spec_int(name, name, help, lowest, highest, first, detail::kControllable);
  };
  return detail::bind(member, spec, g_value_get_int, g_value_set_int);
}

template <class Owner>
Property number(const char* name, double Owner::* member, double lowest, double highest, const char* help) {
  const auto spec = [=](double first) {
    return g_param_spec_double(name, name, help, lowest, highest, first, detail::kControllable);
  };
  return detail::bind(member, spec, g_value_get_double, g_value_set_double);
}

template <class Owner>
Property flag(const char* name, bool Owner::* member, const char* help) {
  const auto spec = [=](bool first) {
    return g_param_spec_boolean(name, name, help, first, detail::kControllable);
  };
  return detail::bind(member, spec, g_value_get_boolean, g_value_set_boolean);
}

template <class Owner, class Enum>
Property choice(const char* name, Enum Owner::* member, GType type, const char* help) {
  const auto spec = [=](Enum first) {
    return g_param_spec_enum(name, name, help, type, static_cast<int>(first), detail::kControllable);
  };
  return detail::bind(member, spec, g_value_get_enum,
                      [](GValue* to, Enum value) { g_value_set_enum(to, static_cast<int>(value)); });
}

template <class Owner>
Property color(const char* name, Argb Owner::* member, const char* help) {
  const auto spec = [=](Argb first) {
    return g_param_spec_uint(name, name, help, 0, G_MAXUINT, first.value, detail::kControllable);
  };
  return detail::bind(
      member, spec, [](const GValue* from) { return Argb{g_value_get_uint(from)}; },
      [](GValue* to, Argb value) { g_value_set_uint(to, value.value); });
}

/// A colour that is written to the frame with its alpha, and not blended.
template <class Owner>
Property stored_color(const char* name, Argb Owner::* member, const char* help) {
  Property property = color(name, member, help);
  property.transparency_warning = [=](const Settings& settings) {
    return warning_of_missing_alpha(name, dynamic_cast<const Owner&>(settings).*member,
                                    "it is transparent in this format");
  };
  return property;
}

/// NULL and the empty string are the same.
template <class Owner>
Property text(const char* name, std::string Owner::* member, const char* help) {
  const auto or_null = [](const std::string& value) { return value.empty() ? nullptr : value.c_str(); };
  const auto spec = [=](const std::string& first) {
    return g_param_spec_string(name, name, help, or_null(first), detail::kLive);
  };
  return detail::bind(
      member, spec,
      [](const GValue* from) { return g_value_get_string(from) != nullptr ? g_value_get_string(from) : ""; },
      [=](GValue* to, const std::string& value) { g_value_set_string(to, or_null(value)); });
}

template <class Owner>
Property numbers(const char* name, std::vector<double> Owner::* member, const char* help) {
  // With no item type, GLib lets whole numbers and fractions mix.
  const auto spec = [=](const std::vector<double>& /*first*/) {
    return gst_param_spec_array(name, name, help, nullptr, detail::kLive);
  };
  Property property =
      detail::bind(member, spec, read_numbers,
                   [](GValue* to, const std::vector<double>& values) { write_numbers(values, to); });
  property.set = [name, set_numbers = property.set](Settings& settings, const GValue* value) {
    set_numbers(settings, value);
    settings.nested_lists.erase(name);
    if (holds_lists(value)) settings.nested_lists.insert(name);
  };
  return property;
}

}  // namespace hipcv::gst

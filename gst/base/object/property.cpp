#include "gst/base/object/property.hpp"

#include <cmath>

namespace hipcv::gst {
namespace {

constexpr auto kLive =
    static_cast<GParamFlags>(int{G_PARAM_READWRITE} | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_PLAYING);
constexpr auto kControllable = static_cast<GParamFlags>(kLive | GST_PARAM_CONTROLLABLE);

/// `spec` makes the GParamSpec from the default value. `read` and `write` convert from and to a GValue.
template <class Value, class Spec, class Read, class Write>
std::shared_ptr<PropertyFunctions> bind_member(Member<Value> member, Spec spec, Read read, Write write) {
  return std::make_shared<PropertyFunctions>(PropertyFunctions{
      [=](const Settings& defaults) { return spec(member.get(defaults)); },
      [=](Settings& settings, const GValue* value) { member.set(settings, read(value)); },
      [=](const Settings& settings, GValue* value) { write(value, member.get(settings)); }});
}

/// Returns nothing unless the colour looks like 0xRRGGBB.
std::string warning_of_missing_alpha(const char* name, Argb color, const char* effect) {
  if (color.value == 0 || color.alpha() != 0) return {};
  return fail(name, " has an alpha of 0, so ", effect, ". Colours are 0xAARRGGBB: try 0x", std::hex,
              color.value | kOpaqueBlack.value)
      .message;
}

bool holds_lists(const GValue* array) {
  for (guint i = 0; i < gst_value_array_get_size(array); ++i) {
    const GValue* item = gst_value_array_get_value(array, i);
    if (GST_VALUE_HOLDS_ARRAY(item) || GST_VALUE_HOLDS_LIST(item)) return true;
  }
  return false;
}

}  // namespace

Properties operator+(Properties first, const Properties& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

GType enum_type(const char* name, const Choices& choices) {
  if (const GType known = g_type_from_name(name); known != 0) return known;
  auto* values = g_new0(GEnumValue, choices.size() + 1);  // The type owns these for ever
  int index = 0;
  for (const auto& [nick, meaning] : choices) {
    values[index] = {index, meaning, nick};
    ++index;
  }
  return g_enum_register_static(name, values);
}

std::string warning_of_invisible_colors(std::initializer_list<std::pair<const char*, Argb>> colors) {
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

void append_structure(GValue* array, GstStructure* structure) {
  GValue item = G_VALUE_INIT;
  g_value_take_boxed(g_value_init(&item, GST_TYPE_STRUCTURE), structure);
  gst_value_array_append_and_take_value(array, &item);
}

Property number(const char* name, Member<int> member, int lowest, int highest, const char* help) {
  const auto spec = [=](int first) {
    return g_param_spec_int(name, name, help, lowest, highest, first, kControllable);
  };
  return bind_member(member, spec, g_value_get_int, g_value_set_int);
}

Property number(const char* name, Member<guint> member, const char* help) {
  const auto spec = [=](guint first) {
    return g_param_spec_uint(name, name, help, 0, G_MAXUINT, first, kControllable);
  };
  return bind_member(member, spec, g_value_get_uint, g_value_set_uint);
}

Property nanoseconds(const char* name, Member<GstClockTime> member, const char* help) {
  const auto spec = [=](GstClockTime first) {
    return g_param_spec_uint64(name, name, help, 0, G_MAXUINT64, first, kControllable);
  };
  return bind_member(member, spec, g_value_get_uint64, g_value_set_uint64);
}

Property number(const char* name, Member<double> member, double lowest, double highest, const char* help) {
  const auto spec = [=](double first) {
    return g_param_spec_double(name, name, help, lowest, highest, first, kControllable);
  };
  return bind_member(member, spec, g_value_get_double, g_value_set_double);
}

Property numbers(const char* name, Member<std::vector<double>> member, const char* help) {
  // With no item type, GLib lets whole numbers and fractions mix.
  const auto spec = [=](const auto& /*first*/) {
    return gst_param_spec_array(name, name, help, nullptr, kLive);
  };
  auto property = bind_member(member, spec, read_numbers,
                              [](GValue* to, const auto& values) { write_numbers(values, to); });
  property->set = [=](Settings& settings, const GValue* value) {
    member.set(settings, read_numbers(value));
    settings.nested_lists.erase(name);
    if (holds_lists(value)) settings.nested_lists.insert(name);
  };
  return property;
}

Property flag(const char* name, Member<bool> member, const char* help) {
  const auto spec = [=](bool first) { return g_param_spec_boolean(name, name, help, first, kControllable); };
  return bind_member(member, spec, g_value_get_boolean, g_value_set_boolean);
}

Property choice(const char* name, Member<int> member, GType type, const char* help) {
  const auto spec = [=](int first) {
    return g_param_spec_enum(name, name, help, type, first, kControllable);
  };
  return bind_member(member, spec, g_value_get_enum, g_value_set_enum);
}

Property color(const char* name, Member<Argb> member, const char* help) {
  const auto spec = [=](Argb first) {
    return g_param_spec_uint(name, name, help, 0, G_MAXUINT, first.value, kControllable);
  };
  return bind_member(
      member, spec, [](const GValue* from) { return Argb{g_value_get_uint(from)}; },
      [](GValue* to, Argb value) { g_value_set_uint(to, value.value); });
}

Property stored_color(const char* name, Member<Argb> member, const char* help) {
  auto property = std::make_shared<PropertyFunctions>(*color(name, member, help));
  property->transparency_warning = [=](const Settings& settings) {
    return warning_of_missing_alpha(name, member.get(settings), "it is transparent in this format");
  };
  return property;
}

Property text(const char* name, Member<std::string> member, const char* help) {
  const auto or_null = [](const std::string& value) { return value.empty() ? nullptr : value.c_str(); };
  const auto spec = [=](const std::string& first) {
    return g_param_spec_string(name, name, help, or_null(first), kLive);
  };
  return bind_member(
      member, spec,
      [](const GValue* from) { return g_value_get_string(from) != nullptr ? g_value_get_string(from) : ""; },
      [=](GValue* to, const std::string& value) { g_value_set_string(to, or_null(value)); });
}

}  // namespace hipcv::gst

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

struct PropertyFunctions {
  std::function<GParamSpec*(const Settings& defaults)> make_spec;
  std::function<void(Settings&, const GValue*)> set;
  std::function<void(const Settings&, GValue*)> get;

  /// Only a stored_color() has this. It returns the warning, if any, that is due when the output has alpha.
  std::function<std::string(const Settings&)> transparency_warning{};
};

using Property = std::shared_ptr<const PropertyFunctions>;
using Properties = std::vector<Property>;

Properties operator+(Properties first, const Properties& second);

/// The nick and description of each value of an enum, in the order of the C++ enum.
using Choices = std::vector<std::pair<const char*, const char*>>;

/// Returns an enum's GType, which is registered the first time that its name is seen.
GType enum_type(const char* name, const Choices& choices);

/// These convert a GstValueArray of numbers. An item that is not a number becomes NaN, for check() to refuse.
std::vector<double> read_numbers(const GValue* array);
void write_numbers(std::span<const double> numbers, GValue* array);

/// Appends a structure to a GstValueArray, which takes ownership of it.
void append_structure(GValue* array, GstStructure* structure);

/// Returns a warning for each drawing colour that has an alpha of 0, and so was probably given as 0xRRGGBB.
std::string warning_of_invisible_colors(std::initializer_list<std::pair<const char*, Argb>> colors);

/// Points at a member of any struct that settings derive from. An enum member counts as an int. This erases
/// the struct's type, so that the functions below are compiled once and not for each element.
template <class Value>
class Member {
 public:
  using Read = std::conditional_t<std::is_scalar_v<Value>, Value, const Value&>;

  template <class Owner, class T>
    requires std::is_same_v<std::conditional_t<std::is_enum_v<T>, int, T>, Value>
  Member(T Owner::* member)
      : member_(reinterpret_cast<Erased>(member)),
        get_([](const Settings& settings, Erased erased) -> Read {
          return static_cast<Read>(settings.as<Owner>().*reinterpret_cast<T Owner::*>(erased));
        }),
        set_([](Settings& settings, Erased erased, Read value) {
          dynamic_cast<Owner&>(settings).*reinterpret_cast<T Owner::*>(erased) = static_cast<T>(value);
        }) {}

  Read get(const Settings& settings) const { return get_(settings, member_); }
  void set(Settings& settings, Read value) const { set_(settings, member_, value); }

 private:
  using Erased = char Settings::*;

  Erased member_;
  Read (*get_)(const Settings&, Erased);
  void (*set_)(Settings&, Erased, Read);
};

Property number(const char* name, Member<int> member, int lowest, int highest, const char* help);
Property number(const char* name, Member<guint> member, const char* help);
Property number(const char* name, Member<double> member, double lowest, double highest, const char* help);
Property numbers(const char* name, Member<std::vector<double>> member, const char* help);
Property flag(const char* name, Member<bool> member, const char* help);
Property choice(const char* name, Member<int> member, GType type, const char* help);
Property color(const char* name, Member<Argb> member, const char* help);

/// Declares a time in nanoseconds, which may be GST_CLOCK_TIME_NONE.
Property nanoseconds(const char* name, Member<GstClockTime> member, const char* help);

/// Declares a colour that is written to the frame with its alpha, and not blended.
Property stored_color(const char* name, Member<Argb> member, const char* help);

/// Declares a string, for which NULL and the empty string are the same.
Property text(const char* name, Member<std::string> member, const char* help);

}  // namespace hipcv::gst

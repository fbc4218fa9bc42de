// Aggregator pads that have properties of their own, as in `sink_0::alpha=0.5`.
#pragma once

#include "gst/base/object/property.hpp"

namespace hipcv::gst {

struct PadClass {
  const char* type_name;
  Properties properties;
  SharedSettings defaults;
  SettingsCell::Clone clone;
};

GType register_pad_class(PadClass description);

/// Returns the GType of a subclass of GstAggregatorPad. `Definition` is its settings struct.
template <class Definition>
GType pad_type(const char* type_name, Properties (*properties)()) {
  static const GType type =
      register_pad_class({type_name, properties(), std::make_shared<const Definition>(),
                          [](const Settings& from) -> std::shared_ptr<Settings> {
                            return std::make_shared<Definition>(static_cast<const Definition&>(from));
                          }});
  return type;
}

/// Returns the settings of a pad of such a type.
SettingsCell& pad_settings(gpointer pad);

/// An element with such pads is a GstChildProxy, whose children are its sink pads. The first function is its
/// About::init_interface, and its init_class() calls the second.
void init_pad_proxy(gpointer interface, gpointer data);
void announce_pads(GstElementClass* klass);

}  // namespace hipcv::gst

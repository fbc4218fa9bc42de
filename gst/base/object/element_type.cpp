// The GObject side of an element.
#include <gst/base/gstaggregator.h>
#include <gst/base/gstbasetransform.h>

#include "common/unwinder.hpp"
#include "gst/base/object/element.hpp"

namespace hipcv::gst {
namespace {

// These structs have room for either parent class, so that our own field is at one offset in every element.
struct Instance {
  union {
    GstBaseTransform transform;
    GstAggregator aggregator;
  } parent;
  Element* element;
};

struct Class {
  union {
    GstBaseTransformClass transform;
    GstAggregatorClass aggregator;
  } parent;
  const ElementClass* description;
};

const ElementClass& description_of(gpointer klass) { return *static_cast<Class*>(klass)->description; }

const PropertyFunctions& property_of(GObject* object, guint id) {
  return *description_of(G_OBJECT_GET_CLASS(object)).properties[id - 1];
}

void set_property(GObject* object, guint id, const GValue* value, GParamSpec* /*spec*/) noexcept {
  Element& element = Element::of(object);
  try {
    element.requested().update([&](Settings& settings) { property_of(object, id).set(settings, value); });
  } catch (const std::exception& exception) {
    element.report(exception);
  }
}

void get_property(GObject* object, guint id, GValue* value, GParamSpec* /*spec*/) noexcept {
  Element& element = Element::of(object);
  if (id >= Element::kFirstReadOnlyId) {
    element.read(id, value);
  } else {
    property_of(object, id).get(*element.requested().get(), value);
  }
}

void finalize(GObject* object) noexcept {
  delete &Element::of(object);
  G_OBJECT_CLASS(g_type_class_peek(description_of(G_OBJECT_GET_CLASS(object)).parent))->finalize(object);
}

void init_instance(GTypeInstance* object, gpointer klass) noexcept {
  auto* instance = reinterpret_cast<Instance*>(object);
  const ElementClass& description = description_of(klass);
  instance->element =
      description.make({GST_ELEMENT_CAST(object), description.defaults, description.clone}).release();
}

void init_class(gpointer klass, gpointer data) noexcept {
  const ElementClass& description =
      *(static_cast<Class*>(klass)->description = static_cast<ElementClass*>(data));

  GObjectClass* object = G_OBJECT_CLASS(klass);
  object->set_property = set_property;
  object->get_property = get_property;
  object->finalize = finalize;
  guint id = 0;
  for (const Property& property : description.properties) {
    g_object_class_install_property(object, ++id, property->make_spec(*description.defaults));
  }

  GstElementClass* element = GST_ELEMENT_CLASS(klass);
  const About& about = description.about;
  gst_element_class_set_static_metadata(element, about.title, about.classification, about.description,
                                        "The gst-hipcv authors");
  for (const PadDescription& pad : description.pads) {
    gst_element_class_add_pad_template(
        element,
        gst_pad_template_new_with_gtype(pad.name, pad.direction, pad.presence, pad.caps.get(), pad.type));
  }
  description.init_class(klass);
}

}  // namespace

Element& Element::of(gpointer instance) { return *static_cast<Instance*>(instance)->element; }

Element* Element::find(GstElement* element) {
  const bool is_ours = element != nullptr && G_OBJECT_GET_CLASS(element)->finalize == finalize;
  return is_ours ? &of(element) : nullptr;
}

const Properties& Element::property_table() const {
  return description_of(G_OBJECT_GET_CLASS(element_)).properties;
}

bool register_class(GstPlugin* plugin, ElementClass description) {
  const About about = description.about;
  const GType parent = description.parent;
  for (const PadDescription& pad : description.pads) {
    GST_MINI_OBJECT_FLAG_SET(pad.caps.get(), GST_MINI_OBJECT_FLAG_MAY_BE_LEAKED);
  }
  GTypeInfo info{};
  info.class_size = sizeof(Class);
  info.class_init = init_class;
  info.class_data = new ElementClass(std::move(description));  // A static type is never unloaded
  info.instance_size = sizeof(Instance);
  info.instance_init = init_instance;
  const GType type = g_type_register_static(parent, about.type_name, &info, {});
  if (about.interface != nullptr) {
    const GInterfaceInfo functions{about.init_interface, nullptr, nullptr};
    g_type_add_interface_static(type, about.interface(), &functions);
  }
  return gst_element_register(plugin, about.name, GST_RANK_NONE, type) != FALSE;
}

bool Registration::add_all(GstPlugin* plugin) {
  use_cxx_unwinder_from(static_cast<const void*>(&first));
  for (const Registration* entry = first; entry != nullptr; entry = entry->next_) {
    if (!entry->add_(plugin)) return false;
  }
  return true;
}

}  // namespace hipcv::gst

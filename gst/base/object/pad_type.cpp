#include "gst/base/object/pad_type.hpp"

#include <gst/base/gstaggregator.h>

#include "gst/base/object/element.hpp"

namespace hipcv::gst {
namespace {

struct PadInstance {
  GstAggregatorPad parent;
  SettingsCell* settings;
};

struct PadTypeClass {
  GstAggregatorPadClass parent;
  const PadClass* description;
};

const PropertyFunctions& pad_property(GObject* pad, guint id) {
  return *reinterpret_cast<PadTypeClass*>(G_OBJECT_GET_CLASS(pad))->description->properties[id - 1];
}

void set_pad_property(GObject* pad, guint id, const GValue* value, GParamSpec* /*spec*/) noexcept {
  try {
    pad_settings(pad).update([&](Settings& settings) { pad_property(pad, id).set(settings, value); });
  } catch (const std::exception& exception) {
    const Owned<GstElement> parent(gst_pad_get_parent_element(GST_PAD(pad)));
    if (parent) Element::of(parent.get()).report(exception);
  }
}

void init_pad_class(gpointer klass, gpointer data) noexcept {
  const PadClass& description =
      *(static_cast<PadTypeClass*>(klass)->description = static_cast<PadClass*>(data));
  GObjectClass* object = G_OBJECT_CLASS(klass);
  object->set_property = set_pad_property;
  object->get_property = [](GObject* pad, guint id, GValue* value, GParamSpec* /*spec*/) {
    pad_property(pad, id).get(*pad_settings(pad).get(), value);
  };
  object->finalize = [](GObject* pad) {
    delete &pad_settings(pad);
    G_OBJECT_CLASS(g_type_class_peek(GST_TYPE_AGGREGATOR_PAD))->finalize(pad);
  };
  guint id = 0;
  for (const Property& property : description.properties) {
    g_object_class_install_property(object, ++id, property->make_spec(*description.defaults));
  }
}

void init_pad(GTypeInstance* pad, gpointer klass) noexcept {
  const PadClass& description = *static_cast<PadTypeClass*>(klass)->description;
  reinterpret_cast<PadInstance*>(pad)->settings =
      std::make_unique<SettingsCell>(description.defaults, description.clone).release();
}

}  // namespace

GType register_pad_class(PadClass description) {
  const char* name = description.type_name;
  GTypeInfo info{};
  info.class_size = sizeof(PadTypeClass);
  info.class_init = init_pad_class;
  info.class_data = new PadClass(std::move(description));  // A static type is never unloaded
  info.instance_size = sizeof(PadInstance);
  info.instance_init = init_pad;
  return g_type_register_static(GST_TYPE_AGGREGATOR_PAD, name, &info, {});
}

SettingsCell& pad_settings(gpointer pad) { return *static_cast<PadInstance*>(pad)->settings; }

void init_pad_proxy(gpointer interface, gpointer /*data*/) {
  auto* proxy = static_cast<GstChildProxyInterface*>(interface);
  proxy->get_children_count = [](GstChildProxy* element) -> guint {
    const ObjectLock lock(element);
    return GST_ELEMENT_CAST(element)->numsinkpads;
  };
  proxy->get_child_by_index = [](GstChildProxy* element, guint index) -> GObject* {
    const ObjectLock lock(element);
    gpointer pad = g_list_nth_data(GST_ELEMENT_CAST(element)->sinkpads, index);
    return pad != nullptr ? G_OBJECT(gst_object_ref(pad)) : nullptr;
  };
}

void announce_pads(GstElementClass* klass) {
  klass->pad_added = [](GstElement* element, GstPad* pad) {
    if (!GST_PAD_IS_SINK(pad)) return;
    gst_child_proxy_child_added(GST_CHILD_PROXY(element), G_OBJECT(pad), GST_PAD_NAME(pad));
  };
  // GstAggregator holds a lock while it removes a pad, so an application hears of it first.
  klass->release_pad = [](GstElement* element, GstPad* pad) {
    gst_child_proxy_child_removed(GST_CHILD_PROXY(element), G_OBJECT(pad), GST_PAD_NAME(pad));
    GST_ELEMENT_CLASS(g_type_class_peek(GST_TYPE_AGGREGATOR))->release_pad(element, pad);
  };
}

}  // namespace hipcv::gst

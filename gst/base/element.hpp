// What every element shares: a GType made from a description, properties, and changes of settings.
#pragma once

#include <gst/base/gstbasetransform.h>

#include <exception>
#include <memory>
#include <mutex>
#include <string>

#include "gst/base/handle.hpp"
#include "gst/base/property.hpp"

GST_DEBUG_CATEGORY_EXTERN(hipcv_debug);
#define GST_CAT_DEFAULT hipcv_debug

namespace hipcv::gst {

struct About {
  const char* name;
  const char* type_name;
  const char* title;
  const char* classification;
  const char* description;
  GType (*interface)() = nullptr;  ///< One that needs only properties
};

/// Who is to blame for an error, which sets its GError code.
enum class Fault : std::uint8_t { settings, stream, resource };

/// The C++ side of an instance. Its subclasses override GstBaseTransform's functions in their init_class().
class Element {
 public:
  struct Parts {
    GstBaseTransform* base;
    SharedSettings defaults;
    SettingsCell::Clone clone;
  };

  explicit Element(Parts parts);
  Element(const Element&) = delete;
  Element& operator=(const Element&) = delete;
  virtual ~Element() = default;

  static Element& of(gpointer instance);

  /// GstBaseTransform's own functions.
  static const GstBaseTransformClass& parent_class();

  SettingsCell& requested() { return requested_; }

  /// For a read-only property that a subclass installs, with an id from kFirstReading.
  static constexpr guint kFirstReading = 1000;
  virtual void read(guint /*id*/, GValue* /*value*/) const {}

  bool start();
  void stop();
  void before_buffer(GstBuffer* buffer);
  virtual bool sink_event(GstEvent* event);

  void post_warning(const std::string& message) const;

  /// Posts the error, if there is one. True if there is none.
  bool succeeded(const Status& status, Fault fault) const;

 protected:
  GstBaseTransform* base() const { return base_; }

  /// What is in force: the last good settings while there is a stream, and otherwise those requested.
  SharedSettings settings() const;

  /// succeeded() for caps. Upstream offers refused caps again with each event, so an error is not repeated.
  bool caps_succeeded(const Status& status, Fault fault);

  /// Gets ready to run with settings that passed check(). `caps` is the input's, or null before any.
  /// On failure nothing may have changed.
  virtual Status prepare(const SharedSettings& /*next*/, GstCaps* /*caps*/) { return {}; }

  /// Lets go of everything that belongs to a stream.
  virtual void reset() {}

 private:
  Status put_in_force(const SharedSettings& next, GstCaps* caps);
  void change_while_running(GstCaps* caps);
  void screen_caps(GstEvent* event);

  GstBaseTransform* base_;
  SettingsCell requested_;
  SharedSettings considered_;  ///< The last that were put in force or refused
  std::string caps_error_;     ///< The last, until a buffer arrives
  mutable std::mutex mutex_;
  SharedSettings in_force_;  ///< Null until there are caps
};

/// Makes a C callback of a member function. An exception becomes a bus error and `Failure`.
template <auto Method, auto Failure = 0>
struct Callback;

template <class Class, class Return, class... Arguments, Return (Class::*Method)(Arguments...), auto Failure>
struct Callback<Method, Failure> {
  using CReturn = std::conditional_t<std::is_same_v<Return, bool>, gboolean, Return>;

  static CReturn call(GstBaseTransform* base, Arguments... arguments) noexcept {
    Element& element = Element::of(base);
    try {
      return (static_cast<Class&>(element).*Method)(arguments...);
    } catch (const std::exception& exception) {
      element.succeeded(Error{exception.what()}, Fault::resource);
      return static_cast<CReturn>(Failure);
    }
  }
};

struct ElementClass {
  About about;
  Properties properties;
  Owned<GstCaps> sink_caps;
  Owned<GstCaps> source_caps;
  SharedSettings defaults;
  SettingsCell::Clone clone;
  std::unique_ptr<Element> (*make)(Element::Parts parts);
  void (*init_class)(GstBaseTransformClass* klass);
};

bool register_class(GstPlugin* plugin, ElementClass description);

/// `Definition` is an element's settings struct. It names its kind of Element as `Host`, and has kAbout and
/// properties(). `Host` says what pads and further properties that kind has.
template <class Definition>
bool register_element(GstPlugin* plugin) {
  using Host = typename Definition::Host;
  const auto defaults = std::make_shared<const Definition>();
  return register_class(plugin, {Definition::kAbout, Definition::properties() + Host::properties(),
                                 Host::template_caps(*defaults, GST_PAD_SINK),
                                 Host::template_caps(*defaults, GST_PAD_SRC), defaults,
                                 [](const Settings& from) -> std::shared_ptr<Settings> {
                                   return std::make_shared<Definition>(static_cast<const Definition&>(from));
                                 },
                                 [](Element::Parts parts) -> std::unique_ptr<Element> {
                                   return std::make_unique<Host>(std::move(parts));
                                 },
                                 Host::init_class});
}

/// A static one of these, in an element's file, is all that adds it to the plugin.
class Registration {
 public:
  explicit Registration(bool (*add)(GstPlugin*)) noexcept : add_(add), next_(std::exchange(first, this)) {}

  static bool add_all(GstPlugin* plugin);

 private:
  static inline const Registration* first = nullptr;

  bool (*add_)(GstPlugin*);
  const Registration* next_;
};

}  // namespace hipcv::gst

// What every element shares: a GType made from a description, properties, and changes of settings.
#pragma once

#include <gst/gst.h>

#include <deque>
#include <exception>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "gst/base/object/handle.hpp"
#include "gst/base/object/property.hpp"

GST_DEBUG_CATEGORY_EXTERN(hipcv_debug);
#define GST_CAT_DEFAULT hipcv_debug

namespace hipcv::gst {

class Fusion;

struct About {
  const char* name;
  const char* type_name;
  const char* title;
  const char* classification;
  const char* description;
  GType (*interface)() = nullptr;               ///< An interface that the element has, or null
  GInterfaceInitFunc init_interface = nullptr;  ///< This is null if the interface needs only properties
};

/// The cause of an error, which sets its GError domain and code.
enum class ErrorKind : std::uint8_t { settings, stream, resource };

/// What an element remembers from frame to frame. It outlasts changes of settings and caps, but not a stop.
class StreamState {
 public:
  virtual ~StreamState() = default;

  /// This is called at a flush, an EOS or a new stream, when the next frame will not follow from the last.
  virtual void interrupt(GstEventType /*cause*/) {}
};

/// The C++ side of an instance. Its subclasses override the GStreamer base class's functions in init_class().
class Element {
 public:
  struct Parts {
    GstElement* element;
    SharedSettings defaults;
    SettingsCell::Clone clone;
  };

  explicit Element(Parts parts)
      : element_(parts.element), requested_(std::move(parts.defaults), parts.clone) {}
  Element(const Element&) = delete;
  Element& operator=(const Element&) = delete;
  virtual ~Element() = default;

  static Element& of(gpointer instance);

  /// Returns null unless the element is one of ours. `element` may be null.
  static Element* find(GstElement* element);

  GstElement* element() const { return element_; }
  SettingsCell& requested() { return requested_; }

  /// A subclass's read-only properties have ids from this one up, and read() gives their values.
  static constexpr guint kFirstReadOnlyId = 1000;
  virtual void read(guint /*id*/, GValue* /*value*/) const {}

  /// Returns null unless the element is a GstBaseTransform that can be part of a chain.
  virtual const Fusion* fusion() const { return nullptr; }

  bool start();
  bool stop();

  /// Returns the state, which is made at first use. An element uses one type, on the streaming thread only.
  template <class State>
  State& state() {
    if (!state_) state_ = std::make_unique<State>();
    return static_cast<State&>(*state_);
  }

  void post_warning(const std::string& message) const;

  /// Posts a warning unless `message` is among the last 256 of this stream. Any thread may call this.
  /// `details` are appended to the message, and are not compared.
  void warn_once(const std::string& message, const std::string& details = {});

  /// Returns true for success. Otherwise it posts the error and returns false.
  bool succeeded(const Status& status, ErrorKind kind) const;

  /// Posts an exception as an error.
  void report(const std::exception& exception) const noexcept;

  /// Does as succeeded(), but returns a GstFlowReturn.
  GstFlowReturn flow_of(const Status& status, ErrorKind kind) const {
    return succeeded(status, kind) ? GST_FLOW_OK : GST_FLOW_ERROR;
  }

  /// Fails if a sink pad of this template takes nothing in `offer`, whatever is downstream. The pad's name,
  /// which may be null, is for the message.
  Status check_input(GstPadTemplate* pad_template, const char* pad_name, const GstCaps* offer) const;

  /// Does as succeeded(), but posts each error once, since upstream resends refused caps with every event.
  bool caps_succeeded(const Status& status, ErrorKind kind);
  bool has_refused_caps() const;

 protected:
  const Properties& property_table() const;

  /// Returns the last good settings while there is a stream, and otherwise the requested ones.
  SharedSettings settings() const;

  /// Returns whether there is a stream, which means that settings have been applied for some caps.
  bool is_running() const { return applied_ != nullptr; }

  /// Returns whether a property has been set since settings were last applied or refused.
  bool settings_changed() const { return requested_.get() != last_tried_; }

  Status apply_settings(const SharedSettings& next, GstCaps* caps);

  /// Tries the latest settings. If they cannot work there is a warning, and the last good ones stay.
  void try_new_settings(GstCaps* caps);

  /// Gives controlled properties their values for this buffer.
  void sync_controllers(const GstSegment& segment, GstBuffer* buffer);

  void interrupt_state(GstEventType cause);

  void forget_caps_error();

  /// Arranges for check_caps_event() to see each caps event at this sink pad, which would otherwise refuse
  /// bad caps in silence. Caps that are refused further upstream are reported too.
  void watch_caps(GstPad* pad);
  virtual void check_caps_event(GstPad* pad, GstCaps* caps) = 0;

  /// Returns the part of a sink template's caps that the settings can take.
  virtual Owned<GstCaps> usable_part_of(Owned<GstCaps> caps) const { return caps; }

  /// Gets ready to run with settings that passed check(). `caps` are the input's, or null before it has any.
  /// A failure must change nothing.
  virtual Status prepare(const SharedSettings& /*next*/, GstCaps* /*caps*/) { return {}; }

  /// Frees everything that belongs to a stream.
  virtual void reset() {}

 private:
  GstElement* element_;
  SettingsCell requested_;
  SharedSettings last_tried_;  ///< The last settings that were applied or refused
  std::unique_ptr<StreamState> state_;
  mutable std::mutex mutex_;
  std::deque<std::size_t> warnings_;  ///< The hashes of warn_once()'s latest messages
  std::string caps_error_;            ///< The last caps error, which is kept until a buffer arrives
  SharedSettings applied_;            ///< This is null until there are caps
};

template <class T>
struct AsInC {
  using Type = T;
};

template <class T>
struct AsInC<Owned<T>> {
  using Type = T*;
};

/// Makes a C callback of a member function. An exception becomes a bus error and `Failure`. An argument that
/// GStreamer hands over is taken as Owned, so that an exception does not leak it.
template <auto Method, auto Failure = 0>
struct Callback;

template <class Class, class Return, class... Arguments, Return (Class::*Method)(Arguments...), auto Failure>
struct Callback<Method, Failure> {
  using CReturn = std::conditional_t<std::is_same_v<Return, bool>, gboolean, Return>;

  template <class Instance>
  static CReturn call(Instance* instance, typename AsInC<Arguments>::Type... arguments) noexcept {
    Element& element = Element::of(instance);
    try {
      return (static_cast<Class&>(element).*Method)(Arguments(arguments)...);
    } catch (const std::exception& exception) {
      element.report(exception);
      if constexpr (std::is_same_v<Return, GstCaps*>) {
        return gst_caps_new_empty();  // GStreamer's base classes do not expect null
      } else {
        return static_cast<CReturn>(Failure);
      }
    }
  }
};

struct PadDescription {
  const char* name;
  GstPadDirection direction;
  Owned<GstCaps> caps;
  GstPadPresence presence = GST_PAD_ALWAYS;
  GType type = GST_TYPE_PAD;
};

struct ElementClass {
  About about;
  GType parent;  ///< GstBaseTransform or GstAggregator
  Properties properties;
  std::vector<PadDescription> pads;
  SharedSettings defaults;
  SettingsCell::Clone clone;
  std::unique_ptr<Element> (*make)(Element::Parts parts);
  void (*init_class)(gpointer klass);
};

bool register_class(GstPlugin* plugin, ElementClass description);

/// `Definition` is an element's settings struct. It has kAbout and properties(), and its `BaseClass` names
/// the subclass of Element that runs it, which adds pads and further properties.
template <class Definition>
bool register_element(GstPlugin* plugin) {
  using BaseClass = typename Definition::BaseClass;
  const auto defaults = std::make_shared<const Definition>();
  return register_class(
      plugin,
      {Definition::kAbout, BaseClass::parent_type(), Definition::properties() + BaseClass::properties(),
       BaseClass::pads(*defaults), defaults,
       [](const Settings& from) -> std::shared_ptr<Settings> {
         return std::make_shared<Definition>(static_cast<const Definition&>(from));
       },
       [](Element::Parts parts) -> std::unique_ptr<Element> {
         return std::make_unique<BaseClass>(std::move(parts));
       },
       [](gpointer klass) { BaseClass::init_class(static_cast<typename BaseClass::ParentClass*>(klass)); }});
}

/// An element's file defines one static Registration, which adds the element to the plugin.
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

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

/// What an element remembers from frame to frame. It outlasts changes of settings and caps, but not a stop.
class StreamState {
 public:
  virtual ~StreamState() = default;

  /// The next frame does not follow on from the last: there has been a flush or an EOS, or a new stream has
  /// begun.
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

  /// Null unless the element, which may be null itself, is one of ours.
  static Element* find(GstElement* element);

  GstElement* element() const { return element_; }
  SettingsCell& requested() { return requested_; }

  /// For a read-only property that a subclass installs, with an id from kFirstReading.
  static constexpr guint kFirstReading = 1000;
  virtual void read(guint /*id*/, GValue* /*value*/) const {}

  bool start();
  bool stop();

  /// Made at its first use. An element has one type of it, and only the streaming thread may ask.
  template <class State>
  State& state() {
    if (!state_) state_ = std::make_unique<State>();
    return static_cast<State&>(*state_);
  }

  void post_warning(const std::string& message) const;

  /// Unless the same one is among the last 256 that were posted in this stream. Any thread may call it.
  /// `details` go on the end of it, and may differ from one time to the next.
  void warn_once(const std::string& message, const std::string& details = {});

  /// Posts the error, if there is one. True if there is none.
  bool succeeded(const Status& status, Fault fault) const;

  /// Posts it as an error.
  void report(const std::exception& exception) const noexcept;

  /// succeeded() as a flow.
  GstFlowReturn flow_of(const Status& status, Fault fault) const {
    return succeeded(status, fault) ? GST_FLOW_OK : GST_FLOW_ERROR;
  }

  /// Fails if a sink pad of this template takes nothing in `offer`, whatever is downstream. The pad's name,
  /// which may be null, is for the message.
  Status check_input(GstPadTemplate* pad_template, const char* pad_name, const GstCaps* offer) const;

  /// succeeded() for caps. Upstream offers refused caps again with each event, so an error is not repeated.
  bool caps_succeeded(const Status& status, Fault fault);
  bool has_refused_caps() const;

 protected:
  const Properties& property_table() const;

  /// What is in force: the last good settings while there is a stream, and otherwise those requested.
  SharedSettings settings() const;

  /// Whether there is a stream: settings have been put in force for some caps.
  bool is_running() const { return in_force_ != nullptr; }

  /// Whether settings have been requested since the last were put in force or refused.
  bool has_news() const { return requested_.get() != considered_; }

  Status put_in_force(const SharedSettings& next, GstCaps* caps);

  /// Tries the latest settings. If they cannot work there is a warning, and the last good ones stay.
  void change_while_running(GstCaps* caps);

  /// Gives controlled properties their values for this buffer.
  void follow_controllers(const GstSegment& segment, GstBuffer* buffer);

  void interrupt_state(GstEventType cause);

  void forget_caps_error();

  /// Has screen_caps() called for each caps event that reaches a sink pad. A pad turns down caps that it does
  /// not accept before the element sees them, and says nothing. Caps that stop further upstream
  /// are reported too.
  void watch_caps(GstPad* pad);
  virtual void screen_caps(GstPad* pad, GstCaps* caps) = 0;

  /// The part of a sink template's caps that the settings can take.
  virtual Owned<GstCaps> usable_part_of(Owned<GstCaps> caps) const { return caps; }

  /// Gets ready to run with settings that passed check(). `caps` is the input's, or null before any.
  /// On failure nothing may have changed.
  virtual Status prepare(const SharedSettings& /*next*/, GstCaps* /*caps*/) { return {}; }

  /// Lets go of everything that belongs to a stream.
  virtual void reset() {}

 private:
  GstElement* element_;
  SettingsCell requested_;
  SharedSettings considered_;  ///< The last that were put in force or refused
  std::unique_ptr<StreamState> state_;
  mutable std::mutex mutex_;
  std::deque<std::size_t> warnings_;  ///< The hashes of warn_once()'s latest messages
  std::string caps_error_;            ///< The last, until a buffer arrives
  SharedSettings in_force_;           ///< Null until there are caps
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

/// `Definition` is an element's settings struct. It names its kind of Element as `Host`, and has kAbout and
/// properties(). `Host` says what pads and further properties that kind has.
template <class Definition>
bool register_element(GstPlugin* plugin) {
  using Host = typename Definition::Host;
  const auto defaults = std::make_shared<const Definition>();
  return register_class(
      plugin, {Definition::kAbout, Host::parent_type(), Definition::properties() + Host::properties(),
               Host::pads(*defaults), defaults,
               [](const Settings& from) -> std::shared_ptr<Settings> {
                 return std::make_shared<Definition>(static_cast<const Definition&>(from));
               },
               [](Element::Parts parts) -> std::unique_ptr<Element> {
                 return std::make_unique<Host>(std::move(parts));
               },
               [](gpointer klass) { Host::init_class(static_cast<typename Host::ParentClass*>(klass)); }});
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

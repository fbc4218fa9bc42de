#include "gst/base/object/element.hpp"

#include <algorithm>
#include <utility>

#include "gst/base/caps/caps_messages.hpp"
#include "gst/base/caps/refusals.hpp"

namespace hipcv::gst {
namespace {

void post_error(GstElement* element, const char* message, ErrorKind kind) {
  const int code = kind == ErrorKind::stream     ? int{GST_STREAM_ERROR_FORMAT}
                   : kind == ErrorKind::settings ? int{GST_RESOURCE_ERROR_SETTINGS}
                                                 : int{GST_RESOURCE_ERROR_FAILED};
  gst_element_message_full(element, GST_MESSAGE_ERROR,
                           kind == ErrorKind::stream ? GST_STREAM_ERROR : GST_RESOURCE_ERROR, code,
                           g_strdup_printf("%s: %s", GST_ELEMENT_NAME(element), message), nullptr, __FILE__,
                           GST_FUNCTION, __LINE__);
}

}  // namespace

SharedSettings Element::settings() const {
  const std::scoped_lock lock(mutex_);
  return applied_ ? applied_ : requested_.get();
}

bool Element::start() {
  forget_caps_error();  // stop() is too early, since upstream stops later and sends caps until then
  return succeeded(apply_settings(requested_.get(), nullptr), ErrorKind::settings);
}

bool Element::stop() {
  reset();
  last_tried_.reset();
  state_.reset();
  const std::scoped_lock lock(mutex_);
  warnings_.clear();
  applied_.reset();
  return true;
}

Status Element::apply_settings(const SharedSettings& next, GstCaps* caps) {
  const SharedSettings previous = std::exchange(last_tried_, next);
  if (!next->nested_lists.empty()) {
    return fail(*next->nested_lists.begin(),
                " holds a list inside a list. Write one flat list, as in <1,2,3,4, 5,6,7,8>");
  }
  HIPCV_TRY(next->check());
  HIPCV_TRY(prepare(next, caps));
  if (const std::string warning = next->warning();
      !warning.empty() && (!previous || previous->warning() != warning)) {
    post_warning(warning);
  }
  const std::scoped_lock lock(mutex_);
  if (caps != nullptr) applied_ = next;
  return {};
}

void Element::try_new_settings(GstCaps* caps) {
  const SharedSettings next = requested_.get();
  if (next == applied_) return;
  const bool is_new = next != last_tried_;
  if (const Status status = apply_settings(next, caps); !status && is_new) {
    post_warning(status.error().message + ". The last good settings stay in force");
  }
}

void Element::sync_controllers(const GstSegment& segment, GstBuffer* buffer) {
  if (segment.format != GST_FORMAT_TIME || !GST_BUFFER_PTS_IS_VALID(buffer)) return;
  const GstClockTime time = gst_segment_to_stream_time(&segment, GST_FORMAT_TIME, GST_BUFFER_PTS(buffer));
  if (GST_CLOCK_TIME_IS_VALID(time)) gst_object_sync_values(GST_OBJECT(element_), time);
}

void Element::interrupt_state(GstEventType cause) {
  if (state_) state_->interrupt(cause);
}

void Element::watch_caps(GstPad* pad) {
  const auto watch = [](GstPad* watched, GstPadProbeInfo* info, gpointer element) {
    if (GST_EVENT_TYPE(GST_PAD_PROBE_INFO_EVENT(info)) == GST_EVENT_CAPS) {
      Callback<&Element::check_caps_event>::call(element, watched, caps_of(GST_PAD_PROBE_INFO_EVENT(info)));
    }
    return GST_PAD_PROBE_OK;
  };
  gst_pad_add_probe(pad, GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, watch, element_, nullptr);
  watch_for_refusals(pad);
}

Status Element::check_input(GstPadTemplate* pad_template, const char* pad_name, const GstCaps* offer) const {
  const Owned<GstCaps> taken = usable_part_of(Owned<GstCaps>(gst_pad_template_get_caps(pad_template)));
  if (gst_caps_get_size(offer) == 0 || gst_caps_can_intersect(offer, taken.get())) return {};
  const Error error = explain_refused_input(offer, taken.get());
  const bool is_one_of_several = pad_name != nullptr && std::string_view(pad_name) != "sink";
  return is_one_of_several ? fail("on ", pad_name, ", ", error.message) : error;
}

bool Element::has_refused_caps() const {
  const std::scoped_lock lock(mutex_);
  return !caps_error_.empty();
}

bool Element::caps_succeeded(const Status& status, ErrorKind kind) {
  if (status) return true;
  std::unique_lock lock(mutex_);
  const bool is_new = std::exchange(caps_error_, status.error().message) != status.error().message;
  lock.unlock();
  if (is_new) succeeded(status, kind);
  return false;
}

void Element::forget_caps_error() {
  const std::scoped_lock lock(mutex_);
  caps_error_.clear();
}

void Element::warn_once(const std::string& message, const std::string& details) {
  constexpr std::size_t kMaxRemembered = 256;
  const std::size_t hash = std::hash<std::string>()(message);
  std::unique_lock lock(mutex_);
  if (std::ranges::find(warnings_, hash) != warnings_.end()) return;
  if (warnings_.size() == kMaxRemembered) warnings_.pop_front();
  warnings_.push_back(hash);
  lock.unlock();
  post_warning(message + details);
}

void Element::post_warning(const std::string& message) const {
  GST_ELEMENT_WARNING(element_, RESOURCE, SETTINGS, ("%s: %s", GST_ELEMENT_NAME(element_), message.c_str()),
                      (nullptr));
}

bool Element::succeeded(const Status& status, ErrorKind kind) const {
  if (!status) post_error(element_, status.error().message.c_str(), kind);
  return static_cast<bool>(status);
}

void Element::report(const std::exception& exception) const noexcept {
  const bool lacks_memory = dynamic_cast<const std::bad_alloc*>(&exception) != nullptr;
  post_error(element_, lacks_memory ? "out of memory" : exception.what(), ErrorKind::resource);
}

}  // namespace hipcv::gst

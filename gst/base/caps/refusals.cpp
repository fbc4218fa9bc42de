#include "gst/base/caps/refusals.hpp"

#include <gst/base/gstbasesink.h>

#include <algorithm>
#include <vector>

#include "gst/base/object/element.hpp"

namespace hipcv::gst {
namespace {

template <class Object>
Owned<Object> reference_to(Object* object) {
  return Owned<Object>(object != nullptr ? static_cast<Object*>(gst_object_ref(object)) : nullptr);
}

/// Returns the children of every bin that holds the element, at any depth.
std::vector<Owned<GstElement>> elements_around(GstElement* element) {
  std::vector<Owned<GstElement>> all;
  for (Owned<GstObject> bin(gst_element_get_parent(element)); bin && GST_IS_BIN(bin.get());
       bin.reset(gst_object_get_parent(bin.get()))) {
    std::ranges::move(items_of<GstElement>(gst_bin_iterate_elements(GST_BIN(bin.get()))),
                      std::back_inserter(all));
  }
  return all;
}

/// An input of one of our elements, which may be the reason that a stream upstream is stuck.
struct WatchedInput {
  Owned<GstElement> element;
  GstPadTemplate* pad_template;
  Owned<GstPad> pad;    ///< This is null if the pad has not been requested
  Owned<GstPad> entry;  ///< The next pad that the stream would enter: `pad`, or one further upstream
};

/// While this thread sends a trial caps query from upstream, the filter that reaches `pad` is kept here.
struct CapsTrial {
  GstPad* pad;
  Owned<GstCaps> offer;
};

thread_local CapsTrial* current_trial = nullptr;

/// Returns the caps that the elements in between would offer to the watched input. The result is null if the
/// stream can flow, or if it is refused before it gets there.
Owned<GstCaps> offer_that_fails(const WatchedInput& input, GstCaps* stream) {
  if (input.entry == input.pad) return Owned<GstCaps>(gst_caps_ref(stream));
  CapsTrial trial{input.pad.get(), nullptr};
  CapsTrial* const outer = std::exchange(current_trial, &trial);
  const Owned<GstCaps> answer(gst_pad_query_caps(input.entry.get(), stream));
  current_trial = outer;
  return gst_caps_is_empty(answer.get()) ? std::move(trial.offer) : nullptr;
}

Status check_stream(const WatchedInput& input, GstPad* source) {
  const Owned<GstCaps> stream(gst_pad_get_current_caps(source));
  const Owned<GstCaps> offer = stream ? offer_that_fails(input, stream.get()) : nullptr;
  if (!offer) return {};
  return Element::of(input.element.get())
      .check_input(input.pad_template, input.pad ? GST_PAD_NAME(input.pad.get()) : nullptr, offer.get());
}

/// Reports caps that are crossing a link and that the far side is about to refuse.
void report_refused_caps(const WatchedInput& input, GstPad* source) {
  if (Owned<GstPad>(gst_pad_get_peer(source)) != input.entry) return;
  const Owned<GstElement> receiver(gst_pad_get_parent_element(input.entry.get()));
  const Element* ours = Element::find(receiver.get());
  if (ours != nullptr && ours->has_refused_caps()) return;  // One error is enough
  Element::of(input.element.get()).caps_succeeded(check_stream(input, source), ErrorKind::stream);
}

/// Returns whether a sink downstream of this element keeps the pipeline from starting until it has data.
bool holds_up_preroll(GstElement* element) {
  if (GST_IS_BASE_SINK(element)) return gst_base_sink_is_async_enabled(GST_BASE_SINK(element)) != FALSE;
  if (GST_OBJECT_FLAG_IS_SET(element, GST_ELEMENT_FLAG_SINK)) {
    return GST_STATE_RETURN(element) == GST_STATE_CHANGE_ASYNC;
  }
  return std::ranges::any_of(items_of<GstPad>(gst_element_iterate_src_pads(element)), [](const auto& source) {
    const Owned<GstPad> peer(gst_pad_get_peer(source.get()));
    const Owned<GstElement> next(peer ? gst_pad_get_parent_element(peer.get()) : nullptr);
    return next && holds_up_preroll(next.get());
  });
}

/// Reports a buffer that leaves an unlinked pad. It is only a warning if the decoder's other streams play on.
void report_failed_link(const WatchedInput& input, GstPad* source) {
  if (gst_pad_is_linked(source) || (input.entry && gst_pad_is_linked(input.entry.get()))) return;
  const Owned<GstCaps> stream(gst_pad_get_current_caps(source));
  const Owned<GstElement> decoder(gst_pad_get_parent_element(source));
  if (!stream || !decoder ||
      !gst_structure_has_name(gst_caps_get_structure(stream.get(), 0), "video/x-raw")) {
    return;
  }
  const Status status = check_stream(input, source);
  if (status) return;
  const bool has_other_streams =
      std::ranges::any_of(items_of<GstPad>(gst_element_iterate_src_pads(decoder.get())),
                          [](const auto& pad) { return gst_pad_is_linked(pad.get()) != FALSE; });
  Element& element = Element::of(input.element.get());
  if (has_other_streams && !(input.entry && holds_up_preroll(input.element.get()))) {
    element.warn_once(status.error().message);
  } else {
    element.caps_succeeded(status, ErrorKind::stream);
  }
}

/// A caps event that was refused is sent again ahead of whatever comes next, so the probe sees it.
GstPadProbeReturn report_if_stuck(GstPad* source, GstPadProbeInfo* info, gpointer data) noexcept {
  const WatchedInput& input = *static_cast<WatchedInput*>(data);
  const bool is_event = (info->type & GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM) != 0;
  if (is_event && (GST_EVENT_TYPE(info->data) != GST_EVENT_CAPS || !gst_pad_is_linked(source))) {
    return GST_PAD_PROBE_OK;
  }
  try {
    (is_event ? report_refused_caps : report_failed_link)(input, source);
  } catch (const std::exception& exception) {
    Element::of(input.element.get()).report(exception);
  }
  return GST_PAD_PROBE_REMOVE;
}

/// This quark marks a pad to which we have added a probe.
GQuark watched_quark() {
  static const GQuark quark = g_quark_from_static_string("hipcv-watched");
  return quark;
}

void watch_source(GstPad* source, WatchedInput input) {
  g_object_set_qdata(G_OBJECT(source), watched_quark(), source);
  gst_pad_add_probe(source, GST_PAD_PROBE_TYPE_DATA_DOWNSTREAM, report_if_stuck,
                    new WatchedInput(std::move(input)),
                    [](gpointer data) { delete static_cast<WatchedInput*>(data); });
}

bool has_undelivered_caps(GstPad* source, GstPad* sink) {
  const Owned<GstCaps> sent(gst_pad_get_current_caps(source));
  const Owned<GstCaps> received(gst_pad_get_current_caps(sink));
  return sent && (!received || !gst_caps_is_equal(sent.get(), received.get()));
}

/// Returns `pad` and the sink pads upstream of it, as far as a source or an element with several inputs.
std::vector<Owned<GstPad>> sink_pads_leading_to(GstPad* pad) {
  std::vector<Owned<GstPad>> sinks;
  sinks.push_back(reference_to(pad));
  while (const Owned<GstPad> source{gst_pad_get_peer(sinks.back().get())}) {
    std::vector inputs = items_of<GstPad>(gst_pad_iterate_internal_links(source.get()));
    if (inputs.size() != 1 || !GST_PAD_IS_SINK(inputs[0].get()) ||
        std::ranges::count(sinks, inputs[0]) != 0) {
      break;
    }
    sinks.push_back(std::move(inputs[0]));
  }
  return sinks;
}

/// Returns the source pads of each element that is emitting a signal, as decodebin is during pad-added.
std::vector<Owned<GstPad>> pads_being_linked_to(GstPad* entry) {
  std::vector<Owned<GstPad>> pads;
  const Owned<GstElement> owner(gst_pad_get_parent_element(entry));
  if (!owner) return pads;
  for (const Owned<GstElement>& element : elements_around(owner.get())) {
    if (g_signal_get_invocation_hint(element.get()) == nullptr) continue;
    std::ranges::move(items_of<GstPad>(gst_element_iterate_src_pads(element.get())),
                      std::back_inserter(pads));
  }
  return pads;
}

GstPadTemplate* request_template_of(GstElement* element) {
  for (const GList* item = gst_element_get_pad_template_list(element); item != nullptr; item = item->next) {
    if (GST_PAD_TEMPLATE_PRESENCE(item->data) == GST_PAD_REQUEST) return GST_PAD_TEMPLATE(item->data);
  }
  return nullptr;
}

/// This runs after the pad-added handlers that try to link the pad. If they queried an element of ours, the
/// pad is already watched on behalf of that element.
void watch_new_pad(GstElement* /*decoder*/, GstPad* pad, GstElement* element) noexcept {
  if (!GST_PAD_IS_SRC(pad) || gst_pad_is_linked(pad) ||
      g_object_get_qdata(G_OBJECT(pad), watched_quark()) != nullptr) {
    return;
  }
  try {
    watch_source(pad, {reference_to(element), request_template_of(element), nullptr, nullptr});
  } catch (const std::exception& exception) {
    Element::of(element).report(exception);
  }
}

void consider_query(GstElement* element, GstPad* pad, GstQuery* query) {
  const bool is_caps_query = GST_QUERY_TYPE(query) == GST_QUERY_CAPS;
  if (!is_caps_query && GST_QUERY_TYPE(query) != GST_QUERY_ACCEPT_CAPS) return;
  GstCaps* offer = nullptr;
  (is_caps_query ? gst_query_parse_caps : gst_query_parse_accept_caps)(query, &offer);
  if (current_trial != nullptr) {
    if (current_trial->pad == pad && offer != nullptr) current_trial->offer.reset(gst_caps_ref(offer));
    return;
  }
  if (!gst_pad_is_active(pad)) return;
  GstPadTemplate* pad_template = GST_PAD_PAD_TEMPLATE(pad);
  const bool is_refused = offer != nullptr && !Element::of(element).check_input(pad_template, nullptr, offer);
  if (!is_refused && gst_pad_has_current_caps(pad)) return;

  for (const Owned<GstPad>& entry : sink_pads_leading_to(pad)) {
    const auto watch = [&](GstPad* source) {
      watch_source(source,
                   {reference_to(element), pad_template, reference_to(pad), reference_to(entry.get())});
    };
    const Owned<GstPad> source(gst_pad_get_peer(entry.get()));
    if (!source) {
      for (const Owned<GstPad>& tried : pads_being_linked_to(entry.get())) watch(tried.get());
    } else if (is_refused && entry.get() != pad && has_undelivered_caps(source.get(), entry.get())) {
      watch(source.get());
    }
  }
}

GstPadProbeReturn on_query(GstPad* pad, GstPadProbeInfo* info, gpointer /*data*/) noexcept {
  const Owned<GstElement> element(gst_pad_get_parent_element(pad));
  try {
    if (element) consider_query(element.get(), pad, GST_PAD_PROBE_INFO_QUERY(info));
  } catch (const std::exception& exception) {
    Element::of(element.get()).report(exception);
  }
  return GST_PAD_PROBE_OK;
}

}  // namespace

void watch_for_refusals(GstPad* pad) {
  gst_pad_add_probe(
      pad, static_cast<GstPadProbeType>(GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM | GST_PAD_PROBE_TYPE_PUSH),
      on_query, nullptr, nullptr);
}

void watch_decoders_beside(GstElement* element) {
  for (const Owned<GstElement>& other : elements_around(element)) {
    if (!GST_IS_BIN(other.get())) continue;
    g_signal_handlers_disconnect_by_func(other.get(), reinterpret_cast<gpointer>(watch_new_pad),
                                         element);  // An earlier run may have connected it
    g_signal_connect_object(other.get(), "pad-added", G_CALLBACK(watch_new_pad), element, G_CONNECT_AFTER);
  }
}

}  // namespace hipcv::gst

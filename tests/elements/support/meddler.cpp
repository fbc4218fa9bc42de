#include "tests/elements/support/meddler.hpp"

#include <dlfcn.h>
#include <malloc.h>

namespace elements {
namespace {

GstPadProbeReturn read_and_count(GstPad* /*pad*/, GstPadProbeInfo* info, gpointer frames) {
  GstMapInfo map;
  if (gst_buffer_map(GST_PAD_PROBE_INFO_BUFFER(info), &map, GST_MAP_READ)) {
    gst_buffer_unmap(GST_PAD_PROBE_INFO_BUFFER(info), &map);
    static_cast<std::atomic<int>*>(frames)->fetch_add(1, std::memory_order_relaxed);
  }
  return GST_PAD_PROBE_OK;
}

/// A second sink that paused on a frame would hold up the tee's allocation query, and so the first's preroll.
GstPadProbeReturn drop(GstPad* /*pad*/, GstPadProbeInfo* /*info*/, gpointer /*frames*/) {
  return GST_PAD_PROBE_DROP;
}

}  // namespace

std::int64_t heap_bytes() {
  const auto sanitizers =
      reinterpret_cast<std::size_t (*)()>(dlsym(RTLD_DEFAULT, "__sanitizer_get_current_allocated_bytes"));
  return static_cast<std::int64_t>(sanitizers != nullptr ? sanitizers()
                                                         : mallinfo2().uordblks + mallinfo2().hblkhd);
}

Switch::Switch(GstElement* element, const std::string& assignment)
    : element_(G_OBJECT(element)),
      property_(assignment.substr(0, assignment.find('='))),
      on_(assignment.substr(assignment.find('=') + 1)) {
  if (!property_.empty()) g_object_get_property(element_, property_.c_str(), &off_);
}

Switch::~Switch() {
  set(false);
  g_value_unset(&off_);
}

void Switch::set(bool is_on) const {
  if (property_.empty()) return;
  is_on ? gst_util_set_object_arg(element_, property_.c_str(), on_.c_str())
        : g_object_set_property(element_, property_.c_str(), &off_);
}

Flicker::Flicker(GstElement* element, const std::string& assignment, bool has_backend, gulong pause)
    : change_(element, assignment),
      backend_(element, has_backend ? "backend=hip" : ""),
      pad_(gst_element_get_static_pad(element, "src")),
      probe_(gst_pad_add_probe(
          pad_.get(), GST_PAD_PROBE_TYPE_BUFFER,
          [](GstPad* /*pad*/, GstPadProbeInfo* /*info*/, gpointer self) {
            static_cast<Flicker*>(self)->count_frame();
            return GST_PAD_PROBE_OK;
          },
          this, nullptr)),
      thread_([this, pause](const std::stop_token& stop) {
        for (int turn = 0; !stop.stop_requested(); ++turn, g_usleep(pause)) {
          backend_.set(turn % 5 == 0);
          const std::scoped_lock lock(mutex_);
          if (!is_held_) change_.set(turn % 2 == 0);
        }
      }) {}

Flicker::~Flicker() { gst_pad_remove_probe(pad_.get(), probe_); }

void Flicker::count_frame() {
  constexpr int kFirstHeld = 10;
  constexpr int kFramesEach = 3;
  const std::scoped_lock lock(mutex_);
  const int step = ++frames_ - kFirstHeld;
  is_held_ = step >= 0 && step < 2 * kFramesEach;
  if (is_held_) change_.set(step < kFramesEach);
}

Meddler::Meddler(const Subject& it, unsigned seed)
    : subject_(it),
      random_(seed),
      pipeline_(parse_pipeline(
          "videotestsrc pattern=smpte75 ! capsfilter name=caps caps-change-mode=delayed caps=" + kSmall +
          " ! hipcvregions boxes=<2,2,6,5> ! tee name=tap ! queue max-size-buffers=2 ! " + it.line() +
          " ! fakesink name=out tap. ! queue leaky=downstream max-size-buffers=1 ! fakesink name=tapped "
          "async=false")),
      change_(child_of(pipeline_.get(), "it"), subject_.change),
      formats_(subject_.formats()) {
  for (const auto& [sink, probe] : {std::pair{"out", &read_and_count}, {"tapped", &drop}}) {
    const Owned<GstPad> pad(gst_element_get_static_pad(child_of(pipeline_.get(), sink), "sink"));
    gst_pad_add_probe(pad.get(), GST_PAD_PROBE_TYPE_BUFFER, probe, &frames_, nullptr);
  }
  gst_element_set_state(pipeline_.get(), GST_STATE_PLAYING);
}

Meddler::~Meddler() { stop_at(GST_STATE_NULL); }

/// A source may complain if any element is stopped while an event is inside it. No other element may.
void Meddler::stop_at(GstState state) {
  expect_no_error();
  gst_element_set_state(pipeline_.get(), state);
  Strings errors = drain(GST_ELEMENT_BUS(pipeline_.get())).errors;
  std::erase_if(errors,
                [](const std::string& error) { return error.ends_with("Internal data stream error."); });
  EXPECT_TEXT(joined(errors), "");
}

void Meddler::expect_no_error() {
  constexpr std::size_t kRemembered = 160;
  history_.erase(0, history_.size() - std::min(history_.size(), kRemembered));
  note(subject_.name + " after" + history_);
  EXPECT_TEXT(joined(drain(GST_ELEMENT_BUS(pipeline_.get())).errors), "");
}

void Meddler::await(const std::function<bool()>& is_done) {
  const gint64 deadline = g_get_monotonic_time() + gint64{60} * G_USEC_PER_SEC;
  for (; !is_done(); g_usleep(200)) {
    expect_no_error();
    EXPECT(g_get_monotonic_time() < deadline);
  }
}

void Meddler::await_frames(int count) {
  await([this, wanted = frames_ + count] { return frames_ >= wanted; });
}

void Meddler::change_caps() {
  // A capsfilter forgets caps that have not yet reached it, and would refuse them when they did.
  GstElement* filter = child_of(pipeline_.get(), "caps");
  const Owned<GstPad> pad(gst_element_get_static_pad(filter, "sink"));
  await([&] {
    const Owned<GstCaps> current(gst_pad_get_current_caps(pad.get()));
    return current && gst_caps_is_subset(current.get(), caps_.get());
  });
  const std::string& format = formats_[any(formats_.size())];
  const int width = 10 + any(60);
  caps_.reset(gst_caps_from_string(video(format, width, 4 + any(20)).c_str()));
  history_ += printed(" %s:%d", format.c_str(), width);
  g_object_set(filter, "caps", caps_.get(), nullptr);
}

/// Any pipeline, with our elements or without, can stick if it is paused or sent an event while it prerolls.
void Meddler::await_preroll() {
  const GstStateChangeReturn change =
      gst_element_get_state(pipeline_.get(), nullptr, nullptr, 60 * GST_SECOND);
  expect_no_error();
  EXPECT(change == GST_STATE_CHANGE_SUCCESS);
}

void Meddler::seek() {
  history_ += " seek";
  await_preroll();
  gst_element_seek_simple(child_of(pipeline_.get(), "out"), GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH,
                          any(100) * GST_SECOND);
}

/// It waits only until the event has left the source: GstBaseSrc can abort if it is stopped just before that.
void Meddler::end_stream() {
  history_ += " EOS";
  await_preroll();
  gst_element_send_event(pipeline_.get(), gst_event_new_eos());
  const Owned<GstPad> pad(gst_element_get_static_pad(child_of(pipeline_.get(), "caps"), "sink"));
  await([&] { return Owned<GstEvent>(gst_pad_get_sticky_event(pad.get(), GST_EVENT_EOS, 0)) != nullptr; });
}

void Meddler::restart_from(GstState state) {
  history_ += printed(" %s", gst_element_state_get_name(state));
  if (state == GST_STATE_PAUSED) {
    await_preroll();
    gst_element_set_state(pipeline_.get(), state);
    await_preroll();
  } else {
    stop_at(state);
  }
  gst_element_set_state(pipeline_.get(), GST_STATE_PLAYING);
}

void Meddler::meddle(bool may_stop) {
  switch (any(may_stop ? 8 : 6)) {
    case 0:
    case 1:
      history_ += " property";
      change_.set(any(2) == 0);
      break;
    case 2:
      history_ += " backend";
      if (subject_.touches_pixels()) {
        g_object_set(child_of(pipeline_.get(), "it"), "backend", any(gpu_rarity) == 0 ? 2 : any(2), nullptr);
      }
      break;
    case 3: change_caps(); break;
    case 4: seek(); break;
    case 5: restart_from(GST_STATE_PAUSED); break;
    case 6: restart_from(any(2) == 0 ? GST_STATE_READY : GST_STATE_NULL); break;
    default:
      end_stream();
      g_usleep(any(2000));
      restart_from(GST_STATE_READY);
  }
  expect_no_error();
}

void Meddler::try_extreme() {
  GstElement* element = child_of(pipeline_.get(), "it");
  const std::vector<GParamSpec*> specs = own_properties(element);
  GParamSpec* spec = specs.empty() ? nullptr : specs[any(specs.size())];
  if (spec == nullptr || (spec->flags & G_PARAM_WRITABLE) == 0) return;
  const Strings values = extreme_values(spec);
  const std::string assignment = spec->name + ("=" + values[any(values.size())]);
  history_ += " " + assignment;
  const Switch extreme(element, assignment);
  extreme.set(true);
  if (spec->name != std::string_view("roi-label")) return await_frames(any(3));
  // A label that finds nothing can mean that no frame comes. It would stay, if the next change were refused.
  g_usleep(1000);
  extreme.set(false);
  await_frames(2);
}

}  // namespace elements

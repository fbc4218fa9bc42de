#include "tests/elements/support/specimens.hpp"

#include <utility>

namespace elements {
namespace {

void push_all(GstElement* source, std::vector<Input> inputs) {
  constexpr GstClockTime kPeriod = 40 * GST_MSECOND;
  GstFlowReturn flow = GST_FLOW_OK;
  for (GstClockTime time = 0; Input & input : inputs) {
    input.buffer->pts = std::exchange(time, time + kPeriod);
    input.buffer->duration = kPeriod;
    g_object_set(source, "caps", Owned<GstCaps>(gst_caps_from_string(input.caps.c_str())).get(), nullptr);
    g_signal_emit_by_name(source, "push-buffer", input.buffer.get(), &flow);
    input.buffer.reset();
  }
  g_signal_emit_by_name(source, "end-of-stream", &flow);
}

void keep_output(GstElement* /*sink*/, GstBuffer* buffer, GstPad* pad, std::vector<Input>* outputs) {
  const Owned<GstCaps> caps(gst_pad_get_current_caps(pad));
  outputs->push_back({Owned<gchar>(gst_caps_to_string(caps.get())).get(), Buffer(gst_buffer_ref(buffer))});
}

}  // namespace

Subject specimen(int index) {
  Subject it = subject(index);
  // As in real use, another frame takes the place of the stashed one until it is restored.
  if (it.is_in(kStashPair)) {
    it.surroundings.insert(it.surroundings.find(" ! "),
                           " ! hipcvresize ! video/x-raw,format=RGB,width=9,height=5");
  }
  if (!it.output.empty()) it.surroundings += " ! " + it.output;
  return it;
}

const std::vector<Outcome>& Run::clean() const {
  EXPECT_TEXT(joined(complaints.errors), "");
  return outcomes;
}

Run run_through(const std::string& line, std::vector<Input> inputs, const Hooks& hooks) {
  // A sink leaks its last sample's caps if it cannot copy that sample.
  const Owned<GstElement> pipeline =
      parse_pipeline((inputs.empty() ? "" : "appsrc name=in format=time max-bytes=0 ! ") + line +
                     " ! fakesink name=out signal-handoffs=true enable-last-sample=false");
  GstBus* bus = GST_ELEMENT_BUS(pipeline.get());
  std::vector<Input> outputs;
  g_signal_connect(child_of(pipeline.get(), "out"), "handoff", G_CALLBACK(keep_output), &outputs);
  hooks.starting(pipeline.get());
  gst_element_set_state(pipeline.get(), GST_STATE_PLAYING);
  if (!inputs.empty()) push_all(child_of(pipeline.get(), "in"), std::move(inputs));
  Run run;
  for (bool ended = false; !ended && run.complaints.errors.empty();) {
    GstMessage* message = gst_bus_timed_pop(bus, effort(60, 600) * GST_SECOND);
    EXPECT(message != nullptr);  // Or it hangs
    ended = GST_MESSAGE_TYPE(message) == GST_MESSAGE_EOS;
    record(message, run.complaints);
  }
  gst_element_set_state(pipeline.get(), GST_STATE_NULL);
  hooks.stopped();
  run.complaints = drain(bus, run.complaints);
  for (const auto& [caps, buffer] : outputs) {
    run.outcomes.push_back({caps, pixels_of(buffer.get(), caps), regions_of(buffer)});
  }
  return run;
}

std::vector<Input> busy_frames(const std::string& caps, int count, bool are_alike) {
  std::vector<Input> inputs;
  for (int i = 1; i <= count; ++i) inputs.push_back({caps, busy_frame(caps, are_alike ? 1 : i)});
  return inputs;
}

}  // namespace elements

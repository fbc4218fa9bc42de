// Expectations, and the ways to run elements.
#include "tests/elements/support/support.hpp"

#include <gst/base/gstaggregator.h>

#include <cmath>
#include <cstdarg>
#include <utility>

namespace elements {
namespace {

std::string last_note;

Owned<GstElement> parsed(GstElement* element, GError* error) {
  if (error != nullptr) expect(false, error->message, __FILE__, __LINE__);
  return Owned<GstElement>(GST_ELEMENT(gst_object_ref_sink(element)));
}

bool holds_aggregator(GstElement* element) {
  if (!GST_IS_BIN(element)) return GST_IS_AGGREGATOR(element);
  for (const GList* child = GST_BIN_CHILDREN(element); child != nullptr; child = child->next) {
    if (GST_IS_AGGREGATOR(child->data)) return true;
  }
  return false;
}

}  // namespace

void record(GstMessage* message, Complaints& complaints) {
  const GstMessageType type = GST_MESSAGE_TYPE(message);
  if (type == GST_MESSAGE_ERROR || type == GST_MESSAGE_WARNING) {
    GError* error = nullptr;
    (type == GST_MESSAGE_ERROR ? gst_message_parse_error : gst_message_parse_warning)(message, &error,
                                                                                      nullptr);
    (type == GST_MESSAGE_ERROR ? complaints.errors : complaints.warnings)
        .push_back(printed("%s: %s", GST_MESSAGE_SRC_NAME(message), error->message));
    g_error_free(error);
  }
  gst_message_unref(message);
}

Complaints drain(GstBus* bus, Complaints complaints) {
  while (GstMessage* message = gst_bus_pop(bus)) record(message, complaints);
  return complaints;
}

std::string joined(const Strings& messages) {
  std::string text;
  for (const std::string& message : messages) text += "[" + message + "]";
  return text;
}

GstElement* child_of(GstElement* bin, const char* name) {
  GstElement* found = gst_bin_get_by_name(GST_BIN(bin), name);
  EXPECT(found != nullptr);
  gst_object_unref(found);  // The bin keeps it
  return found;
}

Owned<GstElement> parse_pipeline(const std::string& line) {
  note(line);
  GError* error = nullptr;
  GstElement* made = gst_parse_launch(line.c_str(), &error);
  Owned<GstElement> pipeline = parsed(made, error);
  gst_pipeline_set_auto_flush_bus(GST_PIPELINE(made), FALSE);
  return pipeline;
}

void note(const std::string& context) { last_note = context; }

void expect(bool holds, const char* what, const char* file, int line) {
  if (!holds) _ck_assert_failed(file, line, what, "Not so: %s (%s)", what, last_note.c_str(), nullptr);
}

void expect_near(double actual, double expected, double limit, const char* what, const char* file, int line) {
  expect(std::abs(actual - expected) <= limit, printed("%s, %g, is %g", what, actual, expected).c_str(), file,
         line);
}

void expect_text(const std::string& actual, const std::string& expected, const char* what, const char* file,
                 int line) {
  expect(actual == expected, printed(R"(%s, "%s", is "%s")", what, actual.c_str(), expected.c_str()).c_str(),
         file, line);
}

// NOLINTNEXTLINE(modernize-avoid-variadic-functions): this way the compiler checks the format
std::string printed(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const Owned<gchar> text(g_strdup_vprintf(format, arguments));
  va_end(arguments);
  return text.get();
}

bool is_one_with(const Strings& messages, const std::string& words) {
  if (messages.size() == 1 && messages[0].find(words) != std::string::npos) return true;
  last_note += ", which posted " + joined(messages);
  return false;
}

Complaints launch(const std::string& line) {
  const Owned<GstElement> pipeline = parse_pipeline(line);
  const Owned<GstBus> bus(gst_element_get_bus(pipeline.get()));
  gst_element_set_state(pipeline.get(), GST_STATE_PLAYING);
  Complaints complaints;
  for (bool ended = false; !ended && complaints.errors.empty();) {
    GstMessage* message = gst_bus_timed_pop(bus.get(), GST_CLOCK_TIME_NONE);
    ended = GST_MESSAGE_TYPE(message) == GST_MESSAGE_EOS;
    record(message, complaints);
  }
  gst_element_set_state(pipeline.get(), GST_STATE_NULL);
  complaints = drain(bus.get(), complaints);
  // The source may or may not get to say that the first error stopped it.
  if (complaints.errors.size() > 1 && complaints.errors.back().starts_with("videotestsrc")) {
    complaints.errors.pop_back();
  }
  return complaints;
}

bool Outcome::operator==(const Outcome& other) const {
  const Owned<GstCaps> ours(gst_caps_from_string(caps.c_str()));
  const Owned<GstCaps> theirs(gst_caps_from_string(other.caps.c_str()));
  return gst_caps_is_equal(ours.get(), theirs.get()) && pixels == other.pixels && regions == other.regions;
}

Rig::Rig(const std::string& line, const std::string& in, const std::string& out)
    : bus_(gst_bus_new()), harness_(gst_harness_new_empty()) {
  note(in + " ! " + line + " ! " + out);
  GError* error = nullptr;
  GstElement* made = gst_parse_bin_from_description_full(line.c_str(), TRUE, nullptr,
                                                         GST_PARSE_FLAG_NO_SINGLE_ELEMENT_BINS, &error);
  const Owned<GstElement> element = parsed(made, error);
  gst_element_set_bus(element.get(), bus_.get());
  // A harness is live unless told otherwise, and a live aggregator does not wait for all of its inputs.
  has_own_thread_ = holds_aggregator(element.get());
  gst_harness_set_live(harness_, !has_own_thread_);
  static GstStaticPadTemplate source =
      GST_STATIC_PAD_TEMPLATE("src", GST_PAD_SRC, GST_PAD_ALWAYS, GST_STATIC_CAPS_ANY);
  static GstStaticPadTemplate sink =
      GST_STATIC_PAD_TEMPLATE("sink", GST_PAD_SINK, GST_PAD_ALWAYS, GST_STATIC_CAPS_ANY);
  gst_harness_add_element_full(harness_, element.get(), &source, "sink", &sink, "src");
  if (!out.empty()) gst_harness_set_sink_caps_str(harness_, out.c_str());
  if (!in.empty()) set_input(in);
}

Rig::~Rig() {
  const Complaints left = take_complaints();
  EXPECT_TEXT(joined(left.errors) + joined(left.warnings), "");
  gst_element_set_bus(harness_->element, nullptr);
  gst_harness_teardown(harness_);
}

GstElement* Rig::element(const char* name) const {
  return GST_IS_BIN(harness_->element) ? child_of(harness_->element, name) : harness_->element;
}

void Rig::set(const std::string& assignment) const {
  const std::size_t equals = assignment.find('=');
  const std::string property = assignment.substr(0, equals);
  EXPECT(g_object_class_find_property(G_OBJECT_GET_CLASS(element()), property.c_str()));
  gst_util_set_object_arg(G_OBJECT(element()), property.c_str(), assignment.substr(equals + 1).c_str());
}

std::string Rig::get(const char* property) const {
  GValue value = G_VALUE_INIT;
  g_object_get_property(G_OBJECT(element()), property, &value);
  const Owned<gchar> text(gst_value_serialize(&value));
  g_value_unset(&value);
  return text.get();
}

void Rig::set_input(const std::string& caps) const { gst_harness_set_src_caps_str(harness_, caps.c_str()); }

void Rig::send(GstEvent* event) const { EXPECT(gst_harness_push_event(harness_, event)); }

GstFlowReturn Rig::push(Buffer input) const { return gst_harness_push(harness_, input.release()); }

Buffer Rig::process(Buffer input) const {
  const GstFlowReturn flow = push(std::move(input));
  if (flow != GST_FLOW_OK) EXPECT_TEXT(gst_flow_get_name(flow) + joined(take_complaints().errors), "ok");
  if (!has_own_thread_) EXPECT_EQ(gst_harness_buffers_in_queue(harness_), 1);
  Buffer output(gst_harness_pull(harness_));
  EXPECT(output != nullptr);
  return output;
}

Outcome Rig::outcome(Buffer input) const {
  const Buffer output = process(std::move(input));
  return {output_caps(), pixels_of(output.get(), output_caps()), regions_of(output)};
}

std::vector<Buffer> Rig::take_outputs() const {
  std::vector<Buffer> outputs;
  while (GstBuffer* output = gst_harness_try_pull(harness_)) outputs.emplace_back(output);
  return outputs;
}

std::string Rig::output_caps() const {
  const Owned<GstCaps> caps(gst_pad_get_current_caps(harness_->sinkpad));
  EXPECT(caps);
  return Owned<gchar>(gst_caps_to_string(caps.get())).get();
}

std::string Rig::output_field(const char* name) const {
  const Owned<GstCaps> caps(gst_caps_from_string(output_caps().c_str()));
  const GValue* value = gst_structure_get_value(gst_caps_get_structure(caps.get(), 0), name);
  if (value == nullptr) return "";
  return G_VALUE_HOLDS_STRING(value) ? g_value_get_string(value)
                                     : Owned<gchar>(gst_value_serialize(value)).get();
}

Complaints Rig::take_complaints() const { return drain(bus_.get()); }

Pipeline::Pipeline(std::string line) {
  note(line);
  line.replace(line.find("OUT"), 3, "appsink name=out sync=false max-buffers=4");
  GError* error = nullptr;
  GstElement* made = gst_parse_launch(line.c_str(), &error);
  pipeline_ = parsed(made, error);
  bus_.reset(gst_element_get_bus(made));
  gst_element_set_state(made, GST_STATE_PLAYING);
}

Pipeline::~Pipeline() {
  const Complaints left = take_complaints();
  EXPECT_TEXT(joined(left.errors) + joined(left.warnings), "");
  gst_element_set_state(pipeline_.get(), GST_STATE_NULL);
}

GstElement* Pipeline::element(const char* name) const {
  return name == nullptr ? pipeline_.get() : child_of(pipeline_.get(), name);
}

std::string Pipeline::source(const std::string& name, const std::string& caps, bool live) {
  return printed(R"( appsrc name=%s format=time max-bytes=0 is-live=%d caps="%s" ! )", name.c_str(), live,
                 caps.c_str());
}

void Pipeline::push(const char* source, Buffer buffer, int start, int duration) const {
  buffer->pts = start < 0 ? GST_CLOCK_TIME_NONE : start * GST_MSECOND;
  buffer->duration = duration < 0 ? GST_CLOCK_TIME_NONE : duration * GST_MSECOND;
  GstFlowReturn flow = GST_FLOW_OK;
  g_signal_emit_by_name(element(source), "push-buffer", buffer.get(), &flow);
}

void Pipeline::end(const char* source) const {
  GstFlowReturn flow = GST_FLOW_OK;
  g_signal_emit_by_name(element(source), "end-of-stream", &flow);
}

Pipeline::Output Pipeline::pull() {
  GstSample* sample = nullptr;
  for (gboolean ended = FALSE; sample == nullptr && !ended && complaints_.errors.empty();) {
    g_signal_emit_by_name(element("out"), "try-pull-sample", 20 * GST_MSECOND, &sample);
    g_object_get(element("out"), "eos", &ended, nullptr);
    complaints_ = drain(bus_.get(), complaints_);
  }
  if (sample == nullptr) return {};
  Output output{Buffer(gst_buffer_ref(gst_sample_get_buffer(sample))),
                Owned<gchar>(gst_caps_to_string(gst_sample_get_caps(sample))).get()};
  gst_sample_unref(sample);
  return output;
}

std::vector<Pipeline::Output> Pipeline::pull_all() {
  std::vector<Output> outputs;
  for (Output output = pull(); output.buffer; output = pull()) outputs.push_back(std::move(output));
  return outputs;
}

void Pipeline::seek(int milliseconds) const {
  gst_element_get_state(element(), nullptr, nullptr, GST_CLOCK_TIME_NONE);
  EXPECT(gst_element_seek_simple(element("out"), GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH,
                                 milliseconds * GST_MSECOND));
}

Complaints Pipeline::take_complaints() {
  Complaints all = drain(bus_.get(), std::exchange(complaints_, {}));
  if (all.errors.empty()) return all;
  gst_bus_set_flushing(bus_.get(), TRUE);  // Sources go on to say that the error has stopped them
  all.errors.resize(1);
  return all;
}

}  // namespace elements

#include "gst/elements/zones/event_log.hpp"

#include <cerrno>
#include <utility>

#include "gst/base/detections/region.hpp"

namespace hipcv::gst {
namespace {

/// Returns valid UTF-8 as a JSON string. It needs no JSON library, which a build may lack.
std::string json_string(std::string_view text) {
  std::string json = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') json += '\\';
    if (static_cast<unsigned char>(letter) < ' ') {
      json += Owned<gchar>(g_strdup_printf("\\u%04x", static_cast<unsigned>(letter))).get();
    } else {
      json += letter;
    }
  }
  return json + '"';
}

std::string json_value(const GValue* value) {
  if (G_VALUE_HOLDS_STRING(value)) return json_string(g_value_get_string(value));
  if (G_VALUE_HOLDS_INT64(value)) return std::to_string(g_value_get_int64(value));
  if (G_VALUE_HOLDS_UINT64(value)) {
    const GstClockTime time = g_value_get_uint64(value);
    return GST_CLOCK_TIME_IS_VALID(time) ? std::to_string(time) : "null";
  }
  std::array<char, G_ASCII_DTOSTR_BUF_SIZE> digits{};
  return g_ascii_formatd(digits.data(), digits.size(), "%.3f", g_value_get_double(value));
}

}  // namespace

Owned<GstStructure> fields_of_event(const zones::Event& event, const std::string& zone,
                                    const std::string& source, GstClockTime pts) {
  using Type = zones::Event::Type;
  Owned<GstStructure> fields(gst_structure_new_empty("hipcvzones"));
  const auto set_text = [&](const char* name, const std::string& text) {
    const Owned<gchar> valid(g_utf8_make_valid(text.c_str(), -1));
    gst_structure_set(fields.get(), name, G_TYPE_STRING, valid.get(), nullptr);
  };
  const auto set_whole = [&](const char* name, gint64 number) {
    gst_structure_set(fields.get(), name, G_TYPE_INT64, number, nullptr);
  };
  set_text("event", name_of(event.type));
  set_text("zone", zone);
  if (event.type == Type::cross) set_text("direction", name_of(event.direction));
  set_whole("track", event.track);
  Region labelled;
  labelled.type = event.label;
  set_text("label", labelled.printable_label());
  gst_structure_set(fields.get(), "pts", G_TYPE_UINT64, pts, nullptr);
  set_whole("count", event.count);
  if (event.type != Type::cross) set_whole("occupancy", event.occupancy);
  if (event.type == Type::leave || event.type == Type::dwell) {
    gst_structure_set(fields.get(), "dwell", G_TYPE_DOUBLE, event.dwell, nullptr);
  }
  if (event.type == Type::leave) set_text("reason", name_of(event.reason));
  if (!source.empty()) set_text("source", source);
  return fields;
}

Result<EventLog> EventLog::open(const std::string& path) {
  EventLog log;
  log.path_ = path;
  if (!path.empty()) log.file_.open(path, std::ios::binary);
  if (!log.file_) return fail("events=", path, ": the file cannot be made (", g_strerror(errno), ")");
  return log;
}

void EventLog::add(const GstStructure* fields) {
  if (path_.empty()) return;
  for (int i = 0; i < gst_structure_n_fields(fields); ++i) {
    const char* name = gst_structure_nth_field_name(fields, i);
    pending_ += (i == 0 ? '{' : ',') + json_string(name) + ':';
    pending_ += json_value(gst_structure_get_value(fields, name));
  }
  pending_ += "}\n";
}

Status EventLog::flush() {
  if (pending_.empty()) return {};
  file_.clear();
  if (file_ << std::exchange(pending_, {}) << std::flush) return {};
  return fail("events=", path_, ": an event could not be written (", g_strerror(errno), ")");
}

}  // namespace hipcv::gst

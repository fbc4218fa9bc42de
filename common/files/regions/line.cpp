// One line of a region file, to and from JSON.
#include <strings.h>

#include <cmath>
#include <limits>

#include "common/files/json_document.hpp"
#include "common/files/regions/detail_fields.hpp"

namespace hipcv::regions {
namespace {

using Json = nlohmann::json;

/// Reads a JSON object's fields in any letter case, and keeps the first error. A null field counts as absent.
class Fields {
 public:
  explicit Fields(const Json& object) : object_(object) {
    if (!object.is_object()) refuse(fail("it is not a JSON object, {...}"));
  }

  const Status& status() const { return status_; }
  void refuse(Error error) {
    if (status_) status_ = std::move(error);
  }

  const Json* find(const char* name) {
    const Json* found = nullptr;
    for (auto field = object_.begin(); object_.is_object() && field != object_.end(); ++field) {
      if (strcasecmp(field.key().c_str(), name) != 0 || field->is_null()) continue;
      if (found != nullptr) refuse(fail('"', name, "\" is given twice"));
      found = &*field;
    }
    return found;
  }

  std::optional<double> number(const char* name) {
    const Json* value = find(name);
    if (value != nullptr && value->is_number()) return value->get<double>();
    if (value != nullptr) refuse(fail('"', name, "\" must be a number"));
    return std::nullopt;
  }

  double needed_number(const char* name) {
    const std::optional<double> value = number(name);
    if (!value) refuse(fail('"', name, "\" is missing"));
    return value.value_or(0);
  }

  template <class Integer>
  std::optional<Integer> whole(const char* name, Integer lowest = std::numeric_limits<Integer>::min()) {
    const std::optional<double> value = number(name);
    if (!value) return std::nullopt;
    const Json& exact = *find(name);
    const bool fits = exact.is_number_unsigned() ? std::in_range<Integer>(exact.get<std::uint64_t>())
                      : exact.is_number_integer()
                          ? std::in_range<Integer>(exact.get<std::int64_t>())
                          : *value == std::floor(*value) &&
                                std::abs(*value) < std::ldexp(1, std::numeric_limits<Integer>::digits);
    if (fits && exact.get<Integer>() >= lowest) return exact.get<Integer>();
    refuse(fail('"', name, "\" must be a whole number from ", lowest, " to ",
                std::numeric_limits<Integer>::max()));
    return std::nullopt;
  }

 private:
  const Json& object_;
  Status status_;
};

/// The strings that stand for values which JSON cannot write as numbers.
constexpr std::array<std::pair<std::string_view, double>, 3> kNonNumbers{
    {{"nan", std::numeric_limits<double>::quiet_NaN()}, {"inf", HUGE_VAL}, {"-inf", -HUGE_VAL}}};

std::optional<double> confidence_in(Fields& fields) {
  const Json* value = fields.find("confidence");
  for (const auto& [name, number] : kNonNumbers) {
    if (value != nullptr && value->is_string() && value->get<std::string_view>() == name) return number;
  }
  return fields.number("confidence");
}

/// Returns the "subpixel" field's box, but only if it agrees with the whole-pixel box, which a user may edit.
std::optional<RectF> subpixel_box_in(Fields& fields, const RectF& stated) {
  const Json* list = fields.find("subpixel");
  if (list == nullptr || !list->is_array() || list->size() != 4 ||
      !std::ranges::all_of(*list, &Json::is_number)) {
    return std::nullopt;
  }
  const RectF box{(*list)[0], (*list)[1], (*list)[2], (*list)[3]};
  return box.width >= 0 && box.height >= 0 && RectF::of(box.pixels()) == stated ? std::optional(box)
                                                                                : std::nullopt;
}

Result<Entry> parse_box(const Json& object) {
  Fields fields(object);
  Entry box{{fields.needed_number("x"), fields.needed_number("y"), fields.needed_number("w"),
             fields.needed_number("h")}};
  if (box.box.width < 0 || box.box.height < 0) fields.refuse(fail("it has a negative width or height"));
  box.box = subpixel_box_in(fields, box.box).value_or(box.box);
  if (const Json* label = fields.find("label"); label != nullptr && label->is_string()) {
    box.label = label->get<std::string>();
  } else if (label != nullptr) {
    fields.refuse(fail("\"label\" must be text, in quotes"));
  }
  box.confidence = confidence_in(fields);
  box.id = fields.whole<int>("id").value_or(0);
  box.parent = fields.whole<int>("parent").value_or(0);
  box.track = fields.whole<std::int64_t>("track");
  HIPCV_TRY(fields.status());
  return box;
}

/// Receives a line from the JSON parser piece by piece. It keeps only the fields that the format knows, and
/// turns each box into an Entry at once, so that memory does not depend on what else the line holds.
class LineReader final : public nlohmann::json_sax<Json> {
 public:
  JsonDocument line;
  Line parsed;  ///< The boxes, and what else is not in `line`
  Status syntax;
  Status box_status;  ///< The error of the first invalid box

  bool null() override { return add(nullptr); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(std::int64_t value) override { return add(value); }
  bool number_unsigned(std::uint64_t value) override { return add(value); }
  bool number_float(double value, const std::string& /*text*/) override { return add(value); }
  bool string(std::string& value) override { return add(std::move(value)); }
  bool binary(Json::binary_t& /*value*/) override { return false; }
  bool start_object(std::size_t /*size*/) override { return open(Json::value_t::object); }
  bool start_array(std::size_t /*size*/) override { return open(Json::value_t::array); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(std::string& name) override {
    if (ignored_depth_ > 0) return true;
    const auto is = [&](const char* known) { return strcasecmp(known, name.c_str()) == 0; };
    const bool is_known = detail_.is_open() || std::ranges::any_of(kNames, is);
    is_at_detail_ = !is_known && level_ == in_box && std::ranges::any_of(kDetailFields, is);
    is_at_skipped_ = !is_known && level_ == in_line && is("skipped");
    key_ = is_known || is_at_detail_ ? name : "";
    return true;
  }

  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const Json::exception& error) override {
    syntax = dynamic_cast<const Json::out_of_range*>(&error) != nullptr
                 ? fail("it has a number that is too large")
                 : fail("it is not valid JSON, at character ", position,
                        " (each line must be one whole object, in UTF-8)");
    return false;
  }

 private:
  /// The parser's nesting level. Each level lies inside the one before it.
  enum Level : std::uint8_t { outside, in_line, in_boxes, in_box, in_subpixel };

  static constexpr std::array kNames{"x",          "y",     "w",      "h",     "label",
                                     "confidence", "id",    "parent", "track", "frame",
                                     "pts",        "width", "height", "boxes", "subpixel"};

  bool is_in_detail() const { return is_at_detail_ || detail_.is_open(); }

  bool add_to_detail(Json value) {
    is_at_detail_ = false;
    detail_.add(key_, std::move(value));
    return finish_detail();
  }

  bool finish_detail() {
    if (detail_.is_open()) return true;
    if (const Status status = details_.read(detail_); !status) {
      parsed.warn(parsed.boxes.size(), status.error().message + ", so it is ignored");
    }
    return true;
  }

  bool add(Json value) {
    if (ignored_depth_ > 0) return true;
    if (is_in_detail()) return add_to_detail(std::move(value));
    if (std::exchange(is_at_skipped_, false)) parsed.is_skipped = value == true;
    switch (level_) {
      case outside: line.reset(std::move(value)); break;
      case in_line: (*line)[key_] = std::move(value); break;
      case in_boxes: finish_box(value); break;
      case in_box: (*box_)[key_] = std::move(value); break;
      default:
        if (Json& list = (*box_)[key_]; list.size() <= 4) list.push_back(std::move(value));
    }
    return true;
  }

  bool open(Json::value_t type) {
    if (is_in_detail()) return add_to_detail(type);
    const auto is_list = [&](const char* name) {
      return type == Json::value_t::array && strcasecmp(key_.c_str(), name) == 0;
    };
    const bool is_wanted =
        ignored_depth_ == 0 && (level_ == in_line  ? is_list("boxes")
                                : level_ == in_box ? is_list("subpixel")
                                                   : level_ != in_subpixel && type == Json::value_t::object);
    if (is_wanted && level_ == in_boxes) {
      box_.reset(Json::value_t::object);
      details_ = {};
    } else if (ignored_depth_ == 0) {
      add(type);
    }
    if (!is_wanted) {
      ++ignored_depth_;
      return true;
    }
    if (level_ == in_line) {
      parsed.boxes.clear();
      box_status = {};
    }
    level_ = static_cast<Level>(level_ + 1);
    return true;
  }

  bool close() {
    if (detail_.is_open()) {
      detail_.close();
      return finish_detail();
    }
    if (ignored_depth_ > 0) {
      --ignored_depth_;
      return true;
    }
    if (level_ == in_box) finish_box(*box_);
    level_ = static_cast<Level>(level_ - 1);
    return true;
  }

  void finish_box(const Json& object) {
    if (!box_status) return;
    Result<Entry> box = parse_box(object);
    if (!box) {
      box_status = fail("box ", parsed.boxes.size() + 1, ": ", box.error().message);
      return;
    }
    details_.move_to(parsed.boxes.emplace_back(std::move(*box)));
    parsed.charge_details(parsed.boxes.size() - 1, room_for_details_);
  }

  Level level_ = outside;
  std::size_t ignored_depth_ = 0;  ///< The nesting depth inside a value that is being skipped
  std::string key_;                ///< Empty for a field that the format does not know
  bool is_at_detail_ = false;      ///< The next value is that of a detail field
  bool is_at_skipped_ = false;
  JsonDocument box_;
  NodeBuilder detail_;
  DetailFields details_;
  std::size_t room_for_details_ = kMaxDetailBytes;
};

/// Builds an object's text, with its fields in the order that people expect to read them.
class ObjectText {
 public:
  void add(std::string_view name, const Json& value) {
    text_.append(text_.empty() ? "{\"" : ",\"").append(name).append("\":");
    text_ += value.dump(-1, ' ', false, Json::error_handler_t::replace);
  }

  /// Adds a length, written as an integer if it is a whole number.
  void add_length(std::string_view name, double length) {
    add(name, length == std::floor(length) ? Json(static_cast<std::int64_t>(length)) : Json(length));
  }

  const std::string& unclosed() const { return text_; }

 private:
  std::string text_;
};

std::string text_of(const Entry& box) {
  ObjectText object;
  const Rect pixels = box.box.pixels();
  object.add("x", pixels.x);
  object.add("y", pixels.y);
  object.add("w", pixels.width);
  object.add("h", pixels.height);
  if (box.label) object.add("label", *box.label);
  if (const std::optional<double> value = box.confidence) {
    object.add("confidence", std::isfinite(*value) ? Json(*value)
                                                   : Json(kNonNumbers[std::isnan(*value) ? 0
                                                                      : *value > 0       ? 1
                                                                                         : 2]
                                                              .first));
  }
  object.add("id", box.id);
  if (box.parent != 0) object.add("parent", box.parent);
  if (box.track) object.add("track", *box.track);
  const std::string subpixel = box.box.is_whole() ? "" : R"(,"subpixel":)" + box_text(box.box);
  return object.unclosed() + subpixel + detail_text(box) + '}';
}

}  // namespace

Status check_support() { return {}; }

Result<Line> parse_line(std::string_view text) {
  if (text.find('\0') != std::string_view::npos) return fail("it is not UTF-8 text");
  LineReader reader;
  Json::sax_parse(text, &reader);
  HIPCV_TRY(reader.syntax);
  Fields fields(*reader.line);
  Line line = std::move(reader.parsed);
  line.frame = fields.whole<std::int64_t>("frame", 0);
  line.pts = fields.whole<std::int64_t>("pts", 0);
  if (!line.frame && !line.pts) fields.refuse(fail(R"(it has neither "frame" nor "pts")"));
  const std::optional<double> width = fields.number("width");
  const std::optional<double> height = fields.number("height");
  line.size = {width.value_or(0), height.value_or(0)};
  if ((width || height) && !(line.size.x > 0 && line.size.y > 0)) {
    fields.refuse(fail(R"("width" and "height" must both be above 0, or both be left out)"));
  }
  const Json* boxes = fields.find("boxes");
  HIPCV_TRY(fields.status());
  if (boxes == nullptr || !boxes->is_array()) {
    return fail(R"(it needs a list of "boxes", which may be empty: [])");
  }
  HIPCV_TRY(reader.box_status);
  return line;
}

Result<std::string> format_line(const Line& line) {
  ObjectText head;
  if (line.frame) head.add("frame", *line.frame);
  if (line.pts) head.add("pts", *line.pts);
  if (line.size.x > 0) {
    head.add_length("width", line.size.x);
    head.add_length("height", line.size.y);
  }
  if (line.is_skipped) head.add("skipped", true);
  const std::string opening = head.unclosed() + R"(,"boxes":[)";
  const std::string closing = "]}\n";

  std::string text = opening;
  std::size_t line_start = 0;
  for (const Entry& box : line.boxes) {
    const std::string item = text_of(box);
    if (text.size() - line_start + item.size() + closing.size() >= kMaxLineBytes) {
      line_start = text.size() + closing.size();
      text += closing + opening;
    }
    text += text.back() == '[' ? item : ',' + item;
  }
  return text + closing;
}

}  // namespace hipcv::regions

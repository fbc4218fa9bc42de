// Reads a zone file.
#include <strings.h>

#include <set>

#include "common/files/input_file.hpp"
#include "common/files/json_document.hpp"
#include "kernels/analysis/zones/zones.hpp"

namespace hipcv::zones {
namespace {

using Json = nlohmann::json;

constexpr std::uintmax_t kMaxZoneFileBytes = 1 << 20;
constexpr std::size_t kMaxZoneFileDepth = 16;

/// Returns a name in quotes for a message, unless it is too long for one.
std::string quoted_name(const std::string& name) {
  return name.size() <= kMaxNameBytes ? '"' + name + '"' : "a long name";
}

/// Finds the faults that building a document would hide or choke on: where the syntax is wrong, a field that
/// is given twice, and deep nesting.
class SyntaxCheck final : public nlohmann::json_sax<Json> {
 public:
  explicit SyntaxCheck(std::string_view text) : text_(text) {}

  Status status;

  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool number_integer(std::int64_t /*value*/) override { return true; }
  bool number_unsigned(std::uint64_t /*value*/) override { return true; }
  bool number_float(double /*value*/, const std::string& /*text*/) override { return true; }
  bool string(std::string& /*value*/) override { return true; }
  bool binary(Json::binary_t& /*value*/) override { return false; }
  bool start_object(std::size_t /*size*/) override { return open(); }
  bool start_array(std::size_t /*size*/) override { return open(); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(std::string& name) override {
    if (!keys_.back().insert(name).second) status = fail(quoted_name(name), " is given twice");
    return static_cast<bool>(status);
  }

  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const Json::exception& error) override {
    const std::string_view before = text_.substr(0, std::max<std::size_t>(position, 1) - 1);
    const std::string place =
        fail("line ", std::ranges::count(before, '\n') + 1, ", column ", before.size() - before.rfind('\n'))
            .message;
    status =
        dynamic_cast<const Json::out_of_range*>(&error) != nullptr ? fail("a number is too large, at ", place)
        : position > text_.size()
            ? fail("the file ends before its JSON does, at ", place)
            : fail("the file is not valid JSON in UTF-8, at ", place,
                   ". Look for a missing or extra comma, or quotes that are not \"straight and double\"");
    return false;
  }

 private:
  bool open() {
    keys_.emplace_back();
    if (keys_.size() > kMaxZoneFileDepth) status = fail("lists are nested over ", kMaxZoneFileDepth, " deep");
    return static_cast<bool>(status);
  }

  bool close() {
    keys_.pop_back();
    return true;
  }

  std::string_view text_;
  std::vector<std::set<std::string>> keys_;
};

bool is_named(const std::string& key, const char* name) { return strcasecmp(key.c_str(), name) == 0; }

/// Returns an object's field in any letter case, or null if it is absent or null.
Result<const Json*> field_named(const Json& object, const char* name) {
  const Json* found = nullptr;
  for (auto field = object.begin(); field != object.end(); ++field) {
    if (!is_named(field.key(), name) || field->is_null()) continue;
    if (found != nullptr) return fail('"', name, "\" is given twice");
    found = &*field;
  }
  return found;
}

/// Returns x and y from [x, y] or {"x": x, "y": y}.
std::optional<Point> point_in(const Json& item) {
  const Json* x = nullptr;
  const Json* y = nullptr;
  if (item.is_array() && item.size() == 2) {
    x = &item.front();
    y = &item.back();
  } else if (item.is_object()) {
    if (const Result<const Json*> field = field_named(item, "x")) x = *field;
    if (const Result<const Json*> field = field_named(item, "y")) y = *field;
  }
  if (x == nullptr || y == nullptr || !x->is_number() || !y->is_number()) return std::nullopt;
  return Point{x->get<double>(), y->get<double>()};
}

/// Returns the coordinates of a list of points, or of a flat list of numbers.
Result<std::vector<double>> coordinates_in(const Json* list) {
  if (list == nullptr || !list->is_array()) return fail(R"(needs a list of "points", as in [[0,0],[9,9]])");
  if (std::ranges::all_of(*list, &Json::is_number)) return list->get<std::vector<double>>();
  std::vector<double> numbers;
  for (const Json& item : *list) {
    const std::optional<Point> point = point_in(item);
    if (!point) return fail("needs two numbers, [x,y], with no quotes, for point ", numbers.size() / 2 + 1);
    numbers.insert(numbers.end(), {point->x, point->y});
  }
  return numbers;
}

/// `item` is a list of points, or an object that has one. `name` is for a zone that states none.
Result<Zone> zone_in(const Json& item, Kind kind, std::string name, const std::string& title) {
  const Json* points = &item;
  if (item.is_object()) {
    const Result<const Json*> stated = field_named(item, "name");
    const Result<const Json*> list = field_named(item, "points");
    if (!stated || !list) return fail(title, ": ", (stated ? list : stated).error().message);
    if (*stated != nullptr && !(*stated)->is_string()) return fail(title, " needs its name in quotes");
    if (*stated != nullptr) name = (*stated)->get<std::string>();
    points = *list;
  }
  if (name.empty() || name.size() > kMaxNameBytes || name.find('\0') != std::string::npos) {
    return fail(title, " needs a name of 1 to ", kMaxNameBytes, " bytes of text");
  }
  const Result<std::vector<double>> numbers = coordinates_in(points);
  Result<Zone> zone = numbers ? make_zone(name, kind, *numbers) : numbers.error();
  if (!zone) return fail(title, " (", quoted_name(name), ") ", zone.error().message);
  return zone;
}

/// Adds the zones of a list, or of an object whose keys are their names.
Status add_zones_of_kind(const Json& document, Kind kind, std::vector<Zone>& zones) {
  const std::string word = kind == Kind::line ? "line" : "polygon";
  const Result<const Json*> group = field_named(document, (word + 's').c_str());
  HIPCV_TRY(group);
  if (*group == nullptr) return {};
  if (!(*group)->is_structured()) return fail('"', word, "s\" must be a list");
  int count = 0;
  for (auto item = (*group)->begin(); item != (*group)->end(); ++item) {
    const std::string number = std::to_string(++count);
    Result<Zone> zone = zone_in(*item, kind, (*group)->is_object() ? item.key() : word + number,
                                fail(word, ' ', number).message);
    HIPCV_TRY(zone);
    zones.push_back(std::move(*zone));
    HIPCV_TRY(check_zones(zones));
  }
  return {};
}

Result<Point> frame_size_in(const Json& document) {
  const Result<const Json*> width = field_named(document, "width");
  const Result<const Json*> height = field_named(document, "height");
  HIPCV_TRY(width);
  HIPCV_TRY(height);
  if (*width == nullptr && *height == nullptr) return Point{};
  const auto is_side = [](const Json* side) {
    return side != nullptr && side->is_number() && *side >= 1 && *side <= kFarthestPoint;
  };
  if (!is_side(*width) || !is_side(*height)) {
    return fail(R"("width" and "height" must both be numbers from 1 to a million, or both be left out)");
  }
  return Point{(*width)->get<double>(), (*height)->get<double>()};
}

Result<Zones> zones_in(const Json& document) {
  if (!document.is_object()) return fail(R"(the file must be one object, {...}, with "lines" or "polygons")");
  Zones zones;
  const Result<Point> size = frame_size_in(document);
  HIPCV_TRY(size);
  zones.size = *size;
  // A list under another name is probably zones that would otherwise never be counted.
  for (auto field = document.begin(); field != document.end(); ++field) {
    if (field->is_array() && !is_named(field.key(), "lines") && !is_named(field.key(), "polygons")) {
      return fail(quoted_name(field.key()), R"( is an unknown list. Zones go in "lines" and "polygons")");
    }
  }
  for (const Kind kind : {Kind::line, Kind::polygon}) {
    HIPCV_TRY(add_zones_of_kind(document, kind, zones.list));
  }
  if (zones.list.empty()) return fail(R"(the file has no "lines" and no "polygons")");
  return zones;
}

}  // namespace

Result<Zones> read_zones(const std::string& path) {
  Result<InputFile> file = open_input(path);
  HIPCV_TRY(file);
  if (file->size > kMaxZoneFileBytes) {
    return fail("the file is larger than the limit of ", kMaxZoneFileBytes >> 20, " MiB");
  }
  std::string text(file->size, '\0');
  if (!file->stream.read(text.data(), std::ssize(text))) return fail("the file cannot be read");
  if (text.find('\0') != std::string::npos) return fail("the file is not UTF-8 text. Save it as UTF-8");

  constexpr bool kAllowsComments = true;
  SyntaxCheck syntax(text);
  Json::sax_parse(text, &syntax, Json::input_format_t::json, true, kAllowsComments);
  HIPCV_TRY(syntax.status);
  return zones_in(*JsonDocument(Json::parse(text, nullptr, false, kAllowsComments)));
}

}  // namespace hipcv::zones

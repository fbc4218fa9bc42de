#include "common/files/calibration/document.hpp"

#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <exception>
#include <optional>
#include <string_view>

#include "common/files/calibration/calibration.hpp"
#include "common/files/calibration/xml.hpp"
#include "common/files/input_file.hpp"

namespace hipcv::remap {
namespace {

// YAML aliases let a short file describe a huge or cyclic list, so these and kLongestList bound every walk.
constexpr int kDeepestList = 3;
constexpr std::size_t kMostMembers = 64;

/// Text from the file, made safe for a message, which must be valid UTF-8 and stay on one line.
std::string printable(const std::string& text, std::size_t limit = 40) {
  std::string result = text.substr(0, limit);
  std::ranges::replace_if(result, [](char c) { return c < ' ' || c > '~'; }, '?');
  return text.size() > limit ? result + "..." : result;
}

std::optional<double> finite_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size() || !std::isfinite(value)) return std::nullopt;
  return value;
}

Status append_numbers(const YAML::Node& node, int depth, std::vector<double>& numbers) {
  if (node.IsNull()) return fail("lacks a value");
  if (node.IsMap()) return fail("holds keys where numbers should be");
  if (node.IsScalar()) {
    if (node.Tag().ends_with(":binary") || node.Scalar().starts_with("$base64$")) {
      return fail("is in base64; save the file without OpenCV's BASE64 flag");
    }
    const std::optional<double> number = finite_number(node.Scalar());
    if (!number) return fail("holds '", printable(node.Scalar()), "', which is not a finite number");
    numbers.push_back(*number);
    return {};
  }
  if (depth == kDeepestList) return fail("has lists nested too deeply for a matrix");
  if (node.size() > kLongestList) return fail("has over ", kLongestList, " items, which is far too many");
  for (const YAML::Node& item : node) {
    HIPCV_TRY(append_numbers(item, depth + 1, numbers));
    if (item.size() != node.begin()->size()) return fail("has rows of different lengths");
  }
  return {};
}

std::optional<YAML::Node> member(const YAML::Node& map, std::string_view name) {
  for (const auto& item : map) {
    if (item.first.Scalar().size() == name.size() && folded(item.first.Scalar()) == name) return item.second;
  }
  return std::nullopt;
}

Result<std::vector<double>> numbers_of(const YAML::Node& node) {
  std::vector<double> numbers;
  if (node.Tag().find("numpy") != std::string::npos) {
    return fail("is a pickled numpy array; call tolist() on the array before saving it");
  }
  if (!node.IsMap()) {
    HIPCV_TRY(append_numbers(node, 0, numbers));
    return numbers;
  }
  for (const auto& [across, down] : {std::pair{"width", "height"}, {"w", "h"}}) {
    if (const auto width = member(node, across), height = member(node, down); width && height) {
      HIPCV_TRY(append_numbers(*width, 0, numbers));
      HIPCV_TRY(append_numbers(*height, 0, numbers));
      return numbers;
    }
  }
  const auto data = member(node, "data");
  if (!data) return fail("is neither a list of numbers nor a matrix with rows, cols and data");
  HIPCV_TRY(append_numbers(*data, 0, numbers));
  if (const auto rows = member(node, "rows"), cols = member(node, "cols"); rows && cols) {
    const double count =
        finite_number(rows->Scalar()).value_or(0) * finite_number(cols->Scalar()).value_or(0);
    if (count != static_cast<double>(numbers.size())) {
      return fail("has rows '", printable(rows->Scalar()), "' and cols '", printable(cols->Scalar()),
                  "', but ", numbers.size(), " numbers in its data");
    }
  }
  return numbers;
}

/// Makes JSON text acceptable to the YAML parser. Blanks OpenCV's `//` comments, and turns the surrogate
/// pairs that escape an emoji into replacement characters.
void make_json_yaml(std::string& text) {
  bool quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '"') {
      quoted = !quoted;
    } else if (quoted && text[i] == '\\') {
      const std::string escape = folded(text.substr(++i, 3));
      if (escape >= "ud8" && escape <= "udf" && i + 5 < text.size()) text.replace(i, 5, "ufffd");
    } else if (!quoted && text.compare(i, 2, "//") == 0) {
      for (; i < text.size() && text[i] != '\n'; ++i) text[i] = ' ';
    }
  }
}

/// OpenCV writes `{ width:640, data:[ 1 ] }`, where YAML needs a space after each colon.
std::string with_spaced_colons(const std::string& text) {
  std::string result;
  for (std::size_t i = 0; i < text.size(); ++i) {
    result += text[i];
    const bool ends_key = text[i] == ':' && i > 0 && text[i - 1] >= 'A' && !result.ends_with("%YAML:");
    if (ends_key && std::string_view("[{0123456789").find(text[i + 1]) != std::string_view::npos) {
      result += ' ';
    }
  }
  return result;
}

Result<std::string> text_of_file(const std::string& path) {
  Result<InputFile> file = open_input(path);
  HIPCV_TRY(file);
  if (file->size > kMaxCalibrationBytes) {
    return fail("the file has ", file->size, " bytes, and a calibration may have at most 1 MiB");
  }
  std::string text(file->size, '\0');
  if (!file->stream.read(text.data(), std::ssize(text))) return fail("the file cannot be read to its end");

  if (text.starts_with("\x1f\x8b")) return fail("the file is compressed; unpack it with gunzip");
  if (text.starts_with("PK\x03\x04") || text.starts_with("\x93NUMPY")) {
    return fail("the file holds numpy arrays or is a zip archive; save the calibration as YAML or JSON");
  }
  if (text.find('\n') == std::string::npos) {
    std::ranges::replace(text, '\r', '\n');  // yaml-cpp needs line feeds.
  }
  return text;
}

/// Returns a map's entries. Values that came from XML have no line numbers, and get `outer_line`.
Entries entries_of(const YAML::Node& map, int outer_line) {
  Entries entries;
  for (const auto& item : map) {
    const YAML::Mark mark = item.first.Mark();
    entries.emplace_back(item.first.Scalar(), mark.is_null() ? outer_line : mark.line + 1, item.second);
  }
  return entries;
}

Result<Entries> parse_entries(std::string text) {
  const std::size_t start = text.find_first_not_of("\xef\xbb\xbf \t\r\n");
  const char first = start == std::string::npos ? ' ' : text[start];
  if (first == '<') return xml_entries(text);
  if (first == '{') make_json_yaml(text);
  const YAML::Node root = YAML::Load(first == '%' ? with_spaced_colons(text) : text);
  if (!root.IsMap()) return fail("the file is not YAML, JSON or XML with keys such as camera_matrix");
  return entries_of(root, 1);
}

}  // namespace

Entry::Entry(const std::string& written, int line, const YAML::Node& value)
    : name(printable(written, 64)),
      key(folded(name)),
      label(name + " (line " + std::to_string(line) + ")"),
      text(printable(value.Scalar())),
      line_(line),
      value_(std::make_shared<YAML::Node>(value)) {}

Result<std::vector<double>> Entry::numbers() const {
  const Result<std::vector<double>> numbers = numbers_of(*value_);
  return numbers ? numbers : fail(label, " ", numbers.error().message);
}

Entries Entry::members() const {
  return value_->IsMap() && value_->size() <= kMostMembers ? entries_of(*value_, line_) : Entries();
}

std::string folded(const std::string& name) {
  std::string result;
  for (const char c : name) {
    if (c != '_' && c != '-' && c != ' ') {
      result += c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    }
  }
  return result;
}

Result<Entries> read_entries(const std::string& path) {
  try {
    Result<std::string> text = text_of_file(path);
    HIPCV_TRY(text);
    return parse_entries(std::move(*text));
  } catch (const YAML::DeepRecursion&) {
    return fail("the file is nested too deeply to be a calibration");
  } catch (const YAML::ParserException& error) {
    return fail("the file is not valid YAML or JSON at line ", error.mark.line + 1, " (",
                printable(error.msg, 80), ")");
  } catch (const std::bad_alloc&) {
    return fail("there is not enough memory to read the file");
  } catch (const std::exception& error) {
    return fail("the file cannot be read (", printable(error.what(), 80), ")");
  }
}

}  // namespace hipcv::remap

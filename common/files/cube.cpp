#include "common/files/cube.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <filesystem>
#include <map>
#include <mutex>

#include "common/files/input_file.hpp"

namespace hipcv::lut {
namespace {

constexpr double kMaxMagnitude = 1e18;  ///< Keeps the product of two numbers finite as a float
constexpr std::string_view kBlanks = " \t";

/// The black level and span of 10-bit video range, as fractions of full scale.
constexpr double kVideoBlack = 64 / 1023.0;
constexpr double kVideoSpan = 876 / 1023.0;

/// Removes the next word from `line` and returns it. The word is empty at the end of the line.
std::string_view next_word(std::string_view& line) {
  line.remove_prefix(std::min(line.find_first_not_of(kBlanks), line.size()));
  const std::string_view word = line.substr(0, line.find_first_of(kBlanks));
  line.remove_prefix(word.size());
  return word;
}

/// Returns `word` quoted, shortened and made printable, for an error message.
std::string shown(std::string_view word) {
  constexpr std::size_t kLongest = 32;
  std::string text(word.substr(0, kLongest));
  std::ranges::replace_if(text, [](char c) { return c < ' ' || c > '~'; }, '?');
  return '"' + text + (word.size() > kLongest ? "...\"" : "\"");
}

/// Parses the rest of a line, which must hold exactly `count` numbers. `count` is at most three.
Result<Color> numbers_in(std::string_view line, int count) {
  Color numbers{};
  int found = 0;
  for (std::string_view word = next_word(line); !word.empty(); word = next_word(line), ++found) {
    const std::string_view digits = word.substr(word.starts_with('+') ? 1 : 0);
    double number = NAN;
    const char* end = std::from_chars(digits.begin(), digits.end(), number).ptr;
    if (end != digits.end() || !(std::abs(number) <= kMaxMagnitude)) {
      return fail(shown(word), " is not a number that a table can hold",
                  word.find(',') != std::string_view::npos
                      ? "; decimals need a point, and numbers a space between them"
                      : "");
    }
    if (found < count) numbers[found] = number;
  }
  if (found != count) {
    return fail("there should be ", count, count == 1 ? " number" : " numbers", ", not ", found);
  }
  return numbers;
}

class CubeReader {
 public:
  Status take(std::string_view line) {
    line = line.substr(0, line.find('#'));
    std::string_view rest = line;
    const std::string_view word = next_word(rest);
    if (word.empty()) return {};
    if (std::string_view("0123456789+-.").find(word[0]) != std::string_view::npos) return take_node(line);
    std::string keyword(word);
    std::ranges::transform(keyword, keyword.begin(), [](char c) {
      return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
    });
    if (keyword == "TITLE") return {};
    const auto known = kKeywords.find(keyword);
    if (known == kKeywords.end()) {
      return fail(shown(word), " is neither a number nor a keyword of .cube files");
    }
    if (nodes_ > 0) return fail(keyword, " must come before the table");
    const Result<Color> numbers = numbers_in(rest, known->second);
    HIPCV_TRY(numbers);
    if (!header_.emplace(keyword, *numbers).second) return fail(keyword, " is there twice");
    return take_keyword(keyword, *numbers);
  }

  /// Checks each table's input range. Call it after the last header line.
  Status check_domains() const {
    for (const Table* table : {&lut_.curves, &lut_.lattice}) {
      for (int c = 0; c < 3; ++c) {
        if (table->high[c] - table->low[c] < 1e-9) {
          return fail("the domain above does not rise from its minimum to its maximum");
        }
      }
    }
    return {};
  }

  Result<Lut> finish() {
    if (expected_nodes() == 0) return fail("there is no LUT_1D_SIZE or LUT_3D_SIZE");
    if (nodes_ < expected_nodes()) {
      return fail("the table ends after ", nodes_, " of its ", expected_nodes(), " rows");
    }
    for (int c = 0; c < 3 && header_.contains("LUT_IN_VIDEO_RANGE"); ++c) {
      for (double* limit : {&first_table().low[c], &first_table().high[c]}) {
        *limit = (*limit - kVideoBlack) / kVideoSpan;
      }
    }
    for (int c = 0; c < 3 && header_.contains("LUT_OUT_VIDEO_RANGE"); ++c) {
      for (Table::Node& node : (lut_.lattice.size != 0 ? lut_.lattice : lut_.curves).nodes) {
        node[c] = static_cast<float>((node[c] - kVideoBlack) / kVideoSpan);
      }
    }
    return std::move(lut_);
  }

 private:
  /// Maps each keyword to the count of numbers that follow it.
  inline static const std::map<std::string, int> kKeywords{
      {"LUT_1D_SIZE", 1},        {"LUT_3D_SIZE", 1},        {"DOMAIN_MIN", 3},
      {"DOMAIN_MAX", 3},         {"LUT_1D_INPUT_RANGE", 2}, {"LUT_3D_INPUT_RANGE", 2},
      {"LUT_IN_VIDEO_RANGE", 0}, {"LUT_OUT_VIDEO_RANGE", 0}};

  Table& first_table() { return lut_.curves.size != 0 ? lut_.curves : lut_.lattice; }
  int expected_nodes() const {
    return lut_.curves.size + lut_.lattice.size * lut_.lattice.size * lut_.lattice.size;
  }

  Status take_keyword(const std::string& keyword, const Color& numbers) {
    const bool is_curves = keyword.starts_with("LUT_1D");
    Table& table = is_curves ? lut_.curves : lut_.lattice;
    if (keyword.ends_with("SIZE")) {
      const int most = is_curves ? 65536 : 256;
      if (numbers[0] < 2 || numbers[0] > most || numbers[0] != std::floor(numbers[0])) {
        return fail(keyword, " is ", numbers[0], ", but must be a whole number from 2 to ", most);
      }
      table.size = static_cast<int>(numbers[0]);
    } else if (keyword.ends_with("INPUT_RANGE")) {
      table.low.fill(numbers[0]);
      table.high.fill(numbers[1]);
    }
    return {};
  }

  Status take_node(std::string_view line) {
    if (expected_nodes() == 0) return fail("the table starts before any LUT_1D_SIZE or LUT_3D_SIZE");
    if (nodes_ == expected_nodes()) return fail("the table goes on past its ", expected_nodes(), " rows");
    if (nodes_ == 0) {
      if (header_.contains("DOMAIN_MIN")) first_table().low = header_["DOMAIN_MIN"];
      if (header_.contains("DOMAIN_MAX")) first_table().high = header_["DOMAIN_MAX"];
      HIPCV_TRY(check_domains());
    }
    const Result<Color> color = numbers_in(line, 3);
    HIPCV_TRY(color);
    const auto [red, green, blue] = *color;
    (nodes_++ < lut_.curves.size ? lut_.curves : lut_.lattice)
        .nodes.push_back({static_cast<float>(red), static_cast<float>(green), static_cast<float>(blue), 0});
    return {};
  }

  std::map<std::string, Color> header_;
  Lut lut_;
  int nodes_ = 0;
};

Result<Lut> parse_file(const std::string& path) {
  Result<InputFile> file = open_input(path);
  HIPCV_TRY(file);
  if (file->size > kMaxFileBytes) return fail("the file has ", file->size, " bytes, and the limit is 64 MiB");
  std::string bytes(file->size, '\0');
  if (!file->stream.read(bytes.data(), std::ssize(bytes))) return fail("the file cannot be read to its end");
  if (bytes.find('\0') != std::string::npos) {
    return fail("the file is not plain text; save it as UTF-8 or ASCII");
  }

  std::string_view text = bytes;
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  CubeReader reader;
  for (int number = 1; !text.empty(); ++number) {
    const std::string_view line(text.begin(),
                                std::ranges::find_if(text, [](char c) { return c == '\r' || c == '\n'; }));
    if (const Status status = reader.take(line); !status) {
      return fail("line ", number, ": ", status.error().message);
    }
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : text.empty() ? 0 : 1);
  }
  return reader.finish();
}

}  // namespace

Result<std::shared_ptr<const Lut>> read_cube(const std::string& path) {
  namespace fs = std::filesystem;
  using Version = std::tuple<fs::path, fs::file_time_type, std::uintmax_t>;
  static std::mutex mutex;
  static std::map<Version, std::weak_ptr<const Lut>> in_use;
  std::error_code ignored;  // parse_file() will name the cause
  const Version version{fs::absolute(path, ignored), fs::last_write_time(path, ignored),
                        fs::file_size(path, ignored)};
  {
    const std::scoped_lock lock(mutex);
    std::erase_if(in_use, [](const auto& entry) { return entry.second.expired(); });
    if (auto known = in_use[version].lock()) return known;
  }
  Result<Lut> lut = parse_file(path);
  if (!lut) return fail("location ", path, ": ", lut.error().message);
  auto shared = std::make_shared<const Lut>(std::move(*lut));
  const std::scoped_lock lock(mutex);
  in_use[version] = shared;
  return shared;
}

}  // namespace hipcv::lut

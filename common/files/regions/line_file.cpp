#include "common/files/regions/line_file.hpp"

#include <algorithm>
#include <charconv>
#include <limits>
#include <sstream>

#include "common/files/input_file.hpp"

namespace hipcv::regions {
namespace {

constexpr const char* kChanged = "the file has changed, or can no longer be read";

/// Parses the text after a field's name. Returns nothing unless it is a plain non-negative integer.
std::optional<std::int64_t> number_after_name(std::string_view rest) {
  const std::size_t start = std::min(rest.find_first_not_of(": \t"), rest.size());
  std::int64_t number = 0;
  const char* last = rest.data() + rest.size();
  const auto [end, error] = std::from_chars(rest.data() + start, last, number);
  const bool is_plain =
      error == std::errc() && number >= 0 && end != last && (*end == ',' || *end == '}' || *end == ' ');
  return is_plain ? std::optional(number) : std::nullopt;
}

/// The position of the quote that closes the string which opens at `quote`, or else the text's size.
std::size_t end_of_string(std::string_view text, std::size_t quote) {
  std::size_t at = quote + 1;
  while (at < text.size() && text[at] != '"') at += text[at] == '\\' ? 2 : 1;
  return std::min(at, text.size());
}

/// Finds `frame` and `pts` in a typical line without parsing its boxes, so that a file of many hours opens
/// quickly. Returns nothing for any other line, which then needs the full parser.
std::optional<Mark> skim(std::string_view text) {
  Mark mark;
  int depth = 0;
  for (std::size_t at = 0; at < text.size() && (mark.frame < 0 || mark.pts < 0); ++at) {
    depth += static_cast<int>(text[at] == '{') - static_cast<int>(text[at] == '}');
    if (text[at] != '"') continue;
    const std::size_t start = at + 1;
    at = end_of_string(text, at);
    if (depth != 1) continue;
    const std::string_view name = text.substr(start, at - start);
    const auto is = [&](std::string_view known) {
      constexpr char kLowerCaseBit = 'a' - 'A';
      return std::ranges::equal(name, known, {}, [](char letter) { return letter | kLowerCaseBit; });
    };
    if (at == text.size() || name.find('\\') != std::string_view::npos) return std::nullopt;
    if (!is("frame") && !is("pts")) continue;
    const std::optional<std::int64_t> number = number_after_name(text.substr(at + 1));
    if (!number) return std::nullopt;
    (is("frame") ? mark.frame : mark.pts) = *number;
  }
  return mark == Mark{} ? std::nullopt : std::optional(mark);
}

}  // namespace

Result<LineFile> LineFile::open(const std::string& path) {
  Result<InputFile> input = open_input(path, IfEmpty::accept);
  HIPCV_TRY(input);
  LineFile file;
  file.size_ = static_cast<std::int64_t>(input->size);
  file.buffer_.resize(std::min<std::size_t>(file.size_, kMaxLineBytes) + 2);
  if (file.is_small()) {
    std::string text(file.size_, '\0');
    if (!input->stream.read(text.data(), file.size_)) return fail("the file cannot be read");
    file.stream_ = std::make_unique<std::istringstream>(std::move(text));
  } else {
    file.stream_ = std::make_unique<std::ifstream>(std::move(input->stream));
  }
  return file;
}

void LineFile::seek(std::int64_t offset) {
  stream_->clear();
  stream_->seekg(offset);
  offset_ = offset;
}

Result<std::optional<Mark>> LineFile::next() {
  while (offset_ < size_) {
    const std::int64_t start = offset_;
    if (!stream_->getline(buffer_.data(), std::ssize(buffer_))) {
      if (stream_->bad() || stream_->eof()) return fail(kChanged);
      return error_at(start, fail(" is longer than the limit of ", kMaxLineBytes >> 20, " MiB").message);
    }
    offset_ += stream_->gcount();
    text_ = std::string_view(buffer_.data(), stream_->gcount() - (stream_->eof() ? 0 : 1));
    if (text_.starts_with("\xef\xbb\xbf")) text_.remove_prefix(3);
    if (text_.find_first_not_of(" \t\r") == std::string_view::npos) continue;

    if (const std::optional<Mark> mark = skim(text_)) {
      return Mark{mark->frame, mark->pts, start};
    }
    const Result<Line> line = parse_line(text_);
    if (!line) return error_at(start, ": " + line.error().message);
    return Mark{line->frame.value_or(Mark::kAbsent), line->pts.value_or(Mark::kAbsent), start};
  }
  return std::nullopt;
}

Result<Line> LineFile::line_at(const Mark& mark) {
  seek(mark.offset);
  const Result<std::optional<Mark>> found = next();
  HIPCV_TRY(found);
  if (*found != mark) return fail(kChanged);
  Result<Line> line = parse_line(text_);
  if (!line) return error_at(mark.offset, ": " + line.error().message);
  return line;
}

Error LineFile::error_at(std::int64_t offset, const std::string& message) {
  seek(0);
  std::int64_t number = 1;
  for (; offset_ < offset && stream_->ignore(std::numeric_limits<std::streamsize>::max(), '\n'); ++number) {
    offset_ += stream_->gcount();
  }
  return fail("line ", number, message);
}

}  // namespace hipcv::regions

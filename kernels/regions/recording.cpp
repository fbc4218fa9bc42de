#include "kernels/regions/recording.hpp"

#include <cmath>

#include "common/input_file.hpp"

namespace hipcv::regions {

Rect Line::scaled(const Entry& box, Size to) const {
  constexpr double kRoundingError = 1e-6;
  const auto edges = [](double start, double length, double from, int pixels) {
    const auto scale = [&](double place) {
      constexpr double kFar = 1e12;
      return std::clamp(from > 0 ? place * pixels / from : place, -kFar, kFar);
    };
    const double first = std::floor(scale(start) + kRoundingError);
    return std::pair(first, length == 0 ? 0 : std::ceil(scale(start + length) - kRoundingError) - first);
  };
  const auto [x, width] = edges(box.x, box.width, size.x, to.width);
  const auto [y, height] = edges(box.y, box.height, size.y, to.height);
  return bounded_box(x, y, width, height);
}

Result<Recording> Recording::read(const std::string& path) {
  HIPCV_TRY(check_support());
  Result<InputFile> file = open_input(path, IfEmpty::accept);
  HIPCV_TRY(file);
  std::istream& stream = file->stream;
  Recording recording;
  std::map<std::pair<bool, std::int64_t>, std::size_t> boxes;  // For each frame
  std::vector<char> text(std::min<std::uintmax_t>(file->size, kMaxLineBytes) + 2);
  for (std::int64_t number = 1; stream.peek() != EOF; ++number) {
    if (!stream.getline(text.data(), std::ssize(text))) {
      if (stream.bad()) break;
      return fail("line ", number, " is longer than the limit of ", kMaxLineBytes >> 20, " MiB");
    }
    std::string_view content(text.data(), stream.gcount() - (stream.eof() ? 0 : 1));
    if (content.starts_with("\xef\xbb\xbf")) content.remove_prefix(3);
    if (content.find_first_not_of(" \t\r") == std::string_view::npos) continue;

    Result<Line> line = parse_line(content);
    if (!line) return fail("line ", number, ": ", line.error().message);
    const std::optional<std::int64_t> frame = line->frame;
    const std::optional<std::int64_t> pts = line->pts;
    const std::int64_t key = frame.value_or(pts.value_or(0));
    auto& in_frame = boxes[{frame.has_value(), key}];
    in_frame += line->boxes.size();
    if (in_frame > kMaxBoxes) {
      return fail("line ", number, ": its frame has more than the limit of ", kMaxBoxes, " boxes");
    }
    recording.is_blank_ = false;
    if (frame && pts) recording.frames_.emplace(*pts, *frame);
    if (!line->boxes.empty()) {
      (frame ? recording.by_frame_ : recording.by_pts_).emplace(key, std::move(*line));
    }
  }
  if (stream.bad()) return fail("the file cannot be read");
  return recording;
}

std::vector<const Line*> Recording::lines_for(std::int64_t frame, std::optional<std::int64_t> pts,
                                              std::int64_t duration) const {
  std::vector<const Line*> lines;
  for (auto [line, end] = by_frame_.equal_range(frame); line != end; ++line) lines.push_back(&line->second);
  if (!pts) return lines;
  for (auto line = by_pts_.lower_bound(*pts - duration / 2);
       line != by_pts_.end() && line->first - *pts <= (duration - 1) / 2; ++line) {
    lines.push_back(&line->second);
  }
  return lines;
}

std::optional<std::int64_t> Recording::frame_at(std::int64_t pts) const {
  const auto found = frames_.find(pts);
  return found != frames_.end() ? std::optional(found->second) : std::nullopt;
}

}  // namespace hipcv::regions

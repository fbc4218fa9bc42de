#include "common/files/regions/recording.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace hipcv::regions {
namespace {

constexpr std::array kOrders{Order::by_frame, Order::by_time, Order::by_pts};

auto key_for(Order order) { return order == Order::by_frame ? &Mark::frame : &Mark::pts; }

bool belongs_to(Order order, const Mark& mark) {
  return order == Order::by_pts ? mark.frame < 0
                                : mark.frame >= 0 && (order == Order::by_frame || mark.pts >= 0);
}

bool follows(const Mark& mark, const Mark& before) {
  const bool has_same_fields = (mark.frame < 0) == (before.frame < 0) && (mark.pts < 0) == (before.pts < 0);
  return has_same_fields && mark.frame >= before.frame && mark.pts >= before.pts;
}

bool repeats_time(const Mark& a, const Mark& b) { return a.pts >= 0 && a.pts == b.pts && a.frame != b.frame; }

}  // namespace

Result<Recording> Recording::read(const std::string& path) {
  HIPCV_TRY(check_support());
  Result<LineFile> file = LineFile::open(path);
  HIPCV_TRY(file);
  Recording recording(std::move(*file));
  const Result<bool> is_sampled = recording.file_.is_small() ? false : recording.index_if_in_order();
  HIPCV_TRY(is_sampled);
  recording.is_sampled_ = *is_sampled;
  if (!*is_sampled) HIPCV_TRY(recording.index_every_line());
  return recording;
}

Result<bool> Recording::index_if_in_order() {
  constexpr std::int64_t kBytesBetweenMarks = 4096;
  Index all;
  while (true) {
    const Result<std::optional<Mark>> next = file_.next();
    HIPCV_TRY(next);
    const std::optional<Mark>& mark = *next;
    if (!mark) break;
    if (all.span.lines++ == 0) all.span.first = all.span.last = *mark;
    if (!follows(*mark, all.span.last)) return false;
    has_repeated_times_ = has_repeated_times_ || repeats_time(*mark, all.span.last);
    all.span.last = *mark;
    if (all.marks.empty() || mark->offset - all.marks.back().offset >= kBytesBetweenMarks) {
      all.marks.push_back(*mark);
    }
  }
  for (const Order order : kOrders) {
    if (belongs_to(order, all.span.first)) index(order) = all;
  }
  return true;
}

Status Recording::index_every_line() {
  file_.seek(0);
  while (true) {
    const Result<std::optional<Mark>> next = file_.next();
    HIPCV_TRY(next);
    const std::optional<Mark>& mark = *next;
    if (!mark) break;
    for (const Order order : kOrders) {
      if (belongs_to(order, *mark)) index(order).marks.push_back(*mark);
    }
  }
  for (const Order order : kOrders) {
    std::ranges::sort(index(order).marks, {}, [&](const Mark& mark) {
      return std::tuple(mark.*key_for(order), order == Order::by_time ? mark.frame : 0, mark.offset);
    });
  }
  has_several_passes_ = !std::ranges::is_sorted(index(Order::by_time).marks, {}, &Mark::frame);
  if (has_several_passes_) index(Order::by_time) = {};
  const std::vector<Mark>& timed = index(Order::by_time).marks;
  has_repeated_times_ = std::ranges::adjacent_find(timed, repeats_time) != timed.end();
  for (auto& [span, marks] : indexes_) {
    if (!marks.empty()) span = {marks.front(), marks.back(), std::ssize(marks)};
  }
  return file_.is_small() ? check_every_line() : Status();
}

Status Recording::check_every_line() {
  for (const Order order : {Order::by_frame, Order::by_pts}) {
    HIPCV_TRY(read_lines(order, index(order).marks, [](const Line& /*line*/) {}));
  }
  return {};
}

Status Recording::read_lines(Order order, std::span<const Mark> marks, const std::function<void(Line)>& use) {
  std::optional<std::int64_t> last_key;
  std::size_t boxes = 0;
  for (const Mark& mark : marks) {
    Result<Line> line = file_.line_at(mark);
    HIPCV_TRY(line);
    const std::int64_t key = mark.*key_for(order);
    if (std::exchange(last_key, key) != key) boxes = 0;
    boxes += line->boxes.size();
    if (boxes > kMaxBoxes) {
      return file_.error_at(mark.offset,
                            fail(": its frame has more than the limit of ", kMaxBoxes, " boxes").message);
    }
    use(std::move(*line));
  }
  return {};
}

Result<std::vector<Mark>> Recording::marks_around(Order order, std::int64_t low, std::int64_t high) {
  const std::vector<Mark>& marks = index(order).marks;
  const auto key = key_for(order);
  auto first = std::ranges::lower_bound(marks, low, {}, key);
  if (first != marks.begin()) --first;
  if (!is_sampled_ || marks.empty()) {
    const auto last = std::ranges::upper_bound(marks, high, {}, key);
    return std::vector(first, last == marks.end() ? last : last + 1);
  }

  std::vector<Mark> found;
  file_.seek(first->offset);
  while (found.empty() || found.back().*key <= high) {
    const Result<std::optional<Mark>> next = file_.next();
    HIPCV_TRY(next);
    const std::optional<Mark>& mark = *next;
    if (found.empty() && mark != *first) return fail("the file has changed");
    if (!mark) break;
    if ((*mark).*key < low) found.clear();
    found.push_back(*mark);
  }
  return found;
}

Result<std::vector<Line>> Recording::lines(Order order, std::int64_t low, std::int64_t high) {
  Result<std::vector<Mark>> marks = marks_around(order, low, high);
  HIPCV_TRY(marks);
  const auto key = key_for(order);
  std::erase_if(*marks, [&](const Mark& mark) { return mark.*key < low || mark.*key > high; });
  std::vector<Line> found;
  std::size_t room = kMaxDetailBytes;
  HIPCV_TRY(read_lines(order, *marks, [&](Line line) {
    for (std::size_t box = 0; box < line.boxes.size(); ++box) line.charge_details(box, room);
    found.push_back(std::move(line));
  }));
  return found;
}

}  // namespace hipcv::regions

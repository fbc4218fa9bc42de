#include "gst/elements/deinterlace/field_queue.hpp"

#include <algorithm>

namespace hipcv::gst {

void FieldQueue::push(std::vector<Field> fields) {
  int slot = 0;
  while (std::ranges::find(entries_, slot, &Entry::slot) != entries_.end()) ++slot;
  const std::uint64_t serial = next_serial();
  for (Field& field : fields) entries_.push_back({std::move(field), serial, slot});
}

bool FieldQueue::find_ready(int later) {
  while (is_waiting() && !current().is_shown) advance();
  return current_ + later < std::ssize(entries_);
}

void FieldQueue::advance() {
  std::ranges::move(entries_[current_].events, std::back_inserter(due_events_));
  ++current_;
}

PadBuffer FieldQueue::input(int offset, const CapsInfo& info) const {
  const int index = current_ + offset;
  if (index < 0 || index >= std::ssize(entries_)) return {nullptr, &info};
  const Entry& entry = entries_[index];
  return {entry.field.buffer.get(), &info, entry.serial, entry.slot};
}

void FieldQueue::keep_history(int count) {
  for (; current_ > count; --current_) entries_.pop_front();
}

void FieldQueue::clear() {
  while (is_waiting()) advance();
  keep_history(0);
}

}  // namespace hipcv::gst

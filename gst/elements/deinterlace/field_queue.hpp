// Holds a run of consecutive fields: those that wait for later ones, and the few before them. Events that
// arrive meanwhile wait too, and so keep their place among the frames.
#pragma once

#include <deque>

#include "gst/base/exec/processor.hpp"
#include "gst/elements/deinterlace/field.hpp"

namespace hipcv::gst {

class FieldQueue final : public StreamState {
 public:
  /// Returns whether this field can follow the last one, which it cannot if they have the same rows.
  bool can_take(const Field& field) const {
    return entries_.empty() || entries_.back().field.is_bottom != field.is_bottom;
  }

  /// Appends the fields of one buffer.
  void push(std::vector<Field> fields);

  /// Returns whether any field has yet to be passed.
  bool is_waiting() const { return current_ < std::ssize(entries_); }

  /// Keeps an event until the last field has been passed. The queue must be waiting.
  void hold(Owned<GstEvent> event) { entries_.back().events.push_back(std::move(event)); }

  /// Passes any fields that are not shown. Returns whether the current field then has `later` fields after
  /// it.
  bool find_ready(int later);

  /// The queue must be waiting for these two.
  const Field& current() const { return entries_[current_].field; }
  void advance();

  /// Returns the field that was queued `offset` after the current one. It has no buffer if there is none.
  PadBuffer input(int offset, const CapsInfo& info) const;

  /// Releases all but the last `count` of the fields that have been passed.
  void keep_history(int count);

  /// Releases every field. Their events become due.
  void clear();

  /// Returns the events whose fields have been passed.
  std::vector<Owned<GstEvent>> take_due_events() { return std::exchange(due_events_, {}); }

 private:
  struct Entry {
    Field field;
    std::uint64_t serial;
    int slot;  ///< Each buffer in the queue has its own, so that a GPU gets each buffer only once.
    std::vector<Owned<GstEvent>> events{};
  };

  std::deque<Entry> entries_;
  int current_ = 0;
  std::vector<Owned<GstEvent>> due_events_;
};

}  // namespace hipcv::gst

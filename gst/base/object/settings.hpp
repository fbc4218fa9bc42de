// An element's properties, as one value that is never changed once shared.
#pragma once

#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "common/result.hpp"

namespace hipcv::gst {

/// An element's struct derives from this, and from the structs that its property table points into.
class Settings {
 public:
  virtual ~Settings() = default;

  /// Whether these can work on any stream. The error names the property.
  virtual Status check() const { return {}; }

  /// What is legal but surely not meant, for a warning. Usually empty.
  virtual std::string doubt() const { return {}; }

  /// The list properties that were given a list of lists. Such settings are refused before check().
  std::set<std::string_view> nested_lists;
};

using SharedSettings = std::shared_ptr<const Settings>;

/// Holds the latest settings. A change makes a new value, so a frame that took the old one keeps all of it,
/// and neither side waits for the other.
class SettingsCell {
 public:
  using Clone = std::shared_ptr<Settings> (*)(const Settings&);

  SettingsCell(SharedSettings first, Clone clone) : value_(std::move(first)), clone_(clone) {}

  SharedSettings get() const {
    const std::scoped_lock lock(mutex_);
    return value_;
  }

  /// `change` takes a Settings&.
  template <class Change>
  void update(const Change& change) {
    const std::scoped_lock lock(mutex_);
    std::shared_ptr<Settings> next = clone_(*value_);
    change(*next);
    value_ = std::move(next);
  }

 private:
  mutable std::mutex mutex_;
  SharedSettings value_;
  Clone clone_;
};

}  // namespace hipcv::gst

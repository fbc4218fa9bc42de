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

  /// Fails if these settings cannot work on any stream. The error names the property.
  virtual Status check() const { return {}; }

  /// Returns a warning about settings that are legal but probably a mistake, or else nothing.
  virtual std::string warning() const { return {}; }

  /// Returns these settings as an element's own struct, or as one of its bases. The cast is checked.
  template <class Derived>
  const Derived& as() const {
    return dynamic_cast<const Derived&>(*this);
  }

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

  /// Replaces the settings with a copy, on which `change(Settings&)` has been called.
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

// Zone events, as structures for the bus and as lines of a JSON Lines file.
#pragma once

#include <fstream>
#include <optional>
#include <string>

#include "gst/base/object/handle.hpp"
#include "kernels/analysis/zones/counter.hpp"

namespace hipcv::gst {

/// Returns the fields that a message and a line share. `source` may be empty, and `pts` may be none.
Owned<GstStructure> fields_of_event(const zones::Event& event, const std::string& zone,
                                    const std::string& source, GstClockTime pts);

class EventLog {
 public:
  /// Overwrites the file. With an empty path, the log writes nothing.
  static Result<EventLog> open(const std::string& path);

  const std::string& path() const { return path_; }

  /// Adds a line with the fields that fields_of_event() gave.
  void add(const GstStructure* fields);

  /// Fails if anything that was added could not be written.
  Status flush();

  /// Returns whether the last write failed.
  bool has_failed() const { return file_.fail(); }

 private:
  std::string path_;
  std::ofstream file_;
  std::string pending_;
};

}  // namespace hipcv::gst

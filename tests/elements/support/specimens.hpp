// Runs an element of the registry in a whole pipeline, and collects what comes out.
#pragma once

#include <functional>

#include "tests/elements/support/support.hpp"

namespace elements {

/// Returns that subject, with the caps filter for its output added to its launch line.
Subject specimen(int index);

struct Input {
  std::string caps;
  Buffer buffer;
};

/// What came out before the end of the stream, or its first error.
struct Run {
  std::vector<Outcome> outcomes;
  Complaints complaints;

  /// Expects no error.
  const std::vector<Outcome>& clean() const;
};

/// Called just before a pipeline starts, and just after it has stopped.
struct Hooks {
  std::function<void(GstElement* pipeline)> starting = [](GstElement* /*pipeline*/) {};
  std::function<void()> stopped = [] {};
};

/// Plays the inputs through part of a launch line, from an appsrc. With none, the line has its own source.
Run run_through(const std::string& line, std::vector<Input> inputs, const Hooks& hooks = {});

/// Of busy_frame(), with seeds from 1; or all with seed 1.
std::vector<Input> busy_frames(const std::string& caps, int count, bool are_alike = false);

}  // namespace elements

// Part of a launch line in a GstHarness, and a frame to push through it.
#pragma once

#include <gst/check/gstharness.h>

#include <memory>
#include <string>

#include "gst/base/object/handle.hpp"
#include "tests/bench/race.hpp"

namespace bench {

using hipcv::gst::Owned;

struct Video {
  std::string caps;
  Owned<GstBuffer> buffer;

  /// The same picture, made by our own elements.
  Video as(const std::string& format, int width, int height) const;
};

class Pipeline {
 public:
  /// With no `out_caps`, downstream takes anything.
  Pipeline(const std::string& launch_line, const Video& in, const std::string& out_caps = "");

  Owned<GstBuffer> pass(GstBuffer* buffer);

  /// Takes every output that the buffer causes, and returns the last, if there is one.
  Owned<GstBuffer> pass_all(GstBuffer* buffer);

  /// `property` is "element::name".
  void set(const char* property, double value);

  /// From a shared reference to the input, so the output is a new frame.
  Owned<GstBuffer> next() { return pass(gst_buffer_ref(input.get())); }

  /// Each run is next(), whose output is dropped. The pipeline must outlive it.
  Runner runner() {
    return {"ours", [this] { next(); }, nullptr};
  }

  Owned<GstBuffer> input;

 private:
  std::string launch_line_;
  std::unique_ptr<GstHarness, decltype(&gst_harness_teardown)> harness_;
};

/// With each `from` in the text replaced.
std::string replaced(std::string text, const std::string& from, const std::string& to);

}  // namespace bench

// Burns in the pictures of overlay-composition metas, such as subtitles.
#pragma once

#include <map>

#include "gst/base/filter.hpp"
#include "kernels/draw/mix/mix.hpp"

namespace hipcv::gst {

/// Turns a frame's overlays into inputs of a mix. It keeps a copy of each for as long as frames have it.
class Overlays {
 public:
  using Rectangles = std::vector<GstVideoOverlayRectangle*>;

  explicit Overlays(const Executor& executor) : executor_(executor) {}

  /// Returns the frame's overlays, which it still owns. If there are too many, the element warns.
  static Rectangles rectangles_of(GstBuffer* frame, Element& element);

  Status append_to(std::vector<mix::Input>& inputs, const Rectangles& rectangles);

 private:
  struct Picture {
    gpu::Memory memory;
    Layout layout;
    std::uint64_t serial;
  };

  Result<Picture> copy_of(GstVideoOverlayRectangle* rectangle) const;

  Executor executor_;
  std::map<guint, Picture> pictures_;  ///< The key is the rectangle's sequence number.
};

/// A Filter that tells upstream to attach overlays, and not to blend them. Elements such as textoverlay do
/// that only if they may add a feature to the caps, which this class takes out again before anything else
/// sees it.
class OverlayFilter final : public Filter {
 public:
  explicit OverlayFilter(Parts parts);

 private:
  bool query(GstPadDirection direction, GstQuery* query) override;
  bool answer_caps(GstQuery* query);
  bool answer_allocation(GstQuery* query);
};

}  // namespace hipcv::gst

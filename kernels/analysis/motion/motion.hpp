// Finds the moving areas in the frames of a still camera, by comparing a small grey copy of each with a model
// of the background. recipe.hpp defines the model, and areas.hpp how moving samples become boxes.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "common/exec/kernel.hpp"
#include "common/geometry/rect_f.hpp"

namespace hipcv::motion {

inline constexpr FormatList kFormats = kAllFormats;
inline constexpr int kMaxHistory = 10000;

/// These may change from frame to frame.
struct Params {
  int threshold = 15;  ///< A sample must differ from the background by more than this, in 8-bit levels
  int history = 150;   ///< How many frames the background remembers, and a still object takes to join it
  int min_area = 200;  ///< The fewest moving pixels of the frame that make an area
};

/// One bit for each sample of the grey copy, which is set if it moves. A word's lowest bit is its leftmost.
struct MovingSamples {
  static constexpr int kWordBits = 16;

  Size size;
  std::span<const std::uint16_t> words;  ///< Each row starts a word. Bits past its end mean nothing.

  constexpr int words_in_a_row() const { return divide_up(size.width, kWordBits); }
};

/// Returns the size of the grey copy: the frame's, divided by the least whole number that leaves no more
/// samples than 480x270.
Size working_size(Size frame);

/// A detector remembers the background, so it serves one stream, on one thread at a time.
class Detector {
 public:
  virtual ~Detector() = default;

  /// Learns from a frame in the executor's memory, and returns its moving areas in its own pixels. The first
  /// frame has none. On a GPU this waits for the result.
  virtual Result<std::vector<RectF>> detect(const Frame& frame, const Params& params) = 0;

  /// Returns the samples that moved in the last frame, or none if it began a scene. They last until the next.
  virtual MovingSamples moving_samples() const = 0;

  /// Makes the next frame a first one.
  virtual void restart() = 0;
};

Result<std::unique_ptr<Detector>> plan(const Layout& layout, const Executor& executor);

}  // namespace hipcv::motion

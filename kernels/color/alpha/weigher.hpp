// The steps of filtering with alpha as the weight. The filter runs on two frames with no alpha, which
// Weighting describes, and a colour is the one's result divided by the other's.
#pragma once

#include "common/exec/driver.hpp"
#include "common/exec/storage.hpp"

namespace hipcv::alpha {

/// These hold the colours' part and then the weights'.
using WeightedFrames = std::array<Frame, 2>;
using WeightedLayouts = std::array<Layout, 2>;

/// Frames that it returns are in the executor's memory, which is allocated at their first use.
class Weigher {
 public:
  /// `in` and `out` are planewise, have alpha, and code their colours alike. `depth` is that of the weighted
  /// frames: 14 or 16.
  Weigher(const Layout& in, const Layout& out, const Executor& executor, int depth = 16);

  const WeightedLayouts& inputs() const { return inputs_; }
  const WeightedLayouts& outputs() const { return outputs_; }

  /// Returns whether an area of an output frame is opaque. On a GPU, it waits for the stream.
  Result<bool> is_opaque(const Frame& frame, const Rect& area) const;

  /// Fills an area of the filter's inputs. With `is_binary`, all visible pixels have the same weight.
  Result<WeightedFrames> weigh(const Frame& in, const Rect& area, bool is_binary = false) const;

  /// Returns the frames for the filter's results.
  Result<WeightedFrames> results() const;

  /// Corrects the colours in an area of `out`. One that is within a level of its result, or has no weight, is
  /// kept. If `before` is given, only pixels that had no weight in it are changed.
  Status restore(const WeightedFrames& results, const Frame& out, const Rect& area,
                 const WeightedFrames* before = nullptr) const;

 private:
  Result<WeightedFrames> frames_in(std::array<FrameBuffer, 2>& buffers, const WeightedLayouts& layouts) const;

  Layout in_;
  Layout out_;
  WeightedLayouts inputs_;
  WeightedLayouts outputs_;
  Driver driver_;
  mutable std::array<FrameBuffer, 2> input_buffers_;
  mutable std::array<FrameBuffer, 2> output_buffers_;

  // A GPU reports transparency by writing the number of the search.
  mutable gpu::Memory found_;
  mutable std::uint32_t searches_ = 0;
};

}  // namespace hipcv::alpha

// Kernels that work on regions of interest: rectangles of a frame, of which the whole frame is one.
//
// A rectangle is treated as a whole image: a filter's border starts at its edge, and statistics cover only
// its pixels. Its chroma is every sample that any of its pixels uses. Each rectangle is filtered from the
// input, so where two overlap the later one wins, and nothing is filtered twice.
#pragma once

#include <span>
#include <vector>

#include "common/exec/kernel.hpp"

namespace hipcv {

/// Refuses a format that is not in kPlanewiseFormats.
Status check_format(const Layout& layout);

/// A kernel that keeps a frame's layout, and writes one rectangle of its output, as part_of() gives it, and
/// no other byte. The rectangle is inside the frame, and not empty.
using RoiKernel = KernelWith<const Rect&>;
using PlannedRoi = PlannedWith<const Rect&>;

/// Returns the samples of a plane that the pixels of `area` use. With subsampling and an odd origin, there
/// can be one more row or column than the area's size suggests.
Rect samples_of(const Rect& area, const Layout& layout, int plane);

View part_of(View plane, const Rect& samples);

/// Returns a view of `frame` in which each plane is cropped to samples_of() the area.
Frame part_of(const Frame& frame, const Layout& layout, const Rect& area);

/// Returns a kernel that copies a frame of any format, unless its input and output are the same frame.
SharedKernel copy_kernel(const Layout& layout, const Executor& executor);

/// The rectangles of one frame that a filter is to work on.
class Selection {
 public:
  Selection() = default;

  /// The rectangles may lie anywhere within the range of bounded_box(). They are clipped to the frame.
  Selection(std::span<const Rect> areas, const Layout& layout);

  const std::vector<Rect>& areas() const { return areas_; }
  bool is_empty() const { return areas_.empty(); }

  /// Returns true only if no two rectangles share a sample, which in-place filtering requires.
  bool are_apart() const;

 private:
  Layout layout_;
  std::vector<Rect> areas_;
};

/// Returns a kernel that runs `filter` on each rectangle of a selection, and keeps the rest of the frame.
PlannedWith<const Selection&> on_selection(const PlannedRoi& filter, const Layout& layout,
                                           const Executor& executor);

/// Returns a kernel that runs `filter` on the whole frame.
Planned on_whole_frame(const PlannedRoi& filter);

}  // namespace hipcv

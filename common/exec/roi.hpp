// Filters that work on a whole frame, or only on some rectangles of it.
//
// A rectangle is treated as a whole image: a filter's border is at its edge, and statistics are its own. Its
// chroma is every sample that any of its pixels shares. Each rectangle is filtered from the input, so where
// two overlap the later one's result stands, and nothing is filtered twice.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "common/exec/kernel.hpp"

namespace hipcv::areas {

inline constexpr FormatList kFormats = kPlanewiseFormats;

Status check_format(const Layout& layout);

/// An operator that keeps a frame's layout.
class Filter : public Kernel {
 public:
  /// Writes `area` of `out`, as part_of() gives it, and no other byte. The area is inside the frame, and not
  /// empty. The frames are one and the same only for a filter that says that it can work in place.
  virtual Status run_on(const Frame& in, const Frame& out, const Rect& area) = 0;

  Status run(const Frame& in, const Frame& out) final {
    return run_on(in, out, {0, 0, out[0].width, out[0].height});
  }
};

using PlannedFilter = Result<std::unique_ptr<Filter>>;

/// The samples of a plane that the pixels of `area` have. At an odd origin that can be one more than its size
/// suggests.
Rect samples_of(const Rect& area, const Layout& layout, int plane);

View part_of(View plane, const Rect& samples);

/// The samples_of() every plane.
Frame part_of(const Frame& frame, const Layout& layout, const Rect& area);

/// Copies, unless the frames are one and the same.
std::unique_ptr<Filter> plan_copy(const Layout& layout, const Executor& executor);

/// Runs a filter on some rectangles, and keeps the rest of the frame.
class Selection final : public Kernel {
 public:
  Selection(std::unique_ptr<Filter> filter, const Layout& layout, const Executor& executor);

  /// Sets where run() works from now on; at first, everywhere. They may lie anywhere within the range of
  /// bounded_box().
  void select(std::span<const Rect> areas);

  bool is_empty() const { return areas_.empty(); }

  /// Whether it is known that no two share a sample, which a run in place needs.
  bool are_apart() const;

  Status run(const Frame& in, const Frame& out) override;

 private:
  Layout layout_;
  std::unique_ptr<Filter> filter_;
  std::unique_ptr<Filter> copier_;
  std::vector<Rect> areas_;
};

}  // namespace hipcv::areas

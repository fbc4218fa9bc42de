// The engine behind hipcvcomposite, hipcvmix and hipcvtext. It lays a list of pictures over a frame, in
// order. kernels/draw/composite/composite.hpp has the formulas.
#pragma once

#include <vector>

#include "common/exec/driver.hpp"
#include "common/gpu/table.hpp"
#include "kernels/draw/blend/layer.hpp"

namespace hipcv::blend {

/// A picture to lay over a frame. Each of its views starts at the picture's top left corner.
struct Source {
  Rect picture;  ///< It may reach outside the frame.
  /// The colours have the frame's layout, and then start on a chroma sample unless they are all one. For a
  /// frame with an alpha plane, that plane here is what the frame's is blended towards.
  Frame colors;
  bool is_full = false;  ///< The colours have the layout that without_subsampling() gives.
  double alpha = 1;
  Weights weights{};
  Weights coverage{};       ///< This has data only if the colours were multiplied by it.
  bool replaces = false;    ///< The samples are copied, alpha too. There are no weights, and `alpha` is 1.
  bool adds_alpha = false;  ///< The picture's opacity is added to the frame's alpha.

  /// Returns the part that lies in `area`, which starts on a chroma sample of `layout`, the frame's.
  Source within(const Rect& area, const Layout& layout) const;
};

/// Returns a layout with a chroma sample for each pixel, in planes. One that has those already is unchanged.
Layout without_subsampling(Layout layout);

/// Returns how many pixels, across and down, share their chroma samples with no others.
Size grain_of(const Layout& layout);

/// Returns whether no edge of `area` cuts through a chroma sample of the frame.
bool is_aligned(const Rect& area, const Layout& layout);

/// The pictures to lay over one frame. Frames with an alpha plane are taken to be premultiplied.
class Stack {
 public:
  /// The host takes this many rows through all the layers at a time, so that they stay in cache.
  static constexpr int kStripRows = 32;

  explicit Stack(const Executor& executor) : driver_(executor) {}

  /// Starts an empty list. `below` and `out` may be two frames only if the list will have one picture, and
  /// only its samples are then written. Planes before `first_plane` are left alone.
  void begin(const Layout& layout, const Frame& below, const Frame& out, int first_plane = 0);

  void add(const Source& source);

  /// Blends everything. On a GPU that takes one launch for each plane.
  Status run();

  /// Returns the cost of the blending on the host.
  Driver::Job job() const;

  /// Blends everything on the host, and calls `prepare(strip, scratch)` just before each strip is blended.
  /// `whole_job` is job() with the cost of that added.
  template <class Prepare>
  void run_on_host(const Driver::Job& whole_job, const Prepare& prepare) {
    driver_.for_each_band(whole_job, [&](Rows band, std::uint8_t* scratch) {
      for (int y = band.begin; y < band.end; y += kStripRows) {
        const Rows strip{y, std::min(y + kStripRows, band.end)};
        prepare(strip, scratch);
        fill(strip, scratch);
      }
    });
  }

 private:
  void fill(Rows strip, std::uint8_t* scratch) const noexcept;
  Status run_on_device(gpu::Stream& stream);

  Driver driver_;
  Layout layout_;
  Frame below_;
  Frame out_;
  int first_plane_ = 0;
  std::array<int, kMaxComponents> black_{};
  std::array<std::vector<Layer>, kMaxPlanes> planes_;
  std::vector<Layer> all_;
  gpu::Table<Layer> table_;
};

}  // namespace hipcv::blend

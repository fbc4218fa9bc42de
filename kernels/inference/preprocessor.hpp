// Makes a model's input from windows of a frame, on the host or on a GPU.
#pragma once

#include "common/exec/storage.hpp"
#include "kernels/inference/preprocessing.hpp"

namespace hipcv::inference {

/// The part of a frame that one picture of the input shows.
struct Window {
  Rect area;  ///< It lies inside the frame, and is not empty
  /// The map from the input to the frame, for an aligned face. The picture then shows that, and not `area`.
  std::optional<Matrix3> alignment{};
};

/// Returns the layout of a frame that has been cropped to `area`.
Layout cropped_layout(Layout frame, const Rect& area);

/// Returns the map from a window's picture in the input `out` to the frame, with (0, 0) at the corners.
Matrix3 map_to_frame(const Preprocessing& steps, const Layout& frame, const Window& window,
                     const Layout& out);

/// It keeps the kernels of its last run. Only one thread at a time may use it.
class Preprocessor {
 public:
  explicit Preprocessor(const Executor& executor) : executor_(executor) {}

  /// Returns a picture for each window, in host memory. `out.batch` is the most windows that a call will
  /// have.
  Result<std::shared_ptr<const std::byte>> run(const Preprocessing& steps, const Layout& layout,
                                               const Frame& frame, std::span<const Window> windows,
                                               const Layout& out);

 private:
  struct BatchKernel {
    std::unique_ptr<resample::Batch> kernel;
    Layout planned_for;

    const resample::Batch& of(const Layout& out, const Executor& executor);
  };

  Status reserve(std::size_t bytes);
  Status fill_whole(const Preprocessing& steps, const Layout& layout, const Frame& frame, const Layout& out,
                    const Frame& picture);
  Result<std::vector<Frame>> align(const Preprocessing& steps, const Layout& layout, const Frame& frame,
                                   std::span<const Window> windows, const Layout& out);

  Executor executor_;
  std::shared_ptr<std::uint8_t> on_host_;
  gpu::Memory on_device_;
  std::size_t capacity_ = 0;

  SharedKernel whole_;  ///< It fills the rows of `rows_`
  Rect rows_;
  bool has_borders_ = false;  ///< The input's other rows are already filled
  std::tuple<resample::Params, Layout, Layout, ToneMapping> whole_planned_for_;
  BatchKernel crops_;
  BatchKernel surroundings_;
  FrameBuffer surrounding_pictures_;
  FrameBuffer aligned_pictures_;
};

}  // namespace hipcv::inference

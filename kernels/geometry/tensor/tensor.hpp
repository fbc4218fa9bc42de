// A frame to a dense tensor in one pass: convert, resize, normalise and lay out.
//
// With v the resized RGB or grey value in 8-bit levels, clipped but not rounded, a sample is
// (v * scale - mean) / std + zero_point. Integers round ties to even, and saturate.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "kernels/geometry/batch/batch.hpp"
#include "kernels/geometry/resize/resize.hpp"

namespace hipcv::tensor {

inline constexpr FormatList kFormats = kAllFormats;
inline constexpr std::size_t kMaxBytes = std::size_t{1} << 30;

enum class Axes : std::uint8_t { nchw, nhwc };
enum class Type : std::uint8_t { float32, float16, uint8, int8 };
enum class Order : std::uint8_t { rgb, bgr, gray };

struct Params : resize::Params {
  int width = 0;  ///< 0 means the input's width, and likewise for `height`.
  int height = 0;
  Axes layout = Axes::nchw;
  Type type = Type::float32;
  Order order = Order::rgb;
  double scale = 0;  ///< 0 means 1/255 for floats and 1 for integers; int8 then also subtracts 128.
  /// One number for all channels, or one for each in the tensor's own order.
  std::vector<double> mean{0};
  std::vector<double> deviation{1};
  double zero_point = 0;
};

/// Checks the parameters that do not depend on the input.
Status check(const Params& params);

/// Returns the layout of the tensor for input frames of size `in`.
Layout output_layout(const Params& params, Size in);

/// `out` must come from output_layout().
Planned plan(const Params& params, const Layout& in, const Layout& out, const Executor& executor);

/// Fails if the tensor, counting its whole batch, is larger than kMaxBytes.
Status check_size(const Layout& out);

/// Describes a batch slot that holds `window` of frame number `input`, as plan() would convert a frame
/// cropped to that window. The window must be inside the frame, and not empty.
resample::Cutout cutout(const Params& params, int input, const Layout& in, const Rect& window,
                        const Layout& out);

}  // namespace hipcv::tensor

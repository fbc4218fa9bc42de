// Maps each output sample of a crop or border to the input samples that it is made of.
#pragma once

#include <array>
#include <cstdint>

#include "common/exec/chain.hpp"
#include "kernels/geometry/window/window.hpp"

namespace hipcv::window {

/// One axis of one plane.
struct Axis {
  int origin = 0;  ///< In pixels, as are `in_pixels` and `out_pixels`
  int in_pixels = 0;
  int out_pixels = 0;
  int shift = 0;        ///< The plane's subsampling
  int field_shift = 0;  ///< 1 for the vertical axis of an interlaced frame, and otherwise 0
  Border border{};

  /// Returns the input sample under the first (0) or last (1) `pixel` that an output sample covers. Returns
  /// kUseBorderColor if that pixel lies in a constant border.
  constexpr int source(int sample, int pixel) const {
    int field = sample & field_shift;
    int position = sample >> field_shift << shift;
    if (pixel != 0 && ((position + shift) << field_shift) + field < out_pixels) position += shift;
    if (field == in_pixels) field = 0;  // A frame of one row has one field
    const int index = border_index(position + (origin >> field_shift),
                                   (in_pixels + field_shift - field) >> field_shift, border);
    if (index == kUseBorderColor) return index;
    const int found = (index >> shift << field_shift) + field;
    // The second field's last pixels may have no chroma of their own.
    return found < subsampled(in_pixels, shift) ? found : std::max(found - 2, 0);
  }

  /// Returns whether the output samples are a run of the input's, from inner_offset(0).
  constexpr bool is_plain_cut() const {
    return field_shift == 0 && origin >= 0 && (origin & shift) == 0 && origin + out_pixels <= in_pixels;
  }

  // Unless the axis is interlaced, each output sample s in [inner_begin(), inner_end()) has
  // `source(s, pixel) == s + inner_offset(pixel)`.
  constexpr int inner_begin() const { return subsampled(std::max(-origin, 0), shift); }
  constexpr int inner_end() const { return std::min(in_pixels - origin, out_pixels) >> shift; }
  constexpr int inner_offset(int pixel) const { return (origin + pixel * shift) >> shift; }
};

struct Plane {
  Axis columns;
  Axis rows;
  std::uint32_t color = 0;  ///< The border colour, from plane_pixel()
  int low_padding = 0;
};

struct Recipe {
  Layout out;
  std::array<Plane, kMaxPlanes> planes{};
};

inline simd::Dispatch<OwnedStage(const Recipe& recipe)> host_stage;
HIPCV_DEVICE_FACTORY Planned device_kernel(const Recipe& recipe, gpu::Stream& stream);

}  // namespace hipcv::window

// Builds a frame's kernel from kernels for single planes, which need not know about formats, fields or
// regions of interest. A plane's kernel takes one-plane frames of any size up to the planned one.
#pragma once

#include <functional>

#include "common/exec/chain.hpp"
#include "common/exec/roi.hpp"
#include "common/gpu/device.hpp"

namespace hipcv {

/// Describes the plane that a filter is planned for.
struct PlaneSpec {
  static constexpr int kNoChannel = -1;

  View shape;                       ///< The largest plane that the filter will get; has no data
  Subsampling subsampling;          ///< A radius in frame pixels is shifted right by this
  std::array<int, 4> components{};  ///< Which of the format's components each channel is
  int kept_channel = kNoChannel;    ///< Alpha or padding, to be copied from input to output
  int unused_channel = kNoChannel;  ///< Padding
  int low_padding = 0;              ///< A sample's value is the stored word shifted right by this
  int max_value = 0;                ///< Stored values may exceed this, and kernels must allow for it
  int black = 0;                    ///< With `white`, the stream's range: 16 and 235 for 8-bit limited luma
  int white = 0;
  Border border{};
  std::uint32_t border_pixel = 0;

  bool is_deep() const { return shape.type == SampleType::u16; }

  /// Returns the size of one 8-bit level in this plane's sample values.
  double level() const { return (white - black) / 255.0; }

  /// Returns the mask of the kept channel's bits in each 32-bit word of a row.
  std::uint32_t kept_bits() const { return kept_channel == kNoChannel ? 0 : 0xffU << 8 * kept_channel; }

  BorderedPlane bordered(const View& plane) const { return {plane, border, border_pixel}; }
  Size reach(int pixels) const { return {pixels >> subsampling.shift_x, pixels >> subsampling.shift_y}; }
};

/// Returns the kernel for one plane that calls `function(in, out)` with views.
template <class Function>
Planned plane_kernel(Function function) {
  return kernel_from([function = std::move(function)](const Frame& in, const Frame& out) {
    return function(in[0], out[0]);
  });
}

/// The components that a filter changes.
enum class Scope : std::uint8_t {
  everything,  ///< All components, chroma and alpha included, as for a blur
  brightness,  ///< R, G and B, or luma. Chroma and alpha are copied.
  to_gray,     ///< Like `brightness`, but chroma becomes neutral
};

struct Planewise {
  Scope scope = Scope::everything;
  bool mixes_rows = true;  ///< If set, each field of an interlaced frame is filtered separately
  BorderParams surroundings{};
};

PlaneSpec spec_of(const Planewise& how, const Layout& layout, int plane);

/// Plans a frame's kernel by calling `plan_plane` for each plane in scope. That function may return null for
/// a plane that would not change.
PlannedRoi plan_planewise(const Planewise& how, const Layout& layout, const Executor& executor,
                          const std::function<Planned(const PlaneSpec&)>& plan_plane);

/// Fails unless the window size called `name` is odd, so that the window has a centre.
Status check_odd(const char* name, int size);

// The host stage and the device kernel copy a plane or, if given a `word`, fill the plane with it.
namespace plane_copy {
inline simd::Dispatch<OwnedStage(std::optional<std::uint32_t> word)> host_stage;
HIPCV_DEVICE_FACTORY Planned device_kernel(std::optional<std::uint32_t> word, gpu::Stream& stream);
}  // namespace plane_copy

}  // namespace hipcv

// Makes a frame's kernel out of kernels for single planes, which then need know nothing of formats, fields or
// rectangles. A plane's kernel takes frames that have one plane, of any size up to the planned one.
#pragma once

#include <functional>

#include "common/exec/chain.hpp"
#include "common/exec/roi.hpp"
#include "common/gpu/device.hpp"

namespace hipcv {

/// All that a plane's filter is planned for.
struct PlaneSpec {
  static constexpr int kNoChannel = -1;

  View shape;                       ///< The largest that it will be given, with no data
  Subsampling subsampling;          ///< A reach in pixels is shifted down by this
  std::array<int, 4> components{};  ///< Which of the format's components each channel is
  int kept_channel = kNoChannel;    ///< Alpha or padding, to be copied from input to output
  int unused_channel = kNoChannel;  ///< Padding
  int low_padding = 0;              ///< A sample's value is what is stored, shifted down by this
  int max_value = 0;                ///< A stored value may be larger, and then must do no harm
  int black = 0;                    ///< With `white`, the stream's range: 16 and 235 for 8-bit limited luma
  int white = 0;
  Border border{};
  std::uint32_t border_pixel = 0;

  bool is_deep() const { return shape.type == SampleType::u16; }

  /// An 8-bit level, in this plane's values.
  double level() const { return (white - black) / 255.0; }

  /// The kept channel's bits in each 32-bit word of a row.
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

/// What a filter works on.
enum class Scope : std::uint8_t {
  everything,  ///< Smoothing: chroma and alpha too
  brightness,  ///< R, G and B; or luma, and chroma is kept. Alpha is kept.
  to_gray,     ///< The same, but chroma becomes neutral
};

struct Planewise {
  Scope scope = Scope::everything;
  bool mixes_rows = true;  ///< Then each field of an interlaced frame is a plane of its own
  BorderParams surroundings{};
};

PlaneSpec spec_of(const Planewise& how, const Layout& layout, int plane);

/// `plan_plane` is called for each plane in scope. It may return null, for a plane that would not change.
PlannedRoi plan_planewise(const Planewise& how, const Layout& layout, const Executor& executor,
                          const std::function<Planned(const PlaneSpec&)>& plan_plane);

/// For the size of a window, which needs a middle.
Status check_odd(const char* name, int size);

// These two copy a plane. Given a `word`, they fill the plane with that instead.
namespace plane_copy {
inline simd::Dispatch<OwnedStage(std::optional<std::uint32_t> word)> host_stage;
HIPCV_DEVICE_FACTORY Planned device_kernel(std::optional<std::uint32_t> word, gpu::Stream& stream);
}  // namespace plane_copy

}  // namespace hipcv

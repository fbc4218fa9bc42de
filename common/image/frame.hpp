// The description of a stream's frames (Layout), and the memory of one frame (Frame).
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "common/geometry/geometry.hpp"
#include "common/image/format.hpp"
#include "common/image/light.hpp"
#include "common/image/view.hpp"
#include "common/numbers.hpp"
#include "common/result.hpp"

namespace hipcv {

inline constexpr int kMaxFrameSide = 16384;

/// A YCbCr matrix, given by the shares of red and blue in luma.
struct LumaWeights {
  double red = 0;
  double blue = 0;
  bool operator==(const LumaWeights&) const = default;
};

inline constexpr LumaWeights kBt601{0.299, 0.114};
inline constexpr LumaWeights kBt709{0.2126, 0.0722};
inline constexpr LumaWeights kBt2020{0.2627, 0.0593};

enum class Range : std::uint8_t { full, limited };

/// Along each axis a chroma sample lies on its first luma sample (cosited), or midway between its two.
struct Siting {
  bool cosited_x = false;
  bool cosited_y = false;
  bool operator==(const Siting&) const = default;
};

/// Marks the two frames that stand for a picture while it is filtered with its alpha as the weight. A sample
/// is `zero + span * alpha * value / max_value` in the colours, and `zero + span * alpha` in the weights.
struct Weighting {
  enum class Part : std::uint8_t { none, colors, weights };

  Part part = Part::none;
  int picture_depth = 0;  ///< The depth of the picture that the frame stands for

  bool operator==(const Weighting&) const = default;

  // These leave room on both sides for a filter's overshoot. `depth` is the weighted frame's own.
  static constexpr int zero(int depth) { return 3 << (depth - 4); }
  static constexpr int span(int depth) { return 255 * 5 << (depth - 11); }
};

/// The planes of one frame or tensor. Those that the format lacks are empty.
using Frame = std::array<View, kMaxPlanes>;

/// Returns 1 for a plane that has half as many rows as the first, and otherwise 0.
constexpr int row_shift(const Frame& frame, int plane) {
  return frame[plane].height < frame[0].height ? 1 : 0;
}

struct Layout {
  Format format = Format::gray8;
  int width = 0;
  int height = 0;
  LumaWeights matrix = kBt601;
  Range range = Range::full;
  Siting siting{};
  bool interlaced = false;  ///< Even and odd rows are separate fields, and must not be mixed
  double pixel_aspect = 1;
  /// Set for a tensor, which is an RGB or grey image with samples of this type.
  std::optional<SampleType> tensor_type{};
  bool channels_last = false;  ///< NHWC. The format says so too, except for a grey tensor.
  int batch = 1;               ///< The number of consecutive tensors. A Frame is a view of the first.
  Light light{};
  Weighting weighting{};

  bool operator==(const Layout&) const = default;

  constexpr const FormatInfo& info() const { return describe(format); }
  constexpr Size size() const { return {width, height}; }
  constexpr Rect bounds() const { return {0, 0, width, height}; }

  constexpr SampleType sample_type() const {
    return tensor_type.value_or(info().depth > 8 ? SampleType::u16 : SampleType::u8);
  }

  /// How many samples of a component there are, across and down.
  constexpr Size grid(int component) const {
    const Subsampling subsampling = info().subsampling(component);
    return {subsampled(width, subsampling.shift_x), subsampled(height, subsampling.shift_y)};
  }

  /// Returns a plane's shape, with no row padding and no data.
  constexpr View plane(int index) const {
    const int component = info().shaping_component(index);
    View view{nullptr, grid(component).height, grid(component).width, info().components[component].step,
              sample_type()};
    if (info().storage == Storage::words) view.channels = 2;
    if (info().storage == Storage::v210) {
      view = {nullptr, height, divide_up(width, kV210Pixels), 8, view.type};
    }
    view.row_stride = view.row_bytes();
    return view;
  }

  /// The shapes of all the planes.
  constexpr Frame shape() const {
    Frame frame;
    for (int p = 0; p < info().planes(); ++p) frame[p] = plane(p);
    return frame;
  }
};

/// Returns the layout that holds the same samples in a planewise format, which may be the layout itself.
Layout unpacked(Layout layout);

/// Returns the layout of the first three planes of a frame that has an alpha plane. Others are unchanged.
Layout without_alpha_plane(Layout layout);

/// Fails if a side exceeds kMaxFrameSide. `cause` names the settings that lead to this size.
Status check_frame_size(Size size, const std::string& cause);

/// The size of a frame, or of a whole batch, with no padding anywhere.
std::size_t dense_bytes(const Layout& layout);
std::size_t dense_bytes(const Frame& frame);

/// The frame that starts at `data`, with no padding anywhere.
Frame dense_frame(const Layout& layout, std::uint8_t* data);

/// Copies between two host frames of one layout.
void copy_frame(const Frame& from, const Frame& to);

/// Returns whether a conversion between the two must go through linear light. Grey has no primaries.
bool differ_in_light(const Layout& a, const Layout& b);

/// Whether equal bytes are equal pictures in the two layouts.
bool same_pixels(const Layout& a, const Layout& b);

}  // namespace hipcv

// An operator is the settings and kernel of an element that changes pixels. Filter does everything else.
#pragma once

#include <optional>

#include "common/geometry/point_map.hpp"
#include "common/image/border.hpp"
#include "gst/base/exec/backends.hpp"

namespace hipcv::gst {

class Filter;

/// Who chooses the output's size.
enum class Sizing : std::uint8_t {
  kept,       ///< The output has the input's size
  set,        ///< The output has Output::size
  at_least,   ///< The output has Output::size, or is larger to suit the format or downstream
  suggested,  ///< The output has Output::size, unless downstream wants another
  scaled,     ///< Downstream chooses, and any side that it leaves open keeps the picture's shape
};

/// Which frames an operator deinterlaces. With any value but `none` it takes alternate fields too.
enum class Deinterlacing : std::uint8_t {
  none,      ///< The operator is not a deinterlacer
  disabled,  ///< No frames
  marked,    ///< The frames that the caps or their flags call interlaced
  forced,    ///< All frames
};

/// How an operator's output caps may differ from its input caps. By default they are the same.
struct CapsRule {
  bool any_format = false;   ///< The format, colorimetry and chroma siting may all change
  bool needs_alpha = false;  ///< With `any_format`: the output's format has alpha
  Sizing sizing = Sizing::kept;
  bool open_width = false;  ///< For Sizing::set: downstream may choose another width, and so cut more
  bool open_height = false;
  bool prefers_square_pixels = false;
  bool is_for_viewing = false;  ///< It prefers even sizes, and at 8 bits SDR with BT.709's primaries
  bool only_common_deep =
      false;  ///< It works on 8 bits, so upstream should not choose a deep format: see video_caps()
  bool only_progressive = false;
  bool blends_fields = false;  ///< It takes interlaced video, and makes a progressive frame of each frame
  bool transposes = false;     ///< Width and height swap, for the frame and for a pixel
  bool reverses_rows = false;  ///< The rows are reversed, which swaps the fields of a frame of even height
  /// A deinterlacer changes nothing else in the caps, so the fields above do not apply to it.
  Deinterlacing deinterlacing = Deinterlacing::none;
  bool doubles_rate = false;  ///< Deinterlacing makes a frame of every field

  bool operator==(const CapsRule&) const = default;
};

/// An operator's description of its output.
struct Output {
  // These depend only on the settings.
  FormatList formats;  ///< The formats that the kernel takes. Frames of any other are unpacked for it.
  CapsRule caps{};
  std::optional<int> added_width{};  ///< For Sizing::set: output less input, if that is the same at any size
  std::optional<int> added_height{};
  Border border = Border::constant;    ///< What the output shows beyond the input's edges
  bool may_forward_input = false;      ///< The processor may return an Effect other than new_frame
  bool needs_every_detection = false;  ///< QoS must not drop a frame that has detections

  // These also depend on the input's layout.
  std::optional<Size> size{};      ///< The default is the input's. If it is impossible, plan() says why.
  std::optional<Layout> tensor{};  ///< The output's layout, for an operator that makes tensors
  /// An error refuses new settings that do not suit the input's size. A running stream that changes to such a
  /// size gets only a warning, so plan() must still do the best that it can. With an open side, the check
  /// also covers the size that downstream chose.
  Status size_check{};

  // These also depend on the output's layout. Detections, metas and navigation events follow the pixels.
  bool is_identity = false;                     ///< The output equals the input, so buffers pass through
  std::optional<Matrix3> geometry{};            ///< Where each point of the input goes, if pixels move
  std::shared_ptr<const PixelMap> pixel_map{};  ///< This replaces `geometry` where no matrix fits
  bool scatters = false;                        ///< Pixels go to several places, so nothing follows them
};

class Operator : public KernelSettings {
 public:
  using BaseClass = Filter;

  bool fuses = true;

  /// Until caps are fixed, `out` is null, a side of `in` that is not known is 0, and the settings may not
  /// have passed check(). Fields that depend on what is missing are then ignored.
  virtual Output describe_output(const Layout& in, const Layout* out) const = 0;

  /// Describes the output while its caps are not fixed.
  Output output_for(const Layout& in = {}) const { return describe_output(in, nullptr); }

  /// An operator that reads files returns a copy of itself that holds their contents. That copy then replaces
  /// it, even when the caps change, so the files are not needed again until the settings change.
  virtual Result<std::shared_ptr<const Operator>> loaded(const Layout& /*in*/, const Layout& /*out*/) const {
    return nullptr;
  }

  /// Plans the kernel, and returns a processor for it: see make_processor().
  virtual PlannedProcessor plan(const Layout& in, const Layout& out, const Executor& executor) const = 0;

  /// Sees each event on its way downstream, and may replace it. It is called on the latest settings, and may
  /// keep what it learns by updating them.
  virtual void observe(Owned<GstEvent>& /*event*/, SettingsCell& /*settings*/) const {}
};

}  // namespace hipcv::gst

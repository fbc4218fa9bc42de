// Makes a frame's filter of filters for single planes, which then need know nothing of formats, fields or
// rectangles.
#pragma once

#include <functional>

#include "common/exec/bands.hpp"
#include "common/exec/roi.hpp"
#include "common/gpu/device.hpp"
#include "common/image/border.hpp"

namespace hipcv::areas {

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

  /// How much of the planned work a part of the plane is.
  double share_of(const View& part) const {
    return 1.0 * part.width * part.height / shape.width / shape.height;
  }

  BorderedPlane bordered(const View& plane) const { return {plane, border, border_pixel}; }
  Size reach(int pixels) const { return {pixels >> subsampling.shift_x, pixels >> subsampling.shift_y}; }
};

class PlaneFilter {
 public:
  PlaneFilter() = default;
  PlaneFilter(const PlaneFilter&) = delete;
  PlaneFilter& operator=(const PlaneFilter&) = delete;
  virtual ~PlaneFilter() = default;

  /// The two have one size, from 1x1 to the planned shape. On a device it only queues work.
  virtual Status run(const View& in, const View& out) = 0;
};

using PlannedPlane = Result<std::unique_ptr<PlaneFilter>>;

/// The filter whose run() is this function, which may own things.
template <class Run>
PlannedPlane plane_filter(Run run) {
  class Function final : public PlaneFilter {
   public:
    explicit Function(Run function) : function_(std::move(function)) {}
    Status run(const View& in, const View& out) override { return function_(in, out); }

   private:
    Run function_;
  };
  return std::make_unique<Function>(std::move(run));
}

/// A plane's filter on the host.
class HostPlaneFilter : public PlaneFilter {
 public:
  Status run(const View& in, const View& out) final {
    bands_.run(out.height, 1.0 * out.width * out.height / pixels_,
               [&](Rows rows, std::uint8_t* scratch) { run_rows(in, out, rows, scratch); });
    return {};
  }

 protected:
  /// Call it once, while planning. `cost` is about how many times as long as a copy the filter takes.
  void prepare_bands(const View& shape, int cost, std::size_t scratch_bytes, const Executor& executor) {
    pixels_ = 1.0 * shape.width * shape.height;
    bands_ = Bands({shape.height, 1, std::size_t{2} * cost * shape.row_bytes() * shape.height, scratch_bytes},
                   executor.threads);
  }

 private:
  /// Writes these rows of `out`, and no other byte. The result never depends on where bands start.
  virtual void run_rows(const View& in, const View& out, Rows rows, std::uint8_t* scratch) const noexcept = 0;

  double pixels_ = 1;
  Bands bands_;
};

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
PlannedFilter plan_planewise(const Planewise& how, const Layout& layout, const Executor& executor,
                             const std::function<PlannedPlane(const PlaneSpec&)>& plan_plane);

/// For the size of a window, which needs a middle.
Status check_odd(const char* name, int size);

/// Room for a plane of this shape, where the executor works.
class SparePlane {
 public:
  static Result<SparePlane> make(const View& shape, const Executor& executor);

  /// With the size of `plane`.
  View like(View plane) const {
    plane.data = memory_.get();
    plane.row_stride = stride_;
    return plane;
  }

 private:
  gpu::Memory memory_;
  std::ptrdiff_t stride_ = 0;
};

// These copy a plane; or, given a `word`, fill it with that.
inline simd::Dispatch<std::unique_ptr<PlaneFilter>(const View& shape, std::optional<std::uint32_t> word,
                                                   const Executor& executor)>
    host_copy;
HIPCV_DEVICE_FACTORY std::unique_ptr<PlaneFilter> device_copy(std::optional<std::uint32_t> word,
                                                              gpu::Stream& stream);

}  // namespace hipcv::areas

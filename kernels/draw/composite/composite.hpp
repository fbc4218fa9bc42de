// Lays one frame over another: below + m * (over - below), where m is `alpha` times the mask or, with no
// mask, times the foreground's own alpha. Over a background that has alpha, it is the straight-alpha "over".
//
// The foreground is first converted to the background's colours. A chroma sample is the mean of that formula
// over its pixels, so an odd position is exact, and the colour of a clear pixel never shows.
#pragma once

#include <optional>

#include "kernels/color/convert/adapter.hpp"
#include "kernels/draw/composite/layer.hpp"

namespace hipcv::composite {

inline constexpr FormatList kFormats = kPlanewiseFormats;
inline constexpr FormatList kForegroundFormats = kAllFormats;
inline constexpr std::array kMaskFormats{Format::gray8};

struct Params {
  int x = 0;  ///< Of the foreground's corner. Each may be as large as kMaxFrameSide, either way.
  int y = 0;
  double alpha = 1;
};

/// Its inputs are the background, the foreground, and the mask if it was planned with one. A mask of
/// another size is stretched over the foreground.
class Compositor final : public JointKernel {
 public:
  Compositor(const Layout& background, const Layout& foreground, const std::optional<Layout>& mask,
             const Executor& executor);

  /// Sets what run_all() does from now on. False if none of the foreground would show.
  /// `serial` is the foreground's, as convert::Adapter::adapt() takes it.
  bool place(const Params& params, std::uint64_t serial);

  Status run_all(std::span<const Frame> in, const Frame& out) override;

 private:
  Rect picture() const { return {params_.x, params_.y, foreground_.width, foreground_.height}; }
  bool shares_chroma_grid() const;

  Layout background_;
  Layout foreground_;
  Params params_;
  std::uint64_t serial_ = 0;
  convert::Adapter alike_;                ///< To the background's own format
  convert::Adapter full_;                 ///< To that with no subsampling
  std::optional<convert::Adapter> mask_;  ///< To the foreground's size
  std::uint64_t runs_ = 0;
  std::unique_ptr<Kernel> copier_;
  std::unique_ptr<Blender> blender_;
};

Result<std::unique_ptr<Compositor>> plan(const Layout& background, const Layout& foreground,
                                         const std::optional<Layout>& mask, const Executor& executor);

}  // namespace hipcv::composite

// Converts a second input to the layout that a kernel works in.
#pragma once

#include <optional>

#include "common/exec/storage.hpp"
#include "kernels/color/convert/convert.hpp"

namespace hipcv::convert {

/// Converts only if the layouts differ, and converts a repeated frame only once. Plans on first use.
class Adapter {
 public:
  /// The result has the layout `to`, but the size and interlacing of `from`.
  Adapter(const Layout& from, const Layout& to, const Executor& executor)
      : Adapter(from, to, from.size(), executor) {}

  /// The result is also resized to `size`.
  Adapter(const Layout& from, Layout to, Size size, const Executor& executor);

  /// Returns the converted frame, which is valid until the next call. A `serial` equal to the last call's
  /// means that the frame is unchanged, so the last result is reused.
  Result<Frame> adapt(const Frame& frame, std::optional<std::uint64_t> serial,
                      const Params& params = {}) const;

 private:
  Layout from_;
  Layout to_;
  Executor executor_;
  mutable Params params_;
  mutable SharedKernel kernel_;
  mutable FrameBuffer buffer_;
  mutable std::optional<std::uint64_t> serial_;
};

}  // namespace hipcv::convert

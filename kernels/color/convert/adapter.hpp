// Brings a second input to the layout that a kernel works in.
#pragma once

#include <optional>

#include "common/exec/storage.hpp"

namespace hipcv::convert {

/// It converts only if it must, and a frame that is used again only once. It is planned at its first use.
class Adapter {
 public:
  /// `to` is given the size and fields of `from`.
  Adapter(const Layout& from, const Layout& to, const Executor& executor)
      : Adapter(from, to, from.size(), executor) {}

  /// The result is stretched to `size`.
  Adapter(const Layout& from, Layout to, Size size, const Executor& executor);

  /// The same `serial` as in the last call says that the frame is the same. The result lasts until the next
  /// call.
  Result<Frame> adapt(const Frame& frame, std::optional<std::uint64_t> serial) const;

 private:
  Layout from_;
  Layout to_;
  Executor executor_;
  mutable SharedKernel kernel_;
  mutable FrameBuffer buffer_;
  mutable std::optional<std::uint64_t> serial_;
};

}  // namespace hipcv::convert

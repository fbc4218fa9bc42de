// Brings a second input to the layout that a kernel works in.
#pragma once

#include <array>
#include <memory>

#include "common/exec/planes.hpp"

namespace hipcv::convert {

/// It converts only if it must, and a frame that is used again only once. It is planned at its first use.
class Adapter {
 public:
  /// `to` is given the size and fields of `from`.
  Adapter(const Layout& from, const Layout& to, const Executor& executor)
      : Adapter(from, to, from.size(), executor) {}

  /// The result is stretched to `size`.
  Adapter(const Layout& from, Layout to, Size size, const Executor& executor);

  /// `serial` differs from the last call's unless the frame is the same. The result lasts until the next
  /// call.
  Result<Frame> adapt(const Frame& frame, std::uint64_t serial);

 private:
  Status plan_conversion();

  Layout from_;
  Layout to_;
  Executor executor_;
  std::unique_ptr<Kernel> kernel_;
  std::array<areas::SparePlane, kMaxPlanes> planes_;
  Frame converted_;
  std::optional<std::uint64_t> serial_;
};

}  // namespace hipcv::convert

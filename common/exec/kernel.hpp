// A kernel is what an operator's plan() returns. An executor says where it will run.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "common/image/frame.hpp"
#include "common/result.hpp"
#include "common/simd/target.hpp"

/// Marks the function in a device.hip that makes an operator's device kernel. A build with no GPU support
/// leaves it undefined, and never calls it, since no stream can exist there. That keeps all other code the
/// same in every build.
#define HIPCV_DEVICE_FACTORY [[gnu::weak]]

namespace hipcv {

namespace gpu {
class Stream;
}
class Stage;
struct Band;

struct Executor {
  gpu::Stream* stream = nullptr;  ///< The stream is null for the host. It must outlive the kernel.
  simd::Target target = simd::best_target();
  int threads = 0;                      ///< With 0, the size of the work decides.
  std::size_t strip_bytes = 128 << 10;  ///< A chain's strips take about this much of a thread's cache.
  /// The tests set this to fill bands in place of Stage::fill(), and check each stage's contract.
  void (*checked_fill)(const Stage&, const Band&) = nullptr;
  /// The tests clear this to check the arithmetic of a kernel that mixes pixels, with alpha as a plain
  /// channel.
  bool weighs_by_alpha = true;
};

using SharedStage = std::shared_ptr<const Stage>;

struct ListedStage {
  SharedStage stage;
  std::optional<Frame> shape{};  ///< This is the output's shape. With none, it has that of the input.
};

/// In such a list, each stage reads the output of the one before it.
using StageList = std::vector<ListedStage>;

/// An operator planned for fixed settings and layouts. `Data` is whatever it takes anew with each frame.
/// A kernel owns scratch memory and caches, so only one thread at a time may run it.
template <class... Data>
class KernelWith {
 public:
  KernelWith() = default;
  KernelWith(const KernelWith&) = delete;
  KernelWith& operator=(const KernelWith&) = delete;
  virtual ~KernelWith() = default;

  /// Writes `out` from `in`. Both have the planned layouts, and lie in the executor's memory.
  /// They are one frame for an operator that works in place, and otherwise do not overlap.
  /// A device kernel only queues its work.
  virtual Status run(const Frame& in, const Frame& out, Data... data) const = 0;

  /// Returns stages that do what run() does with this data, and may outlive the kernel. The list is empty if
  /// the kernel was planned for a GPU, or if the work depends on a whole frame's pixels.
  virtual StageList stages(Data... /*data*/) const { return {}; }
};

template <class... Data>
using PlannedWith = Result<std::shared_ptr<const KernelWith<Data...>>>;

using Kernel = KernelWith<>;
using SharedKernel = std::shared_ptr<const Kernel>;
using Planned = PlannedWith<>;

namespace detail {

template <class Function, class... Data>
class FunctionKernel final : public KernelWith<Data...> {
 public:
  explicit FunctionKernel(Function function) : function_(std::move(function)) {}
  Status run(const Frame& in, const Frame& out, Data... data) const override {
    return function_(in, out, data...);
  }

 private:
  Function function_;
};

}  // namespace detail

/// Returns a kernel whose run() calls `function(in, out, data...)`.
template <class... Data, class Function>
std::shared_ptr<const KernelWith<Data...>> kernel_from(Function function) {
  return std::unique_ptr<const KernelWith<Data...>>(
      std::make_unique<detail::FunctionKernel<Function, Data...>>(std::move(function)));
}

}  // namespace hipcv

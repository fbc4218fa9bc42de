// Converts and scales all the pictures of a mix together: on the host a strip of the output at a time, and on
// a GPU in one launch.
#pragma once

#include <optional>
#include <vector>

#include "common/exec/driver.hpp"
#include "kernels/color/convert/convert.hpp"
#include "kernels/geometry/resample/recipe.hpp"

namespace hipcv::mix {

/// The part of Scaler that needs the GPU's compiler.
class DeviceScaler {
 public:
  /// A recipe's tables on the device. Its memory serves the next recipe too.
  class Passes {
   public:
    virtual ~Passes() = default;

    /// Returns false if the recipe needs a launch of its own.
    virtual Result<bool> plan(const resample::Recipe& recipe) = 0;
  };

  virtual ~DeviceScaler() = default;

  virtual std::unique_ptr<Passes> make_passes() = 0;

  /// launch() queues the work that add() has listed since clear().
  virtual void add(const Passes& passes, const Frame& in, const Frame& out) = 0;
  virtual Status launch() = 0;
  virtual void clear() = 0;
};

HIPCV_DEVICE_FACTORY std::unique_ptr<DeviceScaler> device_scaler(gpu::Stream& stream);

struct Conversion {
  Layout in;       ///< The resampler takes its format.
  Layout out;      ///< It has no alpha.
  Rect placement;  ///< The input's rectangle in the output, which it covers but for at most the top row
  convert::Params params;

  bool operator==(const Conversion&) const = default;
  bool is_scaled() const { return placement != in.bounds() || out.size() != in.size(); }
};

/// A conversion, planned.
struct Scaling {
  std::optional<Conversion> conversion;
  SharedKernel kernel;  ///< This is null if `passes` do the work.
  SharedStage stage;    ///< On the host, this is the kernel's stage if it has only one.
  std::unique_ptr<DeviceScaler::Passes> passes;
};

class Scaler {
 public:
  explicit Scaler(const Executor& executor);

  Status plan(const Conversion& conversion, Scaling& scaling);

  /// Starts an empty list, for an output of this height.
  void begin(int height);

  /// Lists a scaling, or runs it now if it cannot share the others' work. `top` is the row of the output at
  /// which `out` will lie.
  Status add(const Scaling& scaling, const Frame& in, const Frame& out, int top);

  /// On a GPU, this queues all that is listed.
  Status launch() { return device_->launch(); }

  // On the host, the first adds the cost of what is listed to a job, and the second makes a strip of it.
  void add_cost(Driver::Job& job) const;
  void fill(Rows strip, std::uint8_t* scratch) const noexcept;

 private:
  struct Task {
    const Stage* stage;
    Frame in;
    Frame out;
    int top;
  };

  Driver driver_;
  std::unique_ptr<DeviceScaler> device_;
  int height_ = 0;
  std::vector<Task> tasks_;
};

}  // namespace hipcv::mix

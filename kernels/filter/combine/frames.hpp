// Makes each sample from those at the same place in two frames of one size. Alpha is the first's.
//
// Bitwise operations, min and max take samples as they are stored. The rest count from black, and saturate at
// the stream's white. On YUV, add and subtract also move chroma about its middle, as they would in RGB, and
// the other results are grey.
#pragma once

#include "kernels/color/convert/adapter.hpp"
#include "kernels/filter/combine/combine.hpp"

namespace hipcv::combine {

enum class FrameOperation : std::uint8_t {
  bits_and,
  bits_or,
  bits_xor,
  add,
  subtract,
  absdiff,
  multiply,
  min,
  max,
  magnitude,
  modulate,  ///< The product, with white as 1
};

class FrameCombiner final : public JointKernel {
 public:
  /// The second frame is converted to the first's format and size, if it has others.
  static Result<std::unique_ptr<FrameCombiner>> plan(FrameOperation operation, const Layout& first,
                                                     const Layout& second, const Executor& executor);

  explicit FrameCombiner(convert::Adapter second) : second_(std::move(second)) {}

  /// As convert::Adapter::adapt() takes it.
  void set_second_serial(std::uint64_t serial) { serial_ = serial; }

  Status run_all(std::span<const Frame> in, const Frame& out) override;

 private:
  convert::Adapter second_;
  std::uint64_t serial_ = 0;
  std::vector<std::unique_ptr<Combiner>> planes_;
};

}  // namespace hipcv::combine

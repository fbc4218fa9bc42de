// A plan is an operator made ready for one pair of caps.
#pragma once

#include "gst/base/meta/metas.hpp"
#include "gst/base/operator.hpp"

namespace hipcv::gst {

class Plan {
 public:
  /// Also plans the kernel for `stream` (null for the host), so that any error shows now.
  static Result<std::unique_ptr<Plan>> make(const std::shared_ptr<const Operator>& op, const GstCaps* in,
                                            const GstCaps* out, gpu::Stream* stream);

  /// Returns the operator as it was given to make(), and as Operator::loaded() returned it.
  const std::shared_ptr<const Operator>& requested() const { return requested_; }
  const std::shared_ptr<const Operator>& op() const { return op_; }

  const CapsInfo& in() const { return in_; }
  const CapsInfo& out() const { return out_; }
  const Output& output() const;

  /// Returns whether an input buffer could serve as the output, as far as its memory and format go.
  bool keeps_memory() const { return in_.memory == out_.memory && in_.video.finfo == out_.video.finfo; }
  bool is_passthrough() const { return keeps_memory() && output().is_identity; }

  /// Takes new settings and keeps the kernels, which those settings must be able to use.
  void set_operator(std::shared_ptr<const Operator> next);

  /// Returns whether other settings would ask for the same output caps from the same input.
  bool has_caps_for(const Operator& next) const;

  /// Describes what happens to a frame with or without fields.
  FrameChange change(bool interlaced) const;

  /// Returns the processor for such a frame, which is planned at its first use. It is null in passthrough.
  Result<Processor*> processor(gpu::Stream* stream, bool interlaced);

  /// Returns the stages that do the work on such a frame in a fused chain, or null if there are none. Even
  /// for a GPU they come from the host's processor, which is planned for the purpose.
  const StageList* stages(bool for_gpu, bool interlaced);

 private:
  std::shared_ptr<const Operator> requested_;
  std::shared_ptr<const Operator> op_;
  CapsInfo in_;
  CapsInfo out_;
  Size wanted_size_;               ///< The operator's choice, which downstream may have overruled
  std::array<Output, 2> outputs_;  ///< For frames without fields, and with them
  ProcessorCache processors_;
  bool may_have_stages_ = false;
};

}  // namespace hipcv::gst

// An operator made ready for one pair of caps.
#pragma once

#include <list>
#include <memory>
#include <optional>

#include "gst/base/meta/metas.hpp"
#include "gst/base/operator.hpp"

namespace hipcv::gst {

class Plan {
 public:
  /// One way to run it. A stream can need several: frames may arrive on the host or the device, and in mixed
  /// mode with or without fields.
  struct Variant {
    gpu::Stream* stream;
    bool interlaced;
    std::unique_ptr<Kernel> kernel;
  };

  /// Plans the variant for `stream` (null for the host) at once, so that whatever is wrong shows now.
  static Result<std::unique_ptr<Plan>> make(const std::shared_ptr<const Operator>& op, const GstCaps* in,
                                            const GstCaps* out, gpu::Stream* stream);

  const Operator& op() const { return *op_; }
  const std::shared_ptr<const Operator>& shared_op() const { return op_; }

  /// What make() was given, before Operator::loaded().
  const std::shared_ptr<const Operator>& requested() const { return requested_; }

  const Port& in() const { return in_; }
  const Port& out() const { return out_; }
  bool is_identity() const { return keeps_memory() && changes_no_pixel(); }
  bool keeps_memory() const { return in_.memory == out_.memory; }

  /// If it does not keep the memory, its kernel then only copies, and is not the operator's.
  bool changes_no_pixel() const { return op_->is_identity(in_.layout, out_.layout); }

  /// For settings that can use these kernels.
  void replace_settings(std::shared_ptr<const Operator> next) { op_ = std::move(next); }

  /// Whether other settings would ask for the same output from the same input.
  bool has_caps_for(const Operator& next) const;

  /// Whether this buffer's frame has fields.
  bool is_interlaced(GstBuffer* buffer) const;

  FrameChange change(bool interlaced) const;

  /// Planned when it is first asked for.
  Result<Variant*> variant(gpu::Stream* stream, bool interlaced);

  /// Gives `output` the input's times, flags and metas.
  void describe_output(GstBuffer* input, GstBuffer* output) const;

 private:
  std::shared_ptr<const Operator> requested_;
  std::shared_ptr<const Operator> op_;
  Port in_;
  Port out_;
  Size own_size_;  ///< What the operator asked for, which downstream may have overruled
  std::list<Variant> variants_;
};

}  // namespace hipcv::gst

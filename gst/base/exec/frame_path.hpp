// The steps that every element takes with a frame: it picks a back end, decides whether the input buffer can
// be the output, gets another buffer if not, and runs the processor.
#pragma once

#include "gst/base/exec/backends.hpp"
#include "gst/base/exec/row_bridge.hpp"
#include "gst/base/fusion/fusion.hpp"
#include "gst/base/memory/pools.hpp"
#include "gst/base/meta/metas.hpp"

namespace hipcv::gst {

/// Whether the first input's memory may go downstream.
enum class Forwarding : std::uint8_t {
  if_readable,  ///< It may, unless it has strides that downstream cannot read
  always,       ///< Downstream itself told upstream which strides it reads
  never,        ///< Downstream takes another kind of memory
};

/// What an element wants done with one frame.
struct FrameJob {
  Processor* processor;  ///< Null if the pixels stay as they are
  const Settings& settings;
  std::span<const PadBuffer> inputs;
  FrameChange change;
  Forwarding forwarding = Forwarding::if_readable;
  bool reads_output = false;    ///< The kernel may read what it has written
  bool is_passthrough = false;  ///< The element has negotiated no pool
  /// These do the processor's work in a fused chain. They are null if the element cannot be in one.
  const StageList* stages = nullptr;
  bool may_defer = false;  ///< The next element can run this one's stages
};

/// A function that returns false or GST_FLOW_ERROR has posted the error. Processors refer to this object's
/// GPU streams, so they must be destroyed before it is reset or destroyed.
class FramePath {
 public:
  explicit FramePath(Element& element) : element_(element), fusion_(element) {}

  Backends& backends() { return backends_; }
  const Backends& backends() const { return backends_; }
  Fusion& fusion() { return fusion_; }
  const Fusion& fusion() const { return fusion_; }
  OutputPools& pools() { return pools_; }
  const OutputPools& pools() const { return pools_; }

  /// Checks that the inputs hold whole frames, and picks the back end for the functions below.
  bool choose_backend(const KernelSettings& settings, std::span<const PadBuffer> inputs);

  /// Picks the back end that this buffer would get, if that is possible, and posts nothing.
  void predict_backend(const KernelSettings& settings, GstBuffer* buffer);

  /// These return the GPU stream and the GPU of the chosen back end, or null for the host.
  gpu::Stream* stream() const { return stream_of(runner_); }
  gpu::Device* device() const { return runner_ != nullptr ? &stream()->device() : nullptr; }

  /// `buffer` owns the job's first input, and is left owning the output, which may be the same buffer.
  GstFlowReturn process(const FrameJob& job, Owned<GstBuffer>& buffer);

  /// Gets an output buffer that the chosen back end can write. process() calls this and the next.
  GstFlowReturn acquire(Owned<GstBuffer>& buffer);
  GstFlowReturn run(const KernelJob& job);

  void reset();

 private:
  bool can_forward(const FrameJob& job) const;
  bool can_overwrite(const PadBuffer& input) const;
  std::optional<PendingWork> chain_to_join(const FrameJob& job, Effect effect) const;
  GstFlowReturn process_in_chain(const FrameJob& job, PendingWork work, Owned<GstBuffer>& buffer);

  Element& element_;
  Backends backends_;
  OutputPools pools_;
  Fusion fusion_;
  DeviceRunner* runner_ = nullptr;  ///< Null for the host
  int threads_ = 0;
  RowBridge bridge_;
};

}  // namespace hipcv::gst

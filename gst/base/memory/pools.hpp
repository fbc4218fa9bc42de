// Both sides of the allocation query, and the buffers that an element's output goes into.
#pragma once

#include <atomic>

#include "gst/base/exec/runner.hpp"
#include "gst/base/object/element.hpp"

namespace hipcv::gst {

/// Offers upstream a pool, aligned memory and the video meta. With a device the pool is pinned, so that a
/// decoder writes where the GPU can fetch from. `kept` is how many buffers may be held from here on.
bool propose_pool(GstElement* owner, GstQuery* query, gpu::Device* device, guint kept);

/// How many buffers the answer to an allocation query says may be held. It may be null.
guint buffers_wanted(GstQuery* answer);

/// Makes an answer ask for `more` buffers.
void raise_buffers_wanted(GstQuery* answer, guint more);

/// Host output goes into the negotiated pool, if there is one, and device output into one of ours. Either may
/// be needed for any frame, so each is activated by its first use. Ours have default strides, which everybody
/// can read.
class OutputPools {
 public:
  OutputPools() = default;
  OutputPools(const OutputPools&) = delete;
  OutputPools& operator=(const OutputPools&) = delete;
  ~OutputPools() { reset(); }

  /// Leaves a suitable pool first in downstream's answer, for GstBaseTransform to configure and keep.
  void decide(GstQuery* query, const Port& port);

  /// In place of that, for an element that sets its source pad's caps by itself. Call it once it has.
  void ask_downstream(GstPad* source, GstCaps* caps, const Port& port);

  bool downstream_reads_video_meta() const { return downstream_reads_video_meta_; }

  /// Any thread may ask.
  guint downstream_holds() const { return min_buffers_; }

  /// The pool and the runner may each be null. A failure is posted.
  GstFlowReturn acquire(const Element& element, GstBufferPool* negotiated, const DeviceRunner* runner,
                        Owned<GstBuffer>& buffer);

  void reset();

 private:
  void take_answer(GstQuery* query, const Port& port);
  Status make_foreign_pool(gpu::Device* device);
  void drop_own_pool();

  Owned<GstCaps> caps_;
  std::size_t bytes_ = 0;
  std::atomic<guint> min_buffers_ = 0;
  const ForeignKind* memory_ = nullptr;
  Owned<GstBufferPool> offered_;  ///< By downstream, for that
  bool downstream_reads_video_meta_ = false;
  gpu::Device* device_ = nullptr;  ///< Of our own pool
  Owned<GstBufferPool> own_pool_;
};

}  // namespace hipcv::gst

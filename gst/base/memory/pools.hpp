// Both sides of the allocation query, and the buffers that an element's output goes into.
#pragma once

#include <atomic>

#include "gst/base/caps/caps.hpp"
#include "gst/base/object/element.hpp"

namespace hipcv::gst {

/// Offers upstream a pool, aligned memory and the video meta. With a device the pool is pinned, so that a
/// decoder writes where the GPU can fetch from. `kept` is how many buffers may be held from here on.
bool propose_pool(GstElement* owner, GstQuery* query, gpu::Device* device, guint kept);

/// Returns how many buffers may be held, by the answer to an allocation query. The answer may be null.
guint buffers_wanted(GstQuery* answer);

/// Makes the answer to an allocation query ask for `more` extra buffers.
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
  void decide(GstQuery* query, const CapsInfo& info);

  /// Replaces decide() for an element that sends its own caps event. Call this after sending it.
  void ask_downstream(GstPad* source, GstCaps* caps, const CapsInfo& info);

  bool downstream_reads_video_meta() const { return downstream_reads_video_meta_; }

  /// Returns how many buffers downstream may hold. Any thread may call this.
  guint downstream_holds() const { return min_buffers_; }

  /// `negotiated` may be null, and a null `device` means the host. This posts any error.
  GstFlowReturn acquire(const Element& element, GstBufferPool* negotiated, gpu::Device* device,
                        Owned<GstBuffer>& buffer);

  void reset();

 private:
  void take_answer(GstQuery* query, const CapsInfo& info);
  Status make_foreign_pool(gpu::Device* device);
  void drop_own_pool();

  Owned<GstCaps> caps_;
  std::size_t bytes_ = 0;
  std::atomic<guint> min_buffers_ = 0;
  const ForeignKind* memory_ = nullptr;
  Owned<GstBufferPool> offered_;  ///< Downstream's pool for that foreign memory
  bool is_written_by_host_ = false;
  bool downstream_reads_video_meta_ = false;
  gpu::Device* device_ = nullptr;  ///< The GPU of `own_pool_`, or null for the host
  Owned<GstBufferPool> own_pool_;
};

}  // namespace hipcv::gst

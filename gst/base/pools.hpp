// Both sides of the allocation query, and the buffers that an element's output goes into.
#pragma once

#include <gst/base/gstbasetransform.h>

#include "common/gpu/device.hpp"
#include "gst/base/caps.hpp"

namespace hipcv::gst {

/// Offers upstream a pool, aligned memory and the video meta. With a device the pool is pinned, so that a
/// decoder writes where the GPU can fetch from. `downstream` is the answer to our own query, if the buffers
/// may travel on, and otherwise null.
bool propose_pool(GstQuery* query, gpu::Device* device, GstQuery* downstream);

/// Host output goes into the negotiated pool, and device output into one of ours. Either may be needed for
/// any frame, so each is activated by its first use. Ours have default strides, which everybody can read.
class OutputPools {
 public:
  OutputPools() = default;
  OutputPools(const OutputPools&) = delete;
  OutputPools& operator=(const OutputPools&) = delete;
  ~OutputPools() { reset(); }

  /// Leaves a suitable pool first in downstream's answer, for GstBaseTransform to configure and keep.
  void decide(GstQuery* query, const Port& port);

  bool downstream_reads_video_meta() const { return downstream_reads_video_meta_; }

  /// `device` is null for the host.
  GstFlowReturn acquire(GstBaseTransform* base, const Port& port, gpu::Device* device, GstBuffer** buffer);

  void reset();

 private:
  Owned<GstCaps> caps_;
  guint min_buffers_ = 0;
  bool downstream_reads_video_meta_ = false;
  gpu::Device* device_ = nullptr;
  Owned<GstBufferPool> device_pool_;
};

}  // namespace hipcv::gst

// A GstMemory over a gpu::SyncedBuffer. It travels under plain video/x-raw caps: to a stock element it is
// system memory that downloads when mapped, and to ours it is a frame that is already on the device.
#pragma once

#include <gst/gst.h>

#include <cstddef>
#include <optional>

#include "common/gpu/synced_buffer.hpp"
#include "gst/base/object/handle.hpp"

namespace hipcv::gst {

/// While `owner` exists, it posts an error whenever one of the allocator's memories cannot be mapped.
Owned<GstAllocator> make_synced_allocator(gpu::Device& device, GstElement* owner);

/// Makes a video pool that uses such an allocator, however the pool is configured.
Owned<GstBufferPool> make_synced_video_pool(gpu::Device& device, GstElement* owner);

struct SyncedBytes {
  gpu::SyncedBuffer* synced;
  std::size_t offset;  ///< The offset of the GstBuffer's first byte
};

/// Returns nothing unless the buffer is a single memory of ours.
std::optional<SyncedBytes> synced_bytes_of(GstBuffer* buffer);

/// Returns a read-only memory that shares the synced_bytes_of() `lender`, and keeps `lender` alive.
GstMemory* borrow_synced_memory(GstBuffer* lender);

}  // namespace hipcv::gst

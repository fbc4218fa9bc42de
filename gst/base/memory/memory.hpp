// A GstMemory over a gpu::SyncedBuffer. It travels under plain video/x-raw caps: to a stock element it is
// system memory that downloads when mapped, and to ours it is a frame that is already on the device.
#pragma once

#include <gst/gst.h>

#include <cstddef>
#include <optional>

#include "common/gpu/synced_buffer.hpp"
#include "gst/base/object/handle.hpp"

namespace hipcv::gst {

/// `owner` posts the error if a memory cannot be mapped, for as long as it lives.
Owned<GstAllocator> make_mirror_allocator(gpu::Device& device, GstElement* owner);

/// A video pool that uses that allocator, however it is configured.
Owned<GstBufferPool> make_mirror_video_pool(gpu::Device& device, GstElement* owner);

struct MirroredBytes {
  gpu::SyncedBuffer* mirror;
  std::size_t offset;  ///< Of the buffer's first byte
};

/// Nothing unless the buffer is one memory of ours.
std::optional<MirroredBytes> mirror_of(GstBuffer* buffer);

/// A read-only memory over the same bytes as `lender`, which has a mirror_of() and which it keeps alive.
GstMemory* borrow_mirror(GstBuffer* lender);

}  // namespace hipcv::gst

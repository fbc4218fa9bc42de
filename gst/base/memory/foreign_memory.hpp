// Foreign memory is another plugin's GPU memory, with its own caps feature. Kernels use it where it is.
#pragma once

#include <optional>
#include <span>

#include "common/gpu/device.hpp"
#include "common/image/format.hpp"
#include "gst/base/object/handle.hpp"

namespace hipcv::gst {

/// With this flag, mapping foreign memory gives its address on the GPU.
inline constexpr int kMapDevice = GST_MAP_FLAG_LAST << 1;

struct ForeignKind {
  const char* feature;
  const char* memory_type;

  /// Blocks until the work that the memory's own plugin has queued on it is done.
  void (*wait_for)(GstMemory* memory);

  Result<Owned<GstBufferPool>> (*make_pool)(gpu::Device& device);

  /// If the plugin asks for a GstContext, these give its type, and make one that shares our GPU context.
  const char* context_type = nullptr;
  Result<GstContext*> (*make_context)(gpu::Device& device) = nullptr;
};

/// Returns the kinds of foreign memory that this build supports.
std::span<const ForeignKind> foreign_kinds();

/// Returns null if the features are ANY, or name no foreign memory.
const ForeignKind* foreign_kind_in(const GstCapsFeatures* features);

/// Returns whether these caps features name system memory, or a foreign kind that this build takes.
bool is_usable_memory(const GstCapsFeatures* features);

/// Takes caps for system memory, and appends the same caps in each foreign memory that has their formats.
Owned<GstCaps> with_foreign_memories(Owned<GstCaps> caps);

/// Returns the structures that have this kind of memory. A null kind means system memory.
Owned<GstCaps> only_in(const ForeignKind* kind, const GstCaps* caps);

/// Returns whether a pad's peer names this memory. A peer that takes ANY would not expect its strides.
bool peer_asks_for(GstPad* pad, const ForeignKind& kind);

struct ForeignBytes {
  const ForeignKind* kind;
  gpu::Device* device;
  std::uint8_t* start;
};

/// Returns all nulls unless the buffer is a single foreign memory, and an error if that is on no GPU that we
/// can use. This does not wait for queued work.
Result<ForeignBytes> foreign_bytes_of(GstBuffer* buffer, GstMapFlags access = GST_MAP_READ);

/// Returns the GPU that foreign_bytes_of() finds, or null.
gpu::Device* foreign_device_of(GstBuffer* buffer);

}  // namespace hipcv::gst

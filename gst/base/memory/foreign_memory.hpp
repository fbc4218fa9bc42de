// Other plugins' device memory, which has a caps feature of its own. Kernels read and write it where it is.
#pragma once

#include <optional>
#include <span>

#include "common/gpu/device.hpp"
#include "common/image/format.hpp"
#include "gst/base/object/handle.hpp"

namespace hipcv::gst {

/// With this flag, a map of any such memory gives its address on the device.
inline constexpr int kMapDevice = GST_MAP_FLAG_LAST << 1;

struct ForeignKind {
  const char* feature;
  const char* memory_type;

  /// Blocks until the work that its own plugin has queued on the memory is done.
  void (*wait_for)(GstMemory* memory);

  Result<Owned<GstBufferPool>> (*make_pool)(gpu::Device& device);

  /// Where its plugin would make a context for itself: the type that it asks for, and the one that we use.
  const char* context_type = nullptr;
  Result<GstContext*> (*make_context)(gpu::Device& device) = nullptr;
};

/// Those that this build has.
std::span<const ForeignKind> foreign_kinds();

/// Null for any other features, ANY among them.
const ForeignKind* foreign_kind_in(const GstCapsFeatures* features);

/// `caps` are for system memory. They are followed by the same in each foreign memory, as far as it has the
/// formats.
Owned<GstCaps> with_foreign_memories(Owned<GstCaps> caps);

/// The structures that have this kind of memory, or the system's for null.
Owned<GstCaps> only_in(const ForeignKind* kind, const GstCaps* caps);

/// Whether a pad's peer names this memory. One that takes ANY, as filesink does, would not expect its
/// strides.
bool peer_asks_for(GstPad* pad, const ForeignKind& kind);

struct ForeignBytes {
  const ForeignKind* kind;
  gpu::Device* device;
  std::uint8_t* start;
};

/// All null unless the buffer is one such memory, and an error if that is on no GPU that we can use. It waits
/// for no work.
Result<ForeignBytes> foreign_bytes_of(GstBuffer* buffer, GstMapFlags access = GST_MAP_READ);

/// The device of foreign_bytes_of(), or null.
gpu::Device* foreign_device_of(GstBuffer* buffer);

}  // namespace hipcv::gst

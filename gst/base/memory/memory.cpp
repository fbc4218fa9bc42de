#include "gst/base/memory/memory.hpp"

#include <gst/video/video.h>

#include <cstring>
#include <memory>

#include "common/gpu/interop.hpp"
#include "gst/base/object/element.hpp"

namespace hipcv::gst {
namespace {

constexpr const char* kMemoryType = "HipCvMemory";

struct Memory {
  GstMemory base;
  gpu::SyncedBuffer* synced;  ///< The memory owns this unless it has a parent or a lender
  GstBuffer* lender;
};

struct Allocator {
  GstAllocator base;
  gpu::Device* device;
  GWeakRef owner;  ///< This element reports a failed map, since the caller of the map may not
};

struct Pool {
  GstVideoBufferPool base;
  GstAllocator* allocator;
};

gpu::SyncedBuffer& synced_buffer_in(GstMemory* memory) { return *reinterpret_cast<Memory*>(memory)->synced; }

gpu::Access access_of(const GstMapInfo& info) {
  return (info.flags & GST_MAP_WRITE) != 0 ? gpu::Access::modify : gpu::Access::read;
}

GstMemory* allocate(GstAllocator* allocator, gsize size, GstAllocationParams* params) noexcept {
  const gsize total = params->prefix + size + params->padding;
  auto* memory = g_new0(Memory, 1);
  // GStreamer's pools do not expect null, so the storage is allocated later, when a failure can be reported.
  memory->synced =
      std::construct_at(g_new(gpu::SyncedBuffer, 1), *reinterpret_cast<Allocator*>(allocator)->device, total);
  // Both runtimes align allocations to at least 256 bytes. The bytes around the data are not zeroed.
  const auto flags = static_cast<GstMemoryFlags>(
      params->flags & ~(GST_MEMORY_FLAG_ZERO_PREFIXED | GST_MEMORY_FLAG_ZERO_PADDED));
  gst_memory_init(&memory->base, flags, allocator, nullptr, total, params->align, params->prefix, size);
  return &memory->base;
}

void free_memory(GstAllocator* /*allocator*/, GstMemory* memory) noexcept {
  if (GstBuffer* lender = reinterpret_cast<Memory*>(memory)->lender) {
    gst_buffer_unref(lender);
  } else if (memory->parent == nullptr) {
    std::destroy_at(&synced_buffer_in(memory));
    g_free(&synced_buffer_in(memory));
  }
  g_free(memory);
}

/// Returns null after a failure, which the allocator's owner posts.
std::uint8_t* begin_host_access(GstMemory* memory, gpu::Access access) noexcept {
  const auto with_owner = [&](const auto& post) {
    const Owned<GstElement> owner(
        static_cast<GstElement*>(g_weak_ref_get(&reinterpret_cast<Allocator*>(memory->allocator)->owner)));
    if (owner) post(Element::of(owner.get()));
  };
  try {
    const Result<std::uint8_t*> data = synced_buffer_in(memory).begin_host_access(access);
    if (data) return *data;
    GST_ERROR("%s", data.error().message.c_str());
    with_owner([&](const Element& owner) { owner.succeeded(data.error(), ErrorKind::resource); });
  } catch (const std::exception& exception) {
    with_owner([&](const Element& owner) { owner.report(exception); });
  }
  return nullptr;
}

gpointer map(GstMemory* memory, GstMapInfo* info, gsize /*size*/) noexcept {
  return begin_host_access(memory, access_of(*info));
}

void unmap(GstMemory* memory, GstMapInfo* info) noexcept {
  synced_buffer_in(memory).end_host_access(access_of(*info));
}

gsize size_from(const GstMemory* memory, gssize offset, gssize size) {
  return size >= 0 ? size : memory->size - std::min<gsize>(offset, memory->size);
}

GstMemory* share(GstMemory* memory, gssize offset, gssize size) noexcept {
  GstMemory* parent = memory->parent != nullptr ? memory->parent : memory;
  auto* part = g_new0(Memory, 1);
  part->synced = &synced_buffer_in(parent);
  gst_memory_init(&part->base,
                  static_cast<GstMemoryFlags>(GST_MINI_OBJECT_FLAGS(parent) | GST_MEMORY_FLAG_READONLY),
                  parent->allocator, parent, memory->maxsize, memory->align, memory->offset + offset,
                  size_from(memory, offset, size));
  return &part->base;
}

/// Copies into system memory, because copies are made for each frame and pinning memory takes milliseconds.
GstMemory* copy(GstMemory* memory, gssize offset, gssize size) noexcept {
  GstMapInfo source;
  if (!gst_memory_map(memory, &source, GST_MAP_READ)) return nullptr;
  const gsize bytes = size_from(memory, offset, size);
  gpointer data = g_memdup2(source.data + offset, bytes);
  gst_memory_unmap(memory, &source);
  return gst_memory_new_wrapped({}, data, bytes, 0, bytes, data, g_free);
}

/// Calls `work(synced, stream)` with an application's GPU stream. With none, it makes one and waits for it.
template <class Work>
Status try_on_stream(GstMemory* memory, guint64 handle, const Work& work) {
  if (memory == nullptr || !gst_memory_is_type(memory, kMemoryType)) return fail("the memory is not ours");
  gpu::SyncedBuffer& synced = synced_buffer_in(memory);
  void* native = GSIZE_TO_POINTER(handle);  // NOLINT(performance-no-int-to-ptr)
  const auto stream =
      handle != 0 ? gpu::borrow_stream(synced.device(), native) : synced.device().make_stream();
  HIPCV_TRY(stream);
  HIPCV_TRY(work(synced, **stream));
  return handle != 0 ? Status() : (*stream)->finish();
}

/// Calls try_on_stream() for a signal handler, which can only log an error.
template <class Work>
bool on_callers_stream(GstMemory* memory, guint64 handle, const Work& work) noexcept {
  try {
    const Status status = try_on_stream(memory, handle, work);
    if (status) return true;
    GST_ERROR("%s", status.error().message.c_str());
  } catch (const std::exception& exception) {
    GST_ERROR("%s", exception.what());
  }
  return false;
}

guint64 lend(GstAllocator* /*allocator*/, GstMemory* memory, guint64 stream) {
  guint64 address = 0;
  const auto begin = [&](gpu::SyncedBuffer& synced, gpu::Stream& reader) -> Status {
    const Result<std::uint8_t*> start = synced.begin_device_access(reader, gpu::Access::read);
    HIPCV_TRY(start);
    address = reinterpret_cast<std::uintptr_t>(*start + memory->offset);
    return {};
  };
  return on_callers_stream(memory, stream, begin) ? address : 0;
}

gboolean take_back(GstAllocator* /*allocator*/, GstMemory* memory, guint64 stream) noexcept {
  return on_callers_stream(memory, stream, [](gpu::SyncedBuffer& synced, gpu::Stream& reader) -> Status {
    HIPCV_TRY(synced.begin_device_access(reader, gpu::Access::read));  // It may never have been lent
    return synced.end_device_access(reader);
  });
}

gint device_id_of(GstAllocator* allocator) noexcept {
  return reinterpret_cast<Allocator*>(allocator)->device->id();
}

/// Adds the action signals that applications call, from any language. docs/gpu.md has their contract.
void add_signals(GType type) {
  constexpr auto kAction = static_cast<GSignalFlags>(G_SIGNAL_RUN_LAST | G_SIGNAL_ACTION);
  const GType memory = GST_TYPE_MEMORY | G_SIGNAL_TYPE_STATIC_SCOPE;
  g_signal_new_class_handler("device-pointer", type, kAction, G_CALLBACK(lend), nullptr, nullptr, nullptr,
                             G_TYPE_UINT64, 2, memory, G_TYPE_UINT64);
  g_signal_new_class_handler("device-release", type, kAction, G_CALLBACK(take_back), nullptr, nullptr,
                             nullptr, G_TYPE_BOOLEAN, 2, memory, G_TYPE_UINT64);
  g_signal_new_class_handler("device-id", type, kAction, G_CALLBACK(device_id_of), nullptr, nullptr, nullptr,
                             G_TYPE_INT, 0);
}

GType allocator_type() {
  constexpr auto kInitClass = [](gpointer klass, gpointer /*data*/) {
    GST_ALLOCATOR_CLASS(klass)->alloc = allocate;
    GST_ALLOCATOR_CLASS(klass)->free = free_memory;
    G_OBJECT_CLASS(klass)->finalize = [](GObject* object) {
      g_weak_ref_clear(&reinterpret_cast<Allocator*>(object)->owner);
      G_OBJECT_CLASS(g_type_class_peek(GST_TYPE_ALLOCATOR))->finalize(object);
    };
    add_signals(G_TYPE_FROM_CLASS(klass));
  };
  constexpr auto kInit = [](GTypeInstance* instance, gpointer /*klass*/) {
    GstAllocator* allocator = GST_ALLOCATOR(instance);
    allocator->mem_type = kMemoryType;
    allocator->mem_map_full = map;
    allocator->mem_unmap_full = unmap;
    allocator->mem_share = share;
    allocator->mem_copy = copy;
  };
  static const GType type =
      g_type_register_static_simple(GST_TYPE_ALLOCATOR, "GstHipCvAllocator", sizeof(GstAllocatorClass),
                                    kInitClass, sizeof(Allocator), kInit, {});
  return type;
}

GstBufferPoolClass* video_pool_class() {
  return GST_BUFFER_POOL_CLASS(g_type_class_peek(GST_TYPE_VIDEO_BUFFER_POOL));
}

gboolean configure(GstBufferPool* pool, GstStructure* config) noexcept {
  GstAllocationParams params;
  gst_buffer_pool_config_get_allocator(config, nullptr, &params);
  gst_buffer_pool_config_set_allocator(config, reinterpret_cast<Pool*>(pool)->allocator, &params);
  return video_pool_class()->set_config(pool, config);
}

/// A recycled frame is about to be overwritten, so mapping it must not download its old pixels. The map must
/// also not fail, since some sources would then push the frame unwritten, so it is tried here first.
GstFlowReturn acquire(GstBufferPool* pool, GstBuffer** buffer, GstBufferPoolAcquireParams* params) noexcept {
  const GstFlowReturn flow = video_pool_class()->acquire_buffer(pool, buffer, params);
  const auto bytes = flow == GST_FLOW_OK ? synced_bytes_of(*buffer) : std::nullopt;
  if (!bytes) return flow;
  if (begin_host_access(gst_buffer_peek_memory(*buffer, 0), gpu::Access::replace) == nullptr) {
    video_pool_class()->release_buffer(pool, std::exchange(*buffer, nullptr));
    return GST_FLOW_ERROR;
  }
  bytes->synced->end_host_access(gpu::Access::replace);
  bytes->synced->discard();
  return flow;
}

void finalize_pool(GObject* object) noexcept {
  gst_object_unref(reinterpret_cast<Pool*>(object)->allocator);
  G_OBJECT_CLASS(video_pool_class())->finalize(object);
}

GType pool_type() {
  constexpr auto kInitClass = [](gpointer klass, gpointer /*data*/) {
    G_OBJECT_CLASS(klass)->finalize = finalize_pool;
    GST_BUFFER_POOL_CLASS(klass)->set_config = configure;
    GST_BUFFER_POOL_CLASS(klass)->acquire_buffer = acquire;
  };
  static const GType type =
      g_type_register_static_simple(GST_TYPE_VIDEO_BUFFER_POOL, "GstHipCvBufferPool",
                                    sizeof(GstVideoBufferPoolClass), kInitClass, sizeof(Pool), nullptr, {});
  return type;
}

}  // namespace

Owned<GstAllocator> make_synced_allocator(gpu::Device& device, GstElement* owner) {
  auto* allocator = static_cast<Allocator*>(gst_object_ref_sink(g_object_new(allocator_type(), nullptr)));
  allocator->device = &device;
  g_weak_ref_init(&allocator->owner, owner);
  return Owned<GstAllocator>(&allocator->base);
}

Owned<GstBufferPool> make_synced_video_pool(gpu::Device& device, GstElement* owner) {
  auto* pool = static_cast<Pool*>(gst_object_ref_sink(g_object_new(pool_type(), nullptr)));
  pool->allocator = make_synced_allocator(device, owner).release();
  return Owned<GstBufferPool>(GST_BUFFER_POOL(pool));
}

std::optional<SyncedBytes> synced_bytes_of(GstBuffer* buffer) {
  if (gst_buffer_n_memory(buffer) != 1) return std::nullopt;
  GstMemory* memory = gst_buffer_peek_memory(buffer, 0);
  if (!gst_memory_is_type(memory, kMemoryType)) return std::nullopt;
  return SyncedBytes{&synced_buffer_in(memory), memory->offset};
}

GstMemory* borrow_synced_memory(GstBuffer* lender) {
  GstMemory* memory = gst_buffer_peek_memory(lender, 0);
  auto* view = g_new0(Memory, 1);
  view->synced = &synced_buffer_in(memory);
  view->lender = gst_buffer_ref(lender);
  gst_memory_init(&view->base, GST_MEMORY_FLAG_READONLY, memory->allocator, nullptr, memory->maxsize,
                  memory->align, memory->offset, memory->size);
  return &view->base;
}

}  // namespace hipcv::gst

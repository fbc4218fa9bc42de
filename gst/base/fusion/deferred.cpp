#include "gst/base/fusion/deferred.hpp"

#include "gst/base/object/element.hpp"

namespace hipcv::gst {
namespace {

constexpr const char* kDeferredMemoryType = "HipCvDeferredMemory";

struct DeferredMemory {
  GstMemory base;
  std::shared_ptr<DeferredFrame> frame;
};

DeferredFrame& deferred_frame_in(GstMemory* memory) {
  return *reinterpret_cast<DeferredMemory*>(memory)->frame;
}

/// After a failure the work is still pending, so the stream goes on, and only the caller's map fails.
gpointer map_deferred(GstMemory* memory, gsize /*size*/, GstMapFlags /*flags*/) noexcept {
  try {
    const Status status = deferred_frame_in(memory).compute();
    if (status) return deferred_frame_in(memory).data();
    GST_ERROR("%s", status.error().message.c_str());
  } catch (const std::exception& exception) {
    GST_ERROR("%s", exception.what());
  }
  return nullptr;
}

GstAllocator* deferred_allocator() {
  constexpr auto kInitClass = [](gpointer klass, gpointer /*data*/) {
    GST_ALLOCATOR_CLASS(klass)->free = [](GstAllocator* /*allocator*/, GstMemory* memory) {
      delete reinterpret_cast<DeferredMemory*>(memory);
    };
  };
  constexpr auto kInit = [](GTypeInstance* instance, gpointer /*klass*/) {
    GstAllocator* allocator = GST_ALLOCATOR(instance);
    allocator->mem_type = kDeferredMemoryType;
    allocator->mem_map = map_deferred;
    allocator->mem_unmap = [](GstMemory* /*memory*/) {};
    GST_OBJECT_FLAG_SET(allocator, guint{GST_ALLOCATOR_FLAG_CUSTOM_ALLOC} | GST_OBJECT_FLAG_MAY_BE_LEAKED);
  };
  static auto* const allocator = static_cast<GstAllocator*>(gst_object_ref_sink(g_object_new(
      g_type_register_static_simple(GST_TYPE_ALLOCATOR, "GstHipCvDeferredAllocator",
                                    sizeof(GstAllocatorClass), kInitClass, sizeof(GstAllocator), kInit, {}),
      nullptr)));
  return allocator;
}

GstMemory* host_memory_for(std::shared_ptr<DeferredFrame> frame, gsize size) {
  auto* memory = new DeferredMemory{{}, std::move(frame)};
  // A copy of the buffer then copies the pixels, and so never holds the source.
  gst_memory_init(&memory->base, GST_MEMORY_FLAG_NO_SHARE, deferred_allocator(), nullptr, size, 0, 0, size);
  return &memory->base;
}

/// On a GPU the memory is a view of the target's, so that it serves every use of our device memory.
GstMemory* device_memory_for(std::shared_ptr<DeferredFrame> frame, GstBuffer* target) {
  using Owner = std::shared_ptr<DeferredFrame>;
  if (const std::optional<SyncedBytes> bytes = synced_bytes_of(target)) bytes->synced->defer(frame);
  auto* owner = new Owner(std::move(frame));
  GstMemory* memory = borrow_synced_memory(target);
  GST_MEMORY_FLAG_UNSET(memory, GST_MEMORY_FLAG_READONLY);  // Nothing else uses the target.
  gst_mini_object_set_qdata(GST_MINI_OBJECT_CAST(memory), g_quark_from_static_string(kDeferredMemoryType),
                            owner, [](gpointer data) { delete static_cast<Owner*>(data); });
  return memory;
}

std::shared_ptr<DeferredFrame> deferred_frame_of(GstBuffer* buffer) {
  if (const std::optional<SyncedBytes> bytes = synced_bytes_of(buffer)) {
    return std::static_pointer_cast<DeferredFrame>(bytes->synced->pending_write());
  }
  GstMemory* memory = gst_buffer_n_memory(buffer) == 1 ? gst_buffer_peek_memory(buffer, 0) : nullptr;
  if (memory == nullptr || !gst_memory_is_type(memory, kDeferredMemoryType)) return nullptr;
  return reinterpret_cast<DeferredMemory*>(memory)->frame;
}

}  // namespace

std::optional<PendingWork> DeferredFrame::work_of(GstBuffer* buffer, const CapsInfo& info) {
  const std::shared_ptr<DeferredFrame> frame = deferred_frame_of(buffer);
  if (!frame) return std::nullopt;
  // A pad probe may have changed how the bytes are to be read.
  const Layout& layout = frame->target_->info.layout;
  if (gst_buffer_peek_memory(buffer, 0)->offset != 0 || !has_default_layout(buffer, info) ||
      layout.format != info.layout.format || layout.size() != info.layout.size()) {
    return std::nullopt;
  }
  const std::scoped_lock lock(frame->mutex_);
  return frame->work_;
}

Owned<GstBuffer> DeferredFrame::buffer_for(std::shared_ptr<DeferredFrame> frame) {
  const HeldFrame& target = *frame->target_;
  Owned<GstBuffer> buffer(gst_buffer_new());
  if (target.device != nullptr) {
    gst_buffer_append_memory(buffer.get(), device_memory_for(std::move(frame), target.buffer.get()));
    return buffer;
  }
  gst_buffer_append_memory(buffer.get(),
                           host_memory_for(std::move(frame), gst_buffer_get_size(target.buffer.get())));
  GstVideoInfo video = target.info.video;  // In GStreamer 1.22 the next call takes arrays that are not const.
  gst_buffer_add_video_meta_full(buffer.get(), GST_VIDEO_FRAME_FLAG_NONE, video.finfo->format, video.width,
                                 video.height, video.finfo->n_planes, video.offset, video.stride);
  return buffer;
}

Status DeferredFrame::compute() {
  const std::scoped_lock lock(mutex_);
  if (!work_) return {};
  HIPCV_TRY(runner_->run(*work_, {target_->buffer.get(), &target_->info}));
  work_.reset();
  return {};
}

}  // namespace hipcv::gst

#include "gst/base/fusion/deferred.hpp"

#include "common/fusion/fuse.hpp"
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

}  // namespace

Result<std::shared_ptr<const HeldFrame>> HeldFrame::map(Owned<GstBuffer> buffer, const CapsInfo& info,
                                                        GstMapFlags flags) {
  auto held = std::make_shared<HeldFrame>();
  held->buffer = std::move(buffer);
  HIPCV_TRY(held->frame.map(held->buffer.get(), info, flags));
  return std::shared_ptr<const HeldFrame>(std::move(held));
}

std::optional<PendingWork> DeferredFrame::work_of(GstBuffer* buffer, const CapsInfo& info) {
  GstMemory* memory = gst_buffer_n_memory(buffer) == 1 ? gst_buffer_peek_memory(buffer, 0) : nullptr;
  if (memory == nullptr || !gst_memory_is_type(memory, kDeferredMemoryType)) return std::nullopt;
  DeferredFrame& frame = deferred_frame_in(memory);
  // A pad probe may have changed how the bytes are to be read.
  if (memory->offset != 0 || !has_default_layout(buffer, info) ||
      frame.layout_.format != info.layout.format || frame.layout_.size() != info.layout.size()) {
    return std::nullopt;
  }
  const std::scoped_lock lock(frame.mutex_);
  return frame.work_;
}

GstMemory* DeferredFrame::memory_for(std::shared_ptr<DeferredFrame> frame) {
  const gsize size = gst_buffer_get_size(frame->target_->buffer.get());
  auto* memory = new DeferredMemory{{}, std::move(frame)};
  // A copy of the buffer then copies the pixels, and so never holds the source.
  gst_memory_init(&memory->base, GST_MEMORY_FLAG_NO_SHARE, deferred_allocator(), nullptr, size, 0, 0, size);
  return &memory->base;
}

Status DeferredFrame::compute() {
  const std::scoped_lock lock(mutex_);
  if (!work_) return {};
  const Frame& source = *work_->source->frame;
  HIPCV_TRY(fuse(work_->stages, source, {.threads = threads_})->run(source, *target_->frame));
  work_.reset();
  return {};
}

}  // namespace hipcv::gst

// Takes the place of gst/foreign_kinds.cpp: device memory of an imaginary plugin, which knows nothing of our
// streams and waits for none of them. Each map for the host counts as a download.
#include <gst/video/video.h>

#include <array>
#include <cstring>

#include "gst/base/memory/foreign_memory.hpp"
#include "tests/support/standin/faults.hpp"

namespace hipcv::gst {
namespace {

constexpr const char* kType = "StandinMemory";

struct StandinMemory {
  GstMemory base;
  gpu::Device* device;
  gpu::Memory bytes;
};

struct StandinPool {
  GstBufferPool base;
  gpu::Device* device;
  GstVideoInfo video;
};

gpointer map_standin(GstMemory* memory, GstMapInfo* info, gsize /*size*/) {
  const auto& self = *reinterpret_cast<StandinMemory*>(memory);
  const standin::Inside inside;
  static std::uint8_t ignored = 0;
  unsigned flags = 0;  // The device flag is outside the range of GstMapFlags, so it is not read as one.
  std::memcpy(&flags, &info->flags, sizeof(flags));
  if ((flags & kMapDevice) == 0 && !self.device->transfer_stream().download(&ignored, self.bytes.get(), 0)) {
    return nullptr;
  }
  return self.bytes.get();
}

GstAllocator* standin_allocator() {
  constexpr auto kInitClass = [](gpointer klass, gpointer /*data*/) {
    GST_ALLOCATOR_CLASS(klass)->free = [](GstAllocator* /*allocator*/, GstMemory* memory) {
      delete reinterpret_cast<StandinMemory*>(memory);
    };
  };
  static GstAllocator* const allocator = [&] {
    auto* made = GST_ALLOCATOR(gst_object_ref_sink(g_object_new(
        g_type_register_static_simple(GST_TYPE_ALLOCATOR, "StandinAllocator", sizeof(GstAllocatorClass),
                                      kInitClass, sizeof(GstAllocator), nullptr, {}),
        nullptr)));
    made->mem_type = kType;
    made->mem_map_full = map_standin;
    made->mem_unmap_full = [](GstMemory* /*memory*/, GstMapInfo* /*info*/) {};
    GST_OBJECT_FLAG_SET(made, GST_OBJECT_FLAG_MAY_BE_LEAKED);
    return made;
  }();
  return allocator;
}

/// Every plane has one stride, as CUDA's do.
gboolean configure_standin(GstBufferPool* pool, GstStructure* config) {
  GstVideoInfo& video = reinterpret_cast<StandinPool*>(pool)->video;
  GstCaps* caps = nullptr;
  guint least = 0;
  if (!gst_buffer_pool_config_get_params(config, &caps, nullptr, &least, nullptr) ||
      !gst_video_info_from_caps(&video, caps)) {
    return FALSE;
  }
  const int stride = GST_ROUND_UP_128(video.stride[0] + 1);
  video.size = 0;
  for (guint p = 0; p < video.finfo->n_planes; ++p) {
    video.stride[p] = stride;
    video.offset[p] = std::exchange(video.size, video.size + gsize{1} * stride * video.height);
  }
  gst_buffer_pool_config_set_params(config, caps, video.size, least, 0);
  return GST_BUFFER_POOL_CLASS(g_type_class_peek(GST_TYPE_BUFFER_POOL))->set_config(pool, config);
}

GstFlowReturn allocate_standin(GstBufferPool* pool, GstBuffer** buffer,
                               GstBufferPoolAcquireParams* /*params*/) {
  const standin::Inside inside;
  auto& [base, device, video] = *reinterpret_cast<StandinPool*>(pool);
  Result<gpu::Memory> bytes = device->allocate(video.size);
  if (!bytes) return GST_FLOW_ERROR;
  auto* memory = new StandinMemory{{}, device, std::move(*bytes)};
  gst_memory_init(&memory->base, {}, standin_allocator(), nullptr, video.size, 0, 0, video.size);
  *buffer = gst_buffer_new();
  gst_buffer_append_memory(*buffer, &memory->base);
  gst_buffer_add_video_meta_full(*buffer, GST_VIDEO_FRAME_FLAG_NONE, video.finfo->format, video.width,
                                 video.height, video.finfo->n_planes, video.offset, video.stride);
  return GST_FLOW_OK;
}

Result<Owned<GstBufferPool>> make_standin_pool(gpu::Device& device) {
  constexpr auto kInitClass = [](gpointer klass, gpointer /*data*/) {
    GST_BUFFER_POOL_CLASS(klass)->set_config = configure_standin;
    GST_BUFFER_POOL_CLASS(klass)->alloc_buffer = allocate_standin;
  };
  static const GType type =
      g_type_register_static_simple(GST_TYPE_BUFFER_POOL, "StandinPool", sizeof(GstBufferPoolClass),
                                    kInitClass, sizeof(StandinPool), nullptr, {});
  auto* pool = static_cast<StandinPool*>(gst_object_ref_sink(g_object_new(type, nullptr)));
  pool->device = &device;
  return Owned<GstBufferPool>(&pool->base);
}

}  // namespace

std::span<const ForeignKind> foreign_kinds() {
  static constexpr std::array kKinds{
      ForeignKind{"memory:StandinMemory", kType, [](GstMemory* /*memory*/) {}, make_standin_pool}};
  return kKinds;
}

}  // namespace hipcv::gst

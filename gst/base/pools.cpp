#include "gst/base/pools.hpp"

#include <gst/video/video.h>

#include "common/aligned_buffer.hpp"
#include "gst/base/memory.hpp"

namespace hipcv::gst {
namespace {

GstAllocationParams aligned_params() {
  GstAllocationParams params;
  gst_allocation_params_init(&params);
  params.align = kCacheLine - 1;
  return params;
}

struct PoolOffer {
  Owned<GstBufferPool> pool;
  guint bytes = 0;
  guint min_buffers = 0;
  guint max_buffers = 0;

  /// The first in a query, which may be null or have none.
  explicit PoolOffer(GstQuery* query) {
    if (query == nullptr || gst_query_get_n_allocation_pools(query) == 0) return;
    GstBufferPool* offered = nullptr;
    gst_query_parse_nth_allocation_pool(query, 0, &offered, &bytes, &min_buffers, &max_buffers);
    pool.reset(offered);
  }
};

bool configure(GstBufferPool* pool, GstCaps* caps, std::size_t bytes, guint min_buffers,
               GstAllocator* allocator) {
  GstStructure* config = gst_buffer_pool_get_config(pool);
  const GstAllocationParams params = aligned_params();
  gst_buffer_pool_config_set_params(config, caps, bytes, min_buffers, 0);
  gst_buffer_pool_config_set_allocator(config, allocator, &params);
  return gst_buffer_pool_set_config(pool, config) != FALSE;
}

}  // namespace

bool propose_pool(GstQuery* query, gpu::Device* device, GstQuery* downstream) {
  GstCaps* caps = nullptr;
  gboolean needs_pool = FALSE;
  gst_query_parse_allocation(query, &caps, &needs_pool);
  GstVideoInfo video;
  if (caps == nullptr || !gst_video_info_from_caps(&video, caps)) return false;

  Owned<GstBufferPool> pool;
  if (needs_pool) {
    pool = device != nullptr ? make_mirror_video_pool(*device)
                             : Owned<GstBufferPool>(gst_video_buffer_pool_new());
    if (!configure(pool.get(), caps, video.size, 0, nullptr)) return false;
  }
  const GstAllocationParams params = aligned_params();
  gst_query_add_allocation_pool(query, pool.get(), video.size, PoolOffer(downstream).min_buffers, 0);
  gst_query_add_allocation_param(query, nullptr, &params);
  gst_query_add_allocation_meta(query, GST_VIDEO_META_API_TYPE, nullptr);
  return true;
}

void OutputPools::decide(GstQuery* query, const Port& port) {
  reset();
  GstCaps* caps = nullptr;
  gst_query_parse_allocation(query, &caps, nullptr);
  caps_.reset(gst_caps_ref(caps));
  downstream_reads_video_meta_ =
      !port.is_tensor() && gst_query_find_allocation_meta(query, GST_VIDEO_META_API_TYPE, nullptr);

  PoolOffer offer(query);
  min_buffers_ = offer.min_buffers;
  if (!offer.pool || port.is_tensor()) {
    offer.pool.reset(port.is_tensor() ? gst_buffer_pool_new() : gst_video_buffer_pool_new());
    offer.bytes = 0;
  }
  const guint bytes = std::max(offer.bytes, static_cast<guint>(port.buffer_bytes()));
  if (downstream_reads_video_meta_ && !gst_buffer_pool_is_active(offer.pool.get())) {
    GstStructure* config = gst_buffer_pool_get_config(offer.pool.get());
    gst_buffer_pool_config_set_params(config, caps, bytes, offer.min_buffers, offer.max_buffers);
    gst_buffer_pool_config_add_option(config, GST_BUFFER_POOL_OPTION_VIDEO_META);
    gst_buffer_pool_set_config(offer.pool.get(), config);
  }
  if (gst_query_get_n_allocation_pools(query) == 0) gst_query_add_allocation_pool(query, nullptr, 0, 0, 0);
  gst_query_set_nth_allocation_pool(query, 0, offer.pool.get(), bytes, offer.min_buffers, offer.max_buffers);
  if (gst_query_get_n_allocation_params(query) == 0) {
    const GstAllocationParams params = aligned_params();
    gst_query_add_allocation_param(query, nullptr, &params);
  }
}

GstFlowReturn OutputPools::acquire(GstBaseTransform* base, const Port& port, gpu::Device* device,
                                   GstBuffer** buffer) {
  if (device != nullptr && device != device_) {
    if (device_pool_) gst_buffer_pool_set_active(device_pool_.get(), FALSE);
    device_ = device;
    device_pool_.reset(gst_buffer_pool_new());
    configure(device_pool_.get(), caps_.get(), port.buffer_bytes(), min_buffers_,
              make_mirror_allocator(*device).get());
  }
  const Owned<GstBufferPool> negotiated(gst_base_transform_get_buffer_pool(base));
  GstBufferPool* pool = device != nullptr ? device_pool_.get() : negotiated.get();
  if (pool == nullptr) return GST_FLOW_NOT_NEGOTIATED;
  if (!gst_buffer_pool_is_active(pool) && !gst_buffer_pool_set_active(pool, TRUE)) return GST_FLOW_ERROR;
  return gst_buffer_pool_acquire_buffer(pool, buffer, nullptr);
}

void OutputPools::reset() {
  if (device_pool_) gst_buffer_pool_set_active(device_pool_.get(), FALSE);
  device_pool_.reset();
  device_ = nullptr;
}

}  // namespace hipcv::gst

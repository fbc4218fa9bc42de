#include "gst/base/memory/pools.hpp"

#include <gst/video/video.h>

#include "common/exec/aligned_buffer.hpp"
#include "gst/base/memory/memory.hpp"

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

  /// The query may be null, or may offer no pool.
  explicit PoolOffer(GstQuery* query, guint index = 0) {
    if (query == nullptr || gst_query_get_n_allocation_pools(query) == 0) return;
    GstBufferPool* offered = nullptr;
    gst_query_parse_nth_allocation_pool(query, index, &offered, &bytes, &min_buffers, &max_buffers);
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

bool propose_pool(GstElement* owner, GstQuery* query, gpu::Device* device, guint kept) {
  GstCaps* caps = nullptr;
  gboolean needs_pool = FALSE;
  gst_query_parse_allocation(query, &caps, &needs_pool);
  GstVideoInfo video;
  if (caps == nullptr || !gst_video_info_from_caps(&video, caps)) return false;

  Owned<GstBufferPool> pool;
  if (needs_pool && foreign_kind_in(gst_caps_get_features(caps, 0)) == nullptr) {
    pool = device != nullptr ? make_synced_video_pool(*device, owner)
                             : Owned<GstBufferPool>(gst_video_buffer_pool_new());
    if (!configure(pool.get(), caps, video.size, 0, nullptr)) return false;
  }
  const GstAllocationParams params = aligned_params();
  gst_query_add_allocation_pool(query, pool.get(), video.size, kept, 0);
  gst_query_add_allocation_param(query, nullptr, &params);
  gst_query_add_allocation_meta(query, GST_VIDEO_META_API_TYPE, nullptr);
  return true;
}

guint buffers_wanted(GstQuery* answer) { return PoolOffer(answer).min_buffers; }

void raise_buffers_wanted(GstQuery* answer, guint more) {
  if (gst_query_get_n_allocation_pools(answer) == 0) {
    GstCaps* caps = nullptr;
    gst_query_parse_allocation(answer, &caps, nullptr);
    GstVideoInfo video;
    if (caps == nullptr || !gst_video_info_from_caps(&video, caps)) return;
    gst_query_add_allocation_pool(answer, nullptr, video.size, 0, 0);
  }
  for (guint i = 0; i < gst_query_get_n_allocation_pools(answer); ++i) {
    const PoolOffer offer(answer, i);
    const guint least = offer.min_buffers + more;
    gst_query_set_nth_allocation_pool(answer, i, offer.pool.get(), offer.bytes, least,
                                      offer.max_buffers == 0 ? 0 : std::max(offer.max_buffers, least));
  }
}

void OutputPools::take_answer(GstQuery* query, const CapsInfo& info) {
  reset();
  GstCaps* caps = nullptr;
  gst_query_parse_allocation(query, &caps, nullptr);
  caps_.reset(gst_caps_ref(caps));
  bytes_ = info.buffer_bytes();
  min_buffers_ = buffers_wanted(query);
  memory_ = info.memory;
  is_written_by_host_ = info.needs_row_functions;
  offered_ = memory_ != nullptr ? PoolOffer(query).pool : nullptr;
  downstream_reads_video_meta_ =
      !info.is_tensor() && gst_query_find_allocation_meta(query, GST_VIDEO_META_API_TYPE, nullptr);
}

void OutputPools::ask_downstream(GstPad* source, GstCaps* caps, const CapsInfo& info) {
  const Owned<GstQuery> query(gst_query_new_allocation(caps, info.memory != nullptr));
  gst_pad_peer_query(source, query.get());
  take_answer(query.get(), info);
}

void OutputPools::decide(GstQuery* query, const CapsInfo& info) {
  take_answer(query, info);
  if (memory_ != nullptr) {  // make_foreign_pool() sets up the pool later
    while (gst_query_get_n_allocation_pools(query) != 0) gst_query_remove_nth_allocation_pool(query, 0);
    return;
  }
  GstCaps* caps = caps_.get();
  PoolOffer offer(query);
  if (!offer.pool || info.is_tensor()) {
    offer.pool.reset(info.is_tensor() ? gst_buffer_pool_new() : gst_video_buffer_pool_new());
    offer.bytes = 0;
  }
  const guint bytes = std::max(offer.bytes, static_cast<guint>(info.buffer_bytes()));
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

/// Downstream's own pool is best, because an encoder copies frames from any other context through the host.
Status OutputPools::make_foreign_pool(gpu::Device* device) {
  const auto set_up = [&](GstBufferPool* pool) {
    GstStructure* config = gst_buffer_pool_get_config(pool);
    gst_buffer_pool_config_set_params(config, caps_.get(), bytes_, min_buffers_, 0);
    gst_buffer_pool_config_add_option(config, GST_BUFFER_POOL_OPTION_VIDEO_META);
    return gst_buffer_pool_set_config(pool, config) && gst_buffer_pool_set_active(pool, TRUE);
  };
  if (offered_ && !gst_buffer_pool_is_active(offered_.get()) && set_up(offered_.get())) {
    GstBuffer* sample = nullptr;
    gst_buffer_pool_acquire_buffer(offered_.get(), &sample, nullptr);
    const auto bytes = sample != nullptr ? foreign_bytes_of(Owned<GstBuffer>(sample).get()) : ForeignBytes{};
    own_pool_ = std::move(offered_);
    if (bytes && bytes->kind == memory_ && (device == nullptr || bytes->device == device)) return {};
    drop_own_pool();
  }
  const Result<gpu::Device*> place = device != nullptr ? device : gpu::open_device(0);
  Result<Owned<GstBufferPool>> pool = place ? memory_->make_pool(**place) : place.error();
  if (!pool) return fail("the output cannot be ", memory_->feature, ": ", pool.error().message);
  if (!*pool || !set_up(pool->get())) {
    return fail("no pool of ", memory_->feature, " could be had for the output");
  }
  own_pool_ = std::move(*pool);
  return {};
}

GstFlowReturn OutputPools::acquire(const Element& element, GstBufferPool* negotiated, gpu::Device* device,
                                   Owned<GstBuffer>& buffer) {
  if (!caps_) return GST_FLOW_NOT_NEGOTIATED;
  if (is_written_by_host_) device = nullptr;
  const bool uses_own = device != nullptr || negotiated == nullptr || memory_ != nullptr;
  if (uses_own && (!own_pool_ || device != device_)) {
    drop_own_pool();
    device_ = device;
    if (memory_ == nullptr) {
      own_pool_.reset(gst_buffer_pool_new());
      configure(own_pool_.get(), caps_.get(), bytes_, min_buffers_,
                device != nullptr ? make_synced_allocator(*device, element.element()).get() : nullptr);
    } else if (!element.succeeded(make_foreign_pool(device), ErrorKind::resource)) {
      return GST_FLOW_ERROR;
    }
  }
  GstBufferPool* pool = uses_own ? own_pool_.get() : negotiated;
  GstBuffer* acquired = nullptr;
  const GstFlowReturn flow = gst_buffer_pool_is_active(pool) || gst_buffer_pool_set_active(pool, TRUE)
                                 ? gst_buffer_pool_acquire_buffer(pool, &acquired, nullptr)
                                 : GST_FLOW_ERROR;
  buffer.reset(acquired);
  if (flow == GST_FLOW_ERROR) {
    element.succeeded(fail("no buffer could be had for the output"), ErrorKind::resource);
  }
  return flow;
}

void OutputPools::reset() {
  offered_.reset();
  drop_own_pool();
}

void OutputPools::drop_own_pool() {
  if (own_pool_) gst_buffer_pool_set_active(own_pool_.get(), FALSE);
  own_pool_.reset();
}

}  // namespace hipcv::gst

#include "gst/base/fusion/fusion.hpp"

#include <gst/base/gstbasetransform.h>

#include <algorithm>

#include "common/fusion/fuse.hpp"
#include "gst/base/object/upstream.hpp"

namespace hipcv::gst {
namespace {

/// Returns the pad that gets the buffers of `source`, through bins and capsfilters, or null.
Owned<GstPad> sink_after(GstPad* source) {
  Owned<GstPad> sink(gst_pad_get_peer(source));
  if (!sink || (!GST_IS_PROXY_PAD(sink.get()) && !is_pad_of(sink.get(), "capsfilter"))) return sink;
  const Owned<GstPad> next(gst_pad_get_single_internal_link(sink.get()));
  return next ? sink_after(next.get()) : nullptr;
}

/// Returns why an element in this role cannot join a chain, or null. `is_next` says which of two it is.
const char* obstacle_in(ChainRole role, bool is_next) {
  switch (role) {
    case ChainRole::stopped: return "it has no caps yet";
    case ChainRole::turned_off: return is_next ? "it has fuse=false" : "this element has fuse=false";
    case ChainRole::on_gpu: return is_next ? "it runs on a GPU" : "this element runs on a GPU";
    case ChainRole::needs_own_frames: return "the format or the kind of memory needs whole frames";
    case ChainRole::has_no_stages:
      return is_next ? "its work depends on metas, fields, alpha or a whole frame's pixels"
                     : "this element's work depends on metas, fields, alpha or a whole frame's pixels";
    default: return nullptr;
  }
}

}  // namespace

void Fusion::publish(ChainRole role, int threads) {
  role_ = role;
  threads_ = threads;
}

const char* Fusion::obstacle_to(const Fusion* next) const {
  if (next == nullptr) return "it is not a hipcv filter";
  if (const char* own = obstacle_in(role_, false)) return own;
  if (const char* other = obstacle_in(next->role_, true)) return other;
  return next->threads_ != threads_ ? "their n-threads differ" : nullptr;
}

bool Fusion::should_defer(GstPad* source) {
  Owned<GstElement> next;
  const Fusion* fusion = nullptr;
  do {
    const Owned<GstPad> sink = sink_after(next ? GST_BASE_TRANSFORM_SRC_PAD(next.get()) : source);
    next.reset(sink ? gst_pad_get_parent_element(sink.get()) : nullptr);
    const Element* ours = Element::find(next.get());
    fusion = ours != nullptr ? ours->fusion() : nullptr;
  } while (fusion != nullptr && fusion->role_ == ChainRole::passes_through);

  const char* obstacle = obstacle_to(fusion);
  if (const std::pair<const GstElement*, const char*> now(next.get(), obstacle);
      std::exchange(logged_, now) != now) {
    if (obstacle == nullptr) {
      GST_INFO_OBJECT(element_.element(), "fused with %" GST_PTR_FORMAT, next.get());
    } else {
      GST_INFO_OBJECT(element_.element(), "not fused with %" GST_PTR_FORMAT ": %s", next.get(), obstacle);
    }
  }
  return obstacle == nullptr;
}

Result<Owned<GstBuffer>> Fusion::defer(PendingWork work, Owned<GstBuffer> target, const CapsInfo& info) {
  const auto held = HeldFrame::map(std::move(target), info, GST_MAP_READWRITE);
  HIPCV_TRY(held);
  auto frame = std::make_shared<DeferredFrame>(std::move(work), *held, info.layout, threads_);
  last_deferred_ = frame;
  Owned<GstBuffer> buffer(gst_buffer_new());
  gst_buffer_append_memory(buffer.get(), DeferredFrame::memory_for(std::move(frame)));
  GstVideoInfo video = info.video;  // In GStreamer 1.22 the next call takes arrays that are not const.
  gst_buffer_add_video_meta_full(buffer.get(), GST_VIDEO_FRAME_FLAG_NONE, video.finfo->format, video.width,
                                 video.height, video.finfo->n_planes, video.offset, video.stride);
  return buffer;
}

Status Fusion::compute_kept_frame() {
  const std::shared_ptr<DeferredFrame> kept = std::exchange(last_deferred_, {}).lock();
  return kept ? kept->compute() : Status();
}

Status Fusion::run(const PendingWork& work, GstBuffer* output, const CapsInfo& info) {
  const Frame& source = *work.source->frame;
  if (!std::ranges::equal(work.stages, fused_stages_, {}, &ListedStage::stage, &ListedStage::stage)) {
    fused_stages_.clear();
    fused_kernel_ = fuse(work.stages, source, {.threads = threads_});
    fused_stages_ = work.stages;
  }
  HostFrame out;
  HIPCV_TRY(out.map(output, info, GST_MAP_WRITE));
  return fused_kernel_->run(source, *out);
}

void Fusion::reset() {
  role_ = ChainRole::stopped;
  last_deferred_.reset();
  fused_stages_.clear();
  fused_kernel_.reset();
  logged_ = {};
}

}  // namespace hipcv::gst

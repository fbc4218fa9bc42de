#include "gst/base/fusion/fusion.hpp"

#include <gst/base/gstbasetransform.h>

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
    case ChainRole::ends_chain: return is_next ? nullptr : "it takes another plugin's GPU memory";
    case ChainRole::needs_own_frames: return "the format or the kind of memory needs whole frames";
    case ChainRole::has_no_stages:
      return is_next ? "its work depends on metas, fields, alpha or a whole frame's pixels"
                     : "this element's work depends on metas, fields, alpha or a whole frame's pixels";
    case ChainRole::has_no_gpu_stages: return "a conversion of light is not fused on a GPU";
    default: return nullptr;
  }
}

}  // namespace

void Fusion::publish(ChainRole role, ChainPlace place) {
  role_ = role;
  device_id_ = place.device_id;
  threads_ = place.threads;
}

const char* Fusion::obstacle_to(const Fusion* next, const gpu::Device* device) const {
  if (next == nullptr) return "it is not a hipcv filter";
  if (const char* own = obstacle_in(role_, false)) return own;
  if (const char* other = obstacle_in(next->role_, true)) return other;
  const int here = device != nullptr ? device->id() : ChainPlace::kHost;
  if (const int there = next->device_id_; there != here && there != ChainPlace::kWhereTheFrameIs) {
    return "it runs on another back end or GPU";
  }
  return device == nullptr && next->threads_ != threads_ ? "their n-threads differ" : nullptr;
}

bool Fusion::should_defer(GstPad* source, const gpu::Device* device) {
  if (const char* own = obstacle_in(role_, false); own != nullptr && own == logged_.second) return false;
  Owned<GstElement> next;
  const Fusion* fusion = nullptr;
  do {
    const Owned<GstPad> sink = sink_after(next ? GST_BASE_TRANSFORM_SRC_PAD(next.get()) : source);
    next.reset(sink ? gst_pad_get_parent_element(sink.get()) : nullptr);
    const Element* ours = Element::find(next.get());
    fusion = ours != nullptr ? ours->fusion() : nullptr;
  } while (fusion != nullptr && fusion->role_ == ChainRole::passes_through);

  const char* obstacle = obstacle_to(fusion, device);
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

const std::shared_ptr<ChainRunner>& Fusion::runner() {
  if (!runner_) runner_ = std::make_shared<ChainRunner>();
  return runner_;
}

Result<Owned<GstBuffer>> Fusion::defer(PendingWork work, Owned<GstBuffer> target, const CapsInfo& info) {
  const auto held = HeldFrame::hold(std::move(target), info, work.source->device, GST_MAP_READWRITE);
  HIPCV_TRY(held);
  auto frame = std::make_shared<DeferredFrame>(std::move(work), *held, runner());
  last_deferred_ = frame;
  return DeferredFrame::buffer_for(std::move(frame));
}

Status Fusion::compute_kept_frame() {
  const std::shared_ptr<DeferredFrame> kept = std::exchange(last_deferred_, {}).lock();
  return kept ? kept->compute() : Status();
}

Status Fusion::run(const PendingWork& work, GstBuffer* output, const CapsInfo& info) {
  return runner()->run(work, {output, &info});
}

void Fusion::reset() {
  role_ = ChainRole::stopped;
  last_deferred_.reset();
  runner_.reset();
  logged_ = {};
}

}  // namespace hipcv::gst

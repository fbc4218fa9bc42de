// One element's part in running neighbouring elements as a single chain. An element defers its work if the
// next one can take it, and the last of them runs it all. No queue or tee lies between them, so the work
// stays on its thread and is done once.
#pragma once

#include <atomic>
#include <string>

#include "gst/base/fusion/deferred.hpp"
#include "gst/base/object/element.hpp"

namespace hipcv::gst {

/// What an element can do in a chain, as of its latest plan or frame.
enum class ChainRole : std::uint8_t {
  stopped,
  turned_off,
  on_gpu,
  needs_own_frames,  ///< Its frames are in foreign memory, or need GStreamer's row functions
  has_no_stages,
  passes_through,
  has_stages,
};

class Fusion {
 public:
  explicit Fusion(Element& element) : element_(element) {}

  /// Tells the elements upstream what this one can do. They may ask from any thread.
  void publish(ChainRole role, int threads);
  bool has_stages() const { return role_ == ChainRole::has_stages; }

  /// Returns whether to leave this frame's work to the element after `source`. It logs each change of answer.
  bool should_defer(GstPad* source);

  /// Returns a buffer whose pixels are what `work` will put in `target`. It has no times or metas.
  Result<Owned<GstBuffer>> defer(PendingWork work, Owned<GstBuffer> target, const CapsInfo& info);

  /// Computes the last deferred frame if anybody still holds it, such as a pad probe. Otherwise it would hold
  /// its source, which upstream's pool may be waiting for. Call this after the push, whatever that returned.
  Status compute_kept_frame();

  /// Does `work`, of which this element's stages are the last.
  Status run(const PendingWork& work, GstBuffer* output, const CapsInfo& info);

  void reset();

 private:
  const char* obstacle_to(const Fusion* next) const;

  Element& element_;
  std::atomic<ChainRole> role_ = ChainRole::stopped;
  std::atomic<int> threads_ = 0;

  // The rest belong to the streaming thread.
  std::weak_ptr<DeferredFrame> last_deferred_;
  StageList fused_stages_;
  SharedKernel fused_kernel_;
  std::pair<const GstElement*, const char*>
      logged_;  ///< The next element, and the obstacle to fusing with it
};

}  // namespace hipcv::gst

// One element's part in running neighbouring elements as a single chain. An element defers its work if the
// next one can take it, and the last of them runs it all. No queue or tee lies between them, so the work
// stays on its thread and is done once.
#pragma once

#include <atomic>

#include "gst/base/fusion/deferred.hpp"
#include "gst/base/object/element.hpp"

namespace hipcv::gst {

/// What an element can do in a chain, as of its latest plan or frame.
enum class ChainRole : std::uint8_t {
  stopped,
  turned_off,
  needs_own_frames,  ///< Its frames are in foreign memory, or need GStreamer's row functions
  has_no_stages,
  has_no_gpu_stages,
  passes_through,
  has_stages,
  ends_chain,  ///< It has stages, but its output is in another plugin's GPU memory
};

/// Where an element's kernels run.
struct ChainPlace {
  static constexpr int kHost = -1;
  static constexpr int kWhereTheFrameIs = -2;

  int device_id = kWhereTheFrameIs;
  int threads = 0;
};

class Fusion {
 public:
  explicit Fusion(Element& element) : element_(element) {}

  /// Tells the elements upstream what this one can do. They may ask from any thread.
  void publish(ChainRole role, ChainPlace place);

  /// Returns whether to leave this frame's work to the element after `source`. It logs each change of answer.
  /// The frame is on `device`, or on the host if that is null.
  bool should_defer(GstPad* source, const gpu::Device* device);

  /// Returns a buffer whose pixels are what `work` will put in `target`. It has no times or metas.
  Result<Owned<GstBuffer>> defer(PendingWork work, Owned<GstBuffer> target, const CapsInfo& info);

  /// Computes the last deferred frame if anybody still holds it, such as a pad probe. Otherwise it would hold
  /// its source, which upstream's pool may be waiting for. Call this after the push, whatever that returned.
  Status compute_kept_frame();

  /// Does `work`, of which this element's stages are the last.
  Status run(const PendingWork& work, GstBuffer* output, const CapsInfo& info);

  void reset();

 private:
  const char* obstacle_to(const Fusion* next, const gpu::Device* device) const;
  const std::shared_ptr<ChainRunner>& runner();

  Element& element_;
  std::atomic<ChainRole> role_ = ChainRole::stopped;
  std::atomic<int> device_id_ = ChainPlace::kWhereTheFrameIs;
  std::atomic<int> threads_ = 0;

  // The rest belong to the streaming thread.
  std::weak_ptr<DeferredFrame> last_deferred_;
  std::shared_ptr<ChainRunner> runner_;
  /// The log last gave this next element, and this obstacle to fusing with it.
  std::pair<const GstElement*, const char*> logged_;
};

}  // namespace hipcv::gst

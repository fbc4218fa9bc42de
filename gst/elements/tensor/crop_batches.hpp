// Packs frames, or the detections on them, into batched tensors.
#pragma once

#include <deque>
#include <tuple>

#include "gst/base/exec/frame_path.hpp"
#include "kernels/geometry/tensor/tensor.hpp"

namespace hipcv::gst {

struct BatchSettings : tensor::Params {
  std::string roi_label;  ///< If this is empty, whole frames are used
  int max_batch = 16;
  double margin = 0;
};

/// A queue of crops, and the kernel that puts them into batches.
class CropBatches final : private Processor {
 public:
  /// Queues the whole frame, or each selected detection that has a pixel in it. The frame's buffer and caps
  /// must last until its crops are in batches, or clear() is called.
  void add(const BatchSettings& settings, const PadBuffer& frame, Element& element);

  /// Moves as many crops as fit into `batch`, and lists them in its HipCvBatchMeta.
  GstFlowReturn fill(const BatchSettings& settings, int threads, FramePath& path, const PadBuffer& batch);

  bool empty() const { return waiting_.empty(); }
  void clear() { waiting_.clear(); }

  /// Frees the kernel. Call this before the FramePath is reset.
  void drop_kernel() { kernel_.reset(); }

 private:
  struct Crop {
    PadBuffer frame;
    Rect window;
    int index = -1;
    int region_id = -1;
    const char* label = nullptr;  ///< This is null for a whole frame
    std::optional<std::int64_t> track{};
  };

  static GstStructure* slot_for(const Crop& crop, const Rect& placement);
  Status run(std::span<const Frame> in, const Frame& out) override { return kernel_->run(in, out, cutouts_); }

  std::deque<Crop> waiting_;
  std::vector<resample::Cutout> cutouts_;  ///< The slots of the batch that is being filled
  std::shared_ptr<const resample::Batch> kernel_;
  std::tuple<Layout, gpu::Stream*, int> planned_for_;  ///< The kernel's output, stream and thread count
};

}  // namespace hipcv::gst

// Frames, or the detections on them, that wait for a place in a batched tensor.
#pragma once

#include <deque>
#include <string>

#include "gst/base/exec/runner.hpp"
#include "gst/base/object/element.hpp"
#include "kernels/geometry/tensor/tensor.hpp"

namespace hipcv::gst {

struct BatchSettings : tensor::Params {
  std::string roi_label;  ///< Empty for whole frames
  int max_batch = 16;
  double margin = 0;
};

class Crops {
 public:
  /// The frame's buffer and port must last until its crops are in batches, or clear() is called.
  /// A detection that has no pixel in the frame gives none.
  void add(const BatchSettings& settings, const Operand& frame, Element& element);

  /// Moves as many as fit into `batch`, and says what they are in its HipCvBatchMeta. `kernel` is a
  /// resample::Batch.
  Status fill(const BatchSettings& settings, Kernel& kernel, DeviceRunner* runner, const Operand& batch);

  bool empty() const { return waiting_.empty(); }
  void clear() { waiting_.clear(); }

 private:
  struct Crop {
    Operand frame;
    Rect window;
    int index = -1;
    int region_id = -1;
    const char* label = nullptr;  ///< Null for a whole frame
    std::optional<std::int64_t> track{};
  };

  static GstStructure* slot_for(const Crop& crop, const Rect& placement);

  std::deque<Crop> waiting_;
};

}  // namespace hipcv::gst

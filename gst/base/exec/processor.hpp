// A processor joins a planned kernel, which never changes, to the data of the current frame.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "common/exec/kernel.hpp"
#include "gst/base/caps/caps.hpp"
#include "gst/base/object/element.hpp"

namespace hipcv::gst {

/// A buffer, and the caps of the pad that it is on.
struct PadBuffer {
  GstBuffer* buffer = nullptr;  ///< Null if the pad has no frame
  const CapsInfo* info = nullptr;
  std::uint64_t serial = 0;  ///< A number from next_serial() if the frame may be used again, or else 0
  int pad_index = 0;
};

/// Returns a number that is not 0 and that it has not returned before.
std::uint64_t next_serial();

/// What a kernel does to one frame. In every case, the kernel must also be able to fill a separate output.
enum class Effect : std::uint8_t {
  none,       ///< The kernel would change nothing, and need not run
  read_only,  ///< The kernel reads the frame and changes no pixel
  in_place,   ///< The kernel can write its output over the first input
  new_frame,  ///< The kernel needs a separate output
};

/// What a processor is told about the current frame.
struct FrameContext {
  Element& element;
  const Settings& settings;  ///< These may be newer than the processor: see KernelSettings::reuses_kernels()
  std::span<const PadBuffer> inputs;

  GstBuffer* buffer() const { return inputs[0].buffer; }
  const Layout& layout() const { return inputs[0].info->layout; }
};

/// FramePath calls these three functions, in this order, on the streaming thread.
class Processor {
 public:
  virtual ~Processor() = default;

  /// Works out the kernel's data for this frame, from the settings and the frame's metas.
  virtual Effect begin(const FrameContext& /*frame*/) { return Effect::new_frame; }

  /// Runs the kernel with that data. The frames are in the memory of the kernel's executor.
  virtual Status run(std::span<const Frame> in, const Frame& out) = 0;

  /// Adds metas to the output after the kernel has run or been queued. Its pixels may not be writable.
  virtual void end(const FrameContext& /*frame*/, GstBuffer* /*output*/) {}

  /// Returns the stages that do the same work on every frame, or null. A chain runs those in place of run(),
  /// and does not call end().
  /// Only a processor for the host has any. With `for_gpu`, there are none unless a GPU can run them all.
  const StageList* stages(bool for_gpu);

  /// Returns false if the processor for the host has no stages either.
  virtual bool may_have_stages() const { return false; }

 private:
  virtual StageList make_stages() const { return {}; }

  std::optional<StageList> stages_;
  std::optional<bool> stages_run_on_gpu_;
};

using PlannedProcessor = Result<std::unique_ptr<Processor>>;

/// The base of a processor whose kernel takes `Data` with each frame.
template <class... Data>
struct ProcessorWith : Processor {
  std::shared_ptr<const KernelWith<Data...>> kernel;
};

/// Makes a `Derived` from `arguments` and gives it the kernel, or passes on the error from planning.
template <class Derived, class SharedKernelType, class... Arguments>
PlannedProcessor make_processor(const Result<SharedKernelType>& kernel, const Arguments&... arguments) {
  HIPCV_TRY(kernel);
  auto processor = std::make_unique<Derived>(arguments...);
  processor->kernel = *kernel;
  return std::unique_ptr<Processor>(std::move(processor));
}

/// Makes the processor for a kernel that takes no data and fills a new frame.
PlannedProcessor make_processor(const Planned& kernel);

/// Keeps a processor for each GPU stream (null for the host) and each set of input layouts. An element can
/// need several: frames may come from the host or a GPU, and in mixed mode with or without fields.
class ProcessorCache {
 public:
  /// Returns null if there is no such processor.
  Processor* find(const gpu::Stream* stream, std::span<const Layout> inputs) const;

  /// Keeps a processor, or passes on its error. Processors for other formats or sizes are dropped.
  Result<Processor*> add(const gpu::Stream* stream, std::span<const Layout> inputs, PlannedProcessor planned);

  void clear() { entries_.clear(); }

 private:
  struct Entry {
    const gpu::Stream* stream;
    std::vector<Layout> inputs;
    std::unique_ptr<Processor> processor;
  };

  std::vector<Entry> entries_;
};

}  // namespace hipcv::gst

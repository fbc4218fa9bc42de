#include "gst/base/exec/row_bridge.hpp"

#include "gst/base/memory/row_functions.hpp"

namespace hipcv::gst {
namespace {

bool needs_rows(const PadBuffer& frame) { return frame.buffer != nullptr && frame.info->needs_row_functions; }

}  // namespace

bool RowBridge::is_needed(const KernelJob& job) {
  return needs_rows(job.output) || std::ranges::any_of(job.inputs, needs_rows);
}

RowBridge::PlanarCopy& RowBridge::copy_for(int key, const Layout& layout, DeviceRunner* runner) {
  PlanarCopy& copy = copies_[key];
  gpu::Device* device = runner != nullptr ? &runner->stream().device() : nullptr;
  if (copy.buffer && copy.info.layout == layout && copy.device == device) return copy;
  const Owned<GstAllocator> allocator = device != nullptr ? make_synced_allocator(*device, owner_) : nullptr;
  copy = {Owned<GstBuffer>(gst_buffer_new_allocate(allocator.get(), dense_bytes(layout), nullptr)),
          {layout},
          device};
  return copy;
}

Result<PadBuffer> RowBridge::unpack(const PadBuffer& input, DeviceRunner* runner, const Driver& driver) {
  if (!needs_rows(input)) return input;
  PlanarCopy& copy = copy_for(input.pad_index, input.info->layout, runner);
  if (input.serial == 0 || input.serial != copy.serial) {
    HostFrame frame;
    HIPCV_TRY(frame.map(copy.buffer.get(), copy.info, GST_MAP_WRITE));
    HIPCV_TRY(unpack_rows(input.buffer, *input.info, *frame, driver));
    copy.serial = input.serial;
  }
  return PadBuffer{copy.buffer.get(), &copy.info, input.serial, input.pad_index};
}

Status RowBridge::run(const KernelJob& job, GstElement* owner, DeviceRunner* runner, int threads) {
  owner_ = owner;
  if (!driver_ || driver_->executor().threads != threads) driver_.emplace(Executor{.threads = threads});
  const Driver& driver = *driver_;
  std::vector<PadBuffer> inputs;
  for (const PadBuffer& input : job.inputs) {
    const Result<PadBuffer> planar = unpack(input, runner, driver);
    HIPCV_TRY(planar);
    inputs.push_back(*planar);
  }
  PadBuffer output = job.output;
  if (needs_rows(output) && job.is_in_place()) {
    output = inputs[0];
  } else if (needs_rows(output)) {
    const PlanarCopy& copy = copy_for(-1, output.info->layout, runner);
    output = {copy.buffer.get(), &copy.info};
  }

  const KernelJob planar_job{job.processor, inputs, output, job.reads_output};
  HIPCV_TRY(runner != nullptr ? runner->run(planar_job) : run_on_host(planar_job));
  if (!needs_rows(job.output)) return {};

  HostFrame result;
  HIPCV_TRY(result.map(output.buffer, *output.info, GST_MAP_READ));
  const PadBuffer& first = job.inputs[0];
  const bool keeps_palette = GST_VIDEO_FORMAT_INFO_HAS_PALETTE(first.info->video.finfo) &&
                             first.info->video.finfo == job.output.info->video.finfo;
  const Result<Palette> palette = keeps_palette ? palette_of(first.buffer, first.info->video) : Palette();
  HIPCV_TRY(palette);
  return pack_rows(*result, job.output.buffer, *job.output.info, keeps_palette ? &*palette : nullptr, driver);
}

}  // namespace hipcv::gst

#include "gst/base/exec/runner.hpp"

#include <algorithm>
#include <utility>

#include "common/exec/roi.hpp"
#include "gst/base/memory/spare_chroma.hpp"

namespace hipcv::gst {
namespace {

/// Staged rows are aligned to this many bytes, which lets every kernel use its widest loads.
constexpr int kStagingAlignment = 64;

/// The frames are in the memory of `stream`, or on the host if that is null.
Status run_processor(const KernelJob& job, std::span<const Frame> in, const Frame& out, gpu::Stream* stream) {
  HIPCV_TRY(job.processor.run(in, out));
  return job.output.buffer != nullptr ? fill_spare_chroma(job.output.buffer, *job.output.info, out, stream)
                                      : Status();
}

}  // namespace

Status run_on_host(const KernelJob& job) {
  HostFrame out;
  if (job.output.buffer != nullptr) {
    HIPCV_TRY(
        out.map(job.output.buffer, *job.output.info, job.reads_output ? GST_MAP_READWRITE : GST_MAP_WRITE));
  }
  std::vector<HostFrame> mapped(job.inputs.size());
  std::vector<Frame> in(job.inputs.size());
  for (std::size_t i = job.is_in_place() ? 1 : 0; i < in.size(); ++i) {
    if (job.inputs[i].buffer != nullptr) {
      HIPCV_TRY(mapped[i].map(job.inputs[i].buffer, *job.inputs[i].info, GST_MAP_READ));
    }
    in[i] = *mapped[i];
  }
  if (job.is_in_place()) in[0] = *out;
  return run_processor(job, in, job.output.buffer != nullptr ? *out : in[0], nullptr);
}

std::optional<SyncedBytes> DeviceRunner::reachable_bytes(GstBuffer* buffer) const {
  const std::optional<SyncedBytes> bytes = synced_bytes_of(buffer);
  if (!bytes || &bytes->synced->device() != &stream_->device()) return std::nullopt;
  // A GPU cannot load a 16-bit sample from an odd address.
  const GstVideoMeta* meta = gst_buffer_get_video_meta(buffer);
  std::size_t odd = bytes->offset;
  for (guint p = 0; meta != nullptr && p < meta->n_planes; ++p) odd |= meta->offset[p] | meta->stride[p];
  return odd % 2 == 0 ? bytes : std::nullopt;
}

bool DeviceRunner::can_reach(GstBuffer* buffer) const {
  return reachable_bytes(buffer) || foreign_device_of(buffer) == &stream_->device();
}

Status DeviceRunner::Staging::prepare(const Layout& next, int next_threads, gpu::Device& device) {
  if (copier && next == layout && next_threads == threads) return {};
  copier.reset();
  std::ptrdiff_t bytes = 0;
  for (int p = 0; p < next.info().planes(); ++p) {
    planes.strides[p] = round_up(next.plane(p).row_bytes(), kStagingAlignment);
    planes.offsets[p] = std::exchange(bytes, bytes + planes.strides[p] * next.plane(p).height);
  }
  for (auto& synced : buffers) synced = std::make_unique<gpu::SyncedBuffer>(device, bytes);
  copier = copy_kernel(next, {.threads = next_threads});
  layout = next;
  threads = next_threads;
  return {};
}

Result<DeviceRunner::Place> DeviceRunner::stage(const PadBuffer& input) {
  Staging& staging = staging_[input.pad_index];
  auto& [current, other] = staging.buffers;
  if (input.serial != 0 && input.serial == staging.serial) return Place{{current.get(), 0}, staging.planes};
  staging.serial = 0;

  const Layout& layout = input.info->layout;
  HostFrame frame;
  HIPCV_TRY(frame.map(input.buffer, *input.info, GST_MAP_READ));
  HIPCV_TRY(staging.prepare(layout, copy_threads_, stream_->device()));
  std::swap(current, other);
  const Result<std::uint8_t*> pinned = current->begin_host_access(gpu::Access::replace);
  HIPCV_TRY(pinned);
  const Status copied = staging.copier->run(*frame, staging.planes.at(*pinned, layout));
  current->end_host_access(gpu::Access::replace);
  HIPCV_TRY(copied);
  staging.serial = input.serial;
  return Place{{current.get(), 0}, staging.planes};
}

void DeviceRunner::keep_only_pads(std::span<const int> indices) {
  std::erase_if(staging_,
                [&](const auto& entry) { return std::ranges::find(indices, entry.first) == indices.end(); });
}

Result<Frame> DeviceRunner::begin_access(const PadBuffer& frame, gpu::Access access) {
  if (frame.buffer == nullptr) return Frame();
  const auto access_place = [&](const Place& place) -> Result<Frame> {
    const Result<std::uint8_t*> start = place.bytes.synced->begin_device_access(*stream_, access);
    HIPCV_TRY(start);
    in_use_.push_back(place.bytes.synced);
    return place.planes.at(*start + place.bytes.offset, frame.info->layout);
  };
  if (const std::optional<SyncedBytes> ours = reachable_bytes(frame.buffer)) {
    const Result<PlaneOffsets> planes = locate_planes(frame.buffer, *frame.info);
    HIPCV_TRY(planes);
    return access_place({*ours, *planes});
  }

  const auto foreign =
      foreign_bytes_of(frame.buffer, access == gpu::Access::read ? GST_MAP_READ : GST_MAP_READWRITE);
  if (foreign && foreign->device == &stream_->device()) {
    const Result<PlaneOffsets> planes = locate_planes(frame.buffer, *frame.info);
    HIPCV_TRY(planes);
    foreign->kind->wait_for(gst_buffer_peek_memory(frame.buffer, 0));
    uses_foreign_memory_ = true;
    return planes->at(foreign->start, frame.info->layout);
  }
  if (access != gpu::Access::read) {  // A write to a staged copy would be lost
    return foreign ? fail("the output is not in this GPU's memory") : foreign.error();
  }
  const Result<Place> staged = stage(frame);
  HIPCV_TRY(staged);
  return access_place(*staged);
}

Status DeviceRunner::run(const KernelJob& job) {
  in_use_.clear();
  uses_foreign_memory_ = false;
  std::vector<Frame> in;
  for (const PadBuffer& input : job.inputs) {
    const Result<Frame> frame =
        begin_access(input, in.empty() && job.is_in_place() ? gpu::Access::modify : gpu::Access::read);
    HIPCV_TRY(frame);
    in.push_back(*frame);
  }
  const bool has_own_output = job.output.buffer != nullptr && !job.is_in_place();
  const Result<Frame> out = has_own_output ? begin_access(job.output, gpu::Access::replace) : in[0];
  HIPCV_TRY(out);

  Status status = run_processor(job, in, *out, stream_.get());  // Some work may be queued even if this fails
  for (gpu::SyncedBuffer* synced : in_use_) HIPCV_TRY(synced->end_device_access(*stream_));
  if (uses_foreign_memory_) HIPCV_TRY(stream_->finish());  // Its owner does not wait for our events
  return status;
}

}  // namespace hipcv::gst

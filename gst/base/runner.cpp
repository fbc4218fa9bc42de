#include "gst/base/runner.hpp"

#include <atomic>
#include <utility>

#include "common/bands.hpp"
#include "kernels/areas/areas.hpp"

namespace hipcv::gst {
namespace {

/// Staged rows start on this, which gives every kernel its widest loads.
constexpr int kStagingAlignment = 64;

/// On one thread this takes several times as long as the upload.
void copy_in_bands(const Frame& from, const Frame& to, Layout layout, int threads) {
  layout.interlaced = false;
  Bands({.rows = layout.height, .work_bytes = 2 * dense_bytes(layout)}, threads)
      .run(layout.height, 1, [&](Rows rows, std::uint8_t* /*scratch*/) {
        const Rect band{0, rows.begin, layout.width, rows.end - rows.begin};
        copy_frame(areas::part_of(from, layout, band), areas::part_of(to, layout, band));
      });
}

Status run_on_host(const Job& job) {
  HostFrame out;
  if (job.output.buffer != nullptr) {
    HIPCV_TRY(
        out.map(job.output.buffer, *job.output.port, job.reads_output ? GST_MAP_READWRITE : GST_MAP_WRITE));
  }
  std::vector<HostFrame> mapped(job.inputs.size());
  std::vector<Frame> in(job.inputs.size());
  for (std::size_t i = job.is_in_place() ? 1 : 0; i < in.size(); ++i) {
    if (job.inputs[i].buffer != nullptr) {
      HIPCV_TRY(mapped[i].map(job.inputs[i].buffer, *job.inputs[i].port, GST_MAP_READ));
    }
    in[i] = *mapped[i];
  }
  if (job.is_in_place()) in[0] = *out;
  return job.run(in, job.output.buffer != nullptr ? *out : in[0]);
}

}  // namespace

std::uint64_t next_serial() {
  static std::atomic<std::uint64_t> last = 0;
  return ++last;
}

Status Job::run(std::span<const Frame> in, const Frame& out) const {
  return in.size() == 1 ? kernel->run(in[0], out) : static_cast<JointKernel*>(kernel)->run_all(in, out);
}

Status run(const Job& job, DeviceRunner* runner) {
  return runner != nullptr ? runner->run(job) : run_on_host(job);
}

bool DeviceRunner::can_reach(GstBuffer* buffer) const {
  const std::optional<MirroredBytes> bytes = mirror_of(buffer);
  if (!bytes) {
    const std::optional<ForeignBytes> foreign = foreign_bytes_of(buffer);
    return foreign && foreign->device == &stream_->device();
  }
  if (&bytes->mirror->device() != &stream_->device()) return false;
  // A GPU cannot load a 16-bit sample from an odd address.
  const GstVideoMeta* meta = gst_buffer_get_video_meta(buffer);
  std::size_t odd = bytes->offset;
  for (guint p = 0; meta != nullptr && p < meta->n_planes; ++p) odd |= meta->offset[p] | meta->stride[p];
  return odd % 2 == 0;
}

Result<DeviceRunner::Place> DeviceRunner::stage(const Operand& input) {
  Staging& staging = staging_[input.stream];
  auto& [current, other] = staging.mirrors;
  if (input.serial != 0 && input.serial == staging.serial) return Place{{current.get(), 0}, staging.planes};
  staging.serial = 0;

  const Layout& layout = input.port->layout;
  HostFrame frame;
  HIPCV_TRY(frame.map(input.buffer, *input.port, GST_MAP_READ));
  PlaneOffsets& planes = staging.planes;
  std::ptrdiff_t bytes = 0;
  for (int p = 0; p < layout.info().planes(); ++p) {
    planes.strides[p] = round_up((*frame)[p].row_bytes(), kStagingAlignment);
    planes.offsets[p] = std::exchange(bytes, bytes + planes.strides[p] * (*frame)[p].height);
  }
  if (std::cmp_not_equal(bytes, staging.bytes)) {
    for (auto& mirror : staging.mirrors) mirror = std::make_unique<gpu::Mirror>(stream_->device(), bytes);
    staging.bytes = bytes;
  }
  std::swap(current, other);
  const Result<std::uint8_t*> pinned = current->begin_host_access(gpu::Access::replace);
  HIPCV_TRY(pinned);
  copy_in_bands(*frame, planes.at(*pinned, layout), layout, copy_threads_);
  current->end_host_access(gpu::Access::replace);
  staging.serial = input.serial;
  return Place{{current.get(), 0}, planes};
}

Result<DeviceRunner::Place> DeviceRunner::find(const Operand& operand) {
  if (!can_reach(operand.buffer)) return stage(operand);
  const Result<PlaneOffsets> planes = locate_planes(operand.buffer, *operand.port);
  HIPCV_TRY(planes);
  return Place{mirror_of(operand.buffer).value_or(MirroredBytes{}), *planes};
}

Result<Frame> DeviceRunner::begin_access(const Operand& operand, gpu::Access access) {
  if (operand.buffer == nullptr) return Frame();
  const auto foreign =
      foreign_bytes_of(operand.buffer, access == gpu::Access::read ? GST_MAP_READ : GST_MAP_READWRITE);
  if (foreign && foreign->device == &stream_->device()) {
    const Result<PlaneOffsets> planes = locate_planes(operand.buffer, *operand.port);
    HIPCV_TRY(planes);
    foreign->kind->wait_for(gst_buffer_peek_memory(operand.buffer, 0));
    uses_foreign_memory_ = true;
    return planes->at(foreign->start, operand.port->layout);
  }
  const Result<Place> place = find(operand);
  HIPCV_TRY(place);
  const Result<std::uint8_t*> start = place->bytes.mirror->begin_device_access(*stream_, access);
  HIPCV_TRY(start);
  in_use_.push_back(place->bytes.mirror);
  return place->planes.at(*start + place->bytes.offset, operand.port->layout);
}

Status DeviceRunner::run(const Job& job) {
  in_use_.clear();
  uses_foreign_memory_ = false;
  std::vector<Frame> in;
  for (const Operand& input : job.inputs) {
    const Result<Frame> frame =
        begin_access(input, in.empty() && job.is_in_place() ? gpu::Access::modify : gpu::Access::read);
    HIPCV_TRY(frame);
    in.push_back(*frame);
  }
  const bool has_own_output = job.output.buffer != nullptr && !job.is_in_place();
  const Result<Frame> out = has_own_output ? begin_access(job.output, gpu::Access::replace) : in[0];
  HIPCV_TRY(out);

  Status status = job.run(in, *out);  // Even if it fails, some of its work may be queued
  for (gpu::Mirror* mirror : in_use_) HIPCV_TRY(mirror->end_device_access(*stream_));
  if (uses_foreign_memory_) HIPCV_TRY(stream_->finish());  // Its owner knows nothing of our events
  return status;
}

}  // namespace hipcv::gst

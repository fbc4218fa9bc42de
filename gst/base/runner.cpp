#include "gst/base/runner.hpp"

#include <utility>

namespace hipcv::gst {
namespace {

/// Staged rows start on this, which gives every kernel its widest loads.
constexpr int kStagingAlignment = 64;

}  // namespace

Status run_on_host(const Job& job) {
  const bool in_place = job.input == job.output;
  HostFrame in;
  HostFrame out;
  if (!in_place) HIPCV_TRY(in.map(job.input, job.in, GST_MAP_READ));
  HIPCV_TRY(out.map(job.output, job.out, job.reads_output ? GST_MAP_READWRITE : GST_MAP_WRITE));
  return job.kernel->run(in_place ? *out : *in, *out);
}

bool DeviceRunner::can_reach(GstBuffer* buffer) const {
  const std::optional<MirroredBytes> bytes = mirror_of(buffer);
  if (!bytes || &bytes->mirror->device() != &stream_->device()) return false;
  // A GPU cannot load a 16-bit sample from an odd address.
  const GstVideoMeta* meta = gst_buffer_get_video_meta(buffer);
  std::size_t odd = bytes->offset;
  for (guint p = 0; meta != nullptr && p < meta->n_planes; ++p) odd |= meta->offset[p] | meta->stride[p];
  return odd % 2 == 0;
}

Result<DeviceRunner::Place> DeviceRunner::find(GstBuffer* buffer, const Port& port) {
  const Result<PlaneOffsets> planes = locate_planes(buffer, port);
  HIPCV_TRY(planes);
  return Place{mirror_of(buffer).value_or(MirroredBytes{}), *planes};
}

Result<DeviceRunner::Place> DeviceRunner::stage(GstBuffer* buffer, const Port& port) {
  HostFrame frame;
  HIPCV_TRY(frame.map(buffer, port, GST_MAP_READ));
  PlaneOffsets planes;
  std::ptrdiff_t bytes = 0;
  for (int p = 0; p < port.layout.info().planes(); ++p) {
    planes.strides[p] = round_up((*frame)[p].row_bytes(), kStagingAlignment);
    planes.offsets[p] = std::exchange(bytes, bytes + planes.strides[p] * (*frame)[p].height);
  }
  if (std::cmp_not_equal(bytes, staging_bytes_)) {
    for (auto& mirror : staging_) mirror = std::make_unique<gpu::Mirror>(stream_->device(), bytes);
    staging_bytes_ = bytes;
  }
  std::swap(staging_[0], staging_[1]);
  const Result<std::uint8_t*> pinned = staging_[0]->begin_host_access(gpu::Access::replace);
  HIPCV_TRY(pinned);
  copy_frame(*frame, planes.at(*pinned, port.layout));
  staging_[0]->end_host_access(gpu::Access::replace);
  return Place{{staging_[0].get(), 0}, planes};
}

Result<Frame> DeviceRunner::begin_access(const Place& place, const Port& port, gpu::Access access) {
  const Result<std::uint8_t*> start = place.bytes.mirror->begin_device_access(*stream_, access);
  HIPCV_TRY(start);
  return place.planes.at(*start + place.bytes.offset, port.layout);
}

Status DeviceRunner::run(const Job& job) {
  const bool in_place = job.input == job.output;
  const Result<Place> source = can_reach(job.input) ? find(job.input, job.in) : stage(job.input, job.in);
  HIPCV_TRY(source);
  const Result<Place> target = find(job.output, job.out);
  HIPCV_TRY(target);
  const Result<Frame> in = begin_access(*source, job.in, in_place ? gpu::Access::modify : gpu::Access::read);
  HIPCV_TRY(in);
  const Result<Frame> out = in_place ? in : begin_access(*target, job.out, gpu::Access::replace);
  HIPCV_TRY(out);

  Status status = job.kernel->run(*in, *out);  // Even if it fails, some of its work may be queued
  HIPCV_TRY(source->bytes.mirror->end_device_access(*stream_));
  if (!in_place) HIPCV_TRY(target->bytes.mirror->end_device_access(*stream_));
  return status;
}

}  // namespace hipcv::gst

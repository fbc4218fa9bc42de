#include "tests/support/guarded_frame.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <new>

namespace support {

using hipcv::View;

GuardedFrame::GuardedFrame(const hipcv::Layout& layout, Spacing spacing) {
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  for (int p = 0; p < layout.info().planes(); ++p) {
    View& plane = frame_[p] = layout.plane(p);
    if (spacing == Spacing::aligned) plane.row_stride = hipcv::round_up(plane.row_bytes(), 64);
    if (spacing == Spacing::ragged) plane.row_stride += std::ptrdiff_t{61} * hipcv::size_of(plane.type);
    const std::size_t extent = (plane.height - 1) * plane.row_stride + plane.row_bytes();
    const std::size_t usable = hipcv::round_up(extent, page);

    void* start = mmap(nullptr, usable + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) throw std::bad_alloc();
    const std::span pages(static_cast<std::uint8_t*>(start) + page, usable);
    mprotect(pages.data(), usable, PROT_READ | PROT_WRITE);
    std::memset(pages.data(), kGuard, usable);
    plane.data = pages.data() + (spacing == Spacing::aligned ? 0 : usable - extent);
    storage_.push_back(
        {{start, [=](void* mapping) { munmap(mapping, usable + 2 * page); }}, pages, extent, {}});
  }
}

void GuardedFrame::write(const reference::Planes& planes) {
  for (std::size_t p = 0; p < planes.size(); ++p) {
    const std::size_t row_bytes = planes[p].row_bytes;
    for (int y = 0; y < planes[p].rows; ++y) {
      std::memcpy(frame_[p].row(y), &planes[p].bytes[y * row_bytes], row_bytes);
    }
  }
}

reference::Planes GuardedFrame::read() const {
  reference::Planes planes;
  for (const View& view : std::span(frame_).first(storage_.size())) {
    std::vector<std::uint8_t> bytes;
    for (int y = 0; y < view.height; ++y) {
      bytes.insert(bytes.end(), view.row(y), view.row(y) + view.row_bytes());
    }
    planes.push_back({view.row_bytes(), view.height, std::move(bytes)});
  }
  return planes;
}

bool GuardedFrame::guards_hold() const {
  const auto untouched = [](const std::uint8_t* begin, const std::uint8_t* end) {
    return std::count(begin, end, kGuard) == end - begin;
  };
  for (std::size_t p = 0; p < storage_.size(); ++p) {
    const std::uint8_t* gap = storage_[p].pages.data();
    for (int y = 0; y < frame_[p].height; ++y) {
      if (!untouched(gap, frame_[p].row(y))) return false;
      gap = frame_[p].row(y) + frame_[p].row_bytes();
    }
    if (!untouched(gap, storage_[p].pages.data() + storage_[p].pages.size())) return false;
  }
  return true;
}

hipcv::Result<hipcv::Frame> GuardedFrame::upload(hipcv::gpu::Stream& stream) {
  hipcv::Frame frame = frame_;
  for (std::size_t p = 0; p < storage_.size(); ++p) {
    auto memory = stream.device().allocate(storage_[p].extent);
    HIPCV_TRY(memory);
    storage_[p].on_device = std::move(*memory);
    frame[p].data = storage_[p].on_device.get();
    HIPCV_TRY(stream.upload(frame[p].data, frame_[p].data, storage_[p].extent));
  }
  return frame;
}

hipcv::Status GuardedFrame::download(hipcv::gpu::Stream& stream) {
  for (std::size_t p = 0; p < storage_.size(); ++p) {
    HIPCV_TRY(stream.download(frame_[p].data, storage_[p].on_device.get(), storage_[p].extent));
  }
  return stream.finish();
}

}  // namespace support

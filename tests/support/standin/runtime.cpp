// Streams here are as lazy as HIP allows: work runs only when something waits for it.
// A missing wait therefore gives stale bytes every time, not once in a while.
#include <hip/hip_runtime.h>

#include <array>
#include <cstring>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <new>
#include <utility>

#include "common/gpu/runtime/pinned_blocks.hpp"
#include "common/gpu/runtime/upload_ring.hpp"
#include "tests/support/standin/blocks.hpp"
#include "tests/support/standin/chips.hpp"
#include "tests/support/standin/faults.hpp"
#include "tests/support/standin/traffic.hpp"

namespace standin {
namespace {

/// This library is built without TSan, which would take the list's first use from two threads for a race.
[[gnu::constructor]] void make_list_of_pinned_blocks() { hipcv::gpu::pinned_blocks(); }

}  // namespace

struct Stream {
  int device = 0;
  std::deque<std::function<void()>> queue;
  std::size_t done = 0;

  std::size_t end() const { return done + queue.size(); }

  /// As on a real GPU, only so much can wait.
  void add(std::function<void()> work) {
    constexpr std::size_t kMostWaiting = 1024;
    queue.push_back(std::move(work));
    if (queue.size() > kMostWaiting) run_until(done + 1);
  }

  void run_until(std::size_t position) {
    while (done < position) {
      queue.front()();
      queue.pop_front();
      ++done;
    }
  }
};

struct Event {
  std::shared_ptr<Stream> stream;
  std::size_t position = 0;

  void reach() const {
    if (stream) stream->run_until(position);
  }
};

namespace {

constexpr int kDevices = 2;
constexpr std::array<unsigned, kDevices> kWarpSizes{32, 64};
constexpr int kPinned = -1;
constexpr int kPageable = -2;
constexpr std::align_val_t kAlignment{256};

struct Allocation {
  std::size_t bytes;
  int owner;  ///< A device, or kPinned
};

struct Runtime {
  std::mutex mutex;
  std::map<const std::uint8_t*, Allocation> allocations;
  std::map<Stream*, std::shared_ptr<Stream>> streams;
  StandinTraffic traffic{};
  std::size_t capacity = SIZE_MAX;
};

Runtime& runtime() {
  static auto* const instance = new Runtime;
  return *instance;
}

thread_local int current_device = 0;
thread_local hipError_t last_error = hipSuccess;

/// One call of the runtime, which has it to itself. If it is to fail it does nothing, unless it frees
/// something.
struct Call {
  Inside inside;
  std::scoped_lock<std::mutex> lock{runtime().mutex};
  hipError_t error = is_due(StandinFault::gpu_call) ? hipErrorUnknown : hipSuccess;
};

template <class Body>
hipError_t unless_it_fails(const Body& body) {
  const Call call;
  if (call.error != hipSuccess) return call.error;
  if constexpr (std::is_void_v<decltype(body())>) {
    body();
    return hipSuccess;
  } else {
    return body();
  }
}

Allocation allocation_of(const void* address, std::size_t bytes) {
  const auto* start = static_cast<const std::uint8_t*>(address);
  auto after = runtime().allocations.upper_bound(start);
  if (after == runtime().allocations.begin()) return {bytes, kPageable};
  const auto& [base, allocation] = *--after;
  return start + bytes <= base + allocation.bytes ? allocation : Allocation{bytes, kPageable};
}

int owner_of(const void* address, std::size_t bytes) { return allocation_of(address, bytes).owner; }

hipError_t allocate(void** data, std::size_t bytes, int owner) {
  const Call call;
  if (call.error != hipSuccess) return call.error;
  if (owner != kPinned && runtime().traffic.live_bytes + bytes > runtime().capacity) {
    return hipErrorOutOfMemory;
  }
  *data = std::memset(::operator new(bytes, kAlignment), 0xcd, bytes);
  runtime().allocations[static_cast<std::uint8_t*>(*data)] = {bytes, owner};
  runtime().traffic.live_bytes += bytes;
  ++runtime().traffic.allocations;
  return hipSuccess;
}

hipError_t release(void* data) {
  const Call call;
  const auto found = runtime().allocations.find(static_cast<std::uint8_t*>(data));
  if (found == runtime().allocations.end()) return hipErrorInvalidValue;
  for (const auto& [handle, stream] : runtime().streams) stream->run_until(stream->end());
  runtime().traffic.live_bytes -= found->second.bytes;
  runtime().allocations.erase(found);
  ::operator delete(data, kAlignment);
  return call.error;
}

}  // namespace

void launch(dim3 grid, dim3 block, std::size_t shared_bytes, Stream* stream, std::function<void()> thread) {
  const Call call;
  if (call.error != hipSuccess) {
    last_error = call.error;
  } else if (!has_kernels()) {
    last_error = hipErrorInvalidValue;
  } else if (stream->device != current_device) {
    last_error = hipErrorInvalidDevice;
  } else if (grid.x * grid.y * grid.z == 0 || grid.y > 65535 || block.x * block.y > 1024 ||
             shared_bytes > 49152) {
    last_error = hipErrorInvalidConfiguration;
  } else {
    ++runtime().traffic.launches;
    stream->queue.emplace_back([=, thread = std::move(thread)] {
      run_grid(grid, block, kWarpSizes.at(stream->device), shared_bytes, thread);
    });
  }
}

}  // namespace standin

using standin::runtime;
using standin::unless_it_fails;

StandinTraffic hipcv_standin_traffic() {
  const std::scoped_lock lock(runtime().mutex);
  return runtime().traffic;
}

void hipcv_standin_set_capacity(std::size_t bytes) {
  const std::scoped_lock lock(runtime().mutex);
  runtime().capacity = bytes;
}

hipError_t hipGetLastError() { return std::exchange(standin::last_error, hipSuccess); }

const char* hipGetErrorString(hipError_t error) {
  if (error == hipErrorOutOfMemory) return "out of memory";
  if (error == hipErrorUnknown) return "a fault that the test asked for";
  if (error == hipErrorInvalidDevice) return "invalid device";
  return error == hipErrorInvalidValue ? "invalid value" : "invalid configuration";
}

hipError_t hipGetDeviceCount(int* count) {
  return unless_it_fails([&] { *count = standin::kDevices; });
}

hipError_t hipGetDevice(int* device) {
  return unless_it_fails([&] { *device = standin::current_device; });
}

hipError_t hipSetDevice(int device) {
  if (device < 0 || device >= standin::kDevices) return hipErrorInvalidDevice;
  return unless_it_fails([&] { standin::current_device = device; });
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int device) {
  return unless_it_fails([&] {
    properties->name =
        standin::kWarpSizes.at(device) == 32 ? "stand-in, warps of 32" : "stand-in, warps of 64";
    properties->gcnArchName = standin::chip_of(device);
  });
}

hipError_t hipMalloc(void** data, std::size_t bytes) {
  return standin::allocate(data, bytes, standin::current_device);
}
hipError_t hipFree(void* data) { return standin::release(data); }

hipError_t hipHostMalloc(void** data, std::size_t bytes, unsigned /*flags*/) {
  return standin::allocate(data, bytes, standin::kPinned);
}
hipError_t hipHostFree(void* data) { return standin::release(data); }

hipError_t hipPointerGetAttributes(hipPointerAttribute_t* attributes, const void* address) {
  return unless_it_fails([&] {
    attributes->device = standin::owner_of(address, 1);
    return attributes->device >= 0 ? hipSuccess : hipErrorInvalidValue;
  });
}

hipError_t hipMemcpyAsync(void* to, const void* from, std::size_t bytes, hipMemcpyKind kind,
                          hipStream_t stream) {
  return unless_it_fails([&] {
    const int source = standin::owner_of(from, bytes);
    const int target = standin::owner_of(to, bytes);
    if ((source == stream->device) == (kind == hipMemcpyHostToDevice)) return hipErrorInvalidValue;
    if ((target == stream->device) == (kind == hipMemcpyDeviceToHost)) return hipErrorInvalidValue;
    // Some ROCm versions would block until the stream had caught up, so our code must never ask for this.
    if (source == standin::kPageable) return hipErrorInvalidValue;
    const bool is_table = standin::allocation_of(from, bytes).bytes == hipcv::gpu::UploadRing::kBytes;
    runtime().traffic.uploads += source == standin::kPinned && !is_table ? 1 : 0;
    runtime().traffic.downloads += kind == hipMemcpyDeviceToHost ? 1 : 0;
    stream->add([=] { std::memcpy(to, from, bytes); });
    return hipSuccess;
  });
}

hipError_t hipMemsetAsync(void* data, int value, std::size_t bytes, hipStream_t stream) {
  return unless_it_fails([&] {
    if (standin::owner_of(data, bytes) != stream->device) return hipErrorInvalidValue;
    stream->add([=] { std::memset(data, value, bytes); });
    return hipSuccess;
  });
}

hipError_t hipStreamCreateWithFlags(hipStream_t* stream, unsigned /*flags*/) {
  return unless_it_fails([&] {
    auto made = std::make_shared<standin::Stream>();
    made->device = standin::current_device;
    *stream = made.get();
    runtime().streams[*stream] = std::move(made);
  });
}

hipError_t hipStreamDestroy(hipStream_t stream) {
  const standin::Call call;
  stream->run_until(stream->end());
  return runtime().streams.erase(stream) == 1 ? call.error : hipErrorInvalidValue;
}

hipError_t hipStreamSynchronize(hipStream_t stream) {
  return unless_it_fails([&] { stream->run_until(stream->end()); });
}

hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event, unsigned /*flags*/) {
  return unless_it_fails([&] { stream->add([point = *event] { point.reach(); }); });
}

hipError_t hipEventCreateWithFlags(hipEvent_t* event, unsigned /*flags*/) {
  return unless_it_fails([&] { *event = new standin::Event; });
}

hipError_t hipEventDestroy(hipEvent_t event) {
  const standin::Call call;
  delete event;
  return call.error;
}

hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream) {
  return unless_it_fails([&] { *event = {runtime().streams.at(stream), stream->end()}; });
}

hipError_t hipEventSynchronize(hipEvent_t event) {
  return unless_it_fails([&] { event->reach(); });
}

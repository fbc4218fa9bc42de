#include "common/gpu/device.hpp"

#include <unistd.h>

#include <map>
#include <mutex>
#include <utility>
#include <vector>

#include "common/gpu/hip.hpp"
#include "common/gpu/interop.hpp"
#include "common/gpu/runtime/chips.hpp"
#include "common/gpu/runtime/pinned_blocks.hpp"
#include "common/gpu/runtime/runtime.hpp"
#include "common/gpu/runtime/spare_memory.hpp"
#include "common/gpu/runtime/upload_ring.hpp"

namespace hipcv::gpu {
namespace {

/// Makes a HIP call for a destructor, ignoring errors. A device that has failed also fails the next call.
template <class Call>
void release(int device, const Call& call) {
  bool was_called = false;
  const auto once = [&] { return std::exchange(was_called, true) ? hipSuccess : call(); };
  static_cast<void>(try_on_device(device, once));
  static_cast<void>(once());  // Make the call even if the device could not be selected
}

class HipEvent final : public Event {
 public:
  explicit HipEvent(int device) : device_(device) {}
  HipEvent(const HipEvent&) = delete;
  HipEvent& operator=(const HipEvent&) = delete;
  ~HipEvent() override {
    if (event_ != nullptr) release(device_, [&] { return hipEventDestroy(event_); });
  }

  Status create() {
    return on_device(device_, "create an event",
                     [&] { return hipEventCreateWithFlags(&event_, hipEventDisableTiming); });
  }

  static hipEvent_t handle(Event& event) { return static_cast<HipEvent&>(event).event_; }

  Status wait() override {
    return on_device(device_, "finish its work", [&] { return hipEventSynchronize(event_); });
  }

 private:
  int device_;
  hipEvent_t event_ = nullptr;
};

class HipStream final : public Stream {
 public:
  /// The object borrows `stream`, unless create() is called to give it a stream of its own.
  HipStream(Device& device, hipStream_t stream) : device_(device), stream_(stream) {}
  HipStream(const HipStream&) = delete;
  HipStream& operator=(const HipStream&) = delete;
  ~HipStream() override {
    if (!is_ours_) return;
    release(device_.id(), [&] { return hipStreamSynchronize(stream_); });
    release(device_.id(), [&] { return hipStreamDestroy(stream_); });
  }

  Status create() {
    return on_device(device_.id(), "create a stream", [&] {
      const hipError_t error = hipStreamCreateWithFlags(&stream_, hipStreamNonBlocking);
      is_ours_ = error == hipSuccess;
      return error;
    });
  }

  Device& device() const override { return device_; }
  void* handle() const override { return stream_; }

  Result<Memory> allocate(std::size_t bytes) override { return spare_->allocate(device_, bytes); }

  Status upload(void* to, const void* from, std::size_t bytes) override {
    if (!pinned_blocks().contains(from)) return ring_.upload(*this, to, from, bytes);
    return transfer(to, from, bytes, hipMemcpyHostToDevice);
  }
  Status download(void* to, const void* from, std::size_t bytes) override {
    return transfer(to, from, bytes, hipMemcpyDeviceToHost);
  }
  Status copy(void* to, const void* from, std::size_t bytes) override {
    return transfer(to, from, bytes, hipMemcpyDeviceToDevice);
  }

  Status clear(void* data, std::size_t bytes) override {
    return on_device(device_.id(), "clear memory", [&] { return hipMemsetAsync(data, 0, bytes, stream_); });
  }

  Status record(Event& event) override {
    return on_device(device_.id(), "record an event",
                     [&] { return hipEventRecord(HipEvent::handle(event), stream_); });
  }

  Status follow(Event& event) override {
    return on_device(device_.id(), "order its work",
                     [&] { return hipStreamWaitEvent(stream_, HipEvent::handle(event), 0); });
  }

  Status finish() override {
    return on_device(device_.id(), "finish its work", [&] { return hipStreamSynchronize(stream_); });
  }

 private:
  Status transfer(void* to, const void* from, std::size_t bytes, hipMemcpyKind kind) {
    return on_device(device_.id(), "copy memory",
                     [&] { return hipMemcpyAsync(to, from, bytes, kind, stream_); });
  }

  Device& device_;
  hipStream_t stream_;
  bool is_ours_ = false;
  std::shared_ptr<SpareMemory> spare_ = std::make_shared<SpareMemory>();
  UploadRing ring_;
};

class HipDevice final : public Device {
 public:
  HipDevice(int id, std::string name) : id_(id), name_(std::move(name)) {}

  Status open() {
    auto stream = make_stream();
    HIPCV_TRY(stream);
    transfer_stream_ = std::move(*stream);
    return {};
  }

  int id() const override { return id_; }
  const std::string& name() const override { return name_; }
  Stream& transfer_stream() override { return *transfer_stream_; }

  Result<Memory> allocate(std::size_t bytes) override {
    return own("allocate device memory", [&](void** data) { return hipMalloc(data, bytes); }, hipFree);
  }

  Result<Memory> allocate_pinned(std::size_t bytes) override {
    const auto free = [](void* data) {
      pinned_blocks().remove(data);
      return hipHostFree(data);
    };
    Result<Memory> memory = own(
        "allocate pinned memory",
        [&](void** data) { return hipHostMalloc(data, bytes, hipHostMallocPortable); }, free);
    if (memory) pinned_blocks().add(memory->get(), bytes);
    return memory;
  }

  Result<std::unique_ptr<Stream>> make_stream() override {
    auto stream = std::make_unique<HipStream>(*this, nullptr);
    HIPCV_TRY(stream->create());
    return stream;
  }

  Result<std::unique_ptr<Event>> make_event() override {
    auto event = std::make_unique<HipEvent>(id_);
    HIPCV_TRY(event->create());
    return event;
  }

 private:
  /// Allocates with `get`. The owning pointer is made first, so that no later failure can leak the memory.
  template <class Allocate>
  Result<Memory> own(const char* action, const Allocate& get, hipError_t (*free)(void*)) const {
    Memory memory(nullptr,
                  [id = id_, free](std::uint8_t* bytes) { release(id, [&] { return free(bytes); }); });
    HIPCV_TRY(on_device(id_, action, [&] {
      void* data = nullptr;
      const hipError_t error = get(&data);
      if (error == hipSuccess) memory.reset(static_cast<std::uint8_t*>(data));
      return error;
    }));
    return memory;
  }

  int id_;
  std::string name_;
  std::unique_ptr<Stream> transfer_stream_;
};

std::string chip_of(const hipDeviceProp_t& properties) {
#ifdef __NVCC__
  return "sm_" + std::to_string(10 * properties.major + properties.minor);
#else
  return properties.gcnArchName;
#endif
}

/// Returns a hint for the error message, since ROCm reports no GPU to a user who may not open its driver.
const char* access_advice() {
#ifdef __HIP__
  if (access("/dev/kfd", F_OK) == 0 && access("/dev/kfd", R_OK | W_OK) != 0) {
    return ". This user may not open /dev/kfd: join the group render, and log in again";
  }
#endif
  return "";
}

Result<std::vector<VisibleGpu>> visible_gpus() {
  HIPCV_TRY(load_runtime());
  int count = 0;
  hipError_t error = hipGetDeviceCount(&count);
  std::vector<VisibleGpu> gpus;
  for (int id = 0; id < count && error == hipSuccess; ++id) {
    hipDeviceProp_t properties{};
    error = hipGetDeviceProperties(&properties, id);
    if (error == hipSuccess) gpus.push_back({properties.name, chip_of(properties)});
  }
  if (error == hipSuccess) return gpus;
  static_cast<void>(hipGetLastError());
  return fail("no usable GPU was found (", hipGetErrorString(error), ")", access_advice());
}

}  // namespace

Result<Device*> open_device(int id) {
  static std::mutex mutex;
  // Never destroyed: the runtime may be gone by the time static destructors run.
  static auto* const devices = new std::map<int, std::unique_ptr<HipDevice>>;
  const std::scoped_lock lock(mutex);
  if (const auto known = devices->find(id); known != devices->end()) return known->second.get();

  const Result<std::vector<VisibleGpu>> gpus = visible_gpus();
  HIPCV_TRY(gpus);
  if (std::cmp_greater_equal(id, gpus->size())) {
    return fail("device-id is ", id, ", but the number of GPUs is ", gpus->size());
  }
  HIPCV_TRY(check_chips(built_chips(), *gpus, id));
  register_kernels();
  auto device = std::make_unique<HipDevice>(id, (*gpus)[id].name);
  HIPCV_TRY(device->open());
  return devices->emplace(id, std::move(device)).first->second.get();
}

Result<Device*> device_holding(const void* address) {
  HIPCV_TRY(load_runtime());
  hipPointerAttribute_t attributes{};  // Only `device` has kept its name from ROCm 5 to 7
  if (const hipError_t error = hipPointerGetAttributes(&attributes, address); error != hipSuccess) {
    static_cast<void>(hipGetLastError());
    return fail("no GPU was found to hold the memory (", hipGetErrorString(error), ")");
  }
  if (attributes.device < 0) return fail("the memory is not on a GPU that this build can use");
  return open_device(attributes.device);
}

Result<std::unique_ptr<Stream>> borrow_stream(Device& device, void* handle) {
  return std::make_unique<HipStream>(device, static_cast<hipStream_t>(handle));
}

}  // namespace hipcv::gpu

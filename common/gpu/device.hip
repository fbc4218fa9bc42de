#include "common/gpu/device.hpp"

#include <map>
#include <mutex>
#include <utility>

#include "common/gpu/hip.hpp"
#include "common/gpu/interop.hpp"
#include "common/gpu/spare_memory.hpp"

namespace hipcv::gpu {
namespace {

/// For destructors, which have nobody to tell. A device that has failed also fails the next real call.
template <class Call>
void release(int device, const Call& call) {
  static_cast<void>(on_device(device, "release a resource", call));
}

class HipEvent final : public Event {
 public:
  HipEvent(int device, hipEvent_t event) : device_(device), event_(event) {}
  HipEvent(const HipEvent&) = delete;
  HipEvent& operator=(const HipEvent&) = delete;
  ~HipEvent() override {
    release(device_, [&] { return hipEventDestroy(event_); });
  }

  static hipEvent_t handle(Event& event) { return static_cast<HipEvent&>(event).event_; }

  Status wait() override {
    return on_device(device_, "finish its work", [&] { return hipEventSynchronize(event_); });
  }

 private:
  int device_;
  hipEvent_t event_;
};

class HipStream final : public Stream {
 public:
  HipStream(Device& device, hipStream_t stream, bool is_ours = true)
      : device_(device), stream_(stream), is_ours_(is_ours) {}
  HipStream(const HipStream&) = delete;
  HipStream& operator=(const HipStream&) = delete;
  ~HipStream() override {
    if (!is_ours_) return;
    release(device_.id(), [&] { return hipStreamSynchronize(stream_); });
    release(device_.id(), [&] { return hipStreamDestroy(stream_); });
  }

  Device& device() const override { return device_; }
  void* handle() const override { return stream_; }

  Result<Memory> allocate(std::size_t bytes) override { return spare_->allocate(device_, bytes); }

  Status upload(void* to, const void* from, std::size_t bytes) override {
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
  bool is_ours_;
  std::shared_ptr<SpareMemory> spare_ = std::make_shared<SpareMemory>();
};

class HipDevice final : public Device {
 public:
  explicit HipDevice(int id) : id_(id) {}

  Status open() {
    hipDeviceProp_t properties{};
    HIPCV_TRY(on_device(id_, "be opened", [&] { return hipGetDeviceProperties(&properties, id_); }));
    name_ = properties.name;
    auto stream = make_stream();
    HIPCV_TRY(stream);
    transfer_stream_ = std::move(*stream);
    return {};
  }

  int id() const override { return id_; }
  const std::string& name() const override { return name_; }
  Stream& transfer_stream() override { return *transfer_stream_; }

  Result<Memory> allocate(std::size_t bytes) override {
    void* data = nullptr;
    HIPCV_TRY(on_device(id_, "allocate device memory", [&] { return hipMalloc(&data, bytes); }));
    return own(data, hipFree);
  }

  Result<Memory> allocate_pinned(std::size_t bytes) override {
    void* data = nullptr;
    HIPCV_TRY(on_device(id_, "allocate pinned memory",
                        [&] { return hipHostMalloc(&data, bytes, hipHostMallocPortable); }));
    return own(data, hipHostFree);
  }

  Result<std::unique_ptr<Stream>> make_stream() override {
    hipStream_t stream = nullptr;
    HIPCV_TRY(on_device(id_, "create a stream",
                        [&] { return hipStreamCreateWithFlags(&stream, hipStreamNonBlocking); }));
    return std::make_unique<HipStream>(*this, stream);
  }

  Result<std::unique_ptr<Event>> make_event() override {
    hipEvent_t event = nullptr;
    HIPCV_TRY(on_device(id_, "create an event",
                        [&] { return hipEventCreateWithFlags(&event, hipEventDisableTiming); }));
    return std::make_unique<HipEvent>(id_, event);
  }

 private:
  Memory own(void* data, hipError_t (*free)(void*)) const {
    return {static_cast<std::uint8_t*>(data),
            [id = id_, free](std::uint8_t* bytes) { release(id, [&] { return free(bytes); }); }};
  }

  int id_;
  std::string name_;
  std::unique_ptr<Stream> transfer_stream_;
};

}  // namespace

Result<Device*> open_device(int id) {
  static std::mutex mutex;
  // Never destroyed: the runtime may be gone by the time static destructors run.
  static auto* const devices = new std::map<int, std::unique_ptr<HipDevice>>;
  const std::lock_guard lock(mutex);
  if (const auto known = devices->find(id); known != devices->end()) return known->second.get();

  int count = 0;
  if (const hipError_t error = hipGetDeviceCount(&count); error != hipSuccess) {
    static_cast<void>(hipGetLastError());
    return fail("no usable GPU was found (", hipGetErrorString(error), ")");
  }
  if (id >= count) return fail("device-id is ", id, ", but the number of GPUs is ", count);
  auto device = std::make_unique<HipDevice>(id);
  HIPCV_TRY(device->open());
  return devices->emplace(id, std::move(device)).first->second.get();
}

Result<Device*> device_holding(const void* address) {
  hipPointerAttribute_t attributes{};  // Only `device` has kept its name from ROCm 5 to 7
  if (hipPointerGetAttributes(&attributes, address) == hipSuccess && attributes.device >= 0) {
    return open_device(attributes.device);
  }
  static_cast<void>(hipGetLastError());
  return fail("the memory is not on a GPU that this build can use");
}

Result<std::unique_ptr<Stream>> borrow_stream(Device& device, void* handle) {
  return std::make_unique<HipStream>(device, static_cast<hipStream_t>(handle), false);
}

}  // namespace hipcv::gpu

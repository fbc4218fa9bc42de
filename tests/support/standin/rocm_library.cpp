// A stand-in for libamdhip64.so, under a real AMD build. It runs no kernel, but prints each launch. Like
// ROCm 5.2, it aborts when it is given device code that lacks one of its chips, which HIPCV_STANDIN_CHIPS
// lists.
#include <hip/hip_runtime_api.h>
#include <hip/hip_version.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <sstream>
#include <string>
#include <vector>

namespace {

struct Configuration {
  dim3 grid;
  dim3 block;
  size_t shared_bytes;
  hipStream_t stream;
};

thread_local Configuration next_launch;
std::map<const void*, std::string> kernel_names;

std::vector<std::string> chips() {
  std::istringstream list(std::getenv("HIPCV_STANDIN_CHIPS"));
  std::vector<std::string> all;
  for (std::string chip; list >> chip;) all.push_back(chip);
  return all;
}

/// Clang's bundle starts with a magic word, a count, and then each entry's offset, size and name.
bool has_code_for(const char* bundle, const std::string& chip) {
  const auto read_number = [&] {
    std::uint64_t number = 0;
    std::memcpy(&number, bundle, sizeof(number));
    bundle += sizeof(number);
    return number;
  };
  bundle += std::strlen("__CLANG_OFFLOAD_BUNDLE__");
  for (std::uint64_t left = read_number(); left > 0; --left) {
    bundle += 2 * sizeof(std::uint64_t);
    const std::uint64_t length = read_number();
    const std::string_view name(bundle, length);
    if (name.ends_with("--" + chip) || name.ends_with("-generic")) return true;
    bundle += length;
  }
  return false;
}

template <class Work>
hipError_t succeed(const Work& work) {
  work();
  return hipSuccess;
}

}  // namespace

// NOLINTBEGIN(readability-i*, readability-named-parameter, bugprone-reserved-identifier): HIP's names
#pragma GCC visibility push(default)
extern "C" {

void** __hipRegisterFatBinary(const void* wrapper) {
  const char* bundle = static_cast<const char* const*>(wrapper)[1];
  for (const std::string& chip : chips()) {
    if (!has_code_for(bundle, chip)) std::abort();
  }
  static void* handle = nullptr;
  return &handle;
}

void __hipRegisterFunction(void**, const void* stub, char*, const char* name, unsigned, void*, void*, void*,
                           void*, int*) {
  kernel_names[stub] = name;
}

void __hipRegisterVar(void**, void*, char*, char*, int, size_t, int, int) {}

hipError_t __hipPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes, hipStream_t stream) {
  return succeed([&] { next_launch = {grid, block, shared_bytes, stream}; });
}

hipError_t __hipPopCallConfiguration(dim3* grid, dim3* block, size_t* shared_bytes, hipStream_t* stream) {
  *grid = next_launch.grid;
  *block = next_launch.block;
  *shared_bytes = next_launch.shared_bytes;
  *stream = next_launch.stream;
  return hipSuccess;
}

hipError_t hipLaunchKernel(const void* stub, dim3, dim3 block, void**, size_t, hipStream_t) {
  std::printf("launched %s with %u threads\n", kernel_names.at(stub).c_str(), block.x * block.y);
  return succeed([] { std::fflush(stdout); });
}

hipError_t hipRuntimeGetVersion(int* version) {
  const char* major = std::getenv("HIPCV_STANDIN_MAJOR");
  return succeed([&] { *version = major != nullptr ? std::stoi(major) * 10'000'000 : HIP_VERSION; });
}

hipError_t hipGetDeviceCount(int* count) {
  return succeed([&] { *count = static_cast<int>(chips().size()); });
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int device) {
  std::string("stand-in").copy(properties->name, sizeof(properties->name));
  chips().at(device).copy(properties->gcnArchName, sizeof(properties->gcnArchName));
  return hipSuccess;
}

hipError_t hipGetDevice(int* device) {
  return succeed([&] { *device = 0; });
}

hipError_t hipMalloc(void** data, size_t bytes) {
  return succeed([&] { *data = std::calloc(bytes, 1); });
}

hipError_t hipFree(void* data) {
  return succeed([&] { std::free(data); });
}

hipError_t hipMemcpyAsync(void* to, const void* from, size_t bytes, hipMemcpyKind, hipStream_t) {
  return succeed([&] { std::memcpy(to, from, bytes); });
}

hipError_t hipMemsetAsync(void* data, int value, size_t bytes, hipStream_t) {
  return succeed([&] { std::memset(data, value, bytes); });
}

hipError_t hipHostMalloc(void** data, size_t bytes, unsigned) { return hipMalloc(data, bytes); }
hipError_t hipHostFree(void* data) { return hipFree(data); }
hipError_t hipGetLastError() { return hipSuccess; }
hipError_t hipSetDevice(int) { return hipSuccess; }
hipError_t hipStreamCreateWithFlags(hipStream_t*, unsigned) { return hipSuccess; }
hipError_t hipStreamDestroy(hipStream_t) { return hipSuccess; }
hipError_t hipStreamSynchronize(hipStream_t) { return hipSuccess; }
hipError_t hipStreamWaitEvent(hipStream_t, hipEvent_t, unsigned) { return hipSuccess; }
hipError_t hipEventCreateWithFlags(hipEvent_t*, unsigned) { return hipSuccess; }
hipError_t hipEventDestroy(hipEvent_t) { return hipSuccess; }
hipError_t hipEventRecord(hipEvent_t, hipStream_t) { return hipSuccess; }
hipError_t hipEventSynchronize(hipEvent_t) { return hipSuccess; }
}
#pragma GCC visibility pop
// NOLINTEND(readability-i*, readability-named-parameter, bugprone-reserved-identifier)

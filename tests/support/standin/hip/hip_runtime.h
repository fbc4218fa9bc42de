// A stand-in for the HIP runtime, so that .hip files compile as C++ and run with no GPU.
// It checks indexing, transfers and ordering. It says nothing of speed, or of a real compiler and chip.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>

// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier, performance-enum-size): HIP's
// names

#define __global__
#define __device__
#define __forceinline__ inline
#define __launch_bounds__(threads)
#define HIP_DYNAMIC_SHARED(type, name) \
  auto* const name =                   \
      static_cast<type*>(standin::shared_memory); /* NOLINT(bugprone-macro-parentheses): a type */

struct dim3 {
  unsigned x, y, z;
  dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
};

struct alignas(16) uint4 {
  unsigned x, y, z, w;
};

inline dim3 threadIdx, blockIdx, gridDim;

void __syncthreads();

inline int __ffs(int bits) { return __builtin_ffs(bits); }

inline unsigned atomicOr(unsigned* address, unsigned bits) {
  const unsigned old = *address;
  *address = old | bits;
  return old;
}

inline unsigned atomicAdd(unsigned* address, unsigned amount) {
  const unsigned old = *address;
  *address = old + amount;
  return old;
}

inline float __saturatef(float value) { return value > 0 ? (value < 1 ? value : 1) : 0; }

inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selectors) {
  const std::uint64_t bytes = std::uint64_t{high} << 32 | low;
  const auto pick = [&](int i) {
    return static_cast<unsigned>(bytes >> (selectors >> 4 * i & 7) * 8 & 0xff) << 8 * i;
  };
  return pick(0) | pick(1) | pick(2) | pick(3);
}

enum hipError_t {
  hipSuccess,
  hipErrorInvalidValue,
  hipErrorInvalidDevice,
  hipErrorInvalidConfiguration,
  hipErrorOutOfMemory,
  hipErrorUnknown
};
enum hipMemcpyKind { hipMemcpyHostToDevice, hipMemcpyDeviceToHost, hipMemcpyDeviceToDevice };
inline constexpr unsigned hipStreamNonBlocking = 1;
inline constexpr unsigned hipEventDisableTiming = 2;
inline constexpr unsigned hipHostMallocPortable = 1;

struct hipDeviceProp_t {
  const char* name;
  const char* gcnArchName;
};

struct hipPointerAttribute_t {
  int device;
};

namespace standin {

struct Stream;
struct Event;

inline void* shared_memory = nullptr;

void launch(dim3 grid, dim3 block, std::size_t shared_bytes, Stream* stream, std::function<void()> thread);

}  // namespace standin

using hipStream_t = standin::Stream*;
using hipEvent_t = standin::Event*;

hipError_t hipGetLastError();
const char* hipGetErrorString(hipError_t error);
hipError_t hipGetDeviceCount(int* count);
hipError_t hipGetDevice(int* device);
hipError_t hipSetDevice(int device);
hipError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int device);
hipError_t hipMalloc(void** data, std::size_t bytes);
hipError_t hipFree(void* data);
hipError_t hipHostMalloc(void** data, std::size_t bytes, unsigned flags);
hipError_t hipHostFree(void* data);
hipError_t hipPointerGetAttributes(hipPointerAttribute_t* attributes, const void* address);
hipError_t hipMemcpyAsync(void* to, const void* from, std::size_t bytes, hipMemcpyKind kind,
                          hipStream_t stream);
hipError_t hipMemsetAsync(void* data, int value, std::size_t bytes, hipStream_t stream);
hipError_t hipStreamCreateWithFlags(hipStream_t* stream, unsigned flags);
hipError_t hipStreamDestroy(hipStream_t stream);
hipError_t hipStreamSynchronize(hipStream_t stream);
hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event, unsigned flags);
hipError_t hipEventCreateWithFlags(hipEvent_t* event, unsigned flags);
hipError_t hipEventDestroy(hipEvent_t event);
hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream);
hipError_t hipEventSynchronize(hipEvent_t event);

template <class Arguments>
void hipLaunchKernelGGL(void (*kernel)(Arguments), dim3 grid, dim3 block, std::size_t shared_bytes,
                        hipStream_t stream, const Arguments& arguments) {
  static_assert(sizeof(Arguments) <= 4096, "the limit on a kernel's arguments");
  standin::launch(grid, block, shared_bytes, stream, [=] { kernel(arguments); });
}

// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier, performance-enum-size)

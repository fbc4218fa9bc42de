// The HIP runtime for .hip files: checked calls and kernel launches.
#pragma once

#ifdef __NVCC__
#include "common/gpu/runtime/hip_on_cuda.hpp"
#else
#include <hip/hip_runtime.h>
#endif

#include <cstddef>

#include "common/geometry/geometry.hpp"
#include "common/gpu/device.hpp"
#include "common/numbers.hpp"

/// Marks a device helper function. Forced inlining keeps its small arrays in registers.
#define HIPCV_DEVICE __device__ __forceinline__

#if defined(__NVCC__) || defined(__HIP__)
#define HIPCV_UNROLL _Pragma("unroll")
#define HIPCV_KEEP_LOOP _Pragma("unroll 1")
#else
#define HIPCV_UNROLL
#define HIPCV_KEEP_LOOP
#endif

namespace hipcv::gpu {

/// The shared memory that a block can have on every GPU that we build for.
inline constexpr int kMaxSharedBytes = 48 * 1024;

/// Runs `call`, which returns a hipError_t, with a device selected.
template <class Call>
hipError_t try_on_device(int device, const Call& call) {
  int previous = device;
  hipError_t error = hipGetDevice(&previous);
  if (error == hipSuccess && previous != device) error = hipSetDevice(device);
  if (error == hipSuccess) error = call();
  if (previous != device) {
    const hipError_t restored = hipSetDevice(previous);
    if (error == hipSuccess) error = restored;
  }
  if (error != hipSuccess) static_cast<void>(hipGetLastError());  // Clear it, or another library would see it
  return error;
}

/// Like try_on_device(), but returns a Status. `action` completes the message "GPU 0 could not ...".
template <class Call>
Status on_device(int device, const char* action, const Call& call) {
  const hipError_t error = try_on_device(device, call);
  if (error == hipSuccess) return {};
  return fail("GPU ", device, " could not ", action, ": ", hipGetErrorString(error));
}

struct Launch {
  Size items;    ///< The size of the work, in any unit
  Size tile;     ///< The items that one block handles
  Size threads;  ///< The threads in a block
  int layers = 1;
  int shared_bytes = 0;  ///< For HIP_DYNAMIC_SHARED
};

/// Queues a kernel on enough blocks to cover the items.
template <class Arguments>
Status launch(Stream& stream, void (*kernel)(Arguments), const Launch& shape, const Arguments& arguments) {
  const dim3 grid(divide_up(shape.items.width, shape.tile.width),
                  divide_up(shape.items.height, shape.tile.height), shape.layers);
  const dim3 block(shape.threads.width, shape.threads.height);
  return on_device(stream.device().id(), "start a kernel", [&] {
    static_cast<void>(hipGetLastError());  // On CUDA and ROCm 7, it may hold another library's failure
    hipLaunchKernelGGL(kernel, grid, block, shape.shared_bytes, static_cast<hipStream_t>(stream.handle()),
                       arguments);
    return hipGetLastError();
  });
}

/// Calls `body(i)` for each i below `Count`, unrolled; or, if `Count` is 0, for each i below `count`.
template <int Count, class Body>
HIPCV_DEVICE void repeat(int count, const Body& body) {
  if constexpr (Count > 0) {
    HIPCV_UNROLL
    for (int i = 0; i < Count; ++i) body(i);
  } else {
    for (int i = 0; i < count; ++i) body(i);
  }
}

/// Byte i of the result is the byte of `high`:`low` that bits 4i to 4i + 2 of `selectors` choose.
/// On AMD, HIP's own __byte_perm() indexes an array, which goes to scratch memory unless the selectors are
/// constant.
HIPCV_DEVICE unsigned pick_bytes(unsigned low, unsigned high, unsigned selectors) {
#ifdef __AMDGCN__
  const unsigned pairs = (selectors & 0x77U) | (selectors & 0x7700U) << 8;
  return __builtin_amdgcn_perm(high, low, (pairs | pairs << 4) & 0x07070707U);
#else
  return __byte_perm(low, high, selectors);
#endif
}

// The built-in indices are unsigned, and our coordinates are not.
HIPCV_DEVICE int thread_x() { return static_cast<int>(threadIdx.x); }
HIPCV_DEVICE int thread_y() { return static_cast<int>(threadIdx.y); }
HIPCV_DEVICE int block_x() { return static_cast<int>(blockIdx.x); }
HIPCV_DEVICE int block_y() { return static_cast<int>(blockIdx.y); }
HIPCV_DEVICE int layer() { return static_cast<int>(blockIdx.z); }

}  // namespace hipcv::gpu

// What calls to NPP share.
#pragma once

#include <cuda_runtime_api.h>
#include <npp.h>

#include <string>

#include "tests/bench/gpu/device_frames.hpp"

namespace bench {

inline void check(NppStatus status) {
  if (status < NPP_SUCCESS) throw std::runtime_error("NPP failed with status " + std::to_string(status));
}

inline NppStreamContext context_of(hipcv::gpu::Stream& stream) {
  cudaDeviceProp device{};
  if (cudaGetDeviceProperties(&device, stream.device().id()) != cudaSuccess) {
    throw std::runtime_error("no CUDA device");
  }
  NppStreamContext context{};
  context.hStream = static_cast<cudaStream_t>(stream.handle());
  context.nCudaDeviceId = stream.device().id();
  context.nMultiProcessorCount = device.multiProcessorCount;
  context.nMaxThreadsPerMultiProcessor = device.maxThreadsPerMultiProcessor;
  context.nMaxThreadsPerBlock = device.maxThreadsPerBlock;
  context.nSharedMemPerBlock = device.sharedMemPerBlock;
  context.nCudaDevAttrComputeCapabilityMajor = device.major;
  context.nCudaDevAttrComputeCapabilityMinor = device.minor;
  context.nStreamFlags = cudaStreamNonBlocking;
  return context;
}

inline int step(const hipcv::View& view) { return static_cast<int>(view.row_stride); }
inline NppiSize size(const hipcv::View& view) { return {view.width, view.height}; }
inline NppiRect all(const hipcv::View& view) { return {0, 0, view.width, view.height}; }

}  // namespace bench

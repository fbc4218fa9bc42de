// ROCm's HIP runtime is opened when an element first asks for a GPU, and is not linked. This file defines the
// HIP functions that we and the compiler call, and passes each call on. That has three benefits:
// - The plugin loads, and runs on the host, where there is no ROCm.
// - The chips can be checked first. With linked kernels that lack a chip, ROCm 5.2 aborts in its first call.
// - A runtime that PyTorch has already loaded is shared, so its streams are valid here.
#include <dlfcn.h>
#include <hip/hip_runtime_api.h>
#include <hip/hip_version.h>
#include <link.h>

#include <functional>
#include <list>
#include <mutex>
#include <vector>

#include "common/gpu/runtime/runtime.hpp"

#define HIPCV_TEXT(name) #name

namespace hipcv::gpu {
namespace {

/// ROCm major versions up to this one keep the older functions that we call, and their structures' layouts.
constexpr int kNewestKnownMajor = 7;

bool is_compatible_runtime(void* library) {
  const auto get_version = reinterpret_cast<hipError_t (*)(int*)>(dlsym(library, "hipRuntimeGetVersion"));
  int version = 0;
  if (get_version == nullptr || get_version(&version) != hipSuccess) return false;
  const int major = version / 10'000'000;
  return major == HIP_VERSION_MAJOR || (major > HIP_VERSION_MAJOR && major <= kNewestKnownMajor);
}

/// Returns a compatible HIP runtime that other code in the process has already loaded, or null.
void* runtime_in_process() {
  std::vector<const char*> paths;
  const auto add_path = [](dl_phdr_info* object, std::size_t /*size*/, void* list) {
    if (std::string_view(object->dlpi_name).find("libamdhip64") != std::string_view::npos) {
      static_cast<std::vector<const char*>*>(list)->push_back(object->dlpi_name);
    }
    return 0;
  };
  dl_iterate_phdr(add_path, &paths);
  for (const char* path : paths) {
    void* library = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
    if (library != nullptr && is_compatible_runtime(library)) return library;
  }
  return nullptr;
}

/// Opens the HIP runtime, which is never closed. The plugin's rpath finds a ROCm outside the system folders.
Result<void*> open_runtime() {
  if (void* shared = runtime_in_process()) return shared;
  const std::string name = "libamdhip64.so." + std::to_string(HIP_VERSION_MAJOR);
  if (void* own = dlopen(name.c_str(), RTLD_LAZY)) return own;
  return fail("the HIP runtime could not be loaded (", dlerror(), "). Install ROCm ", HIP_VERSION_MAJOR,
              ", or add its lib folder to LD_LIBRARY_PATH");
}

const Result<void*>& runtime_library() {
  static const Result<void*> library = open_runtime();
  return library;
}

template <class Signature>
Signature* runtime_function(const char* name) {
  return runtime_library() ? reinterpret_cast<Signature*>(dlsym(*runtime_library(), name)) : nullptr;
}

/// The device code of one source file. Compiler-generated constructors register it while the plugin loads.
struct FatBinary {
  const void* image;
  std::vector<std::function<void(void** handle)>> registrations;
};

std::list<FatBinary>& fat_binaries() {
  static std::list<FatBinary> all;
  return all;
}

/// Saves a call that registers a kernel or a variable, so that register_kernels() can make it later.
template <class... Arguments>
void postpone(const char* function, FatBinary* binary, Arguments... arguments) {
  binary->registrations.emplace_back(
      [=](void** handle) { runtime_function<void(void**, Arguments...)>(function)(handle, arguments...); });
}

}  // namespace

std::string built_chips() { return HIPCV_GPU_CHIPS; }

Status load_runtime() {
  HIPCV_TRY(runtime_library());
  return {};
}

void register_kernels() {
  static std::once_flag once;
  std::call_once(once, [] {
    for (const FatBinary& binary : fat_binaries()) {
      void** handle = runtime_function<void**(const void*)>("__hipRegisterFatBinary")(binary.image);
      if (handle == nullptr) continue;  // Launches of its kernels then fail with an error
      for (const auto& registration : binary.registrations) registration(handle);
    }
  });
}

}  // namespace hipcv::gpu

using hipcv::gpu::fat_binaries;
using hipcv::gpu::FatBinary;
using hipcv::gpu::postpone;
using hipcv::gpu::runtime_function;

// NOLINTBEGIN(readability-i*, bugprone-reserved-identifier, bugprone-macro-parentheses): HIP's names

/// HIP's header declares its functions as exported. Ours are hidden, so that no other library binds to them.
#define HIPCV_FORWARD(Return, name, parameters, arguments, if_absent)                   \
  __asm__(".hidden " HIPCV_TEXT(name));                                                 \
  extern "C" Return name parameters {                                                   \
    static const auto function = runtime_function<Return parameters>(HIPCV_TEXT(name)); \
    return function != nullptr ? function arguments : if_absent;                        \
  }
#define HIPCV_FORWARD_CALL(name, parameters, arguments) \
  HIPCV_FORWARD(hipError_t, name, parameters, arguments, hipErrorSharedObjectSymbolNotFound)

extern "C" void* __hipRegisterFatBinary(const void* image) {
  return &fat_binaries().emplace_back(FatBinary{image, {}});
}

extern "C" void __hipRegisterFunction(void* binary, const void* stub, char* device_function, const char* name,
                                      unsigned thread_limit, void* thread, void* block, void* block_size,
                                      void* grid_size, int* warp_size) {
  postpone(__func__, static_cast<FatBinary*>(binary), stub, device_function, name, thread_limit, thread,
           block, block_size, grid_size, warp_size);
}

extern "C" void __hipRegisterVar(void* binary, void* shadow, char* host_name, char* name, int is_external,
                                 std::size_t bytes, int is_constant, int is_global) {
  postpone(__func__, static_cast<FatBinary*>(binary), shadow, host_name, name, is_external, bytes,
           is_constant, is_global);
}

/// This is called at exit, when a runtime that was loaded after us has already shut down.
extern "C" void __hipUnregisterFatBinary(void* /*binary*/) {}

// clang-format off
HIPCV_FORWARD(const char*, hipGetErrorString, (hipError_t error), (error), "the HIP runtime is incomplete")
HIPCV_FORWARD_CALL(__hipPopCallConfiguration, (dim3* grid, dim3* block, size_t* shared, hipStream_t* stream),
                   (grid, block, shared, stream))
HIPCV_FORWARD_CALL(__hipPushCallConfiguration, (dim3 grid, dim3 block, size_t shared, hipStream_t stream),
                   (grid, block, shared, stream))
HIPCV_FORWARD_CALL(hipEventCreateWithFlags, (hipEvent_t* event, unsigned flags), (event, flags))
HIPCV_FORWARD_CALL(hipEventDestroy, (hipEvent_t event), (event))
HIPCV_FORWARD_CALL(hipEventRecord, (hipEvent_t event, hipStream_t stream), (event, stream))
HIPCV_FORWARD_CALL(hipEventSynchronize, (hipEvent_t event), (event))
HIPCV_FORWARD_CALL(hipFree, (void* data), (data))
HIPCV_FORWARD_CALL(hipGetDevice, (int* device), (device))
HIPCV_FORWARD_CALL(hipGetDeviceCount, (int* count), (count))
HIPCV_FORWARD_CALL(hipGetDeviceProperties, (hipDeviceProp_t* properties, int device), (properties, device))
HIPCV_FORWARD_CALL(hipGetLastError, (), ())
HIPCV_FORWARD_CALL(hipHostFree, (void* data), (data))
HIPCV_FORWARD_CALL(hipHostMalloc, (void** data, size_t bytes, unsigned flags), (data, bytes, flags))
HIPCV_FORWARD_CALL(hipLaunchKernel,
                   (const void* stub, dim3 grid, dim3 block, void** values, size_t shared, hipStream_t stream),
                   (stub, grid, block, values, shared, stream))
HIPCV_FORWARD_CALL(hipMalloc, (void** data, size_t bytes), (data, bytes))
HIPCV_FORWARD_CALL(hipMemcpyAsync,
                   (void* to, const void* from, size_t bytes, hipMemcpyKind kind, hipStream_t stream),
                   (to, from, bytes, kind, stream))
HIPCV_FORWARD_CALL(hipMemsetAsync, (void* data, int value, size_t bytes, hipStream_t stream),
                   (data, value, bytes, stream))
HIPCV_FORWARD_CALL(hipPointerGetAttributes, (hipPointerAttribute_t* attributes, const void* address),
                   (attributes, address))
HIPCV_FORWARD_CALL(hipSetDevice, (int device), (device))
HIPCV_FORWARD_CALL(hipStreamCreateWithFlags, (hipStream_t* stream, unsigned flags), (stream, flags))
HIPCV_FORWARD_CALL(hipStreamDestroy, (hipStream_t stream), (stream))
HIPCV_FORWARD_CALL(hipStreamSynchronize, (hipStream_t stream), (stream))
HIPCV_FORWARD_CALL(hipStreamWaitEvent, (hipStream_t stream, hipEvent_t event, unsigned flags),
                   (stream, event, flags))
// clang-format on

// NOLINTEND(readability-i*, bugprone-reserved-identifier, bugprone-macro-parentheses)

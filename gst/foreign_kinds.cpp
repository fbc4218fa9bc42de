// GStreamer's own CUDA and HIP memory. Their libraries are opened when first needed, and not linked: the
// plugin then loads without them, and the HIP one, whose name changed after 1.28.6, may have either.
#include <dlfcn.h>

#include <map>
#include <mutex>
#include <vector>

#include "gst/base/memory/foreign_memory.hpp"

namespace hipcv::gst {
namespace {

class Library {
 public:
  Library(std::initializer_list<const char*> names) {
    for (const char* name : names) handle_ = handle_ != nullptr ? handle_ : dlopen(name, RTLD_LAZY);
  }

  /// Returns null if there is no such function, or no such library.
  template <class Signature>
  Signature* find(const char* name) const {
    return handle_ != nullptr ? reinterpret_cast<Signature*>(dlsym(handle_, name)) : nullptr;
  }

 private:
  void* handle_ = nullptr;
};

const Library& cuda_library() {
  static const Library library{"libgstcuda-1.0.so.0"};
  return library;
}

const Library& hip_library() {
  static const Library library{"libgsthip-1.0.so.0", "libgsthip.so.0"};
  return library;
}

/// Returns a GstCudaContext for the GPU's primary context, in which our kernels run. It is never freed.
Result<GstObject*> cuda_context_of(gpu::Device& device) {
  static std::mutex mutex;
  static std::map<int, GstObject*> contexts;
  const std::scoped_lock lock(mutex);
  GstObject*& context = contexts[device.id()];
  if (context != nullptr) return context;

  static const Library driver{"libcuda.so.1"};
  const auto get_device = driver.find<int(int*, int)>("cuDeviceGet");
  const auto retain = driver.find<int(void**, int)>("cuDevicePrimaryCtxRetain");
  const auto load = cuda_library().find<gboolean()>("gst_cuda_load_library");
  const auto wrap = cuda_library().find<GstObject*(void*, int)>("gst_cuda_context_new_wrapped");
  const auto register_allocator = cuda_library().find<void()>("gst_cuda_memory_init_once");
  if (load == nullptr || wrap == nullptr || register_allocator == nullptr) {
    return fail("memory:CUDAMemory needs libgstcuda, from gst-plugins-bad");
  }
  int handle = 0;
  void* primary = nullptr;
  if (get_device != nullptr && retain != nullptr && load() && get_device(&handle, device.id()) == 0 &&
      retain(&primary, handle) == 0) {
    register_allocator();
    context = wrap(primary, handle);
  }
  if (context == nullptr) return fail("GStreamer's CUDA library cannot use GPU ", device.id());
  GST_OBJECT_FLAG_SET(context, GST_OBJECT_FLAG_MAY_BE_LEAKED);
  return context;
}

[[maybe_unused]] constexpr ForeignKind kCuda{
    "memory:CUDAMemory",
    "gst.cuda.memory",
    [](GstMemory* memory) {
      // Before 1.24 there is no such function, and a producer finishes before it pushes.
      static const auto sync = cuda_library().find<void(GstMemory*)>("gst_cuda_memory_sync");
      if (sync != nullptr) sync(memory);
    },
    [](gpu::Device& device) -> Result<Owned<GstBufferPool>> {
      const Result<GstObject*> context = cuda_context_of(device);
      HIPCV_TRY(context);
      return Owned<GstBufferPool>(
          cuda_library().find<GstBufferPool*(GstObject*)>("gst_cuda_buffer_pool_new")(*context));
    },
    "gst.cuda.context",
    [](gpu::Device& device) -> Result<GstContext*> {
      const Result<GstObject*> context = cuda_context_of(device);
      HIPCV_TRY(context);
      return cuda_library().find<GstContext*(GstObject*)>("gst_context_new_cuda_context")(*context);
    }};

/// GStreamer's HIP plugin already uses the primary context, so there is no context to share.
[[maybe_unused]] constexpr ForeignKind kHip{
    "memory:HIPMemory", "HIPMemory",
    [](GstMemory* memory) {
      static const auto sync = hip_library().find<void(GstMemory*)>("gst_hip_memory_sync");
      if (sync != nullptr) sync(memory);
    },
    [](gpu::Device& device) -> Result<Owned<GstBufferPool>> {
      const auto open = hip_library().find<GstObject*(int, guint)>("gst_hip_device_new");
      const auto make = hip_library().find<GstBufferPool*(GstObject*)>("gst_hip_buffer_pool_new");
      if (open == nullptr || make == nullptr) {
        return fail("memory:HIPMemory needs libgsthip, from gst-plugins-bad 1.28");
      }
      const Owned<GstObject> theirs(open(HIPCV_HIP_VENDOR, device.id()));
      if (!theirs) return fail("GStreamer's HIP library cannot use GPU ", device.id());
      return Owned<GstBufferPool>(make(theirs.get()));
    }};

}  // namespace

std::span<const ForeignKind> foreign_kinds() {
  static const std::vector<ForeignKind> kinds{
#ifdef HIPCV_CUDA_MEMORY
      kCuda,
#endif
#ifdef HIPCV_HIP_MEMORY
      kHip,
#endif
  };
  return kinds;
}

}  // namespace hipcv::gst

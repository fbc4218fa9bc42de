#include "kernels/inference/runtime/ort_api.hpp"

#include <dlfcn.h>

#include <cstdlib>
#include <mutex>

namespace hipcv::ort {
namespace {

struct ApiBase {
  void* const* (*get_api)(std::uint32_t version);
  const char* (*get_version)();
};

struct Library {
  void* handle = nullptr;
  void* const* table = nullptr;
  OrtEnv* environment = nullptr;
};

Library library;

constexpr const char* kHowToGet =
    "Install the build for your hardware, such as Microsoft's with `pip install onnxruntime`, and set "
    "HIPCV_ONNXRUNTIME to the path of its libonnxruntime.so file (pip puts that in onnxruntime/capi)";

Result<void*> open_library() {
  const char* named = std::getenv("HIPCV_ONNXRUNTIME");
  if (named != nullptr && *named != '\0') {
    if (void* handle = dlopen(named, RTLD_NOW)) return handle;
    return fail("ONNX Runtime cannot be loaded from HIPCV_ONNXRUNTIME (", dlerror(), "). ", kHowToGet);
  }
  if (void* handle = dlopen("libonnxruntime.so.1", RTLD_NOW)) return handle;
  const std::string reason = dlerror();
  if (void* handle = dlopen("libonnxruntime.so", RTLD_NOW)) return handle;
  return fail("models are run by ONNX Runtime, which cannot be loaded (", reason, "). ", kHowToGet);
}

}  // namespace

Result<const OrtEnv*> load() {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  if (library.environment != nullptr) return library.environment;

  // Recent builds report their use over the network. Only this variable stops all of that.
  setenv("ORT_DISABLE_TELEMETRY", "1", 0);
  const Result<void*> handle = open_library();
  HIPCV_TRY(handle);
  library.handle = *handle;
  const auto get_base = reinterpret_cast<const ApiBase* (*)()>(exported("OrtGetApiBase"));
  if (get_base == nullptr) return fail("the library that was loaded is not ONNX Runtime. ", kHowToGet);
  library.table = get_base()->get_api(kApiVersion);
  if (library.table == nullptr) {
    return fail("ONNX Runtime is version ", get_base()->get_version(), ", and 1.", kApiVersion,
                " or later is needed. ", kHowToGet);
  }
  HIPCV_TRY(checked(kCreateEnv(kLogOnlyFatal, "hipcv", &library.environment)));
  return library.environment;
}

void* table_entry(int index) { return library.table[index]; }
void* exported(const char* name) { return dlsym(library.handle, name); }

Status checked(OrtStatus* status) {
  if (status == nullptr) return {};
  const std::unique_ptr<OrtStatus, decltype(kReleaseStatus)> owner(status);
  constexpr std::size_t kLongestMessage = 1000;
  std::string message = std::string(kGetErrorMessage(status)).substr(0, kLongestMessage);
  message.erase(message.find_last_not_of(" .\n") + 1);
  return Error{message};
}

}  // namespace hipcv::ort

// The entries of ONNX Runtime's C API that we use. The API is a table of functions that only grows, so an
// entry is a place in it, and the build needs none of ONNX Runtime's files. An `int` stands for any of its
// enums. tools/lib/check_ort_api.py compares these with the real header.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "common/result.hpp"

struct OrtAllocator;
struct OrtCUDAProviderOptionsV2;
struct OrtEnv;
struct OrtMemoryInfo;
struct OrtModelMetadata;
struct OrtRunOptions;
struct OrtSession;
struct OrtSessionOptions;
struct OrtStatus;
struct OrtTensorRTProviderOptionsV2;
struct OrtTensorTypeAndShapeInfo;
struct OrtTypeInfo;
struct OrtValue;

namespace hipcv::ort {

/// Loads the library, unless that has been done. Nothing else here may be used until it has succeeded.
/// The environment lasts as long as the process.
Result<const OrtEnv*> load();

/// Returns an entry of the table, or a function that the library exports. The latter may be null.
void* table_entry(int index);
void* exported(const char* name);

template <int Index, class Signature>
struct Entry;

template <int Index, class Return, class... Arguments>
struct Entry<Index, Return(Arguments...)> {
  Return operator()(Arguments... arguments) const {
    return reinterpret_cast<Return (*)(Arguments...)>(table_entry(Index))(arguments...);
  }
};

using Names = const char* const*;

/// This is the version of ONNX Runtime 1.12, the first that has all the entries.
inline constexpr std::uint32_t kApiVersion = 12;

inline constexpr int kLogOnlyFatal = 4;
inline constexpr int kDeviceAllocator = 0;
inline constexpr int kDefaultMemory = 0;

// NOLINTBEGIN(readability-identifier-naming): these have the API's own names
inline constexpr Entry<2, const char*(const OrtStatus*)> kGetErrorMessage;
inline constexpr Entry<3, OrtStatus*(int, const char*, OrtEnv**)> kCreateEnv;
inline constexpr Entry<7, OrtStatus*(const OrtEnv*, const char*, const OrtSessionOptions*, OrtSession**)>
    kCreateSession;
inline constexpr Entry<9, OrtStatus*(OrtSession*, const OrtRunOptions*, Names, const OrtValue* const*, size_t,
                                     Names, size_t, OrtValue**)>
    kRun;
inline constexpr Entry<10, OrtStatus*(OrtSessionOptions**)> kCreateSessionOptions;
inline constexpr Entry<17, OrtStatus*(OrtSessionOptions*)> kDisableMemPattern;
inline constexpr Entry<24, OrtStatus*(OrtSessionOptions*, int)> kSetIntraOpNumThreads;
inline constexpr Entry<30, OrtStatus*(const OrtSession*, size_t*)> kSessionGetInputCount;
inline constexpr Entry<31, OrtStatus*(const OrtSession*, size_t*)> kSessionGetOutputCount;
inline constexpr Entry<33, OrtStatus*(const OrtSession*, size_t, OrtTypeInfo**)> kSessionGetInputTypeInfo;
inline constexpr Entry<34, OrtStatus*(const OrtSession*, size_t, OrtTypeInfo**)> kSessionGetOutputTypeInfo;
inline constexpr Entry<36, OrtStatus*(const OrtSession*, size_t, OrtAllocator*, char**)> kSessionGetInputName;
inline constexpr Entry<37, OrtStatus*(const OrtSession*, size_t, OrtAllocator*, char**)>
    kSessionGetOutputName;
inline constexpr Entry<39, OrtStatus*(OrtRunOptions**)> kCreateRunOptions;
inline constexpr Entry<46, OrtStatus*(OrtRunOptions*)> kRunOptionsSetTerminate;
inline constexpr Entry<49, OrtStatus*(const OrtMemoryInfo*, void*, size_t, const int64_t*, size_t, int,
                                      OrtValue**)>
    kCreateTensorWithDataAsOrtValue;
inline constexpr Entry<51, OrtStatus*(OrtValue*, void**)> kGetTensorMutableData;
inline constexpr Entry<55, OrtStatus*(const OrtTypeInfo*, const OrtTensorTypeAndShapeInfo**)>
    kCastTypeInfoToTensorInfo;
inline constexpr Entry<60, OrtStatus*(const OrtTensorTypeAndShapeInfo*, int*)> kGetTensorElementType;
inline constexpr Entry<61, OrtStatus*(const OrtTensorTypeAndShapeInfo*, size_t*)> kGetDimensionsCount;
inline constexpr Entry<62, OrtStatus*(const OrtTensorTypeAndShapeInfo*, int64_t*, size_t)> kGetDimensions;
inline constexpr Entry<65, OrtStatus*(const OrtValue*, OrtTensorTypeAndShapeInfo**)> kGetTensorTypeAndShape;
inline constexpr Entry<69, OrtStatus*(int, int, OrtMemoryInfo**)> kCreateCpuMemoryInfo;
inline constexpr Entry<76, OrtStatus*(OrtAllocator*, void*)> kAllocatorFree;
inline constexpr Entry<78, OrtStatus*(OrtAllocator**)> kGetAllocatorWithDefaultOptions;
inline constexpr Entry<93, void(OrtStatus*)> kReleaseStatus;
inline constexpr Entry<94, void(OrtMemoryInfo*)> kReleaseMemoryInfo;
inline constexpr Entry<95, void(OrtSession*)> kReleaseSession;
inline constexpr Entry<96, void(OrtValue*)> kReleaseValue;
inline constexpr Entry<97, void(OrtRunOptions*)> kReleaseRunOptions;
inline constexpr Entry<98, void(OrtTypeInfo*)> kReleaseTypeInfo;
inline constexpr Entry<99, void(OrtTensorTypeAndShapeInfo*)> kReleaseTensorTypeAndShapeInfo;
inline constexpr Entry<100, void(OrtSessionOptions*)> kReleaseSessionOptions;
inline constexpr Entry<111, OrtStatus*(const OrtSession*, OrtModelMetadata**)> kSessionGetModelMetadata;
inline constexpr Entry<116, OrtStatus*(const OrtModelMetadata*, OrtAllocator*, const char*, char**)>
    kModelMetadataLookupCustomMetadataMap;
inline constexpr Entry<118, void(OrtModelMetadata*)> kReleaseModelMetadata;
inline constexpr Entry<125, OrtStatus*(char***, int*)> kGetAvailableProviders;
inline constexpr Entry<126, OrtStatus*(char**, int)> kReleaseAvailableProviders;
inline constexpr Entry<130, OrtStatus*(OrtSessionOptions*, const char*, const char*)> kAddSessionConfigEntry;
inline constexpr Entry<170, OrtStatus*(OrtSessionOptions*, const OrtTensorRTProviderOptionsV2*)>
    kSessionOptionsAppendExecutionProvider_TensorRT_V2;
inline constexpr Entry<171, OrtStatus*(OrtTensorRTProviderOptionsV2**)> kCreateTensorRTProviderOptions;
inline constexpr Entry<172, OrtStatus*(OrtTensorRTProviderOptionsV2*, Names, Names, size_t)>
    kUpdateTensorRTProviderOptions;
inline constexpr Entry<174, void(OrtTensorRTProviderOptionsV2*)> kReleaseTensorRTProviderOptions;
inline constexpr Entry<204, OrtStatus*(OrtSessionOptions*, const OrtCUDAProviderOptionsV2*)>
    kSessionOptionsAppendExecutionProvider_CUDA_V2;
inline constexpr Entry<205, OrtStatus*(OrtCUDAProviderOptionsV2**)> kCreateCUDAProviderOptions;
inline constexpr Entry<206, OrtStatus*(OrtCUDAProviderOptionsV2*, Names, Names, size_t)>
    kUpdateCUDAProviderOptions;
inline constexpr Entry<208, void(OrtCUDAProviderOptionsV2*)> kReleaseCUDAProviderOptions;
inline constexpr Entry<216, OrtStatus*(OrtSessionOptions*, const char*, Names, Names, size_t)>
    kSessionOptionsAppendExecutionProvider;
// NOLINTEND(readability-identifier-naming)

/// Frees a status from the API, and returns what it said.
Status checked(OrtStatus* status);

/// Calls an entry that makes an object, and returns an owner of that, whose deleter is `release`.
template <class Object, int Index, class Make, class... Arguments>
auto make(Entry<Index, void(Object*)> release, Make entry, Arguments... arguments)
    -> Result<std::shared_ptr<Object>> {
  Object* object = nullptr;
  HIPCV_TRY(checked(entry(arguments..., &object)));
  return std::shared_ptr<Object>(object, release);
}

}  // namespace hipcv::ort

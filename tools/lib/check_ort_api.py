"""Writes C++ that compiles only if our declarations of ONNX Runtime's API agree with its real header."""

import re
from pathlib import Path

HEADER = "kernels/inference/runtime/ort_api.hpp"
CHECKS = f"""#include <onnxruntime_c_api.h>
#include <type_traits>
#include "{HEADER}"
#include "kernels/inference/tensors.hpp"
using namespace hipcv::ort;
using hipcv::inference::DataType;

template <class T>
using Plain = std::conditional_t<std::is_enum_v<T>, int,
                                 std::conditional_t<std::is_enum_v<std::remove_pointer_t<T>>, int*, T>>;
template <int Index, class Ours, class Return, class... Arguments>
constexpr bool agrees(Entry<Index, Ours>, Return (*)(Arguments...), std::size_t offset) {{
  return offset == Index * sizeof(void*) && std::is_same_v<Ours, Return(Plain<Arguments>...)>;
}}
static_assert(kLogOnlyFatal == ORT_LOGGING_LEVEL_FATAL && kDeviceAllocator == OrtDeviceAllocator);
static_assert(kDefaultMemory == OrtMemTypeDefault && kApiVersion <= ORT_API_VERSION);"""
TYPES = {"float32": "FLOAT", "uint8": "UINT8", "int8": "INT8", "int32": "INT32", "int64": "INT64",
         "boolean": "BOOL", "float16": "FLOAT16", "float64": "DOUBLE"}


def main() -> None:
    text = (Path(__file__).resolve().parents[2] / HEADER).read_text(encoding="utf-8")
    names = re.findall(r"constexpr Entry<[^;]*>\s+k(\w+);", text)
    print(CHECKS)
    print(f"static_assert({len(names)} > 0 && {len(names)} == {text.count('constexpr Entry<')});")
    for name in names:
        print(f"static_assert(agrees(k{name}, decltype(OrtApi::{name})(), offsetof(OrtApi, {name})));")
    for ours, theirs in TYPES.items():
        print(f"static_assert(int(DataType::{ours}) == ONNX_TENSOR_ELEMENT_DATA_TYPE_{theirs});")


if __name__ == "__main__":
    main()

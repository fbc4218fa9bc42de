// A model's inputs and outputs: what it declares, and the values of one run.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace hipcv::inference {

/// The element types that we read. They have ONNX's numbers, and any other number may occur too.
enum class DataType : std::uint8_t {
  float32 = 1,
  uint8 = 2,
  int8 = 3,
  int32 = 6,
  int64 = 7,
  boolean = 9,
  float16 = 10,
  float64 = 11,
};

/// Returns 0 for a type that we do not read.
std::size_t bytes_of(DataType type);
std::string_view name_of(DataType type);

/// A dimension below 0 is one that the model leaves open.
using Shape = std::vector<std::int64_t>;

/// One input or output of a model.
struct Port {
  std::string name;
  DataType type = DataType::float32;
  Shape shape;

  bool has_rank(std::size_t rank) const { return shape.size() == rank; }

  /// Returns the number of values, with an open dimension counted as 1.
  std::size_t count() const;
};

struct ModelInfo {
  std::vector<Port> inputs{};
  std::vector<Port> outputs{};
  std::map<std::string, std::string, std::less<>> metadata{};

  /// Returns the metadata's value, or an empty text.
  std::string_view says(std::string_view key) const;

  /// Returns the index of the first output whose name holds `part` in any letter case, or else -1.
  int output_named(std::string_view part) const;
};

/// Returns a text for messages, such as `"scores" float32[?,4420,2], "boxes" float32[?,4420,4]`.
std::string describe(std::span<const Port> ports);

/// The values of an output, in its own type.
struct Tensor : Port {
  std::shared_ptr<const std::byte> data;

  std::span<const std::byte> bytes() const { return {data.get(), count() * bytes_of(type)}; }

  /// Returns the part for one picture of a batch, which keeps a first dimension of 1.
  Tensor slice(std::int64_t index) const;

  /// Returns the same values as float32. It copies nothing if they already are.
  Tensor as_floats() const;

  /// The tensor must be of float32.
  std::span<const float> floats() const { return {reinterpret_cast<const float*>(data.get()), count()}; }
};

using Outputs = std::vector<Tensor>;

/// Makes a float32 tensor that owns its values.
Tensor make_tensor(std::string name, Shape shape, std::vector<float> values);

}  // namespace hipcv::inference

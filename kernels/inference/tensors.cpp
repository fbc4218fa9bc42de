#include "kernels/inference/tensors.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cctype>

namespace hipcv::inference {
namespace {

float from_half(std::uint16_t bits) {
  constexpr std::uint32_t kHalfInfinity = 0x7c00;
  const std::uint32_t size = bits & 0x7fffU;
  // The product moves the exponent to a float's bias, and normalises a subnormal.
  const float value = size < kHalfInfinity ? std::bit_cast<float>(size << 13) * 0x1p112F
                                           : std::bit_cast<float>(size << 13 | 0x7f800000U);
  return bits != size ? -value : value;
}

template <class T>
void convert_values(const std::byte* from, std::span<float> to) {
  std::ranges::transform(std::span(reinterpret_cast<const T*>(from), to.size()), to.begin(), [](T value) {
    if constexpr (std::is_same_v<T, std::uint16_t>) {
      return from_half(value);
    } else {
      return static_cast<float>(value);
    }
  });
}

struct TypeFacts {
  DataType type;
  std::string_view name;
  std::size_t bytes;
  void (*convert)(const std::byte*, std::span<float>);
};

template <class T>
constexpr TypeFacts facts_for(DataType type, std::string_view name) {
  return {type, name, sizeof(T), convert_values<T>};
}

TypeFacts facts_of(DataType type) {
  constexpr std::array kTypes{facts_for<float>(DataType::float32, "float32"),
                              facts_for<std::uint8_t>(DataType::uint8, "uint8"),
                              facts_for<std::int8_t>(DataType::int8, "int8"),
                              facts_for<std::int32_t>(DataType::int32, "int32"),
                              facts_for<std::int64_t>(DataType::int64, "int64"),
                              facts_for<std::uint8_t>(DataType::boolean, "bool"),
                              facts_for<std::uint16_t>(DataType::float16, "float16"),
                              facts_for<double>(DataType::float64, "float64")};
  const auto* found = std::ranges::find(kTypes, type, &TypeFacts::type);
  return found != kTypes.end() ? *found : TypeFacts{type, "unsupported", 0, nullptr};
}

}  // namespace

std::size_t bytes_of(DataType type) { return facts_of(type).bytes; }
std::string_view name_of(DataType type) { return facts_of(type).name; }

std::size_t Port::count() const {
  std::size_t values = 1;
  for (const std::int64_t length : shape) values *= length < 0 ? 1 : length;
  return values;
}

std::string_view ModelInfo::says(std::string_view key) const {
  const auto found = metadata.find(key);
  return found != metadata.end() ? found->second : std::string_view();
}

int ModelInfo::output_named(std::string_view part) const {
  const auto lower = [](unsigned char letter) { return std::tolower(letter); };
  const auto found = std::ranges::find_if(outputs, [&](const Port& port) {
    return !std::ranges::search(port.name, part, {}, lower, lower).empty();
  });
  return found != outputs.end() ? static_cast<int>(found - outputs.begin()) : -1;
}

std::string describe(std::span<const Port> ports) {
  constexpr std::size_t kMaxListed = 16;
  constexpr std::size_t kLongestName = 64;
  std::string text;
  for (const Port& port : ports.first(std::min(ports.size(), kMaxListed))) {
    text.append(text.empty() ? "\"" : ", \"").append(port.name, 0, kLongestName).append("\" ");
    text.append(name_of(port.type)).append("[");
    for (const std::int64_t length : port.shape) {
      text.append(text.back() == '[' ? "" : ",").append(length < 0 ? "?" : std::to_string(length));
    }
    text += ']';
  }
  return ports.empty() ? "none" : ports.size() > kMaxListed ? text + " and more" : text;
}

Tensor Tensor::slice(std::int64_t index) const {
  Tensor part = *this;
  part.shape[0] = 1;
  part.data = {data, data.get() + index * part.bytes().size()};
  return part;
}

Tensor Tensor::as_floats() const {
  if (type == DataType::float32) return *this;
  std::vector<float> values(count());
  facts_of(type).convert(data.get(), values);
  return make_tensor(name, shape, std::move(values));
}

Tensor make_tensor(std::string name, Shape shape, std::vector<float> values) {
  const auto owner = std::make_shared<const std::vector<float>>(std::move(values));
  return {{std::move(name), DataType::float32, std::move(shape)},
          {owner, reinterpret_cast<const std::byte*>(owner->data())}};
}

}  // namespace hipcv::inference

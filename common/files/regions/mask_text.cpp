#include "common/files/regions/mask_text.hpp"

#include <algorithm>
#include <array>
#include <optional>

namespace hipcv::regions {
namespace {

using Bytes = std::vector<std::uint8_t>;

constexpr std::string_view kBase64Digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

// A PackBits header below kNoRun is followed by that many samples and one more. A header above it is followed
// by one sample, which stands for kRepeatBase less the header.
constexpr std::size_t kNoRun = 128;
constexpr std::size_t kRepeatBase = 257;
constexpr std::size_t kLongestRun = 128;

Bytes pack_bits(std::span<const std::uint8_t> samples) {
  Bytes packed;
  while (!samples.empty()) {
    const std::span next = samples.first(std::min(samples.size(), kLongestRun));
    const auto repeats_at = [&](std::size_t i) {
      return i + 2 < next.size() && next[i] == next[i + 1] && next[i] == next[i + 2];
    };
    std::size_t length = 1;
    if (repeats_at(0)) {
      while (length < next.size() && next[length] == next[0]) ++length;
      packed.push_back(kRepeatBase - length);
      packed.push_back(next[0]);
    } else {
      while (length < next.size() && !repeats_at(length)) ++length;
      packed.push_back(length - 1);
      packed.insert(packed.end(), next.data(), next.data() + length);
    }
    samples = samples.subspan(length);
  }
  return packed;
}

std::optional<Bytes> unpack_bits(std::span<const std::uint8_t> packed, std::size_t count) {
  Bytes samples;
  while (!packed.empty() && samples.size() <= count) {
    const std::size_t header = packed[0];
    const std::size_t stored = header < kNoRun ? header + 1 : header > kNoRun ? 1 : 0;
    if (packed.size() <= stored) return std::nullopt;
    if (header > kNoRun) {
      samples.insert(samples.end(), kRepeatBase - header, packed[1]);
    } else {
      samples.insert(samples.end(), packed.data() + 1, packed.data() + 1 + stored);
    }
    packed = packed.subspan(1 + stored);
  }
  if (samples.size() != count) return std::nullopt;
  samples.shrink_to_fit();
  return samples;
}

std::optional<Bytes> from_base64(std::string_view text) {
  static constexpr auto kValues = [] {
    std::array<int, 256> values{};
    values.fill(-1);
    for (int value = 0; const char digit : kBase64Digits) values[digit] = value++;
    return values;
  }();
  while (text.ends_with('=')) text.remove_suffix(1);
  Bytes bytes;
  unsigned bits = 0;
  int count = 0;
  for (const char digit : text) {
    const int value = kValues[static_cast<unsigned char>(digit)];
    if (value < 0) return std::nullopt;
    bits = bits << 6 | value;
    count += 6;
    if (count >= 8) bytes.push_back(bits >> (count -= 8));
  }
  return bytes;
}

}  // namespace

std::string encode_mask(std::span<const std::uint8_t> samples) {
  std::string text;
  unsigned bits = 0;
  int count = 0;
  for (const std::uint8_t byte : pack_bits(samples)) {
    bits = bits << 8 | byte;
    for (count += 8; count >= 6; count -= 6) text += kBase64Digits[bits >> (count - 6) & 63];
  }
  if (count > 0) text += kBase64Digits[bits << (6 - count) & 63];
  return text.append((4 - text.size() % 4) % 4, '=');
}

Result<std::vector<std::uint8_t>> decode_mask(std::string_view text, std::size_t count) {
  const std::optional<Bytes> packed = from_base64(text);
  if (!packed) return fail(R"(has "data" that is not base64)");
  std::optional<Bytes> samples = unpack_bits(*packed, count);
  if (!samples) return fail(R"(has "data" that is not PackBits for "columns" times "rows" samples)");
  return std::move(*samples);
}

}  // namespace hipcv::regions

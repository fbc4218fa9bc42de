// The last step of resampling: encodes rows of values into a row of an output plane.
#pragma once

#include "common/simd/pixels.hpp"
#include "kernels/geometry/resample/host/steps.hpp"

HIPCV_SIMD_BEGIN(resample)

/// Loads a vector of fine values, and applies round_shift() to each.
HWY_INLINE I16 load_rounded(const std::int16_t* from, int bits) {
  if (bits == 0) return load(kI16, from);
  return hn::MulFixedPoint15(load(kI16, from), hn::Set(kI16, static_cast<std::int16_t>(1 << (15 - bits))));
}

HWY_INLINE I16 load_rounded(const float* from, int bits) {
  const auto half = [&](int x) HIPCV_INLINE {
    return hn::ShiftRightSame(hn::NearestInt(load(kF32, from + x)) + hn::Set(kI32, 1 << bits >> 1), bits);
  };
  return narrow(half(0), half(kLanes<float>));
}

template <class Value>
void dither(const Value* pattern, int pixels, Value* row) {
  const hn::ScalableTag<Value> d;
  for (int x = 0; x < pixels; x += kLanes<Value>) {
    if constexpr (std::is_same_v<Value, float>) {
      store(load(d, row + x) + load(d, pattern + x % 8), row + x);
    } else {
      store(hn::SaturatedAdd(load(d, row + x), load(d, pattern)), row + x);
    }
  }
}

// Each encoder below converts the values at an address into one full vector of output samples.

struct Bytes {
  template <class Value>
  Bytes(const PlaneRow<Value>& /*row*/, std::size_t /*channel*/) {}

  template <class Value>
  HWY_INLINE U8 operator()(const Value* from) const {
    return narrow(load_rounded(from, kByteToFine), load_rounded(from + kLanes<std::int16_t>, kByteToFine));
  }
};

struct Words {
  int depth;
  int low_padding;

  template <class Value>
  Words(const PlaneRow<Value>& row, std::size_t /*channel*/)
      : depth(row.format->depth), low_padding(row.format->low_padding) {}

  template <class Value>
  HWY_INLINE I16 operator()(const Value* from) const {
    const I16 limit = hn::Set(kI16, static_cast<std::int16_t>((1 << depth) - 1));
    return hn::ShiftLeftSame(hn::Clamp(load_rounded(from, kFineBits - depth), hn::Zero(kI16), limit),
                             low_padding);
  }
};

struct FullWords {
  FullWords(const PlaneRow<float>& /*row*/, std::size_t /*channel*/) {}

  HWY_INLINE U16 operator()(const float* from) const {
    const auto half = [&](int x) HIPCV_INLINE {
      return hn::DemoteTo(hn::Half<decltype(kU16)>(), hn::NearestInt(load(kF32, from + x)));
    };
    return hn::Combine(kU16, half(kLanes<float>), half(0));
  }
};

template <SampleType Type>
struct Numbers {
  Normalizer normalizer;

  template <class Value>
  Numbers(const PlaneRow<Value>& row, std::size_t channel) : normalizer(row.normalizers[channel]) {}

  template <class Value>
  HWY_INLINE auto operator()(const Value* from) const {
    const auto number = [&](int vector) HIPCV_INLINE {
      const F32 value = load_floats(from + vector * kLanes<float>);
      const F32 clipped = hn::Clamp(value, hn::Zero(kF32), hn::Set(kF32, Normalizer::kWhite));
      return clipped * hn::Set(kF32, normalizer.gain) + hn::Set(kF32, normalizer.bias);
    };
    if constexpr (Type == SampleType::f32) {
      return number(0);
    } else if constexpr (Type == SampleType::f16) {
      return hn::Combine(kU16, to_halves(number(1)), to_halves(number(0)));
    } else {
      constexpr int kLowest = Type == SampleType::s8 ? -128 : 0;
      const auto level = [&](int vector) HIPCV_INLINE {
        const F32 inside = hn::Clamp(number(vector), hn::Set(kF32, kLowest), hn::Set(kF32, kLowest + 255));
        return hn::NearestInt(inside) - hn::Set(kI32, kLowest);
      };
      return narrow(narrow(level(0), level(1)), narrow(level(2), level(3))) ^ hn::Set(kU8, -kLowest);
    }
  }

 private:
  static HWY_INLINE F32 load_floats(const float* from) { return load(kF32, from); }
  static HWY_INLINE F32 load_floats(const std::int16_t* from) {
    return hn::ConvertTo(kF32, hn::PromoteTo(kI32, load(hn::Half<decltype(kI16)>(), from)));
  }
};

template <class Value, class Encoder, std::size_t Channels>
void pack(const PlaneRow<Value>& plane_row) {
  const PlaneRow<Value> row = plane_row;  // A copy, which stores cannot alias
  auto encoders = array_of<Channels>([&](auto c) HIPCV_INLINE { return Encoder(row, c); });
  using Sample = hn::TFromV<decltype(encoders[0](row.channels[0]))>;
  for_each_vector<kLanes<Sample>>(row.pixels, [&](int x, auto extent) HIPCV_INLINE {
    auto pixels = array_of<Channels>([&](auto c) HIPCV_INLINE { return encoders[c](row.channels[c] + x); });
    std::uint8_t* to = row.to + x * Channels * sizeof(Sample);
    prefetch<sizeof pixels>(to, row.stride);
    store_pixels(pixels, to, extent);
  });
}

template <class Value>
void pack_422(const PlaneRow<Value>& row) {
  const bool luma_first = row.format->components[0].offset == 0;
  for_each_vector<kVectorBytes>(2 * row.pixels, [&](int x, auto extent) HIPCV_INLINE {
    const U8 luma = Bytes(row, 0)(row.channels[0] + x);
    const U8 chroma = narrow_alternating(load_rounded(row.channels[1] + x / 2, kByteToFine),
                                         load_rounded(row.channels[2] + x / 2, kByteToFine));
    prefetch<2 * kVectorBytes>(row.to + 2 * x, row.stride);
    store_pixels(luma_first ? std::array{luma, chroma} : std::array{chroma, luma}, row.to + 2 * x, extent);
  });
}

template <class Value, SampleType Type>
typename Steps<Value>::Pack tensor_packer(int channels) {
  return channels == 1 ? pack<Value, Numbers<Type>, 1> : pack<Value, Numbers<Type>, 3>;
}

template <class Value>
typename Steps<Value>::Pack choose_packer(const Recipe& recipe, const View& plane) {
  if (recipe.normalizes) {
    switch (plane.type) {
      case SampleType::f32: return tensor_packer<Value, SampleType::f32>(plane.channels);
      case SampleType::f16: return tensor_packer<Value, SampleType::f16>(plane.channels);
      case SampleType::s8: return tensor_packer<Value, SampleType::s8>(plane.channels);
      default: return tensor_packer<Value, SampleType::u8>(plane.channels);
    }
  }
  if constexpr (std::is_same_v<Value, float>) {
    if (recipe.out.info().depth > kFineBits) {
      return plane.channels == 1 ? pack<float, FullWords, 1> : pack<float, FullWords, 2>;
    }
  }
  if (recipe.out.info().is_packed_422()) return pack_422<Value>;
  if (plane.type == SampleType::u16) {
    return plane.channels == 1 ? pack<Value, Words, 1> : pack<Value, Words, 2>;
  }
  constexpr std::array kBytePackers{pack<Value, Bytes, 1>, pack<Value, Bytes, 2>, pack<Value, Bytes, 3>,
                                    pack<Value, Bytes, 4>};
  return kBytePackers[plane.channels - 1];
}

HIPCV_SIMD_END

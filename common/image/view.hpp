// The tensor view that every kernel reads and writes.
#pragma once

#include <cstddef>
#include <cstdint>

namespace hipcv {

enum class SampleType : std::uint8_t { u8, u16, s8, f16, f32 };

constexpr int size_of(SampleType type) {
  if (type == SampleType::f32) return 4;
  return type == SampleType::u16 || type == SampleType::f16 ? 2 : 1;
}

/// A non-owning view of H x W x C samples, on the host or on a device.
/// A row's samples are adjacent, so a channels-first tensor is one view for each channel.
/// Strides are in bytes and may be negative. Nothing is promised of alignment, or of the bytes between rows.
struct View {
  std::uint8_t* data = nullptr;
  int height = 0;
  int width = 0;
  int channels = 1;
  SampleType type = SampleType::u8;
  std::ptrdiff_t row_stride = 0;

  constexpr int pixel_bytes() const { return channels * size_of(type); }
  constexpr int row_bytes() const { return width * pixel_bytes(); }
  constexpr std::uint8_t* row(int y) const { return data + y * row_stride; }
  constexpr std::uint8_t* pixel(int x, int y) const { return row(y) + std::ptrdiff_t{x} * pixel_bytes(); }

  /// Returns a vertically flipped view of the same memory.
  constexpr View upside_down() const {
    View flipped = *this;
    flipped.data = row(height - 1);
    flipped.row_stride = -row_stride;
    return flipped;
  }
};

/// A compile-time tag for the pixel type of a plane in kPlanewiseFormats.
template <class SampleT, int Channels>
struct PixelKind {
  using Sample = SampleT;
  static constexpr int kChannels = Channels;
  static constexpr int kBytes = Channels * sizeof(Sample);
};

/// Returns `choose(kind)` for the plane's PixelKind. Callers use it to pick a kernel's template instance.
template <class Choose>
constexpr auto for_pixel_kind(const View& plane, const Choose& choose) {
  if (plane.type == SampleType::u16) {
    return plane.channels == 1 ? choose(PixelKind<std::uint16_t, 1>())
                               : choose(PixelKind<std::uint16_t, 2>());
  }
  switch (plane.channels) {
    case 1: return choose(PixelKind<std::uint8_t, 1>());
    case 2: return choose(PixelKind<std::uint8_t, 2>());
    case 3: return choose(PixelKind<std::uint8_t, 3>());
    default: return choose(PixelKind<std::uint8_t, 4>());
  }
}

/// Like for_pixel_kind(), for a plane of luma, grey or RGB, which never has two channels.
template <class Choose>
constexpr auto for_brightness_kind(const View& plane, const Choose& choose) {
  if (plane.type == SampleType::u16) return choose(PixelKind<std::uint16_t, 1>());
  if (plane.channels == 1) return choose(PixelKind<std::uint8_t, 1>());
  return plane.channels == 3 ? choose(PixelKind<std::uint8_t, 3>()) : choose(PixelKind<std::uint8_t, 4>());
}

}  // namespace hipcv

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

/// N x H x W x C samples in somebody else's memory, on the host or on a device.
/// A row's samples are adjacent, so a channels-first tensor is one view for each channel.
/// Strides are in bytes and may be negative. Nothing is promised of alignment, or of the bytes between rows.
struct View {
  std::uint8_t* data = nullptr;
  int height = 0;
  int width = 0;
  int channels = 1;
  SampleType type = SampleType::u8;
  std::ptrdiff_t row_stride = 0;
  int batch = 1;
  std::ptrdiff_t batch_stride = 0;

  constexpr int pixel_bytes() const { return channels * size_of(type); }
  constexpr int row_bytes() const { return width * pixel_bytes(); }
  constexpr std::uint8_t* row(int y) const { return data + y * row_stride; }
  constexpr std::uint8_t* pixel(int x, int y) const { return row(y) + std::ptrdiff_t{x} * pixel_bytes(); }

  /// The same rows, last first.
  constexpr View upside_down() const {
    View flipped = *this;
    flipped.data = row(height - 1);
    flipped.row_stride = -row_stride;
    return flipped;
  }
};

}  // namespace hipcv

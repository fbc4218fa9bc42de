// A frame whose every byte of surroundings is watched.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "common/gpu/device.hpp"
#include "common/image/frame.hpp"
#include "tests/reference/picture.hpp"

namespace support {

enum class Spacing : std::uint8_t {
  tight,    ///< No padding, and the last byte is the last of a page
  aligned,  ///< Rows on 64 bytes, and the first byte is the first of a page
  ragged,   ///< Rows at no useful alignment, and the last byte is the last of a page
};

/// Each plane lies between unmapped pages, with a known byte between its rows. On a device, each plane is an
/// allocation of its exact size, which the sanitisers watch.
class GuardedFrame {
 public:
  static constexpr std::uint8_t kGuard = 0xaa;

  /// Every byte starts as kGuard.
  GuardedFrame(const hipcv::Layout& layout, Spacing spacing);

  void write(const reference::Planes& planes);
  reference::Planes read() const;
  bool guards_hold() const;

  const hipcv::Frame& on_host() const { return frame_; }
  hipcv::Result<hipcv::Frame> upload(hipcv::gpu::Stream& stream);
  hipcv::Status download(hipcv::gpu::Stream& stream);

 private:
  struct Storage {
    std::shared_ptr<void> mapping;
    std::span<std::uint8_t> pages;  ///< Those that are accessible
    std::size_t extent = 0;         ///< From the plane's first byte to its last
    hipcv::gpu::Memory on_device;
  };

  hipcv::Frame frame_;
  std::vector<Storage> storage_;
};

}  // namespace support

// What has crossed the stand-in runtime's imaginary bus.
#pragma once

#include <cstddef>

struct StandinTraffic {
  int uploads;  ///< Of frames, and not of a kernel's tables
  int downloads;
  int allocations;
  int launches;
  std::size_t live_bytes;  ///< Device and pinned memory not yet freed
};

extern "C" [[gnu::visibility("default")]] StandinTraffic hipcv_standin_traffic();

/// Device allocations fail that would take `live_bytes` past this.
extern "C" [[gnu::visibility("default")]] void hipcv_standin_set_capacity(std::size_t bytes);

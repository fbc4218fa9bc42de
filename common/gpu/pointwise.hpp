// Divides a plane among GPU threads, for pointwise operations: those that need no neighbouring samples.
#pragma once

#include "common/gpu/lanes.hpp"
#include "common/image/view.hpp"

namespace hipcv::gpu {

inline constexpr Size kRunThreads{32, 8};
inline constexpr int kRunThreadCount = kRunThreads.width * kRunThreads.height;

/// The 16 bytes of a row that one thread processes.
struct Run {
  static constexpr int kBytes = 16;
  using Bytes = Chunk<kBytes>;

  int start;
  int y;
  int count;  ///< Bytes from `start` to the end of the row. A thread outside the plane has none.

  /// Returns this thread's run number `row`, where each thread processes `rows` rows.
  static HIPCV_DEVICE Run of(const View& plane, int row = 0, int rows = 1) {
    const int start = (block_x() * kRunThreads.width + thread_x()) * kBytes;
    const int y = (block_y() * rows + row) * kRunThreads.height + thread_y();
    return {start, y, y < plane.height ? std::max(plane.row_bytes() - start, 0) : 0};
  }

  static HIPCV_DEVICE int thread() { return thread_y() * kRunThreads.width + thread_x(); }

  /// Returns the channel of the run's sample i.
  template <class Kind>
  HIPCV_DEVICE int channel_of(int i) const {
    if constexpr (Kind::kChannels != 3) return i % Kind::kChannels;
    const int channel = static_cast<int>(static_cast<unsigned>(start) % 3) + i % 3;
    return channel < 3 ? channel : channel - 3;
  }

  HIPCV_DEVICE Bytes load(const View& plane) const { return Bytes::load(plane.row(y) + start, 0, count); }
  HIPCV_DEVICE void store(const Bytes& bytes, const View& plane) const {
    bytes.store(plane.row(y) + start, count);
  }
};

inline Launch in_runs(const View& plane, int rows = 1, int shared_bytes = 0) {
  return {{plane.row_bytes(), plane.height},
          {kRunThreads.width * Run::kBytes, kRunThreads.height * rows},
          kRunThreads,
          1,
          shared_bytes};
}

}  // namespace hipcv::gpu

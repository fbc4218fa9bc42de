// The stage that copies the samples that a SampleMap chooses.
#pragma once

#include "common/exec/stage.hpp"
#include "common/simd/byte_windows.hpp"
#include "common/simd/target.hpp"

namespace hipcv::gather {

/// `in` is the shape of the stage's input.
inline simd::Dispatch<OwnedStage(const SampleMap& map, const Frame& in)> host_stage;

/// `out` is the shape of the kernel's output.
HIPCV_DEVICE_FACTORY Planned device_kernel(const SampleMap& map, const Frame& out, const DeviceTables& tables,
                                           gpu::Stream& stream);

/// For a GPU thread, these are the offsets of a few bytes in an input row, or the indices of a few input
/// rows.
struct alignas(8) Sources {
  static constexpr int kCount = 4;
  static_assert(4 * kMaxFrameSide <= 1 << 16, "the last byte of the longest row has a 16-bit offset");

  std::array<std::uint16_t, kCount> at;
};

/// Lists the `size` parts of each index in turn. The list is padded with zeros, which are valid sources.
std::vector<Sources> sources_of(const SampleMap::Indices& indices, int size);

/// Says how byte shuffles make a row.
struct ShuffleTable {
  int terms = 0;
  // Both lists are ordered by vector, then by term, and then by window.
  std::vector<std::int32_t> starts;  ///< Where each window begins in the row
  std::vector<std::uint8_t> selectors;
};

/// The rows of `in` must be at least one window long.
ShuffleTable make_shuffle_table(const SampleMap::Indices& columns, const View& in, simd::ByteWindows windows);

}  // namespace hipcv::gather

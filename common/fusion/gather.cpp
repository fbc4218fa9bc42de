#include "common/fusion/gather.hpp"

#include <algorithm>

namespace hipcv::gather {

ShuffleTable make_shuffle_table(const SampleMap::Indices& columns, const View& in, int blocks) {
  constexpr int kWindow = ShuffleTable::kWindowBytes;
  const int size = in.pixel_bytes();
  const int bytes = static_cast<int>(columns.size()) * size;
  const int block_count = round_up(divide_up(bytes, kWindow), blocks);

  // Calls `visit(term, start, lane, byte)` for each lane of a block. Lanes past the row repeat its last byte.
  const auto for_each_lane = [&](int block, const auto& visit) {
    std::array<std::pair<int, int>, kWindow> sources;
    for (int lane = 0; lane < kWindow; ++lane) {
      const int at = std::min(block * kWindow + lane, bytes - 1);
      sources[lane] = {columns[at / size] * size + at % size, lane};
    }
    std::ranges::sort(sources);
    for (int term = -1, start = -kWindow; const auto& [byte, lane] : sources) {
      if (byte >= start + kWindow) {
        start = std::min(byte, in.row_bytes() - kWindow);
        ++term;
      }
      visit(term, start, lane, byte);
    }
  };

  ShuffleTable table;
  for (int block = 0; block < block_count; ++block) {
    for_each_lane(block, [&](int term, int /*start*/, int /*lane*/, int /*byte*/) {
      table.terms = std::max(table.terms, term + 1);
    });
  }
  table.starts.resize(static_cast<std::size_t>(block_count) * table.terms);
  table.selectors.assign(table.starts.size() * kWindow, ShuffleTable::kSkipLane);
  for (int block = 0; block < block_count; ++block) {
    for_each_lane(block, [&](int term, int start, int lane, int byte) {
      const std::size_t window = (block / blocks * table.terms + term) * blocks + block % blocks;
      table.starts[window] = start;
      table.selectors[window * kWindow + lane] = static_cast<std::uint8_t>(byte - start);
    });
  }
  return table;
}

}  // namespace hipcv::gather

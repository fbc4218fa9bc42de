#include "common/fusion/gather.hpp"

#include <algorithm>

namespace hipcv::gather {

std::vector<Sources> sources_of(const SampleMap::Indices& indices, int size) {
  std::vector<Sources> sources(divide_up(static_cast<int>(indices.size()) * size, Sources::kCount));
  for (int next = 0; const int index : indices) {
    for (int part = 0; part < size; ++part, ++next) {
      sources[next / Sources::kCount].at[next % Sources::kCount] =
          static_cast<std::uint16_t>(index * size + part);
    }
  }
  return sources;
}

ShuffleTable make_shuffle_table(const SampleMap::Indices& columns, const View& in,
                                simd::ByteWindows windows) {
  const int size = in.pixel_bytes();
  const int bytes = static_cast<int>(columns.size()) * size;
  const int window_count = round_up(divide_up(bytes, windows.bytes), windows.count);

  // Lanes past the row repeat its last byte.
  std::vector<simd::BytePick> picks;
  for (int i = 0; i < window_count * windows.bytes; ++i) {
    const int at = std::min(i, bytes - 1);
    picks.push_back({columns[at / size] * size + at % size, i % windows.bytes});
  }
  const auto for_each_pick = [&](const auto& visit) {
    for (int window = 0; window < window_count; ++window) {
      const std::span own = std::span(picks).subspan(window * windows.bytes, windows.bytes);
      std::ranges::sort(own);
      simd::split_into_terms(own, windows.bytes, in.row_bytes() - windows.bytes,
                             std::bind_front(visit, window));
    }
  };

  ShuffleTable table;
  for_each_pick([&](int /*window*/, int term, int /*start*/, simd::BytePick /*pick*/) {
    table.terms = std::max(table.terms, term + 1);
  });
  table.starts.resize(static_cast<std::size_t>(window_count) * table.terms);
  table.selectors.assign(table.starts.size() * windows.bytes, simd::ByteWindows::kSkipLane);
  for_each_pick([&](int window, int term, int start, simd::BytePick pick) {
    const std::size_t index =
        (window / windows.count * table.terms + term) * windows.count + window % windows.count;
    table.starts[index] = start;
    table.selectors[index * windows.bytes + pick.lane] = static_cast<std::uint8_t>(pick.byte - start);
  });
  return table;
}

}  // namespace hipcv::gather

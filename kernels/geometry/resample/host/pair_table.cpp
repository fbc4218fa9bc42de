#include "kernels/geometry/resample/host/pair_table.hpp"

#include <algorithm>
#include <cstring>
#include <span>

namespace hipcv::resample {
namespace {

constexpr int kBlockOutputs = 8;

/// Sorts a window's picks, splits them into terms, and calls `visit(term, start, pick)` for each pick.
template <class Visit>
void deal(std::span<simd::BytePick> picks, const PairRow& row, int window_bytes, const Visit& visit) {
  const int reach = window_bytes - (row.interleaves ? 0 : row.channels - 1);
  // The first pick is the lowest and the last is the highest. In one term, the order of the others is free.
  if (row.interleaves || picks.back().byte >= picks.front().byte + reach) std::ranges::sort(picks);
  simd::split_into_terms(picks, reach, row.bytes - window_bytes, visit);
}

}  // namespace

PairTable make_pair_table(const Taps& taps, const PairRow& row, simd::ByteWindows windows) {
  const int vector_bytes = windows.bytes * windows.count;
  const int per_pixel = row.interleaves ? row.channels : 1;
  const int outputs = static_cast<int>(taps.spans.size()) * per_pixel;
  PairTable table;
  table.vectors = round_up(divide_up(outputs, vector_bytes / 2), 2);

  // Outputs past the row's end repeat the last output.
  std::vector<simd::BytePick> picks(static_cast<std::size_t>(table.vectors) * vector_bytes);
  std::vector<std::int16_t> weights(picks.size() / 2);
  for (int i = 0; i < std::ssize(weights); ++i) {
    const int output = std::min(i, outputs - 1);
    const std::size_t x = output / per_pixel;
    const int lane = (2 * i - i % kBlockOutputs) % windows.bytes;
    const int byte = taps.spans[x].first * row.channels + output % per_pixel;
    picks[2 * i] = {byte, lane};
    picks[2 * i + 1] = {byte + (taps.spans[x].count - 1) * row.channels, lane + kBlockOutputs};
    weights[i] = pair_weight(taps.weights[x * taps.most]);
  }
  const auto deal_all = [&](const auto& visit) {
    for (int window = 0; window < table.vectors * windows.count; ++window) {
      deal(std::span(picks).subspan(window * windows.bytes, windows.bytes), row, windows.bytes,
           [&](int term, int start, simd::BytePick pick) { visit(window, term, start, pick); });
    }
  };
  deal_all([&](int /*window*/, int term, int /*start*/, simd::BytePick /*pick*/) {
    table.terms = std::max(table.terms, term + 1);
  });

  const std::size_t stride = static_cast<std::size_t>(table.terms + 1) * vector_bytes;
  table.starts.resize(static_cast<std::size_t>(table.vectors) * table.terms * windows.count);
  table.lanes.assign(table.vectors * stride, simd::ByteWindows::kSkipLane);
  deal_all([&](int window, int term, int start, simd::BytePick pick) {
    const int vector = window / windows.count;
    const int place = window % windows.count;
    // If the window needs no more terms, the remaining terms load from the same start.
    for (int later = term; later < table.terms; ++later) {
      table.starts[(vector * table.terms + later) * windows.count + place] = start;
    }
    table.lanes[vector * stride + term * vector_bytes + place * windows.bytes + pick.lane] =
        static_cast<std::uint8_t>(pick.byte - start);
  });
  for (int v = 0; v < table.vectors; ++v) {
    std::memcpy(&table.lanes[(v + 1) * stride - vector_bytes], &weights[v * vector_bytes / 2], vector_bytes);
  }
  table.bytes = {table.starts.front(), table.starts.back() + windows.bytes - table.starts.front()};
  return table;
}

RowPair::RowPair(const View& plane, const Taps& rows, int y)
    : upper(plane.row(rows.spans[y].first)),
      lower(upper + (rows.spans[y].count - 1) * rows.step * plane.row_stride),
      weight(pair_weight(rows.weights[static_cast<std::size_t>(y) * rows.most])),
      advance((rows.spans[std::min<std::size_t>(y + 1, rows.spans.size() - 1)].first - rows.spans[y].first) *
              plane.row_stride) {}

}  // namespace hipcv::resample

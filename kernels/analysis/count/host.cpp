#include <mutex>

#include "common/simd/ops.hpp"
#include "kernels/analysis/count/count.hpp"

HIPCV_SIMD_BEGIN(count)

template <class Kind>
class HostCounter final : public Stage {
 public:
  explicit HostCounter(const Recipe& recipe)
      : Stage({4, sizeof(std::uint32_t) * kSubHistograms * (recipe.entries + kSkew), kFewestRows}),
        recipe_(recipe) {}

  Rows input_rows(Rows rows, int input_height) const override {
    return rows.through_border(input_height, Border::reflect101);
  }

 private:
  using T = typename Kind::Sample;
  static constexpr int kChannels = Kind::kChannels;

  /// The number of sub-histograms. Counting has no SIMD form, and neighbouring samples are often equal, so
  /// they rotate among sub-histograms to avoid waiting for each other's stores.
  static constexpr int kSubHistograms = sizeof(T) == 2 ? 2 : kChannels == 3 ? 6 : kChannels == 1 ? 16 : 8;
  static constexpr int kSkew = 16;  ///< Padding between sub-histograms, to avoid 4 KiB aliasing

  /// The minimum height of a band, since each band ends by merging its counts under the lock.
  static constexpr int kFewestRows = 48;

  int way_stride() const { return (sizeof(T) == 1 ? 256 : recipe_.entries) + kSkew; }

  // NOLINTNEXTLINE(readability-non-const-parameter): the lambda writes through `ways`
  HWY_INLINE void count_run(const std::uint8_t* from, int samples, std::uint32_t* ways) const {
    const int stride = way_stride();
    const int padding = recipe_.low_padding;
    const auto value_at = [&](int i) HIPCV_INLINE {
      T sample = 0;
      std::memcpy(&sample, from + i * sizeof(T), sizeof sample);
      return sizeof(T) == 1 ? sample : std::min(sample >> padding, stride - kSkew - 1);
    };
    int i = 0;
    for (; i + kSubHistograms <= samples; i += kSubHistograms) {
      unrolled<kSubHistograms>([&](auto way) HIPCV_INLINE { ++ways[way * stride + value_at(i + way)]; });
    }
    for (; i < samples; ++i) ++ways[i % kChannels * stride + value_at(i)];
  }

  /// Adds a thread's counts to the tile's.
  void gather(const std::uint32_t* ways, int tile) const {
    const int entries = recipe_.entries;
    const int stride = way_stride();
    const std::scoped_lock lock(mutex_);
    for (int c = 0; c < kChannels; ++c) {
      std::uint32_t* counts = recipe_.counts + (tile * kChannels + c) * entries;
      for (int value = 0; value < entries; value += kLanes<std::int32_t>) {
        I32 sum = load(kI32, counts + value);
        for (int way = c; way < kSubHistograms; way += kChannels) {
          sum += load(kI32, ways + way * stride + value);
        }
        store(sum, counts + value);
      }
      for (int value = 0; value < recipe_.lowest; ++value) {
        counts[recipe_.lowest] += std::exchange(counts[value], 0);
      }
      for (int value = recipe_.highest + 1; value < entries; ++value) {
        counts[recipe_.highest] += std::exchange(counts[value], 0);
      }
    }
  }

  void fill(const Band& band) const noexcept override {
    const View in = band.in[0];
    const Size tile = recipe_.tile_of(in);
    const Rows rows = band.rows;
    auto* ways = reinterpret_cast<std::uint32_t*>(band.scratch);
    for (int down = rows.begin / tile.height; down * tile.height < rows.end; ++down) {
      for (int across = 0; across < recipe_.tiles; ++across) {
        std::fill_n(ways, kSubHistograms * way_stride(), 0);
        const int left = std::min(across * tile.width, in.width);
        const int right = (across + 1) * tile.width;
        const int inside = std::min(right, in.width) - left;
        for (int y = std::max(rows.begin, down * tile.height);
             y < std::min(rows.end, (down + 1) * tile.height); ++y) {
          const std::uint8_t* row = in.row(border_index(y, in.height, Border::reflect101));
          for (int at = 0; at < inside * Kind::kBytes; at += kLineBytes) {
            prefetch(row + left * Kind::kBytes + at, 4 * in.row_stride);
          }
          count_run(row + left * Kind::kBytes, inside * kChannels, ways);
          for (int x = right - tile.width + inside; x < right; ++x) {
            count_run(row + border_index(x, in.width, Border::reflect101) * Kind::kBytes, kChannels, ways);
          }
        }
        gather(ways, down * recipe_.tiles + across);
      }
    }
  }

  Recipe recipe_;
  mutable std::mutex mutex_;  ///< Guards the recipe's counts
};

OwnedStage host_stage(const Recipe& recipe, const View& shape) {
  return for_pixel_kind(shape, [&](auto kind) HWY_ATTR -> OwnedStage {
    return std::make_unique<HostCounter<decltype(kind)>>(recipe);
  });
}

HIPCV_SIMD_END
HIPCV_SIMD_EXPORT(count, host_stage)

#include "kernels/filter/morphology/recipe.hpp"
#include "kernels/filter/shared/column_walk_simd.hpp"
#include "kernels/filter/shared/sliding.hpp"

HIPCV_SIMD_BEGIN(morphology)

template <class T, bool Dilates>
HWY_INLINE U8 extreme_of(U8 a, U8 b) {
  const hn::ScalableTag<T> d;
  const auto first = hn::BitCast(d, a);
  const auto second = hn::BitCast(d, b);
  return hn::BitCast(kU8, Dilates ? hn::Max(first, second) : hn::Min(first, second));
}

/// Erodes or dilates with a shape up to 5x5. Rows within `FullReach` of the centre are full width, and the
/// other rows are one pixel wide.
template <bool Dilates, int Reach, int FullReach>
class SmallWalk {
 public:
  static constexpr int kWidth = 2 * Reach + 1;
  static constexpr int kHeight = kWidth;
  static constexpr int kStrip = 24;
  using Row = std::array<U8, kWidth>;

  template <class RowAt>
  HWY_INLINE explicit SmallWalk(const RowAt& row_at) {
    unrolled<kHeight - 1>([&](auto y) HIPCV_INLINE { open_[y] = hn::Zero(kU8); });
    unrolled<kHeight - 1>([&](auto y) HIPCV_INLINE { take(row_at(y)); });
  }

  HWY_INLINE std::array<U8, 2> step(const Row& first, const Row& second) {
    return {take(first), take(second)};
  }

 private:
  /// Adds a row to each unfinished window, starts a new window, and returns the result of the oldest.
  HWY_INLINE U8 take(const Row& row) {
    U8 full = row[0];
    unrolled<kWidth - 1>([&](auto i)
                             HIPCV_INLINE { full = extreme_of<std::uint8_t, Dilates>(full, row[i + 1]); });
    auto next = array_of<kHeight>([&](auto i) HIPCV_INLINE {
      const U8 own = i + FullReach >= Reach && i <= Reach + FullReach ? full : row[Reach];
      return i == kHeight - 1 ? own : extreme_of<std::uint8_t, Dilates>(open_[i % (kHeight - 1)], own);
    });
    unrolled<kHeight - 1>([&](auto i) HIPCV_INLINE { open_[i] = next[i + 1]; });
    return next[0];
  }

  std::array<U8, kHeight - 1> open_;  ///< Partial results of the unfinished windows, oldest first
};

/// Up to this `first_reach`, rereading all the shape's widest rows is faster than van Herk's algorithm.
constexpr int kMostDirectReach = 3;

template <class T, bool Dilates>
class HostMorphology final : public SlidingStage {
 public:
  HostMorphology(const Recipe& recipe, const PlaneSpec& plane)
      : SlidingStage(
            plane, {recipe.reach, recipe.reach}, 1 + recipe.step_count,
            stride_of(plane, recipe) *
                (kOwnRows + (recipe.first_reach > kMostDirectReach ? 2 * recipe.first_reach + 1 : 0))),
        recipe_(recipe),
        margin_(margin_of(plane, recipe.reach)),
        stride_(stride_of(plane, recipe)) {}

 private:
  static constexpr int kOwnRows = 3;  ///< Two ping-pong rows for the steps, and van Herk's prefix row

  static std::size_t stride_of(const PlaneSpec& plane, const Recipe& recipe) {
    return (padded_bytes(plane, recipe.reach) + 2 * margin_of(plane, recipe.reach)) | kCacheLine;
  }

  static HWY_INLINE U8 extreme(U8 a, U8 b) { return extreme_of<T, Dilates>(a, b); }

  std::uint8_t* row_of(const RowTask& task, int index) const {
    return task.scratch + index * stride_ + 2 * margin_;
  }

  template <class Value>
  static HWY_INLINE void write_row(std::uint8_t* row, const PaddedRows::Part& part, const Value& value_at) {
    for (int x = part.begin, end = part.end; x < end; x += kVectorBytes) store(value_at(x), row + x);
  }

  template <int Reach>
  static void take_few_rows(const RowTask& task, const PaddedRows::Part& in, std::uint8_t* to) {
    const auto rows =
        array_of<2 * Reach + 1>([&](auto i) HIPCV_INLINE { return in[task.y - Reach + int{i()}]; });
    write_row(to, in, [&, upcoming = task.upcoming](int x) HIPCV_INLINE {
      prefetch(upcoming, x);
      U8 result = load(kU8, rows[0] + x);
      unrolled<2 * Reach>([&](auto i) HIPCV_INLINE { result = extreme(result, load(kU8, rows[i + 1] + x)); });
      return result;
    });
  }

  /// Van Herk's algorithm. Rows form blocks as tall as the window, so a window is a suffix (`tail`) of one
  /// block and a prefix (`head`) of the next. One sweep finds the min or max of all of a block's suffixes,
  /// and that of the prefix is updated for each row.
  void take_many_rows(const RowTask& task, const PaddedRows::Part& in, std::uint8_t* to) const {
    const int reach = recipe_.first_reach;
    const int phase = task.rows_done % (2 * reach + 1);
    for (int i = 2 * reach; phase == 0 && i >= 0; --i) {
      const std::uint8_t* row = in[task.y - reach + i];
      const std::uint8_t* below = i == 2 * reach ? row : row_of(task, kOwnRows + i + 1);
      write_row(row_of(task, kOwnRows + i), in,
                [&](int x) HIPCV_INLINE { return extreme(load(kU8, row + x), load(kU8, below + x)); });
    }
    const std::uint8_t* entering = in[task.y + reach];
    const std::uint8_t* tail = row_of(task, kOwnRows + phase);
    std::uint8_t* head = row_of(task, 2);
    const std::uint8_t* head_so_far = phase == 0 ? entering : head;
    write_row(to, in, [&, upcoming = task.upcoming](int x) HIPCV_INLINE {
      prefetch(upcoming, x);
      const U8 grown = extreme(load(kU8, head_so_far + x), load(kU8, entering + x));
      store(grown, head + x);
      return extreme(grown, load(kU8, tail + x));
    });
  }

  /// Runs one Step. The last writes the output, and the others write a scratch row, including its margins.
  template <int Pairs, bool IsLast>
  void take_step(const RowTask& task, int index) const {
    const Step step = recipe_.steps[index];
    const int gap = step.spacing * plane().shape.pixel_bytes();
    const std::uint8_t* from = row_of(task, index % 2);
    std::uint8_t* to = IsLast ? task.out : row_of(task, 1 - index % 2);
    const std::uint32_t kept_bits = plane().kept_bits();
    for (const PaddedRows::Part& in : task.in.parts(!IsLast)) {
      std::array<const std::uint8_t*, kMaxSize> rows;
      int count = 0;
      for (int dy = (index == 0 ? recipe_.first_reach : recipe_.steps[index - 1].reach) + 1; dy <= step.reach;
           ++dy) {
        for (const int y : {task.y - dy, task.y + dy}) rows[count++] = in[y];
      }
      const auto value_at = [&](int x) HIPCV_INLINE {
        U8 result = load(kU8, from + x);
        const auto take = [&](const std::uint8_t* a, const std::uint8_t* b) HIPCV_INLINE {
          result = extreme(result, extreme(load(kU8, a + x), load(kU8, b + x)));
        };
        unrolled<Pairs>([&](auto i)
                            HIPCV_INLINE { take(from - int{i() + 1} * gap, from + int{i() + 1} * gap); });
        for (int i = 0; i < count; i += 2) take(rows[i], rows[i + 1]);
        return result;
      };
      if constexpr (IsLast) {
        const std::uint8_t* own = in[task.y];
        for_each_vector<kVectorBytes>(in.begin, in.end, [&](int x, auto extent) HIPCV_INLINE {
          prefetch(to + x);
          const U8 result = value_at(x);
          store(kept_bits == 0 ? result : select_bits(repeat_word(kept_bits), load(kU8, own + x), result),
                to + x, extent);
        });
      } else {
        write_row(to, in, value_at);
      }
    }
  }

  void fill_row(const RowTask& task) const noexcept override {
    static_assert(kMostDirectReach == 3);
    for (const PaddedRows::Part& in : task.in.parts(true)) {
      switch (recipe_.first_reach) {  // GCC 14 cannot compile a constant table of these functions
        case 0: take_few_rows<0>(task, in, row_of(task, 0)); break;
        case 1: take_few_rows<1>(task, in, row_of(task, 0)); break;
        case 2: take_few_rows<2>(task, in, row_of(task, 0)); break;
        case 3: take_few_rows<3>(task, in, row_of(task, 0)); break;
        default: take_many_rows(task, in, row_of(task, 0));
      }
    }
    const int last = recipe_.step_count - 1;
    for (int s = 0; s < last; ++s) {
      recipe_.steps[s].pairs == 1 ? take_step<1, false>(task, s) : take_step<2, false>(task, s);
    }
    recipe_.steps[last].pairs == 1 ? take_step<1, true>(task, last) : take_step<2, true>(task, last);
  }

  Recipe recipe_;
  int margin_;
  std::size_t stride_;
};

template <bool Dilates, int Reach, int FullReach>
OwnedStage make_small(const PlaneSpec& plane) {
  return std::make_unique<
      filters::HWY_NAMESPACE::ColumnWalkStage<std::uint8_t, SmallWalk<Dilates, Reach, FullReach>>>(plane,
                                                                                                   1 + Reach);
}

template <bool Dilates>
OwnedStage make_for(const Recipe& recipe, const PlaneSpec& plane) {
  if (plane.is_deep()) {
    return std::make_unique<HostMorphology<std::uint16_t, Dilates>>(recipe, plane);
  }
  if (recipe.reach == 1) {
    return std::array{make_small<Dilates, 1, 0>, make_small<Dilates, 1, 1>}[recipe.first_reach](plane);
  }
  if (recipe.reach == 2) {
    return std::array{make_small<Dilates, 2, 0>, make_small<Dilates, 2, 1>,
                      make_small<Dilates, 2, 2>}[recipe.first_reach](plane);
  }
  return std::make_unique<HostMorphology<std::uint8_t, Dilates>>(recipe, plane);
}

OwnedStage host_stage(const Recipe& recipe, const PlaneSpec& plane) {
  return (recipe.dilates ? make_for<true> : make_for<false>)(recipe, plane);
}

HIPCV_SIMD_END
HIPCV_SIMD_EXPORT(morphology, host_stage)

#include "common/simd/config.hpp"
#include "kernels/areas/sliding.hpp"
#include "kernels/morphology/recipe.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/morphology/host.cpp"
#include <hwy/foreach_target.h>

#include "common/simd/samples-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hipcv::morphology::HWY_NAMESPACE {
namespace {

using namespace simd::HWY_NAMESPACE;

/// Up to here it is quicker to read every row of the widest part each time.
constexpr int kMostDirectReach = 3;

template <class T, bool Dilates>
class HostMorphology final : public areas::SlidingFilter {
 public:
  HostMorphology(const Recipe& recipe, const areas::PlaneSpec& plane, const Executor& executor)
      : SlidingFilter(
            plane, {recipe.reach, recipe.reach}, 1 + recipe.step_count,
            stride_of(plane, recipe) *
                (kOwnRows + (recipe.first_reach > kMostDirectReach ? 2 * recipe.first_reach + 1 : 0)),
            executor),
        recipe_(recipe),
        margin_(margin_of(plane, recipe.reach)),
        stride_(stride_of(plane, recipe)) {}

 private:
  static constexpr int kOwnRows = 3;  ///< Two that the steps take turns to write, and the block's head

  static std::size_t stride_of(const areas::PlaneSpec& plane, const Recipe& recipe) {
    return (padded_bytes(plane, recipe.reach) + 2 * margin_of(plane, recipe.reach)) | kCacheLine;
  }

  static HWY_INLINE U8 extreme(U8 a, U8 b) {
    const hn::ScalableTag<T> d;
    const auto first = hn::BitCast(d, a);
    const auto second = hn::BitCast(d, b);
    return hn::BitCast(kU8, Dilates ? hn::Max(first, second) : hn::Min(first, second));
  }

  std::uint8_t* row_of(const areas::RowTask& task, int index) const {
    return task.scratch + index * stride_ + 2 * margin_;
  }

  /// Fills a row and its margins.
  template <class Value>
  HWY_INLINE void fill(std::uint8_t* row, int bytes, const Value& value_at) const {
    for (int x = -margin_, end = bytes + margin_; x < end; x += kVectorBytes) store(value_at(x), row + x);
  }

  template <int Reach>
  void take_few_rows(const areas::RowTask& task, std::uint8_t* to) const {
    const auto rows =
        array_of<2 * Reach + 1>([&](auto i) HIPCV_INLINE { return task.in[task.y - Reach + int{i()}]; });
    fill(to, task.bytes, [&, upcoming = task.upcoming](int x) HIPCV_INLINE {
      fetch_ahead(upcoming, x);
      U8 result = load(kU8, rows[0] + x);
      unrolled<2 * Reach>([&](auto i) HIPCV_INLINE { result = extreme(result, load(kU8, rows[i + 1] + x)); });
      return result;
    });
  }

  /// Van Herk's way. Rows come in blocks as tall as the window, which so covers the tail of one block and the
  /// head of the next. All of a block's tails are found in one sweep, and the head grows a row at a time.
  void take_many_rows(const areas::RowTask& task, std::uint8_t* to) const {
    const int reach = recipe_.first_reach;
    const int phase = task.rows_done % (2 * reach + 1);
    for (int i = 2 * reach; phase == 0 && i >= 0; --i) {
      const std::uint8_t* row = task.in[task.y - reach + i];
      const std::uint8_t* below = i == 2 * reach ? row : row_of(task, kOwnRows + i + 1);
      fill(row_of(task, kOwnRows + i), task.bytes,
           [&](int x) HIPCV_INLINE { return extreme(load(kU8, row + x), load(kU8, below + x)); });
    }
    const std::uint8_t* entering = task.in[task.y + reach];
    const std::uint8_t* tail = row_of(task, kOwnRows + phase);
    std::uint8_t* head = row_of(task, 2);
    const std::uint8_t* head_so_far = phase == 0 ? entering : head;
    fill(to, task.bytes, [&, upcoming = task.upcoming](int x) HIPCV_INLINE {
      fetch_ahead(upcoming, x);
      const U8 grown = extreme(load(kU8, head_so_far + x), load(kU8, entering + x));
      store(grown, head + x);
      return extreme(grown, load(kU8, tail + x));
    });
  }

  /// Calls `write(value_at)` with what a step makes of `from`, which has the rows up to `taken`.
  template <class Write>
  HWY_INLINE void take_step(const areas::RowTask& task, Step step, const std::uint8_t* from, int taken,
                            const Write& write) const {
    const int gap = step.spacing * plane().shape.pixel_bytes();
    const auto widened = [=](int x) HIPCV_INLINE {
      return extreme(extreme(load(kU8, from + x - gap), load(kU8, from + x + gap)), load(kU8, from + x));
    };
    if (step.reach == taken) return write(widened);
    std::array<const std::uint8_t*, kMaxSize> rows;
    int count = 0;
    for (int dy = taken + 1; dy <= step.reach; ++dy) {
      for (const int y : {task.y - dy, task.y + dy}) rows[count++] = task.in[y];
    }
    write([&](int x) HIPCV_INLINE {
      U8 result = widened(x);
      for (int i = 0; i < count; i += 2)
        result = extreme(result, extreme(load(kU8, rows[i] + x), load(kU8, rows[i + 1] + x)));
      return result;
    });
  }

  void run_row(const areas::RowTask& task) const noexcept override {
    switch (recipe_.first_reach) {
      case 0: take_few_rows<0>(task, row_of(task, 0)); break;
      case 1: take_few_rows<1>(task, row_of(task, 0)); break;
      case 2: take_few_rows<2>(task, row_of(task, 0)); break;
      case kMostDirectReach: take_few_rows<kMostDirectReach>(task, row_of(task, 0)); break;
      default: take_many_rows(task, row_of(task, 0));
    }
    const int last = recipe_.step_count - 1;
    int taken = recipe_.first_reach;
    for (int s = 0; s < last; ++s) {
      take_step(task, recipe_.steps[s], row_of(task, s % 2), taken, [&](const auto& value_at) HIPCV_INLINE {
        fill(row_of(task, 1 - s % 2), task.bytes, value_at);
      });
      taken = recipe_.steps[s].reach;
    }
    const U8 kept = repeat_word(plane().kept_bits());
    const std::uint8_t* own = task.in[task.y];
    std::uint8_t* out = task.out;
    take_step(task, recipe_.steps[last], row_of(task, last % 2), taken,
              [&](const auto& value_at) HIPCV_INLINE {
                for_each_vector<kVectorBytes>(task.bytes, [&](int x, auto extent) HIPCV_INLINE {
                  fetch_ahead(out + x);
                  store(keeping(kept, load(kU8, own + x), value_at(x)), out + x, extent);
                });
              });
  }

  Recipe recipe_;
  int margin_;
  std::size_t stride_;
};

template <class T>
areas::PlannedPlane make_for(const Recipe& recipe, const areas::PlaneSpec& plane, const Executor& executor) {
  if (recipe.dilates) return std::make_unique<HostMorphology<T, true>>(recipe, plane, executor);
  return std::make_unique<HostMorphology<T, false>>(recipe, plane, executor);
}

areas::PlannedPlane make_filter(const Recipe& recipe, const areas::PlaneSpec& plane,
                                const Executor& executor) {
  return (plane.is_deep() ? make_for<std::uint16_t> : make_for<std::uint8_t>)(recipe, plane, executor);
}

}  // namespace
}  // namespace hipcv::morphology::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hipcv::morphology {

areas::PlannedPlane host_filter(const Recipe& recipe, const areas::PlaneSpec& plane,
                                const Executor& executor) {
  return HIPCV_FOR_TARGET(executor.target, make_filter)(recipe, plane, executor);
}

}  // namespace hipcv::morphology
#endif

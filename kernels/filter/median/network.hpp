// Medians by Batcher's merging networks, on lanes of any type. The compiler removes unused comparisons.
//
// This file has no include guard and no namespace. Each SIMD target and the GPU code include it inside their
// own namespace, after defining lesser(), greater() and HIPCV_NETWORK (the function attributes).

template <class V, std::size_t Count>
using Sorted = std::array<V, Count>;

template <std::size_t First, std::size_t Step, class V, std::size_t Count, std::size_t... I>
HIPCV_NETWORK Sorted<V, sizeof...(I)> pick(const Sorted<V, Count>& all,
                                           std::index_sequence<I...> /*indices*/) {
  return {all[First + I * Step]...};
}

template <std::size_t First, class V, std::size_t Count>
HIPCV_NETWORK auto every_other(const Sorted<V, Count>& all) {
  return pick<First, 2>(all, std::make_index_sequence<(Count + 1 - First) / 2>());
}

/// Returns element I of a merge of two lists, given the merges of their even- and odd-indexed elements.
template <std::size_t I, class V, std::size_t Even, std::size_t Odd>
HIPCV_NETWORK V rank_from(const Sorted<V, Even>& even, const Sorted<V, Odd>& odd) {
  constexpr std::size_t kPair = (I + 1) / 2;
  if constexpr (I == 0 || kPair > Odd) {
    return even[kPair];
  } else if constexpr (kPair >= Even) {
    return odd[kPair - 1];
  } else {
    return I % 2 == 1 ? lesser(odd[kPair - 1], even[kPair]) : greater(odd[kPair - 1], even[kPair]);
  }
}

template <class V, std::size_t Even, std::size_t Odd, std::size_t... I>
HIPCV_NETWORK Sorted<V, Even + Odd> ranks_from(const Sorted<V, Even>& even, const Sorted<V, Odd>& odd,
                                               std::index_sequence<I...> /*indices*/) {
  return {rank_from<I>(even, odd)...};
}

template <class V, std::size_t A, std::size_t B>
HIPCV_NETWORK Sorted<V, A + B> merge(const Sorted<V, A>& a, const Sorted<V, B>& b) {
  if constexpr (B == 0) {
    return a;
  } else if constexpr (A == 0) {
    return b;
  } else if constexpr (A + B == 2) {
    return {lesser(a[0], b[0]), greater(a[0], b[0])};
  } else {
    return ranks_from(merge(every_other<0>(a), every_other<0>(b)),
                      merge(every_other<1>(a), every_other<1>(b)), std::make_index_sequence<A + B>());
  }
}

template <class V, std::size_t Count>
HIPCV_NETWORK Sorted<V, Count> sorted(const std::array<V, Count>& values) {
  if constexpr (Count == 1) {
    return values;
  } else {
    return merge(sorted(every_other<0>(values)), sorted(every_other<1>(values)));
  }
}

/// Returns the median of the values in two sorted lists.
template <class V, std::size_t Width, std::size_t... I>
HIPCV_NETWORK V middle_of(const Sorted<V, Width + 1>& most, const Sorted<V, Width>& rest,
                          std::index_sequence<I...> /*indices*/) {
  V middle = most[Width];
  ((middle = lesser(middle, greater(most[I], rest[Width - 1 - I]))), ...);
  return middle;
}

/// Walks down a column of windows, two rows at a time. Each row of a window is sorted once, each pair of
/// rows is merged once, and two windows share the merge of all the rows that they both have.
template <class V, std::size_t Width, std::size_t Height>
class MedianWalk {
 public:
  static constexpr int kWidth = Width;
  static constexpr int kHeight = Height;
  static constexpr int kStrip = Height == 3 ? 12 : 16;  ///< Rows per strip in the host's ColumnWalkStage
  using Row = std::array<V, Width>;

  /// `row_at(y)` gives the values of row y, for y from 0 to `Height` - 2.
  template <class RowAt>
  HIPCV_NETWORK explicit MedianWalk(const RowAt& row_at) {
    tops_[0] = sorted(row_at(0));
    start<0>(row_at);
  }

  /// Takes the next two rows, and gives the next two medians.
  HIPCV_NETWORK std::array<V, 2> step(const Row& last_shared, const Row& bottom) {
    const Sorted<V, Width> next = sorted(last_shared);
    tops_[kPairs] = next;
    pairs_[kPairs - 1] = merge(waiting_, next);
    waiting_ = sorted(bottom);
    // Of the values that the two windows share, only the middle Width + 1 can be either median.
    auto middle =
        pick<Width * Height / 2 - Width, 1>(merge_pairs<0, kPairs>(), std::make_index_sequence<Width + 1>());
    std::array<V, 2> medians{middle_of(middle, tops_[0], std::make_index_sequence<Width>()),
                             middle_of(middle, waiting_, std::make_index_sequence<Width>())};
    shift<0>();
    return medians;
  }

 private:
  static constexpr std::size_t kPairs = Height / 2;

  template <std::size_t Pair, class RowAt>
  HIPCV_NETWORK void start(const RowAt& row_at) {
    waiting_ = sorted(row_at(2 * Pair + 1));
    if constexpr (Pair + 1 < kPairs) {
      tops_[Pair + 1] = sorted(row_at(2 * Pair + 2));
      pairs_[Pair] = merge(waiting_, tops_[Pair + 1]);
      start<Pair + 1>(row_at);
    }
  }

  template <std::size_t First, std::size_t Count>
  HIPCV_NETWORK Sorted<V, 2 * Width * Count> merge_pairs() const {
    if constexpr (Count == 1) {
      return pairs_[First];
    } else {
      return merge(merge_pairs<First, Count - 1>(), pairs_[First + Count - 1]);
    }
  }

  template <std::size_t Pair>
  HIPCV_NETWORK void shift() {
    tops_[Pair] = tops_[Pair + 1];
    if constexpr (Pair + 1 < kPairs) {
      pairs_[Pair] = pairs_[Pair + 1];
      shift<Pair + 1>();
    }
  }

  std::array<Sorted<V, Width>, kPairs + 1> tops_;   ///< Rows 0, 2, 4 and so on
  std::array<Sorted<V, 2 * Width>, kPairs> pairs_;  ///< Rows 1 and 2, 3 and 4, and so on
  Sorted<V, Width> waiting_;                        ///< The first row of the last pair
};

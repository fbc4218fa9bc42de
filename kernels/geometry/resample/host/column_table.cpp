#include "kernels/geometry/resample/host/column_table.hpp"

#include <algorithm>
#include <climits>

namespace hipcv::resample {
namespace {

/// Distributes the taps of one window's outputs among terms (see ColumnTable), one term at a time.
class WindowTerms {
 public:
  WindowTerms(const Taps& taps, int first_output, const WindowShape& shape)
      : taps_(taps),
        shape_(shape),
        first_output_(first_output),
        used_(std::clamp(static_cast<int>(taps.spans.size()) - first_output, 0, shape.lanes / 2)) {}

  /// The lowest sample that some output still needs, or kDone.
  int next_start() const {
    int start = kDone;
    for (std::size_t i = 0; i < used_.size(); ++i) start = std::min(start, next_sample(i));
    return start;
  }

  /// Takes up to two taps of each output from the window at `start`, and calls put(lane, selector, weight).
  template <class Put>
  void take(int start, const Put& put) {
    for (std::size_t i = 0; i < used_.size(); ++i) {
      for (std::size_t lane = 2 * i; lane < 2 * i + 2 && next_sample(i) < start + shape_.lanes; ++lane) {
        put(lane, shape_.selector(next_sample(i) - start),
            taps_.weights[(first_output_ + i) * taps_.most + used_[i]]);
        ++used_[i];
      }
    }
  }

  static constexpr int kDone = INT_MAX;

 private:
  int next_sample(std::size_t i) const {
    const Span span = taps_.spans[first_output_ + i];
    return used_[i] < span.count ? span.first + used_[i] : kDone;
  }

  const Taps& taps_;
  const WindowShape& shape_;
  int first_output_;
  std::vector<int> used_;
};

}  // namespace

ColumnTable make_column_table(const Taps& taps, int origin, const WindowShape& shape) {
  const int per_window = shape.lanes / 2;
  const std::size_t per_vector = static_cast<std::size_t>(shape.lanes) * shape.windows;
  ColumnTable table;
  table.vectors = round_up(divide_up(static_cast<int>(taps.spans.size()), per_window * shape.windows), 2);

  const auto for_each_term = [&](const auto& visit) {
    for (int window = 0; window < table.vectors * shape.windows; ++window) {
      WindowTerms terms(taps, window * per_window, shape);
      for (int term = 0; terms.next_start() != WindowTerms::kDone; ++term) visit(terms, window, term);
    }
  };
  for_each_term([&](WindowTerms& terms, int /*window*/, int term) {
    terms.take(terms.next_start(), [](auto... /*lane*/) {});
    table.terms = std::max(table.terms, term + 1);
  });

  const std::size_t all_terms = static_cast<std::size_t>(table.vectors) * table.terms;
  table.starts.resize(all_terms * shape.windows);
  table.lanes.resize(all_terms * 2 * per_vector);
  for_each_term([&](WindowTerms& terms, int window, int term) {
    const std::size_t index = static_cast<std::size_t>(window / shape.windows) * table.terms + term;
    const std::size_t place = window % shape.windows;
    const int start = terms.next_start();
    table.starts[index * shape.windows + place] = start - origin;
    std::int16_t* lanes = &table.lanes[index * 2 * per_vector + place * shape.lanes];
    terms.take(start, [&](std::size_t lane, std::int16_t selector, std::int16_t weight) {
      lanes[lane] = selector;
      lanes[per_vector + lane] = weight;
    });
  });
  return table;
}

GatherTable make_gather_table(const Taps& taps, int origin) {
  GatherTable table;
  table.stride = static_cast<int>(round_up(taps.spans.size(), kCacheLine / sizeof(float)));
  table.taps = taps.most;
  table.samples.resize(static_cast<std::size_t>(table.stride) * table.taps);
  table.weights.resize(table.samples.size());
  for (std::size_t x = 0; x < taps.spans.size(); ++x) {
    for (int t = 0; t < taps.most; ++t) {
      const std::size_t at = static_cast<std::size_t>(t) * table.stride + x;
      table.samples[at] = taps.spans[x].first + std::min(t, taps.spans[x].count - 1) - origin;
      table.weights[at] = taps.float_weights[x * taps.most + t];
    }
  }
  return table;
}

}  // namespace hipcv::resample

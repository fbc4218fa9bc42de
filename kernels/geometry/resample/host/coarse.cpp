#include "kernels/geometry/resample/host/coarse.hpp"

#include <algorithm>
#include <climits>
#include <cstring>
#include <memory>

namespace hipcv::resample {
namespace {

constexpr int kWholeWeight = 1 << kCoarseWeightBits;

/// The taps of one output that no pair has taken yet, in the order of their samples.
class LooseTaps {
 public:
  LooseTaps() = default;

  /// Sample s of `taps` lies at `origin + s * step`.
  LooseTaps(const Taps& taps, int output, int origin, int step) {
    const Span span = taps.spans[output];
    for (int t = 0; t < span.count; ++t) {
      const int at = origin + (span.first + t * taps.step) * step;
      int weight = taps.weights[output * taps.most + t] >> (kWeightBits - kCoarseWeightBits);
      for (; weight >= kWholeWeight; weight -= kWholeWeight / 2) taps_.push_back({at, kWholeWeight / 2});
      if (weight != 0) taps_.push_back({at, weight});
    }
  }

  /// Returns INT_MAX if there are none left.
  int next() const { return taps_.empty() ? INT_MAX : taps_[0].at; }

  /// Takes the next tap, with the first other one before `end` that fits beside it.
  TapPair take(int end) {
    const Weighted first = taps_[0];
    taps_.erase(taps_.begin());
    Weighted second{first.at, 0};
    const auto partner = std::ranges::find_if(taps_, [&](const Weighted& tap) {
      return tap.at < end && first.weight + tap.weight <= kWholeWeight;
    });
    if (partner != taps_.end()) {
      second = *partner;
      taps_.erase(partner);
    }
    return {first.at, second.at, static_cast<std::int16_t>(second.weight << 8 | (first.weight & 0xff))};
  }

 private:
  struct Weighted {
    int at;
    int weight;
  };

  std::vector<Weighted> taps_;
};

/// One term of one block of a BytePairTable.
struct BlockTerm {
  int start;
  std::array<std::uint8_t, kBlockBytes> selectors{};
  std::array<std::int16_t, kBlockBytes / 2> weights{};
};

std::vector<BlockTerm> terms_of_block(std::span<LooseTaps> outputs) {
  std::vector<BlockTerm> terms;
  while (true) {
    BlockTerm term{std::ranges::min_element(outputs, {}, &LooseTaps::next)->next()};
    if (term.start == INT_MAX) return terms;
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      if (outputs[i].next() >= term.start + kBlockBytes) continue;
      const TapPair pair = outputs[i].take(term.start + kBlockBytes);
      term.selectors[2 * i] = static_cast<std::uint8_t>(pair.first - term.start);
      term.selectors[2 * i + 1] = static_cast<std::uint8_t>(pair.second - term.start);
      term.weights[i] = pair.weights;
    }
    terms.push_back(term);
  }
}

/// Each vector of output bytes is made from two vectors of sums, whose blocks alternate in it.
BytePairTable make_byte_pair_table(std::vector<LooseTaps> outputs, int vector_bytes) {
  constexpr std::size_t kOutputsInBlock = kBlockBytes / 2;
  const std::size_t blocks = vector_bytes / kBlockBytes;
  outputs.resize(round_up(static_cast<int>(outputs.size()), vector_bytes));
  BytePairTable table;
  std::vector<std::vector<BlockTerm>> all;
  for (std::size_t first = 0; first < outputs.size(); first += kOutputsInBlock) {
    all.push_back(terms_of_block(std::span(outputs).subspan(first, kOutputsInBlock)));
    table.terms = std::max(table.terms, static_cast<int>(all.back().size()));
  }
  table.starts.resize(all.size() * table.terms);
  table.lanes.resize(table.starts.size() * 2 * kBlockBytes);
  for (std::size_t b = 0; b < all.size(); ++b) {
    const std::size_t vector = b / (2 * blocks) * 2 + b % 2;
    const std::size_t place = b / 2 % blocks;
    for (std::size_t t = 0; t < all[b].size(); ++t) {
      const std::size_t term = vector * table.terms + t;
      std::uint8_t* lanes = &table.lanes[(2 * term * blocks + place) * kBlockBytes];
      table.starts[term * blocks + place] = all[b][t].start;
      std::memcpy(lanes, all[b][t].selectors.data(), kBlockBytes);
      std::memcpy(lanes + vector_bytes, all[b][t].weights.data(), kBlockBytes);
    }
  }
  return table;
}

class CoarseResampler final : public Stage {
 public:
  CoarseResampler(const Recipe& recipe, const CoarseSteps& steps)
      : Stage(recipe.stage_traits()), recipe_(recipe), steps_(steps) {
    for (int p = 0; p < recipe.in.info().planes(); ++p) {
      origins_[p] = pitch_;
      pitch_ += round_up(recipe.in.plane(p).row_bytes() + steps.vector_bytes, static_cast<int>(kCacheLine));
    }
    for (const Pass& pass : recipe.passes) routes_.push_back(make_route(pass));
    set_scratch_bytes(static_cast<std::size_t>(pitch_) * kCoarseRows);
  }

  Rows input_rows(Rows rows, int /*input_height*/) const override { return recipe_.input_rows(rows); }

 private:
  struct Route {
    std::vector<std::vector<TapPair>> rows;
    std::vector<std::pair<int, BytePairTable>> planes;  ///< Each output plane, with its table
  };

  Route make_route(const Pass& pass) const {
    const Group& group = pass.groups[0];
    Route route;
    for (int y = 0; y < pass.grid.height; ++y) {
      std::vector<TapPair>& pairs = route.rows.emplace_back();
      for (LooseTaps taps(group.rows, y, 0, 1); taps.next() != INT_MAX;) pairs.push_back(taps.take(INT_MAX));
    }
    std::array<std::vector<LooseTaps>, kMaxPlanes> outputs;
    for (int c = pass.first; c < pass.first + pass.colors; ++c) {
      const Component from = recipe_.in.info().components[c];
      const Component to = recipe_.out.info().components[c];
      outputs[to.plane].resize(static_cast<std::size_t>(pass.grid.width) * to.step);
      for (int x = 0; x < pass.grid.width; ++x) {
        outputs[to.plane][x * to.step + to.offset] = {group.columns, x, origins_[from.plane] + from.offset,
                                                      from.step};
      }
    }
    for (int p = 0; p < kMaxPlanes; ++p) {
      if (!outputs[p].empty()) {
        route.planes.emplace_back(p, make_byte_pair_table(std::move(outputs[p]), steps_.vector_bytes));
      }
    }
    return route;
  }

  void make_rows(const Pass& pass, const Route& route, const Band& band, Rows rows) const {
    auto* scratch = reinterpret_cast<std::uint8_t*>(band.scratch);
    const Taps& taps = pass.groups[0].rows;
    const auto end_of = [&](int y) {
      return taps.spans[y].first + (taps.spans[y].count - 1) * taps.step + 1;
    };
    for (const Source& source : pass.sources) {
      for (int y = rows.begin; y < rows.end; ++y) {
        steps_.blend(band.in[source.plane], route.rows[y],
                     {end_of(y), end_of(std::min(y + 1, pass.grid.height - 1))},
                     scratch + (y - rows.begin) * pitch_ + origins_[source.plane]);
      }
    }
    for (const auto& [plane, table] : route.planes) {
      steps_.filter(table, scratch, pitch_, band.out[plane], rows);
    }
  }

  void fill(const Band& band) const noexcept override {
    for (std::size_t i = 0; i < routes_.size(); ++i) {
      const Rows rows = band.rows.in_plane(recipe_.passes[i].shift_y);
      for (int y = rows.begin; y < rows.end; y += kCoarseRows) {
        make_rows(recipe_.passes[i], routes_[i], band, {y, std::min(y + kCoarseRows, rows.end)});
      }
    }
  }

  Recipe recipe_;
  CoarseSteps steps_;
  std::array<int, kMaxPlanes> origins_{};  ///< Where each input plane's row lies in a row of scratch
  int pitch_ = 0;
  std::vector<Route> routes_;
};

}  // namespace

OwnedStage coarse_stage(const Recipe& recipe, simd::Target target) {
  return std::make_unique<CoarseResampler>(recipe, coarse_steps[target]());
}

}  // namespace hipcv::resample

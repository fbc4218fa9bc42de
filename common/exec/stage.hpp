// A stage is the unit of work on the host: it fills any range of its output's rows, and says which input rows
// that takes. Stages know nothing of threads or caches. Driver and Chain deal with those.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>

#include "common/exec/device_step.hpp"
#include "common/image/border.hpp"
#include "common/image/frame.hpp"
#include "common/image/sample_map.hpp"

namespace hipcv {

/// Rows [begin, end) of a frame, counted in its first plane.
struct Rows {
  int begin = 0;
  int end = 0;

  bool operator==(const Rows&) const = default;
  constexpr int size() const { return end - begin; }
  constexpr bool empty() const { return end <= begin; }

  /// Returns the rows that cover these in a plane that is subsampled by 2^`shift`.
  constexpr Rows in_plane(int shift) const { return {begin >> shift, subsampled(end, shift)}; }

  /// Returns the same for a plane of `frame`.
  constexpr Rows in_plane(const Frame& frame, int plane) const {
    if (empty() || frame[plane].height == 0) return {};
    return in_plane(row_shift(frame, plane));
  }

  /// Returns the shortest range that holds these rows and row `y`.
  constexpr Rows including(int y) const {
    return empty() ? Rows{y, y + 1} : Rows{std::min(begin, y), std::max(end, y + 1)};
  }

  constexpr Rows including(Rows other) const {
    return other.empty() ? *this : including(other.begin).including(other.end - 1);
  }

  /// Returns the rows that stand for these in a plane of `height` rows, which these may reach outside.
  constexpr Rows through_border(int height, Border border) const {
    Rows inside{std::max(begin, 0), std::min(end, height)};
    for (const Rows outside : {Rows{begin, std::min(end, 0)}, Rows{std::max(begin, height), end}}) {
      for (int y = outside.begin; y < outside.end && border != Border::constant; ++y) {
        inside = inside.including(border_index(y, height, border));
      }
    }
    return inside;
  }
};

/// The arguments of one call of Stage::fill().
struct Band {
  /// Both frames have their full height, but only the rows that the stage needs may exist in memory.
  const Frame& in;
  const Frame& out;
  Rows rows;              ///< These are the output rows to fill.
  std::uint8_t* scratch;  ///< It is aligned to a cache line. It holds anything, unless `rows_done` is not 0.
  int rows_done = 0;      ///< The stage has just filled this many rows above `rows`, with the same scratch.
};

/// A way to make some samples of a stage's output, with no work on the others.
struct Narrowed {
  std::shared_ptr<const Stage> stage;  ///< It is null if the input's samples are the ones that were wanted.
  SampleMap input;                     ///< The new stage reads these samples of the old one's input.
};

/// A stage is immutable, so any number of threads and chains may use it at once.
class Stage {
 public:
  struct Traits {
    double cost = 1;                ///< It takes about this many times as long as a copy of its output.
    std::size_t scratch_bytes = 0;  ///< Each thread needs this much.
    int row_multiple = 1;           ///< Bands start at multiples of this. 2 keeps 4:2:0 chroma in one band.
    bool in_place = false;          ///< Its input may also be its output.
    /// This is the output's layout. A stage with none keeps the shape of its input, whatever size that has.
    std::optional<Layout> layout{};
    /// Each pixel of a plane is one function of the same pixel of the input, whatever size each plane has.
    bool is_pointwise = false;
    /// It can start at any row, and filling one row costs about as much as each row of a band does.
    bool can_skip_rows = false;
  };

  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;
  virtual ~Stage() = default;

  const Traits& traits() const { return traits_; }

  /// Returns the input rows that fill() may read for these output rows. A part of them never needs others.
  virtual Rows input_rows(Rows rows, int /*input_height*/) const { return rows; }

  /// Writes the band's rows and no other byte of the output. The result never depends on where bands start.
  virtual void fill(const Band& band) const noexcept = 0;

  // Only fuse() calls the next four functions, which a stage may have so that a chain does less work.

  /// Returns a way to make just the `wanted` samples of the output, if there is one. A filter that skips much
  /// of its input may say so here, when all of its output is wanted.
  virtual std::optional<Narrowed> narrowed(const SampleMap& /*wanted*/) const { return std::nullopt; }

  /// Returns a stage for the host that makes just the `wanted` rows of the output, at their full width, from
  /// the whole input. Returns null if that would save little.
  virtual std::shared_ptr<const Stage> with_only_rows(const SampleMap& /*wanted*/) const { return nullptr; }

  /// Returns one stage that gives the same bytes as this one and then `next`, or null.
  virtual std::shared_ptr<const Stage> followed_by(const Stage& /*next*/,
                                                   const Executor& /*executor*/) const {
    return nullptr;
  }

  /// Returns the same work as a GPU does it, if a GPU can do it in a fused chain.
  virtual std::optional<DeviceStep> on_device() const { return std::nullopt; }

 protected:
  explicit Stage(const Traits& traits) : traits_(traits) {}

  /// A constructor calls this if it learns the size only while it plans.
  void set_scratch_bytes(std::size_t bytes) { traits_.scratch_bytes = bytes; }
  void allow_skipping_rows() { traits_.can_skip_rows = true; }

 private:
  Traits traits_;
};

using OwnedStage = std::unique_ptr<const Stage>;

/// A stage that calls `fill(band)`, and reads only the rows that it writes. It costs nothing to make, so a
/// kernel can make one for each frame that refers to the frame's data.
template <class Fill>
class RowwiseStage final : public Stage {
 public:
  RowwiseStage(const Traits& traits, Fill fill) : Stage(traits), fill_(std::move(fill)) {}
  void fill(const Band& band) const noexcept override { fill_(band); }

 private:
  Fill fill_;
};

template <class Fill>
OwnedStage rowwise_stage(const Stage::Traits& traits, Fill fill) {
  return std::make_unique<RowwiseStage<Fill>>(traits, std::move(fill));
}

}  // namespace hipcv

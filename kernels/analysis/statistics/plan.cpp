#include <cmath>

#include "common/exec/storage.hpp"
#include "kernels/analysis/count/count.hpp"
#include "kernels/analysis/statistics/statistics.hpp"

namespace hipcv::statistics {
namespace {

/// Computes a channel's statistics and its `bins` bins from `counts`, which has one count for each value.
Channel summary_of(char name, std::span<const std::uint32_t> counts, int bins) {
  Channel channel{name, std::vector<std::uint32_t>(bins)};
  double sum = 0;
  for (int value = 0; value < std::ssize(counts); ++value) {
    if (counts[value] == 0) continue;
    if (channel.samples == 0) channel.min = value;
    channel.max = value;
    channel.samples += counts[value];
    channel.counts[std::int64_t{value} * bins / std::ssize(counts)] += counts[value];
    sum += 1.0 * value * counts[value];
  }
  if (channel.samples == 0) return channel;
  channel.mean = sum / channel.samples;
  double squares = 0;
  for (int value = channel.min; value <= channel.max; ++value) {
    squares += (value - channel.mean) * (value - channel.mean) * counts[value];
  }
  channel.deviation = std::sqrt(squares / channel.samples);
  return channel;
}

class StatisticsKernel final : public KernelWith<std::span<const Rect>, std::vector<Channel>&> {
 public:
  StatisticsKernel(const Params& params, const Layout& layout, const Executor& executor)
      : params_(params),
        layout_(layout),
        executor_(executor),
        entries_(layout.info().max_value() + 1),
        count_bytes_(sizeof(std::uint32_t) * entries_ *
                     (layout.info().has(kAlpha) ? kMaxComponents : layout.info().colors())) {}

  Status prepare() {
    const auto painter = boxes::plan(layout_, executor_);
    HIPCV_TRY(painter);
    painter_ = *painter;
    Result<gpu::Memory> counts = allocate(count_bytes_, executor_);
    HIPCV_TRY(counts);
    counts_ = std::move(*counts);
    if (executor_.stream != nullptr) {
      Result<gpu::Memory> pinned = executor_.stream->device().allocate_pinned(count_bytes_);
      HIPCV_TRY(pinned);
      downloaded_ = std::move(*pinned);
    }

    const FormatInfo& format = layout_.info();
    std::size_t first = 0;
    for (int p = 0; p < format.planes(); ++p) {
      const count::Recipe recipe{.entries = entries_,
                                 .low_padding = format.low_padding,
                                 .highest = format.max_value(),
                                 .counts = reinterpret_cast<std::uint32_t*>(counts_.get()) + first};
      const Planned counter = count::plan(recipe, layout_.plane(p), executor_);
      HIPCV_TRY(counter);
      planes_.push_back({*counter, first});
      first += static_cast<std::size_t>(entries_) * layout_.plane(p).channels;
    }
    return {};
  }

  Status run(const Frame& in, const Frame& out, std::span<const Rect> rectangles,
             std::vector<Channel>& channels) const override {
    HIPCV_TRY(count(in, rectangles));
    const FormatInfo& format = layout_.info();
    const auto* counts = reinterpret_cast<const std::uint32_t*>((downloaded_ ? downloaded_ : counts_).get());
    channels.clear();
    for (int c = 0; c < (format.has_alpha ? kMaxComponents : format.colors()); ++c) {
      const Component& place = format.components[c];
      channels.push_back(
          summary_of((format.family == Family::rgb ? "RGBA" : "YUVA")[c],
                     std::span(counts + planes_[place.plane].first_count + place.offset * entries_, entries_),
                     params_.bins));
    }
    if (!params_.draw) return painter_->run(in, out, {});
    return painter_->run(in, out, boxes::DrawingBuilder(layout_).build(chart_of(channels, layout_.size())));
  }

 private:
  struct Plane {
    SharedKernel counter;
    std::size_t first_count;
  };

  Status count(const Frame& in, std::span<const Rect> rectangles) const {
    HIPCV_TRY(clear(counts_.get(), count_bytes_, executor_));
    for (int p = 0; p < std::ssize(planes_); ++p) {
      std::vector<Rect> samples;
      for (const Rect& rectangle : rectangles) {
        const Rect inside = intersect(rectangle, layout_.bounds());
        if (!inside.empty()) samples.push_back(samples_of(inside, layout_, p));
      }
      for (const Rect& piece : without_overlaps(std::move(samples))) {
        HIPCV_TRY(planes_[p].counter->run({part_of(in[p], piece)}, {}));
      }
    }
    if (!downloaded_) return {};
    HIPCV_TRY(executor_.stream->download(downloaded_.get(), counts_.get(), count_bytes_));
    return executor_.stream->finish();
  }

  Params params_;
  Layout layout_;
  Executor executor_;
  int entries_;
  std::size_t count_bytes_;
  gpu::Memory counts_;
  gpu::Memory downloaded_;
  std::vector<Plane> planes_;
  std::shared_ptr<const boxes::Painter> painter_;
};

}  // namespace

PlannedWith<std::span<const Rect>, std::vector<Channel>&> plan(const Params& params, const Layout& layout,
                                                               const Executor& executor) {
  HIPCV_TRY(check_format(layout));
  auto kernel = std::make_shared<StatisticsKernel>(params, layout, executor);
  HIPCV_TRY(kernel->prepare());
  return kernel;
}

}  // namespace hipcv::statistics

#include <cmath>

#include "common/exec/storage.hpp"
#include "kernels/analysis/count/count.hpp"
#include "kernels/analysis/statistics/statistics.hpp"

namespace hipcv::statistics {
namespace {

/// `counts` has one for each value.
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

}  // namespace

Result<std::unique_ptr<Survey>> Survey::plan(const Params& params, const Layout& layout,
                                             const Executor& executor) {
  HIPCV_TRY(areas::check_format(layout));
  const FormatInfo& format = layout.info();
  const int entries = format.max_value() + 1;
  auto survey = std::make_unique<Survey>();
  survey->params_ = params;
  survey->layout_ = layout;
  survey->executor_ = executor;
  survey->painter_ = std::make_unique<boxes::Painter>(layout, executor);
  survey->count_bytes_ =
      sizeof(std::uint32_t) * entries * (format.has(kAlpha) ? kMaxComponents : format.colors());

  Result<gpu::Memory> counts = allocate(survey->count_bytes_, executor);
  HIPCV_TRY(counts);
  survey->counts_ = std::move(*counts);
  if (executor.stream != nullptr) {
    Result<gpu::Memory> pinned = executor.stream->device().allocate_pinned(survey->count_bytes_);
    HIPCV_TRY(pinned);
    survey->downloaded_ = std::move(*pinned);
  }

  std::size_t first = 0;
  for (int p = 0; p < format.planes(); ++p) {
    const count::Recipe recipe{1,
                               entries,
                               format.low_padding,
                               0,
                               format.max_value(),
                               reinterpret_cast<std::uint32_t*>(survey->counts_.get()) + first};
    areas::PlannedPlane counter = count::plan(recipe, layout.plane(p), executor);
    HIPCV_TRY(counter);
    survey->planes_.push_back({std::move(*counter), {}, first});
    first += static_cast<std::size_t>(entries) * layout.plane(p).channels;
  }
  survey->select(std::array{layout.bounds()});
  return survey;
}

void Survey::select(std::span<const Rect> rectangles) {
  for (int p = 0; p < std::ssize(planes_); ++p) {
    std::vector<Rect> samples;
    for (const Rect& rectangle : rectangles) {
      const Rect inside = intersect(rectangle, layout_.bounds());
      if (!inside.empty()) samples.push_back(areas::samples_of(inside, layout_, p));
    }
    planes_[p].pieces = without_overlaps(std::move(samples));
  }
}

Status Survey::run(const Frame& in, const Frame& out) {
  HIPCV_TRY(clear(counts_.get(), count_bytes_, executor_));
  for (std::size_t p = 0; p < planes_.size(); ++p) {
    for (const Rect& piece : planes_[p].pieces) {
      const View part = areas::part_of(in[p], piece);
      HIPCV_TRY(planes_[p].counter->run(part, part));
    }
  }
  if (downloaded_) {
    HIPCV_TRY(executor_.stream->download(downloaded_.get(), counts_.get(), count_bytes_));
    HIPCV_TRY(executor_.stream->finish());
  }

  const FormatInfo& format = layout_.info();
  const auto* counts = reinterpret_cast<const std::uint32_t*>((downloaded_ ? downloaded_ : counts_).get());
  const std::size_t entries = format.max_value() + 1;
  channels_.clear();
  for (int c = 0; c < (format.has_alpha ? kMaxComponents : format.colors()); ++c) {
    const Component& place = format.components[c];
    channels_.push_back(summary_of(
        (format.family == Family::rgb ? "RGBA" : "YUV")[c],
        {counts + planes_[place.plane].first_count + place.offset * entries, entries}, params_.bins));
  }
  if (params_.draw) painter_->set_boxes(chart_of(channels_, layout_.size()));
  return painter_->run(in, out);
}

}  // namespace hipcv::statistics

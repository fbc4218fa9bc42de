#include "kernels/color/alpha/weigher.hpp"

#include "common/exec/roi.hpp"
#include "kernels/color/alpha/recipe.hpp"

namespace hipcv::alpha {
namespace {

/// One plane of weights serves all three components, unless either side of the filter is subsampled.
WeightedLayouts weighted_layouts(const Layout& layout, const Layout& other, int depth) {
  const FormatInfo& format = layout.info();
  const bool shares_weights = !format.is_subsampled() && !other.info().is_subsampled();
  WeightedLayouts layouts{layout, layout};
  layouts[0].format = planar_format(format.family, format.chroma, false, depth);
  layouts[1].format = shares_weights ? planar_format(Family::gray, {}, false, depth) : layouts[0].format;
  layouts[0].weighting = {Weighting::Part::colors, format.depth};
  layouts[1].weighting = {Weighting::Part::weights, format.depth};
  return layouts;
}

Channel channel_of(const Frame& frame, const Layout& layout, int component) {
  const Component& place = layout.info().components[component];
  return {frame[place.plane], 8 * place.offset};
}

Scale scale_of(const Layout& weighted) {
  const auto highest = static_cast<float>((1 << weighted.weighting.picture_depth) - 1);
  const int depth = weighted.info().depth;
  return {highest, 1 / highest, static_cast<float>(Weighting::zero(depth)),
          static_cast<float>(Weighting::span(depth))};
}

/// Cuts an area from the plane of a weighted frame that serves a component.
View part_for(const WeightedFrames& frames, const WeightedLayouts& layouts, int part, int component,
              const Rect& area) {
  const int plane = layouts[part].info().components[component].plane;
  return part_of(frames[part][plane], samples_of(area, layouts[part], plane));
}

}  // namespace

Weigher::Weigher(const Layout& in, const Layout& out, const Executor& executor, int depth)
    : in_(in),
      out_(out),
      inputs_(weighted_layouts(in, out, depth)),
      outputs_(weighted_layouts(out, in, depth)),
      driver_(executor) {}

Result<bool> Weigher::is_opaque(const Frame& frame, const Rect& area) const {
  const Channel alpha = channel_of(frame, out_, kAlpha);
  const View plane = part_of(alpha.plane, area);
  const auto highest = static_cast<std::uint32_t>(out_.info().max_value());
  const std::uint32_t wanted = plane.channels == 4 ? highest << alpha.first_bit
                                                   : highest * (highest == 255 ? 0x01010101U : 0x00010001U);
  const Executor& executor = driver_.executor();
  if (executor.stream == nullptr) return host_steps[executor.target]().has_bits(plane, wanted, driver_);

  std::uint32_t last_found = 0;
  if (!found_) {
    Result<gpu::Memory> memory = allocate_copy(std::as_bytes(std::span(&last_found, 1)), executor);
    HIPCV_TRY(memory);
    found_ = std::move(*memory);
  }
  auto* found = reinterpret_cast<std::uint32_t*>(found_.get());
  HIPCV_TRY(find_transparency_on_device(plane, wanted, found, ++searches_, *executor.stream));
  const Status sent = executor.stream->download(&last_found, found, sizeof last_found);
  HIPCV_TRY(executor.stream->finish());
  HIPCV_TRY(sent);
  return last_found != searches_;
}

Result<WeightedFrames> Weigher::frames_in(std::array<FrameBuffer, 2>& buffers,
                                          const WeightedLayouts& layouts) const {
  WeightedFrames frames;
  for (int part = 0; part < 2; ++part) {
    const Result<Frame> frame = buffers[part].frame_like(layouts[part].shape(), driver_.executor());
    HIPCV_TRY(frame);
    frames[part] = *frame;
  }
  return frames;
}

Result<WeightedFrames> Weigher::results() const { return frames_in(output_buffers_, outputs_); }

Result<WeightedFrames> Weigher::weigh(const Frame& in, const Rect& area, bool is_binary) const {
  Result<WeightedFrames> frames = frames_in(input_buffers_, inputs_);
  HIPCV_TRY(frames);
  const Executor& executor = driver_.executor();
  const Scale scale = scale_of(inputs_[0]);
  const int most_alpha = is_binary ? 1 : in_.info().max_value();
  for (int c = 0; c < 3; ++c) {
    const int plane = in_.info().components[c].plane;
    const Rect samples = samples_of(area, in_, plane);
    const draw::Canvas canvas = draw::Canvas::of(in_, plane);
    const WeighJob job{
        .color = channel_of(part_of(in, in_, area), in_, c),
        .alpha = channel_of(in, in_, kAlpha),
        .canvas = canvas,
        .left = samples.x,
        .top = samples.y,
        .weighted = part_for(*frames, inputs_, 0, c, area),
        .weights = inputs_[1].info().has(c) ? part_for(*frames, inputs_, 1, c, area) : View(),
        .scale = scale,
        .most_alpha = most_alpha,
        .per_alpha = scale.span / static_cast<float>(most_alpha << 2 * canvas.subsampling.shift_x)};
    if (executor.stream != nullptr) {
      HIPCV_TRY(weigh_on_device(job, *executor.stream));
    } else {
      host_steps[executor.target]().weigh(job, driver_);
    }
  }
  return frames;
}

Status Weigher::restore(const WeightedFrames& results, const Frame& out, const Rect& area,
                        const WeightedFrames* before) const {
  const Executor& executor = driver_.executor();
  for (int c = 0; c < 3; ++c) {
    const RestoreJob job{channel_of(part_of(out, out_, area), out_, c),
                         part_for(results, outputs_, 0, c, area), part_for(results, outputs_, 1, c, area),
                         before != nullptr ? part_for(*before, inputs_, 1, c, area) : View(),
                         scale_of(outputs_[0])};
    if (executor.stream != nullptr) {
      HIPCV_TRY(restore_on_device(job, *executor.stream));
    } else {
      host_steps[executor.target]().restore(job, driver_);
    }
  }
  return {};
}

}  // namespace hipcv::alpha

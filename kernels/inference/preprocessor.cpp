#include "kernels/inference/preprocessor.hpp"

#include <cmath>

#include "kernels/color/convert/route.hpp"
#include "kernels/geometry/warp/warp.hpp"

namespace hipcv::inference {
namespace {

resample::Cutout cutout_of(const Preprocessing& steps, int input, const Layout& in, const Rect& area,
                           const Layout& out) {
  resample::Cutout cutout = tensor::cutout(steps, input, in, area, out);
  cutout.params.placement = steps.placement(cropped_layout(in, area), out);
  return cutout;
}

Matrix3 map_between(const Rect& from, const Rect& to) {
  return Matrix3::placing({from.width, from.height}, to) * Matrix3::shift(-from.x, -from.y);
}

/// Returns the memory of `count` consecutive RGB pictures.
Result<std::uint8_t*> room_for(FrameBuffer& buffer, Size size, std::size_t count, const Executor& executor) {
  const Layout all{Format::rgb, size.width, size.height * static_cast<int>(count)};
  const Result<Frame> frame = buffer.frame_like(all.shape(), executor);
  HIPCV_TRY(frame);
  return (*frame)[0].data;
}

}  // namespace

Layout cropped_layout(Layout frame, const Rect& area) {
  frame.width = area.width;
  frame.height = area.height;
  return frame;
}

Matrix3 map_to_frame(const Preprocessing& steps, const Layout& frame, const Window& window,
                     const Layout& out) {
  if (window.alignment) return *window.alignment;
  return map_between(steps.placement(cropped_layout(frame, window.area), out), window.area);
}

const resample::Batch& Preprocessor::BatchKernel::of(const Layout& out, const Executor& executor) {
  if (!kernel || planned_for != out) {
    kernel = resample::plan_batch(out, executor, resample::UnusedSlots::left);
  }
  planned_for = out;
  return *kernel;
}

/// A run that was given up may still be reading the last pictures.
Status Preprocessor::reserve(std::size_t bytes) {
  if (bytes <= capacity_ && on_host_.use_count() == 1) return {};
  capacity_ = 0;
  has_borders_ = false;
  gpu::Stream* stream = executor_.stream;
  Result<gpu::Memory> host =
      stream != nullptr ? stream->device().allocate_pinned(bytes) : allocate(bytes, executor_);
  HIPCV_TRY(host);
  on_host_ = std::move(*host);
  if (stream != nullptr) {
    Result<gpu::Memory> device = allocate(bytes, executor_);
    HIPCV_TRY(device);
    on_device_ = std::move(*device);
  }
  capacity_ = bytes;
  return {};
}

Status Preprocessor::fill_whole(const Preprocessing& steps, const Layout& layout, const Frame& frame,
                                const Layout& out, const Frame& picture) {
  const resample::Params job = cutout_of(steps, 0, layout, layout.bounds(), out).params;
  if (const std::tuple wanted(job, layout, out, steps.tone_mapping);
      !has_borders_ || wanted != whole_planned_for_) {
    has_borders_ = false;
    const Planned all = convert::plan_route(steps.conversion(), job, layout, out, executor_);
    HIPCV_TRY(all);
    // The bars above and below a letterbox stay in the input, so later frames fill only the rows between.
    rows_ = job.dithers ? out.bounds() : intersect(job.placement, out.bounds());
    resample::Params inner = job;
    inner.placement.y -= rows_.y;
    const Planned some = convert::plan_route(steps.conversion(), inner, layout,
                                             cropped_layout(out, {0, 0, out.width, rows_.height}), executor_);
    HIPCV_TRY(some);
    HIPCV_TRY((*all)->run(frame, picture));
    whole_ = *some;
    whole_planned_for_ = wanted;
    has_borders_ = true;
    return {};
  }
  Frame part = picture;
  for (View& plane : std::span(part).first(out.info().planes())) {
    plane.data = plane.row(rows_.y);
    plane.height = rows_.height;
  }
  return whole_->run(frame, part);
}

/// The warp kernel changes no format. So what surrounds each face is first converted to RGB, at the frame's
/// own scale unless that is far more than the input needs.
Result<std::vector<Frame>> Preprocessor::align(const Preprocessing& steps, const Layout& layout,
                                               const Frame& frame, std::span<const Window> windows,
                                               const Layout& out) {
  const int side = std::min(3 * std::max(out.width, out.height), kMaxFrameSide);
  const Layout around{Format::rgb, side, side};
  const Layout aligned{Format::rgb, out.width, out.height};
  const Result<std::uint8_t*> around_bytes =
      room_for(surrounding_pictures_, around.size(), windows.size(), executor_);
  const Result<std::uint8_t*> aligned_bytes =
      room_for(aligned_pictures_, out.size(), windows.size(), executor_);
  HIPCV_TRY(around_bytes);
  HIPCV_TRY(aligned_bytes);

  tensor::Params plain;
  plain.width = plain.height = side;
  plain.layout = tensor::Axes::nhwc;
  plain.type = tensor::Type::uint8;
  plain.chroma_interpolation = steps.chroma_interpolation;
  plain.tone_mapping = steps.tone_mapping;
  Layout slots = tensor::output_layout(plain, {});
  slots.batch = out.batch;
  std::vector<resample::Cutout> cutouts;
  std::vector<Matrix3> to_around;
  for (const Window& window : windows) {
    const Matrix3 to_frame = map_to_frame(steps, layout, window, out);
    const Rect shown = transformed(RectF::of(out.bounds()), to_frame).pixels();
    Rect area = intersect({shown.x - 1, shown.y - 1, shown.width + 2, shown.height + 2}, layout.bounds());
    if (area.empty()) area = window.area;
    plain.antialias = std::max(area.width, area.height) > side;
    const Rect place{0, 0, std::min(area.width, side), std::min(area.height, side)};
    cutouts.emplace_back(tensor::cutout(plain, 0, layout, area, slots)).params.placement = place;
    to_around.push_back(Matrix3::shift(-0.5, -0.5) * map_between(area, place) * to_frame *
                        Matrix3::shift(0.5, 0.5));
  }
  HIPCV_TRY(surroundings_.of(slots, executor_).run({&frame, 1}, dense_frame(slots, *around_bytes), cutouts));

  std::vector<Frame> pictures;
  for (std::size_t i = 0; i < windows.size(); ++i) {
    const Planned warp = warp::plan({}, to_around[i], around, aligned, executor_);
    HIPCV_TRY(warp);
    pictures.push_back(dense_frame(aligned, *aligned_bytes + i * dense_bytes(aligned)));
    HIPCV_TRY((*warp)->run(dense_frame(around, *around_bytes + i * dense_bytes(around)), pictures.back()));
  }
  return pictures;
}

Result<std::shared_ptr<const std::byte>> Preprocessor::run(const Preprocessing& steps, const Layout& layout,
                                                           const Frame& frame,
                                                           std::span<const Window> windows,
                                                           const Layout& out) {
  Layout one = out;
  one.batch = 1;
  const std::size_t bytes = dense_bytes(one) * windows.size();
  HIPCV_TRY(reserve(bytes));
  const Frame first = dense_frame(one, on_device_ ? on_device_.get() : on_host_.get());

  const bool is_whole = out.batch == 1 && windows[0].area == layout.bounds() && !windows[0].alignment;
  has_borders_ = has_borders_ && is_whole;
  std::vector<resample::Cutout> cutouts;
  if (std::ranges::any_of(windows, [](const Window& window) { return window.alignment.has_value(); })) {
    const Result<std::vector<Frame>> faces = align(steps, layout, frame, windows, out);
    HIPCV_TRY(faces);
    Preprocessing as_it_is = steps;
    as_it_is.fit = resize::Fit::stretch;
    for (int i = 0; i < std::ssize(windows); ++i) {
      cutouts.push_back(cutout_of(as_it_is, i, {Format::rgb, out.width, out.height}, out.bounds(), out));
    }
    HIPCV_TRY(crops_.of(out, executor_).run(*faces, first, cutouts));
  } else if (is_whole) {
    HIPCV_TRY(fill_whole(steps, layout, frame, one, first));
  } else {
    for (const Window& window : windows) cutouts.push_back(cutout_of(steps, 0, layout, window.area, out));
    HIPCV_TRY(crops_.of(out, executor_).run({&frame, 1}, first, cutouts));
  }
  if (executor_.stream != nullptr) {
    HIPCV_TRY(executor_.stream->download(on_host_.get(), on_device_.get(), bytes));
    HIPCV_TRY(executor_.stream->finish());
  }
  return std::shared_ptr<const std::byte>(on_host_, reinterpret_cast<const std::byte*>(on_host_.get()));
}

}  // namespace hipcv::inference

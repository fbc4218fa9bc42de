#include "kernels/draw/mix/scaled_input.hpp"

#include "common/exec/roi.hpp"
#include "kernels/color/convert/route.hpp"
#include "kernels/color/repack/repack.hpp"
#include "kernels/draw/premultiply/premultiply.hpp"

namespace hipcv::mix {
namespace {

/// Returns a frame in the buffer, which grows in steps so that a picture that zooms seldom allocates.
Result<Frame> frame_in(FrameBuffer& buffer, const Layout& layout, const Executor& executor) {
  constexpr int kStep = 128;
  Layout roomy = layout;
  roomy.width = round_up(layout.width, kStep);
  roomy.height = round_up(layout.height, kStep);
  HIPCV_TRY(buffer.frame_like(roomy.shape(), executor));
  return buffer.frame_like(layout.shape(), executor);
}

Frame planes_of(Frame frame, const Layout& layout) {
  std::fill(frame.begin() + layout.info().planes(), frame.end(), View());
  return frame;
}

}  // namespace

Layout without_alpha(Layout layout) {
  switch (layout.format) {
    case Format::rgba: layout.format = Format::rgbx; break;
    case Format::bgra: layout.format = Format::bgrx; break;
    case Format::argb: layout.format = Format::xrgb; break;
    case Format::abgr: layout.format = Format::xbgr; break;
    default: break;
  }
  return without_alpha_plane(layout);
}

Status ScaledInput::begin(const Request& request, const Driver& driver) {
  const Input& input = request.input;
  may_repeat_ = input.will_repeat || serial_ == 0 || serial_ == input.serial;
  serial_ = input.serial;
  layout_ = input.layout;
  layout_.interlaced = false;
  frame_ = input.frame;
  place_ = input.place;
  uses_alpha_ = request.uses_alpha;
  if (!convert::resampler_takes(layout_.format)) HIPCV_TRY(unpack(driver.executor()));

  const bool is_resized = place_.width != layout_.width || place_.height != layout_.height;
  const bool multiplies = uses_alpha_ && !input.premultiplied && (is_resized || request.is_rounded);
  if (std::exchange(multiplies_, multiplies) != multiplies) {
    for (Converted& kept : colors_) kept.copy.serial = 0;
  }
  if (multiplies_) HIPCV_TRY(multiply_by_alpha(driver));
  choose_conversion(request);
  return {};
}

Status ScaledInput::unpack(const Executor& executor) {
  if (!unpacker_ || packed_ != layout_) {
    const Planned kernel = repack::plan_unpack(layout_, executor);
    HIPCV_TRY(kernel);
    unpacker_ = *kernel;
    packed_ = layout_;
  }
  layout_ = unpacked(layout_);
  const Result<Frame> copy = unpacked_.buffer.frame_like(layout_.shape(), executor);
  HIPCV_TRY(copy);
  if (unpacked_.serial != serial_) HIPCV_TRY(unpacker_->run(frame_, *copy));
  unpacked_.serial = serial_;
  frame_ = *copy;
  return {};
}

Status ScaledInput::multiply_by_alpha(const Driver& driver) {
  Result<Frame> copy = multiplied_.buffer.frame_like(without_alpha_plane(layout_).shape(), driver.executor());
  HIPCV_TRY(copy);
  if (multiplied_.serial != serial_) {
    HIPCV_TRY(
        premultiply::run(premultiply::Direction::multiply, layout_, frame_, *copy, layout_.bounds(), driver));
  }
  multiplied_.serial = serial_;
  (*copy)[kAlpha] = frame_[kAlpha];
  frame_ = *copy;
  return {};
}

void ScaledInput::choose_conversion(const Request& request) {
  const Layout& out = request.out;
  const FormatInfo& format = out.info();
  const Size grain = blend::grain_of(out);
  const bool is_resized = place_.width != layout_.width || place_.height != layout_.height;
  const bool is_off_grid = place_.x % grain.width != 0 || place_.y % grain.height != 0 || grain.height > 2;
  // Averaging chroma before the blend would let the colour of transparent pixels in.
  const bool has_finer_chroma = uses_alpha_ && !is_resized && layout_.info().chroma != format.chroma;
  is_full_ = format.is_subsampled() && (is_off_grid || has_finer_chroma);

  window_ = is_resized ? intersect(place_, request.shown) : place_;
  if (is_resized && window_.y % 2 != 0) {  // The resampler's strips start on even rows.
    --window_.y;
    ++window_.height;
  }
  Layout to = is_full_ ? blend::without_subsampling(without_alpha(out)) : without_alpha(out);
  to.width = window_.width;
  to.height = window_.height;
  to.interlaced = false;
  conversion_ = {
      layout_, to, {place_.x - window_.x, place_.y - window_.y, place_.width, place_.height}, request.params};
  conversion_.params.is_premultiplied = uses_alpha_ && (multiplies_ || request.input.premultiplied);

  // The padding of a picture with no alpha must be made opaque before it is copied to a frame that has alpha.
  const bool gains_alpha = format.has_alpha && format.has_fourth_channel() && !layout_.info().has_alpha;
  is_unchanged_ =
      !is_resized && !gains_alpha &&
      same_pixels(convert::as_converted(without_alpha(layout_), to, request.params.tone_mapping), to);
  can_be_direct_ = !is_unchanged_ && !is_full_ && !format.has_alpha_plane() &&
                   request.shown.contains(window_) && place_.contains(window_) &&
                   blend::is_aligned(window_, out);
}

std::optional<Rect> ScaledInput::direct_window() const {
  return can_be_direct_ && !may_repeat_ ? std::optional(window_) : std::nullopt;
}

Status ScaledInput::Converted::plan(const Conversion& conversion, Scaler& scaler) {
  if (scaling.conversion == conversion) return {};
  copy.serial = 0;
  return scaler.plan(conversion, scaling);
}

Status ScaledInput::write(const Frame& out, Scaler& scaler) {
  HIPCV_TRY(colors_[0].plan(conversion_, scaler));
  Frame part = out;
  for (int p = 0; p < conversion_.out.info().planes(); ++p) {
    const auto [shift_x, shift_y] = conversion_.out.info().plane_subsampling(p);
    const View shape = conversion_.out.plane(p);
    part[p] = part_of(out[p], {window_.x >> shift_x, window_.y >> shift_y, shape.width, shape.height});
  }
  return scaler.add(colors_[0].scaling, frame_, part, window_.y);
}

Result<Frame> ScaledInput::converted(Converted& kept, const Conversion& conversion, const Frame& from,
                                     Scaler& scaler, const Executor& executor) const {
  HIPCV_TRY(kept.plan(conversion, scaler));
  Result<Frame> to = frame_in(kept.copy.buffer, conversion.out, executor);
  HIPCV_TRY(to);
  if (kept.copy.serial != serial_) HIPCV_TRY(scaler.add(kept.scaling, from, *to, window_.y));
  kept.copy.serial = serial_;
  return to;
}

Result<blend::Weights> ScaledInput::alpha(Scaler& scaler, const Executor& executor) {
  const FormatInfo& format = layout_.info();
  const Component& place = format.components[kAlpha];
  if (format.depth == 8 && !conversion_.is_scaled()) return blend::Weights{frame_[place.plane], place.offset};

  // Packed alpha is read as the red of a padded format, and is made grey by a matrix that takes only red. A
  // weight of exactly 1 would have the matrix divide by 0.
  constexpr LumaWeights kOnlyRed{1 - 1e-12, 0};
  const Format from = format.has_alpha_plane() ? planar_format(Family::gray, {}, false, format.depth)
                      : place.offset == 0      ? Format::rgbx
                                               : Format::xbgr;
  const Conversion conversion{
      {from, layout_.width, layout_.height},
      {Format::gray8, window_.width, window_.height, format.has_alpha_plane() ? kBt601 : kOnlyRed},
      conversion_.placement,
      {}};
  const Result<Frame> bytes = converted(alpha_, conversion, {frame_[place.plane]}, scaler, executor);
  HIPCV_TRY(bytes);
  return blend::Weights{(*bytes)[0]};
}

Result<blend::Source> ScaledInput::source(Scaler& scaler, const Executor& executor) {
  const Result<Frame> colors =
      is_unchanged_ ? planes_of(frame_, conversion_.out)
                    : converted(colors_[is_full_ ? 1 : 0], conversion_, frame_, scaler, executor);
  HIPCV_TRY(colors);
  blend::Source source{.picture = window_, .colors = *colors, .is_full = is_full_};
  if (uses_alpha_) {
    const Result<blend::Weights> weights = alpha(scaler, executor);
    HIPCV_TRY(weights);
    (conversion_.params.is_premultiplied ? source.coverage : source.weights) = *weights;
  }
  return source;
}

}  // namespace hipcv::mix

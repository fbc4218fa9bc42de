#include "kernels/inference/preprocessing.hpp"

#include <cmath>

namespace hipcv::inference {

Preprocessing Preprocessing::imagenet() {
  Preprocessing steps;
  steps.antialias = true;
  steps.mean = {0.485, 0.456, 0.406};
  steps.deviation = {0.229, 0.224, 0.225};
  return steps;
}

Preprocessing Preprocessing::top_left_bgr(Argb border) {
  Preprocessing steps;
  steps.order = tensor::Order::bgr;
  steps.scale = 1;
  steps.fit = resize::Fit::letterbox;
  steps.anchor = resize::Anchor::top_left;
  steps.border_color = border;
  steps.rounds_down = true;
  steps.longer_side = steps.shorter_side = 640;
  steps.stride = 32;
  return steps;
}

Size Preprocessing::input_size(const RectF& picture) const {
  if (width != 0 && height != 0) return {width, height};
  if (stride == 0 || picture.empty()) {
    const int side = width != 0 ? width : height != 0 ? height : round_up(shorter_side, std::max(stride, 1));
    return {side, side};
  }
  const auto [shorter, longer] = std::minmax(picture.width, picture.height);
  const double scale = width != 0    ? width / picture.width
                       : height != 0 ? height / picture.height
                                     : std::min(longer_side / longer, shorter_side / shorter);
  const auto side = [&](int given, double length) {
    constexpr double kRoundingError = 1e-9;
    const double exact = std::clamp<double>(length * scale, 1, kMaxFrameSide);
    const bool is_longer =
        length == std::max(picture.width, picture.height);  // `transformers` rounds this one down
    const auto pixels = static_cast<int>(is_longer ? exact + kRoundingError : std::nearbyint(exact));
    return given != 0 ? given : round_up(pixels, stride);
  };
  return {side(width, picture.width), side(height, picture.height)};
}

Rect Preprocessing::placement(const Layout& in, const Layout& out) const {
  if (fit != resize::Fit::letterbox) {
    const bool is_stretched = fit == resize::Fit::center_crop && resize_to == 0 && before_crop.height > 0;
    const Rect usual =
        is_stretched ? Rect{0, 0, before_crop.width, before_crop.height} : resize::placement(*this, in, out);
    if (fit != resize::Fit::center_crop || !rounds_down || anchor != resize::Anchor::center) return usual;
    return {(out.width - usual.width) / 2, (out.height - usual.height) / 2, usual.width, usual.height};
  }
  // The steps are those of the families' Python code, so that rounding errors agree too.
  const double shown_width = in.width * in.pixel_aspect;
  const double scale = std::min(out.width / shown_width, static_cast<double>(out.height) / in.height);
  const auto side = [&](double length, int room) {
    return std::clamp(static_cast<int>(rounds_down ? length * scale : std::nearbyint(length * scale)), 1,
                      room);
  };
  const Size size{side(shown_width, out.width), side(in.height, out.height)};
  if (anchor == resize::Anchor::top_left) return {0, 0, size.width, size.height};
  return {(out.width - size.width) / 2, (out.height - size.height) / 2, size.width, size.height};
}

}  // namespace hipcv::inference

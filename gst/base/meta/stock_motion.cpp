#include "gst/base/meta/stock_motion.hpp"

#include <gst/video/gstvideometa.h>

namespace hipcv::gst {
namespace {

/// The scale transform cannot tell of borders, which videoscale adds when the picture's shape would change.
std::optional<PointMap> scaling_of(const GstVideoMetaTransform& scale) {
  const auto shape = [](const GstVideoInfo& v) {
    return static_cast<double>(v.width) * v.par_n / v.par_d / v.height;
  };
  const Size from{scale.in_info->width, scale.in_info->height};
  const Size to{scale.out_info->width, scale.out_info->height};
  const double change = shape(*scale.in_info) / shape(*scale.out_info);
  const double border = change > 1 ? to.height * (1 - 1 / change) : to.width * (1 - change);
  if (!(border < 1)) return std::nullopt;
  return PointMap{Matrix3::placing(from, {0, 0, to.width, to.height}), from, to};
}

}  // namespace

std::optional<PointMap> stock_motion(GQuark type, gconstpointer data) {
  if (GST_VIDEO_META_TRANSFORM_IS_SCALE(type)) {
    return scaling_of(*static_cast<const GstVideoMetaTransform*>(data));
  }
#if GST_CHECK_VERSION(1, 28, 0)
  if (GST_VIDEO_META_TRANSFORM_IS_MATRIX(type)) {
    const auto& stock = *static_cast<const GstVideoMetaTransformMatrix*>(data);
    Matrix3 inner;
    for (int i = 0; i < 9; ++i) inner.m[i] = stock.matrix[i / 3][i % 3];
    // Only scales and shifts are trusted as they are. For flips, elements differ on where a pixel's corner
    // is, so the shift is taken from the rectangles, which the picture fills.
    const GstVideoRectangle& from = stock.in_rectangle;
    const GstVideoRectangle& to = stock.out_rectangle;
    const bool straight = inner.m[1] == 0 && inner.m[3] == 0;
    if ((!straight && (inner.m[0] != 0 || inner.m[4] != 0)) || inner.m[6] != 0 || inner.m[7] != 0) {
      return std::nullopt;
    }
    const auto sign = [&](int i) { return static_cast<double>((inner.m[i] > 0) - (inner.m[i] < 0)); };
    const Matrix3 turn{{sign(0), sign(1), sign(0) + sign(1) < 0 ? 1.0 : 0.0, sign(3), sign(4),
                        sign(3) + sign(4) < 0 ? 1.0 : 0.0, 0, 0, 1}};
    const std::optional<Matrix3> to_unit =
        Matrix3::placing({1, 1}, {from.x, from.y, from.w, from.h}).inverse();
    if (!to_unit) return std::nullopt;
    return PointMap{Matrix3::placing({1, 1}, {to.x, to.y, to.w, to.h}) * turn * *to_unit,
                    {stock.in_info->width, stock.in_info->height},
                    {stock.out_info->width, stock.out_info->height}};
  }
#endif
  return std::nullopt;
}

}  // namespace hipcv::gst

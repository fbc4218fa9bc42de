#include "gst/base/meta/patch.hpp"

#include <gst/video/video.h>

#include <cmath>
#include <cstring>

#include "common/geometry/tracing.hpp"
#include "gst/base/memory/frames.hpp"

namespace hipcv::gst {
namespace {

guint8* sample_at(const GstVideoFrame& picture, int x, int y) {
  return static_cast<guint8*>(picture.data[0]) + std::ptrdiff_t{y} * picture.info.stride[0] +
         std::ptrdiff_t{x} * picture.info.finfo->pixel_stride[0];
}

GstVideoInfo picture_info(GstVideoFormat format, guint width, guint height) {
  GstVideoInfo info;
  gst_video_info_init(&info);
  gst_video_info_set_format(&info, format, width, height);
  return info;
}

/// Makes a new picture for `target`. `to_old` maps the old frame to the old picture's samples.
Owned<GstBuffer> resampled(const GstVideoMeta& old, const Matrix3& to_old, const Rect& target,
                           const PointMap& motion) {
  const Matrix3 backward = motion.forward.inverse().value_or(Matrix3{});
  const auto old_sample = [&](double share_x, double share_y) {
    const Point point{target.x + share_x * target.width, target.y + share_y * target.height};
    constexpr Point kNowhere{-1, -1};
    const std::optional<Point> source = motion.map ? motion.source_of(point) : backward(point);
    return source ? to_old(*source) : kNowhere;
  };
  const auto samples_between = [&](Point a, Point b) {
    const double distance = std::hypot(a.x - b.x, a.y - b.y);
    return static_cast<guint>(std::fmax(std::fmin(std::round(distance), old.width + old.height), 1));
  };
  const GstVideoInfo info =
      motion.map ? picture_info(old.format, old.width, old.height)
                 : picture_info(old.format, samples_between(old_sample(0, 0.5), old_sample(1, 0.5)),
                                samples_between(old_sample(0.5, 0), old_sample(0.5, 1)));
  Owned<GstBuffer> picture(gst_buffer_new_allocate(nullptr, info.size, nullptr));
  gst_buffer_memset(picture.get(), 0, 0, info.size);
  gst_buffer_add_video_meta(picture.get(), GST_VIDEO_FRAME_FLAG_NONE, old.format, info.width, info.height);

  MappedVideo from(old.buffer, picture_info(old.format, old.width, old.height), GST_MAP_READ);
  if (!from) return nullptr;
  MappedVideo to(picture.get(), info, GST_MAP_WRITE);
  for (int y = 0; y < info.height; ++y) {
    for (int x = 0; x < info.width; ++x) {
      const Point sample = old_sample((x + 0.5) / info.width, (y + 0.5) / info.height);
      if (!(sample.x >= 0 && sample.x < old.width && sample.y >= 0 && sample.y < old.height)) continue;
      std::memcpy(sample_at(to.frame(), x, y),
                  sample_at(from.frame(), static_cast<int>(sample.x), static_cast<int>(sample.y)),
                  info.finfo->pixel_stride[0]);
    }
  }
  return picture;
}

}  // namespace

std::optional<Patch> move_patch(GstBuffer* picture, const Rect& place, const PointMap& motion,
                                Overhang overhang) {
  const GstVideoMeta* layout = gst_buffer_get_video_meta(picture);
  const std::optional<RectF> shown = follow_exactly(motion, RectF::of(place));
  if (layout == nullptr || !shown || shown->empty()) return std::nullopt;

  const auto& m = motion.forward.m;
  if (!motion.map && motion.forward.is_affine() && m[1] == 0 && m[3] == 0 && m[0] * m[8] > 0 &&
      m[4] * m[8] > 0) {
    const Rect whole = transformed(RectF::of(place), motion.forward).nearest_pixels();
    if (overhang == Overhang::keep || whole == shown->nearest_pixels()) {
      return Patch{Owned<GstBuffer>(gst_buffer_ref(picture)), whole};
    }
  }
  const Size samples{static_cast<int>(layout->width), static_cast<int>(layout->height)};
  const std::optional<Matrix3> to_old = Matrix3::placing(samples, place).inverse();
  const Rect target = shown->nearest_pixels();
  Owned<GstBuffer> moved = to_old ? resampled(*layout, *to_old, target, motion) : nullptr;
  if (!moved) return std::nullopt;
  return Patch{std::move(moved), target};
}

}  // namespace hipcv::gst

#include "gst/base/meta/geometry_meta.hpp"

#include <gst/video/gstvideometa.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "gst/base/meta/metas.hpp"
#include "gst/base/object/property.hpp"

namespace hipcv::gst {
namespace {

constexpr const char* kName = "HipCvGeometryMeta";
constexpr const char* kTensorName = "HipCvTensorGeometryMeta";

const GstMetaInfo* meta_info = nullptr;
const GstMetaInfo* tensor_meta_info = nullptr;

bool read_matrix(const GstStructure* fields, const char* name, Matrix3& matrix) {
  const GValue* list = gst_structure_get_value(fields, name);
  if (list == nullptr || !GST_VALUE_HOLDS_ARRAY(list) || gst_value_array_get_size(list) != matrix.m.size()) {
    return false;
  }
  std::ranges::copy(read_numbers(list), matrix.m.begin());
  return true;
}

std::optional<Geometry> read(GstCustomMeta* meta) {
  if (meta == nullptr) return std::nullopt;
  const GstStructure* fields = gst_custom_meta_get_structure(meta);
  Geometry geometry;
  if (!read_matrix(fields, "matrix", geometry.to_source) ||
      !gst_structure_get(fields, "width", G_TYPE_INT, &geometry.size.width, "height", G_TYPE_INT,
                         &geometry.size.height, "source-width", G_TYPE_INT, &geometry.source.width,
                         "source-height", G_TYPE_INT, &geometry.source.height, nullptr)) {
    return std::nullopt;
  }
  gst_structure_get_uint64(fields, "stash", &geometry.stash);
  read_matrix(fields, "input-matrix", geometry.to_input);
  gst_structure_get(fields, "input-width", G_TYPE_INT, &geometry.input.width, "input-height", G_TYPE_INT,
                    &geometry.input.height, nullptr);
  return geometry;
}

void attach(GstBuffer* buffer, const Geometry& geometry, const char* name = kName) {
  GstStructure* fields = gst_custom_meta_get_structure(gst_buffer_add_custom_meta(buffer, name));
  set_matrix(fields, "matrix", geometry.to_source);
  set_matrix(fields, "input-matrix", geometry.to_input);
  if (geometry.stash != 0) gst_structure_set(fields, "stash", G_TYPE_UINT64, geometry.stash, nullptr);
  gst_structure_set(fields, "width", G_TYPE_INT, geometry.size.width, "height", G_TYPE_INT,
                    geometry.size.height, "source-width", G_TYPE_INT, geometry.source.width, "source-height",
                    G_TYPE_INT, geometry.source.height, "input-width", G_TYPE_INT, geometry.input.width,
                    "input-height", G_TYPE_INT, geometry.input.height, nullptr);
}

bool attach_moved(GstBuffer* buffer, const Geometry& before, const PointMap& motion,
                  const char* name = kName) {
  const std::optional<Matrix3> backward = motion.forward.inverse();
  if (backward) {
    attach(buffer,
           {before.to_source * *backward, motion.to, before.source, before.stash, *backward, motion.from},
           name);
  }
  return backward.has_value();
}

/// Elements of other plugins call this to copy or move the meta.
gboolean transform(GstBuffer* output, GstCustomMeta* meta, GstBuffer* /*input*/, GQuark type, gpointer data,
                   gpointer /*user_data*/) noexcept {
  try {
    const std::optional<Geometry> geometry = read(meta);
    if (!geometry) return FALSE;
    if (GST_META_TRANSFORM_IS_COPY(type)) {
      attach(output, *geometry);
      return TRUE;
    }
    const std::optional<PointMap> motion = stock_motion(type, data);
    return motion && motion->from == geometry->size && attach_moved(output, *geometry, *motion);
  } catch (const std::exception&) {
    return FALSE;
  }
}

/// The scale transform does not mention the borders that videoscale adds to keep the picture's shape.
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

void register_geometry_meta() {
  static std::array<const gchar*, 4> tags{GST_META_TAG_VIDEO_STR, GST_META_TAG_VIDEO_SIZE_STR,
                                          GST_META_TAG_VIDEO_ORIENTATION_STR, nullptr};
  meta_info = gst_meta_register_custom(kName, tags.data(), transform, nullptr, nullptr);
  static std::array<const gchar*, 1> no_tags{};
  tensor_meta_info = gst_meta_register_custom(kTensorName, no_tags.data(), nullptr, nullptr, nullptr);
}

bool is_geometry_meta(const GstMeta* meta) {
  return meta->info == meta_info || meta->info == tensor_meta_info;
}

void set_matrix(GstStructure* fields, const char* name, const Matrix3& matrix) {
  GValue numbers = G_VALUE_INIT;
  write_numbers(matrix.m, gst_value_array_init(&numbers, matrix.m.size()));
  gst_structure_take_value(fields, name, &numbers);
}

std::optional<Geometry> geometry_of(GstBuffer* buffer) {
  return read(gst_buffer_get_custom_meta(buffer, kName));
}

std::optional<Geometry> tensor_geometry_of(GstBuffer* buffer) {
  return read(gst_buffer_get_custom_meta(buffer, kTensorName));
}

Geometry geometry_of(GstBuffer* buffer, Size size) {
  const std::optional<Geometry> known = geometry_of(buffer);
  return known && known->size == size ? *known : Geometry{{}, size, size, 0, {}, size};
}

void restart_geometry_meta(GstBuffer* buffer, Size size, std::uint64_t stash) {
  remove_metas(buffer, meta_info->api);
  remove_metas(buffer, tensor_meta_info->api);
  attach(buffer, {{}, size, size, stash, {}, size});
}

void extend_geometry_meta(GstBuffer* input, GstBuffer* output, const PointMap& motion, bool is_tensor) {
  if (motion.map) return;
  const Geometry before = geometry_of(input, motion.from);
  attach_moved(output, before, motion);
  if (is_tensor) attach_moved(output, before, motion, kTensorName);
}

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

#include "gst/base/detections/detail_params.hpp"

#include <cmath>
#include <utility>

#include "gst/base/detections/region.hpp"
#include "gst/base/object/property.hpp"

namespace hipcv::gst::params {
namespace {

const GValue* value_in(const GstStructure* param, const char* field) {
  return param != nullptr ? gst_structure_get_value(param, field) : nullptr;
}

/// Returns NaN for anything but a number.
double number_in(const GstStructure* param, const char* field) {
  const GValue* value = value_in(param, field);
  if (value == nullptr) return NAN;
  if (G_VALUE_HOLDS_DOUBLE(value)) return g_value_get_double(value);
  GValue number = G_VALUE_INIT;
  return g_value_transform(value, g_value_init(&number, G_TYPE_DOUBLE)) ? g_value_get_double(&number) : NAN;
}

/// Returns null unless the field is an array of at most `most` items.
const GValue* array_in(const GstStructure* param, const char* field, std::size_t most) {
  const GValue* value = value_in(param, field);
  const bool fits =
      value != nullptr && GST_VALUE_HOLDS_ARRAY(value) && gst_value_array_get_size(value) <= most;
  return fits ? value : nullptr;
}

/// Returns nothing at all if any item is not a string.
std::vector<std::string> texts_in(const GstStructure* param, const char* field) {
  const GValue* array = array_in(param, field, kMaxAttributes);
  std::vector<std::string> texts;
  for (guint i = 0; array != nullptr && i < gst_value_array_get_size(array); ++i) {
    const GValue* item = gst_value_array_get_value(array, i);
    if (!G_VALUE_HOLDS_STRING(item) || g_value_get_string(item) == nullptr) return {};
    texts.push_back(printable(g_value_get_string(item)));
  }
  return texts;
}

GstBuffer* data_in(const GstStructure* param) {
  const GValue* value = value_in(param, "data");
  return value != nullptr && GST_VALUE_HOLDS_BUFFER(value) ? gst_value_get_buffer(value) : nullptr;
}

void set_numbers(GstStructure* param, const char* field, std::span<const double> numbers) {
  GValue array = G_VALUE_INIT;
  write_numbers(numbers, gst_value_array_init(&array, numbers.size()));
  gst_structure_take_value(param, field, &array);
}

void set_texts(GstStructure* param, const char* field, std::span<const Attribute> attributes,
               std::string Attribute::* member) {
  GValue array = G_VALUE_INIT;
  gst_value_array_init(&array, attributes.size());
  for (const Attribute& attribute : attributes) {
    GValue item = G_VALUE_INIT;
    g_value_set_string(g_value_init(&item, G_TYPE_STRING), printable((attribute.*member).c_str()).c_str());
    gst_value_array_append_and_take_value(&array, &item);
  }
  gst_structure_take_value(param, field, &array);
}

/// Bytes go in a GstBuffer, which copies of the param share, and which GStreamer can print and parse.
void set_data(GstStructure* param, std::span<const std::byte> bytes) {
  const Owned<GstBuffer> data(gst_buffer_new_memdup(bytes.data(), bytes.size()));
  gst_structure_set(param, "data", GST_TYPE_BUFFER, data.get(), nullptr);
}

/// Gives each item its number in `confidences`, in which NaN means none. Returns false if the two differ in
/// length.
template <class Item>
bool read_confidences(const GstStructure* param, std::vector<Item>& items) {
  if (value_in(param, "confidences") == nullptr) return true;
  const GValue* array = array_in(param, "confidences", items.size());
  const std::vector<double> numbers = array != nullptr ? read_numbers(array) : std::vector<double>();
  if (numbers.size() != items.size()) return false;
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (std::isfinite(numbers[i])) items[i].confidence = numbers[i];
  }
  return true;
}

template <class Item>
void write_confidences(GstStructure* param, std::span<const Item> items) {
  if (std::ranges::none_of(items, [](const Item& item) { return item.confidence.has_value(); })) {
    return gst_structure_remove_field(param, "confidences");
  }
  std::vector<double> numbers;
  numbers.reserve(items.size());
  for (const Item& item : items) numbers.push_back(item.confidence.value_or(NAN));
  set_numbers(param, "confidences", numbers);
}

}  // namespace

GstStructure* find(GstVideoRegionOfInterestMeta* meta, const char* name) {
  return meta != nullptr ? gst_video_region_of_interest_meta_get_param(meta, name) : nullptr;
}

void replace(GstVideoRegionOfInterestMeta* meta, Owned<GstStructure> param) {
  if (const GstStructure* old = find(meta, gst_structure_get_name(param.get()))) {
    gst_structure_free(
        static_cast<GstStructure*>(std::exchange(g_list_find(meta->params, old)->data, param.release())));
  } else {
    gst_video_region_of_interest_meta_add_param(meta, param.release());
  }
}

std::vector<Keypoint> read_keypoints(const GstStructure* param) {
  const GValue* array = array_in(param, "points", 2 * kMaxKeypoints);
  if (array == nullptr) return {};
  const std::vector<double> numbers = read_numbers(array);
  std::vector<Keypoint> keypoints(numbers.size() / 2);
  for (std::size_t i = 0; i < keypoints.size(); ++i) {
    keypoints[i].place = {numbers[2 * i], numbers[2 * i + 1]};
    if (!is_sound(keypoints[i].place)) return {};
  }
  if (numbers.size() % 2 != 0 || !read_confidences(param, keypoints)) return {};
  return keypoints;
}

std::vector<Attribute> read_attributes(const GstStructure* param) {
  std::vector<std::string> names = texts_in(param, "names");
  std::vector<std::string> values = texts_in(param, "values");
  if (names.size() != values.size()) return {};
  std::vector<Attribute> attributes;
  attributes.reserve(names.size());
  for (std::size_t i = 0; i < names.size(); ++i) {
    attributes.push_back({std::move(names[i]), std::move(values[i])});
  }
  if (!read_confidences(param, attributes)) return {};
  return attributes;
}

std::vector<float> read_embedding(const GstStructure* param) {
  GstBuffer* data = data_in(param);
  const gsize bytes = data != nullptr ? gst_buffer_get_size(data) : 0;
  if (bytes == 0 || bytes % sizeof(float) != 0 || bytes > kMaxEmbeddingLength * sizeof(float)) return {};
  std::vector<float> embedding(bytes / sizeof(float));
  if (gst_buffer_extract(data, 0, embedding.data(), bytes) != bytes ||
      !std::ranges::all_of(embedding, [](float number) { return std::isfinite(number); })) {
    return {};
  }
  return embedding;
}

std::optional<Mask> read_mask_outline(const GstStructure* param) {
  GstBuffer* data = data_in(param);
  const std::optional<RectF> place = read_box(param);
  Size size;
  if (data == nullptr || !place || !gst_structure_get_int(param, "columns", &size.width) ||
      !gst_structure_get_int(param, "rows", &size.height) || !is_sound_mask(size, *place) ||
      std::cmp_not_equal(gst_buffer_get_size(data), size.width * size.height)) {
    return std::nullopt;
  }
  return Mask{size, {}, *place};
}

std::optional<Mask> read_mask(const GstStructure* param) {
  std::optional<Mask> mask = read_mask_outline(param);
  if (!mask) return std::nullopt;
  const gsize bytes = gst_buffer_get_size(data_in(param));
  mask->coverage.resize(bytes);
  if (gst_buffer_extract(data_in(param), 0, mask->coverage.data(), bytes) != bytes) return std::nullopt;
  return mask;
}

std::optional<RectF> read_box(const GstStructure* param) {
  const RectF box{number_in(param, "x"), number_in(param, "y"), number_in(param, "width"),
                  number_in(param, "height")};
  return is_sound(box) ? std::optional(box) : std::nullopt;
}

void write_box(GstStructure* param, const RectF& box) {
  gst_structure_set(param, "x", G_TYPE_DOUBLE, box.x, "y", G_TYPE_DOUBLE, box.y, "width", G_TYPE_DOUBLE,
                    box.width, "height", G_TYPE_DOUBLE, box.height, nullptr);
}

void write_keypoints(GstStructure* param, std::span<const Keypoint> keypoints) {
  std::vector<Keypoint> kept(keypoints.begin(), keypoints.end());
  kept.resize(std::min(kept.size(), kMaxKeypoints));
  std::vector<double> numbers;
  numbers.reserve(2 * kept.size());
  for (Keypoint& keypoint : kept) {
    if (!is_sound(keypoint.place)) keypoint = kLostKeypoint;
    numbers.push_back(keypoint.place.x);
    numbers.push_back(keypoint.place.y);
  }
  set_numbers(param, "points", numbers);
  write_confidences<Keypoint>(param, kept);
}

void write_attributes(GstStructure* param, std::span<const Attribute> attributes) {
  set_texts(param, "names", attributes, &Attribute::name);
  set_texts(param, "values", attributes, &Attribute::value);
  write_confidences(param, attributes);
}

void write_embedding(GstStructure* param, std::span<const float> embedding) {
  set_data(param, std::as_bytes(embedding));
}

void write_mask(GstStructure* param, const Mask& mask) {
  write_box(param, mask.place);
  gst_structure_set(param, "columns", G_TYPE_INT, mask.size.width, "rows", G_TYPE_INT, mask.size.height,
                    nullptr);
  set_data(param, std::as_bytes(std::span(mask.coverage)));
}

}  // namespace hipcv::gst::params

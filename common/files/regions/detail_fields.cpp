#include "common/files/regions/detail_fields.hpp"

#include <strings.h>

#include <charconv>
#include <cmath>
#include <limits>

#include "common/files/regions/mask_text.hpp"

namespace hipcv::regions {
namespace {

bool is_named(const Node& node, const char* name) { return strcasecmp(node.name.c_str(), name) == 0; }

/// Returns null if the object has no such field, or if its value is null.
const Node* field_in(const Node& object, const char* name) {
  const auto found = std::ranges::find_if(
      object.items, [&](const Node& item) { return is_named(item, name) && !item.value.is_null(); });
  return found != object.items.end() ? &*found : nullptr;
}

/// Returns NaN for anything but a number that a float can hold.
double number_of(const Node* node) {
  const double number = node != nullptr && node->value.is_number() ? node->value.get<double>() : NAN;
  return std::abs(number) <= std::numeric_limits<float>::max() ? number : NAN;
}

Result<std::vector<Keypoint>> keypoints_in(const Node& list) {
  const auto refusal = [] { return fail("must be a list of [x,y] or [x,y,confidence]"); };
  if (!list.value.is_array()) return refusal();
  if (list.items.size() > kMaxKeypoints) return fail("has more than the limit of ", kMaxKeypoints);
  std::vector<Keypoint> keypoints;
  for (const auto& [name, value, items] : list.items) {
    if (!value.is_array() || items.size() < 2 || items.size() > 3) return refusal();
    Keypoint keypoint{{number_of(items.data()), number_of(&items[1])}};
    if (items.size() == 3 && !items[2].value.is_null()) keypoint.confidence = number_of(&items[2]);
    if (!is_sound(keypoint.place) || std::isnan(keypoint.confidence.value_or(0))) return refusal();
    keypoints.push_back(keypoint);
  }
  return keypoints;
}

Result<std::vector<Attribute>> attributes_in(const Node& object) {
  const auto refusal = [] {
    return fail(R"(must be like {"color":{"value":"red","confidence":0.9}} or {"color":"red"})");
  };
  if (!object.value.is_object()) return refusal();
  if (object.items.size() > kMaxAttributes) return fail("has more than the limit of ", kMaxAttributes);
  std::vector<Attribute> attributes;
  for (const Node& item : object.items) {
    if (item.value.is_null()) continue;
    const Node* value = item.value.is_object() ? field_in(item, "value") : &item;
    const Node* confidence = field_in(item, "confidence");
    if (value == nullptr || value->value.is_structured() ||
        (confidence != nullptr && std::isnan(number_of(confidence)))) {
      return refusal();
    }
    set_attribute(
        attributes,
        {item.name, value->value.is_string() ? value->value.get<std::string>() : value->value.dump(),
         confidence != nullptr ? std::optional(number_of(confidence)) : std::nullopt});
  }
  return attributes;
}

Result<std::vector<float>> embedding_in(const Node& list) {
  if (list.items.size() > kMaxEmbeddingLength) {
    return fail("has more than the limit of ", kMaxEmbeddingLength, " numbers");
  }
  std::vector<float> embedding;
  embedding.reserve(list.items.size());
  for (const Node& item : list.items) embedding.push_back(static_cast<float>(number_of(&item)));
  if (!list.value.is_array() ||
      std::ranges::any_of(embedding, [](float number) { return std::isnan(number); })) {
    return fail("must be a list of numbers");
  }
  return embedding;
}

Result<std::optional<Mask>> mask_in(const Node& object) {
  const auto number = [&](const char* name) { return number_of(field_in(object, name)); };
  const RectF place{number("x"), number("y"), number("w"), number("h")};
  const double columns = number("columns");
  const double rows = number("rows");
  const Node* data = field_in(object, "data");
  if (!is_sound_mask({1, 1}, place) || !(columns >= 1 && rows >= 1) || columns != std::floor(columns) ||
      rows != std::floor(rows) || data == nullptr || !data->value.is_string()) {
    return fail(
        R"(needs "x", "y", "w" and "h" for its place, whole "columns" and "rows", and "data" as text)");
  }
  if (columns * rows > kMaxMaskSamples) {
    return fail("has more than the limit of ", kMaxMaskSamples, " samples");
  }
  const Size size{static_cast<int>(columns), static_cast<int>(rows)};
  Result<std::vector<std::uint8_t>> coverage =
      decode_mask(data->value.get<std::string_view>(), static_cast<std::size_t>(size.width) * size.height);
  HIPCV_TRY(coverage);
  return std::optional(Mask{size, std::move(*coverage), place});
}

Result<std::optional<RectF>> possible_box_in(const Node& list) {
  if (list.value.is_boolean()) return std::optional<RectF>();
  if (list.value.is_array() && list.items.size() == 4) {
    const auto at = [&](int i) { return number_of(&list.items[i]); };
    if (const RectF box{at(0), at(1), at(2), at(3)}; is_sound(box)) return std::optional(box);
  }
  return fail("must be [x,y,w,h], true or false");
}

/// Returns the shortest text that reads back as the same float.
std::string float_text(double number) {
  std::array<char, 32> text{};
  const float value = static_cast<float>(number) + 0.0F;  // Adding 0 turns -0 into 0
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr};
}

std::string json_text(const nlohmann::json& value) {
  return value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

/// Returns the text of a confidence after `prefix`, or nothing if there is none that a file can hold.
std::string confidence_text(const char* prefix, std::optional<double> confidence) {
  const bool fits = confidence && std::abs(*confidence) <= std::numeric_limits<float>::max();
  return fits ? prefix + float_text(*confidence) : "";
}

/// Returns a field that is a list or an object, between the two `brackets`, or nothing if it is empty.
template <class Item, class Text>
std::string list_text(const std::string& name, const char* brackets, const std::vector<Item>& items,
                      const Text& text_of) {
  if (items.empty()) return {};
  std::string text = ",\"" + name + "\":" + brackets[0];
  for (const Item& item : items) text.append(text_of(item)).push_back(',');
  text.back() = brackets[1];
  return text;
}

}  // namespace

void NodeBuilder::add(const std::string& name, nlohmann::json value) {
  constexpr std::size_t kMaxNodes = kMaxEmbeddingLength + 1;
  constexpr std::size_t kMaxDepth = 3;
  const bool opens = value.is_structured();
  if (depth_ == 0) {
    root_ = {name, std::move(value)};
    nodes_ = 0;
    is_too_large_ = false;
  } else if (depth_ < kMaxDepth && !is_too_large_) {
    Node& parent = depth_ == 1 ? root_ : root_.items.back();
    parent.items.push_back({parent.value.is_object() ? name : "", std::move(value)});
    is_too_large_ = ++nodes_ > kMaxNodes;
  }
  if (opens) ++depth_;
}

void NodeBuilder::close() { --depth_; }

Status DetailFields::read(const NodeBuilder& field) {
  const Node& node = field.root();
  if (node.value.is_null()) return {};
  const auto set = [&](const char* name, auto& member, auto result) -> Status {
    if (!result) return fail('"', name, "\" ", result.error().message);
    if (field.is_too_large()) return fail('"', name, "\" has too many values");
    member = std::move(*result);
    return {};
  };
  if (is_named(node, "keypoints")) return set("keypoints", details.keypoints, keypoints_in(node));
  if (is_named(node, "attributes")) return set("attributes", details.attributes, attributes_in(node));
  if (is_named(node, "embedding")) return set("embedding", details.embedding, embedding_in(node));
  if (is_named(node, "mask")) return set("mask", details.mask, mask_in(node));
  HIPCV_TRY(set("predicted", possible, possible_box_in(node)));
  is_predicted = node.value != false;
  return {};
}

void DetailFields::move_to(Entry& entry) {
  if (is_predicted) entry.possible = possible.value_or(entry.box);
  if (!details.empty()) entry.details = std::make_shared<const Details>(std::move(details));
}

std::string box_text(const RectF& box) {
  return '[' + json_text(box.x) + ',' + json_text(box.y) + ',' + json_text(box.width) + ',' +
         json_text(box.height) + ']';
}

std::string detail_text(const Entry& entry) {
  std::string text;
  if (entry.possible) {
    const RectF box = is_sound(*entry.possible) ? *entry.possible : RectF::of(entry.box.pixels());
    text += R"(,"predicted":)" + box_text(box);
  }
  if (!entry.details) return text;
  const auto& [keypoints, attributes, embedding, mask] = *entry.details;
  text += list_text("keypoints", "[]", keypoints, [](const Keypoint& point) {
    return '[' + float_text(point.place.x) + ',' + float_text(point.place.y) +
           confidence_text(",", point.confidence) + ']';
  });
  text += list_text("attributes", "{}", attributes, [](const Attribute& attribute) {
    return json_text(attribute.name) + R"(:{"value":)" + json_text(attribute.value) +
           confidence_text(R"(,"confidence":)", attribute.confidence) + '}';
  });
  text += list_text("embedding", "[]", embedding, float_text);
  if (mask) {
    const RectF& place = mask->place;
    text += R"(,"mask":{"x":)" + json_text(place.x) + R"(,"y":)" + json_text(place.y) + R"(,"w":)" +
            json_text(place.width) + R"(,"h":)" + json_text(place.height) + R"(,"columns":)" +
            std::to_string(mask->size.width) + R"(,"rows":)" + std::to_string(mask->size.height) +
            R"(,"data":")" + encode_mask(mask->coverage) + "\"}";
  }
  return text;
}

}  // namespace hipcv::regions

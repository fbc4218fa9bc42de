#include "kernels/inference/hub_config.hpp"

#include <charconv>
#include <filesystem>

#include "common/files/input_file.hpp"
#include "common/files/json_document.hpp"

namespace hipcv::inference {
namespace {

using Json = nlohmann::json;

constexpr std::uintmax_t kMaxConfigBytes = std::uintmax_t{8} << 20;

/// Returns a field, or `usual` if it is absent or null. A field of another type throws.
template <class T>
T field_or(const Json& object, const char* name, T usual) {
  const auto found = object.find(name);
  if (found == object.end() || found->is_null()) return usual;
  const bool fits = std::is_same_v<T, bool>   ? found->is_boolean()
                    : std::is_arithmetic_v<T> ? found->is_number()
                                              : found->is_string();
  if (fits) return found->template get<T>();
  throw std::invalid_argument(fail('"', name, "\" cannot be ", found->type_name()).message);
}

int side_field(const Json& object, const char* name, double usual = 0) {
  const double side = field_or(object, name, usual);
  if (side >= 0 && side <= kMaxFrameSide) return static_cast<int>(side);
  throw std::invalid_argument(fail('"', name, "\" is ", side, ", and the limit is ", kMaxFrameSide).message);
}

/// Reads a size that is one number, or has a width and a height.
Size size_field(const Json& object, const char* name) {
  const auto size = object.find(name);
  if (size != object.end() && size->is_object()) {
    return {side_field(*size, "width"), side_field(*size, "height")};
  }
  return {side_field(object, name), side_field(object, name)};
}

std::vector<double> list_field(const Json& object, const char* name, double usual) {
  const auto list = object.find(name);
  if (list == object.end() || !list->is_array()) return {field_or(object, name, usual)};
  if (!std::ranges::all_of(*list, &Json::is_number)) {
    throw std::invalid_argument(fail('"', name, "\" must hold numbers").message);
  }
  return list->get<std::vector<double>>();
}

void read_geometry(const Json& object, Preprocessing& steps) {
  const Size size = size_field(object, "size");
  const auto named = object.find("size");
  const bool has_names = named != object.end() && named->is_object();
  const int shorter = has_names ? side_field(*named, "shortest_edge") : size.width;
  const int longer = has_names ? side_field(*named, "longest_edge") : side_field(object, "max_size");
  const double crop_share = field_or(object, "crop_pct", 0.0);
  const Size crop = field_or(object, "do_center_crop", object.contains("crop_size"))
                        ? size_field(object, "crop_size")
                        : Size();

  if (has_names && !named->empty() && shorter == 0 && size.width == 0) {
    throw std::invalid_argument(R"("size" needs "shortest_edge", or "width" and "height")");
  }

  constexpr int kConvNextLargestCropped = 383;
  Size fixed = size;
  if (crop.width > 0) {
    fixed = crop;
    steps.fit = resize::Fit::center_crop;
    steps.resize_to = shorter;
    if (shorter == 0) steps.before_crop = size.width > 0 ? size : Size();
  } else if (crop_share > 0 && shorter > 0) {
    fixed = {shorter, shorter};
    if (shorter <= kConvNextLargestCropped) {
      steps.fit = resize::Fit::center_crop;
      steps.resize_to = static_cast<int>(std::min<double>(shorter / crop_share, kMaxFrameSide));
    }
  } else if (shorter > 0 && (has_names || longer > 0)) {
    fixed = {};
    steps.shorter_side = shorter;
    steps.longer_side = longer > 0 ? longer : kMaxFrameSide;
    steps.stride = 1;
  }
  steps.width = fixed.width;
  steps.height = fixed.height;
}

void read_preprocessing(const Json& object, HubConfig& config) {
  using resample::Interpolation;
  Preprocessing steps;
  read_geometry(object, steps);
  // Pillow's filters have these numbers.
  constexpr std::array kFilters{Interpolation::nearest, Interpolation::lanczos, Interpolation::linear,
                                Interpolation::cubic, Interpolation::area};
  const auto filter = static_cast<std::size_t>(side_field(object, "resample", 2));
  steps.interpolation = filter < kFilters.size() ? kFilters[filter] : Interpolation::linear;
  steps.antialias = true;
  steps.rounds_down = true;
  steps.scale = field_or(object, "do_rescale", true) ? field_or(object, "rescale_factor", 1.0 / 255) : 1;
  if (field_or(object, "do_normalize", true)) {
    steps.mean = list_field(object, "image_mean", 0);
    steps.deviation = list_field(object, "image_std", 1);
  }
  if (field_or(object, "do_flip_channel_order", false)) steps.order = tensor::Order::bgr;
  config.preprocessing = steps;
}

void read_model(const Json& object, HubConfig& config) {
  config.model_type = field_or(object, "model_type", std::string());
  const auto names = object.find("id2label");
  if (names == object.end() || !names->is_object()) return;
  for (const auto& [key, name] : names->items()) {
    std::size_t id = kMaxLabels;
    std::from_chars(key.data(), key.data() + key.size(), id);
    if (id >= kMaxLabels || !name.is_string()) {
      throw std::invalid_argument(
          fail("\"id2label\" must map numbers below ", kMaxLabels, " to texts").message);
    }
    config.labels.resize(std::max(config.labels.size(), id + 1));
    config.labels[id] = name.get<std::string>();
  }
}

Status read_part(const std::string& path, void (*read)(const Json&, HubConfig&), HubConfig& config) {
  Result<InputFile> file = open_limited_input(path, kMaxConfigBytes);
  HIPCV_TRY(file);
  try {
    const JsonDocument document(Json::parse(file->stream));
    const Json& object = *document;
    if (!object.is_object()) return fail("it is not a JSON object, {...}");
    read(object, config);
  } catch (const Json::parse_error& error) {
    return fail("it is not valid JSON in UTF-8, at byte ", error.byte);
  } catch (const Json::out_of_range&) {
    return fail("it has a number that is too large");
  } catch (const std::invalid_argument& error) {
    return Error{error.what()};
  }
  return {};
}

}  // namespace

Result<HubConfig> read_hub_config(const std::string& path) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  if (!fs::exists(path, ignored)) return fail("it does not exist");
  const fs::path folder = fs::is_directory(path, ignored) ? fs::path(path) : fs::path(path).parent_path();
  HubConfig config;
  bool has_any = false;
  for (const auto& [name, read] :
       {std::pair{"config.json", &read_model}, {"preprocessor_config.json", &read_preprocessing}}) {
    if (!fs::exists(folder / name, ignored)) continue;
    if (const Status status = read_part(folder / name, read, config); !status) {
      return fail(name, ": ", status.error().message);
    }
    has_any = true;
  }
  if (!has_any) return fail("the folder has neither config.json nor preprocessor_config.json");
  return config;
}

}  // namespace hipcv::inference

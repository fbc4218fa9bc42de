#include "gst/elements/infer/results.hpp"

#include <filesystem>
#include <map>

#include "gst/base/detections/details.hpp"
#include "gst/base/detections/regions.hpp"
#include "gst/base/meta/geometry_meta.hpp"

namespace hipcv::gst {
namespace {

constexpr const char* kOutputsMeta = "HipCvOutputsMeta";

/// Returns `attribute`, or else the model file's name.
std::string result_name(const inference::Params& params) {
  const std::string name =
      !params.attribute.empty() ? params.attribute : std::filesystem::path(params.model).stem().string();
  return Owned<gchar>(g_utf8_make_valid(name.c_str(), -1)).get();
}

GstStructure* structure_of(const inference::Tensor& tensor) {
  using Owner = std::shared_ptr<const std::byte>;
  GBytes* bytes = g_bytes_new_with_free_func(
      tensor.data.get(), tensor.bytes().size(), [](gpointer owner) { delete static_cast<Owner*>(owner); },
      new Owner(tensor.data));
  GstStructure* fields = gst_structure_new(
      "output", "name", G_TYPE_STRING, Owned<gchar>(g_utf8_make_valid(tensor.name.c_str(), -1)).get(), "type",
      G_TYPE_STRING, std::string(name_of(tensor.type)).c_str(), "data", G_TYPE_BYTES, bytes, nullptr);
  g_bytes_unref(bytes);
  GValue shape = G_VALUE_INIT;
  gst_value_array_init(&shape, tensor.shape.size());
  for (const std::int64_t length : tensor.shape) {
    GValue item = G_VALUE_INIT;
    g_value_set_int(g_value_init(&item, G_TYPE_INT), static_cast<int>(length));
    gst_value_array_append_and_take_value(&shape, &item);
  }
  gst_structure_take_value(fields, "shape", &shape);
  return fields;
}

void attach_outputs(const inference::Setup& setup, std::span<const inference::RawResult> raw,
                    std::span<const int> parents, GstBuffer* buffer) {
  GstCustomMeta* meta = gst_buffer_get_custom_meta(buffer, kOutputsMeta);
  GstStructure* fields = gst_custom_meta_get_structure(
      meta != nullptr ? meta : gst_buffer_add_custom_meta(buffer, kOutputsMeta));
  GValue results = G_VALUE_INIT;
  gst_value_array_init(&results, 0);
  if (const GValue* earlier = gst_structure_get_value(fields, "results");
      earlier != nullptr && GST_VALUE_HOLDS_ARRAY(earlier)) {
    g_value_copy(earlier, &results);
  }
  for (const inference::RawResult& one : raw) {
    GstStructure* result =
        gst_structure_new("result", "name", G_TYPE_STRING, result_name(setup.params).c_str(), "index",
                          G_TYPE_INT, parents.empty() ? -1 : parents[one.crop], nullptr);
    set_matrix(result, "matrix", one.to_frame);
    GValue outputs = G_VALUE_INIT;
    gst_value_array_init(&outputs, one.outputs.size());
    for (const inference::Tensor& tensor : one.outputs) append_structure(&outputs, structure_of(tensor));
    gst_structure_take_value(result, "outputs", &outputs);
    append_structure(&results, result);
  }
  gst_structure_take_value(fields, "results", &results);
}

/// Gives detections the ids by which their children name them. One keeps an id that is already its own alone.
class ParentIds {
 public:
  explicit ParentIds(const Regions& regions) {
    for (const Region& region : regions) ++uses_[region.id];
  }

  int of(Region& parent, GstBuffer* buffer) {
    ensure_region_meta(parent, buffer);
    if ((parent.id > 0 && uses_[parent.id] == 1) || parent.is_paired_by_id()) return parent.id;
    while (uses_.contains(next_)) ++next_;
    uses_[next_] = 1;
    return parent.id = parent.meta->id = next_;
  }

 private:
  std::map<int, int> uses_;
  int next_ = 1;
};

std::string answer_of(const inference::Setup& setup, const inference::Finding& finding) {
  if (!finding.number) return setup.label_of(finding.class_index);
  std::array<char, G_ASCII_DTOSTR_BUF_SIZE> digits{};
  return g_ascii_formatd(digits.data(), digits.size(), "%.6g", *finding.number);
}

void add_warnings(const inference::Setup& setup, const inference::Examination& found, Element& element,
                  Detections& all) {
  const auto warn = [&](const char* text) {
    const std::string warning = "model=" + setup.params.model + ": " + text;
    element.warn_once(warning);
    if (setup.profile.task != inference::Task::describe) all.add_warning(warning);
  };
  if (found.had_invalid) {
    warn(
        "some results are NaN, infinite or far outside the picture, and are left out. Check that the decoder "
        "suits it");
  }
  if (found.had_too_many) {
    warn("a frame has more results than the limit, and the least sure are left out. Raise threshold");
  }
  if (found.lacked_landmarks) {
    element.warn_once(
        "align=face needs five landmarks, as YuNet gives. A detection without them is cropped by its box");
  }
}

}  // namespace

void register_outputs_meta() {
  static std::array<const gchar*, 1> no_tags{};
  gst_meta_register_custom(kOutputsMeta, no_tags.data(), nullptr, nullptr, nullptr);
}

void attach_results(const inference::Setup& setup, inference::Examination found, std::span<const int> parents,
                    const ExaminedFrame& frame) {
  using inference::Task;
  const Task task = setup.profile.task;
  if (task == Task::raw) attach_outputs(setup, found.raw, parents, frame.buffer);
  Detections all = detections_of(frame.buffer, frame.size);
  add_warnings(setup, found, frame.element, all);
  ParentIds ids(all.regions);
  for (inference::Sighting& sighting : found.sightings) {
    inference::Finding& finding = sighting.finding;
    const std::string answer = answer_of(setup, finding);
    if (task == Task::describe && finding.details.embedding.empty() &&
        (!parents.empty() || finding.number || !setup.params.attribute.empty())) {
      finding.details.attributes.push_back({result_name(setup.params), answer, finding.confidence});
    }
    if (!parents.empty() && !setup.finds_objects()) {
      add_details(all.regions[parents[sighting.origin.crop]], frame.buffer, finding.details);
      continue;
    }
    const int parent_id =
        parents.empty() ? 0 : ids.of(all.regions[parents[sighting.origin.crop]], frame.buffer);
    std::optional<Region> region =
        add_detection(frame.buffer, finding.box, finding.number ? "frame" : answer, finding.confidence);
    if (!region) continue;
    region->uncut = guess_uncut(region->exact, frame.size);
    if (!parents.empty()) region->meta->parent_id = parent_id;
    add_details(*region, frame.buffer, finding.details);
    all.regions.push_back(*region);
  }
  record_detections(all, frame.buffer, frame.size);
}

}  // namespace hipcv::gst

#include "kernels/inference/setup.hpp"

#include <filesystem>

namespace hipcv::inference {
namespace {

/// Returns `config`, or else the Hugging Face folder that the model is in, or in the `onnx` folder of.
std::string config_folder(const Params& params) {
  namespace fs = std::filesystem;
  if (!params.config.empty()) return params.config;
  std::error_code ignored;
  fs::path folder = fs::absolute(params.model, ignored).parent_path();
  if (folder.filename() == "onnx" && !fs::exists(folder / "preprocessor_config.json", ignored)) {
    folder = folder.parent_path();
  }
  return fs::exists(folder / "preprocessor_config.json", ignored) ? folder.string() : "";
}

/// Gives `steps` the sides that the model fixes.
void use_fixed_size(const PictureInput& input, Preprocessing& steps) {
  if (input.size.width != 0) steps.width = input.size.width;
  if (input.size.height != 0) steps.height = input.size.height;
}

/// Learns any open dimensions of the outputs, from a run on a black picture.
Status fill_in_outputs(Scheduler& scheduler, Size size, const std::function<bool()>& is_cancelled,
                       ModelInfo& info) {
  const auto is_open = [](const Port& port) {
    return port.shape.empty() || std::any_of(port.shape.begin() + 1, port.shape.end(),
                                             [](std::int64_t length) { return length < 0; });
  };
  if (std::ranges::none_of(info.outputs, is_open)) {
    for (Port& port : info.outputs) {
      if (port.shape[0] < 0 || port.shape[0] == scheduler.input().batch) port.shape[0] = 1;
    }
    return {};
  }
  const std::size_t bytes = scheduler.input().picture_bytes(size);
  if (bytes > tensor::kMaxBytes) return fail("its input takes more than ", tensor::kMaxBytes >> 20, " MiB");
  const auto black = std::make_shared<const std::vector<std::byte>>(bytes);
  const auto results = scheduler.run({{black, black->data()}, size}, {.batch_size = 1}, is_cancelled);
  if (!results) {
    return fail("a trial on ", size.width, "x", size.height, " pixels failed (", results.error().message,
                "). If the model needs another size, set width and height");
  }
  info.outputs.assign((*results)[0].begin(), (*results)[0].end());
  return {};
}

tensor::Type tensor_type_of(DataType type) {
  switch (type) {
    case DataType::float32: return tensor::Type::float32;
    case DataType::float16: return tensor::Type::float16;
    case DataType::uint8: return tensor::Type::uint8;
    default: return tensor::Type::int8;
  }
}

Status fit_to_input(const PictureInput& input, const Overrides& overrides, const ModelInfo& info,
                    Preprocessing& steps) {
  use_fixed_size(input, steps);
  steps.layout = input.channels_last ? tensor::Axes::nhwc : tensor::Axes::nchw;
  steps.type = tensor_type_of(input.type);
  const bool takes_integers = bytes_of(input.type) == 1;
  if (input.channels == 1) steps.order = tensor::Order::gray;
  if (takes_integers) steps.scale = 0;
  if (takes_integers || (input.channels == 1 && steps.mean.size() > 1)) {
    steps.mean = {0};
    steps.deviation = {1};
  }

  const Preprocessing usual = steps;
  overrides(steps);
  const char* misfit = input.size.width != 0 && steps.width != usual.width             ? "width"
                       : input.size.height != 0 && steps.height != usual.height        ? "height"
                       : steps.layout != usual.layout                                  ? "layout"
                       : steps.type != usual.type                                      ? "type"
                       : (steps.order == tensor::Order::gray) != (input.channels == 1) ? "order"
                                                                                       : nullptr;
  if (misfit != nullptr) {
    return fail(misfit, " does not suit the model, whose inputs are ", describe(info.inputs));
  }
  return tensor::check(steps);
}

/// Takes the first list that there is of the user's, the configuration's, the model's, the family's and
/// COCO's.
Status choose_labels(Setup& setup) {
  const Params& params = setup.params;
  const ModelInfo& info = setup.info;
  Profile& profile = setup.profile;
  const Labels configured = profile.classes != 0 ? setup.config.labels : Labels();
  const auto without_background = [&](Labels labels, int classes) {
    const bool has_one_more =
        classes != 0 ? std::ssize(labels) == classes + 1 : starts_with_background(labels);
    if (profile.has_background && has_one_more) labels.erase(labels.begin());
    return labels;
  };
  const Labels own =
      without_background(!configured.empty() ? configured : labels_in(info.says("names")), profile.classes);
  const int classes = profile.classes != 0 ? profile.classes : static_cast<int>(own.size());
  if (!params.labels.empty()) {
    profile.labels = without_background(setup.given_labels, classes);
    if (classes == 0 || std::ssize(profile.labels) == classes) return {};
    return fail("labels=", params.labels, ": it has ", setup.given_labels.size(),
                " labels, but the model has ", classes, classes == 1 ? " class" : " classes",
                ". Its outputs are ", describe(info.outputs));
  }
  if (!own.empty() && std::ssize(own) != classes) {
    return fail(configured.empty() ? "model=" + params.model : "config=" + config_folder(params),
                ": it names ", own.size(), " classes, but the model's outputs have ", classes, ". They are ",
                describe(info.outputs), ". Give the right names with labels=");
  }
  if (!own.empty()) profile.labels = own;
  if (profile.labels.empty() && profile.task == Task::detect) profile.labels = coco_labels(classes);
  return {};
}

Status check_task(const Params& params, const Decoder& decoder, Task task) {
  if (params.tile != 0 && task != Task::detect && task != Task::raw) {
    return fail("tile needs a detector, but the model has decoder=", decoder.name);
  }
  if (params.align != Align::none && task != Task::describe && task != Task::raw) {
    return fail("align=face needs decoder=classify, embedding or raw, but the model has decoder=",
                decoder.name);
  }
  return {};
}

}  // namespace

Result<Setup> Setup::make(const Params& params, const Overrides& overrides,
                          std::shared_ptr<SharedModel> model, const Setup* previous,
                          const std::function<bool()>& is_cancelled) {
  const bool has_same_files = previous != nullptr && previous->model == model &&
                              previous->params.config == params.config &&
                              previous->params.labels == params.labels;
  const std::string folder = has_same_files ? "" : config_folder(params);
  const Result<HubConfig> config = has_same_files   ? previous->config
                                   : folder.empty() ? HubConfig()
                                                    : read_hub_config(folder);
  if (!config) return fail("config=", folder, ": ", config.error().message);
  const Result<Labels> labels = has_same_files          ? previous->given_labels
                                : params.labels.empty() ? Labels()
                                                        : read_labels(params.labels);
  if (!labels) return fail("labels=", params.labels, ": ", labels.error().message);
  Scheduler& scheduler = model->scheduler();
  Setup setup{params, std::move(model), *config, *labels, scheduler.session()->info(), {}, nullptr, {}};

  Preprocessing trial = config->preprocessing.value_or(Preprocessing());
  trial.shorter_side = Preprocessing().shorter_side;
  if (const int stride = side_in(setup.info.says("stride"), 0); stride != 0) trial.stride = stride;
  overrides(trial);
  use_fixed_size(scheduler.input(), trial);
  const ModelFacts facts = setup.facts(trial.input_size({}));
  setup.trial_size = facts.input;
  const bool was_tried =
      previous != nullptr && previous->model == setup.model && previous->trial_size == facts.input;
  if (was_tried) setup.info = previous->info;
  const Status probed =
      was_tried ? Status() : fill_in_outputs(scheduler, facts.input, is_cancelled, setup.info);
  const Result<const Decoder*> decoder =
      probed ? choose_decoder(params.decoder > 0 ? all_decoders()[params.decoder - 1] : nullptr, facts)
             : probed.error();
  if (!decoder) return fail("model=", params.model, ": ", decoder.error().message);
  setup.decoder = *decoder;

  Profile& profile = setup.profile = setup.decoder->profile(facts);
  HIPCV_TRY(check_task(params, **decoder, profile.task));
  if (config->preprocessing) profile.preprocessing = *config->preprocessing;
  if (params.tile != 0) profile.preprocessing.shorter_side = params.tile;
  if (params.threshold >= 0) profile.threshold = params.threshold;
  if (params.iou_threshold >= 0) profile.iou_threshold = params.iou_threshold;
  HIPCV_TRY(fit_to_input(scheduler.input(), overrides, setup.info, profile.preprocessing));
  HIPCV_TRY(choose_labels(setup));
  return setup;
}

ModelFacts Setup::facts(Size input) const {
  return {info,
          input,
          config.model_type,
          !params.labels.empty() || !params.attribute.empty(),
          !params.roi_label.empty(),
          params.align == Align::face};
}

bool Setup::finds_objects() const {
  return profile.task == Task::detect ||
         (profile.task == Task::segment && (params.roi_label.empty() || profile.classes != 1));
}

std::string Setup::label_of(int class_index) const {
  const bool is_named = class_index < std::ssize(profile.labels) && !profile.labels[class_index].empty();
  return is_named ? profile.labels[class_index] : std::to_string(class_index);
}

}  // namespace hipcv::inference

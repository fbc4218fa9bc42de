// gst-launch-1.0 videotestsrc ! hipcvinfer model=orange.onnx decoder=mask ! hipcvboxes ! fakesink
#include <map>

#include "gst/elements/infer/inferrer.hpp"
#include "gst/elements/tensor/tensor_properties.hpp"
#include "kernels/inference/tiling.hpp"

namespace hipcv::gst {
namespace {

struct Infer final : Operator, InferSettings, tensor::Params {
  using BaseClass = Inferrer;
  using Chosen = inference::Params;

  static constexpr About kAbout{
      "hipcvinfer", "GstHipCvInfer", "Run a model", "Filter/Analyzer/Video",
      "Runs an ONNX model on each frame, or on each detection, and attaches the results as metas. The "
      "model's family sets the preprocessing; a preprocessing property such as fit or mean overrides that "
      "only if you set it"};

  /// The properties of the preprocessing that have been set, each with the type of its value.
  std::map<Property, GType> overrides;

  /// Returns a property that notes when it is set, since even its default value overrides the model's own.
  static Property as_override(const Property& plain) {
    auto property =
        std::make_shared<PropertyFunctions>(PropertyFunctions{plain->make_spec, nullptr, plain->get});
    property->set = [plain](Settings& settings, const GValue* value) {
      plain->set(settings, value);
      dynamic_cast<Infer&>(settings).overrides[plain] = G_VALUE_TYPE(value);
    };
    return property;
  }

  static GType decoder_type() {
    Choices choices{{"auto", "Recognise the model by its inputs, outputs and metadata"}};
    for (const inference::Decoder* decoder : inference::all_decoders()) {
      choices.emplace_back(decoder->name, decoder->description);
    }
    return enum_type("GstHipCvDecoder", choices);
  }

  static Properties properties() {
    constexpr int kMaxInterval = 1000000;
    constexpr double kLongestWait = 10000;
    const GType align = enum_type(
        "GstHipCvAlign",
        {{"none", "Crop the detection's box"},
         {"face", "Rotate and scale a face so that its five landmarks lie where ArcFace expects them"}});
    Properties preprocessing = preprocessing_properties();
    std::ranges::transform(preprocessing, preprocessing.begin(), as_override);
    return Properties{
               text("model", &Chosen::model, "Path of the ONNX model"),
               choice(
                   "decoder", &Chosen::decoder, decoder_type(),
                   "The model's family, which determines its preprocessing and how its outputs are decoded"),
               text("labels", &Chosen::labels,
                    "Path of a text file with one class name on each line (unset = the model's own names)"),
               text("config", &Chosen::config,
                    "Path of a Hugging Face model folder, with config.json and preprocessor_config.json "
                    "(unset = the model's own folder, if it has those)"),
               number("threshold", &Chosen::threshold, -1, 1,
                      "Discard results whose confidence is below this (negative = the decoder's default)"),
               number("iou-threshold", &Chosen::iou_threshold, -1, 1,
                      "Discard a box if its intersection over union with a more confident one is above this "
                      "(negative = the decoder's default)"),
               number("interval", &Infer::interval, 1, kMaxInterval,
                      "Run the model on one frame in this many. A detector marks the others as skipped, for "
                      "hipcvtrack to fill in"),
               text("roi-label", &Chosen::roi_label,
                    "Run on each detection that has one of these comma-separated labels (* = every "
                    "detection; unset = the whole frame)"),
               number("margin", &Infer::margin, 0, kMaxMargin,
                      "With roi-label: enlarge each box on every side by this fraction of its size"),
               choice("align", &Chosen::align, align,
                      "With roi-label: how each detection is cut out for the model"),
               text("attribute", &Chosen::attribute,
                    "Name of the attribute that holds a classifier's result (unset = the model's file name, "
                    "without its extension)"),
               number("tile", &Chosen::tile, 0, kMaxFrameSide,
                      "To find small objects, also run on overlapping square tiles with this side, in pixels "
                      "(0 = only on the whole frame)"),
               number("tile-overlap", &Chosen::tile_overlap, 0.05, 0.9,
                      "With tile: the minimum overlap of neighbouring tiles, as a fraction of a tile"),
               number("batch-size", &Chosen::batch_size, 0, kMaxSlots,
                      "Maximum number of pictures in one run of the model, from all the streams that share "
                      "it (0 = chosen from the provider and the input's size)"),
               number("max-wait", &Chosen::max_wait, 0, kLongestWait,
                      "How long a picture may wait for other streams to fill its batch, in milliseconds"),
               choice("provider", &Infer::provider, Inferrer::provider_type(),
                      "ONNX Runtime execution provider that runs the model. It is independent of backend, "
                      "which applies to the preprocessing"),
               text("provider-options", &Infer::provider_options,
                    "Options for the execution provider, as key=value,key=value")} +
           preprocessing;
  }

  void override_preprocessing(tensor::Params& steps) const override {
    Infer merged;
    static_cast<tensor::Params&>(merged) = steps;
    for (const auto& [property, type] : overrides) {
      GValue value = G_VALUE_INIT;
      property->get(*this, g_value_init(&value, type));
      property->set(merged, &value);
      g_value_unset(&value);
    }
    steps = merged;
  }

  Status check() const override {
    constexpr int kSmallestTile = 32;
    if (model.empty()) return fail("model is not set. Give it the path of an ONNX file");
    if (tile != 0 && tile < kSmallestTile) {
      return fail("tile is ", tile, ", but it is a tile's side in pixels, from ", kSmallestTile,
                  ". Try the model's own size");
    }
    if (align != inference::Align::none && (roi_label.empty() || tile != 0)) {
      return fail("align=face needs roi-label, and no tile");
    }
    return inference::check({provider, provider_options});
  }

  bool reuses_kernels() const override { return true; }

  Output describe_output(const Layout& in, const Layout* /*out*/) const override {
    Output output{.formats = tensor::kFormats, .may_forward_input = true};
    if (tile > 0 && roi_label.empty()) {
      if (const auto tiles = inference::tiles_of(in.bounds(), tile, tile_overlap); !tiles) {
        output.size_check = tiles.error();
      }
    }
    return output;
  }

  PlannedProcessor plan(const Layout& in, const Layout& /*out*/, const Executor& executor) const override {
    return Inferrer::plan_processor(in, executor);
  }
};

const Registration kInferElement(register_element<Infer>);

}  // namespace
}  // namespace hipcv::gst

#include "gst/elements/infer/inferrer.hpp"

#include "common/exec/roi.hpp"
#include "gst/base/detections/details.hpp"
#include "gst/base/detections/selection.hpp"
#include "gst/base/memory/borrow.hpp"
#include "gst/elements/infer/results.hpp"

namespace hipcv::gst {
namespace {

constexpr guint kActiveProviderId = Element::kFirstReadOnlyId + 1;

}  // namespace

class Inferrer::FrameProcessor final : public Processor {
 public:
  FrameProcessor(const Layout& layout, const Executor& executor)
      : layout_(layout), executor_(executor), preprocessor_(executor) {}

  Effect begin(const FrameContext& frame) override {
    owner_ = &static_cast<Inferrer&>(frame.element);
    crops_.clear();
    parents_.clear();
    if (owner_->is_skipping_) return Effect::none;
    const auto& settings = frame.settings.as<InferSettings>();
    if (settings.roi_label.empty()) {
      crops_.push_back({layout_.bounds()});
      return Effect::read_only;
    }
    Regions regions = select_regions(received_detections(*owner_, frame.buffer(), layout_.size()),
                                     settings.roi_label, *owner_);
    cut_to_limit(regions, *owner_, "are not examined");
    for (const Region& region : regions) {
      const Rect area = intersect(with_margin(region.box, settings.margin), layout_.bounds());
      if (area.empty()) continue;
      crops_.push_back(
          {area, settings.align == inference::Align::face ? keypoints_of(region) : std::vector<Keypoint>()});
      parents_.push_back(region.index);
    }
    return crops_.empty() ? Effect::none : Effect::read_only;
  }

  Status run(std::span<const Frame> in, const Frame& out) override {
    if (in[0][0].data != out[0].data) {  // Downstream cannot take the input's strides or memory
      if (!copier_) copier_ = copy_kernel(layout_, executor_);
      HIPCV_TRY(copier_->run(in[0], out));
    }
    if (crops_.empty()) return {};
    const auto is_cancelled = [this] {
      return owner_->was_interrupted_ = owner_->was_interrupted_ || owner_->is_flushing();
    };
    Result<inference::Examination> found =
        examine(*owner_->setup_, preprocessor_, layout_, in[0], crops_, is_cancelled);
    if (owner_->was_interrupted_) return {};
    if (!found) return fail("model=", owner_->setup_->params.model, ": ", found.error().message);
    found_ = std::move(*found);
    return {};
  }

  void end(const FrameContext& frame, GstBuffer* output) override {
    if (crops_.empty() || owner_->was_interrupted_) return;
    attach_results(*owner_->setup_, std::exchange(found_, {}), parents_,
                   {frame.element, output, layout_.size()});
  }

 private:
  Layout layout_;
  Executor executor_;
  inference::Preprocessor preprocessor_;
  SharedKernel copier_;

  // These are for the current frame.
  Inferrer* owner_ = nullptr;
  std::vector<inference::Crop> crops_;
  std::vector<int> parents_;  ///< Each crop's Region::index
  inference::Examination found_;
};

PlannedProcessor Inferrer::plan_processor(const Layout& in, const Executor& executor) {
  return std::unique_ptr<Processor>(std::make_unique<FrameProcessor>(in, executor));
}

GType Inferrer::provider_type() {
  return enum_type("GstHipCvProvider", {{"auto", "The first that works of cuda, migraphx, openvino and cpu"},
                                        {"cpu", "The CPU"},
                                        {"cuda", "An NVIDIA GPU"},
                                        {"tensorrt", "An NVIDIA GPU, with TensorRT"},
                                        {"migraphx", "An AMD GPU"},
                                        {"openvino", "Intel hardware"}});
}

void Inferrer::init_class(GstBaseTransformClass* klass) {
  Filter::init_class(klass);
  register_outputs_meta();
  g_object_class_install_property(
      G_OBJECT_CLASS(klass), kActiveProviderId,
      g_param_spec_enum("active-provider", "active-provider",
                        "The execution provider that is actually in use (auto = no model is loaded yet)",
                        provider_type(), 0,
                        static_cast<GParamFlags>(G_PARAM_READABLE | G_PARAM_STATIC_STRINGS)));
}

void Inferrer::read(guint id, GValue* value) const {
  if (id != kActiveProviderId) return Filter::read(id, value);
  g_value_set_enum(value, static_cast<int>(active_provider_.load()));
}

Result<std::shared_ptr<inference::SharedModel>> Inferrer::model_for(const ModelKey& key) const {
  if (setup_ && key == model_key_) return setup_->model;
  const auto& [path, choice, threads] = key;
  auto model = inference::SharedModel::open(path, choice, threads);
  if (!model) return fail("model=", path, ": ", model.error().message);
  return model;
}

Status Inferrer::prepare(const SharedSettings& next, GstCaps* caps) {
  if (next == set_up_for_) return Filter::prepare(next, caps);
  const auto& settings = next->as<InferSettings>();
  const auto& where = next->as<KernelSettings>();
  const ModelKey key{
      settings.model, {settings.provider, settings.provider_options, where.device_id}, where.threads};
  const auto model = model_for(key);
  HIPCV_TRY(model);
  Result<inference::Setup> setup = inference::Setup::make(
      settings, [&](tensor::Params& steps) { settings.override_preprocessing(steps); }, *model, setup_.get(),
      [&] { return is_running() && is_flushing(); });
  HIPCV_TRY(setup);
  auto owned = std::make_unique<inference::Setup>(std::move(*setup));
  HIPCV_TRY(Filter::prepare(next, caps));
  const bool is_new_model = !setup_ || setup_->model != *model;
  setup_ = std::move(owned);
  set_up_for_ = next;
  model_key_ = key;
  if (is_new_model) report_provider();
  return {};
}

void Inferrer::report_provider() {
  const std::shared_ptr<const inference::Session> session = setup_->model->scheduler().session();
  active_provider_ = session->provider();
  g_object_notify(G_OBJECT(element()), "active-provider");
  if (!session->passed_over().empty()) post_warning(session->passed_over());
  const std::string news =
      fail(GST_ELEMENT_NAME(element()), ": ", setup_->params.model,
           " runs with provider=", name_of(session->provider()), " and decoder=", setup_->decoder->name)
          .message;
  // gst-launch prints only the second text of such a message.
  GST_ELEMENT_INFO(element(), RESOURCE, SETTINGS, ("%s", news.c_str()), ("%s", news.c_str()));
}

void Inferrer::reset() {
  Filter::reset();
  setup_.reset();
  set_up_for_.reset();
  frames_skipped_ = G_MAXINT;
  active_provider_ = inference::Provider::automatic;
}

/// Both a flush and a stop set this flag before they wait for the streaming thread.
bool Inferrer::is_flushing() const {
  const ObjectLock lock(base()->sinkpad);
  return GST_PAD_IS_FLUSHING(base()->sinkpad);
}

bool Inferrer::sink_event(Owned<GstEvent> event) {
  const GstEventType type = GST_EVENT_TYPE(event.get());
  if (type == GST_EVENT_SEGMENT || type == GST_EVENT_CAPS) frames_skipped_ = G_MAXINT;
  return Filter::sink_event(std::move(event));
}

GstFlowReturn Inferrer::generate_output(GstBuffer** output) {
  GstBuffer* input = base()->queued_buf;
  if (input == nullptr || is_empty_gap(input) || plan() == nullptr) return Filter::generate_output(output);
  is_skipping_ = frames_skipped_ < plan()->op()->as<InferSettings>().interval - 1;
  frames_skipped_ = is_skipping_ ? frames_skipped_ + 1 : 0;
  was_interrupted_ = false;
  if (const GstFlowReturn flow = Filter::generate_output(output); flow != GST_FLOW_OK) return flow;
  Owned<GstBuffer> frame(std::exchange(*output, nullptr));
  if (was_interrupted_) return GST_FLOW_FLUSHING;

  // A model that only describes leaves no object out by skipping a frame.
  if (is_skipping_ && setup_->finds_objects()) {
    if (!gst_buffer_is_writable(frame.get())) frame = borrow_frame(frame.get());
    mark_skipped(frame.get());
  }
  *output = frame.release();
  return GST_FLOW_OK;
}

}  // namespace hipcv::gst

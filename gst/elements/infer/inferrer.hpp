// The class behind hipcvinfer. It holds the model, and lets a flush or a stop interrupt a frame.
#pragma once

#include "gst/base/filter.hpp"
#include "kernels/inference/setup.hpp"

namespace hipcv::gst {

struct InferSettings : inference::Params {
  inference::Provider provider = inference::Provider::automatic;
  std::string provider_options;
  int interval = 1;
  double margin = 0;

  /// Changes the parts of a family's preprocessing whose properties have been set.
  virtual void override_preprocessing(tensor::Params& steps) const = 0;

 protected:
  ~InferSettings() = default;
};

class Inferrer final : public Filter {
 public:
  using Filter::Filter;

  static GType provider_type();
  static void init_class(GstBaseTransformClass* klass);
  static PlannedProcessor plan_processor(const Layout& in, const Executor& executor);

 private:
  class FrameProcessor;

  /// What decides which model is shared, and how.
  using ModelKey = std::tuple<std::string, inference::ProviderChoice, int>;

  void read(guint id, GValue* value) const override;
  Status prepare(const SharedSettings& next, GstCaps* caps) override;
  void reset() override;
  bool sink_event(Owned<GstEvent> event) override;
  GstFlowReturn generate_output(GstBuffer** output) override;

  Result<std::shared_ptr<inference::SharedModel>> model_for(const ModelKey& key) const;
  void report_provider();
  bool is_flushing() const;

  std::atomic<inference::Provider> active_provider_ = inference::Provider::automatic;

  // These belong to the streaming thread.
  std::unique_ptr<inference::Setup> setup_;
  SharedSettings set_up_for_;
  ModelKey model_key_;
  int frames_skipped_ = G_MAXINT;  ///< Since the last frame that was examined
  bool is_skipping_ = false;
  bool was_interrupted_ = false;
};

}  // namespace hipcv::gst

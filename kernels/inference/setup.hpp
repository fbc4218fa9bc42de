// Works out how to use a model, from the model itself, its configuration files and the user's settings.
#pragma once

#include "kernels/inference/decoders/decoders.hpp"
#include "kernels/inference/hub_config.hpp"
#include "kernels/inference/runtime/scheduler.hpp"

namespace hipcv::inference {

enum class Align : std::uint8_t { none, face };

/// The user's settings. An empty text or a negative threshold leaves the choice to the model's family.
struct Params {
  std::string model;
  int decoder = 0;  ///< 0 recognises the model, and the others count through all_decoders()
  std::string labels;
  std::string config;
  double threshold = -1;
  double iou_threshold = -1;
  std::string roi_label;
  Align align = Align::none;
  std::string attribute;
  int tile = 0;
  double tile_overlap = 0.2;
  int batch_size = 0;
  double max_wait = 0;  ///< In milliseconds
};

/// Changes what the user has set of a family's preprocessing.
using Overrides = std::function<void(tensor::Params&)>;

struct Setup {
  Params params;
  std::shared_ptr<SharedModel> model;
  HubConfig config;
  Labels given_labels;
  ModelInfo info;
  Size trial_size;  ///< The size of input for which `info` has its outputs' shapes
  const Decoder* decoder = nullptr;
  Profile profile;  ///< It has the user's settings in it

  /// An error starts with the property that it is about. `previous` may be null, and saves reading its files
  /// and making its trial run again.
  static Result<Setup> make(const Params& params, const Overrides& overrides,
                            std::shared_ptr<SharedModel> model, const Setup* previous,
                            const std::function<bool()>& is_cancelled);

  ModelFacts facts(Size input) const;

  /// Returns whether the results are objects of their own. Otherwise they describe a detection or a frame.
  bool finds_objects() const;

  /// A class with no name is called by its number.
  std::string label_of(int class_index) const;
};

}  // namespace hipcv::inference

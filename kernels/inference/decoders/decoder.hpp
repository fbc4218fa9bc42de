// A decoder knows one family of models: how to recognise one, what it takes, and how to read its outputs.
// A new one is a file that defines a Decoder, which decoders.hpp declares and decoders.cpp lists.
#pragma once

#include "common/detections/details.hpp"
#include "kernels/inference/preprocessing.hpp"
#include "kernels/inference/tensors.hpp"

namespace hipcv::inference {

/// One result. A decoder gives positions in the pixels of the model's input.
struct Finding {
  RectF box;
  int class_index = 0;
  std::optional<double> confidence{};
  Details details{};
  std::optional<double> number{};  ///< The value of a model that gives a number and no class
};

struct Findings {
  std::vector<Finding> items{};
  bool had_invalid = false;   ///< Some results were NaN, infinite or far outside, and are left out
  bool had_too_many = false;  ///< The least sure results are left out
};

/// What a model's answer is about.
enum class Task : std::uint8_t {
  detect,    ///< Objects in the picture
  segment,   ///< The pixels of the picture
  describe,  ///< The picture as a whole
  raw,
};

/// What a decoder is told about a model. Only an output's first dimension may be open.
struct ModelFacts {
  const ModelInfo& model;
  Size input;                   ///< The size of input for which the outputs have these shapes
  std::string_view model_type;  ///< From a Hugging Face configuration, or empty
  bool has_classes = false;     ///< The user has given labels, or a name for an attribute
  bool takes_crops = false;
  bool takes_faces = false;  ///< The crops are aligned faces

  const Port& output(int index) const { return model.outputs[index]; }
};

enum class Match : std::uint8_t {
  no,
  possible,  ///< The outputs have shapes that the decoder can read
  likely,    ///< There is also a sign that the model is of this family
};

/// A decoder's account of one model.
struct Profile {
  Task task = Task::detect;
  Preprocessing preprocessing{};
  double threshold = 0;
  double iou_threshold = 1;     ///< With 1 nothing is suppressed
  int classes = 0;              ///< The number of classes, or 0 if the outputs do not show it
  bool has_background = false;  ///< A list of labels may start with one for a class that `classes` leaves out
  std::vector<std::string> labels{};  ///< The names to use if there are no others
};

/// What is needed to read one picture's outputs.
struct DecodeJob {
  const Outputs& outputs;  ///< They are float32
  const ModelFacts& facts;
  double threshold;
  double iou_threshold;
};

struct Decoder {
  const char* name;
  const char* description;
  const char* needs;  ///< The outputs that it reads, for a message
  Match (*match)(const ModelFacts&);
  Profile (*profile)(const ModelFacts&);  ///< This is called only for a model that matches
  /// `job.facts` has the shapes of these very outputs, and matches.
  Findings (*decode)(const DecodeJob& job);
};

}  // namespace hipcv::inference

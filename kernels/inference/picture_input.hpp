// The input of a model that takes pictures.
#pragma once

#include "common/image/frame.hpp"
#include "kernels/inference/tensors.hpp"

namespace hipcv::inference {

struct PictureInput {
  DataType type = DataType::float32;
  bool channels_last = false;
  int channels = 3;
  Size size;      ///< A side is 0 if the model takes any
  int batch = 0;  ///< This is 0 if the model takes any number of pictures

  /// Finds the input. The only other one that a model may have is a `pixel_mask`, as DETR's is.
  static Result<PictureInput> of(const ModelInfo& model);

  std::size_t picture_bytes(Size picture) const {
    return bytes_of(type) * channels * picture.width * picture.height;
  }
};

/// Returns all of a model's inputs, for `count` consecutive pictures.
std::vector<Tensor> inputs_for(const ModelInfo& model, const PictureInput& input, Size size, int count,
                               const std::shared_ptr<const std::byte>& pictures);

}  // namespace hipcv::inference

#include "kernels/inference/picture_input.hpp"

#include <algorithm>

namespace hipcv::inference {
namespace {

constexpr std::int64_t kMaxFixedBatch = 1024;

bool is_pixel_mask(const Port& port) {
  const auto is_small = [](std::int64_t length) { return length <= kMaxFrameSide; };
  return port.name == "pixel_mask" && port.has_rank(3) && port.type == DataType::int64 &&
         std::ranges::all_of(port.shape, is_small);
}

}  // namespace

Result<PictureInput> PictureInput::of(const ModelInfo& model) {
  const auto refusal = [&](const char* need) {
    return fail("the model must take ", need, ", but its inputs are ", describe(model.inputs));
  };
  if (std::ssize(model.inputs) - std::ranges::count_if(model.inputs, is_pixel_mask) != 1) {
    return refusal("one input, of pictures");
  }
  const Port& port = *std::ranges::find_if_not(model.inputs, is_pixel_mask);
  if (!port.has_rank(4)) {
    return refusal("pictures as [batch,channels,height,width] or [batch,height,width,channels]");
  }
  if (port.type > DataType::int8 && port.type != DataType::float16) {
    return refusal("pictures of float32, float16, uint8 or int8");
  }

  const Shape& shape = port.shape;
  const auto is_channels = [](std::int64_t length) { return length == 1 || length == 3; };
  const bool is_last = !is_channels(shape[1]) && is_channels(shape[3]);
  const std::int64_t channels = shape[is_last ? 3 : 1];
  const std::int64_t height = shape[is_last ? 1 : 2];
  const std::int64_t width = shape[is_last ? 2 : 3];
  if (channels >= 0 && !is_channels(channels)) return refusal("pictures of 1 or 3 channels");
  if (std::max(width, height) > kMaxFrameSide || shape[0] > kMaxFixedBatch) {
    return refusal("at most 1024 pictures, of at most 16384x16384");
  }
  const auto fixed = [](std::int64_t length) { return static_cast<int>(std::max<std::int64_t>(length, 0)); };
  return PictureInput{
      port.type, is_last, channels == 1 ? 1 : 3, {fixed(width), fixed(height)}, fixed(shape[0])};
}

std::vector<Tensor> inputs_for(const ModelInfo& model, const PictureInput& input, Size size, int count,
                               const std::shared_ptr<const std::byte>& pictures) {
  std::vector<Tensor> inputs;
  for (const Port& port : model.inputs) {
    Tensor& tensor = inputs.emplace_back(Tensor{port, pictures});
    if (!is_pixel_mask(port)) {
      tensor.shape = input.channels_last ? Shape{count, size.height, size.width, input.channels}
                                         : Shape{count, input.channels, size.height, size.width};
      continue;
    }
    // A mask of ones says that no pixel is padding.
    tensor.shape = {count, port.shape[1] > 0 ? port.shape[1] : size.height,
                    port.shape[2] > 0 ? port.shape[2] : size.width};
    const auto ones = std::make_shared<const std::vector<std::int64_t>>(tensor.count(), 1);
    tensor.data = {ones, reinterpret_cast<const std::byte*>(ones->data())};
  }
  return inputs;
}

}  // namespace hipcv::inference

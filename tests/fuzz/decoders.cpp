// Makes a model's outputs from a fuzzer's bytes, and has every decoder that suits them read them.
#include "tests/fuzz/decoders.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <cstdlib>

#include "kernels/inference/decoders/decoders.hpp"

namespace hipcv::inference {
namespace {

/// Gives the input's bytes, over and over.
class ByteSource {
 public:
  explicit ByteSource(std::string_view bytes) : bytes_(bytes) {}

  std::uint8_t byte() { return bytes_[next_++ % bytes_.size()]; }

  template <class List>
  auto one_of(const List& list) {
    return list[byte() % list.size()];
  }

  float number() {
    constexpr std::array kOdd{NAN, HUGE_VALF, -HUGE_VALF, 3e38F, -3e38F, 1e-40F, 90.0F, -1.0F};
    const int chosen = byte();
    return chosen < 8 ? kOdd[chosen] : static_cast<float>(chosen % 16) / (chosen < 128 ? 16.0F : 1.0F);
  }

 private:
  std::string_view bytes_;
  std::size_t next_ = 0;
};

/// Returns a family's outputs, for an input of 32x32.
std::vector<Port> usual_ports(int family) {
  const auto port = [](const std::string& name, const Shape& shape) {
    return Port{name, DataType::float32, shape};
  };
  std::vector<Port> yunet;
  for (const int stride : {8, 16, 32}) {
    for (const auto& [kind, values] : {std::pair{"cls_", 1}, {"obj_", 1}, {"bbox_", 4}, {"kps_", 10}}) {
      yunet.push_back(port(kind + std::to_string(stride), {1, 1024 / stride / stride, values}));
    }
  }
  const std::vector<std::vector<Port>> families{
      yunet,
      {port("output0", {1, 11, 21})},
      {port("output0", {1, 21, 8})},
      {port("output0", {1, 9, 8}), port("output1", {1, 2, 8, 8})},
      {port("scores", {1, 7, 3}), port("boxes", {1, 7, 4})},
      {port("detection_boxes", {1, 7, 4}), port("detection_scores", {1, 7}),
       port("detection_classes", {1, 7}), port("num_detections", {1})},
      {port("logits", {1, 7, 3}), port("pred_boxes", {1, 7, 4})},
      {port("logits", {1, 5})},
      {port("mask", {1, 3, 4, 5})}};
  return families[family % families.size()];
}

}  // namespace

void try_decoders(std::string_view bytes) {
  if (bytes.empty()) return;
  ByteSource source(bytes);
  ModelInfo info{{}, usual_ports(source.byte())};
  for (int changes = source.byte() % 4; changes > 0; --changes) {
    Shape& shape = info.outputs[source.byte() % info.outputs.size()].shape;
    if (source.byte() % 4 == 0) shape.resize(source.byte() % 6, 1);
    if (!shape.empty()) shape[source.byte() % shape.size()] = source.byte() % 13;
  }
  if (const char* key = source.one_of(std::array{"", "kpt_shape", "names", "imgsz", "stride"});
      *key != '\0') {
    info.metadata[key] = bytes.substr(bytes.size() - std::min<std::size_t>(bytes.size(), 6));
  }
  const ModelFacts facts{info, {32, 32}, source.one_of(std::array{"", "rt_detr"})};
  Outputs outputs;
  for (const Port& port : info.outputs) {
    std::vector<float> values(port.count());
    for (float& value : values) value = source.number();
    outputs.push_back(make_tensor(port.name, port.shape, values));
  }

  for (const Decoder* decoder : all_decoders()) {
    if (!choose_decoder(decoder, facts)) continue;
    const Profile profile = decoder->profile(facts);
    if (profile.preprocessing.input_size({0, 0, 100, 70}).height < 1) std::abort();
    const Result<Findings> findings =
        decode(*decoder, outputs, facts, profile.threshold, profile.iou_threshold);
    for (const Finding& found : findings->items) {
      const std::optional<Mask>& mask = found.details.mask;
      const bool is_sound =
          !found.box.empty() && std::isfinite(found.box.right() + found.box.bottom()) &&
          std::isfinite(found.confidence.value_or(0)) && found.class_index >= 0 &&
          (profile.classes == 0 || found.class_index < profile.classes) &&
          (!mask || std::ssize(mask->coverage) == std::ptrdiff_t{mask->size.width} * mask->size.height);
      if (!is_sound) std::abort();
    }
  }
}

}  // namespace hipcv::inference

// gst-launch-1.0 videotestsrc ! hipcvbatch name=b width=160 height=120 type=uint8 layout=nhwc ! fakesink
// videotestsrc num-buffers=1 ! b.
#include "gst/elements/tensor/batcher.hpp"
#include "gst/elements/tensor/tensor_properties.hpp"

namespace hipcv::gst {
namespace {

struct Batch final : BatchOperator {
  static constexpr About kAbout{
      "hipcvbatch", "GstHipCvBatch", "Streams to one tensor", "Filter/Converter/Muxer/Video",
      "Converts, resizes and normalises a frame of each stream into one batched tensor"};

  static Properties properties() { return tensor_properties(); }
};

const Registration kBatchElement(register_element<Batch>);

}  // namespace
}  // namespace hipcv::gst

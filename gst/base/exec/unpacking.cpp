#include "gst/base/exec/unpacking.hpp"

#include <map>

#include "common/exec/storage.hpp"
#include "kernels/color/repack/repack.hpp"

namespace hipcv::gst {
namespace {

class UnpackingProcessor final : public Processor {
 public:
  /// The kernel is null for a planewise format.
  struct Side {
    SharedKernel kernel;
    Frame unpacked_shape;
  };

  UnpackingProcessor(std::unique_ptr<Processor> inner, std::vector<Side> inputs, Side output,
                     const Executor& executor)
      : inner_(std::move(inner)),
        inputs_(std::move(inputs)),
        output_(std::move(output)),
        executor_(executor) {}

  Effect begin(const FrameContext& frame) override {
    pads_.assign(frame.inputs.begin(), frame.inputs.end());
    effect_ = inner_->begin(frame);
    return effect_;
  }

  Status run(std::span<const Frame> in, const Frame& out) override {
    frames_.assign(in.begin(), in.end());
    for (std::size_t i = 0; i < in.size(); ++i) HIPCV_TRY(unpack(i));
    if (!output_.kernel) return inner_->run(frames_, out);
    const bool is_in_place = in[0][0].data == out[0].data;
    const Result<Frame> result =
        is_in_place ? frames_[0] : result_.frame_like(output_.unpacked_shape, executor_);
    HIPCV_TRY(result);
    HIPCV_TRY(inner_->run(frames_, *result));
    return is_in_place && effect_ == Effect::read_only ? Status() : output_.kernel->run(*result, out);
  }

  void end(const FrameContext& frame, GstBuffer* output) override { inner_->end(frame, output); }
  bool may_have_stages() const override { return inner_->may_have_stages(); }

 private:
  struct Unpacked {
    FrameBuffer buffer;
    std::uint64_t serial = 0;
  };

  StageList make_stages() const override {
    const StageList* inner = inner_->stages(false);
    if (inner == nullptr) return {};
    StageList all;
    for (const StageList& part : {inputs_[0].kernel ? inputs_[0].kernel->stages() : StageList(), *inner,
                                  output_.kernel ? output_.kernel->stages() : StageList()}) {
      all.insert(all.end(), part.begin(), part.end());
    }
    return all;
  }

  /// Replaces an input with its unpacked copy. A frame that is used again is unpacked only once.
  Status unpack(std::size_t index) {
    const Side& side = inputs_[std::min(index, inputs_.size() - 1)];
    const PadBuffer& pad = pads_[index];
    if (!side.kernel || pad.buffer == nullptr) return {};
    Unpacked& copy = unpacked_[pad.pad_index];
    const Result<Frame> frame = copy.buffer.frame_like(side.unpacked_shape, executor_);
    HIPCV_TRY(frame);
    if (pad.serial == 0 || pad.serial != copy.serial) HIPCV_TRY(side.kernel->run(frames_[index], *frame));
    copy.serial = pad.serial;
    frames_[index] = *frame;
    return {};
  }

  std::unique_ptr<Processor> inner_;
  std::vector<Side> inputs_;
  Side output_;
  Executor executor_;
  std::map<int, Unpacked> unpacked_;  ///< The key is PadBuffer::pad_index.
  FrameBuffer result_;

  // These describe the current frame.
  std::vector<PadBuffer> pads_;
  std::vector<Frame> frames_;
  Effect effect_ = Effect::new_frame;
};

}  // namespace

PlannedProcessor with_unpacking(PlannedProcessor planned, std::span<const Layout> in, const Layout& out,
                                const Executor& executor) {
  const auto is_planewise = [](const Layout& layout) { return layout.info().is_planewise(); };
  if (!planned || (std::ranges::all_of(in, is_planewise) && is_planewise(out))) return planned;
  std::vector<UnpackingProcessor::Side> inputs;
  for (const Layout& layout : in) {
    const Planned kernel = is_planewise(layout) ? nullptr : repack::plan_unpack(layout, executor);
    HIPCV_TRY(kernel);
    inputs.push_back({*kernel, unpacked(layout).shape()});
  }
  const Planned packer = is_planewise(out) ? nullptr : repack::plan_pack(out, executor);
  HIPCV_TRY(packer);
  return std::unique_ptr<Processor>(std::make_unique<UnpackingProcessor>(
      std::move(*planned), std::move(inputs), UnpackingProcessor::Side{*packer, unpacked(out).shape()},
      executor));
}

}  // namespace hipcv::gst

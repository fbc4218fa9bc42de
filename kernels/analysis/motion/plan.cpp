#include "common/exec/storage.hpp"
#include "kernels/analysis/motion/areas.hpp"
#include "kernels/analysis/motion/recipe.hpp"
#include "kernels/geometry/resize/resize.hpp"

namespace hipcv::motion {
namespace {

/// When more of the cells than this move, the scene has changed, and the old background is of no use.
constexpr double kNewScene = 2.0 / 3;

/// A young background gives way sooner, since it may show objects that have since left: when a sample has
/// been steady for half of all the frames so far, but not before this many.
constexpr int kLeastPatience = 10;

class BackgroundDetector final : public Detector {
 public:
  BackgroundDetector(Size frame, const Executor& executor)
      : frame_(frame),
        size_(working_size(frame)),
        stride_(round_up(size_.width, MovingSamples::kWordBits)),
        samples_(static_cast<std::size_t>(stride_) * size_.height),
        executor_(executor) {}

  Status prepare(Layout layout) {
    // The fields are averaged together, and neither alpha nor the kind of light matters to a difference.
    layout.interlaced = false;
    Executor plain = executor_;
    plain.weighs_by_alpha = false;
    const Layout gray{
        .width = size_.width, .height = size_.height, .matrix = layout.matrix, .light = layout.light};
    const Planned shrink =
        resize::plan({.interpolation = resample::Interpolation::area}, layout, gray, plain);
    HIPCV_TRY(shrink);
    shrink_ = *shrink;

    const auto obtain = [&](gpu::Memory& memory, std::size_t bytes) -> Status {
      Result<gpu::Memory> found = allocate(bytes, executor_);
      HIPCV_TRY(found);
      memory = std::move(*found);
      return clear(memory.get(), bytes, executor_);
    };
    for (gpu::Memory& copy : copies_) HIPCV_TRY(obtain(copy, samples_));
    HIPCV_TRY(obtain(model_, 3 * samples_ * sizeof(float)));
    HIPCV_TRY(obtain(moving_, samples_ / 8));
    HIPCV_TRY(obtain(lighting_, sizeof(Lighting)));
    if (executor_.stream == nullptr) return {};
    Result<gpu::Memory> pinned = executor_.stream->device().allocate_pinned(samples_ / 8);
    HIPCV_TRY(pinned);
    downloaded_ = std::move(*pinned);
    return {};
  }

  Result<std::vector<RectF>> detect(const Frame& frame, const Params& params) override {
    const int seen = std::exchange(frames_seen_, 0);  // A failure leaves the model half made.
    std::swap(copies_[0], copies_[1]);
    HIPCV_TRY(
        shrink_->run(frame, {View{copies_[0].get(), size_.height, size_.width, 1, SampleType::u8, stride_}}));
    HIPCV_TRY(update(step_for(params, seen)));

    const Point scale{1.0 * frame_.width / size_.width, 1.0 * frame_.height / size_.height};
    std::vector<RectF> boxes;
    for (const auto& [box, samples] : finder_.find(moving_samples())) {
      if (samples * scale.x * scale.y < params.min_area) continue;
      boxes.push_back({box.x * scale.x, box.y * scale.y, box.width * scale.x, box.height * scale.y});
    }
    // A background that is very young stays, or it would never learn a camera's noise.
    if (finder_.share_of_cells() <= kNewScene || seen < kLeastPatience) {
      frames_seen_ = std::min(seen + 1, 2 * kMaxHistory);
    } else {
      HIPCV_TRY(learn_new_scene(params));
    }
    return boxes;
  }

  MovingSamples moving_samples() const override {
    const auto* words = reinterpret_cast<const std::uint16_t*>((downloaded_ ? downloaded_ : moving_).get());
    return {size_, {words, samples_ / MovingSamples::kWordBits}};
  }

  void restart() override { frames_seen_ = 0; }

 private:
  Step step_for(const Params& params, int seen) const {
    auto* model = reinterpret_cast<float*>(model_.get());
    return {.size = size_,
            .stride = stride_,
            .frame = copies_[0].get(),
            .last_frame = copies_[1].get(),
            .mean = model,
            .deviation = model + samples_,
            .age = model + 2 * samples_,
            .moving = reinterpret_cast<std::uint16_t*>(moving_.get()),
            .lighting = reinterpret_cast<Lighting*>(lighting_.get()),
            .is_first = seen == 0,
            .threshold = static_cast<float>(params.threshold),
            .rate = 1.0F / static_cast<float>(std::min(seen + 1, params.history)),
            .patience = static_cast<float>(std::min(params.history, std::max(seen / 2, kLeastPatience)))};
  }

  Status update(const Step& step) const {
    if (executor_.stream == nullptr) {
      host_step[executor_.target](step);
      return {};
    }
    HIPCV_TRY(device_step(step, *executor_.stream));
    HIPCV_TRY(executor_.stream->download(downloaded_.get(), moving_.get(), samples_ / 8));
    return executor_.stream->finish();
  }

  /// Makes the current frame the background.
  Status learn_new_scene(const Params& params) {
    HIPCV_TRY(update(step_for(params, 0)));
    frames_seen_ = 1;
    return {};
  }

  Size frame_;
  Size size_;
  int stride_;
  std::size_t samples_;
  Executor executor_;
  SharedKernel shrink_;
  std::array<gpu::Memory, 2> copies_;  ///< The grey copies of this frame and the last
  gpu::Memory model_;
  gpu::Memory moving_;
  gpu::Memory lighting_;
  gpu::Memory downloaded_;  ///< A copy of `moving_` on the host, or null if that is there already
  AreaFinder finder_;
  int frames_seen_ = 0;
};

}  // namespace

Size working_size(Size frame) {
  constexpr int kMostSamples = 480 * 270;
  Size size = frame;
  for (int factor = 2; size.width * size.height > kMostSamples; ++factor) {
    size = {divide_up(frame.width, factor), divide_up(frame.height, factor)};
  }
  return size;
}

Result<std::unique_ptr<Detector>> plan(const Layout& layout, const Executor& executor) {
  auto detector = std::make_unique<BackgroundDetector>(layout.size(), executor);
  HIPCV_TRY(detector->prepare(layout));
  return std::unique_ptr<Detector>(std::move(detector));
}

}  // namespace hipcv::motion

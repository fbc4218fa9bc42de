// Launches the kernel in tile.hpp, once for each pass.
#include <memory>
#include <vector>

#include "kernels/geometry/resample/bilinear.hpp"
#include "kernels/geometry/resample/tiled_pass.hpp"

namespace hipcv::resample {
namespace {

template <class Value>
class PassLauncher {
 public:
  PassLauncher(const Recipe& recipe, const Pass& pass) : pass_(recipe, pass), shape_(pass_.shape()) {
    kernel_ = recipe.in.sample_type() == SampleType::u8 ? choose_kernel<std::uint8_t>(pass.slots)
                                                        : choose_kernel<std::uint16_t>(pass.slots);
  }

  Status prepare(gpu::Stream& stream) {
    if (spills()) {
      const std::size_t tile_bytes = std::exchange(shape_.shared_bytes, 0);
      auto memory = stream.allocate(tile_bytes * divide_up(shape_.items.width, shape_.tile.width) *
                                    divide_up(shape_.items.height, shape_.tile.height));
      HIPCV_TRY(memory);
      spilled_tiles_ = std::move(*memory);
    }
    return tables_.fill(stream, [&] { pass_.add_tables(tables_); });
  }

  Status launch(const Frame& in, const Frame& out, gpu::Stream& stream) const {
    tile::Arguments<Value> arguments = pass_.arguments_for(in, out);
    arguments.spilled_tiles = reinterpret_cast<Value*>(spilled_tiles_.get());
    return gpu::launch(stream, kernel_, shape_, arguments);
  }

 private:
  using Function = void (*)(tile::Arguments<Value>);

  bool spills() const { return pass_.shape().shared_bytes > gpu::kMaxSharedBytes; }

  template <class Sample>
  Function choose_kernel(int slots) const {
    if constexpr (std::is_same_v<Value, std::int16_t>) {
      if (!spills() && slots == 1) return tile::resample<Value, Sample, 1, false>;
      if (!spills() && slots == 2) return tile::resample<Value, Sample, 2, false>;
      if (!spills() && slots == 3) return tile::resample<Value, Sample, 3, false>;
    }
    return tile::resample<Value, Sample, kMaxComponents, true>;
  }

  TiledPass<Value> pass_;
  gpu::Launch shape_;
  gpu::TableSet tables_;
  gpu::Memory spilled_tiles_;
  Function kernel_ = nullptr;
};

template <class Value>
class Resampler final : public Kernel {
 public:
  explicit Resampler(gpu::Stream& stream) : stream_(stream) {}

  static Planned make(const Recipe& recipe, gpu::Stream& stream) {
    auto kernel = std::make_unique<Resampler>(stream);
    for (const Pass& pass : recipe.passes) {
      HIPCV_TRY(kernel->passes_.emplace_back(recipe, pass).prepare(stream));
    }
    return kernel;
  }

  Status run(const Frame& in, const Frame& out) const override {
    for (const PassLauncher<Value>& pass : passes_) HIPCV_TRY(pass.launch(in, out, stream_));
    return {};
  }

 private:
  gpu::Stream& stream_;
  std::vector<PassLauncher<Value>> passes_;
};

}  // namespace

Planned device_kernel(const Recipe& recipe, gpu::Stream& stream) {
  if (is_bilinear(recipe)) return bilinear_kernel(recipe, stream);
  return recipe.uses_floats ? Resampler<float>::make(recipe, stream)
                            : Resampler<std::int16_t>::make(recipe, stream);
}

}  // namespace hipcv::resample

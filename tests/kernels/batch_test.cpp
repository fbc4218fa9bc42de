#include "common/exec/storage.hpp"
#include "kernels/geometry/tensor/tensor.hpp"
#include "tests/reference/geometry/resample.hpp"
#include "tests/support/filter_cases.hpp"

namespace hipcv::resample {
namespace {

using namespace support;
using reference::Picture;

/// Runs a batch with some cutouts and then with others, and shows one of its slots.
Status show_slot(const std::vector<Cutout>& cutouts, int slot, std::span<const Frame> in, const Layout& one,
                 const Frame& out, const Executor& executor) {
  Layout all = one;
  all.batch = static_cast<int>(cutouts.size()) + 1;
  const Result<gpu::Memory> memory = allocate(dense_bytes(all), executor);
  HIPCV_TRY(memory);
  const std::unique_ptr<Batch> batch = plan_batch(all, executor);
  std::vector<Cutout> earlier(cutouts.rbegin(), cutouts.rend());
  earlier.push_back(cutouts[0]);
  for (const std::vector<Cutout>& some : {earlier, cutouts}) {
    HIPCV_TRY(batch->run(in, dense_frame(all, memory->get()), some));
  }
  return copy_kernel(one, executor)->run(dense_frame(one, memory->get() + slot * dense_bytes(one)), out);
}

Picture window_of(const Picture& picture, const Rect& window) {
  Picture part(picture.size(), {window.width, window.height});
  for (std::size_t c = 0; c < picture.size(); ++c) {
    for (int i = 0; i < window.width * window.height; ++i) {
      part[c].values[i] = picture[c].at(window.x + i % window.width, window.y + i / window.width);
    }
  }
  return part;
}

/// What a tensor would be of a frame that had only the window, with chroma for every pixel.
Picture expected_slot(const Cutout& cutout, const Picture& picture, const Layout& out,
                      const tensor::Params& params) {
  reference::Video full = video_of(cutout.in);
  full.format = full.format_at_444();
  const bool is_linear = params.chroma_interpolation == convert::ChromaInterpolation::linear;
  const Picture part =
      window_of(reference::convert(video_of(cutout.in), full, picture, is_linear), cutout.params.window);
  full.width = part[0].width;
  full.height = part[0].height;
  const Rect& place = cutout.params.placement;
  return reference::resize(full, video_of(out), part,
                           {"linear", params.antialias, place.x, place.y, place.width, place.height});
}

TEST(Batch, EachSlotIsItsWindowOfItsFrameAndTheRestAreZero) {
  for_each_trial(1, tested(tensor::kFormats), 4, [](const Trial& trial) {
    Random& random = trial.random;
    tensor::Params params;
    params.width = random.between(1, 150);
    params.height = random.between(1, 9);
    params.scale = 1;
    params.layout = static_cast<tensor::Axes>(trial.round % 2);
    params.antialias = random.coin();
    params.fit = static_cast<resize::Fit>(random.between(0, 3));
    params.resize_to = random.between(0, 12);
    params.chroma_interpolation = static_cast<convert::ChromaInterpolation>(random.between(0, 1));
    const Layout out = tensor::output_layout(params, {});
    const Format format = random.one_of(tested(tensor::kFormats));
    const Layout other = random_layout(random, format, random_size(random));
    const std::array pictures{trial.input, random.picture(video_of(other))};

    std::vector<Cutout> cutouts;
    for (const int input : {0, 1, 0}) {
      const Layout& in = input == 0 ? trial.layout : other;
      const int x = random.between(0, in.width - 1);
      const int y = random.between(0, in.height - 1);
      cutouts.push_back(tensor::cutout(
          params, input, in, {x, y, random.between(1, in.width - x), random.between(1, in.height - y)}, out));
    }
    const int slot = trial.round;
    OtherInputs others{{{other, pictures[1]}}};
    const auto planner = [&](const Executor& on) {
      return kernel_from([&, on](const Frame& from, const Frame& to) {
        return show_slot(cutouts, slot, std::array{from, others.frames[0]}, out, to, on);
      });
    };
    const Picture actual = run_everywhere({trial.layout, out, planner, false, &others}, trial.input);
    if (slot == std::ssize(cutouts)) {
      EXPECT_TRUE(is_within(0, actual, video_of(out).filled(0)));
    } else {
      EXPECT_TRUE(
          is_within(0.25, actual, expected_slot(cutouts[slot], pictures[cutouts[slot].input], out, params)));
    }
  });
}

}  // namespace
}  // namespace hipcv::resample

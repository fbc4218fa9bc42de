// Our kernels on frames that are already on the device, beside NPP where the build has it.
#include <cstring>
#include <iostream>

#include "kernels/color/convert/convert.hpp"
#include "kernels/geometry/flip/flip.hpp"
#include "kernels/geometry/tensor/tensor.hpp"
#include "kernels/geometry/window/window.hpp"
#include "tests/bench/gpu/gpu_rows.hpp"
#include "tests/bench/race.hpp"

namespace bench {
namespace {

using namespace hipcv;
using Bytes = std::vector<std::uint8_t>;
/// Runs take these in rotation, so that the cache does not hold the input.
constexpr int kBuffers = 8;
constexpr int kRunsInATurn = 160;

Bytes on_host(const Planner& plan, const Layout& in, Bytes input, const Layout& out, Bytes output = {}) {
  output.resize(dense_bytes(out));
  require(require(plan(in, out, {}))->run(dense_frame(in, input.data()), dense_frame(out, output.data())));
  return output;
}

Planner resizing(resample::Interpolation interpolation, bool antialias = false) {
  return std::bind_front(resize::plan, resize::Params{interpolation, antialias});
}

Levels levels_of(const Bytes& bytes, SampleType type) {
  if (type == SampleType::u8) return {bytes.begin(), bytes.end()};
  Levels levels(bytes.size() / sizeof(float));
  std::memcpy(levels.data(), bytes.data(), bytes.size());
  for (float& level : levels) level *= 255;
  return levels;
}

class Rotation {
 public:
  Rotation(gpu::Stream& stream, const Layout& in, const Bytes& input, const Layout& out)
      : stream_(stream), in_(in), out_(out) {
    const std::size_t room = 2 * std::max(dense_bytes(in), dense_bytes(out));  // The copy uses them too
    for (int i = 0; i < kBuffers; ++i) {
      inputs_[i] = require(stream.device().allocate(room));
      outputs_[i] = require(stream.device().allocate(room));
      require(stream.upload(inputs_[i].get(), input.data(), input.size()));
    }
  }

  void run(const DeviceWork& work) {
    last_ = (last_ + 1) % kBuffers;
    work(dense_frame(in_, inputs_[last_].get()), dense_frame(out_, outputs_[last_].get()));
  }

  /// What the work makes of an output that starts as `before`.
  Bytes output_of(const DeviceWork& work, const Bytes& before) {
    if (!before.empty()) {
      require(stream_.upload(outputs_[(last_ + 1) % kBuffers].get(), before.data(), before.size()));
    }
    run(work);
    Bytes bytes(dense_bytes(out_));
    require(stream_.download(bytes.data(), outputs_[last_].get(), bytes.size()));
    require(stream_.finish());
    return bytes;
  }

 private:
  gpu::Stream& stream_;
  Layout in_;
  Layout out_;
  std::array<gpu::Memory, kBuffers> inputs_;
  std::array<gpu::Memory, kBuffers> outputs_;
  int last_ = 0;
};

Race prepare(const Work& work, const Bytes& footage, gpu::Stream& stream) {
  const Layout full_hd = layout_of(Format::nv12, kFootageWidth, kFootageHeight);
  const Bytes input = on_host(resizing(resample::Interpolation::cubic), full_hd, footage, work.in);
  const auto buffers = std::make_shared<Rotation>(stream, work.in, input, work.out);
  const Bytes black = work.out.tensor_type || !work.out.info().is_planewise()
                          ? Bytes()
                          : on_host(std::bind_front(window::plan, window::Params{{}, kMaxFrameSide}),
                                    work.out, Bytes(dense_bytes(work.out)), work.out);
  const auto runner = [&](const char* name, const DeviceWork& queue) {
    return Runner{
        name, [=] { buffers->run(queue); },
        [=, type = work.out.sample_type()] { return levels_of(buffers->output_of(queue, black), type); }};
  };
  const SharedKernel kernel = require(work.plan(work.in, work.out, {.stream = &stream}));
  const std::size_t copied =
      (work.inputs * dense_bytes(work.reads_part ? work.out : work.in) + dense_bytes(work.out)) / 2;
  const DeviceWork ours = [=](const Frame& in, const Frame& out) { require(kernel->run(in, out)); };
  Race race{runner("ours", ours), {}, runner("copy", [=, &stream](const Frame& in, const Frame& out) {
              require(stream.copy(out[0].data, in[0].data, copied));
            })};
  race.ours.input = [=, type = work.in.sample_type()] { return levels_of(input, type); };
  for (const Peer& peer : {work.peer, work.second_peer}) {
    if (peer) race.peers.push_back(runner(work.peer_name, peer(work.in, work.out, stream)));
  }

  if (buffers->output_of(ours, black) != on_host(work.plan, work.in, input, work.out, black)) {
    throw std::runtime_error("the GPU's bytes are not the host's");
  }
  return race;
}

std::vector<GpuRow> basic_gpu_rows() {
  const auto qhd = [](Format format) { return layout_of(format, 2560, 1440); };
  const Planner converting = std::bind_front(convert::plan, convert::Params{});
  tensor::Params letterbox;
  letterbox.fit = resize::Fit::letterbox;
  letterbox.width = letterbox.height = 640;

  using enum Format;
  using enum resample::Interpolation;
  using Npp = NppOperation;
  return {
      {"NV12 to a 640×640 letterboxed float tensor",
       4,
       {std::bind_front(tensor::plan, letterbox), uhd(nv12), tensor::output_layout(letterbox, {}),
        npp(npp_work, Npp::letterboxed_tensor)}},
      {"Convert NV12 to RGB", 3, {converting, uhd(nv12), uhd(rgb), npp(npp_work, Npp::convert)}},
      {"Convert BGRA to I420", 1, {converting, uhd(bgra), uhd(i420), npp(npp_work, Npp::convert)}},
      {"Linear resize to 1440p, RGB",
       1.3,
       {resizing(linear), uhd(rgb), qhd(rgb), npp(npp_work, Npp::linear)}},
      {"Linear resize to 1440p, I420",
       1,
       {resizing(linear), uhd(i420), qhd(i420), npp(npp_work, Npp::linear)}},
      {"Linear resize to 1440p, NV12", 0, {resizing(linear), uhd(nv12), qhd(nv12), {}}},
      {"Linear resize from 1080p, RGB",
       1,
       {resizing(linear), layout_of(rgb, 1920, 1080), uhd(rgb), npp(npp_work, Npp::linear)}},
      {"Cubic resize to 1440p, RGB", 1, {resizing(cubic), uhd(rgb), qhd(rgb), npp(npp_work, Npp::cubic)}},
      {"Lanczos resize to 1440p, RGB",
       1,
       {resizing(lanczos, true), uhd(rgb), qhd(rgb), npp(npp_work, Npp::lanczos)}},
      {"Area resize to 224×224, RGB",
       1,
       {resizing(area), uhd(rgb), layout_of(rgb, 224, 224), npp(npp_work, Npp::area)}},
      {"Mirror, RGB",
       1.5,
       {std::bind_front(flip::plan, flip::Params{.reverses_columns = true}), uhd(rgb), uhd(rgb),
        npp(npp_work, Npp::mirror)}},
      {"Transpose, BGRA",
       1,
       {std::bind_front(flip::plan, flip::Params{.transposes = true}), uhd(bgra), layout_of(bgra, 2160, 3840),
        npp(npp_work, Npp::transpose)}},
  };
}

bool run(Report& report) {
  const Result<gpu::Device*> device = gpu::open_device(0);
  if (!device) {
    std::cout << "GPU: not measured: " << device.error().message << '\n';
    return true;
  }
  const std::unique_ptr<gpu::Stream> stream = require((*device)->make_stream());
  const Bytes footage = report.footage();
  report.open("gpu", (*device)->name());
  const std::array families{
      std::pair{"Chains", &chain_gpu_rows},
      std::pair{"Convert, resize, flip and tensor", &basic_gpu_rows},
      std::pair{"Transcoding", &transcoding_gpu_rows},
      std::pair{"Geometry", &geometry_gpu_rows},
      std::pair{"Filters and tone", &filter_gpu_rows},
      std::pair{"Analytics and several inputs", &analytics_gpu_rows},
      std::pair{"Drawing", &drawing_gpu_rows},
      std::pair{"Motion", &motion_gpu_rows},
  };
  Standing standing;
  for (const auto& [title, family] : families) {
    std::vector<Row> rows;
    for (const GpuRow& row : family()) {
      rows.push_back({row.name, {row.work.peer ? row.target : 0}, [row, &footage, &stream] {
                        return prepare(row.work, footage, *stream);
                      }});
    }
    report.begin(title);
    run_rows(rows, {kRunsInATurn, [&] { require(stream->finish()); }}, report, standing);
  }
  return standing.all_agree;
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) { return bench::run_program(argc, argv, bench::run); }

// Our kernels on frames that are already on the device, beside NPP where the build has it.
#include <cmath>
#include <cstring>
#include <iostream>
#include <numbers>
#include <variant>

#include "kernels/convert/convert.hpp"
#include "kernels/flip/flip.hpp"
#include "kernels/remap/lens.hpp"
#include "kernels/tensor/tensor.hpp"
#include "kernels/window/window.hpp"
#include "tests/bench/device_frames.hpp"
#include "tests/bench/race.hpp"

namespace bench {
namespace {

using namespace hipcv;
using Bytes = std::vector<std::uint8_t>;
using Planner = std::function<Planned(const Layout& in, const Layout& out, const Executor& executor)>;

/// Runs take these in rotation, so that the cache does not hold the input.
constexpr int kBuffers = 8;
constexpr int kRunsInATurn = 160;

Layout layout_of(Format format, int width, int height) {
  if (describe(format).family != Family::yuv) return {format, width, height};
  return {format, width, height, kBt709, Range::limited};
}

Bytes on_host(const Planner& plan, const Layout& in, Bytes input, const Layout& out) {
  Bytes output(dense_bytes(out));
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
    const std::size_t room = std::max(dense_bytes(in), dense_bytes(out));  // The copy uses them too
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

struct Work {
  Planner plan;
  Layout in;
  Layout out;
  std::variant<std::monostate, NppOperation, NppGeometry> peer;
  bool reads_part = false;  ///< Only as much as it writes
};

/// NPP has nothing for NV12's chroma.
Work with_npp(const Planner& plan, const Layout& in, const Layout& out, const NppGeometry& peer) {
  Work work{plan, in, out, peer, out.width < in.width};
  if (in.format == Format::nv12) work.peer = {};
  return work;
}

Work windowing(const Layout& in, const Rect& area, Border border = {}) {
  return with_npp(std::bind_front(window::plan, window::Params{{border}, area.x, area.y}), in,
                  layout_of(in.format, area.width, area.height),
                  {NppGeometry::Kind::window, {{border}}, Matrix3::shift(area.x, area.y)});
}

Work warping(const Layout& layout, const Matrix3& to_source,
             warp::Interpolation filter = warp::Interpolation::linear) {
  const auto plan = [=](const Layout& in, const Layout& out, const Executor& executor) {
    return warp::plan({{}, filter}, to_source, in, out, executor);
  };
  return with_npp(plan, layout, layout, {NppGeometry::Kind::matrix, {{}, filter}, to_source});
}

Work correcting_a_lens(const Layout& layout) {
  const remap::Calibration lens{
      {{2400, 0, 1900, 0, 2400, 1100, 0, 0, 1}}, {-0.27, 0.09, 0.002, -0.001, -0.02}, {}};
  const warp::Mapping mapping = require(remap::undistortion(lens, {}, -1, layout.size()));
  const auto plan = [=](const Layout& in, const Layout& out, const Executor& executor) {
    return warp::plan({}, std::make_shared<warp::PositionMap>(mapping, out), in, out, executor);
  };
  return with_npp(plan, layout, layout, {NppGeometry::Kind::map, {}, {}, mapping});
}

/// From output to input, for a frame of 3840x2160.
Matrix3 turned(double degrees) {
  const double cos = std::cos(degrees * std::numbers::pi / 180);
  const double sin = std::sin(degrees * std::numbers::pi / 180);
  return Matrix3::shift(1919.5, 1079.5) * Matrix3{{cos, -sin, 0, sin, cos, 0, 0, 0, 1}} *
         Matrix3::shift(-1919.5, -1079.5);
}

Race prepare(const Work& work, const Bytes& footage, gpu::Stream& stream) {
  const Layout full_hd = layout_of(Format::nv12, kFootageWidth, kFootageHeight);
  const Bytes input = on_host(resizing(resample::Interpolation::cubic), full_hd, footage, work.in);
  const auto buffers = std::make_shared<Rotation>(stream, work.in, input, work.out);
  const Bytes black = work.out.tensor_type
                          ? Bytes()
                          : on_host(std::bind_front(window::plan, window::Params{{}, kMaxFrameSide}),
                                    work.out, Bytes(dense_bytes(work.out)), work.out);
  const auto runner = [&](const char* name, const DeviceWork& queue) {
    return Runner{
        name, [=] { buffers->run(queue); },
        [=, type = work.out.sample_type()] { return levels_of(buffers->output_of(queue, black), type); }};
  };
  const std::shared_ptr<Kernel> kernel = require(work.plan(work.in, work.out, {.stream = &stream}));
  const std::size_t copied = (dense_bytes(work.reads_part ? work.out : work.in) + dense_bytes(work.out)) / 2;
  const DeviceWork ours = [=](const Frame& in, const Frame& out) { require(kernel->run(in, out)); };
  Race race{runner("ours", ours), {}, runner("copy", [=, &stream](const Frame& in, const Frame& out) {
              require(stream.copy(out[0].data, in[0].data, copied));
            })};
  if (const auto* operation = std::get_if<NppOperation>(&work.peer);
      operation != nullptr && npp_work != nullptr) {
    race.peers.push_back(runner("NPP", npp_work(*operation, work.in, work.out, stream)));
  }
  if (const auto* geometry = std::get_if<NppGeometry>(&work.peer);
      geometry != nullptr && npp_geometry != nullptr) {
    race.peers.push_back(runner("NPP", npp_geometry(*geometry, work.out, stream)));
  }

  if (buffers->output_of(ours, black) != on_host(work.plan, work.in, input, work.out)) {
    throw std::runtime_error("the GPU's bytes are not the host's");
  }
  return race;
}

bool run(const Bytes& footage, const std::string& filter) {
  const Result<gpu::Device*> device = gpu::open_device(0);
  if (!device) {
    std::cout << "GPU: not measured: " << device.error().message << '\n';
    return true;
  }
  const std::unique_ptr<gpu::Stream> stream = require((*device)->make_stream());
  const auto row = [&](const char* name, double target, const Work& work) {
    return Row{name, {npp_work != nullptr ? target : 0}, [=, &footage, &stream] {
                 return prepare(work, footage, *stream);
               }};
  };
  const auto uhd = [](Format format) { return layout_of(format, 3840, 2160); };
  const auto qhd = [](Format format) { return layout_of(format, 2560, 1440); };
  const Planner converting = std::bind_front(convert::plan, convert::Params{});
  tensor::Params letterbox;
  letterbox.fit = resize::Fit::letterbox;
  letterbox.width = letterbox.height = 640;

  const Matrix3 keystone =
      warp::to_corners({3840, 2160}, {{{400, 200}, {3500, 120}, {3760, 2100}, {80, 2000}}})
          .value_or(Matrix3{});

  using enum Format;
  using enum resample::Interpolation;
  using Npp = NppOperation;
  const std::vector rows{
      row("NV12 to a 640×640 letterboxed float tensor", 4,
          {std::bind_front(tensor::plan, letterbox), uhd(nv12), tensor::output_layout(letterbox, {}),
           Npp::letterboxed_tensor}),
      row("Convert NV12 to RGB", 3, {converting, uhd(nv12), uhd(rgb), Npp::convert}),
      row("Convert BGRA to I420", 1, {converting, uhd(bgra), uhd(i420), Npp::convert}),
      row("Linear resize to 1440p, RGB", 1.3, {resizing(linear), uhd(rgb), qhd(rgb), Npp::linear}),
      row("Linear resize to 1440p, I420", 1, {resizing(linear), uhd(i420), qhd(i420), Npp::linear}),
      row("Linear resize to 1440p, NV12", 0, {resizing(linear), uhd(nv12), qhd(nv12), {}}),
      row("Linear resize from 1080p, RGB", 1,
          {resizing(linear), layout_of(rgb, 1920, 1080), uhd(rgb), Npp::linear}),
      row("Cubic resize to 1440p, RGB", 1, {resizing(cubic), uhd(rgb), qhd(rgb), Npp::cubic}),
      row("Lanczos resize to 1440p, RGB", 1, {resizing(lanczos, true), uhd(rgb), qhd(rgb), Npp::lanczos}),
      row("Area resize to 224×224, RGB", 1, {resizing(area), uhd(rgb), layout_of(rgb, 224, 224), Npp::area}),
      row("Mirror, RGB", 1.5,
          {std::bind_front(flip::plan, flip::Params{.reverses_columns = true}), uhd(rgb), uhd(rgb),
           Npp::mirror}),
      row("Transpose, BGRA", 1,
          {std::bind_front(flip::plan, flip::Params{.transposes = true}), uhd(bgra),
           layout_of(bgra, 2160, 3840), Npp::transpose}),
      row("Crop to 3200×1800, RGB", 1, windowing(uhd(rgb), {321, 181, 3200, 1800})),
      row("Crop to 3200×1800, I420", 1, windowing(uhd(i420), {322, 182, 3200, 1800})),
      row("Crop to 3200×1800, NV12, odd origin", 0, windowing(uhd(nv12), {321, 181, 3200, 1800})),
      row("Border of 64, constant, RGB", 1, windowing(uhd(rgb), {-64, -64, 3968, 2288})),
      row("Border of 64, wrap, RGB", 1, windowing(uhd(rgb), {-64, -64, 3968, 2288}, Border::wrap)),
      row("Rotate 7°, linear, RGB", 1.3, warping(uhd(rgb), turned(7))),
      row("Rotate 7°, linear, BGRA", 1, warping(uhd(bgra), turned(7))),
      row("Rotate 7°, linear, I420", 1, warping(uhd(i420), turned(7))),
      row("Rotate 7°, linear, NV12", 0, warping(uhd(nv12), turned(7))),
      row("Rotate 7°, nearest, RGB", 1, warping(uhd(rgb), turned(7), warp::Interpolation::nearest)),
      row("Rotate 7°, cubic, RGB", 1, warping(uhd(rgb), turned(7), warp::Interpolation::cubic)),
      row("Rotate 45°, linear, RGB", 1, warping(uhd(rgb), turned(45))),
      row("Warp in perspective, linear, RGB", 1, warping(uhd(rgb), keystone)),
      row("Remap for a lens, linear, RGB", 1, correcting_a_lens(uhd(rgb))),
      row("Remap for a lens, linear, NV12", 0, correcting_a_lens(uhd(nv12))),
  };
  std::cout << "GPU: 3840×2160, " << (*device)->name() << "\n\n";
  return run_rows(rows, {kRunsInATurn, [&] { require(stream->finish()); }}, filter);
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) { return bench::run_program(argc, argv, bench::run); }

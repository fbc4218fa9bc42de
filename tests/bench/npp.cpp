#include <cuda_runtime_api.h>
#include <npp.h>

#include <string>

#include "tests/bench/device_frames.hpp"

namespace bench {
namespace {

using hipcv::Format;
using hipcv::Frame;
using hipcv::View;

void check(NppStatus status) {
  if (status < NPP_SUCCESS) throw std::runtime_error("NPP failed with status " + std::to_string(status));
}

NppStreamContext context_of(hipcv::gpu::Stream& stream) {
  cudaDeviceProp device{};
  if (cudaGetDeviceProperties(&device, stream.device().id()) != cudaSuccess) {
    throw std::runtime_error("no CUDA device");
  }
  NppStreamContext context{};
  context.hStream = static_cast<cudaStream_t>(stream.handle());
  context.nCudaDeviceId = stream.device().id();
  context.nMultiProcessorCount = device.multiProcessorCount;
  context.nMaxThreadsPerMultiProcessor = device.maxThreadsPerMultiProcessor;
  context.nMaxThreadsPerBlock = device.maxThreadsPerBlock;
  context.nSharedMemPerBlock = device.sharedMemPerBlock;
  context.nCudaDevAttrComputeCapabilityMajor = device.major;
  context.nCudaDevAttrComputeCapabilityMinor = device.minor;
  context.nStreamFlags = cudaStreamNonBlocking;
  return context;
}

int step(const View& view) { return static_cast<int>(view.row_stride); }
NppiSize size(const View& view) { return {view.width, view.height}; }
NppiRect all(const View& view) { return {0, 0, view.width, view.height}; }

void convert(const Frame& in, const Frame& out, const NppStreamContext& context) {
  if (in[1].data != nullptr) {
    const std::array<const Npp8u*, 2> planes{in[0].data, in[1].data};
    check(nppiNV12ToRGB_709CSC_8u_P2C3R_Ctx(planes.data(), step(in[0]), out[0].data, step(out[0]),
                                            size(in[0]), context));
  } else {
    std::array planes{out[0].data, out[1].data, out[2].data};
    std::array steps{step(out[0]), step(out[1]), step(out[2])};
    check(nppiBGRToYCbCr420_709CSC_8u_AC4P3R_Ctx(in[0].data, step(in[0]), planes.data(), steps.data(),
                                                 size(in[0]), context));
  }
}

void resize(const Frame& in, const Frame& out, NppiInterpolationMode filter,
            const NppStreamContext& context) {
  const auto function = in[0].channels == 3 ? nppiResize_8u_C3R_Ctx : nppiResize_8u_C1R_Ctx;
  for (int p = 0; p < hipcv::kMaxPlanes && in[p].data != nullptr; ++p) {
    check(function(in[p].data, step(in[p]), size(in[p]), all(in[p]), out[p].data, step(out[p]), size(out[p]),
                   all(out[p]), filter, context));
  }
}

/// Converts, resizes into a canvas whose bars are already black, splits it, and scales the planes to floats.
DeviceWork letterboxed_tensor(const hipcv::Layout& from, const hipcv::Layout& to,
                              hipcv::gpu::Stream& stream) {
  const auto memory = std::make_shared<std::vector<hipcv::gpu::Memory>>();
  const auto black = [&](const hipcv::Layout& layout) {
    const std::vector<std::uint8_t> zeros(dense_bytes(layout));
    std::uint8_t* data = memory->emplace_back(require(stream.device().allocate(zeros.size()))).get();
    require(stream.upload(data, zeros.data(), zeros.size()));
    return dense_frame(layout, data);
  };
  const Frame rgb = black({Format::rgb, from.width, from.height});
  const View canvas = black({Format::rgb, to.width, to.height})[0];
  const Frame split = black({Format::rgbp, to.width, to.height});
  View picture = canvas;
  picture.height = to.width * from.height / from.width;
  picture.data = canvas.row((canvas.height - picture.height) / 2);

  return [=, keep = memory, context = context_of(stream)](const Frame& in, const Frame& out) {
    convert(in, rgb, context);
    resize(rgb, {picture}, NPPI_INTER_LINEAR, context);
    const std::array planes{split[0].data, split[1].data, split[2].data};
    check(nppiCopy_8u_C3P3R_Ctx(canvas.data, step(canvas), planes.data(), step(split[0]), size(canvas),
                                context));
    check(nppiScale_8u32f_C1R_Ctx(split[0].data, step(split[0]), reinterpret_cast<Npp32f*>(out[0].data),
                                  step(out[0]), {canvas.width, 3 * canvas.height}, 0, 1, context));
  };
}

/// For one plane. NPP has no functions for two channels.
void window(const View& in, const View& out, int x, int y, hipcv::Border border,
            const NppStreamContext& context) {
  const bool is_rgb = in.channels == 3;
  if (x >= 0) {
    check((is_rgb ? nppiCopy_8u_C3R_Ctx : nppiCopy_8u_C1R_Ctx)(in.pixel(x, y), step(in), out.data, step(out),
                                                               size(out), context));
  } else if (border == hipcv::Border::constant) {
    const std::array<Npp8u, 3> black{};
    check(nppiCopyConstBorder_8u_C3R_Ctx(in.data, step(in), size(in), out.data, step(out), size(out), -y, -x,
                                         black.data(), context));
  } else {
    const auto copy =
        border == hipcv::Border::wrap ? nppiCopyWrapBorder_8u_C3R_Ctx : nppiCopyReplicateBorder_8u_C3R_Ctx;
    check(copy(in.data, step(in), size(in), out.data, step(out), size(out), -y, -x, context));
  }
}

void warp(const View& in, const View& out, const hipcv::Matrix3& to_source, int filter,
          const NppStreamContext& context) {
  const auto by_channels = [&](auto one, auto three, auto four) {
    return in.channels == 1 ? one : in.channels == 3 ? three : four;
  };
  const auto function =
      to_source.is_affine()
          ? by_channels(nppiWarpAffineBack_8u_C1R_Ctx, nppiWarpAffineBack_8u_C3R_Ctx,
                        nppiWarpAffineBack_8u_C4R_Ctx)
          : by_channels(nppiWarpPerspectiveBack_8u_C1R_Ctx, nppiWarpPerspectiveBack_8u_C3R_Ctx,
                        nppiWarpPerspectiveBack_8u_C4R_Ctx);
  using Rows = const double(*)[3];  // NOLINT(modernize-avoid-c-arrays): NPP's type
  check(function(in.data, size(in), step(in), all(in), out.data, step(out), all(out),
                 reinterpret_cast<Rows>(to_source.m.data()), filter, context));
}

DeviceWork remap(const hipcv::warp::Mapping& mapping, const hipcv::Layout& to, int filter,
                 hipcv::gpu::Stream& stream) {
  const std::size_t pixels = static_cast<std::size_t>(to.width) * to.height;
  std::vector<float> maps(2 * pixels);
  for (std::size_t i = 0; i < pixels; ++i) {
    const auto [y, x] = std::div(static_cast<int>(i), to.width);
    const hipcv::Point source = mapping({1.0 * x, 1.0 * y});
    maps[i] = static_cast<float>(source.x);
    maps[pixels + i] = static_cast<float>(source.y);
  }
  const auto memory =
      std::make_shared<hipcv::gpu::Memory>(require(stream.device().allocate(maps.size() * sizeof(float))));
  require(stream.upload(memory->get(), maps.data(), maps.size() * sizeof(float)));
  return [=, context = context_of(stream)](const Frame& in, const Frame& out) {
    const auto* xs = reinterpret_cast<const float*>(memory->get());
    const int map_step = to.width * static_cast<int>(sizeof(float));
    check(nppiRemap_8u_C3R_Ctx(in[0].data, size(in[0]), step(in[0]), all(in[0]), xs, map_step, xs + pixels,
                               map_step, out[0].data, step(out[0]), size(out[0]), filter, context));
  };
}

}  // namespace

/// NPP's warps leave alone what has no source, and so have less to write than ours.
DeviceWork npp_geometry(const NppGeometry& geometry, const hipcv::Layout& to, hipcv::gpu::Stream& stream) {
  const int filter = std::array{NPPI_INTER_NN, NPPI_INTER_LINEAR,
                                NPPI_INTER_CUBIC}[static_cast<int>(geometry.params.interpolation)];
  if (geometry.kind == NppGeometry::Kind::map) return remap(geometry.mapping, to, filter, stream);
  return [=, context = context_of(stream)](const Frame& in, const Frame& out) {
    for (int p = 0; p < to.info().planes(); ++p) {
      const hipcv::Matrix3 site = hipcv::warp::siting_of(to, p);
      const hipcv::Matrix3 matrix = site.inverse().value_or(site) * geometry.matrix * site;
      if (geometry.kind == NppGeometry::Kind::matrix) {
        warp(in[p], out[p], matrix, filter, context);
      } else {
        window(in[p], out[p], static_cast<int>(matrix.m[2]), static_cast<int>(matrix.m[5]),
               geometry.params.border, context);
      }
    }
  };
}

DeviceWork npp_work(NppOperation operation, const hipcv::Layout& from, const hipcv::Layout& to,
                    hipcv::gpu::Stream& stream) {
  if (operation == NppOperation::letterboxed_tensor) return letterboxed_tensor(from, to, stream);
  return [operation, context = context_of(stream)](const Frame& in, const Frame& out) {
    switch (operation) {
      case NppOperation::mirror:
        return check(nppiMirror_8u_C3R_Ctx(in[0].data, step(in[0]), out[0].data, step(out[0]), size(in[0]),
                                           NPP_VERTICAL_AXIS, context));
      case NppOperation::transpose:
        return check(nppiTranspose_8u_C4R_Ctx(in[0].data, step(in[0]), out[0].data, step(out[0]), size(in[0]),
                                              context));
      case NppOperation::convert: return convert(in, out, context);
      case NppOperation::linear: return resize(in, out, NPPI_INTER_LINEAR, context);
      case NppOperation::cubic: return resize(in, out, NPPI_INTER_CUBIC, context);
      case NppOperation::lanczos: return resize(in, out, NPPI_INTER_LANCZOS, context);
      default: return resize(in, out, NPPI_INTER_SUPER, context);
    }
  };
}

}  // namespace bench

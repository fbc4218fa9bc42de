#include "tests/bench/gpu/npp.hpp"

namespace bench {
namespace {

using hipcv::Frame;
using hipcv::View;

/// For one plane. NPP has no functions for two channels.
void copy_window(const View& in, const View& out, int x, int y, hipcv::Border border,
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

void warp_plane(const View& in, const View& out, const hipcv::Matrix3& to_source, int filter,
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

DeviceWork remapping(const hipcv::warp::Mapping& mapping, const hipcv::Layout& to, int filter,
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
DeviceWork npp_geometry(const NppGeometry& geometry, const hipcv::Layout& /*from*/, const hipcv::Layout& to,
                        hipcv::gpu::Stream& stream) {
  const int filter = std::array{NPPI_INTER_NN, NPPI_INTER_LINEAR,
                                NPPI_INTER_CUBIC}[static_cast<int>(geometry.params.interpolation)];
  if (geometry.kind == NppGeometry::Kind::map) return remapping(geometry.mapping, to, filter, stream);
  return [=, context = context_of(stream)](const Frame& in, const Frame& out) {
    for (int p = 0; p < to.info().planes(); ++p) {
      const hipcv::Matrix3 site = hipcv::warp::siting_of(to, p);
      const hipcv::Matrix3 matrix = site.inverse().value_or(site) * geometry.matrix * site;
      if (geometry.kind == NppGeometry::Kind::matrix) {
        warp_plane(in[p], out[p], matrix, filter, context);
      } else {
        copy_window(in[p], out[p], static_cast<int>(matrix.m[2]), static_cast<int>(matrix.m[5]),
                    geometry.params.border, context);
      }
    }
  };
}

}  // namespace bench

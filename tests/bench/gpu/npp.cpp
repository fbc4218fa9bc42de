#include "tests/bench/gpu/npp.hpp"

namespace bench {
namespace {

using hipcv::Format;
using hipcv::Frame;
using hipcv::View;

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

}  // namespace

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

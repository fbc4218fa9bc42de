#include <algorithm>
#include <cmath>
#include <numeric>

#include "tests/bench/gpu/npp.hpp"

namespace bench {
namespace {

using hipcv::Frame;
using Kind = NppFilter::Kind;

constexpr NppiPoint kOrigin{0, 0};
constexpr NppiBorderType kReplicate = NPP_BORDER_REPLICATE;

/// Device memory that copies of a function share.
template <class T>
struct OnDevice {
  std::shared_ptr<hipcv::gpu::Memory> memory;

  OnDevice(hipcv::gpu::Stream& stream, std::size_t count)
      : memory(std::make_shared<hipcv::gpu::Memory>(
            require(stream.device().allocate((count + 1) * sizeof(T))))) {}

  template <class Values>
  OnDevice(hipcv::gpu::Stream& stream, const Values& values, bool backwards)
      : OnDevice(stream, values.size()) {
    std::vector<T> items(values.begin(), values.end());
    if (backwards) std::ranges::reverse(items);
    require(stream.upload(get(), items.data(), items.size() * sizeof(T)));
  }

  T* get() const { return reinterpret_cast<T*>(memory->get()); }
};

/// For the functions that start with the plane, its size and an offset, and then the output.
template <class Function, class... Arguments>
void with_border(Function* function, const Frame& in, const Frame& out, const Arguments&... arguments) {
  check(function(in[0].data, step(in[0]), size(in[0]), kOrigin, out[0].data, step(out[0]), size(out[0]),
                 arguments...));
}

template <class Function, class... Arguments>
void pointwise(Function* function, const Frame& in, const Frame& out, const Arguments&... arguments) {
  check(function(in[0].data, step(in[0]), out[0].data, step(out[0]), size(out[0]), arguments...));
}

/// NPP has only the histogram and the look-up. The table between them is made once, and is not timed.
DeviceWork equalizing(NppiSize frame, hipcv::gpu::Stream& stream) {
  const NppStreamContext context = context_of(stream);
  std::size_t bytes = 0;
  check(nppiHistogramEvenGetBufferSize_8u_C1R_Ctx(frame, 257, &bytes, context));
  return [=, &stream, spare = OnDevice<Npp8u>(stream, bytes), counts = OnDevice<Npp32s>(stream, 256),
          table = std::make_shared<std::optional<OnDevice<Npp8u>>>()](const Frame& in, const Frame& out) {
    check(nppiHistogramEven_8u_C1R_Ctx(in[0].data, step(in[0]), frame, counts.get(), 257, 0, 256, spare.get(),
                                       context));
    if (!*table) {
      std::vector<int> sums(256);
      require(stream.download(sums.data(), counts.get(), 256 * sizeof(int)));
      require(stream.finish());
      std::partial_sum(sums.begin(), sums.end(), sums.begin());
      const int darkest = *std::ranges::upper_bound(sums, 0);
      for (int& sum : sums) {
        sum = static_cast<int>(std::lrint(255.0 * std::max(sum - darkest, 0) / (sums.back() - darkest)));
      }
      table->emplace(stream, sums, false);
    }
    pointwise(nppiLUTPalette_8u_C1R_Ctx, in, out, table->value().get(), 8, context);
  };
}

/// Trilinear, between nodes of bytes.
DeviceWork grading(const NppFilter& filter, hipcv::gpu::Stream& stream) {
  std::vector<Npp8u> levels(filter.size);
  for (int i = 0; i < filter.size; ++i) {
    levels[i] = static_cast<Npp8u>(std::lrint(255.0 * i / (filter.size - 1)));
  }
  return [=, nodes = OnDevice<Npp8u>(stream, filter.numbers, false), context = context_of(stream)](
             const Frame& in, const Frame& out) mutable {
    std::array axes{levels.data(), levels.data(), levels.data()};
    std::array sizes{filter.size, filter.size, filter.size};
    pointwise(nppiLUT_Trilinear_8u_C4R_Ctx, in, out, reinterpret_cast<Npp32u*>(nodes.get()), axes.data(),
              sizes.data(), context);
  };
}

std::size_t spare_bytes(const NppFilter& filter, NppiSize frame, int channels,
                        const NppStreamContext& context) {
  int bytes = 0;
  Npp32u median_bytes = 0;
  if (filter.kind == Kind::large_box) check(nppiFilterBoxBorderAdvancedGetDeviceBufferSize(frame, 3, &bytes));
  if (filter.kind == Kind::unsharp) check(nppiFilterUnsharpGetBufferSize_8u_C3R(3, 1, &bytes));
  if (filter.kind == Kind::sobel) bytes = 2 * frame.width * frame.height;
  if (filter.kind == Kind::median) {
    check((channels == 1 ? nppiFilterMedianBorderGetBufferSize_8u_C1R_Ctx
                         : nppiFilterMedianBorderGetBufferSize_8u_C3R_Ctx)(
        frame, {filter.size, filter.size}, &median_bytes, kReplicate, context));
  }
  return bytes + median_bytes;
}

}  // namespace

DeviceWork npp_filter(const NppFilter& filter, const hipcv::Layout& from, const hipcv::Layout& /*to*/,
                      hipcv::gpu::Stream& stream) {
  const NppiSize frame{from.width, from.height};
  if (filter.kind == Kind::equalize) return equalizing(frame, stream);
  if (filter.kind == Kind::lattice) return grading(filter, stream);
  const NppStreamContext context = context_of(stream);
  const int channels = from.plane(0).channels;
  const NppiSize window{filter.size, filter.size};
  const NppiPoint centre{filter.size / 2, filter.size / 2};
  const OnDevice<Npp8u> spare(stream, spare_bytes(filter, frame, channels, context));
  // NPP takes kernels from their last weight.
  const OnDevice<float> floats(stream, filter.numbers, true);
  const OnDevice<Npp32s> integers(stream, filter.numbers, true);
  const OnDevice<Npp8u> bytes(
      stream, filter.kind == Kind::erode || filter.kind == Kind::table ? filter.numbers : std::vector{0.0F},
      false);
  return [=](const Frame& in, const Frame& out) {
    switch (filter.kind) {
      case Kind::gaussian:
        return with_border(nppiFilterGaussAdvancedBorder_8u_C3R_Ctx, in, out, filter.size, floats.get(),
                           kReplicate, context);
      case Kind::gaussian_5x5:
        return with_border(nppiFilterGaussBorder_8u_C3R_Ctx, in, out, NPP_MASK_SIZE_5_X_5, kReplicate,
                           context);
      case Kind::box:
        return with_border(nppiFilterBoxBorder_8u_C3R_Ctx, in, out, window, centre, kReplicate, context);
      case Kind::large_box:
        return with_border(nppiFilterBoxBorderAdvanced_8u_C3R_Ctx, in, out, window, centre, kReplicate,
                           spare.get(), context);
      case Kind::median:
        return with_border(
            channels == 1 ? nppiFilterMedianBorder_8u_C1R_Ctx : nppiFilterMedianBorder_8u_C3R_Ctx, in, out,
            window, centre, spare.get(), kReplicate, context);
      case Kind::unsharp:
        return check(nppiFilterUnsharpBorder_8u_C3R_Ctx(in[0].data, step(in[0]), kOrigin, out[0].data,
                                                        step(out[0]), frame, 3, 1, 1, 0, kReplicate,
                                                        spare.get(), context));
      case Kind::convolve:
        return with_border(nppiFilterBorder32f_8u_C3R_Ctx, in, out, floats.get(), window, centre, kReplicate,
                           context);
      case Kind::convolve_whole:
        return with_border(nppiFilterBorder_8u_C3R_Ctx, in, out, integers.get(), window, centre, 1,
                           kReplicate, context);
      case Kind::sobel: {
        auto* sizes = reinterpret_cast<Npp16s*>(spare.get());
        check(nppiGradientVectorSobelBorder_8u16s_C1R_Ctx(
            in[0].data, step(in[0]), frame, kOrigin, nullptr, 0, nullptr, 0, sizes, 2 * frame.width, nullptr,
            0, frame, NPP_MASK_SIZE_3_X_3, nppiNormL2, kReplicate, context));
        return check(
            nppiConvert_16s8u_C1R_Ctx(sizes, 2 * frame.width, out[0].data, step(out[0]), frame, context));
      }
      case Kind::erode:
        if (filter.size == 3) return with_border(nppiErode3x3Border_8u_C3R_Ctx, in, out, kReplicate, context);
        return with_border(nppiErodeBorder_8u_C3R_Ctx, in, out, bytes.get(), window, centre, kReplicate,
                           context);
      case Kind::table: {
        std::array<const Npp8u*, 3> tables{bytes.get(), bytes.get(), bytes.get()};
        return pointwise(nppiLUTPalette_8u_C3R_Ctx, in, out, tables.data(), 8, context);
      }
      case Kind::twist: {
        using Rows = const float(*)[4];  // NOLINT(modernize-avoid-c-arrays): NPP's type
        return pointwise(nppiColorTwist32f_8u_C3R_Ctx, in, out, reinterpret_cast<Rows>(filter.numbers.data()),
                         context);
      }
      default:
        return check(nppiCompareC_8u_C1R_Ctx(in[0].data, step(in[0]), 127, out[0].data, step(out[0]), frame,
                                             NPP_CMP_GREATER, context));
    }
  };
}

}  // namespace bench

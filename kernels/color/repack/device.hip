// Each thread moves 32 packed bytes of a row.
#include "common/gpu/pointwise.hpp"
#include "kernels/color/repack/recipe.hpp"

namespace hipcv::repack {
namespace {

constexpr int kPackedBytes = 32;
using PackedRun = gpu::Chunk<kPackedBytes>;

/// Describes the packed samples of a run, and their places in the runs of the unpacked planes.
template <Group Kind, class T>
struct Arrangement {
  static constexpr bool kIs422 = is_pair_of_pixels(Kind) || Kind == Group::v210;
  static constexpr int kParts = kIs422 ? 3 : channels_of(Kind);
  static constexpr int kLuma = Kind == Group::yuyv ? 0 : 1;
  static constexpr int kFieldsInWord = Kind == Group::v210 ? 3 : 4;
  static constexpr int kSamples =
      Kind >= Group::word ? kFieldsInWord * PackedRun::kWords : kPackedBytes / sizeof(T);

  static constexpr int length_of(int part) {
    return kIs422 ? kSamples / (part == 0 ? 2 : 4) : kSamples / kParts;
  }

  /// Returns which packed sample is number `i` of a part.
  static constexpr int sample_of(int part, int i) {
    if (!kIs422) return i * kParts + part;
    return part == 0 ? 2 * i + kLuma : 4 * i + 2 * (part - 1) + 1 - kLuma;
  }

  static HIPCV_DEVICE int get(const PackedRun& run, int i, int low_padding) {
    if constexpr (Kind < Group::word) {
      return gpu::value_of<T>(run, i, low_padding);
    } else {
      const int field = static_cast<int>(run.words[i / kFieldsInWord] >> 10 * (i % kFieldsInWord) & 1023);
      return i % kFieldsInWord == kAlpha ? field * kAlphaStep : field;
    }
  }

  static HIPCV_DEVICE PackedRun run_of(const std::array<int, kSamples>& values, int low_padding) {
    if constexpr (Kind < Group::word) {
      return gpu::chunk_of<T, kPackedBytes>(
          [&](int i) { return sizeof(T) == 1 ? values[i] : values[i] << low_padding; });
    } else {
      PackedRun run;
      HIPCV_UNROLL
      for (int i = 0; i < kSamples; ++i) {
        const int value = std::min(values[i], 1023);
        const auto field =
            static_cast<unsigned>(i % kFieldsInWord == kAlpha ? alpha_in_two_bits(value) : value);
        run.words[i / kFieldsInWord] |= field << 10 * (i % kFieldsInWord);
      }
      return run;
    }
  }
};

/// Calls `visit(part)` for each part, as a constant.
template <int Parts, class Visit>
HIPCV_DEVICE void for_each_part(const Visit& visit) {
  if constexpr (Parts > 0) {
    for_each_part<Parts - 1>(visit);
    visit(std::integral_constant<int, Parts - 1>());
  }
}

template <Group Kind, class T, bool Packs>
__global__ void __launch_bounds__(gpu::kRunThreadCount) move_run(const Job job) {
  using Places = Arrangement<Kind, T>;
  const int run = gpu::block_x() * gpu::kRunThreads.width + gpu::thread_x();
  const int y = gpu::block_y() * gpu::kRunThreads.height + gpu::thread_y();
  const int bytes = job.packed.row_bytes() - run * kPackedBytes;
  if (y >= job.packed.height || bytes <= 0) return;
  std::uint8_t* packed = job.packed.row(y) + run * kPackedBytes;
  const PackedRun given = Packs ? PackedRun() : PackedRun::load(packed, 0, bytes);
  std::array<int, Places::kSamples> values;  // NOLINT(misc-const-correctness): it changes when packing

  for_each_part<Places::kParts>([&](auto part) {
    constexpr int kPart = decltype(part)::value;
    constexpr int kLength = Places::length_of(kPart);
    constexpr int kSize = sizeof(T);
    std::uint8_t* planar = job.parts[kPart].row(y) + run * kLength * kSize;
    const int count = job.parts[kPart].width - run * kLength;
    if constexpr (Packs) {
      const auto samples = gpu::Chunk<kLength * kSize>::load(planar, 0, count * kSize);
      int value = 0;
      HIPCV_UNROLL
      for (int i = 0; i < kLength; ++i) {
        if (!Places::kIs422 || i < count) value = samples.template get<T>(i);
        values[Places::sample_of(kPart, i)] = value;
      }
    } else {
      gpu::chunk_of<T, kLength * kSize>([&](int i) {
        return Places::get(given, Places::sample_of(kPart, i), job.low_padding);
      }).store(planar, count * kSize);
    }
  });
  if constexpr (Packs) Places::run_of(values, job.low_padding).store(packed, bytes);
}

}  // namespace

Planned device_kernel(const Recipe& recipe, gpu::Stream& stream) {
  return kernel_from([recipe, &stream](const Frame& in, const Frame& out) -> Status {
    for (int p = 0; p < std::ssize(recipe.planes); ++p) {
      const Job job = recipe.job(p, in, out);
      const auto kernel = recipe.choose_for(p, [](auto group, auto sample, auto packs) {
        return &move_run<decltype(group)::value, decltype(sample), decltype(packs)::value>;
      });
      const Size threads = gpu::kRunThreads;
      HIPCV_TRY(gpu::launch(stream, kernel,
                            {{job.packed.row_bytes(), job.packed.height},
                             {threads.width * kPackedBytes, threads.height},
                             threads},
                            job));
    }
    return {};
  });
}

}  // namespace hipcv::repack

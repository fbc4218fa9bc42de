#include "common/gpu/pointwise.hpp"
#include "kernels/color/alpha/recipe.hpp"

namespace hipcv::alpha {
namespace {

struct SearchJob {
  View plane;
  std::uint32_t wanted;  ///< The bits that are set in every word of an opaque row
  std::uint32_t* found;
  std::uint32_t mark;
};

constexpr int kSearchedRows = 4;

__global__ void __launch_bounds__(gpu::kRunThreadCount) find_transparency(const SearchJob job) {
  std::uint32_t missing = 0;
  HIPCV_UNROLL
  for (int row = 0; row < kSearchedRows; ++row) {
    const auto run = gpu::Run::of(job.plane, row, kSearchedRows);
    if (run.count == 0) continue;
    const gpu::Run::Bytes bytes = run.load(job.plane);
    HIPCV_UNROLL
    for (int w = 0; w < gpu::Run::Bytes::kWords; ++w) {
      const int inside = clamped(run.count - 4 * w, 0, 4);
      missing |= ~bytes.words[w] & job.wanted & (inside == 4 ? ~0U : (1U << 8 * inside) - 1);
    }
  }
  if (missing != 0 && *job.found != job.mark) *job.found = job.mark;
}

constexpr int kThreadSamples = 8;
using Values = std::array<int, kThreadSamples>;

/// The samples that one thread works on.
struct SampleRun {
  int x;
  int y;
  int count;

  static HIPCV_DEVICE SampleRun of(const View& plane) {
    const int x = (gpu::block_x() * gpu::kRunThreads.width + gpu::thread_x()) * kThreadSamples;
    const int y = gpu::block_y() * gpu::kRunThreads.height + gpu::thread_y();
    return {x, y, y < plane.height ? plane.width - x : 0};
  }

  template <int Bytes>
  HIPCV_DEVICE auto load(const View& plane) const {
    return gpu::Chunk<kThreadSamples * Bytes>::load(plane.row(y) + x * Bytes, 0, count * Bytes);
  }

  template <int Bytes>
  HIPCV_DEVICE Values get(const Channel& channel) const {
    const auto chunk = load<Bytes>(channel.plane);
    Values values;
    HIPCV_UNROLL
    for (int i = 0; i < kThreadSamples; ++i) {
      if constexpr (Bytes == 4) {
        values[i] = static_cast<int>(chunk.words[i] >> channel.first_bit & 255);
      } else {
        values[i] = chunk.template get<std::conditional_t<Bytes == 1, std::uint8_t, std::uint16_t>>(i);
      }
    }
    return values;
  }

  template <int Bytes, class Value>
  HIPCV_DEVICE void set(const Channel& channel, const Value& value) const {
    gpu::Chunk<kThreadSamples * Bytes> chunk;
    if constexpr (Bytes == 4) {
      chunk = load<Bytes>(channel.plane);
      HIPCV_UNROLL
      for (int i = 0; i < kThreadSamples; ++i) {
        chunk.words[i] = (chunk.words[i] & ~(255U << channel.first_bit)) | static_cast<unsigned>(value(i))
                                                                               << channel.first_bit;
      }
    } else {
      chunk =
          gpu::chunk_of<std::conditional_t<Bytes == 1, std::uint8_t, std::uint16_t>, kThreadSamples * Bytes>(
              value);
    }
    chunk.store(channel.plane.row(y) + x * Bytes, count * Bytes);
  }
};

template <int Bytes>
__global__ void __launch_bounds__(gpu::kRunThreadCount) weigh_samples(const WeighJob job) {
  const SampleRun run = SampleRun::of(job.weighted);
  if (run.count <= 0) return;
  const Values colors = run.get<Bytes>(job.color);
  Values alphas{};
  if (!job.is_subsampled()) {
    alphas = SampleRun{job.left + run.x, job.top + run.y, run.count}.get<Bytes>(job.alpha);
  }
  HIPCV_UNROLL
  for (int i = 0; i < kThreadSamples; ++i) {
    alphas[i] = job.is_subsampled() && i < run.count ? job.alpha_sum(run.x + i, run.y)
                                                     : std::min(alphas[i], int{job.most_alpha});
  }
  const auto weight = [&](int i) { return gpu::to_float(alphas[i]) * job.per_alpha; };
  const auto sample = [&](float value) {
    return round_to_even(clamped(value + job.scale.zero, 0.0F, 65535.0F));
  };
  run.set<2>({job.weighted},
             [&](int i) { return sample(weight(i) * job.scale.per_sample * gpu::to_float(colors[i])); });
  if (job.weights.height != 0) run.set<2>({job.weights}, [&](int i) { return sample(weight(i)); });
}

template <int Bytes>
__global__ void __launch_bounds__(gpu::kRunThreadCount) restore_samples(const RestoreJob job) {
  const SampleRun run = SampleRun::of(job.weighted);
  if (run.count <= 0) return;
  const Values colors = run.get<Bytes>(job.color);
  const Values weighted = run.get<2>({job.weighted});
  const Values weights = run.get<2>({job.weights});
  const bool only_invisible = job.old_weights.height != 0;
  const Values old_weights = only_invisible ? run.get<2>({job.old_weights}) : weights;
  run.set<Bytes>(job.color, [&](int i) {
    const bool is_kept = only_invisible && gpu::to_float(old_weights[i]) != job.scale.zero;
    return is_kept ? colors[i] : job.restored(colors[i], weighted[i], weights[i]);
  });
}

template <class Job>
Status launch_on_samples(const std::array<void (*)(Job), 3>& by_pixel_size, const Job& job,
                         gpu::Stream& stream) {
  const Size threads = gpu::kRunThreads;
  return gpu::launch(
      stream, by_pixel_size[job.color.plane.pixel_bytes() / 2],
      {{job.weighted.width, job.weighted.height}, {threads.width * kThreadSamples, threads.height}, threads},
      job);
}

}  // namespace

Status find_transparency_on_device(const View& plane, std::uint32_t wanted, std::uint32_t* found,
                                   std::uint32_t mark, gpu::Stream& stream) {
  return gpu::launch(stream, find_transparency, gpu::in_runs(plane, kSearchedRows),
                     SearchJob{plane, wanted, found, mark});
}

Status weigh_on_device(const WeighJob& job, gpu::Stream& stream) {
  return launch_on_samples<WeighJob>({weigh_samples<1>, weigh_samples<2>, weigh_samples<4>}, job, stream);
}

Status restore_on_device(const RestoreJob& job, gpu::Stream& stream) {
  return launch_on_samples<RestoreJob>({restore_samples<1>, restore_samples<2>, restore_samples<4>}, job,
                                       stream);
}

}  // namespace hipcv::alpha

#include "common/exec/planes.hpp"
#include "common/simd/rows.hpp"

HIPCV_SIMD_BEGIN(areas)

class HostCopy final : public HostPlaneFilter {
 public:
  HostCopy(const View& shape, std::optional<std::uint32_t> word, const Executor& executor) : word_(word) {
    prepare_bands(shape, 1, 0, executor);
  }

 private:
  void run_rows(const View& in, const View& out, Rows rows,
                std::uint8_t* /*scratch*/) const noexcept override {
    const I32 words = hn::Set(kI32, static_cast<int>(word_.value_or(0)));
    for (int y = rows.begin; y < rows.end; ++y) {
      std::uint8_t* to = out.row(y);
      if (!word_) {
        copy_bytes(in.row(y), to, out.row_bytes(), in.row_stride);
        continue;
      }
      for_each_vector<kVectorBytes>(out.row_bytes(), [&](int x, auto extent) HIPCV_INLINE {
        fetch_ahead(to + x);
        store(hn::BitCast(kU8, words), to + x, extent);
      });
    }
  }

  std::optional<std::uint32_t> word_;
};

std::unique_ptr<PlaneFilter> host_copy(const View& shape, std::optional<std::uint32_t> word,
                                       const Executor& executor) {
  return std::make_unique<HostCopy>(shape, word, executor);
}

HIPCV_SIMD_END
HIPCV_SIMD_EXPORT(areas, host_copy)

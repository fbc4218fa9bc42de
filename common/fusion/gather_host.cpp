#include <cstring>

#include "common/fusion/gather.hpp"
#include "common/simd/byte_windows_simd.hpp"
#include "common/simd/rows.hpp"

HIPCV_SIMD_BEGIN(gather)

/// Makes one row. `next_row` is the offset of the input row that comes next, for prefetching.
void shuffle_row(const ShuffleTable& table, const std::uint8_t* from, std::uint8_t* to, int bytes,
                 std::ptrdiff_t next_row) {
  const int terms = table.terms;
  const std::int32_t* starts = table.starts.data();
  const std::uint8_t* selectors = table.selectors.data();
  for_each_vector<kVectorBytes>(bytes, [&](int x, auto extent) HIPCV_INLINE {
    U8 gathered = hn::Zero(kU8);
    for (int term = 0; term < terms; ++term, starts += kByteWindows.count, selectors += kVectorBytes) {
      prefetch<1>(from + starts[0], next_row);
      gathered = pick_bytes<false>(gathered, load_windows(from, starts), load(kU8, selectors));
    }
    store(gathered, to + x, extent);
  });
}

class Gatherer final : public Stage {
 public:
  Gatherer(const SampleMap& map, const Frame& in) : Stage({.row_multiple = 2}), out_(map.shape(in)) {
    for (int p = 0; const SampleMap::Plane& plane : map.planes) {
      PlaneWork& work = planes_.emplace_back(PlaneWork{plane, row_shift(in, p)});
      if (has_step(plane.columns, 1)) {
        work.move_run = copy_bytes;
      } else if (has_step(plane.columns, -1) && in[p].pixel_bytes() <= 4) {
        work.move_run = std::array{mirror_bytes<1>, mirror_bytes<2>, mirror_bytes<3>,
                                   mirror_bytes<4>}[in[p].pixel_bytes() - 1];
      } else if (in[p].row_bytes() >= kByteWindows.bytes) {
        work.table = make_shuffle_table(plane.columns, in[p], kByteWindows);
      }
      ++p;
    }
  }

  Rows input_rows(Rows rows, int /*input_height*/) const override {
    Rows read;
    for (int p = 0; const PlaneWork& work : planes_) {
      const Rows own = rows.in_plane(out_, p++);
      for (int y = own.begin; y < own.end; ++y) read = read.including(work.map.rows[y] << work.input_shift);
    }
    return read;
  }

  std::optional<DeviceStep> on_device() const override {
    SampleMap map;
    for (const PlaneWork& work : planes_) map.planes.push_back(work.map);
    const auto plan = [map, out = out_](gpu::Stream& stream, const DeviceTables& tables) {
      return device_kernel(map, out, tables, stream);
    };
    return DeviceStep{.plan = plan, .takes_tables = true, .as_map = map};
  }

 private:
  /// A plane with neither `move_run` nor `table` has input rows of only a few pixels.
  struct PlaneWork {
    SampleMap::Plane map;
    int input_shift = 0;
    decltype(&copy_bytes) move_run = nullptr;  ///< This is set if the columns are adjacent.
    ShuffleTable table{};
  };

  template <int Size>
  static void mirror_bytes(const std::uint8_t* from, std::uint8_t* to, int bytes, std::ptrdiff_t next_row) {
    mirror_pixels<Size>(from, to, bytes / Size, next_row);
  }

  static void fill_row(const PlaneWork& work, const View& from, const View& to, int y) {
    const auto& [columns, rows] = work.map;
    const std::ptrdiff_t next_row = (rows[std::min(y + 1, to.height - 1)] - rows[y]) * from.row_stride;
    if (work.move_run != nullptr) {
      work.move_run(from.pixel(std::min(columns.front(), columns.back()), rows[y]), to.row(y), to.row_bytes(),
                    next_row);
    } else if (work.table.terms != 0) {
      shuffle_row(work.table, from.row(rows[y]), to.row(y), to.row_bytes(), next_row);
    } else {
      for (int x = 0; x < to.width; ++x) {
        std::memcpy(to.pixel(x, y), from.pixel(columns[x], rows[y]), to.pixel_bytes());
      }
    }
  }

  void fill(const Band& band) const noexcept override {
    for (int p = 0; const PlaneWork& work : planes_) {
      const Rows rows = band.rows.in_plane(out_, p);
      for (int y = rows.begin; y < rows.end; ++y) fill_row(work, band.in[p], band.out[p], y);
      ++p;
    }
  }

  Frame out_;
  std::vector<PlaneWork> planes_;
};

OwnedStage host_stage(const SampleMap& map, const Frame& in) { return std::make_unique<Gatherer>(map, in); }

HIPCV_SIMD_END
HIPCV_SIMD_EXPORT(gather, host_stage)

#include "tests/support/stage_check.hpp"

#include <gtest/gtest.h>
#include <sys/mman.h>

#include <cstring>
#include <span>

namespace support {
namespace {

using hipcv::Rows;
using hipcv::View;

constexpr std::uint8_t kPoison = 0xa5;

/// Some rows of one plane, copied to where any access beside them shows.
class IsolatedRows {
 public:
  IsolatedRows() = default;
  IsolatedRows(const IsolatedRows&) = delete;
  IsolatedRows& operator=(const IsolatedRows&) = delete;
  ~IsolatedRows() { unmap(); }

  /// Returns a view of the plane's full height, in which only `rows` exist.
  View copy_from(const View& plane, Rows rows) {
    constexpr int kPoisonedRows = 4;
    const std::size_t stride = plane.row_bytes();
    const std::size_t bytes = stride * rows.size();
    reserve(bytes + kPoisonedRows * stride);
    is_at_end_ = !is_at_end_;
    std::uint8_t* first = mapping_ + kGuardBytes + (is_at_end_ ? capacity_ - bytes : 0);
    poison_ = {is_at_end_ ? first - kPoisonedRows * stride : first + bytes, kPoisonedRows * stride};
    std::ranges::fill(poison_, kPoison);

    View view = plane;
    view.row_stride = plane.row_bytes();
    view.data = first - rows.begin * view.row_stride;
    for (int y = rows.begin; y < rows.end; ++y) std::memcpy(view.row(y), plane.row(y), stride);
    return view;
  }

  bool has_its_poison() const { return std::ranges::count(poison_, kPoison) == std::ssize(poison_); }

 private:
  static constexpr std::size_t kGuardBytes = 16 << 20;

  void reserve(std::size_t bytes) {
    if (bytes <= capacity_) return;
    unmap();
    capacity_ = hipcv::round_up(bytes, kGuardBytes);
    mapping_ = static_cast<std::uint8_t*>(
        mmap(nullptr, capacity_ + 2 * kGuardBytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    EXPECT_EQ(mprotect(mapping_ + kGuardBytes, capacity_, PROT_READ | PROT_WRITE), 0);
  }

  void unmap() {
    if (mapping_ != nullptr) munmap(mapping_, capacity_ + 2 * kGuardBytes);
  }

  std::uint8_t* mapping_ = nullptr;
  std::size_t capacity_ = 0;
  bool is_at_end_ = false;
  std::span<std::uint8_t> poison_;
};

}  // namespace

void fill_checked(const hipcv::Stage& stage, const hipcv::Band& band) {
  const hipcv::Stage::Traits& traits = stage.traits();
  const Rows read = stage.input_rows(band.rows, band.in[0].height);
  EXPECT_TRUE(read.empty() || (read.begin >= 0 && read.end <= band.in[0].height)) << "rows outside the input";
  EXPECT_TRUE(!traits.in_place || read == band.rows) << "a stage that reads other rows cannot work in place";
  EXPECT_EQ(band.rows.begin % traits.row_multiple, 0);
  if (band.rows_done == 0) std::fill_n(band.scratch, traits.scratch_bytes, kPoison);

  // A stage can be made of others, which are then checked inside it.
  using Planes = std::array<IsolatedRows, hipcv::kMaxPlanes>;
  thread_local std::array<std::pair<Planes, Planes>, 2> levels;
  thread_local int depth = 0;
  auto& [inputs, outputs] = levels.at(depth);
  hipcv::Frame in;
  hipcv::Frame out;
  for (int p = 0; p < hipcv::kMaxPlanes && band.out[p].height != 0; ++p) {
    out[p] = outputs[p].copy_from(band.out[p], band.rows.in_plane(band.out, p));
  }
  for (int p = 0; p < hipcv::kMaxPlanes && band.in[p].height != 0; ++p) {
    const Rows rows = read.in_plane(band.in, p);
    in[p] = inputs[p].copy_from(band.in[p], rows);
    for (int q = 0; q < hipcv::kMaxPlanes && out[q].height != 0 && !rows.empty(); ++q) {
      if (band.in[p].row(rows.begin) != band.out[q].row(band.rows.in_plane(out, q).begin)) continue;
      EXPECT_TRUE(traits.in_place) << "a stage was run in place, but does not say that it can be";
      in[p] = out[q];
    }
  }

  ++depth;
  stage.fill({in, out, band.rows, band.scratch, band.rows_done});
  --depth;

  for (int p = 0; p < hipcv::kMaxPlanes && out[p].height != 0; ++p) {
    EXPECT_TRUE(outputs[p].has_its_poison()) << "a stage wrote outside its band";
    const Rows rows = band.rows.in_plane(band.out, p);
    for (int y = rows.begin; y < rows.end; ++y) {
      std::memcpy(band.out[p].row(y), out[p].row(y), out[p].row_bytes());
    }
  }
}

}  // namespace support

#include "common/exec/picked_rows.hpp"

#include "common/exec/stage.hpp"

namespace hipcv {
namespace {

Stage::Traits traits_of_picked(const std::vector<PlaneStage>& planes) {
  Stage::Traits all{.row_multiple = 2};
  for (const PlaneStage& plane : planes) {
    all.cost = std::max(all.cost, plane.stage->traits().cost);
    all.scratch_bytes = std::max(all.scratch_bytes, plane.stage->traits().scratch_bytes);
  }
  return all;
}

class PickedRowsStage final : public Stage {
 public:
  PickedRowsStage(std::vector<PlaneStage> planes, const Frame& shape, SampleMap wanted)
      : Stage(traits_of_picked(planes)),
        planes_(std::move(planes)),
        shape_(shape),
        wanted_(std::move(wanted)),
        out_(wanted_.shape(shape)) {}

  Rows input_rows(Rows rows, int /*input_height*/) const override {
    Rows all;
    for (int p = 0; p < std::ssize(planes_); ++p) {
      Rows picked;
      const Rows own = rows.in_plane(out_, p);
      for (int y = own.begin; y < own.end; ++y) picked = picked.including(wanted_.planes[p].rows[y]);
      if (picked.empty()) continue;
      const Rows read = planes_[p].stage->input_rows(picked, shape_[p].height);
      const int shift = row_shift(shape_, p);
      all = all.including({read.begin << shift, std::min(read.end << shift, shape_[0].height)});
    }
    return all;
  }

  void fill(const Band& band) const noexcept override {
    for (int p = 0; p < std::ssize(planes_); ++p) {
      const SampleMap::Indices& rows = wanted_.planes[p].rows;
      const Rows own = band.rows.in_plane(out_, p);
      for (int y = own.begin, count = 0; y < own.end; y += count) {
        count = 1;
        while (y + count < own.end && rows[y + count] == rows[y] + count) ++count;
        // The view's origin is shifted, so that the stage's rows land where they are wanted.
        View to = band.out[p];
        to.data = to.row(y - rows[y]);
        to.height = shape_[p].height;
        planes_[p].stage->fill({{band.in[p]}, {to}, {rows[y], rows[y] + count}, band.scratch});
      }
    }
  }

 private:
  std::vector<PlaneStage> planes_;
  Frame shape_;
  SampleMap wanted_;
  Frame out_;  ///< Only its heights count.
};

}  // namespace

SharedStage picked_rows_stage(std::vector<PlaneStage> planes, const Frame& shape, const SampleMap& wanted) {
  return std::make_shared<PickedRowsStage>(std::move(planes), shape, wanted);
}

}  // namespace hipcv

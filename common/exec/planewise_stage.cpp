#include "common/exec/planewise_stage.hpp"

#include "common/exec/aligned_buffer.hpp"
#include "common/exec/stage.hpp"

namespace hipcv {
namespace {

std::size_t scratch_of(const PlaneStage& plane) {
  return round_up(plane.stage->traits().scratch_bytes, kCacheLine);
}

Stage::Traits combined_traits(const std::vector<PlaneStage>& planes, const Frame& shape) {
  Stage::Traits all{.cost = 0, .row_multiple = 2, .is_pointwise = true};
  for (int p = 0; const PlaneStage& plane : planes) {
    const Stage::Traits& own = plane.stage->traits();
    all.cost += own.cost * static_cast<double>(dense_bytes(Frame{shape[p]})) /
                static_cast<double>(dense_bytes(shape));
    all.scratch_bytes += scratch_of(plane);
    all.row_multiple = std::max(all.row_multiple, own.row_multiple << row_shift(shape, p++));
    all.is_pointwise = all.is_pointwise && own.is_pointwise;
  }
  return all;
}

class PlanewiseStage final : public Stage {
 public:
  PlanewiseStage(std::vector<PlaneStage> planes, const Frame& shape)
      : Stage(combined_traits(planes, shape)), planes_(std::move(planes)), shape_(shape) {}

  Rows input_rows(Rows rows, int /*input_height*/) const override {
    if (traits().is_pointwise) return rows;
    Rows all;
    for (int p = 0; p < std::ssize(planes_); ++p) {
      const Rows read = planes_[p].stage->input_rows(rows.in_plane(shape_, p), shape_[p].height);
      const int shift = row_shift(shape_, p);
      all = all.including({read.begin << shift, std::min(read.end << shift, shape_[0].height)});
    }
    return all;
  }

  void fill(const Band& band) const noexcept override {
    std::uint8_t* scratch = band.scratch;
    for (int p = 0; p < std::ssize(planes_); ++p) {
      planes_[p].stage->fill({{band.in[p]},
                              {band.out[p]},
                              band.rows.in_plane(band.out, p),
                              scratch,
                              band.rows_done >> row_shift(band.out, p)});
      scratch += scratch_of(planes_[p]);
    }
  }

  SharedStage followed_by(const Stage& next, const Executor& executor) const override {
    const auto* second = dynamic_cast<const PlanewiseStage*>(&next);
    if (second == nullptr || !traits().is_pointwise || !next.traits().is_pointwise) return nullptr;
    std::vector<PlaneStage> both;
    for (int p = 0; const PlaneStage& a : planes_) {
      const PlaneStage& b = second->planes_[p++];
      both.push_back(a.is_copy ? b : b.is_copy ? a : PlaneStage{a.stage->followed_by(*b.stage, executor)});
      if (!both.back().stage) return nullptr;
    }
    return planewise_stage(std::move(both), shape_);
  }

 private:
  std::vector<PlaneStage> planes_;
  Frame shape_;
};

}  // namespace

SharedStage planewise_stage(std::vector<PlaneStage> planes, const Frame& shape) {
  return std::make_shared<PlanewiseStage>(std::move(planes), shape);
}

}  // namespace hipcv

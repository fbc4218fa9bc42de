#include "common/exec/planewise_stage.hpp"

#include "common/exec/aligned_buffer.hpp"
#include "common/exec/picked_rows.hpp"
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

/// Returns a kernel that runs step p on plane p.
Planned plan_planes_on_device(const std::vector<DeviceStep>& steps, gpu::Stream& stream) {
  std::vector<SharedKernel> kernels;
  for (const DeviceStep& step : steps) {
    const Planned kernel = step.plan(stream, {});
    HIPCV_TRY(kernel);
    kernels.push_back(*kernel);
  }
  return kernel_from([kernels = std::move(kernels)](const Frame& in, const Frame& out) -> Status {
    // A device chain gives a kernel one plane as both input and output only if the kernel keeps that plane.
    for (std::size_t p = 0; p < kernels.size(); ++p) {
      if (in[p].data != out[p].data) HIPCV_TRY(kernels[p]->run({in[p]}, {out[p]}));
    }
    return {};
  });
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

  SharedStage with_only_rows(const SampleMap& wanted) const override {
    constexpr double kMostWanted = 0.6;
    const auto can_skip = [](const PlaneStage& plane) {
      return plane.is_copy || plane.stage->traits().can_skip_rows;
    };
    const SampleMap::Indices& rows = wanted.planes[0].rows;
    const bool is_sparse = static_cast<double>(rows.size()) <= kMostWanted * (rows.back() - rows.front());
    return is_sparse && std::ranges::all_of(planes_, can_skip) ? picked_rows_stage(planes_, shape_, wanted)
                                                               : nullptr;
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

  std::optional<DeviceStep> on_device() const override {
    std::vector<DeviceStep> steps;
    ByteTables tables;
    bool only_looks_up = true;
    for (const PlaneStage& plane : planes_) {
      std::optional<DeviceStep> step = plane.stage->on_device();
      if (!step) return std::nullopt;
      if (step->as_tables) tables[steps.size()] = (*step->as_tables)[0];
      only_looks_up = only_looks_up && (plane.is_copy || step->as_tables);
      steps.push_back(std::move(*step));
    }
    DeviceStep all = plain_step(std::bind_front(plan_planes_on_device, steps));
    if (only_looks_up) all.as_tables = std::move(tables);
    for (std::size_t p = 0; p < planes_.size(); ++p) all.keeps_plane[p] = planes_[p].is_copy;
    return all;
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

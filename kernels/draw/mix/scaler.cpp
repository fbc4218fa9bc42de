#include "kernels/draw/mix/scaler.hpp"

#include <numeric>

#include "kernels/color/convert/route.hpp"
#include "kernels/geometry/resize/resize.hpp"

namespace hipcv::mix {

Scaler::Scaler(const Executor& executor)
    : driver_(executor), device_(executor.stream != nullptr ? device_scaler(*executor.stream) : nullptr) {}

Status Scaler::plan(const Conversion& conversion, Scaling& scaling) {
  const auto& [in, out, placement, params] = conversion;
  scaling.conversion.reset();
  scaling.kernel.reset();
  scaling.stage.reset();
  resize::Params resizing = resize::Params::for_viewing();
  resizing.fit = resize::Fit::stretch;
  resample::Params job = resize::resampling(resizing, in, out);
  job.placement = placement;
  job.dithers = params.dither == convert::Dither::ordered;

  const Layout source = convert::as_converted(in, out, params.tone_mapping);
  bool shares_launch = false;
  if (device_ && conversion.is_scaled() && !differ_in_light(source, out)) {
    if (!scaling.passes) scaling.passes = device_->make_passes();
    const Result<bool> fits = scaling.passes->plan(resample::make_recipe(job, source, out));
    HIPCV_TRY(fits);
    shares_launch = *fits;
  }
  if (!shares_launch) {
    Executor executor = driver_.executor();
    executor.weighs_by_alpha = false;  // A picture with alpha is premultiplied before it is scaled.
    const Planned kernel = conversion.is_scaled() ? convert::plan_route(params, job, in, out, executor)
                                                  : convert::plan(params, in, out, executor);
    HIPCV_TRY(kernel);
    scaling.kernel = *kernel;
    if (const StageList stages = scaling.kernel->stages(); stages.size() == 1) {
      scaling.stage = stages[0].stage;
    }
  }
  scaling.conversion = conversion;
  return {};
}

void Scaler::begin(int height) {
  height_ = height;
  tasks_.clear();
  if (device_) device_->clear();
}

Status Scaler::add(const Scaling& scaling, const Frame& in, const Frame& out, int top) {
  if (!scaling.kernel) {
    device_->add(*scaling.passes, in, out);
  } else if (scaling.stage && top >= 0 && top + out[0].height <= height_ &&
             std::gcd(top, 4) % scaling.stage->traits().row_multiple ==
                 0) {  // Strips start at multiples of 4.
    tasks_.push_back({scaling.stage.get(), in, out, top});
  } else {
    return scaling.kernel->run(in, out);
  }
  return {};
}

void Scaler::add_cost(Driver::Job& job) const {
  for (const Task& task : tasks_) {
    job.bytes += task.stage->traits().cost * static_cast<double>(dense_bytes(task.out));
    job.scratch_bytes = std::max(job.scratch_bytes, task.stage->traits().scratch_bytes);
  }
}

void Scaler::fill(Rows strip, std::uint8_t* scratch) const noexcept {
  for (const Task& task : tasks_) {
    const Rows rows{std::max(strip.begin - task.top, 0), std::min(strip.end - task.top, task.out[0].height)};
    if (!rows.empty()) driver_.fill(*task.stage, {task.in, task.out, rows, scratch});
  }
}

}  // namespace hipcv::mix

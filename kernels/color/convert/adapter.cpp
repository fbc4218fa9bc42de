#include "kernels/color/convert/adapter.hpp"

#include "kernels/geometry/resize/resize.hpp"

namespace hipcv::convert {

Adapter::Adapter(const Layout& from, Layout to, Size size, const Executor& executor)
    : from_(from), to_(to), executor_(executor) {
  to_.width = size.width;
  to_.height = size.height;
  to_.interlaced = from.interlaced;
  if (from.info().is_subsampled()) to_.siting = from.siting;  // Samples keep their values where they can
}

Status Adapter::plan_conversion() {
  for (int p = 0; p < to_.info().planes(); ++p) {
    Result<areas::SparePlane> plane = areas::SparePlane::make(to_.plane(p), executor_);
    HIPCV_TRY(plane);
    planes_[p] = std::move(*plane);
    converted_[p] = planes_[p].like(to_.plane(p));
  }
  Planned kernel = resize::plan({}, from_, to_, executor_);
  HIPCV_TRY(kernel);
  kernel_ = std::move(*kernel);
  return {};
}

Result<Frame> Adapter::adapt(const Frame& frame, std::uint64_t serial) {
  if (same_pixels(from_, to_)) return frame;
  if (!kernel_) HIPCV_TRY(plan_conversion());
  if (serial_ != serial) HIPCV_TRY(kernel_->run(frame, converted_));
  serial_ = serial;
  return converted_;
}

}  // namespace hipcv::convert

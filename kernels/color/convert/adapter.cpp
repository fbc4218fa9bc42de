#include "kernels/color/convert/adapter.hpp"

#include "kernels/color/convert/route.hpp"
#include "kernels/geometry/resize/resize.hpp"

namespace hipcv::convert {

Adapter::Adapter(const Layout& from, Layout to, Size size, const Executor& executor)
    : from_(from), to_(to), executor_(executor) {
  to_.width = size.width;
  to_.height = size.height;
  to_.interlaced = from.interlaced;
  if (from.info().is_subsampled()) to_.siting = from.siting;  // Avoids resampling the chroma
}

Result<Frame> Adapter::adapt(const Frame& frame, std::optional<std::uint64_t> serial,
                             const Params& params) const {
  if (same_pixels(as_converted(from_, to_, params.tone_mapping), to_)) return frame;
  if (!kernel_ || params != params_) {
    const Planned kernel = from_.size() == to_.size() ? plan(params, from_, to_, executor_)
                                                      : plan_route(params, resize::resampling({}, from_, to_),
                                                                   from_, to_, executor_);
    HIPCV_TRY(kernel);
    kernel_ = *kernel;
    params_ = params;
    serial_.reset();
  }
  Result<Frame> converted = buffer_.frame_like(to_.shape(), executor_);
  HIPCV_TRY(converted);
  if (!serial || serial_ != serial) HIPCV_TRY(kernel_->run(frame, *converted));
  serial_ = serial;
  return converted;
}

}  // namespace hipcv::convert

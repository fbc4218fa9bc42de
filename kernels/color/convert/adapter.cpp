#include "kernels/color/convert/adapter.hpp"

#include "kernels/geometry/resize/resize.hpp"

namespace hipcv::convert {

Adapter::Adapter(const Layout& from, Layout to, Size size, const Executor& executor)
    : from_(from), to_(to), executor_(executor) {
  to_.width = size.width;
  to_.height = size.height;
  to_.interlaced = from.interlaced;
  if (from.info().is_subsampled()) to_.siting = from.siting;  // Avoids resampling the chroma
}

Result<Frame> Adapter::adapt(const Frame& frame, std::optional<std::uint64_t> serial) const {
  if (same_pixels(from_, to_)) return frame;
  if (!kernel_) {
    const Planned kernel = resize::plan({}, from_, to_, executor_);
    HIPCV_TRY(kernel);
    kernel_ = *kernel;
  }
  Result<Frame> converted = buffer_.frame_like(to_.shape(), executor_);
  HIPCV_TRY(converted);
  if (!serial || serial_ != serial) HIPCV_TRY(kernel_->run(frame, *converted));
  serial_ = serial;
  return converted;
}

}  // namespace hipcv::convert

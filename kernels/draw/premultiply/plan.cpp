#include "common/exec/roi.hpp"
#include "kernels/draw/premultiply/premultiply.hpp"

namespace hipcv::premultiply {

Status run(Direction direction, const Layout& layout, const Frame& in, const Frame& out, const Rect& area,
           const Driver& driver) {
  if (area.empty()) return {};
  const FormatInfo& format = layout.info();
  const std::array black = sample_values(kOpaqueBlack, layout);
  const auto highest = static_cast<float>(format.max_value());
  Jobs jobs{{}, format.has_alpha_plane() ? 3 : 1};
  for (int p = 0; p < jobs.count; ++p) {
    jobs.planes[p] = {in[p],
                      out[p],
                      in[kAlpha],
                      draw::Canvas::of(layout, p),
                      samples_of(area, layout, p),
                      direction,
                      static_cast<float>(black[format.shaping_component(p)]),
                      highest,
                      1 / (4 * highest)};
  }
  const Executor& executor = driver.executor();
  if (executor.stream != nullptr) return scale_on_device(jobs, *executor.stream);
  for (const Job& job : std::span(jobs.planes).first(jobs.count)) {
    const double bytes = 3.0 * job.area.width * job.area.height * job.in.pixel_bytes();
    driver.for_each_band({{job.area.y, job.area.bottom()}, bytes}, [&](Rows rows, std::uint8_t* /*scratch*/) {
      scale_on_host[executor.target](job, rows);
    });
  }
  return {};
}

}  // namespace hipcv::premultiply

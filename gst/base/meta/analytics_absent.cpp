#include "gst/base/meta/analytics.hpp"

namespace hipcv::gst::analytics {

bool is_its(GType /*api*/) { return false; }
void add_detections(GstBuffer* /*buffer*/, Regions& /*regions*/) {}
std::optional<double> confidence_of(const Region& /*region*/) { return std::nullopt; }
std::optional<std::int64_t> track_of(const Region& /*region*/) { return std::nullopt; }
void copy(std::span<const Region> /*regions*/, GstBuffer* /*from*/, GstBuffer* /*to*/,
          const Motion& /*motion*/) {}
void prune(std::span<const Region> /*regions*/, GstBuffer* /*buffer*/) {}

}  // namespace hipcv::gst::analytics

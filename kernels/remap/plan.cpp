#include <filesystem>
#include <list>
#include <mutex>

#include "kernels/remap/remap.hpp"

namespace hipcv::remap {
namespace {

using SharedMap = std::shared_ptr<const warp::PositionMap>;

/// All that a map depends on.
struct Origin {
  Source source;
  std::filesystem::path file;
  std::filesystem::file_time_type written;
  std::uintmax_t bytes;
  Size in;
  Size out;
  Matrix3 chroma_siting;

  bool operator==(const Origin&) const = default;
};

Origin origin_of(const Source& source, const Layout& in, const Layout& out) {
  namespace fs = std::filesystem;
  std::error_code ignored;  // Reading the file will name it
  const fs::path file = fs::absolute(source.map.empty() ? source.calibration : source.map, ignored);
  return {source,    file,       fs::last_write_time(file, ignored),           fs::file_size(file, ignored),
          in.size(), out.size(), warp::siting_of(out, out.info().planes() - 1)};
}

Result<SharedMap> from_calibration(const Source& source, const Layout& in, const Layout& out) {
  const Result<Calibration> calibration = read_calibration(source.calibration, source.camera);
  HIPCV_TRY(calibration);
  Result<Undistortion> lens = undistortion(*calibration, source.model, source.alpha, in.size());
  HIPCV_TRY(lens);
  // An output of another size is the corrected picture, stretched over it.
  lens->to_ray = lens->to_ray * Matrix3::shift(-0.5, -0.5) * Matrix3::placing(out.size(), in.bounds()) *
                 Matrix3::shift(0.5, 0.5);
  return std::make_shared<warp::PositionMap>(mapping_of(*lens), out);
}

Result<SharedMap> from_npy(const Source& source, const Layout& in, const Layout& out) {
  const Result<FloatMap> map = read_npy(source.map);
  HIPCV_TRY(map);
  return std::make_shared<warp::PositionMap>(
      mapping_of(*map, source.map_type, source.align_corners, in.size(), out.size()), out);
}

}  // namespace

Status check(const Source& source) {
  if (!source.calibration.empty() && !source.map.empty()) {
    return fail("calibration and map are both set; use one of them");
  }
  return check_alpha(source.alpha);
}

Size natural_size(const Source& source, Size in) {
  if (source.map.empty() || source.map_type == MapType::relative_normalized) return in;
  const Result<Size> size = read_npy_size(source.map);
  return size ? *size : in;
}

Result<SharedMap> load(const Source& source, const Layout& in, const Layout& out) {
  static std::mutex mutex;
  static std::list<std::pair<Origin, std::weak_ptr<const warp::PositionMap>>> built;

  const Origin origin = origin_of(source, in, out);
  const std::scoped_lock lock(mutex);  // Streams that start together wait for one build
  built.remove_if([](const auto& entry) { return entry.second.expired(); });
  for (const auto& [known, held] : built) {
    if (SharedMap map = known == origin ? held.lock() : nullptr) return map;
  }
  const bool is_npy = !source.map.empty();
  Result<SharedMap> map = is_npy ? from_npy(source, in, out) : from_calibration(source, in, out);
  if (!map) {
    return fail(is_npy ? "map " + source.map : "calibration " + source.calibration, ": ",
                map.error().message);
  }
  built.emplace_back(origin, *map);
  return map;
}

}  // namespace hipcv::remap

#include <filesystem>
#include <list>
#include <mutex>

#include "kernels/geometry/remap/remap.hpp"

namespace hipcv::remap {

struct FileContents {
  /// Identifies one version of a file.
  struct Stamp {
    std::filesystem::path path;
    std::filesystem::file_time_type written;
    std::uintmax_t bytes;

    bool operator==(const Stamp&) const = default;
  };

  Stamp stamp;
  std::variant<Calibration, FloatMap> data;
};

namespace {

using SharedFile = std::shared_ptr<const FileContents>;
using SharedMap = std::shared_ptr<const warp::PositionMap>;

/// The cache key: everything that a position map depends on.
struct Origin {
  Source source;
  FileContents::Stamp file;
  Size in;
  Size out;
  Matrix3 chroma_siting;

  bool operator==(const Origin&) const = default;
};

FileContents::Stamp stamp_of(const Source& source) {
  namespace fs = std::filesystem;
  std::error_code ignored;  // Reading the file will report any error.
  const fs::path file = fs::absolute(source.map.empty() ? source.calibration : source.map, ignored);
  return {file, fs::last_write_time(file, ignored), fs::file_size(file, ignored)};
}

Result<SharedFile> read_source(const Source& source, const FileContents::Stamp& stamp) {
  const auto shared = [&](auto read) -> Result<SharedFile> {
    HIPCV_TRY(read);
    return std::make_shared<FileContents>(FileContents{stamp, std::move(*read)});
  };
  return source.map.empty() ? shared(read_calibration(source.calibration, source.camera))
                            : shared(read_npy(source.map));
}

Result<SharedMap> build_map(const Source& source, const FileContents& file, const Layout& in,
                            const Layout& out) {
  if (const auto* map = std::get_if<FloatMap>(&file.data)) {
    return std::make_shared<warp::PositionMap>(
        mapping_of(*map, source.map_type, source.align_corners, in.size(), out.size()), out);
  }
  Result<Undistortion> lens =
      undistortion(std::get<Calibration>(file.data), source.model, source.alpha, in.size());
  HIPCV_TRY(lens);
  // An output of another size is the corrected picture, stretched over it.
  lens->to_ray = lens->to_ray * Matrix3::shift(-0.5, -0.5) * Matrix3::placing(out.size(), in.bounds()) *
                 Matrix3::shift(0.5, 0.5);
  return std::make_shared<warp::PositionMap>(mapping_of(*lens), out);
}

}  // namespace

Status check(const Source& source) {
  if (!source.calibration.empty() && !source.map.empty()) {
    return fail("calibration and map are both set; use one of them");
  }
  return check_alpha(source.alpha);
}

Size natural_size(const Source& source, const Built* earlier, Size in) {
  if (source.map.empty() || source.map_type == MapType::relative_normalized) return in;
  if (earlier != nullptr) return std::get<FloatMap>(earlier->file->data).size;
  const Result<Size> size = read_npy_size(source.map);
  return size ? *size : in;
}

Result<std::shared_ptr<const Built>> load(const Source& source, const Built* earlier, const Layout& in,
                                          const Layout& out) {
  static std::mutex mutex;
  static std::list<std::pair<Origin, std::weak_ptr<const Built>>> all_built;

  const Origin origin{source, earlier != nullptr ? earlier->file->stamp : stamp_of(source), in.size(),
                      out.size(), warp::siting_of(out, out.info().planes() - 1)};
  const std::scoped_lock lock(mutex);  // Streams that start together wait for one build
  all_built.remove_if([](const auto& entry) { return entry.second.expired(); });
  for (const auto& [known, held] : all_built) {
    if (std::shared_ptr<const Built> built = known == origin ? held.lock() : nullptr) return built;
  }
  const Result<SharedFile> file = earlier != nullptr ? earlier->file : read_source(source, origin.file);
  const Result<SharedMap> map = file ? build_map(source, **file, in, out) : file.error();
  if (!map) {
    return fail(source.map.empty() ? "calibration " + source.calibration : "map " + source.map, ": ",
                map.error().message);
  }
  auto built = std::make_shared<const Built>(Built{*file, *map});
  all_built.emplace_back(origin, built);
  return built;
}

}  // namespace hipcv::remap

// Lens correction from a calibration file, or any map from a .npy file. kernels/geometry/warp/warp.hpp
// defines the sampling.
#pragma once

#include <memory>
#include <string>

#include "kernels/geometry/remap/lens.hpp"
#include "kernels/geometry/remap/map_type.hpp"

namespace hipcv::remap {

inline constexpr FormatList kFormats = warp::kFormats;

/// Where the positions come from: at most one of the two files.
struct Source {
  std::string calibration;
  std::string camera;
  Model model = Model::automatic;
  double alpha = -1;

  std::string map;
  MapType map_type = MapType::absolute;
  bool align_corners = false;

  bool operator==(const Source&) const = default;
  bool is_empty() const { return calibration.empty() && map.empty(); }
};

Status check(const Source& source);

/// What a source's file held when it was read.
struct FileContents;

struct Built {
  std::shared_ptr<const FileContents> file;
  std::shared_ptr<const warp::PositionMap> positions;
};

// In the next two functions, `earlier` may be null. Otherwise it must have been built from `source`, and its
// copy of the file's contents is used in place of the file.

/// Returns the default output size: the map's, if it is readable and absolute, and otherwise the input's.
Size natural_size(const Source& source, const Built* earlier, Size in);

/// Reads the file and builds the map, unless the process still holds one made from the same unchanged file,
/// settings and frame sizes. So streams of one camera share a map, and other settings can change at no cost.
Result<std::shared_ptr<const Built>> load(const Source& source, const Built* earlier, const Layout& in,
                                          const Layout& out);

}  // namespace hipcv::remap

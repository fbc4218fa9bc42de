// libFuzzer's entry for the parsers that we wrote. HIPCV_FUZZ names the one to run, and its folder of seeds.
// A file is either refused with a message, or gives a value that keeps its header's promises.
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>

#include "common/files/cube.hpp"
#include "common/files/npy.hpp"
#include "common/files/regions/recording.hpp"
#include "kernels/analysis/zones/counter.hpp"
#include "kernels/geometry/remap/lens.hpp"
#include "kernels/inference/hub_config.hpp"
#include "tests/fuzz/decoders.hpp"

namespace hipcv {
namespace {

void require(bool holds) {
  if (!holds) std::abort();
}

template <class T>
bool is_read(const Result<T>& result) {
  constexpr std::size_t kLongestMessage = 1000;
  require(result || (!result.error().message.empty() && result.error().message.size() < kLongestMessage));
  return static_cast<bool>(result);
}

void try_camera(const std::string& path, const std::string& camera) {
  const Result<remap::Calibration> calibration = remap::read_calibration(path, camera);
  if (!is_read(calibration)) return;
  require(calibration->camera.m[0] > 0 && calibration->camera.m[4] > 0);
  require(std::ranges::all_of(calibration->distortion, [](double k) { return std::isfinite(k); }));
  for (const double alpha : {-1.0, 0.5}) {
    is_read(remap::undistortion(*calibration, remap::Model::automatic, alpha, {64, 48}));
  }
}

void try_calibration(const std::string& path) {
  for (const char* camera : {"", "cam1"}) try_camera(path, camera);
}

void try_cube(const std::string& path) {
  const auto lut = lut::read_cube(path);
  if (!is_read(lut)) return;
  const std::ptrdiff_t side = (*lut)->lattice.size;
  require(std::ssize((*lut)->curves.nodes) == (*lut)->curves.size);
  require(std::ssize((*lut)->lattice.nodes) == side * side * side);
}

void try_npy(const std::string& path) {
  const Result<remap::FloatMap> map = remap::read_npy(path);
  if (!is_read(map)) return;
  require(map->size.width > 0 &&
          std::ssize(map->xy) == std::ptrdiff_t{2} * map->size.width * map->size.height);
  require(*remap::read_npy_size(path) == map->size);
}

/// What is read must be written in a form that reads back the same.
void try_regions(const std::string& path) {
  Result<regions::Recording> recording = regions::Recording::read(path);
  if (!is_read(recording)) return;
  const Result<std::vector<regions::Line>> lines = recording->lines(regions::Order::by_frame, 0, 9);
  require(static_cast<bool>(lines));
  for (const regions::Line& found : *lines) {
    regions::Line line{0, 0, {640, 480}, found.boxes};
    for (regions::Entry& entry : line.boxes) {
      const RectF scaled = found.scaled(entry.box, {640, 480});
      entry.box = intersect(scaled, RectF::of(scaled.pixels()));
    }
    const std::string text = *regions::format_line(line);
    require(*regions::format_line(*regions::parse_line(text)) == text);
  }
}

/// What is read must be fit to count with: whatever enters a polygon leaves it again.
void try_zones(const std::string& path) {
  const Result<zones::Zones> read = zones::read_zones(path);
  if (!is_read(read)) return;
  require(!read->list.empty() && zones::check_zones(read->list));
  zones::Counter counter;
  counter.set_zones(*read);
  for (const double place : {-50, 20, 300, 40, 900}) {
    counter.advance({}, {{640, 480}}, std::array{zones::Sighting{1, {place, place, 9, 9}}});
  }
  counter.end_tracks(zones::Reason::end);
  for (const zones::Tally& tally : counter.tallies()) require(tally.occupancy == 0);
}

void try_labels(const std::string& path) {
  const Result<inference::Labels> labels = inference::read_labels(path);
  require(!is_read(labels) || std::ranges::none_of(*labels, &std::string::empty));
}

/// The file stands for both of a folder's files.
void try_config(const std::string& path) {
  namespace fs = std::filesystem;
  const bool is_new = fs::create_directory("model");
  for (const char* name : {"model/config.json", "model/preprocessor_config.json"}) {
    if (is_new) fs::create_symlink(path, name);
  }
  const Result<inference::HubConfig> config = inference::read_hub_config("model");
  if (!is_read(config)) return;
  const Size size = config->preprocessing.value_or(inference::Preprocessing()).input_size({0, 0, 640, 360});
  require(size.width > 0 && size.height > 0);
}

void try_outputs(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  inference::try_decoders(std::string(std::istreambuf_iterator<char>(file), {}));
}

}  // namespace
}  // namespace hipcv

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace hipcv;
  static const std::map<std::string, void (*)(const std::string&)> parsers{
      {"calibration", try_calibration}, {"config", try_config}, {"cube", try_cube},
      {"labels", try_labels},           {"npy", try_npy},       {"outputs", try_outputs},
      {"regions", try_regions},         {"zones", try_zones}};
  static const int file = memfd_create("input", 0);
  const char* name = std::getenv("HIPCV_FUZZ");
  require(name != nullptr && ftruncate(file, 0) == 0 &&
          pwrite(file, data, size, 0) == static_cast<ssize_t>(size));
  parsers.at(name)("/proc/self/fd/" + std::to_string(file));
  return 0;
}

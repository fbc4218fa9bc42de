#include "common/files/calibration/cameras.hpp"

#include <algorithm>
#include <array>

namespace hipcv::remap {
namespace {

/// YAML aliases can expand each key into many more, so the search for cameras is bounded.
constexpr std::size_t kMostKeysSearched = 1024;

constexpr std::array<std::string_view, 14> kTags{"left", "right", "l", "r", "0", "1", "2",
                                                 "3",    "4",     "5", "6", "7", "8", "9"};

/// Returns whether an entry is a camera matrix. A key such as `intrinsics` may hold a whole camera instead.
bool has_matrix(const Entries& entries) {
  const auto has_camera_key = [](const Entry& entry) { return is_among(entry.key, kCameraKeys); };
  return std::ranges::any_of(entries, [&](const Entry& entry) {
    return has_camera_key(entry) && std::ranges::none_of(entry.members(), has_camera_key);
  });
}

/// Returns the matrices whose keys start or end with `tag`, with the tag removed from the keys.
Entries tagged_with(std::string_view tag, const Entries& top_level) {
  Entries found;
  for (const Entry& entry : top_level) {
    const std::size_t rest = entry.key.size() - tag.size();
    const bool is_before = tag.size() > 1 && entry.key.starts_with(tag);
    // A scalar such as k1 is a coefficient, not a matrix.
    if (!entry.text.empty() || !(is_before || entry.key.ends_with(tag))) continue;
    std::string plain = entry.key.substr(is_before ? tag.size() : 0, rest);
    if (plain == "m") plain = "k";
    if (is_among(plain, kCameraKeys) || is_among(plain, kDistortionKeys)) {
      found.emplace_back(entry).key = plain;
    }
  }
  return found;
}

std::vector<Camera> named_cameras(const Entries& top_level) {
  std::vector<Camera> cameras;
  const auto consider = [&](std::string_view name, Entries entries) {
    if (has_matrix(entries)) cameras.push_back({std::string(name), std::move(entries)});
  };
  for (const Entry& entry : top_level) {
    // Older Gyroflow profiles have an empty calib_params beside their fisheye_params.
    if (entry.key == "fisheyeparams") return {{entry.name, entry.members()}};
    consider(entry.name, entry.members());
  }
  for (const std::string_view tag : kTags) consider(tag, tagged_with(tag, top_level));
  return cameras;
}

std::string names_of(const std::vector<Camera>& cameras) {
  constexpr std::size_t kMostListed = 16;
  std::string names;
  for (std::size_t i = 0; i < std::min(cameras.size(), kMostListed); ++i) {
    names += (i == 0 ? "" : i + 1 == cameras.size() ? " or " : ", ") + cameras[i].name;
  }
  return cameras.size() > kMostListed ? names + ", ..." : names;
}

}  // namespace

Result<Camera> choose_camera(const Entries& top_level, const std::string& name) {
  const bool is_plain =
      std::ranges::any_of(top_level, [](const Entry& entry) { return is_among(entry.key, kCameraKeys); });
  if (top_level.size() > kMostKeysSearched && !(is_plain && name.empty())) {
    return fail("the file has ", top_level.size(), " keys, and one with named cameras may have at most ",
                kMostKeysSearched);
  }
  if (name.empty() && (top_level.size() > kMostKeysSearched || has_matrix(top_level))) {
    return Camera{"", top_level};
  }

  const std::vector<Camera> cameras = named_cameras(top_level);
  if (cameras.empty() && is_plain) {
    return fail("camera is '", name, "', but the file has just one camera, with no name; leave camera unset");
  }
  if (cameras.empty()) {
    return fail("the file has no camera_matrix (or K, or mtx) at its top level, or one level down");
  }
  if (name.empty() && cameras.size() > 1) {
    return fail("the file has ", cameras.size(), " cameras; set camera to ", names_of(cameras));
  }
  const auto is_chosen = [&](const Camera& camera) {
    return name.empty() || folded(camera.name) == folded(name);
  };
  const auto matches = std::ranges::count_if(cameras, is_chosen);
  if (matches == 0) return fail("the file has no camera '", name, "'; set camera to ", names_of(cameras));
  if (matches > 1) return fail("the file has ", matches, " cameras named '", name, "'; rename all but one");
  return *std::ranges::find_if(cameras, is_chosen);
}

}  // namespace hipcv::remap

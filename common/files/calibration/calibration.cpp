#include "common/files/calibration/calibration.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <vector>

#include "common/files/calibration/cameras.hpp"

namespace hipcv::remap {
namespace {

constexpr Spellings kSizeKeys = " imagesize imgsize cameraresolution resolution dim calibdimension ";
constexpr Spellings kSideKeys = " imagewidth imageheight width height ";
constexpr Spellings kModelKeys = " distortionmodel ";
constexpr Spellings kFisheyeFlagKeys = " fisheyemodel fisheye ";
/// These keys may hold a product name instead, so only a fisheye model's name in them selects a lens model.
constexpr Spellings kLooseModelKeys = " model cameramodel lensmodel ";

constexpr Spellings kPinholeModels =
    " plumbbob rationalpolynomial pinhole radtan radialtangential opencvstandard none ";
constexpr Spellings kFisheyeModels = " equidistant equi fisheye kannalabrandt opencvfisheye ";
/// Kalibr's projection models other than pinhole. None of them is supported.
constexpr Spellings kOtherProjections = " omni ds eucm ";

bool has_any(const Entries& entries, std::initializer_list<Spellings> keys) {
  return std::ranges::any_of(entries, [&](const Entry& entry) {
    return std::ranges::any_of(keys, [&](Spellings spellings) { return is_among(entry.key, spellings); });
  });
}

/// Returns the first entry with this key and one of these values, or null.
const Entry* entry_saying(const Entries& entries, Spellings keys, Spellings values) {
  const auto found = std::ranges::find_if(entries, [&](const Entry& entry) {
    return is_among(entry.key, keys) && is_among(folded(entry.text), values);
  });
  return found != entries.end() ? &*found : nullptr;
}

Status check_repeats(const Entries& entries) {
  std::map<std::string, const Entry*> seen;
  for (const Entry& entry : entries) {
    if (!has_any({entry}, {kCameraKeys, kDistortionKeys, kSizeKeys, kSideKeys, kModelKeys, kFisheyeFlagKeys,
                           kLooseModelKeys})) {
      continue;
    }
    if (const auto [twin, is_new] = seen.emplace(entry.key, &entry); !is_new) {
      return fail(entry.label, " repeats ", twin->second->label, "; remove one of them");
    }
  }
  return {};
}

/// Returns the entry that has one of `keys`, or null if there is none. Fails if there are several.
Result<const Entry*> sole_entry(const Entries& entries, Spellings keys) {
  const Entry* found = nullptr;
  for (const Entry& entry : entries) {
    if (!is_among(entry.key, keys)) continue;
    if (found != nullptr) {
      return fail(found->label, " and ", entry.label, " name the same thing; remove one of them");
    }
    found = &entry;
  }
  return found;
}

Status read_camera(const Entries& entries, Calibration& calibration) {
  const Result<const Entry*> found = sole_entry(entries, kCameraKeys);
  HIPCV_TRY(found);
  if (*found == nullptr) return fail("the camera has no camera_matrix");
  const Entry& entry = **found;
  Result<std::vector<double>> numbers = entry.numbers();
  HIPCV_TRY(numbers);
  std::vector<double>& k = *numbers;
  if (const Entry* model = entry_saying(entries, kLooseModelKeys, kOtherProjections);
      model && k.size() != 9) {
    return fail(model->label, " is '", model->text,
                "', which is not supported; calibrate as pinhole-radtan or pinhole-equi");
  }
  if (k.size() == 4 && entry.key == "intrinsics" && entry_saying(entries, kLooseModelKeys, " pinhole ")) {
    k = {k[0], 0, k[2], 0, k[1], k[3], 0, 0, 1};  // Kalibr gives the focal lengths and the principal point.
  }
  if (k.size() != 9) return fail(entry.label, " has ", k.size(), " numbers, but a 3x3 matrix needs 9");
  if (k[0] == 0) return fail(entry.label, " has a focal length of 0, so the camera has not been calibrated");
  if (k[2] == 0 && k[5] == 0 && (k[6] != 0 || k[7] != 0)) {
    return fail(entry.label, " has the principal point in its last row, as in MATLAB; transpose it");
  }
  if (k[0] < 0 || k[4] <= 0 || k[3] != 0 || k[6] != 0 || k[7] != 0 || k[8] != 1) {
    return fail(entry.label, " is not of the form [fx, skew, cx, 0, fy, cy, 0, 0, 1] with fx and fy above 0");
  }
  std::ranges::copy(k, calibration.camera.m.begin());
  return {};
}

Status read_distortion(const Entries& entries, Calibration& calibration) {
  const Result<const Entry*> found = sole_entry(entries, kDistortionKeys);
  HIPCV_TRY(found);
  if (entry_saying(entries, kModelKeys, " none ") != nullptr) return {};
  if (*found == nullptr) {
    return fail(
        "the file has no distortion_coefficients (or dist_coeffs, dist or D) beside its camera matrix");
  }
  const Entry& entry = **found;
  const Result<std::vector<double>> numbers = entry.numbers();
  HIPCV_TRY(numbers);
  const std::size_t count = numbers->size();
  if (count != 4 && count != 5 && count != 8 && count != 12 && count != 14) {
    return fail(entry.label, " has ", count, " numbers, but needs 4, 5, 8, 12 or 14");
  }
  std::ranges::copy(*numbers, calibration.distortion.begin());
  return {};
}

/// Appends the `count` image dimensions that `entry` holds to `sides`.
Status append_sides(const Entry& entry, std::size_t count, std::vector<int>& sides) {
  constexpr double kLongestSide = 1 << 20;
  const Result<std::vector<double>> numbers = entry.numbers();
  HIPCV_TRY(numbers);
  const auto is_side = [](double side) {
    return side >= 1 && side <= kLongestSide && side == std::floor(side);
  };
  if (numbers->size() != count || !std::ranges::all_of(*numbers, is_side)) {
    return fail(entry.label, " must be ",
                count == 1 ? "a whole number" : "a width and a height in whole numbers",
                " of pixels, from 1 to ", static_cast<int>(kLongestSide));
  }
  for (const double side : *numbers) sides.push_back(static_cast<int>(side));
  return {};
}

Status append_width_and_height(const Entries& entries, const std::string& prefix, std::vector<int>& sides) {
  const auto width = std::ranges::find(entries, prefix + "width", &Entry::key);
  const auto height = std::ranges::find(entries, prefix + "height", &Entry::key);
  if (width == entries.end() && height == entries.end()) return {};
  if (width == entries.end()) return fail(height->label, " has no width to go with it");
  if (height == entries.end()) return fail(width->label, " has no height to go with it");
  HIPCV_TRY(append_sides(*width, 1, sides));
  return append_sides(*height, 1, sides);
}

/// Reads the image size. Specific keys are tried first, since a plain `width` may be the chessboard's.
Status read_size(const Entries& entries, Calibration& calibration) {
  std::vector<int> sides;
  HIPCV_TRY(append_width_and_height(entries, "image", sides));
  if (sides.empty()) {
    const Result<const Entry*> pair = sole_entry(entries, kSizeKeys);
    HIPCV_TRY(pair);
    HIPCV_TRY(*pair != nullptr ? append_sides(**pair, 2, sides)
                               : append_width_and_height(entries, "", sides));
  }
  if (!sides.empty()) calibration.size = Size{sides[0], sides[1]};
  return {};
}

Status read_model(const Entries& entries, bool is_gyroflow, Calibration& calibration) {
  const Entry* says_fisheye = nullptr;
  const Entry* says_pinhole = nullptr;
  for (const Entry& entry : entries) {
    const std::string value = folded(entry.text);
    if (is_among(entry.key, kFisheyeFlagKeys)) {
      if (!is_among(value, " 0 1 false true no yes ")) {
        return fail(entry.label, " is '", entry.text, "', but must be 0, 1, false or true");
      }
      (is_among(value, " 1 true yes ") ? says_fisheye : says_pinhole) = &entry;
    } else if (is_among(value, kFisheyeModels) &&
               (is_among(entry.key, kModelKeys) || is_among(entry.key, kLooseModelKeys))) {
      says_fisheye = &entry;
    } else if (is_among(entry.key, kModelKeys) && !value.empty()) {
      if (!is_among(value, kPinholeModels)) {
        return fail(entry.label, " is '", entry.text,
                    "', but must be plumb_bob, rational_polynomial, radtan or equidistant");
      }
      says_pinhole = &entry;
    }
  }
  if (says_fisheye != nullptr && says_pinhole != nullptr) {
    return fail(says_fisheye->label, " says that the lens is a fisheye, but ", says_pinhole->label,
                " says that it is not");
  }
  // Gyroflow stores every model under fisheye_params, and names the model only if it is not a fisheye.
  calibration.fisheye = says_fisheye != nullptr || (says_pinhole == nullptr && is_gyroflow);
  return {};
}

/// Refuses a Gyroflow profile for a picture that the camera has stretched: neither lens model covers that.
Status check_unstretched(const Entries& top_level) {
  for (const Entry& entry : top_level) {
    const bool is_factor = is_among(entry.key, " inputhorizontalstretch inputverticalstretch ");
    if (entry.text.empty() || !(is_factor || entry.key == "digitallens")) continue;
    const Result<std::vector<double>> factor = entry.numbers();
    if (is_factor && factor && (factor->front() == 0 || factor->front() == 1)) continue;
    return fail(entry.label, " is '", entry.text,
                "', and a stretched picture is not supported; use a mode that has none");
  }
  return {};
}

}  // namespace

Result<Calibration> read_calibration(const std::string& path, const std::string& camera) {
  const Result<Entries> top_level = read_entries(path);
  HIPCV_TRY(top_level);
  HIPCV_TRY(check_repeats(*top_level));
  const Result<Camera> chosen = choose_camera(*top_level, camera);
  HIPCV_TRY(chosen);
  const Entries& own = chosen->entries;
  HIPCV_TRY(check_repeats(own));
  const bool is_gyroflow = folded(chosen->name) == "fisheyeparams";
  if (is_gyroflow) HIPCV_TRY(check_unstretched(*top_level));

  // A camera that gives no model or size of its own takes the top level's.
  Calibration calibration;
  HIPCV_TRY(read_camera(own, calibration));
  HIPCV_TRY(read_model(has_any(own, {kModelKeys, kFisheyeFlagKeys, kLooseModelKeys}) ? own : *top_level,
                       is_gyroflow, calibration));
  HIPCV_TRY(read_distortion(own, calibration));
  HIPCV_TRY(read_size(has_any(own, {kSizeKeys, kSideKeys}) ? own : *top_level, calibration));
  return calibration;
}

}  // namespace hipcv::remap

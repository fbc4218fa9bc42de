#include "kernels/remap/calibration.hpp"

#include <algorithm>
#include <cmath>
#include <string_view>
#include <vector>

#include "kernels/remap/document.hpp"

namespace hipcv::remap {
namespace {

/// Folded spellings of one name, each between spaces.
using Spellings = std::string_view;

constexpr Spellings kCameraKeys = " cameramatrix intrinsicmatrix intrinsics intrinsic mtx k ";
constexpr Spellings kDistortionKeys =
    " distortioncoefficients distortioncoeffs distortion distcoeffs distcoeff distcoefs dist d ";
constexpr Spellings kSizeKeys = " imagesize imgsize cameraresolution resolution dim ";
constexpr Spellings kSideKeys = " imagewidth imageheight width height ";
constexpr Spellings kModelKeys = " distortionmodel ";
constexpr Spellings kFisheyeFlagKeys = " fisheyemodel fisheye ";
/// These may as well name a product, so only a fisheye model's name counts in them.
constexpr Spellings kLooseModelKeys = " model cameramodel lensmodel ";
constexpr Spellings kStereoKeys = " m1 k1 cameramatrix1 ";

constexpr Spellings kPinholeModels = " plumbbob rationalpolynomial pinhole radtan ";
constexpr Spellings kFisheyeModels = " equidistant fisheye kannalabrandt ";

bool is_among(const std::string& name, Spellings spellings) {
  return spellings.find(' ' + name + ' ') != Spellings::npos;
}

bool is_calibration_key(const std::string& key) {
  return std::ranges::any_of(std::array{kCameraKeys, kDistortionKeys, kSizeKeys, kSideKeys, kModelKeys,
                                        kFisheyeFlagKeys, kLooseModelKeys, kStereoKeys},
                             [&](Spellings spellings) { return is_among(key, spellings); });
}

/// Null if there is none.
Result<const Entry*> sole_entry(const std::vector<Entry>& entries, Spellings keys) {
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

Status read_camera(const std::vector<Entry>& entries, Calibration& calibration) {
  const Result<const Entry*> found = sole_entry(entries, kCameraKeys);
  HIPCV_TRY(found);
  if (*found == nullptr) {
    for (const Entry& entry : entries) {
      if (is_among(entry.key, kStereoKeys) && entry.numbers && entry.numbers->size() == 9) {
        return fail(entry.label,
                    " belongs to a stereo pair; name one camera's matrices camera_matrix and "
                    "distortion_coefficients");
      }
    }
    return fail("the file has no camera_matrix (or K, or mtx) at its top level");
  }
  const Entry& entry = **found;
  HIPCV_TRY(entry.numbers);
  const std::vector<double>& k = *entry.numbers;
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

Status read_distortion(const std::vector<Entry>& entries, Calibration& calibration) {
  const Result<const Entry*> found = sole_entry(entries, kDistortionKeys);
  HIPCV_TRY(found);
  if (*found == nullptr) {
    return fail("the file has no distortion_coefficients (or dist_coeffs, dist or D) at its top level");
  }
  const Entry& entry = **found;
  HIPCV_TRY(entry.numbers);
  const std::size_t count = entry.numbers->size();
  if (count != 4 && count != 5 && count != 8 && count != 12 && count != 14) {
    return fail(entry.label, " has ", count, " numbers, but needs 4, 5, 8, 12 or 14");
  }
  std::ranges::copy(*entry.numbers, calibration.distortion.begin());
  return {};
}

/// The `count` sides of a picture that an entry gives.
Status append_sides(const Entry& entry, std::size_t count, std::vector<int>& sides) {
  constexpr double kLongestSide = 1 << 20;
  HIPCV_TRY(entry.numbers);
  const auto is_side = [](double side) {
    return side >= 1 && side <= kLongestSide && side == std::floor(side);
  };
  if (entry.numbers->size() != count || !std::ranges::all_of(*entry.numbers, is_side)) {
    return fail(entry.label, " must be ",
                count == 1 ? "a whole number" : "a width and a height in whole numbers",
                " of pixels, from 1 to ", static_cast<int>(kLongestSide));
  }
  for (const double side : *entry.numbers) sides.push_back(static_cast<int>(side));
  return {};
}

Status append_width_and_height(const std::vector<Entry>& entries, const std::string& prefix,
                               std::vector<int>& sides) {
  const auto width = std::ranges::find(entries, prefix + "width", &Entry::key);
  const auto height = std::ranges::find(entries, prefix + "height", &Entry::key);
  if (width == entries.end() && height == entries.end()) return {};
  if (width == entries.end()) return fail(height->label, " has no width to go with it");
  if (height == entries.end()) return fail(width->label, " has no height to go with it");
  HIPCV_TRY(append_sides(*width, 1, sides));
  return append_sides(*height, 1, sides);
}

/// The plainer a key, the likelier that it is about something else, such as the chessboard.
Status read_size(const std::vector<Entry>& entries, Calibration& calibration) {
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

Status read_model(const std::vector<Entry>& entries, Calibration& calibration) {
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
                    "', but must be plumb_bob, rational_polynomial or equidistant");
      }
      says_pinhole = &entry;
    }
  }
  if (says_fisheye != nullptr && says_pinhole != nullptr) {
    return fail(says_fisheye->label, " says that the lens is a fisheye, but ", says_pinhole->label,
                " says that it is not");
  }
  calibration.fisheye = says_fisheye != nullptr;
  return {};
}

}  // namespace

Result<Calibration> read_calibration(const std::string& path) {
  const Result<std::vector<Entry>> entries = read_entries(path, is_calibration_key);
  HIPCV_TRY(entries);
  Calibration calibration;
  HIPCV_TRY(read_camera(*entries, calibration));
  HIPCV_TRY(read_model(*entries, calibration));
  HIPCV_TRY(read_distortion(*entries, calibration));
  HIPCV_TRY(read_size(*entries, calibration));
  return calibration;
}

}  // namespace hipcv::remap

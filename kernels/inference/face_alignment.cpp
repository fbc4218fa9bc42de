#include "kernels/inference/face_alignment.hpp"

#include <complex>

namespace hipcv::inference {

std::optional<Matrix3> face_alignment(std::span<const Keypoint> landmarks, Size input, double pixel_aspect) {
  // ArcFace's places, in a picture of 112x112. As a complex number, a similarity is a product and a sum.
  using Place = std::complex<double>;
  constexpr int kSide = 112;
  constexpr std::array<Place, 5> kPlaces{
      {{38.2946, 51.6963}, {73.5318, 51.5014}, {56.0252, 71.7366}, {41.5493, 92.3655}, {70.7299, 92.2041}}};
  if (landmarks.size() != kPlaces.size()) return std::nullopt;
  const double scale = static_cast<double>(input.height) / kSide;
  const auto wanted = [&](std::size_t i) { return kPlaces[i] * scale + (input.width - input.height) / 2.0; };
  const auto found = [&](std::size_t i) {
    return Place(landmarks[i].place.x * pixel_aspect, landmarks[i].place.y);
  };

  Place wanted_middle;
  Place found_middle;
  for (std::size_t i = 0; i < kPlaces.size(); ++i) {
    if (landmarks[i].confidence == 0.0) return std::nullopt;
    wanted_middle += wanted(i) / double{kPlaces.size()};
    found_middle += found(i) / double{kPlaces.size()};
  }
  // The least squares are in the input's pixels, as OpenCV and InsightFace have them.
  // In a mirrored picture, each pair of landmarks has changed sides.
  constexpr std::array kMirrored{1, 0, 2, 4, 3};
  Place covariance;
  Place if_mirrored;
  double variance = 0;
  for (std::size_t i = 0; i < kPlaces.size(); ++i) {
    covariance += (wanted(i) - wanted_middle) * std::conj(found(i) - found_middle);
    if_mirrored += (wanted(kMirrored[i]) - wanted_middle) * std::conj(found(i) - found_middle);
    variance += std::norm(found(i) - found_middle);
  }
  const Place turn = variance / (std::norm(if_mirrored) > std::norm(covariance) ? if_mirrored : covariance);
  constexpr double kExtremeScale = 1000;
  if (!(std::abs(turn) > 1 / kExtremeScale && std::abs(turn) < kExtremeScale)) return std::nullopt;
  const Place shift = found_middle - turn * wanted_middle;
  const Matrix3 between_centres{{turn.real() / pixel_aspect, -turn.imag() / pixel_aspect,
                                 shift.real() / pixel_aspect, turn.imag(), turn.real(), shift.imag(), 0, 0,
                                 1}};
  return Matrix3::shift(0.5, 0.5) * between_centres * Matrix3::shift(-0.5, -0.5);
}

}  // namespace hipcv::inference

#include "kernels/geometry/remap/lens.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <optional>

namespace hipcv::remap {
namespace {

using Coefficients = decltype(Calibration::distortion);

Point ray_of(const Matrix3& camera, Point pixel) {
  return {(pixel.x - camera.m[2]) / camera.m[0], (pixel.y - camera.m[5]) / camera.m[4]};
}

class PinholeLens {
 public:
  explicit PinholeLens(const Coefficients& k) : k_(k), tilt_(sensor_tilt(k[12], k[13])) {}

  Undistortion between(const Matrix3& to_ray, const Matrix3& camera) const {
    return {to_ray, false, k_, tilt_, camera};
  }

  /// Blends the camera matrix whose view lies inside the corrected picture with the one whose view contains
  /// it. The picture ends at its last pixel's centre. OpenCV 4.6 goes a pixel further, leaving an empty line.
  std::optional<Matrix3> output_camera(const Matrix3& camera, double alpha, Size frame) const {
    const std::optional<Matrix3> untilt = tilt_.inverse();
    if (!untilt) return std::nullopt;
    constexpr int kCells = 8;
    constexpr double kInfinite = std::numeric_limits<double>::infinity();
    const Point last{frame.width - 1.0, frame.height - 1.0};
    Matrix3 result = camera;
    for (double Point::* const axis : {&Point::x, &Point::y}) {
      double inner_low = -kInfinite;
      double inner_high = kInfinite;
      double outer_low = kInfinite;
      double outer_high = -kInfinite;
      for (int row = 0; row <= kCells; ++row) {
        for (int column = 0; column <= kCells; ++column) {
          const Point pixel{last.x * column / kCells, last.y * row / kCells};
          const double value = undistort((*untilt)(ray_of(camera, pixel))).*axis;
          const int step = axis == &Point::x ? column : row;
          if (step == 0) inner_low = std::max(inner_low, value);
          if (step == kCells) inner_high = std::min(inner_high, value);
          outer_low = std::min(outer_low, value);
          outer_high = std::max(outer_high, value);
        }
      }
      const double inner_focal = last.*axis / (inner_high - inner_low);
      const double outer_focal = last.*axis / (outer_high - outer_low);
      result.m[axis == &Point::x ? 0 : 4] = std::lerp(inner_focal, outer_focal, alpha);
      result.m[axis == &Point::x ? 2 : 5] =
          -std::lerp(inner_focal * inner_low, outer_focal * outer_low, alpha);
    }
    return result;
  }

 private:
  /// Returns the projection on to a sensor that is tilted about x and then about y.
  static Matrix3 sensor_tilt(double about_x, double about_y) {
    const double cos_x = std::cos(about_x);
    const double sin_x = std::sin(about_x);
    const double cos_y = std::cos(about_y);
    const double sin_y = std::sin(about_y);
    return {{cos_x, 0, 0, -sin_x * sin_y, cos_y, 0, sin_y, -cos_y * sin_x, cos_y * cos_x}};
  }

  double radial_gain(Point ray) const {
    const double r2 = ray.x * ray.x + ray.y * ray.y;
    return (1 + r2 * (k_[0] + r2 * (k_[1] + r2 * k_[4]))) / (1 + r2 * (k_[5] + r2 * (k_[6] + r2 * k_[7])));
  }

  /// The tangential and thin-prism terms.
  Point decentring(Point ray) const {
    const auto [x, y] = ray;
    const double r2 = x * x + y * y;
    return {2 * k_[2] * x * y + k_[3] * (r2 + 2 * x * x) + r2 * (k_[8] + r2 * k_[9]),
            2 * k_[3] * x * y + k_[2] * (r2 + 2 * y * y) + r2 * (k_[10] + r2 * k_[11])};
  }

  /// Inverts the distortion by iteration. It stops after as many steps as OpenCV does, converged or not,
  /// because users take the output's camera matrix from OpenCV and ours must match it.
  Point undistort(Point distorted) const {
    constexpr int kSteps = 5;
    Point ray = distorted;
    for (int step = 0; step < kSteps; ++step) {
      const double gain = radial_gain(ray);
      if (gain < 0) return distorted;
      const Point shift = decentring(ray);
      ray = {(distorted.x - shift.x) / gain, (distorted.y - shift.y) / gain};
    }
    return ray;
  }

  Coefficients k_;
  Matrix3 tilt_;
};

class FisheyeLens {
 public:
  explicit FisheyeLens(const Coefficients& k) : k_(k) {}

  Undistortion between(const Matrix3& to_ray, const Matrix3& camera) const {
    return {to_ray, true, k_, {}, camera};
  }

  /// Centres the view on the mean of the four undistorted midpoints of the frame's edges. Each midpoint stays
  /// on its edge at one focal length, and `balance` interpolates from the longest of these to the shortest.
  std::optional<Matrix3> output_camera(const Matrix3& camera, double balance, Size frame) const {
    const Point full{static_cast<double>(frame.width), static_cast<double>(frame.height)};
    const Point middle{std::floor(full.x / 2), std::floor(full.y / 2)};
    const auto left = undistort(ray_of(camera, {0, middle.y}));
    const auto right = undistort(ray_of(camera, {full.x, middle.y}));
    const auto top = undistort(ray_of(camera, {middle.x, 0}));
    const auto bottom = undistort(ray_of(camera, {middle.x, full.y}));
    if (!left || !right || !top || !bottom) return std::nullopt;

    const Point centre{(left->x + right->x + top->x + bottom->x) / 4,
                       (left->y + right->y + top->y + bottom->y) / 4};
    const auto [low_x, high_x] = std::minmax({left->x, right->x, top->x, bottom->x});
    const auto [low_y, high_y] = std::minmax({left->y, right->y, top->y, bottom->y});
    const double aspect = camera.m[0] / camera.m[4];
    const auto [shortest, longest] =
        std::minmax({full.x / 2 / (centre.x - low_x), full.x / 2 / (high_x - centre.x),
                     full.y / 2 / (centre.y - low_y), full.y / 2 / (high_y - centre.y)});
    const double fx = std::lerp(longest, shortest, balance);
    const double fy = fx / aspect;
    // OpenCV shifts both axes by fx.
    return Matrix3{{fx, 0, full.x / 2 - centre.x * fx, 0, fy, full.y / 2 - centre.y * fx, 0, 0, 1}};
  }

 private:
  double distorted_angle(double angle) const {
    const double a2 = angle * angle;
    return angle * (1 + a2 * (k_[0] + a2 * (k_[1] + a2 * (k_[2] + a2 * k_[3]))));
  }

  /// Inverts the distortion by Newton's method. Fails at 90 degrees or more off axis, where no ray exists.
  std::optional<Point> undistort(Point distorted) const {
    constexpr double kRightAngle = std::numbers::pi / 2;
    constexpr int kSteps = 20;
    const double target = std::min(std::hypot(distorted.x, distorted.y), kRightAngle);  // OpenCV's limit
    if (target == 0) return distorted;
    double angle = target;
    for (int step = 0; step < kSteps; ++step) {
      const double a2 = angle * angle;
      const double slope = 1 + a2 * (3 * k_[0] + a2 * (5 * k_[1] + a2 * (7 * k_[2] + a2 * 9 * k_[3])));
      angle -= (distorted_angle(angle) - target) / slope;
    }
    const bool solved = std::abs(distorted_angle(angle) - target) < 1e-9 && angle > 0 && angle < kRightAngle;
    if (!solved) return std::nullopt;
    const double gain = std::tan(angle) / target;
    return Point{distorted.x * gain, distorted.y * gain};
  }

  Coefficients k_;
};

/// Returns the camera matrix, scaled from the calibration's image size to the frame's size.
Result<Matrix3> rescaled_camera(const Calibration& calibration, Size frame) {
  const Size from = calibration.size.value_or(frame);
  if (from == frame) return calibration.camera;
  const double scale_x = static_cast<double>(frame.width) / from.width;
  const double scale_y = static_cast<double>(frame.height) / from.height;
  // Each side of the smaller picture may have been rounded to an even number.
  const double slack = std::max(from.width + from.height, frame.width + frame.height);
  if (std::abs(1.0 * frame.width * from.height - 1.0 * frame.height * from.width) > slack) {
    return fail("the calibration is for ", from.width, "x", from.height, " and the stream is ", frame.width,
                "x", frame.height,
                ", which has another aspect ratio; calibrate the camera in the mode that it runs in");
  }
  return Matrix3{{scale_x, 0, (scale_x - 1) / 2, 0, scale_y, (scale_y - 1) / 2, 0, 0, 1}} *
         calibration.camera;
}

template <class Lens>
Result<Undistortion> undistortion_by(const Lens& lens, const Matrix3& camera, double alpha, Size frame) {
  const std::optional<Matrix3> output = alpha < 0 ? camera : lens.output_camera(camera, alpha, frame);
  const std::optional<Matrix3> to_ray =
      output && output->m[0] > 0 && output->m[4] > 0 ? output->inverse() : std::nullopt;
  if (!to_ray && alpha < 0) return fail("the camera matrix has no inverse");
  if (!to_ray) {
    return fail("no view can be fitted for alpha ", alpha,
                ", as the lens model gives no flat picture at the edges of a ", frame.width, "x",
                frame.height, " frame; use alpha -1");
  }
  return lens.between(*to_ray, camera);
}

}  // namespace

Status check_alpha(double alpha) {
  if (alpha == -1 || (alpha >= 0 && alpha <= 1)) return {};
  return fail("alpha is ", alpha, ", but must be -1 (keep the camera matrix) or from 0 to 1");
}

Result<Undistortion> undistortion(const Calibration& calibration, Model model, double alpha, Size frame) {
  HIPCV_TRY(check_alpha(alpha));
  const Result<Matrix3> camera = rescaled_camera(calibration, frame);
  HIPCV_TRY(camera);

  const Coefficients& k = calibration.distortion;
  if (model == Model::pinhole || (model == Model::automatic && !calibration.fisheye)) {
    return undistortion_by(PinholeLens(k), *camera, alpha, frame);
  }
  if (std::any_of(k.begin() + 4, k.end(), [](double value) { return value != 0; })) {
    return fail("the fisheye model has 4 distortion coefficients, but the calibration has more");
  }
  return undistortion_by(FisheyeLens(k), *camera, alpha, frame);
}

warp::TileMapping mapping_of(const Undistortion& lens, simd::Target target) {
  const auto fill = (lens.is_fisheye ? fill_fisheye : fill_pinhole)[target];
  return [lens, fill](const warp::TileSites& sites, warp::TilePositions& tile) { fill(lens, sites, tile); };
}

}  // namespace hipcv::remap

#include "kernels/analysis/tracking/box_filter.hpp"

#include <cmath>

namespace hipcv::tracking {
namespace {

// These are standard deviations, as shares of the box's size. Those of drift are for one second.
constexpr double kCentreError = 0.02;
constexpr double kCentreDrift = 0.07;
constexpr double kVelocityDrift = 0.5;
constexpr double kSpeedDrift = 0.5;  ///< This one is a share of the speed
constexpr double kSideError = 0.1;
constexpr double kSideDrift = 0.15;
constexpr double kGrowthDrift = 0.05;
constexpr double kFirstGrowth = 0.3;

/// A side that is out by some length puts the centre in doubt by this share of it.
constexpr double kShiftOfWrongSide = 0.5;

/// A side stays between e^-7 and e^20 pixels, however long it is predicted for.
constexpr double kLeastLogSide = -7;
constexpr double kMostLogSide = 20;

constexpr double squared(double value) { return value * value; }

/// Returns the variance of a detection's centre along a side. Even a tiny box may be half a pixel out.
double centre_noise(double side) { return squared(kCentreError * side) + squared(0.5); }

}  // namespace

void BoxFilter::Coordinate::predict(double seconds, double value_noise, double rate_noise) {
  const double gained = rate_noise * seconds;
  value += rate * seconds;
  variance += seconds * (value_noise + 2 * covariance + seconds * (rate_variance + gained / 3));
  covariance += seconds * (rate_variance + gained / 2);
  rate_variance += gained;
}

void BoxFilter::Coordinate::correct(double seen, double noise) {
  const double weight = 1 / (variance + noise);
  const double surprise = (seen - value) * weight;
  value += variance * surprise;
  rate += covariance * surprise;
  rate_variance = std::max(rate_variance - squared(covariance) * weight, 0.0);
  covariance *= noise * weight;
  variance *= noise * weight;
}

void BoxFilter::Coordinate::scale(double factor) {
  value *= factor;
  rate *= factor;
  for (double* moment : {&variance, &covariance, &rate_variance}) *moment *= squared(factor);
}

BoxFilter::BoxFilter(const RectF& first, double speed)
    : x_{centre_of(first).x, centre_noise(first.width), squared(speed)},
      y_{centre_of(first).y, centre_noise(first.height), squared(speed)},
      log_width_{std::log(first.width), squared(kSideError), squared(kFirstGrowth)},
      log_height_{std::log(first.height), squared(kSideError), squared(kFirstGrowth)},
      box_(first) {}

void BoxFilter::predict(double seconds) {
  const double area = box_.width * box_.height;
  const double rate_noise =
      squared(kVelocityDrift) * area + squared(kSpeedDrift) * (squared(x_.rate) + squared(y_.rate));
  for (Coordinate* centre : {&x_, &y_}) centre->predict(seconds, squared(kCentreDrift) * area, rate_noise);
  for (Coordinate* side : {&log_width_, &log_height_}) {
    side->predict(seconds, squared(kSideDrift), squared(kGrowthDrift));
  }
  update_box();
}

void BoxFilter::correct(const RectF& seen) {
  // A box of the wrong size is probably partly hidden, and then its centre is wrong too.
  const auto noise = [](double side, double expected) {
    return centre_noise(expected) + squared(kShiftOfWrongSide * (side - expected));
  };
  x_.correct(centre_of(seen).x, noise(seen.width, box_.width));
  y_.correct(centre_of(seen).y, noise(seen.height, box_.height));
  log_width_.correct(std::log(seen.width), squared(kSideError));
  log_height_.correct(std::log(seen.height), squared(kSideError));
  update_box();
}

void BoxFilter::scale(Point factors) {
  x_.scale(factors.x);
  y_.scale(factors.y);
  log_width_.value += std::log(factors.x);
  log_height_.value += std::log(factors.y);
  update_box();
}

Point BoxFilter::deviation() const {
  return {std::sqrt(x_.variance + centre_noise(box_.width)),
          std::sqrt(y_.variance + centre_noise(box_.height))};
}

void BoxFilter::update_box() {
  const double width = std::exp(std::clamp(log_width_.value, kLeastLogSide, kMostLogSide));
  const double height = std::exp(std::clamp(log_height_.value, kLeastLogSide, kMostLogSide));
  box_ = {x_.value - width / 2, y_.value - height / 2, width, height};
}

}  // namespace hipcv::tracking

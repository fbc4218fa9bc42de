// A Kalman filter for a box that moves and grows at a steady rate. Times are in seconds.
//
// Its four coordinates are the centre and the logarithms of the sides. Their noises are independent, so each
// has a filter of its own, with two states.
#pragma once

#include "common/geometry/rect_f.hpp"

namespace hipcv::tracking {

inline Point centre_of(const RectF& box) { return {box.x + box.width / 2, box.y + box.height / 2}; }

class BoxFilter {
 public:
  /// `speed` is the standard deviation of the unknown velocity, in pixels a second.
  BoxFilter(const RectF& first, double speed);

  void predict(double seconds);
  void correct(const RectF& seen);

  /// Keeps the box at its present size until the next correction.
  void stop_growing() { log_width_.rate = log_height_.rate = 0; }

  /// Follows a frame that is stretched by these factors.
  void scale(Point factors);

  const RectF& box() const { return box_; }
  Point velocity() const { return {x_.rate, y_.rate}; }

  /// Returns the standard deviation, along each axis, of where the next detection's centre will be.
  Point deviation() const;

 private:
  struct Coordinate {
    double value;
    double variance;
    double rate_variance;
    double rate = 0;
    double covariance = 0;

    /// The noises are the variances that the value and the rate gain in a second.
    void predict(double seconds, double value_noise, double rate_noise);
    void correct(double seen, double noise);
    void scale(double factor);
  };

  void update_box();

  Coordinate x_;
  Coordinate y_;
  Coordinate log_width_;
  Coordinate log_height_;
  RectF box_;
};

}  // namespace hipcv::tracking

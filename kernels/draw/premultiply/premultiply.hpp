// Multiplies colours by their alpha, or divides them by it. Colours count from black, a chroma sample takes
// the mean alpha of its pixels, and a colour that is divided by 0 is black. Results are rounded and clipped.
#pragma once

#include "common/exec/driver.hpp"
#include "kernels/draw/canvas.hpp"

namespace hipcv::premultiply {

enum class Direction : std::uint8_t { multiply, divide };

/// Writes the colours in `area` of `out`, which may be `in`. The layout is planewise, and has alpha. An alpha
/// plane is only read from `in`, and packed alpha is copied.
Status run(Direction direction, const Layout& layout, const Frame& in, const Frame& out, const Rect& area,
           const Driver& driver);

/// The work on one plane, and the arithmetic that the back ends follow step by step.
struct Job {
  View in;
  View out;
  View alpha;  ///< This has no data if the alpha is a channel of `in`.
  draw::Canvas canvas;
  Rect area;  ///< In samples
  Direction direction;
  float black;
  float highest;
  float per_sum;  ///< Converts the sum of four alphas to an opacity

  constexpr float gain(int alpha_sum) const {
    const float opacity = static_cast<float>(alpha_sum) * per_sum;
    return direction == Direction::multiply || alpha_sum == 0 ? opacity : 1 / opacity;
  }

  constexpr int scaled(int value, float by) const {
    return round_to_even(clamped(black + (static_cast<float>(value) - black) * by, 0.0F, float{highest}));
  }

  static constexpr int read(const View& plane, int x, int y) {
    const std::uint8_t* sample = plane.pixel(x, y);
    return plane.type == SampleType::u8 ? sample[0] : sample[0] | sample[1] << 8;
  }

  /// Returns the sum of the alphas of a sample's four pixels, from an alpha plane.
  constexpr int alpha_sum(int x, int y) const {
    const draw::Pair columns = canvas.columns(x);
    const draw::Pair rows = canvas.rows(y);
    return read(alpha, columns.first, rows.first) + read(alpha, columns.second, rows.first) +
           read(alpha, columns.first, rows.second) + read(alpha, columns.second, rows.second);
  }
};

struct Jobs {
  std::array<Job, 3> planes;
  int count;
};

inline simd::Dispatch<void(const Job& job, Rows rows)> scale_on_host;
HIPCV_DEVICE_FACTORY Status scale_on_device(const Jobs& jobs, gpu::Stream& stream);

}  // namespace hipcv::premultiply

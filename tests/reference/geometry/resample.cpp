#include "tests/reference/geometry/resample.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <numbers>

#include "tests/reference/color.hpp"

namespace reference {
namespace {

/// The weight of each input sample in one output sample.
using Weights = std::map<int, double>;

Channel filter(const Channel& in, bool vertical, int size, const std::function<Weights(int)>& weights_of) {
  Channel out(vertical ? in.width : size, vertical ? size : in.height);
  for (int i = 0; i < size; ++i) {
    for (const auto& [source, weight] : weights_of(i)) {
      for (int j = 0; j < (vertical ? in.width : in.height); ++j) {
        (vertical ? out.at(j, i) : out.at(i, j)) += weight * (vertical ? in.at(j, source) : in.at(source, j));
      }
    }
  }
  return out;
}

double keys_cubic(double u, double a) {
  if (u <= 1) return (a + 2) * std::pow(u, 3) - (a + 3) * u * u + 1;
  return u < 2 ? a * (std::pow(u, 3) - 5 * u * u + 8 * u - 4) : 0;
}

double windowed_sinc(double u, int lobes) {
  const double angle = std::numbers::pi * u;
  if (u < 1e-12) return 1;
  return u < lobes ? lobes * std::sin(angle) * std::sin(angle / lobes) / (angle * angle) : 0;
}

/// `center` is an edge coordinate: sample i covers [i, i + 1).
double raw_weight(const Resizing& how, double scale, double center, int i) {
  const double widening = how.antialias ? std::max(scale, 1.0) : 1;
  const double offset = (i + 0.5 - center) / widening;
  const double u = std::abs(offset);
  if (how.interpolation == "nearest") return i == std::floor(center + 1e-9) ? 1 : 0;
  if (how.interpolation == "linear") return u < 1 ? 1 - u : 0;
  if (how.interpolation == "cubic") return keys_cubic(u, how.antialias ? -0.5 : -0.75);
  if (how.interpolation == "lanczos") return windowed_sinc(u, how.antialias ? 3 : 4);
  if (how.antialias) {  // Pillow's box is defined by its rounding errors, which settle the ties.
    const double place = (i - center + 0.5) * (1 / widening);
    const bool in_window = i + 1 > center - widening / 2 + 0.5 && i + 1 <= center + widening / 2 + 0.5;
    return in_window && place > -0.5 && place <= 0.5 ? 1 : 0;
  }
  return std::max(0.0, std::min(i + 1.0, center + scale / 2) - std::max<double>(i, center - scale / 2));
}

/// The rows that share an output row's moment: those of its field, or all.
struct Field {
  int first = 0;
  int gap = 1;
  int last;

  Field(int count, bool interlaced, int output) : last(count - 1) {
    if (!interlaced) return;
    gap = 2;
    first = std::min(output % 2, last);
    last = (last - first) / 2;
  }

  int operator[](int index) const { return first + gap * std::clamp(index, 0, last); }
};

/// `position` counts samples, with 0 at the centre of the first.
Weights look_at(const Resizing& how, double scale, double position, const Field& field) {
  const double center = (position - field.first) / field.gap + 0.5;
  const int reach = static_cast<int>(4 * std::max(scale, 1.0)) + 2;
  Weights weights;
  double sum = 0;
  for (int i = static_cast<int>(center) - reach; i <= static_cast<int>(center) + reach; ++i) {
    const double weight = raw_weight(how, scale, center, i);
    if (weight == 0 || (how.antialias && (i < 0 || i > field.last))) continue;
    weights[field[i]] += weight;
    sum += weight;
  }
  if (how.antialias && sum < 0.25) return {{field[static_cast<int>(std::floor(center))], 1}};
  for (auto& [sample, weight] : weights) weight /= sum;
  return weights;
}

/// One direction of a channel: its samples each span `span` pixels.
struct Line {
  int pixels;
  int span;
  bool cosited;

  int samples() const { return (pixels + span - 1) / span; }
  double first_site() const { return cosited ? 0 : (span - 1) / 2.0; }
};

struct Direction {
  bool vertical;
  bool interlaced;
  int start;  ///< Of the picture, in output pixels
  int length;
};

Channel from_sites(const Channel& in, Direction way, Line from, Line to, const Resizing& how) {
  const double scale = static_cast<double>(from.pixels) / way.length;
  return filter(in, way.vertical, to.samples(), [&](int i) {
    const double pixel = (i * to.span + to.first_site() + 0.5 - way.start) * scale - 0.5;
    const double position = (pixel - from.first_site()) / from.span;
    return look_at(how, scale * to.span / from.span, position, Field(from.samples(), way.interlaced, i));
  });
}

Channel repeated(const Channel& in, Direction way, Line from) {
  return filter(in, way.vertical, from.pixels, [&](int pixel) {
    const Field field(from.samples(), way.interlaced, pixel);
    return Weights{{field[pixel / field.gap / from.span], 1}};
  });
}

Channel averaged(const Channel& in, Direction way, Line to) {
  return filter(in, way.vertical, to.samples(), [&](int sample) {
    const Field field(to.pixels, way.interlaced, sample);
    Weights weights;
    for (int i = 0; i < to.span; ++i) weights[field[sample / field.gap * to.span + i]] += 1.0 / to.span;
    return weights;
  });
}

enum class ChromaRule : std::uint8_t { blocks, linear, scaled, linear_then_scaled };

Channel move(const Channel& in, Direction way, Line from, Line to, const Resizing& how, ChromaRule rule) {
  if (rule == ChromaRule::scaled) return from_sites(in, way, from, to, how);
  if (rule == ChromaRule::linear_then_scaled) {
    const Line before{from.pixels, 1, false};
    const Line after{to.pixels, 1, false};
    const Channel full =
        from_sites(in, {way.vertical, way.interlaced, 0, from.pixels}, from, before, {"linear"});
    return from_sites(from_sites(full, way, before, after, how), {way.vertical, way.interlaced, 0, to.pixels},
                      after, to, {"area"});
  }
  const bool resited = from.span == 2 && to.span == 2 && from.cosited != to.cosited;
  if (rule == ChromaRule::linear || resited) {
    return from_sites(in, way, from, to, {to.span > from.span ? "area" : "linear"});
  }
  const Channel resized =
      from_sites(repeated(in, way, from), way, {from.pixels, 1, false}, {to.pixels, 1, false}, how);
  return averaged(resized, way, to);
}

Picture resample(const Video& from, const Video& to, const Picture& picture, const Resizing& how,
                 ChromaRule rule) {
  const std::array border = color_samples(to, how.border);
  Picture result;
  for (int target = 0; target < to.channels(); ++target) {
    Picture moved;
    for (int c = 0; c < from.channels(); ++c) {
      const Channel across =
          move(picture[c], {false, false, how.x, how.width}, {from.width, from.span_x(c), from.cosited_x},
               {to.width, to.span_x(target), to.cosited_x}, how, rule);
      moved.push_back(move(across, {true, from.interlaced, how.y, how.height},
                           {from.height, from.span_y(c), from.cosited_y},
                           {to.height, to.span_y(target), to.cosited_y}, how, rule));
    }
    Channel channel = recolor(from, to, moved)[target];
    for (int y = 0; y < channel.height; ++y) {
      for (int x = 0; x < channel.width; ++x) {
        const int across = x * to.span_x(target) - how.x;
        const int down = y * to.span_y(target) - how.y;
        if (across < 0 || across >= how.width || down < 0 || down >= how.height) {
          channel.at(x, y) = border[target];
        }
      }
    }
    result.push_back(channel);
  }
  return clipped(to, result);
}

}  // namespace

Picture convert(const Video& from, const Video& to, const Picture& picture, bool linear_chroma) {
  return resample(from, to, picture, {"nearest", false, 0, 0, to.width, to.height},
                  linear_chroma ? ChromaRule::linear : ChromaRule::blocks);
}

Picture resize(const Video& from, const Video& to, const Picture& picture, Resizing how) {
  if (how.width == 0) {
    how.width = to.width;
    how.height = to.height;
  }
  const bool same_size = from.width == to.width && from.height == to.height;
  if (same_size && how.width == to.width && how.height == to.height) {
    return convert(from, to, picture, how.linear_chroma);
  }
  if (from.is_yuv() && to.is_yuv()) return resample(from, to, picture, how, ChromaRule::scaled);
  return resample(from, to, picture, how,
                  how.linear_chroma ? ChromaRule::linear_then_scaled : ChromaRule::blocks);
}

}  // namespace reference

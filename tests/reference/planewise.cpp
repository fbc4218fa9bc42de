#include "tests/reference/planewise.hpp"

#include "tests/reference/color.hpp"

namespace reference {

double Sheet::at(int x, int y) const {
  const int column = inside(x, samples.width, rule);
  const int row = inside(y, samples.height, rule);
  return column < 0 || row < 0 ? border_color : samples.at(column, row);
}

Channel Sheet::map(const std::function<double(int x, int y)>& sample) const {
  Channel result = samples;
  for (int y = 0; y < result.height; ++y) {
    for (int x = 0; x < result.width; ++x) result.at(x, y) = sample(x, y);
  }
  return result;
}

Picture planewise(const Video& video, const Picture& picture, Scope scope, const Outside& outside,
                  const std::function<Channel(const Sheet&)>& formula) {
  Picture result = picture;
  for (int c = 0; c < video.channels(); ++c) {
    const Channel& in = picture[c];
    const bool is_chroma = video.is_yuv() && (c == 1 || c == 2);
    if (is_chroma && scope == Scope::to_gray) {
      result[c] = {in.width, in.height, (video.max_value() + 1) / 2.0};
    }
    if ((is_chroma || c == 3) && scope != Scope::everything) continue;
    const int fields = video.interlaced && in.height > 1 ? 2 : 1;
    for (int field = 0; field < fields; ++field) {
      Sheet sheet{{in.width, (in.height - field + fields - 1) / fields},
                  c,
                  video.span_x(c),
                  video.span_y(c),
                  outside.rule,
                  color_samples(video, outside.argb)[c],
                  field};
      sheet.samples = sheet.map([&](int x, int y) { return in.at(x, y * fields + field); });
      const Channel out = formula(sheet);
      for (int y = 0; y < out.height; ++y) {
        for (int x = 0; x < out.width; ++x) result[c].at(x, y * fields + field) = out.at(x, y);
      }
    }
  }
  return clipped(video, result);
}

}  // namespace reference

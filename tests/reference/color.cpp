#include "tests/reference/color.hpp"

#include <algorithm>
#include <cmath>

namespace reference {
namespace {

using Triple = std::array<double, 3>;

class Codec {
 public:
  explicit Codec(const Video& video)
      : colors_(video.colors()),
        yuv_(video.is_yuv()),
        kr_(video.kr),
        kb_(video.kb),
        kg_(1 - kr_ - kb_),
        step_(std::pow(2, video.depth() - 8)),
        black_(video.limited ? 16 * step_ : 0),
        luma_span_(video.limited ? 219 * step_ : video.max_value()),
        chroma_span_(video.limited ? 224 * step_ : video.max_value()) {}

  Triple decode(const Triple& samples) const {
    const double y = level(samples[0]);
    if (colors_ == 1) return {y, y, y};
    if (!yuv_) return {y, level(samples[1]), level(samples[2])};
    const double r = y + 2 * (1 - kr_) * (samples[2] - 128 * step_) / chroma_span_;
    const double b = y + 2 * (1 - kb_) * (samples[1] - 128 * step_) / chroma_span_;
    return {r, (y - kr_ * r - kb_ * b) / kg_, b};
  }

  Triple encode(const Triple& rgb) const {
    const auto [r, g, b] = rgb;
    if (colors_ == 3 && !yuv_) return {sample(r), sample(g), sample(b)};
    const double y = kr_ * r + kg_ * g + kb_ * b;
    return {sample(y), 128 * step_ + chroma_span_ * (b - y) / (2 * (1 - kb_)),
            128 * step_ + chroma_span_ * (r - y) / (2 * (1 - kr_))};
  }

 private:
  double level(double sample) const { return (sample - black_) / luma_span_; }
  double sample(double level) const { return black_ + level * luma_span_; }

  int colors_;
  bool yuv_;
  double kr_, kb_, kg_, step_, black_, luma_span_, chroma_span_;
};

}  // namespace

Picture recolor(const Video& from, const Video& to, const Picture& picture) {
  Video target = to;
  if (from.is_yuv() && to.colors() == 1) {
    target.kr = from.kr;
    target.kb = from.kb;
  }
  const Codec decoder(from);
  const Codec encoder(target);
  const int colors_in = from.colors();
  const int colors_out = to.colors();
  Picture result(to.channels(),
                 Channel(picture[0].width, picture[0].height, to.has_alpha() ? to.max_value() : 255));
  for (std::size_t i = 0; i < picture[0].values.size(); ++i) {
    Triple samples{};
    for (int c = 0; c < colors_in; ++c) samples[c] = picture[c].values[i];
    samples = encoder.encode(decoder.decode(samples));
    for (int c = 0; c < colors_out; ++c) result[c].values[i] = samples[c];
  }
  if (!from.has_alpha() || !to.has_alpha()) return result;
  result[3] = picture[3];
  for (double& alpha : result[3].values) alpha = alpha * to.max_value() / from.max_value();
  return result;
}

std::array<double, 4> color_samples(const Video& video, std::uint32_t argb) {
  const Triple exact =
      Codec(video).encode({(argb >> 16 & 255) / 255.0, (argb >> 8 & 255) / 255.0, (argb & 255) / 255.0});
  const auto stored = [&](int c) {
    return std::clamp<double>(std::nearbyint(exact[c]), 0, video.max_value());
  };
  return {stored(0), stored(1), stored(2),
          video.has_alpha() ? std::nearbyint((argb >> 24) * video.max_value() / 255.0) : 255.0};
}

Picture clipped(const Video& video, Picture picture) {
  const double highest = video.max_value();
  for (Channel& channel : picture) {
    for (double& value : channel.values) value = std::clamp(value, 0.0, highest);
  }
  return picture;
}

}  // namespace reference

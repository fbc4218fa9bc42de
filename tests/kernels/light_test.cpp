// Wide gamuts and HDR.
#include "tests/reference/light.hpp"

#include "kernels/geometry/resize/resize.hpp"
#include "tests/reference/color.hpp"
#include "tests/reference/geometry/resample.hpp"
#include "tests/support/harness.hpp"

namespace hipcv::lights {
namespace {

using namespace support;
using reference::Picture;

constexpr Light kPq{Primaries::bt2020, Transfer::pq};
constexpr Light kHlg{Primaries::bt2020, Transfer::hlg};
constexpr Light kWide{Primaries::bt2020};
constexpr std::array kLights{Light{},
                             Light{Primaries::bt709, Transfer::srgb},
                             Light{Primaries::display_p3, Transfer::srgb},
                             Light{Primaries::bt709, Transfer::linear},
                             kWide,
                             kPq,
                             Light{Primaries::bt2020, Transfer::pq, 4000},
                             Light{Primaries::bt2020, Transfer::pq, 150},
                             kHlg};

reference::Signal signal_of(const Light& light) {
  return {std::array{"bt709", "bt2020", "p3"}[static_cast<int>(light.primaries)],
          std::array{"bt709", "srgb", "linear", "pq", "hlg"}[static_cast<int>(light.transfer)],
          light.peak_nits};
}

Layout lit(Format format, Size size, const Light& light) {
  Layout layout = usual_layout(format, size.width, size.height);
  layout.light = light;
  if (light.primaries == Primaries::bt2020) layout.matrix = kBt2020;
  return layout;
}

Picture resized(const Layout& in, const Layout& out, const Picture& input,
                const resize::Params& params = {}) {
  return run_everywhere({in, out, [&](const Executor& on) { return resize::plan(params, in, out, on); }},
                        input);
}

Picture flat(const Layout& layout, const std::vector<double>& samples) {
  Picture picture = video_of(layout).filled(0);
  for (std::size_t c = 0; c < picture.size(); ++c) std::ranges::fill(picture[c].values, samples.at(c));
  return picture;
}

reference::Video rgb_like(const Layout& layout) { return {"GBR_16LE", layout.width, layout.height}; }

/// Applies the formula to each pixel, with its chroma repeated before and averaged after.
Picture relit(const Layout& in, const Layout& out, const Picture& input, bool compresses) {
  reference::Video rgb = rgb_like(in);
  rgb.interlaced = in.interlaced;
  Picture pixels = reference::convert(video_of(in), rgb, input);
  for (std::size_t i = 0; i < pixels[0].values.size(); ++i) {
    const auto value = [&](int c) { return pixels[c].values[i] / 65535; };
    const std::array result = reference::relight(signal_of(in.light), signal_of(out.light), compresses,
                                                 {value(0), value(1), value(2)});
    for (int c = 0; c < 3; ++c) pixels[c].values[i] = 65535 * result[c];
  }
  Picture result = reference::convert(rgb, video_of(out), pixels);
  if (in.info().has_alpha && out.info().has_alpha) {
    result[kAlpha] = reference::convert(video_of(in), video_of(out), input)[kAlpha];
  }
  return result;
}

/// Returns random colours of every brightness that every gamut holds. At a gamut's edge a channel is the
/// difference of large numbers, and its gamma magnifies any rounding.
Picture pale_picture(Random& random, const Layout& layout) {
  Picture rgb = rgb_like(layout).filled(0);
  for (int y = 0; y < layout.height; y += 4) {
    for (int x = 0; x < layout.width; x += 2) {
      const double level = random.between(3000, 60000);
      for (int i = 0; i < 3 * 8; ++i) {
        rgb[i / 8].at(std::min(x + i % 2, layout.width - 1), std::min(y + i % 8 / 2, layout.height - 1)) =
            level * (1 + random.between(-40, 40) / 1000.0);
      }
    }
  }
  Picture picture = reference::convert(rgb_like(layout), video_of(layout), rgb);
  if (layout.info().has_alpha) picture[kAlpha] = random.picture(video_of(layout))[kAlpha];
  for (reference::Channel& channel : picture) {
    for (double& value : channel.values) value = std::round(value);
  }
  return picture;
}

TEST(Light, EveryPairOfLightsIsItsFormula) {
  Random random(1);
  const std::array inputs{"I420_10LE", "P010_10LE", "NV12",      "v210",     "BGRA",
                          "A444_10LE", "GBR_10LE",  "RGBA64_LE", "Y444_12LE"};
  const std::array outputs{"I420", "P010_10LE", "I422_10LE", "RGB", "ARGB", "A420", "Y444_10LE", "GBR_10LE"};
  for (const Light& from : kLights) {
    for (const Light& to : kLights) {
      if (looks_alike(from, to)) continue;
      const Size size = random_size(random);
      Layout in = lit(named(random.one_of(inputs)), size, from);
      Layout out = lit(named(random.one_of(outputs)), in.size(), to);
      // Chroma that is averaged before the light is converted is close to the formula, but is another one.
      if (out.info().chroma.shift_x > in.info().chroma.shift_x ||
          out.info().chroma.shift_y > in.info().chroma.shift_y) {
        out.format = planar_format(Family::yuv, in.info().chroma, out.info().has_alpha, out.info().depth);
      }
      in.interlaced = out.interlaced = random.between(0, 3) == 0;
      in.siting = out.siting = {};
      const bool compresses = random.between(0, 3) != 0;
      const Picture input = pale_picture(random, in);
      const Picture actual =
          resized(in, out, input, {.tone_mapping = compresses ? ToneMapping::automatic : ToneMapping::clip});
      EXPECT_TRUE(is_within(1, actual, relit(in, out, input, compresses)))
          << text_of(in) << ' ' << signal_of(from).transfer << " to " << text_of(out) << ' '
          << signal_of(to).transfer;
    }
  }
}

TEST(Light, AnyColourAtAllIsNearItsFormula) {
  Random random(2);
  for (const Light& light : {kPq, kHlg, kWide}) {
    const Layout in = lit(Format::i420_10, {301, 37}, light);
    const Layout out = lit(Format::nv12, in.size(), {});
    const Picture input = random.picture(video_of(in));
    const Distance gap = distance(resized(in, out, input), relit(in, out, input, true));
    EXPECT_LT(gap.mean, 0.3);
    EXPECT_LT(gap.largest, 6);
  }
}

TEST(Light, ALetterboxKeepsItsOwnColour) {
  const Layout in = lit(Format::p010, {64, 16}, kPq);
  const Layout out = lit(Format::i420, {32, 16}, {});
  const Picture actual = resized(in, out, flat(in, {64, 512, 512}),
                                 {.fit = resize::Fit::letterbox, .border_color = {0xffffffff}});
  EXPECT_EQ(actual[0].at(5, 3), 235);
  EXPECT_EQ(actual[0].at(5, 4), 16);
  EXPECT_EQ(actual[0].at(5, 12), 235);
}

TEST(Light, NoneOnlyRelabels) {
  Random random(3);
  const Layout in = lit(Format::i420_10, {70, 6}, kPq);
  Layout out = in;
  out.light = {};
  const Picture input = random.picture(video_of(in));
  EXPECT_TRUE(is_within(0, resized(in, out, input, {.tone_mapping = ToneMapping::none}), input));
}

TEST(Light, PremultipliedColoursAreConvertedAsIfStraight) {
  const Layout in = lit(Format::bgra, {37, 2}, kLights[1]);
  const Layout out = lit(named("Y444_10LE"), in.size(), kPq);
  const auto plan = [&](const Executor& on) {
    return convert::plan({.is_premultiplied = true}, in, out, on);
  };
  EXPECT_TRUE(is_within(1, run_everywhere({in, out, plan}, flat(in, {102, 102, 102, 102})),
                        flat(out, {64 + 0.4 * (572.7 - 64), 512, 512})));
}

TEST(LightFieldCase, WideGamut) {
  const Layout in = lit(Format::i420_10, {70, 2}, kWide);
  const Layout out = lit(Format::i420, in.size(), {});
  EXPECT_TRUE(is_within(1, resized(in, out, flat(in, {500, 440, 620})), flat(out, {120, 110, 172})));
}

TEST(LightFieldCase, WhiteIs203Nits) {
  EXPECT_EQ(sample_values({0xffffffff}, lit(Format::p010, {2, 2}, kPq)), (std::array{573, 512, 512, 255}));
  EXPECT_EQ(sample_values({0xffffffff}, lit(Format::p010, {2, 2}, kHlg)), (std::array{721, 512, 512, 255}));
  EXPECT_EQ(sample_values(kOpaqueBlack, lit(Format::p010, {2, 2}, kPq)), (std::array{64, 512, 512, 255}));
}

}  // namespace
}  // namespace hipcv::lights

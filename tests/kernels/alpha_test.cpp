// Every kernel that mixes pixels, on frames with alpha.
#include "kernels/draw/boxes/boxes.hpp"
#include "kernels/draw/composite/composite.hpp"
#include "kernels/draw/redact/redact.hpp"
#include "kernels/filter/bilateral/bilateral.hpp"
#include "kernels/filter/boxblur/boxblur.hpp"
#include "kernels/filter/convolve/convolve.hpp"
#include "kernels/filter/deinterlace/deinterlace.hpp"
#include "kernels/filter/gaussian/gaussian.hpp"
#include "kernels/filter/median/median.hpp"
#include "kernels/filter/morphology/morphology.hpp"
#include "kernels/filter/sharpen/sharpen.hpp"
#include "kernels/filter/threshold/threshold.hpp"
#include "kernels/geometry/resize/resize.hpp"
#include "kernels/geometry/warp/warp.hpp"
#include "tests/reference/draw/boxes.hpp"
#include "tests/reference/filters.hpp"
#include "tests/reference/geometry/resample.hpp"
#include "tests/support/filter_cases.hpp"

namespace hipcv::alphas {
namespace {

using namespace support;
using reference::Picture;

struct Mixer {
  const char* name;
  std::function<Planned(const Layout& in, const Layout& out, const Executor& on)> plan;
  bool resizes = false;
};

template <class Params>
Mixer filter(const char* name, const Params& params) {
  return {name, [=](const Layout& in, const Layout& /*out*/, const Executor& on) {
            return on_whole_frame(plan(params, in, on));
          }};
}

Mixer redaction(const char* name, redact::Method method) {
  return {name, [=](const Layout& in, const Layout& /*out*/, const Executor& on) {
            const std::array boxes{Rect{3, 1, 21, 9}};
            return with_data(redact::plan(in, on),
                             redact::work_for({method}, boxes, in).value_or(redact::Work()));
          }};
}

std::vector<Mixer> mixers() {
  return {filter("gaussian", gaussian::Params{{}, 1.5}),
          filter("boxblur", boxblur::Params{{}, 5}),
          filter("median", median::Params{{}, 5}),
          filter("bilateral", bilateral::Params{{}, 5, 900}),
          filter("sharpen", sharpen::Params{}),
          filter("emboss", convolve::Emboss{}),
          filter("edges", convolve::Edges{}),
          filter("close", morphology::Params{{}, morphology::Operation::close}),
          filter("threshold", threshold::Params{{}, threshold::Type::tozero, threshold::Method::mean}),
          redaction("pixelate", redact::Method::pixelate),
          redaction("blur", redact::Method::blur),
          {"warp",
           [](const Layout& in, const Layout& out, const Executor& on) {
             return warp::plan({{Border::reflect}, warp::Interpolation::cubic},
                               Matrix3{{0.9, 0.2, 0.3, -0.1, 1.1, 0.4, 0, 0, 1}}, in, out, on);
           }},
          {"deinterlace",
           [](const Layout& in, const Layout& out, const Executor& on) {
             return with_data(deinterlace::plan({deinterlace::Method::bob}, in, out, on),
                              deinterlace::Fields{});
           }},
          {"resize",
           [](const Layout& in, const Layout& out, const Executor& on) {
             return resize::plan({resample::Interpolation::lanczos, true}, in, out, on);
           },
           true}};
}

std::vector<Format> alpha_formats() {
  return {Format::argb, named("A420"), named("GBRA"), named("A444_10LE"), named("A422_16LE")};
}

Picture mixed(const Mixer& mixer, const Layout& in, const Picture& input, bool weighs = true,
              std::optional<Layout> to = std::nullopt) {
  const Layout out = to.value_or(mixer.resizes ? usual_layout(in.format, 22, 10) : in);
  return run_everywhere(
      {in, out, [&](const Executor& on) { return mixer.plan(in, out, on); }, false, nullptr, weighs}, input);
}

/// Returns the mean alpha, from 0 to 1, of the pixels that each sample of a channel stands for.
reference::Channel visibility(const reference::Video& video, const Picture& picture, int c) {
  reference::Channel shares = picture[c];
  for (int y = 0; y < shares.height; ++y) {
    for (int x = 0; x < shares.width; ++x) {
      const std::vector pixels = video.pixels_of(c, x, y);
      double sum = 0;
      for (const auto& [column, row] : pixels) sum += picture[kAlpha].at(column, row);
      shares.at(x, y) = sum / static_cast<double>(pixels.size()) / video.max_value();
    }
  }
  return shares;
}

/// Multiplies the colours by their visibility, so that a difference counts as much as it shows.
Picture as_seen(const reference::Video& video, Picture picture) {
  for (int c = 0; c < 3; ++c) {
    std::ranges::transform(picture[c].values, visibility(video, picture, c).values, picture[c].values.begin(),
                           std::multiplies());
  }
  return picture;
}

/// Returns one level, or for 16 bits the precision of the weighted frames.
double tolerance(const Layout& layout) { return layout.info().depth == 16 ? 6 : 1; }

TEST(Alpha, TheColourOfAnInvisiblePixelNeverShows) {
  Random random(1);
  for (const Format format : alpha_formats()) {
    const Layout layout = usual_layout(format, 37, 14);
    const reference::Video video = video_of(layout);
    Picture one = random.picture(video);
    for (int i = 0; i < 37 * 14; ++i) one[kAlpha].values[i] *= (i % 37 / 6 + i / 37 / 4) % 2;
    Picture other = random.picture(video);
    other[kAlpha] = one[kAlpha];
    for (int c = 0; c < 3; ++c) {
      const reference::Channel shown = visibility(video, one, c);
      for (std::size_t i = 0; i < shown.values.size(); ++i) {
        if (shown.values[i] != 0) other[c].values[i] = one[c].values[i];
      }
    }
    for (const Mixer& mixer : mixers()) {
      const Picture result = mixed(mixer, layout, one);
      const reference::Video out = video_of(usual_layout(format, result[0].width, result[0].height));
      // A chroma sample's alpha is filtered on its own grid, and so is not quite the mean of its pixels'.
      const std::size_t channels = layout.info().is_subsampled() ? 1 : 3;
      Picture seen = as_seen(out, result);
      seen.resize(channels);
      EXPECT_TRUE(is_within(2 * tolerance(layout), seen, as_seen(out, mixed(mixer, layout, other))))
          << mixer.name << " on " << text_of(layout);
    }
  }
}

TEST(Alpha, AFlatColourStaysFlatBesideInvisiblePixels) {
  for (const Format format : alpha_formats()) {
    const Layout layout = usual_layout(format, 37, 14);
    const reference::Video video = video_of(layout);
    const Picture all = [&] {
      Picture picture = video.filled(std::round(0.6 * video.max_value()));
      std::ranges::fill(picture[kAlpha].values, video.max_value());
      return picture;
    }();
    Picture logo = video.filled(0);
    for (int c = 0; c < kMaxComponents; ++c) {
      for (int y = 4 / video.span_y(c); y < 10 / video.span_y(c); ++y) {
        std::fill_n(&logo[c].at(8 / video.span_x(c), y), 18 / video.span_x(c), all[c].values[0]);
      }
    }
    for (const Mixer& mixer : mixers()) {
      const Picture actual = mixed(mixer, layout, logo);
      Picture expected = mixed(mixer, layout, all);
      expected[kAlpha] = actual[kAlpha];
      const reference::Video out = video_of(usual_layout(format, actual[0].width, actual[0].height));
      Picture seen = as_seen(out, actual);
      // Subsampled chroma has its own grid, so a faint pixel at the edge may lie beyond its visible samples.
      EXPECT_TRUE(is_within(13 * video.level(), seen, as_seen(out, expected)))
          << mixer.name << " on " << text_of(layout);
      seen.resize(layout.info().is_subsampled() ? 1 : 3);
      EXPECT_TRUE(is_within(2 * video.level(), seen, as_seen(out, expected)))
          << mixer.name << " on " << text_of(layout);
    }
  }
}

TEST(Alpha, OpaqueFramesKeepTheirBytesAndSoDoesAlphaItself) {
  Random random(2);
  for (const Format format : alpha_formats()) {
    const Layout layout = usual_layout(format, 37, 14);
    const Picture input = random.picture(video_of(layout));
    Picture opaque = input;
    std::ranges::fill(opaque[kAlpha].values, layout.info().max_value());
    for (const Mixer& mixer : mixers()) {
      EXPECT_TRUE(is_within(0, mixed(mixer, layout, opaque), mixed(mixer, layout, opaque, false)))
          << mixer.name;
    }
    for (const Mixer& mixer : {mixers().front(), mixers().back()}) {
      EXPECT_EQ(mixed(mixer, layout, input)[kAlpha].values, mixed(mixer, layout, input, false)[kAlpha].values)
          << mixer.name;
    }
  }
}

/// Returns the picture that the linear `formula` gives with alpha as the weight. `formula` clips its results,
/// so it is given only values that are far from the ends of the range.
Picture weighted(const reference::Video& video, const Picture& input,
                 const std::function<Picture(const Picture&)>& formula) {
  const double zero = 0.3 * video.max_value();
  Picture colors = input;
  Picture weights = input;
  for (int c = 0; c < 3; ++c) {
    const reference::Channel shown = visibility(video, input, c);
    for (std::size_t i = 0; i < shown.values.size(); ++i) {
      colors[c].values[i] = zero + 0.4 * shown.values[i] * input[c].values[i];
      weights[c].values[i] = zero + 0.4 * shown.values[i] * video.max_value();
    }
  }
  colors = formula(colors);
  weights = formula(weights);
  for (int c = 0; c < 3; ++c) {
    std::ranges::transform(colors[c].values, weights[c].values, colors[c].values.begin(),
                           [&](double sum, double weight) {
                             return std::clamp((sum - zero) / (weight - zero), 0.0, 1.0) * video.max_value();
                           });
  }
  return colors;
}

TEST(Alpha, ABlurOrAResizeIsTheWeightedMean) {
  for_each_trial(3, alpha_formats(), 6, [](const Trial& trial) {
    Picture input = trial.input;  // Where little is visible, a colour is the ratio of two small numbers.
    for (double& alpha : input[kAlpha].values) {
      alpha = std::round((2 * trial.video.max_value() + 3 * alpha) / 5);
    }
    const Picture blurred = weighted(trial.video, input, [&](const Picture& picture) {
      return planewise(trial.video, picture, reference::Scope::everything, {"replicate", 0},
                       [](const reference::Sheet& sheet) { return box_mean(sheet, 5); });
    });
    // An interlaced frame's last chroma row may have no pixels of its own.
    if (trial.layout.interlaced && trial.layout.height % 4 != 0) return;
    EXPECT_TRUE(is_within(tolerance(trial.layout), mixed(mixers()[1], trial.layout, input), blurred));

    Layout out = trial.layout;
    out.width = trial.random.between(1, 90);
    out.height = trial.random.between(1, 20);
    const Picture resized = weighted(trial.video, input, [&](const Picture& picture) {
      return reference::resize(trial.video, video_of(out), picture, {"lanczos", true});
    });
    EXPECT_TRUE(is_within(1.2 * tolerance(trial.layout),
                          mixed(mixers().back(), trial.layout, input, true, out), resized))
        << text_of(out);
  });
}

TEST(Alpha, ChromaIsAveragedOverTheVisiblePixels) {
  const Layout in = usual_layout(Format::rgba, 34, 4);
  const Layout out = usual_layout(named("A420"), 34, 4);
  Picture input = video_of(in).filled(0);
  for (std::size_t i = 0; i < input[0].values.size(); ++i) {
    input[i % 2].values[i] = 255;
    input[kAlpha].values[i] = i % 2 == 0 ? 255 : 0;
  }
  const Mixer conversion{"", [](const Layout& from, const Layout& to, const Executor& on) {
                           return convert::plan({}, from, to, on);
                         }};
  const Picture actual = mixed(conversion, in, input, true, out);
  EXPECT_TRUE(is_within(1, {actual[1], actual[2]}, {{17, 2, 102}, {17, 2, 240}}));
}

TEST(Alpha, BoxesOnAnAlphaPlaneAreLaidOverWhatIsThere) {
  Random random(4);
  for (const Format format : {named("GBRA"), named("A444")}) {
    const Layout layout = usual_layout(format, 50, 20);
    const Picture input = random.picture(video_of(layout));
    const std::array list{boxes::Box{{5, 3, 30, 12}, {0x80ff4000}, {0x400040ff}, 3}};
    boxes::DrawingBuilder builder(layout);
    const auto planner = [&](const Executor& on) {
      return with_data(boxes::plan(layout, on), builder.build(list));
    };
    const Picture actual = run_everywhere({layout, layout, planner, true}, input);
    const Picture expected = draw_box(video_of(layout), input, {5, 3, 30, 12, 3, 0x80ff4000, 0x400040ff});
    EXPECT_TRUE(is_within(2, actual, expected));
    EXPECT_EQ(actual[0].at(45, 18), input[0].at(45, 18));
  }
}

Picture composited(const Layout& layout, const Picture& below, const Layout& front, const Picture& over,
                   bool premultiplied) {
  OtherInputs others{{{front, over}}};
  const auto planner = [&](const Executor& on) {
    return with_data(composite::plan(layout, front, std::nullopt, on),
                     {{3, 1, 0.8, premultiplied}, others.frames[0], 1});
  };
  return run_everywhere({layout, layout, planner, true, &others}, below);
}

TEST(Alpha, ACompositeOfAlphaPlanesIsThatOfPackedRgb) {
  Random random(5);
  const Layout packed = usual_layout(Format::rgba, 41, 9);
  const Picture below = random.picture(video_of(packed));
  const Picture over = random.picture(video_of(packed));
  for (const bool premultiplied : {false, true}) {
    Picture front = premultiplied ? as_seen(video_of(packed), over) : over;
    for (reference::Channel& channel : front) {
      std::ranges::transform(channel.values, channel.values.begin(), [](double v) { return std::floor(v); });
    }
    const Picture expected = composited(packed, below, packed, front, premultiplied);
    const Layout planar = usual_layout(named("GBRA"), 41, 9);
    EXPECT_TRUE(is_within(0, composited(packed, below, planar, front, premultiplied), expected));
    EXPECT_TRUE(is_within(1.01,
                          as_seen(video_of(planar), composited(planar, below, planar, front, premultiplied)),
                          as_seen(video_of(packed), expected)));
  }
}

TEST(Alpha, ACompositeOnAnOpaqueAlphaPlaneIsThatOnNone) {
  Random random(6);
  for (const Format format : {named("A420"), named("A444_10LE")}) {
    const Layout layout = usual_layout(format, 41, 9);
    Picture below = random.picture(video_of(layout));
    std::ranges::fill(below[kAlpha].values, layout.info().max_value());
    const Picture over = random.picture(video_of(layout));
    Picture expected =
        composited(without_alpha_plane(layout), {below.begin(), below.end() - 1}, layout, over, false);
    expected.push_back(below[kAlpha]);
    EXPECT_TRUE(is_within(0, composited(layout, below, layout, over, false), expected));
  }
}

TEST(AlphaFieldCase, AWhiteSquareOnTransparentBlackStaysWhite) {
  const Layout in = usual_layout(Format::bgra, 32, 32);
  Picture input = video_of(in).filled(0);
  for (reference::Channel& channel : input) {
    for (int y = 9; y < 23; ++y) std::fill_n(&channel.at(9, y), 14, 255);
  }
  const Mixer halving{"", [](const Layout& from, const Layout& to, const Executor& on) {
                        return resize::plan({}, from, to, on);
                      }};
  const Picture actual = mixed(halving, in, input, true, usual_layout(Format::bgra, 16, 16));
  EXPECT_EQ(actual[kAlpha].at(4, 8), 128);
  for (std::size_t i = 0; i < actual[0].values.size(); ++i) {
    EXPECT_TRUE(actual[kAlpha].values[i] == 0 || actual[0].values[i] == 255);
  }
}

}  // namespace
}  // namespace hipcv::alphas

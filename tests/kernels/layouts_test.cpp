// The mix, its grid, and the chroma key.
#include "tests/reference/draw/layouts.hpp"

#include "kernels/color/key/key.hpp"
#include "kernels/draw/mix/grid.hpp"
#include "kernels/draw/mix/mix.hpp"
#include "kernels/geometry/resize/resize.hpp"
#include "tests/reference/color.hpp"
#include "tests/reference/draw/joint.hpp"
#include "tests/reference/geometry/resample.hpp"
#include "tests/support/filter_cases.hpp"

namespace hipcv::mix {
namespace {

using namespace support;
using reference::Channel;
using reference::Picture;
using Pictures = std::vector<std::pair<Layout, Picture>>;

/// Runs the scenes in turn with one kernel, and returns the last result. An input's id is its picture's
/// index.
Picture mixed(const Layout& out, const Pictures& pictures, const std::vector<Scene>& scenes,
              const Picture& below = {}) {
  OtherInputs others{pictures};
  const auto planner = [&](const Executor& on) -> Planned {
    const PlannedWith<const Scene&> planned = plan(out, on);
    HIPCV_TRY(planned);
    return kernel_from([&, kernel = *planned](const Frame& in, const Frame& to) -> Status {
      for (Scene scene : scenes) {
        for (Input& input : scene.inputs) {
          input.layout = pictures[input.id].first;
          input.frame = others.frames[input.id];
          input.serial = std::max<std::uint64_t>(input.serial, 1);
        }
        HIPCV_TRY(kernel->run(in, to, scene));
      }
      return {};
    });
  };
  return run_everywhere({out, out, planner, false, &others}, below.empty() ? video_of(out).filled(0) : below);
}

/// Returns the scene as it is when each input has gone on to its next frame.
Scene next_of(Scene scene) {
  for (Input& input : scene.inputs) input.serial += 2;
  return scene;
}

Picture scaled_for_viewing(const Layout& in, const Layout& out, const Picture& picture) {
  resize::Params params = resize::Params::for_viewing();
  params.fit = resize::Fit::stretch;
  return run_on_host({in, out, [&](const Executor& on) { return resize::plan(params, in, out, on); }},
                     picture);
}

Picture flat_color(const reference::Video& video, Size size, std::uint32_t argb) {
  Picture picture;
  for (const double value : reference::color_samples(video, argb)) {
    picture.emplace_back(size.width, size.height, value);
  }
  return picture;
}

Picture background_of(const reference::Video& video, std::uint32_t argb) {
  Picture picture = video.filled(0);
  for (std::size_t c = 0; c < picture.size(); ++c) {
    std::ranges::fill(picture[c].values, reference::color_samples(video, argb)[c]);
  }
  return picture;
}

Channel times(Channel channel, double factor) {
  for (double& value : channel.values) value *= factor;
  return channel;
}

TEST(Mix, AnOpaquePictureHasTheScalersBytes) {
  std::vector<Format> opaque = tested(kFormats);
  std::erase_if(opaque, [](Format format) { return describe(format).has_alpha; });
  Random random(1);
  for (const Format format : tested(kFormats)) {
    const Size size = random_size(random);
    const Layout out = random_layout(random, format, size);
    const Format from = describe(format).has_alpha || random.coin() ? random.one_of(opaque) : format;
    const int width = random.between(size.width + 1, 3 * size.width);
    Layout in = out;
    if (from != format) in = usual_layout(from, 0, 0);
    in.width = width;
    in.height = random.between(1, 3 * size.height);
    SCOPED_TRACE(text_of(in) + " to " + text_of(out));
    const Pictures pictures{{in, random.picture(video_of(in))}};
    const Picture expected = scaled_for_viewing(in, out, pictures[0].second);
    const Scene scene{.inputs = {{.place = out.bounds()}}};
    // A first frame is kept in case it comes again, and a second goes straight to the output.
    EXPECT_TRUE(is_within(0, mixed(out, pictures, {scene}), expected));
    EXPECT_TRUE(is_within(0, mixed(out, pictures, {scene, next_of(scene)}), expected));
  }
}

/// Lays an unscaled picture, its border and its caption over `below`.
Picture with_input(const reference::Video& video, Picture below, const Input& input, const Layout& layout,
                   const Picture& picture) {
  const Rect& place = input.place;
  const auto lay = [&](const Picture& colors, const Channel& opacity, int x, int y) {
    below = reference::composite(video, below, colors, times(opacity, input.alpha), x, y);
  };
  const int radius = std::min(input.corner_radius, std::min(place.width, place.height) / 2);
  const int border = std::min(input.border_width, std::min(place.width, place.height) / 2);
  reference::Video full = video;
  full.width = place.width;
  full.height = place.height;
  full.format = full.format_at_444();
  Channel opacity = reference::rounded_rectangle(place.width, place.height, radius, 0);
  for (std::size_t i = 0; i < opacity.values.size() && layout.info().has_alpha; ++i) {
    opacity.values[i] *= picture[kAlpha].values[i] / 255;
  }
  lay(reference::convert(video_of(layout), full, picture), opacity, place.x, place.y);

  Channel ring = reference::rounded_rectangle(place.width, place.height, radius, 0);
  const Channel hole = reference::rounded_rectangle(place.width, place.height, radius, border);
  for (std::size_t i = 0; i < ring.values.size(); ++i) ring.values[i] -= hole.values[i];
  lay(flat_color(video, layout.size(), input.border_color.value),
      times(ring, input.border_color.alpha() / 255.0), place.x, place.y);
  if (const Caption& caption = input.caption; caption.text) {
    const Size size = caption.text->size;
    lay(flat_color(video, size, caption.plate.value),
        {size.width, size.height, caption.plate.alpha() / 255.0}, caption.x, caption.y);
    Channel ink(size.width, size.height);
    std::ranges::copy(caption.text->coverage, ink.values.begin());
    lay(flat_color(video, size, caption.color.value), times(ink, caption.color.alpha() / 255.0 / 255),
        caption.x, caption.y);
  }
  return below;
}

Caption random_caption(Random& random, const Rect& place) {
  const int width = random.between(1, place.width);
  boxes::Bitmap text{{width, random.between(1, place.height)}, {}};
  std::generate_n(std::back_inserter(text.coverage), width * text.size.height, [&] { return random.bits(); });
  const Argb color{random.bits()};
  return {std::make_shared<const boxes::Bitmap>(text),
          place.x,
          place.bottom() - text.size.height,
          color,
          {random.bits()}};
}

/// Each round has a picture at any place over one that fills the frame. Masks have 8 bits at any depth.
TEST(Mix, PicturesCornersBordersAndCaptionsFollowTheirFormulas) {
  for_each_trial(2, kUnlikeFormats, 8, [](const Trial& trial) {
    Random& random = trial.random;
    Layout out = trial.layout;
    out.interlaced = false;
    const reference::Video video = video_of(out);
    const Size size = random_size(random);
    const Layout top =
        usual_layout(trial.round % 2 == 0 ? Format::rgb : Format::bgra, size.width, size.height);
    Pictures pictures{{out, random.picture(video)}, {top, random.picture(video_of(top))}};
    if (out.info().has(kAlpha)) std::ranges::fill(pictures[0].second[kAlpha].values, 255);
    // Chroma is interpolated, and the reference repeats it. The two agree where each picture has one hue.
    for (int c = 0; c < 3 && out.info().is_subsampled(); ++c) {
      std::ranges::transform(pictures[1].second[0].values, pictures[1].second[c].values.begin(),
                             [&](double value) { return c == 0 ? std::floor(value / 2) : value + 50 * c; });
    }
    const int x = random.between(-size.width, out.width);
    Input input{.id = 1, .place = {x, random.between(-size.height, out.height), size.width, size.height}};
    input.alpha = trial.round % 3 == 0 ? 0.6 : 1;
    input.corner_radius = trial.round % 4 < 2 ? random.between(1, 12) : 0;
    input.border_width = trial.round % 4 == 2 ? random.between(1, 3) : 0;
    input.border_color = {random.bits()};
    if (trial.round % 4 == 3) input.caption = random_caption(random, input.place);

    const Picture expected = with_input(video, pictures[0].second, input, top, pictures[1].second);
    EXPECT_TRUE(is_within(2 * std::max(video.level(), 1.0),
                          mixed(out, pictures, {{.inputs = {{.place = out.bounds()}, input}}}), expected))
        << text_of(top) << " at " << input.place.x << ',' << input.place.y;
  });
}

/// A picture that fills the frame is blended with the colour directly. A narrower one finds it painted.
TEST(Mix, APictureFadesIntoTheBackgroundColour) {
  for_each_trial(9, kUnlikeFormats, 4, [](const Trial& trial) {
    Layout out = trial.layout;
    out.interlaced = false;
    const reference::Video video = video_of(out);
    const Layout in = usual_layout(Format::gray8, std::max(out.width - trial.round % 2 * 4, 1), out.height);
    const Pictures pictures{{in, trial.random.picture(video_of(in))}};
    const Input input{.place = in.bounds(), .alpha = 0.3};
    const Argb color{0xff3080c0};
    const Picture expected =
        with_input(video, background_of(video, color.value), input, in, pictures[0].second);
    EXPECT_TRUE(is_within(2 * std::max(video.level(), 1.0),
                          mixed(out, pictures, {{.color = color, .inputs = {input}}}), expected));
  });
}

TEST(Mix, ARoundedBorderHasNoFringe) {
  const Layout out = usual_layout(Format::rgb, 40, 30);
  const reference::Video video = video_of(out);
  const Input input{
      .place = out.bounds(), .corner_radius = 11, .border_width = 3, .border_color = {0xff0000ff}};
  const Picture actual = mixed(out, {{out, background_of(video, 0xffff0000)}}, {{.inputs = {input}}});
  const Channel inside = reference::rounded_rectangle(40, 30, 11, 3);
  EXPECT_TRUE(is_within(1, {actual[0]}, {times(inside, 255)}));
  EXPECT_EQ(actual[2].at(20, 1), 255);
  EXPECT_EQ(actual[2].at(0, 0), 0);
}

/// The left half of each picture is a translucent colour, and the right half is transparent noise.
TEST(Mix, AScaledPictureIsWeighedByItsAlpha) {
  Random random(3);
  for (const char* name : {"BGRA", "ARGB", "A420", "A444_10LE", "VUYA"}) {
    for (const Format format : {Format::nv12, Format::rgb}) {
      const Layout in = usual_layout(named(name), 38, 18);
      const Layout out = usual_layout(format, 50, 12);
      SCOPED_TRACE(text_of(in) + " to " + text_of(out));
      const Picture color = background_of(video_of(in), 0x80c04020);
      const auto result = [&] {
        Picture picture = random.picture(video_of(in));
        std::ranges::fill(picture[kAlpha].values, 0);
        for (int c = 0; c < kMaxComponents; ++c) {
          for (int y = 0; y < picture[c].height; ++y) {
            std::fill_n(&picture[c].at(0, y), 20 / video_of(in).span_x(c), color[c].values[0]);
          }
        }
        return mixed(out, {{in, picture}}, {{.color = {0xff406080}, .inputs = {{.place = out.bounds()}}}});
      };
      const Picture actual = result();
      EXPECT_TRUE(is_within(0, result(), actual));

      Channel alpha(in.width, in.height);
      for (int y = 0; y < in.height; ++y) std::fill_n(&alpha.at(0, y), 20, 0x80);
      alpha = scaled_for_viewing({Format::gray8, in.width, in.height}, {Format::gray8, out.width, out.height},
                                 {alpha})[0];
      const reference::Video video = video_of(out);
      const Picture expected =
          reference::composite(video, background_of(video, 0xff406080),
                               flat_color(video, out.size(), 0xffc04020), times(alpha, 1.0 / 255), 0, 0);
      // Subsampled chroma blurs the edge, as it does in an opaque picture.
      const bool has_chroma = in.info().is_subsampled() || out.info().is_subsampled();
      EXPECT_TRUE(has_chroma || is_within(2.5, actual, expected));
      EXPECT_LT(distance(actual, expected).mean, 1);
    }
  }
}

TEST(Mix, OperatorsOnATransparentBackground) {
  struct Expected {
    Blending blending;
    std::uint32_t argb;
  };
  for (const char* name : {"BGRA", "GBRA", "A420", "A444_10LE", "VUYA"}) {
    const Layout out = usual_layout(named(name), 22, 6);
    const Layout in = usual_layout(Format::rgb, 22, 6);
    const Pictures pictures{{in, background_of(video_of(in), 0xffc00000)},
                            {in, background_of(video_of(in), 0xff0000c0)}};
    for (const auto& [blending, argb] : {Expected{Blending::source, 0x800000c0},
                                         {Blending::over, 0xc0400080},
                                         {Blending::add, 0xff400080}}) {
      const Scene scene{.color = {},
                        .inputs = {{.id = 0, .place = out.bounds(), .alpha = 0.5},
                                   {.id = 1, .place = out.bounds(), .alpha = 0.5, .blending = blending}}};
      EXPECT_TRUE(is_within(2.5 * video_of(out).level(), mixed(out, pictures, {scene}),
                            background_of(video_of(out), argb)))
          << name << ", operator " << static_cast<int>(blending);
    }
  }
}

TEST(Mix, PaintsOnAFrameThatHasAlphaOrFields) {
  for_each_trial(
      4, std::array{Format::nv12, Format::bgra, named("GBRA"), Format::p010}, 4, [](const Trial& trial) {
        const Layout top = usual_layout(Format::bgra, 9, 7);
        Picture below = trial.input;
        for (double& value :
             trial.video.has_alpha() ? std::span(below[kAlpha].values) : std::span<double>()) {
          value = 255 - std::floor(value / 2);  // Low alpha would magnify the rounding.
        }
        const Pictures pictures{{top, background_of(video_of(top), 0x90e0a020)}};
        const int x = trial.random.between(-3, trial.layout.width);
        const Input input{.place = {x, trial.random.between(-3, trial.layout.height), 9, 7}};
        EXPECT_TRUE(is_within(
            2.5, mixed(trial.layout, pictures, {{.background = Background::frame, .inputs = {input}}}, below),
            with_input(trial.video, below, input, top, pictures[0].second)));
      });
}

Scene wild_scene(Random& random, const Pictures& pictures, Size frame) {
  Scene scene{random.coin() ? Background::color : Background::checker};
  scene.color = {random.bits()};
  for (int id = 0; id < std::ssize(pictures); ++id) {
    Input& input = scene.inputs.emplace_back();
    input.id = id;
    const int grain = random.between(1, 2);
    const auto length = [&](int own, int room) {
      return random.one_of(std::array{own, own, 0, 1, 1 << 27, room, room / 2, room / 3 + 1});
    };
    input.place.width = length(pictures[id].first.width, frame.width);
    input.place.height =
        random.coin() ? pictures[id].first.height : length(pictures[id].first.height, frame.height);
    input.place.x = random.between(-input.place.width / 2, frame.width) / grain * grain;
    input.place.y = random.between(-input.place.height / 2, frame.height) / grain * grain;
    input.alpha = random.one_of(std::array{1.0, 1.0, 1.0, 0.4, 0.0});
    input.blending =
        random.one_of(std::array{Blending::over, Blending::over, Blending::source, Blending::add});
    input.corner_radius = random.one_of(std::array{0, 0, 3, 40});
    input.border_width = random.one_of(std::array{0, 0, 1, 30});
    input.border_color = {random.bits()};
    input.premultiplied = random.coin();
  }
  return scene;
}

TEST(Mix, NothingOfAnEarlierSceneStays) {
  Random random(5);
  const std::vector<Format> formats = tested(kFormats);
  for (int round = 0; round < std::ssize(formats); ++round) {
    const Size size{random.between(20, 90), random.between(4, 70)};
    const Layout out = usual_layout(formats[round], size.width, size.height);
    SCOPED_TRACE(text_of(out));
    Pictures pictures;
    for (int i = 0; i < 5; ++i) {
      const Size own = {random.between(1, 50), random.between(1, 20)};
      Layout in = usual_layout(random.coin() ? out.format : random.one_of(formats), own.width, own.height);
      if (round % 8 == 7 && i == 0) in.light = {Primaries::bt2020, Transfer::hlg};
      pictures.emplace_back(in, random.picture(video_of(in)));
    }
    const Scene earlier = wild_scene(random, pictures, size);
    const Scene scene = wild_scene(random, pictures, size);
    const Scene last = round % 2 == 0 ? scene : next_of(scene);
    EXPECT_TRUE(is_within(0, mixed(out, pictures, {earlier, last}), mixed(out, pictures, {scene})));
  }
}

TEST(Mix, AStillPictureIsScaledOnceAndACoveredOneNever) {
  static int rows_scaled = 0;
  const auto count_rows = [](const Stage& stage, const Band& band) {
    rows_scaled += band.rows.size();
    stage.fill(band);
  };
  const Layout in = usual_layout(Format::gray8, 8, 8);
  const Layout out = usual_layout(Format::gray8, 20, 10);
  std::vector<std::uint8_t> from(dense_bytes(in));
  std::vector<std::uint8_t> to(dense_bytes(out));
  const Input input{.layout = in, .frame = dense_frame(in, from.data()), .serial = 1, .place = out.bounds()};
  Scene scene{.inputs = {input, input}};
  scene.inputs[1].id = 1;
  const auto kernel = *plan(out, {.threads = 1, .checked_fill = count_rows});
  for (int frame = 0; frame < 3; ++frame) EXPECT_TRUE(kernel->run({}, dense_frame(out, to.data()), scene));
  EXPECT_EQ(rows_scaled, out.height);
}

TEST(Grid, CellsKeepTheirShapesAndStayApart) {
  Random random(6);
  for (int count = 1; count <= 256; count += 1 + count / 8) {
    std::vector<double> shapes(count);
    for (double& shape : shapes) shape = random.one_of(std::array{16.0 / 9, 4.0 / 3, 9.0 / 16});
    const int gap = 2 * random.between(0, 6);
    const std::vector<Rect> places = grid_places(shapes, {1920, 1080}, gap);
    for (int i = 0; i < count; ++i) {
      const Rect& place = places.at(i);
      const Rect spaced{place.x - gap, place.y - gap, place.width + 2 * gap, place.height + 2 * gap};
      EXPECT_TRUE((Rect{0, 0, 1920, 1080}.contains(spaced)) && !place.empty());
      EXPECT_EQ((place.x | place.y | place.width | place.height) % 2, 0);
      EXPECT_NEAR(place.width, place.height * shapes[i], 2);
      for (int other = 0; other < i; ++other) EXPECT_TRUE(intersect(spaced, places[other]).empty());
    }
  }
  const auto wide = [](int count) { return grid_places(std::vector(count, 16.0 / 9), {1920, 1080}, 0); };
  EXPECT_EQ(wide(9)[5], (Rect{1280, 360, 640, 360}));
  EXPECT_EQ(wide(2)[1], (Rect{960, 270, 960, 540}));
  EXPECT_EQ(wide(3)[2], (Rect{480, 540, 960, 540}));
  EXPECT_TRUE(grid_places(std::vector(4, 1e-9), {64, 48}, kMaxFrameSide)[3].empty());
}

Picture keyed(const key::Params& params, const Layout& in, const Layout& out, const Picture& picture) {
  return run_everywhere({in, out, [&](const Executor& on) { return key::plan(params, in, out, on); }},
                        picture);
}

TEST(Key, FollowsItsFormula) {
  const std::array formats{Format::bgra,  Format::argb,       named("A420"),
                           named("GBRA"), named("A444_10LE"), named("A422_16LE")};
  for_each_trial(7, formats, 4, [](const Trial& trial) {
    Layout layout = trial.layout;
    layout.interlaced = false;
    const key::Params params{{trial.random.one_of(std::array{0xff00ff00, 0xff00b140, 0xff1040e0})},
                             trial.random.between(0, 9) / 10.0,
                             trial.random.between(1, 10) / 10.0,
                             trial.random.between(0, 4) / 4.0};
    const Picture expected =
        reference::chroma_key(video_of(layout), trial.input,
                              {params.key_color.value, params.similarity, params.smoothness, params.spill});
    EXPECT_TRUE(is_accurate(keyed(params, layout, layout, trial.input), expected));
  });
}

/// A block of GPU threads covers 32 rows of packed pixels, which is more than the random sizes have.
TEST(Key, TallFramesFollowItToo) {
  const Layout layout = usual_layout(Format::bgra, 133, 71);
  const Picture input = Random(9).picture(video_of(layout));
  const key::Params params;
  EXPECT_TRUE(is_accurate(
      keyed(params, layout, layout, input),
      reference::chroma_key(video_of(layout), input,
                            {params.key_color.value, params.similarity, params.smoothness, params.spill})));
}

TEST(Key, AnyInputLosesItsScreenAndKeepsOtherColours) {
  for_each_trial(8, tested(kAllFormats), 1, [](const Trial& trial) {
    if (trial.layout.info().family == Family::gray) return;
    Layout out = trial.layout;
    out.format = trial.video.is_yuv() ? planar_format(Family::yuv, out.info().chroma, true, out.info().depth)
                                      : Format::bgra;
    const reference::Video video = video_of(out);
    const Picture screen = keyed({}, trial.layout, out, background_of(trial.video, 0xff46a050));
    EXPECT_EQ(std::ranges::max(screen[kAlpha].values), 0);
    const Picture skin = keyed({}, trial.layout, out, background_of(trial.video, 0xffe0ac90));
    EXPECT_TRUE(is_within(1, skin, background_of(video, 0xffe0ac90)));
    keyed({}, trial.layout, out, trial.input);  // Every variant agrees on noise too.
  });
}

}  // namespace
}  // namespace hipcv::mix

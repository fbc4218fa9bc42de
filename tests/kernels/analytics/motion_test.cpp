#include "kernels/analysis/motion/motion.hpp"

#include <cmath>

#include "tests/reference/motion.hpp"
#include "tests/support/guarded_frame.hpp"
#include "tests/support/harness.hpp"

namespace hipcv::motion {
namespace {

using namespace support;
using reference::Channel;
using Boxes = std::vector<RectF>;

/// A detector for each SIMD target, another with several threads, and one on the GPU runtime.
class Variants {
 public:
  explicit Variants(const Layout& layout) : layout_(layout) {
    for (const simd::Target target : simd::supported_targets()) add({.target = target, .threads = 1});
    add({.threads = 3});
    add({.stream = &test_stream()});
  }

  /// Checks that all the variants agree, and returns their boxes.
  Boxes detect(const reference::Picture& picture, const Params& params = {}) {
    GuardedFrame frame(layout_, Spacing::ragged);
    frame.write(reference::pack(video_of(layout_), picture));
    const Frame on_device = *frame.upload(test_stream());
    const Boxes boxes = *detectors_[0]->detect(frame.on_host(), params);
    for (std::size_t i = 1; i < detectors_.size(); ++i) {
      EXPECT_EQ(*detectors_[i]->detect(i + 1 == detectors_.size() ? on_device : frame.on_host(), params),
                boxes);
      EXPECT_TRUE(
          std::ranges::equal(detectors_[i]->moving_samples().words, detectors_[0]->moving_samples().words))
          << "variant " << i;
    }
    return boxes;
  }

  Channel moving() const {
    const MovingSamples bits = detectors_[0]->moving_samples();
    Channel result(bits.size.width, bits.size.height);
    for (int y = 0; y < result.height; ++y) {
      for (int x = 0; x < result.width; ++x) {
        result.at(x, y) = bits.words[y * bits.words_in_a_row() + x / 16] >> x % 16 & 1;
      }
    }
    return result;
  }

 private:
  void add(const Executor& executor) { detectors_.push_back(std::move(*plan(layout_, executor))); }

  Layout layout_;
  std::vector<std::unique_ptr<Detector>> detectors_;
};

/// A still camera's view of a wavy pattern, which is brighter than white in places if `contrast` is above
/// 110.
struct Scene {
  Size size{96, 64};
  double contrast = 60;
  double gain = 1;
  double offset = 0;
  int noise = 2;
  std::vector<Rect> objects{};
  Random random{1};

  Layout layout() const { return usual_layout(Format::gray8, size.width, size.height); }

  reference::Picture next() {
    Channel levels(size.width, size.height);
    for (int y = 0; y < size.height; ++y) {
      for (int x = 0; x < size.width; ++x) {
        const bool is_object =
            std::ranges::any_of(objects, [&](const Rect& box) { return box.contains(x, y); });
        const double light = is_object ? 20 : 145 + contrast * std::sin(x * 0.21) * std::cos(y * 0.17);
        levels.at(x, y) =
            std::clamp(std::round(gain * light + offset) + random.between(-noise, noise), 0.0, 255.0);
      }
    }
    return {levels};
  }
};

constexpr Rect kObject{21, 10, 18, 23};

Boxes reference_boxes(const Channel& moving, const Params& params) {
  Boxes areas;
  for (const auto& [left, top, right, bottom, samples] : reference::moving_areas(moving)) {
    if (samples >= params.min_area) areas.push_back(RectF::of({left, top, right - left, bottom - top}));
  }
  return areas;
}

TEST(Motion, FollowsTheReferenceOnEveryVariant) {
  Random random(2);
  for (int round = 0; round < 12; ++round) {
    Scene scene{round == 0 ? Size{1, 1} : Size{random.between(20, 70), random.between(20, 50)},
                round % 3 == 0 ? 130.0 : 60.0};
    scene.noise = round % 7;
    const Params params{random.between(6, 25), random.one_of(std::array{4, 12, 150}), round % 2 * 20};
    Variants variants(scene.layout());
    reference::Background background(params.threshold, params.history);
    double moved = 0;
    double disagreed = 0;
    for (int frame = 0; frame < 30; ++frame) {
      SCOPED_TRACE(testing::Message() << "round " << round << ", frame " << frame);
      scene.objects = {{frame + 1, 2, 7, 6}, {12, 11, frame > 4 ? 6 : 0, 8}};
      if (frame % 9 == 8) scene.gain = random.between(60, 130) / 100.0;
      if (frame % 7 == 6) scene.offset = random.between(-20, 20);
      const reference::Picture picture = scene.next();
      const Boxes boxes = variants.detect(picture, params);
      const Channel moving = variants.moving();
      const Channel expected = background.moving_in(picture[0]);
      for (std::size_t i = 0; i < moving.values.size(); ++i) {
        moved += expected.values[i];
        disagreed += std::abs(moving.values[i] - expected.values[i]);
      }
      ASSERT_EQ(boxes, reference_boxes(moving, params));
    }
    // A sample that is almost exactly at its limit may fall on either side of it.
    EXPECT_LE(disagreed, 0.02 * moved) << "round " << round;
    EXPECT_TRUE(round == 0 || moved > 500);
  }
}

TEST(Motion, FindsAnObjectInAnyFormat) {
  for (const Format format : tested(kFormats)) {
    const Layout layout = usual_layout(format, 66, 48);
    SCOPED_TRACE(text_of(layout));
    const reference::Video video = video_of(layout);
    Variants variants(layout);
    reference::Picture picture = video.filled(1 << (video.depth() - 1));
    EXPECT_EQ(variants.detect(picture), Boxes());
    for (int c = 0; c < (video.is_yuv() ? 1 : video.colors()); ++c) {
      for (int i = 0; i < kObject.width * kObject.height; ++i) {
        picture[c].at(kObject.x + i % kObject.width, kObject.y + i / kObject.width) = video.white();
      }
    }
    EXPECT_EQ(variants.detect(picture), Boxes{RectF::of(kObject)});
  }
}

TEST(Motion, GivesBoxesAndTakesAreasInTheFramesOwnPixels) {
  EXPECT_EQ(working_size({1920, 1080}), (Size{480, 270}));
  EXPECT_EQ(working_size({1280, 720}), (Size{427, 240}));
  EXPECT_EQ(working_size({kMaxFrameSide, 1}), (Size{kMaxFrameSide, 1}));
  Scene scene{{640, 360}};
  Variants variants(scene.layout());
  variants.detect(scene.next());
  scene.objects = {{100, 50, 40, 30}, {600, 340, 40, 20}};
  EXPECT_EQ(variants.detect(scene.next(), {.min_area = 800}), (Boxes{{100, 50, 40, 30}, {600, 340, 40, 20}}));
  EXPECT_EQ(variants.detect(scene.next(), {.min_area = 801}), (Boxes{{100, 50, 40, 30}}));
}

TEST(Motion, AChangeOfLightingIsNotMotionAndHidesNone) {
  for (const double contrast : {0, 60, 130}) {
    for (const auto& [gain, offset] :
         {std::pair{1.0, 40.0}, {1.0, -40.0}, {0.4, 0.0}, {1.5, 0.0}, {0.7, 50.0}}) {
      SCOPED_TRACE(testing::Message()
                   << "contrast " << contrast << ", gain " << gain << ", offset " << offset);
      Scene scene{.contrast = contrast};
      Variants variants(scene.layout());
      for (int frame = 0; frame < 16; ++frame) {
        // The light changes at once, and then goes back by steps.
        const double share = frame < 4 ? 0 : std::min((15 - frame) / 6.0, 1.0);
        scene.gain = std::lerp(1, gain, share);
        scene.offset = offset * share;
        scene.objects.assign(frame == 7 && contrast < 100 ? 1 : 0, kObject);
        ASSERT_EQ(variants.detect(scene.next(), {.min_area = 0}),
                  Boxes(scene.objects.size(), RectF::of(kObject)))
            << "frame " << frame;
      }
    }
  }
}

TEST(Motion, AStillObjectJoinsTheBackgroundAndAPassingOneLeavesNoTrail) {
  Scene scene;
  Variants variants(scene.layout());
  const Params params{.history = 12};
  for (int frame = 0; frame < 70; ++frame) {
    const Rect passing{(frame - 20) * 8, 40, 16, 16};
    scene.objects.clear();
    if (frame >= 20 && frame < 30) scene.objects = {passing};
    if (frame >= 40) scene.objects = {kObject};
    const bool is_seen = !scene.objects.empty() && frame < 40 + params.history;
    ASSERT_EQ(variants.detect(scene.next(), params), is_seen ? Boxes{RectF::of(scene.objects[0])} : Boxes())
        << "frame " << frame;
  }
}

TEST(Motion, LearnsToIgnoreNoiseThatIsAboveTheThreshold) {
  Scene scene{.noise = 20};
  Variants variants(scene.layout());
  for (int frame = 0; frame < 40; ++frame) variants.detect(scene.next());
  EXPECT_EQ(variants.detect(scene.next(), {.min_area = 0}), Boxes());
  scene.objects = {kObject};
  EXPECT_EQ(variants.detect(scene.next()).size(), 1);
}

TEST(Motion, ANewSceneMovesOnceAndBecomesTheBackground) {
  Scene scene;
  Variants variants(scene.layout());
  for (int frame = 0; frame < 12; ++frame) variants.detect(scene.next());
  const reference::Picture other = scene.random.picture(video_of(scene.layout()));
  EXPECT_EQ(variants.detect(other), (Boxes{{0, 0, 96, 64}}));
  EXPECT_EQ(variants.detect(other), Boxes());
}

}  // namespace
}  // namespace hipcv::motion

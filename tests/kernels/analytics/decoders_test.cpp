// The decoders on outputs that are written by hand, and the preprocessing that comes before them.
#include <cmath>
#include <numbers>

#include "common/exec/roi.hpp"
#include "kernels/inference/decoders/decoders.hpp"
#include "kernels/inference/face_alignment.hpp"
#include "kernels/inference/preprocessor.hpp"
#include "kernels/inference/tiling.hpp"
#include "tests/support/filter_cases.hpp"

namespace hipcv::inference {
namespace {

using namespace support;

struct Example {
  Size input{64, 64};
  Outputs outputs{};
  decltype(ModelInfo::metadata) metadata{};
  std::string_view model_type{};

  /// Adds an output of zeros, but for `values` from `first` on, `step` apart.
  Example& with(const std::string& name, const Shape& shape, const std::vector<float>& values = {},
                int first = 0, int step = 1) {
    std::vector<float> all(Port{name, {}, shape}.count());
    for (std::size_t i = 0; i < values.size(); ++i) all.at(first + i * step) = values[i];
    outputs.push_back(make_tensor(name, shape, all));
    return *this;
  }

  ModelInfo info() const { return {{}, {outputs.begin(), outputs.end()}, metadata}; }
};

struct Decoded {
  std::string decoder;
  Profile profile{};
  std::vector<Finding> items{};
};

Decoded decoded(const Example& sample, const Decoder* wanted = nullptr) {
  const ModelInfo info = sample.info();
  const ModelFacts facts{info, sample.input, sample.model_type};
  const Result<const Decoder*> decoder = choose_decoder(wanted, facts);
  if (!decoder) return {decoder.error().message};
  const Profile profile = (*decoder)->profile(facts);
  return {(*decoder)->name, profile,
          decode(**decoder, sample.outputs, facts, profile.threshold, profile.iou_threshold)->items};
}

void expect_one(const Decoded& result, const char* decoder, const RectF& box, int class_index,
                double confidence) {
  EXPECT_EQ(result.decoder, decoder);
  ASSERT_EQ(result.items.size(), 1);
  const Finding& found = result.items[0];
  EXPECT_NEAR(found.box.x, box.x, 1e-4);
  EXPECT_NEAR(found.box.y, box.y, 1e-4);
  EXPECT_NEAR(found.box.width, box.width, 1e-4);
  EXPECT_NEAR(found.box.height, box.height, 1e-4);
  EXPECT_EQ(found.class_index, class_index);
  EXPECT_NEAR(found.confidence.value_or(1), confidence, 1e-5);
}

TEST(Decoders, YoloInEachOfItsForms) {
  constexpr RectF kBox{15, 20, 10, 20};
  // The second candidate overlaps the first.
  expect_one(decoded(Example().with("output0", {1, 252, 8},
                                    {20, 30, 10, 20, 0.5, 0, 0, 0.8, 21, 30, 10, 20, 0.5, 0, 0, 0.7}, 80)),
             "yolo", kBox, 2, 0.4);
  expect_one(decoded(Example().with("output0", {1, 7, 84}, {20, 30, 10, 20, 0.3, 0.6, 0}, 5, 84)), "yolo",
             kBox, 1, 0.6);
  expect_one(decoded(Example().with("output0", {1, 300, 6}, {15, 20, 25, 40, 0.7, 12})), "yolo", kBox, 12,
             0.7);
  // A v5 model of one class has six columns too.
  expect_one(decoded(Example{{128, 128}}.with("output0", {1, 1008, 6}, {20, 30, 10, 20, 0.5, 0.8})), "yolo",
             kBox, 0, 0.4);
}

TEST(Decoders, YoloPosesAndMasks) {
  const Decoded pose = decoded(Example{.metadata = {{"kpt_shape", "[2, 3]"}, {"task", "pose"}}}.with(
      "output0", {1, 11, 84}, {20, 30, 10, 20, 0.6, 17, 22, 0.5, 23, 38, 0.25}, 9, 84));
  expect_one(pose, "yolo", {15, 20, 10, 20}, 0, 0.6);
  const Keypoint last = pose.items.at(0).details.keypoints.at(1);
  EXPECT_EQ(std::tuple(last.place.x, last.place.y, last.confidence), std::tuple(23, 38, 0.25));

  const Decoded masked = decoded(Example()
                                     .with("output0", {1, 300, 8}, {9, 4, 16, 8, 0.5, 0, 100, -2})
                                     .with("output1", {1, 2, 16, 16}, {-1, 1}, 16 + 2));
  const Mask mask = masked.items.at(0).details.mask.value_or(Mask());
  EXPECT_EQ(mask.place, (RectF{9, 4, 7, 4}));
  ASSERT_EQ(mask.size, (Size{7, 4}));
  // The two cells meet between the third sample and the fourth.
  EXPECT_TRUE(
      std::ranges::equal(std::span(mask.coverage).subspan(7, 7), std::array{0, 0, 0, 255, 255, 255, 255}));
}

TEST(Decoders, RotatedBoxesAndUltralyticsDetrAreNotTakenForYolo) {
  EXPECT_NE(decoded(Example{.metadata = {{"task", "obb"}}}.with("output0", {1, 20, 84}), &kYolo).decoder,
            "yolo");
  EXPECT_NE(decoded(Example{.metadata = {{"description", "Ultralytics rtdetr-l model"}}}.with("output0",
                                                                                              {1, 300, 84}),
                    &kYolo)
                .decoder,
            "yolo");
}

TEST(Decoders, YoloxCountsCellsOfEachStride) {
  const Decoded result = decoded(Example().with(
      "output", {1, 84, 7}, {0.5, 0.25, std::numbers::ln2_v<float>, 0, 0.5, 0, 0.8}, 7 * (64 + 6)));
  expect_one(result, "yolox", {24, 12, 32, 16}, 1, 0.4);
}

TEST(Decoders, SsdInEachOfItsForms) {
  const std::vector<float> corners{0.25, 0.5, 0.5, 1};
  constexpr RectF kBox{16, 32, 16, 32};
  const Decoded face =
      decoded(Example().with("scores", {1, 9, 2}, {0.1, 0.9}, 4).with("boxes", {1, 9, 4}, corners, 8));
  expect_one(face, "ssd", kBox, 0, 0.9);
  EXPECT_EQ(face.profile.labels.at(0), "face");
  expect_one(decoded(Example()
                         .with("bboxes", {1, 5, 4}, corners)
                         .with("labels", {1, 5}, {3})
                         .with("scores", {1, 5}, {0.6})),
             "ssd", kBox, 2, 0.6);

  // TensorFlow's boxes start with y, and those past num_detections do not count.
  const Decoded stop_sign = decoded(Example()
                                        .with("raw_detection_boxes", {1, 99, 4})
                                        .with("detection_boxes", {1, 2, 4}, {0.5, 0.25, 1, 0.5, 0, 0, 1, 1})
                                        .with("detection_classes", {1, 2}, {13, 1})
                                        .with("detection_scores", {1, 2}, {0.6, 0.9})
                                        .with("num_detections", {1}, {1}));
  expect_one(stop_sign, "ssd", kBox, 12, 0.6);
  EXPECT_EQ(stop_sign.profile.labels.at(12), "stop sign");
}

TEST(Decoders, DetrHasAClassForNoObjectAndItsDescendantsDoNot) {
  Example sample;
  sample.with("logits", {1, 2, 3}, {0, std::log(6.0F), 0, -9, -9, 9})
      .with("pred_boxes", {1, 2, 4}, {0.5, 0.25, 0.5, 0.125, 0.5, 0.5, 1, 1});
  expect_one(decoded(sample), "detr", {16, 12, 32, 8}, 1, 0.75);
  sample.model_type = "rt_detr";
  EXPECT_EQ(decoded(sample).items.at(0).class_index, 2);
  EXPECT_NEAR(decoded(sample).items.at(1).confidence.value_or(0), 6.0 / 7, 1e-6);
}

TEST(Decoders, AClassifierGivesLogitsOrProbabilities) {
  expect_one(decoded(Example().with("logits", {1, 3}, {0, 0, std::log(6.0F)})), "classify", {0, 0, 64, 64}, 2,
             0.75);
  expect_one(decoded(Example().with("y", {1, 3, 1, 1}, {0.1, 0.7, 0.2}), &kClassify), "classify",
             {0, 0, 64, 64}, 1, 0.7);
}

TEST(Decoders, MasksAreProbabilitiesLogitsOrClasses) {
  const auto coverage = [](const Example& sample) {
    return decoded(sample, &kMask).items.at(0).details.mask.value_or(Mask()).coverage;
  };
  using Bytes = std::vector<std::uint8_t>;
  EXPECT_EQ(coverage(Example().with("y", {1, 2, 2, 1}, {0, 0.2, 1, 0.6})), (Bytes{0, 51, 255, 153}));
  EXPECT_EQ(coverage(Example().with("y", {1, 1, 2, 2}, {-20, 20, std::log(4.0F), -20})),
            (Bytes{0, 255, 204, 0}));
  EXPECT_EQ(coverage(Example().with("y", {1, 2, 2, 2}, {9, -9, 0, 9, -9, 9, std::log(4.0F), -9})),
            (Bytes{0, 255, 204, 0}));
  expect_one(decoded(Example().with("y", {1, 3, 4, 4}, {1, 1}, 2 * 16 + 5), &kMask), "mask", {16, 16, 32, 16},
             1, 1);
}

TEST(Decoders, MasksOfIntegersAreCoverageOrClassNumbers) {
  const auto example = []<class T>(DataType type, const std::array<T, 4>& values) {
    const auto owner = std::make_shared<const std::array<T, 4>>(values);
    return Example{.outputs = {Tensor{{"y", type, {1, 2, 2}},
                                      {owner, reinterpret_cast<const std::byte*>(owner->data())}}}};
  };
  const Decoded bytes = decoded(example(DataType::uint8, std::array<std::uint8_t, 4>{0, 255, 7, 0}), &kMask);
  EXPECT_EQ(bytes.items.at(0).details.mask.value_or(Mask()).coverage,
            (std::vector<std::uint8_t>{0, 255, 7, 0}));
  expect_one(decoded(example(DataType::int64, std::array<std::int64_t, 4>{0, 15, 0, 0}), &kMask), "mask",
             {32, 0, 32, 32}, 14, 1);
}

TEST(Decoders, BoxesInOtherUnitsAreNoticed) {
  Example example;
  example.with("boxes", {1, 1, 4}, {10, 10, 40, 40})
      .with("labels", {1, 1}, {1})
      .with("scores", {1, 1}, {0.99});
  const ModelInfo info = example.info();
  EXPECT_TRUE(decode(kSsd, example.outputs, {info, example.input, {}}, 0.5, 1)->had_invalid);
}

TEST(FaceAlignment, AMirroredFaceIsCutOutAsItStands) {
  const std::vector<Keypoint> face{{{40, 50}}, {{76, 54}}, {{58, 70}}, {{42, 92}}, {{70, 95}}};
  const std::vector swapped{face[1], face[0], face[2], face[4], face[3]};
  const Matrix3 usual = face_alignment(face, {112, 112}, 1).value_or(Matrix3());
  const Matrix3 mirrored = face_alignment(swapped, {112, 112}, 1).value_or(Matrix3());
  EXPECT_NE(usual, Matrix3());
  for (std::size_t i = 0; i < usual.m.size(); ++i) EXPECT_NEAR(mirrored.m[i], usual.m[i], 1e-9);
}

TEST(Decoders, OutputsOfOtherTypesAreRead) {
  const auto halves = std::make_shared<const std::array<std::uint16_t, 4>>(
      std::array<std::uint16_t, 4>{0x3c00, 0xc100, 0x0001, 0x7c00});
  const Tensor tensor =
      Tensor{{"y", DataType::float16, {2, 2}}, {halves, reinterpret_cast<const std::byte*>(halves->data())}};
  EXPECT_TRUE(std::ranges::equal(tensor.as_floats().floats(), std::array{1.0F, -2.5F, 0x1p-24F, HUGE_VALF}));
  EXPECT_EQ(tensor.slice(1).as_floats().floats()[0], 0x1p-24F);
}

TEST(Preprocessing, LetterboxesAndSizesAreRoundedAsEachFamilyRoundsThem) {
  const auto steps_of = [](const Example& sample) { return decoded(sample).profile.preprocessing; };
  const Preprocessing yolo = steps_of(Example().with("output0", {1, 300, 6}));
  const Preprocessing yolox = steps_of(Example().with("output", {1, 84, 7}));
  const Layout square{Format::rgbp, 640, 640};
  EXPECT_EQ(yolo.placement({Format::rgb, 1280, 721}, square),
            (Rect{0, 140, 640, 360}));  // Python rounds ties to even
  EXPECT_EQ(yolo.placement({Format::rgb, 1280, 723}, square), (Rect{0, 139, 640, 362}));
  EXPECT_EQ(yolo.placement({Format::rgb, 1280, 722}, square), (Rect{0, 139, 640, 361}));
  EXPECT_EQ(yolox.placement({Format::rgb, 1280, 723}, square), (Rect{0, 0, 640, 361}));
  EXPECT_EQ(yolo.input_size({0, 0, 1920, 1080}), (Size{640, 384}));

  const Preprocessing detr = steps_of(Example().with("logits", {1, 2, 3}).with("pred_boxes", {1, 2, 4}));
  EXPECT_EQ(detr.input_size({0, 0, 640, 480}), (Size{1066, 800}));
  EXPECT_EQ(detr.input_size({0, 0, 1280, 720}), (Size{1333, 750}));
}

TEST(Preprocessing, EveryBackEndGivesTheSameBytesForFramesCropsAndFaces) {
  for_each_trial(7, tested(tensor::kFormats), 3, [](const Trial& trial) {
    Random& random = trial.random;
    const Layout in =
        random_layout(random, trial.layout.format, {random.between(20, 90), random.between(20, 40)});
    Preprocessing steps = Preprocessing::top_left_bgr({0xff727272});
    steps.width = random.between(8, 20);
    steps.height = random.between(8, 12);
    steps.layout = tensor::Axes::nhwc;
    Layout out = tensor::output_layout(steps, {});
    std::vector<Window> windows{{in.bounds()}};
    if (trial.round > 0) windows = {{{1, 2, 15, 17}}, {{random.between(0, 9), 3, 11, 5}}};
    if (trial.round == 2) windows[0].alignment = Matrix3{{1.1, -0.4, 3, 0.4, 1.1, -2, 0, 0, 1}};
    Layout all = out;
    all.height *= static_cast<int>(windows.size());
    out.batch = trial.round > 0 ? 4 : 1;
    const auto plan = [&](const Executor& executor) -> Planned {
      return kernel_from([=](const Frame& from, const Frame& to) -> Status {
        Preprocessor preprocessor(executor);
        const auto fresh = Preprocessor(executor).run(steps, in, from, windows, out);
        HIPCV_TRY(fresh);
        HIPCV_TRY(preprocessor.run(steps, in, from, windows, out));
        const auto pictures = preprocessor.run(steps, in, from, windows, out);  // This one reuses its borders
        HIPCV_TRY(pictures);
        EXPECT_TRUE(std::equal(fresh->get(), fresh->get() + dense_bytes(all), pictures->get()));
        const Result<gpu::Memory> copy = allocate_copy({pictures->get(), dense_bytes(all)}, executor);
        HIPCV_TRY(copy);
        return copy_kernel(all, executor)->run(dense_frame(all, copy->get()), to);
      });
    };
    const reference::Picture made =
        run_everywhere({in, all, plan}, random.picture(video_of(in), Content::noise));
    // The last picture is wider than it is tall, so it ends with the border.
    if (trial.round == 1 && steps.height * 11 > (steps.width + 3) * 5) {
      EXPECT_NEAR(made[0].at(0, all.height - 1), 114, 1e-3);
    }
  });
}

TEST(Tiles, CoverTheAreaAndOverlap) {
  Random random(5);
  for (int round = 0; round < 200; ++round) {
    const Rect area{random.between(0, 9), 3, random.between(1, 900), random.between(1, 60)};
    const int side = random.between(60, 200);
    const std::vector<Rect> tiles = *tiles_of(area, side, 0.25);
    EXPECT_EQ(tiles.front().x, area.x);
    EXPECT_EQ(tiles.back(), area);
    for (std::size_t i = 1; i + 1 < tiles.size(); ++i) {
      EXPECT_EQ(tiles[i].width, side);
      EXPECT_GE(tiles[i - 1].right() - tiles[i].x, side / 4);
    }
    EXPECT_EQ(tiles[tiles.size() > 1 ? tiles.size() - 2 : 0].right(), area.right());
  }
  EXPECT_FALSE(tiles_of({0, 0, 3840, 2160}, 32, 0.2));
}

}  // namespace
}  // namespace hipcv::inference

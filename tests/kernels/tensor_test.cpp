#include "kernels/geometry/tensor/tensor.hpp"

#include <cmath>

#include "tests/reference/geometry/resample.hpp"
#include "tests/support/harness.hpp"

namespace hipcv::tensor {
namespace {

using namespace support;
using reference::Picture;

Picture tensor_of(const Layout& in, const Picture& input, const Params& params) {
  const Layout out = output_layout(params, in.size());
  return run_everywhere({in, out, [&](const Executor& on) { return plan(params, in, out, on); }}, input);
}

Params imagenet() {
  Params params;
  params.mean = {0.485, 0.456, 0.406};
  params.deviation = {0.229, 0.224, 0.225};
  return params;
}

Params random_params(Random& random, int kind) {
  Params params;
  const Size size = random_size(random);
  params.width = size.width;
  params.height = size.height;
  params.type = static_cast<Type>(kind % 4);
  params.layout = static_cast<Axes>(kind / 4 % 2);
  params.order = static_cast<Order>(kind / 8);
  params.antialias = random.coin();
  params.fit = static_cast<resize::Fit>(random.between(0, 2));
  params.border_color = {random.bits()};
  if (random.coin()) {
    params.scale = 0.75;
    params.mean = params.order == Order::gray ? std::vector{30.0} : std::vector{30.0, 90.0, 60.0};
    params.deviation = {1.25};
    params.zero_point = 7;
  }
  return params;
}

testing::AssertionResult is_normalized(const Picture& actual, const Picture& resized, const Params& params) {
  Picture expected = resized;
  const bool is_float = params.type == Type::float32 || params.type == Type::float16;
  const double scale = params.scale != 0 ? params.scale : is_float ? 1.0 / 255 : 1;
  const double lowest = params.type == Type::int8 ? -128 : 0;
  for (std::size_t c = 0; c < expected.size(); ++c) {
    const double mean = params.mean[(params.order == Order::bgr ? 2 - c : c) % params.mean.size()];
    for (double& value : expected[c].values) {
      value =
          (value * scale - mean) / params.deviation[0] + params.zero_point + (params.scale == 0 ? lowest : 0);
      if (!is_float) value = std::clamp(value, lowest, lowest + 255);
    }
  }
  return is_within(is_float ? 0.25 * scale : 0.6, actual, expected);
}

TEST(Tensor, EveryFormatToEveryKindOfTensor) {
  Random random(1);
  for (const Format format : tested(kFormats)) {
    for (int kind = 0; kind < 24; ++kind) {
      const Params params = random_params(random, kind);
      const Layout in = random_layout(random, format, random_size(random));
      const Layout out = output_layout(params, in.size());
      SCOPED_TRACE(text_of(in) + " to " + text_of(out) + ", kind " + std::to_string(kind));
      const Picture input = random.picture(video_of(in));
      const Rect place = resize::placement(params, in, out);
      const Picture resized = reference::resize(video_of(in), video_of(out), input,
                                                {"linear", params.antialias, place.x, place.y, place.width,
                                                 place.height, params.border_color.value});

      EXPECT_TRUE(is_normalized(tensor_of(in, input, params), resized, params));
    }
  }
}

TEST(Tensor, SixteenBitGreyKeepsItsPrecision) {
  Random random(2);
  const Layout in = usual_layout(Format::gray16, 75, 4);
  const Picture input = random.picture(video_of(in));
  Params params;
  params.order = Order::gray;
  params.scale = 257;
  EXPECT_TRUE(is_within(0.02, tensor_of(in, input, params), input));
}

TEST(Tensor, HalvesRoundToNearestOverTheirWholeRange) {
  const Layout in = usual_layout(Format::gray8, 256, 1);
  Picture ramp = video_of(in).filled(0);
  for (int x = 0; x < 256; ++x) ramp[0].at(x, 0) = x;
  Params params;
  params.order = Order::gray;
  params.type = Type::float16;
  for (const double scale : {0x1p-26, 0x1.8p-20, 0x1.9p-8, 9.0, 263.0}) {
    params.scale = scale;
    params.mean = {3 * scale};
    const Picture actual = tensor_of(in, ramp, params);
    for (int x = 0; x < 256; ++x) {
      const double exact = (x - 3) * scale;
      const double step = std::ldexp(1, std::max(std::ilogb(std::abs(exact) + 0x1p-60) - 10, -24));
      const double nearest = std::nearbyint(exact / step) * step;
      EXPECT_EQ(actual[0].at(x, 0), nearest > 65504 ? HUGE_VAL : nearest) << exact;
    }
  }
}

TEST(Tensor, BadNumbersAreNamed) {
  const auto complaint = [](const auto& change) {
    Params params;
    change(params);
    const Layout in = usual_layout(Format::rgb, kMaxFrameSide, kMaxFrameSide);
    const Planned planned = plan(params, in, output_layout(params, in.size()), {});
    return planned ? "" : planned.error().message;
  };
  EXPECT_EQ(complaint([](Params& p) { p.deviation = {1, 0, 1}; }),
            "std holds a zero, and values are divided by it");
  EXPECT_EQ(complaint([](Params& p) { p.mean = {1, 2}; }), "mean has 2 numbers, but needs one or three");
  EXPECT_EQ(complaint([](Params& p) { p.mean = {NAN}; }), "mean holds something that is not a finite number");
  EXPECT_NE(complaint([](Params& p) { p.deviation = {1e-300}; }).find("too large"), std::string::npos);
  EXPECT_NE(complaint([](Params& /*p*/) {}).find("3072 MiB, and the limit is 1024"), std::string::npos);
}

TEST(TensorFieldCase, Normalizing) {
  const Layout in = usual_layout(Format::nv12, 20, 4);
  const auto color_of = [&](int luma) {
    Picture input = video_of(in).filled(128);
    input[0] = {20, 4, static_cast<double>(luma)};
    Picture tensor = tensor_of(in, input, imagenet());
    for (auto& channel : tensor) channel = {1, 1, channel.at(19, 3)};
    return tensor;
  };
  EXPECT_TRUE(is_within(1e-4, color_of(235), {{1, 1, 2.2489}, {1, 1, 2.4286}, {1, 1, 2.6400}}));
  EXPECT_TRUE(is_within(1e-4, color_of(16), {{1, 1, -2.1179}, {1, 1, -2.0357}, {1, 1, -1.8044}}));
}

}  // namespace
}  // namespace hipcv::tensor

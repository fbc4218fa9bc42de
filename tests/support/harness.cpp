#include "tests/support/harness.hpp"

#include <bit>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <list>
#include <optional>
#include <sstream>

#include "tests/support/guarded_frame.hpp"
#include "tests/support/stage_check.hpp"

namespace support {
namespace {

using hipcv::Executor;
using hipcv::Layout;

/// On the first two devices, or twice on the only one. The stand-in's have warps of 32 and of 64.
std::array<std::unique_ptr<hipcv::gpu::Stream>, 2> streams;

/// Writes checksums of each test's inputs and outputs to the file that HIPCV_TEST_DIGESTS names, so that
/// machines can be compared. They are sums over the kernels' runs, so the order of those does not matter.
class Digests final : public testing::EmptyTestEventListener {
 public:
  explicit Digests(const char* path) : file_(path) {}

  static void add(const reference::Planes& input, const reference::Planes& output) {
    inputs += digest_of(input);
    outputs += digest_of(output);
  }

 private:
  static std::uint64_t digest_of(const reference::Planes& planes) {
    std::uint64_t digest = 0;
    for (const reference::Plane& plane : planes) {
      for (const std::uint8_t byte : plane.bytes) {
        digest = std::rotl((digest + byte + 1) * 0x9e3779b97f4a7c15, 29);
      }
    }
    return digest;
  }

  void OnTestEnd(const testing::TestInfo& test) override {
    if (outputs != 0) {
      file_ << test.test_suite_name() << '.' << test.name() << " inputs=" << inputs << " outputs=" << outputs
            << '\n'
            << std::flush;
    }
    inputs = outputs = 0;
  }

  static inline std::uint64_t inputs = 0;
  static inline std::uint64_t outputs = 0;
  std::ofstream file_;
};

struct Variant {
  std::string name;
  Executor executor;
  Spacing spacing;
};

std::vector<Variant> variants() {
  constexpr std::array kSpacings{Spacing::tight, Spacing::aligned, Spacing::ragged};
  static std::size_t turn = 0;  // So that every target meets every spacing
  ++turn;
  std::vector<Variant> all;
  for (const hipcv::simd::Target target : hipcv::simd::supported_targets()) {
    all.push_back({std::string(name_of(target)), {nullptr, target, 1}, kSpacings[(turn + all.size()) % 3]});
  }
  const auto add = [&](const char* name, const Executor& executor) {
    all.push_back({name, executor, kSpacings[(turn + all.size()) % 3]});
  };
  add("2 threads", {.threads = 2, .strip_bytes = 2000});
  add("7 threads, checked", {.threads = 7, .checked_fill = fill_checked});
  add("shortest strips, checked", {.threads = 1, .strip_bytes = 1, .checked_fill = fill_checked});
  hipcv::gpu::Stream& one = *streams[turn / 2 % 2];
  hipcv::gpu::Stream& other = *streams[1 - turn / 2 % 2];
  all.push_back({one.device().name() + ", aligned", {&one}, Spacing::aligned});
  all.push_back({other.device().name(), {&other}, turn % 2 == 0 ? Spacing::tight : Spacing::ragged});
  return all;
}

hipcv::Status execute(const Case& test, const Variant& variant, GuardedFrame& in, GuardedFrame& out) {
  hipcv::gpu::Stream* device = variant.executor.stream;
  std::list<GuardedFrame> others;
  std::vector<GuardedFrame*> all{&in};
  OtherInputs none;
  OtherInputs& inputs = test.others != nullptr ? *test.others : none;
  for (const auto& [layout, picture] : inputs.pictures) {
    all.push_back(&others.emplace_back(layout, variant.spacing));
    all.back()->write(pack(video_of(layout), picture));
  }
  if (!test.in_place) all.push_back(&out);
  std::vector<hipcv::Frame> frames;
  for (GuardedFrame* frame : all) {
    const auto placed = device != nullptr ? frame->upload(*device) : frame->on_host();
    HIPCV_TRY(placed);
    frames.push_back(*placed);
  }
  inputs.frames.assign(frames.begin() + 1, frames.begin() + 1 + std::ssize(others));
  Executor executor = variant.executor;
  executor.weighs_by_alpha = test.weighs_by_alpha;
  const hipcv::Planned kernel = test.plan(executor);
  HIPCV_TRY(kernel);
  HIPCV_TRY((*kernel)->run(frames.front(), test.in_place ? frames.front() : frames.back()));
  if (device == nullptr) return {};
  HIPCV_TRY(in.download(*device));
  return out.download(*device);
}

reference::Picture run_variants(const std::vector<Variant>& some, const Case& test,
                                const reference::Picture& input) {
  const reference::Planes source = pack(video_of(test.in), input);
  reference::Planes first;
  for (const Variant& variant : some) {
    GuardedFrame in(test.in, variant.spacing);
    GuardedFrame separate(test.out, variant.spacing);
    GuardedFrame& out = test.in_place ? in : separate;
    in.write(source);
    const hipcv::Status status = execute(test, variant, in, out);
    EXPECT_TRUE(status) << variant.name << ": " << status.error().message;
    EXPECT_TRUE(in.guards_hold() && out.guards_hold()) << variant.name << " wrote outside the frame";
    EXPECT_TRUE(test.in_place || in.read() == source) << variant.name << " changed its input";
    if (first.empty()) first = out.read();
    EXPECT_TRUE(out.read() == first) << variant.name << " differs from the best SIMD target";
  }
  Digests::add(source, first);
  return unpack(video_of(test.out), first);
}

}  // namespace

std::vector<hipcv::Format> tested(hipcv::FormatList formats) {
  constexpr std::array<std::string_view, 14> kOthers{
      "P012_LE",   "P016_LE",   "I422_10LE", "Y444_12LE", "GBR_10LE", "A420", "GBRA",
      "A444_10LE", "A422_16LE", "NV16",      "Y210",      "v210",     "VUYA", "RGBA64_LE"};
  std::vector<hipcv::Format> some;
  std::ranges::copy_if(formats, std::back_inserter(some), [&](hipcv::Format format) {
    return is_common(format) || std::ranges::count(kOthers, describe(format).name) != 0;
  });
  return some;
}

reference::Picture run_everywhere(const Case& test, const reference::Picture& input) {
  return run_variants(variants(), test, input);
}

reference::Picture run_on_host(const Case& test, const reference::Picture& input) {
  std::vector<Variant> some = variants();
  std::erase_if(some, [](const Variant& variant) { return variant.executor.stream != nullptr; });
  return run_variants(some, test, input);
}

reference::Picture run_once(const Layout& layout, const hipcv::Planned& kernel,
                            const reference::Picture& input) {
  GuardedFrame in(layout, Spacing::tight);
  const GuardedFrame out(layout, Spacing::tight);
  in.write(pack(video_of(layout), input));
  EXPECT_TRUE(kernel && (*kernel)->run(in.on_host(), out.on_host()));
  return unpack(video_of(layout), out.read());
}

testing::AssertionResult is_within(double limit, const reference::Picture& actual,
                                   const reference::Picture& expected) {
  const double largest = distance(actual, expected).largest;
  return testing::AssertionResult(largest <= limit) << "the largest difference is " << largest;
}

testing::AssertionResult is_accurate(const reference::Picture& actual, const reference::Picture& exact,
                                     double leeway) {
  constexpr std::size_t kEnoughForAMean = 1000;
  const Distance gap = distance(actual, exact);
  // A picture with few distinct values can be rounded perfectly and still miss the mean.
  const bool unbiased = gap.samples < kEnoughForAMean || gap.mean < 0.3 * leeway || gap.largest <= 0.5;
  return testing::AssertionResult(gap.largest <= leeway && unbiased)
         << "the largest error is " << gap.largest << " and the mean " << gap.mean;
}

reference::Video video_of(const Layout& layout) {
  using hipcv::SampleType;
  using reference::Number;
  const SampleType type = layout.sample_type();
  return {std::string(layout.info().name),
          layout.width,
          layout.height,
          layout.matrix.red,
          layout.matrix.blue,
          layout.range == hipcv::Range::limited,
          layout.siting.cosited_x,
          layout.siting.cosited_y,
          layout.interlaced,
          type == SampleType::f32   ? Number::float32
          : type == SampleType::f16 ? Number::float16
          : type == SampleType::s8  ? Number::int8
                                    : Number::pixel};
}

Layout usual_layout(hipcv::Format format, int width, int height) {
  if (describe(format).family != hipcv::Family::yuv) return {format, width, height};
  return {format, width, height, hipcv::kBt709, hipcv::Range::limited, {.cosited_x = true}};
}

Layout random_layout(Random& random, hipcv::Format format, hipcv::Size size) {
  return {format,
          size.width,
          size.height,
          random.one_of(std::array{hipcv::kBt601, hipcv::kBt709, hipcv::kBt2020}),
          random.coin() ? hipcv::Range::full : hipcv::Range::limited,
          {random.coin(), random.coin()}};
}

hipcv::Size random_size(Random& random) {
  const int width = random.between(1, random.one_of(std::array{4, 20, 70, 140, 300}));
  return {width, random.between(1, random.one_of(std::array{3, 10, 24}))};
}

std::string text_of(const Layout& layout) {
  std::ostringstream text;
  text << layout.info().name << ' ' << layout.width << 'x' << layout.height << " Kr=" << layout.matrix.red
       << (layout.range == hipcv::Range::full ? " full" : " limited")
       << " cosited=" << layout.siting.cosited_x << layout.siting.cosited_y
       << (layout.interlaced ? " interlaced" : "");
  return text.str();
}

hipcv::gpu::Stream& test_stream() { return *streams[0]; }

}  // namespace support

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): that would fail the run, as it should
  constexpr int kSkipped = 77;
  testing::InitGoogleTest(&argc, argv);
  for (int id = 0; id < 2; ++id) {
    const auto device = hipcv::gpu::open_device(hipcv::gpu::open_device(id) ? id : 0);
    auto stream = device ? (*device)->make_stream() : device.error();
    if (!stream) {
      std::cout << "Skipped: " << stream.error().message << '\n';
      return device ? 1 : kSkipped;
    }
    support::streams.at(id) = std::move(*stream);
  }
  if (const char* path = std::getenv("HIPCV_TEST_DIGESTS")) {
    testing::UnitTest::GetInstance()->listeners().Append(new support::Digests(path));
  }
  std::cout << "Variants:";
  for (const auto& variant : support::variants()) std::cout << " [" << variant.name << ']';
  std::cout << '\n';
  const int result = RUN_ALL_TESTS();
  support::streams = {};
  return result;
}
